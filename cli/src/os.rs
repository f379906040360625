//! What the program asks of the operating system besides sockets.

use std::time::Duration;

/// Open files besides the peers' sockets: the standard streams, the poller, listeners and name look-ups.
pub(crate) const SPARE_FILES: u64 = 32;

/// Raises the open-file limit as far as the system allows. Returns the limit, if the system tells it.
pub(crate) fn raise_open_file_limit() -> Option<u64> {
    rlimit::increase_nofile_limit(u64::MAX).ok()
}

/// The CPU time that the calling thread has used, where the system tells it.
#[cfg(unix)]
pub(crate) fn thread_cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

/// The CPU time that the calling thread has used, where the system tells it.
#[cfg(not(unix))]
pub(crate) fn thread_cpu_time() -> Option<Duration> {
    None
}
