//! Starting, the three parts of a turn, and the end.

use std::ffi::{CString, c_char};
use std::{io, ptr};

use ops::Ops;

use super::config::TwOpsConfig;
use super::log;
use crate::runtime::guard::guard;
use crate::runtime::handle::Tag;
use crate::runtime::log_queue;
use crate::runtime::pointer::{self, Out, array, write};
use crate::runtime::status::TwStatus;
use crate::runtime::table::Table;
use crate::runtime::text::c_string;

/// A handle to what runs beside one server.
pub type TwOps = u64;

pub(super) static RUNNING: Table<Running> = Table::new(Tag);

pub(super) struct Running {
    ops: Ops,
    url: CString,
    drain_text: CString,
}

/// The core's error of the same meaning, which has a status.
fn refusal(error: ops::Error) -> tickwire::Error {
    match error {
        ops::Error::System { action, source, .. } => tickwire::Error::io(action, source),
        ops::Error::Listen { address, source, .. } if source.kind() == io::ErrorKind::AddrInUse => {
            let port = address.rsplit(':').next().and_then(|port| port.parse().ok());
            tickwire::Error::AddressInUse(([0; 4], port.unwrap_or(0)).into())
        }
        ops::Error::Listen { .. } => tickwire::Error::InvalidAddress(error.to_string()),
        _ => tickwire::Error::InvalidConfig(error.to_string()),
    }
}

/// Starts what `config` asks for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ops_start(config: *const TwOpsConfig, ops: *mut TwOps) -> TwStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer rules.
        let (config, out) = unsafe { (pointer::required_config(config, "config")?.to_rust()?, Out::new(ops, "ops")?) };
        log_queue::install();
        let drain_text = c_string(&config.drain_text);
        let ops = Ops::start(config).map_err(refusal)?;
        out.set(RUNNING.insert(Running { url: c_string(&ops.url().unwrap_or_default()), ops, drain_text })?)
    })
}

/// Stops the threads, frees the port, gives SIGTERM its old handler back, and tells Agones to shut down, which it
/// tries for 2 seconds at most.
#[unsafe(no_mangle)]
pub extern "C" fn tw_ops_destroy(ops: TwOps) -> TwStatus {
    guard(|| log::after(RUNNING.remove(ops)))
}

/// Gives the address of the inspector's page, with the token where one is needed, or empty text if there is no
/// inspector. It is lent until `ops` is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ops_get_url(ops: TwOps, url: *mut *const c_char) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    RUNNING.with(ops, |running| unsafe { write(url, "url", running.url.as_ptr()) })
}

/// Only for `tw_ops_update`, as its first part: shows that the loop is alive, and gives a flag for whether a report is
/// wanted, with the `flags` and the `view` to pass to `tw_server_report`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ops_wanted(ops: TwOps, is_wanted: *mut u32, flags: *mut u32, view: *mut u64) -> TwStatus {
    RUNNING.with(ops, |running| {
        // SAFETY: the caller keeps the pointer rules.
        let (is_wanted, flags, view) =
            unsafe { (Out::new(is_wanted, "is_wanted")?, Out::new(flags, "flags")?, Out::new(view, "view")?) };
        let wanted = running.ops.wanted();
        let request = wanted.unwrap_or_default();
        is_wanted.set(wanted.is_some().into())?;
        // TW_REPORT_PEERS and TW_REPORT_ENTITIES.
        flags.set(u32::from(request.peers) | u32::from(request.entities) << 1)?;
        log::after(view.set(request.view.map_or(0, |peer| peer.to_bits())))
    })
}

/// Only for `tw_ops_update`, as its second part: takes what `tw_server_report` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ops_publish(ops: TwOps, bytes: *const u8, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    RUNNING.with(ops, |running| unsafe { array(bytes, size, "bytes") }.map(|report| running.ops.publish(report)))
}

/// Only for `tw_ops_update`, as its last part: gives what to pass to `tw_server_drain`, once for each time that a
/// signal or Agones has asked. Otherwise `text` is null. It is lent until `ops` is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ops_take_drain(ops: TwOps, time_us: *mut u64, text: *mut *const c_char) -> TwStatus {
    RUNNING.with(ops, |running| {
        // SAFETY: the caller keeps the pointer rules.
        let (time_us, text) = unsafe { (Out::new(time_us, "time_us")?, Out::new(text, "text")?) };
        let time = running.ops.take_drain().map(|(time, _)| time);
        time_us.set(time.unwrap_or_default().as_micros() as u64)?;
        text.set(time.map_or(ptr::null(), |_| running.drain_text.as_ptr()))
    })
}
