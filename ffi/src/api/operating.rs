//! What those who run a server ask of it: to drain, and to report.

use std::ffi::c_char;
use std::time::Duration;

use tickwire::report::ReportRequest;

use super::exchange::exchange_with_server;
use super::types::{TwPeerId, TwServer, optional_peer};
use crate::runtime::error::Error;
use crate::runtime::loops::with_server;
use crate::runtime::pointer::{Out, optional_text, write};
use crate::runtime::status::TwStatus;

/// Every peer, in a sum of what a report should hold.
pub const TW_REPORT_PEERS: u32 = 1;
/// Every map with its entities, in a sum of what a report should hold.
pub const TW_REPORT_ENTITIES: u32 = 2;

/// Starts to drain: takes no newcomers, tells every client with `text`, which may be null, and closes after `time_us`,
/// or as soon as there are no peers. A later call can only bring that forward. The time is at most 7 days.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_drain(server: TwServer, time_us: u64, text: *const c_char) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let text = unsafe { optional_text(text, "text") }?;
        Ok(server.drain(Duration::from_micros(time_us), text)?)
    })
}

/// Gives a flag: whether `tw_server_drain` has been called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_is_draining(server: TwServer, is_draining: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(is_draining, "is_draining", server.is_draining().into()) })
}

/// Only for `tw_ops_update`: gives what an inspector shows, as bytes that the `tickwire_ops` of the same release reads.
/// They are lent until this loop's next report.
///
/// Beside the totals it holds `flags`, a sum of `TW_REPORT_` values, and what the peer `view` sees, unless that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_report(
    server: TwServer,
    flags: u32,
    view: TwPeerId,
    bytes: *mut *const u8,
    size: *mut u32,
) -> TwStatus {
    exchange_with_server(server, |server, exchange| {
        // SAFETY: the caller keeps the pointer rules.
        let (bytes, size) = unsafe { (Out::new(bytes, "bytes")?, Out::new(size, "size")?) };
        if flags & !(TW_REPORT_PEERS | TW_REPORT_ENTITIES) != 0 {
            return Err(Error::OutOfRange { name: "flags", value: flags, allowed: "a sum of TW_REPORT_ values" });
        }
        let (peers, entities) = (flags & TW_REPORT_PEERS != 0, flags & TW_REPORT_ENTITIES != 0);
        server.report(ReportRequest { peers, entities, view: optional_peer(view) }, &mut exchange.report);
        bytes.set(exchange.report.as_ptr())?;
        size.set(exchange.report.len() as u32)
    })
}
