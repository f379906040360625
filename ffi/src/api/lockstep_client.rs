//! The client's calls for a map that runs in lockstep. `turn.rs` has the one that takes a turn.

use tickwire::{Turn, TurnInfo};

use super::types::{TwClient, TwSeat, TwSeats, TwTurn, seat_bits};
use crate::runtime::growth::{Growable, growable};
use crate::runtime::guard::guard;
use crate::runtime::loops::with_client;
use crate::runtime::number::flag;
use crate::runtime::pointer::{Out, array, write, write_default};
use crate::runtime::status::TwStatus;

/// How a lockstep map is doing, on a client.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwTurnInfo {
    /// The size of this struct.
    pub size: u32,
    /// How much of the time from the last turn to the next has passed, from 0 to 1: what to blend by when drawing.
    pub fraction: f32,
    /// The last turn that the game has taken.
    pub turn: TwTurn,
    /// The newest turn that the client knows to be sealed.
    pub newest: TwTurn,
    /// The players that the next turn has been waiting for.
    pub waiting: TwSeats,
    /// The client's seat. It is `TW_NO_ID` before the start, and for a spectator.
    pub seat: TwSeat,
    /// How many turns ahead its inputs are, at present.
    pub input_delay: u32,
    /// A flag: whether enough players were ready.
    pub is_started: u32,
    /// Until then, how many are.
    pub ready_players: u32,
    /// A flag: whether the map is paused.
    pub is_paused: u32,
    /// A flag: whether the client has a lockstep map or a replay to tell of. If not, the rest is empty.
    pub is_lockstep: u32,
}

growable!(TwTurnInfo: is_lockstep);

impl Default for TwTurnInfo {
    fn default() -> Self {
        Self {
            size: Self::SIZE,
            fraction: 0.0,
            turn: 0,
            newest: 0,
            waiting: 0,
            seat: seat_bits(None),
            input_delay: 0,
            is_started: 0,
            ready_players: 0,
            is_paused: 0,
            is_lockstep: 0,
        }
    }
}

impl From<TurnInfo> for TwTurnInfo {
    fn from(info: TurnInfo) -> Self {
        Self {
            size: Self::SIZE,
            fraction: info.fraction,
            turn: info.turn.0,
            newest: info.newest.0,
            waiting: info.waiting.0,
            seat: seat_bits(info.seat),
            input_delay: info.input_delay,
            is_started: info.is_started.into(),
            ready_players: info.ready_players,
            is_paused: info.is_paused.into(),
            is_lockstep: 1,
        }
    }
}

/// Readies the struct for a call to fill in. `size` is `sizeof(TwTurnInfo)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_turn_info_default(info: *mut TwTurnInfo, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(info, size, "info") })
}

/// Gives how the client's lockstep map is doing, or the last one that it was in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_turn_info(client: TwClient, info: *mut TwTurnInfo) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let info = unsafe { Out::growable(info, "info") }?;
        info.set(client.turn_info().map(TwTurnInfo::from).unwrap_or_default())
    })
}

/// Gives how many turns to run in this frame, and at most `limit`. It spaces them evenly whatever the jitter, and gives
/// more while the game is behind. Choose a `limit` that the game can simulate in one frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_turns_due(client: TwClient, limit: u32, count: *mut u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_client(client, |client| unsafe { Out::new(count, "count") }?.set(client.turns_due(limit as usize) as u32))
}

/// Gives the turn that the client owes an input for now, or 0. Send one, if only an empty one, until this gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_input_due(client: TwClient, turn: *mut TwTurn) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_client(client, |client| unsafe { write(turn, "turn", client.input_due().unwrap_or_default().0) })
}

/// Sends the player's input for a turn, which has to be later than that of its last input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_submit_input(
    client: TwClient,
    turn: TwTurn,
    data: *const u8,
    size: u32,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let data = unsafe { array(data, size, "data") }?;
        Ok(client.submit_input(Turn(turn), data)?)
    })
}

/// Reports a checksum of the game's state after the turn that it took last. One that the turn did not want is ignored.
/// A spectator's and a replay's are compared with what the players agreed on.
#[unsafe(no_mangle)]
pub extern "C" fn tw_client_report_checksum(client: TwClient, checksum: u64) -> TwStatus {
    with_client(client, |client| Ok(client.report_checksum(checksum)?))
}

/// Answers a wish for a snapshot with the game's whole state after the turn that it took last. No bytes decline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_supply_snapshot(client: TwClient, data: *const u8, size: u32) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let data = unsafe { array(data, size, "data") }?;
        Ok(client.supply_snapshot(data)?)
    })
}

/// Gives up the client's seat, or asks for one. Call it before `tw_client_ready` to only watch, and with 0 to come back
/// after being dropped. It holds until the client changes maps.
#[unsafe(no_mangle)]
pub extern "C" fn tw_client_set_spectating(client: TwClient, is_spectating: u32) -> TwStatus {
    with_client(client, |client| Ok(client.set_spectating(flag(is_spectating, "is_spectating")?)?))
}

/// Asks the server to pause the map, or to resume it. Only a player may, and only if the map says so. One that
/// is on its way back to its seat may resume it.
#[unsafe(no_mangle)]
pub extern "C" fn tw_client_set_paused(client: TwClient, is_paused: u32) -> TwStatus {
    with_client(client, |client| Ok(client.set_paused(flag(is_paused, "is_paused")?)?))
}
