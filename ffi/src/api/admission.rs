//! Who gets into a server.

use std::ffi::c_char;

use tickwire::PeerId;

use super::exchange::exchange_with_server;
use super::keys::TwPublicKey;
use super::ticket::TwTicket;
use super::types::{TwPeerId, TwServer, parse_ip};
use crate::runtime::loops::with_server;
use crate::runtime::number::flag;
use crate::runtime::pointer::{self, Out, optional_text, write, write_list};
use crate::runtime::status::TwStatus;

/// Gives the key that clients can pin, and that tickets for this server name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_public_key(server: TwServer, key: *mut TwPublicKey) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(key, "key", server.public_key().into()) })
}

/// Lets in a newcomer that is held for approval.
///
/// If the server has filled up meanwhile, it fails with `TW_STATUS_LIMIT_REACHED`, and the newcomer is still held.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_accept(server: TwServer, peer: TwPeerId) -> TwStatus {
    with_server(server, |server| Ok(server.accept(PeerId::from_bits(peer))?))
}

/// Turns away a newcomer that is held for approval, with text for its player, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_refuse(server: TwServer, peer: TwPeerId, text: *const c_char) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let text = unsafe { optional_text(text, "text") }?;
        Ok(server.refuse(PeerId::from_bits(peer), text)?)
    })
}

/// Gives the ticket of a peer, or of a newcomer that is held. If it has none, `user` is null. What it points to is
/// lent until the next call on this loop that lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_peer_ticket(
    server: TwServer,
    peer: TwPeerId,
    ticket: *mut TwTicket,
) -> TwStatus {
    exchange_with_server(server, |server, exchange| {
        let shown = server.peer_ticket(PeerId::from_bits(peer))?.map(|it| TwTicket::lend(it, exchange.lend()));
        // SAFETY: the caller keeps the pointer rules.
        unsafe { Out::growable(ticket, "ticket") }?.set(shown.unwrap_or_default())
    })
}

/// Gives the payload of a peer, or of a newcomer that is held: as many bytes as fit, and how many there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_peer_payload(
    server: TwServer,
    peer: TwPeerId,
    payload: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TwStatus {
    with_server(server, |server| {
        let bytes = server.peer_payload(PeerId::from_bits(peer))?.iter().copied();
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write_list(payload, capacity, count, "payload", bytes) }
    })
}

/// Disconnects everyone at an address with `text`, which may be null, and refuses it until the server stops.
///
/// `address` is `IP`, or `IP:PORT` whose port is ignored. An IPv6 address stands for its /64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_ban_address(
    server: TwServer,
    address: *const c_char,
    text: *const c_char,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (address, text) = unsafe { (pointer::text(address, "address")?, optional_text(text, "text")?) };
        server.ban_address(parse_ip(address)?, text);
        Ok(())
    })
}

/// Lifts the ban on an address, and gives a flag: whether there was one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_unban_address(
    server: TwServer,
    address: *const c_char,
    was_banned: *mut u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (address, was_banned) =
            unsafe { (pointer::text(address, "address")?, Out::new(was_banned, "was_banned")?) };
        was_banned.set(server.unban_address(parse_ip(address)?).into())
    })
}

/// Disconnects everyone who is `user`, by a ticket or by `tw_server_set_user`, with `text`, which may be null, and
/// refuses such tickets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_ban_user(server: TwServer, user: *const c_char, text: *const c_char) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (user, text) = unsafe { (pointer::text(user, "user")?, optional_text(text, "text")?) };
        Ok(server.ban_user(user, text)?)
    })
}

/// Lifts the ban on a user, and gives a flag: whether there was one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_unban_user(server: TwServer, user: *const c_char, was_banned: *mut u32) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (user, was_banned) = unsafe { (pointer::text(user, "user")?, Out::new(was_banned, "was_banned")?) };
        was_banned.set(server.unban_user(user).into())
    })
}

/// Sets a flag: whether to take newcomers. Suspended peers can resume either way. A server that drains or closes takes
/// none, whatever this says.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_set_accepting(server: TwServer, accepting: u32) -> TwStatus {
    with_server(server, |server| {
        server.set_accepting(flag(accepting, "accepting")?);
        Ok(())
    })
}

/// Gives a flag: whether the server takes newcomers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_is_accepting(server: TwServer, is_accepting: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_server(server, |server| unsafe { write(is_accepting, "is_accepting", server.is_accepting().into()) })
}

/// Changes the peer limit. A limit below the present number puts nobody out.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_set_max_peers(server: TwServer, max_peers: u32) -> TwStatus {
    with_server(server, |server| Ok(server.set_max_peers(max_peers)?))
}
