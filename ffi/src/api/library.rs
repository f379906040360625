//! Calls about the library as a whole.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use tickwire::Reason;

use super::enums::{TwReason, TwStatus};
use super::sim::SIMS;
use super::ticker::TICKERS;
use crate::runtime::error::{Error, Result, last_message};
use crate::runtime::guard::guard;
use crate::runtime::loops::LOOPS;
use crate::runtime::pointer::write;
use crate::runtime::text::c_string;

/// The version of this interface. It changes only when a program built for the last one would break.
pub const TW_ABI_VERSION: u32 = 1;

static PROTOCOL: LazyLock<CString> = LazyLock::new(|| c_string(tickwire::PROTOCOL));
static REASONS: LazyLock<Vec<ReasonTexts>> =
    LazyLock::new(|| Reason::ALL.iter().copied().map(ReasonTexts::new).collect());

struct ReasonTexts {
    reason: TwReason,
    name: CString,
    description: CString,
}

impl ReasonTexts {
    fn new(reason: Reason) -> Self {
        Self { reason: reason.into(), name: c_string(reason.name()), description: c_string(&reason.to_string()) }
    }

    fn find(value: u32) -> Result<&'static Self> {
        let found = REASONS.iter().find(|texts| texts.reason as u32 == value);
        found.ok_or(Error::OutOfRange { name: "reason", value, allowed: "the reason of a refusal or a disconnect" })
    }
}

/// Gives the library's `TW_ABI_VERSION`. Call this first, and go no further if it is not the header's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_abi_version(version: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write(version, "version", TW_ABI_VERSION) })
}

/// Gives the name of the wire protocol, which both sides of a connection must share. The text is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_library_get_protocol(name: *mut *const c_char) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write(name, "name", PROTOCOL.as_ptr()) })
}

/// Destroys every loop, server, client, sim and ticker, and frees their ports. Their handles stay stale for good.
///
/// It may be called at any time, from any thread, and any number of times. The library can be used again afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn tw_library_close() -> TwStatus {
    guard(|| LOOPS.clear().and(SIMS.clear()).and(TICKERS.clear()))
}

/// Gives the text of this thread's last failure, or empty text if it has had none. It is lent until the next one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_get_message(message: *mut *const c_char) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write(message, "message", last_message()) })
}

/// Gives the name of a `TwReason`, such as `server_full`. The text is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_reason_get_name(reason: u32, name: *mut *const c_char) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write(name, "name", ReasonTexts::find(reason)?.name.as_ptr()) })
}

/// Gives a sentence that explains a `TwReason`. The text is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_reason_get_description(reason: u32, description: *mut *const c_char) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write(description, "description", ReasonTexts::find(reason)?.description.as_ptr()) })
}
