//! A server's life, its peers and its messages.

use std::ffi::c_char;

use tickwire::{Channel, MapId, PeerId, ServerId};

use super::config::{LentConfig, TwServerConfig};
use super::exchange::exchange_with_server;
use super::stats::{TwLinkStats, TwServerStats};
use super::types::{TwAddress, TwChannel, TwMapId, TwPeerId, TwServer, TwTick};
use crate::runtime::loops::{destroy_member, with_member, with_server};
use crate::runtime::number::nonzero;
use crate::runtime::pointer::{Out, array, optional_text, write, write_list};
use crate::runtime::status::TwStatus;

/// Frees a server and its port at once, with a goodbye to its peers that may be lost. `tw_server_close` is gentler.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_destroy(server: TwServer) -> TwStatus {
    destroy_member::<ServerId>(server)
}

/// Takes no more newcomers, delivers what is queued, and disconnects every peer. Keep polling until it is closed.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_close(server: TwServer) -> TwStatus {
    with_server(server, |server| {
        server.close();
        Ok(())
    })
}

/// Gives a flag: whether `tw_server_close` has finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_is_closed(server: TwServer, is_closed: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(is_closed, "is_closed", server.is_closed().into()) })
}

/// Gives a flag: whether calls since the last poll, such as a kick, have caused events. The next poll has them at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_has_events(server: TwServer, has_events: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(has_events, "has_events", server.has_events().into()) })
}

/// Sends the tick of this server alone.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_flush(server: TwServer) -> TwStatus {
    with_member(server, |state, id| Ok(state.net.flush_server(id)?))
}

/// Gives the address at which the server listens, with the real port where 0 was asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_address(server: TwServer, address: *mut TwAddress) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_member(server, |state, id| unsafe { write(address, "address", state.net.address(id)?.into()) })
}

/// Gives the server's settings, with null for its keys and its password, and 0 for its schema. What they point to is
/// lent until the server is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_config(server: TwServer, config: *mut TwServerConfig) -> TwStatus {
    with_member(server, |state, id| {
        let current = state.net.server(id)?.config();
        let lent = state.servers.lent::<Option<LentConfig>>(id).get_or_insert_with(|| LentConfig::new(current));
        // SAFETY: the caller keeps the pointer rules.
        unsafe { Out::growable(config, "config") }?.set(lent.lend(current))
    })
}

/// Gives the last tick that was flushed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_tick(server: TwServer, tick: *mut TwTick) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(tick, "tick", server.tick().0) })
}

/// Gives the server's totals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_stats(server: TwServer, stats: *mut TwServerStats) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { Out::growable(stats, "stats") }?.set(server.stats().into()))
}

/// Gives the number of peers, suspended ones included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_peer_count(server: TwServer, count: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(count, "count", server.peer_count() as u32) })
}

/// Lists the peers, suspended ones included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_list_peers(
    server: TwServer,
    peers: *mut TwPeerId,
    capacity: u32,
    count: *mut u32,
) -> TwStatus {
    with_server(server, |server| {
        let ids = server.peers().map(PeerId::to_bits);
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write_list(peers, capacity, count, "peers", ids) }
    })
}

/// Gives the state and totals of one peer's connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_peer_stats(
    server: TwServer,
    peer: TwPeerId,
    stats: *mut TwLinkStats,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        unsafe { Out::growable(stats, "stats") }?.set(server.peer_stats(PeerId::from_bits(peer))?.into())
    })
}

/// Queues a message for one peer. A reliable one is either refused here or delivered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_send(
    server: TwServer,
    peer: TwPeerId,
    channel: TwChannel,
    data: *const u8,
    size: u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let data = unsafe { array(data, size, "data") }?;
        Ok(server.send(PeerId::from_bits(peer), Channel(channel), data)?)
    })
}

/// Queues a message for every peer. A peer whose queue cannot take a reliable one is disconnected as too slow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_broadcast(
    server: TwServer,
    channel: TwChannel,
    data: *const u8,
    size: u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let data = unsafe { array(data, size, "data") }?;
        Ok(server.broadcast(Channel(channel), data)?)
    })
}

/// Queues a message for some peers, as `tw_server_broadcast` does for all. Those that have left are passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_send_to_peers(
    server: TwServer,
    peers: *const TwPeerId,
    peer_count: u32,
    channel: TwChannel,
    data: *const u8,
    size: u32,
) -> TwStatus {
    exchange_with_server(server, |server, exchange| {
        // SAFETY: the caller keeps the pointer rules.
        let (peers, data) = unsafe { (array(peers, peer_count, "peers")?, array(data, size, "data")?) };
        exchange.peers.clear();
        exchange.peers.extend(peers.iter().copied().map(PeerId::from_bits));
        Ok(server.send_to_peers(&exchange.peers, Channel(channel), data)?)
    })
}

/// Queues a message for the peers that are ready in a map, as `tw_server_broadcast` does for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_send_to_map(
    server: TwServer,
    map: TwMapId,
    channel: TwChannel,
    data: *const u8,
    size: u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let data = unsafe { array(data, size, "data") }?;
        Ok(server.send_to_map(MapId::from_bits(map), Channel(channel), data)?)
    })
}

/// Disconnects a peer, with text for its player, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_kick(server: TwServer, peer: TwPeerId, text: *const c_char) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let text = unsafe { optional_text(text, "text") }?;
        Ok(server.kick(PeerId::from_bits(peer), text)?)
    })
}

/// Gives a flag: whether a peer has gone silent, and may still resume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_is_suspended(server: TwServer, peer: TwPeerId, is_suspended: *mut u32) -> TwStatus {
    with_server(server, |server| {
        let suspended = server.is_suspended(PeerId::from_bits(peer))?;
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write(is_suspended, "is_suspended", suspended.into()) }
    })
}

/// Sets the most bytes a second that one peer is sent, in place of the config's. 0 is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_set_bytes_per_second(server: TwServer, peer: TwPeerId, cap: u32) -> TwStatus {
    with_server(server, |server| Ok(server.set_bytes_per_second(PeerId::from_bits(peer), nonzero(cap))?))
}
