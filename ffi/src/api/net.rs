//! Loops: creating them, putting servers and clients in them, and driving them.

use std::ffi::c_char;
use std::time::{Duration, Instant};

use tickwire::Loop;

use super::config::{TwClientConfig, TwLoopConfig, TwServerConfig};
use super::event::{EventBuffer, TwEventBatch};
use super::sim::TwConditions;
use super::types::{TwClient, TwLoop, TwServer};
use crate::runtime::error::Result;
use crate::runtime::guard::guard;
use crate::runtime::log_queue;
use crate::runtime::loops::{Clock, LOOPS, LoopState, with_member};
use crate::runtime::pointer::{self, Out, text, write};
use crate::runtime::status::TwStatus;

/// The longest that a waiting poll keeps another thread from destroying its loop. Four wake-ups a second cost an idle
/// server next to nothing.
const WAIT_SLICE: Duration = Duration::from_millis(250);

/// Creates a loop on the real network. A null `config` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_create(config: *const TwLoopConfig, net: *mut TwLoop) -> TwStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer rules.
        let (config, net) = unsafe { (TwLoopConfig::read(config)?, Out::new(net, "net")?) };
        log_queue::install();
        net.set(LOOPS.insert(LoopState::new(Loop::with_config(config)?, Clock::Real))?)
    })
}

/// Destroys a loop with its servers, clients and searches. A poll that is waiting on another thread returns first.
#[unsafe(no_mangle)]
pub extern "C" fn tw_loop_destroy(net: TwLoop) -> TwStatus {
    guard(|| LOOPS.remove(net))
}

/// Starts a server on UDP and TCP at one port. A null `config` gives the defaults.
///
/// `address` is `HOST:PORT`, `HOST`, or `:PORT` or empty text for every address. Port 0 takes any free port. A host is
/// an IP address, or a name, whose lookup blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_listen(
    net: TwLoop,
    address: *const c_char,
    config: *const TwServerConfig,
    server: *mut TwServer,
) -> TwStatus {
    LOOPS.with(net, |state| {
        // SAFETY: the caller keeps the pointer rules.
        let (address, config, server) =
            unsafe { (text(address, "address")?, TwServerConfig::read(config)?, Out::new(server, "server")?) };
        server.set(state.servers.insert(net, state.net.listen(address, config)?))
    })
}

/// Starts a client that joins `HOST` or `HOST:PORT`. An event tells how that went. A null `config` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_connect(
    net: TwLoop,
    address: *const c_char,
    config: *const TwClientConfig,
    client: *mut TwClient,
) -> TwStatus {
    LOOPS.with(net, |state| {
        // SAFETY: the caller keeps the pointer rules.
        let (address, config, client) =
            unsafe { (text(address, "address")?, TwClientConfig::read(config)?, Out::new(client, "client")?) };
        client.set(state.clients.insert(net, state.net.connect(address, config)?))
    })
}

/// Starts a server with no sockets. Its players come by `tw_server_join`, or over a transport of the game's own by
/// `tw_server_push`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_listen_without_sockets(
    net: TwLoop,
    config: *const TwServerConfig,
    server: *mut TwServer,
) -> TwStatus {
    LOOPS.with(net, |state| {
        // SAFETY: the caller keeps the pointer rules.
        let (config, server) = unsafe { (TwServerConfig::read(config)?, Out::new(server, "server")?) };
        server.set(state.servers.insert(net, state.net.listen_without_sockets(config)?))
    })
}

/// Starts a client of a server, in that server's loop: the host's player. Its packets stay in memory.
///
/// It needs no ticket. Where `config` is null, or has no game's name or no password, it takes the server's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_join(
    server: TwServer,
    config: *const TwClientConfig,
    client: *mut TwClient,
) -> TwStatus {
    with_member(server, |state, id| {
        // SAFETY: the caller keeps the pointer rules.
        let (config, client) = unsafe { (TwClientConfig::read(config)?, Out::new(client, "client")?) };
        // A server's handle has the slot of its loop.
        client.set(state.clients.insert(server, state.net.join(id, config)?))
    })
}

/// Reads the network, sends what timers owe, and gives the events.
///
/// It returns as soon as there are some, when its work budget is spent, on a signal, or after `timeout_us`. The events
/// and all that they point to are lent until the loop is next polled or is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_poll(net: TwLoop, timeout_us: u64, batch: *mut TwEventBatch) -> TwStatus {
    LOOPS.with(net, |state| {
        // SAFETY: the caller keeps the pointer rules.
        let batch = unsafe { Out::new(batch, "batch") }?;
        wait(net, state, Duration::from_micros(timeout_us))?;
        batch.set(state.lent.get::<EventBuffer>().lend(&state.servers, &state.clients))
    })
}

/// Polls in slices, to notice between them that another thread is waiting to destroy the loop.
pub(crate) fn wait(net: TwLoop, state: &mut LoopState, mut remaining: Duration) -> Result {
    let events = &mut state.lent.get::<EventBuffer>().polled;
    while remaining > WAIT_SLICE && state.clock == Clock::Real {
        let start = Instant::now();
        state.net.poll(events, WAIT_SLICE)?;
        let waited = start.elapsed();
        if !events.is_empty() || waited < WAIT_SLICE || LOOPS.is_closing(net) {
            return Ok(());
        }
        remaining = remaining.saturating_sub(waited);
    }
    Ok(state.net.poll(events, remaining)?)
}

/// Gives a flag: whether the last poll left input unread, so that it pays to poll again at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_has_backlog(net: TwLoop, has_backlog: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    LOOPS.with(net, |state| unsafe { write(has_backlog, "has_backlog", state.net.has_backlog().into()) })
}

/// Sends the tick of every server and client in the loop.
#[unsafe(no_mangle)]
pub extern "C" fn tw_loop_flush(net: TwLoop) -> TwStatus {
    LOOPS.with(net, |state| {
        state.net.flush();
        Ok(())
    })
}

/// Gives the time on the loop's clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_now(net: TwLoop, now_us: *mut u64) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    LOOPS.with(net, |state| unsafe { write(now_us, "now_us", state.net.now().as_micros()) })
}

/// Gives the date on the loop's host, in seconds since 1970. Only tickets use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_get_date(net: TwLoop, date: *mut u64) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    LOOPS.with(net, |state| unsafe { write(date, "date", state.net.date()) })
}

/// Does this to all of the loop's packets, once on their way out and once on their way in. Null switches it off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_set_conditions(net: TwLoop, conditions: *const TwConditions) -> TwStatus {
    LOOPS.with(net, |state| {
        // SAFETY: the caller keeps the pointer rules.
        let conditions = unsafe { pointer::config(conditions, "conditions") }?;
        Ok(state.net.set_conditions(conditions.into())?)
    })
}
