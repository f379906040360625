//! Replay files: recording one, playing one, and reading what one holds.

use std::cell::RefCell;
use std::ffi::c_char;
use std::ptr;

use tickwire::{MapId, ReplayInfo};

use super::lender::Lender;
use super::lockstep_enums::TwPolicy;
use super::types::{TwClient, TwLoop, TwMapId, TwSeats, TwServer, TwTurn};
use crate::runtime::growth::{Growable, growable};
use crate::runtime::guard::guard;
use crate::runtime::loops::{LOOPS, with_client, with_member, with_server};
use crate::runtime::pointer::{Out, optional_text, text, write_default};
use crate::runtime::status::TwStatus;

thread_local! {
    /// Owns what `tw_replay_info_load` lends, as that call has no handle.
    static NAMES: RefCell<Lender> = RefCell::default();
}

/// What a replay file holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwReplayInfo {
    /// The size of this struct.
    pub size: u32,
    /// The version of the file's format.
    pub version: u32,
    /// The server's name for the game and its version.
    pub game: *const c_char,
    /// The map's name.
    pub map: *const c_char,
    /// When the recording began, in seconds since 1970.
    pub date: u64,
    /// The map's policy.
    pub policy: TwPolicy,
    /// Turns a second.
    pub turn_rate: u32,
    /// How many turns apart checksums were asked for, or 0.
    pub checksum_interval: u32,
    /// A flag: whether the recording was ended in good order. If not, it was cut short, or is still being written.
    pub is_whole: u32,
    /// The number of whole turns.
    pub turns: u64,
    /// The seed, if `has_seed` is set.
    pub seed: u64,
    /// The seats that anyone played from.
    pub seats: TwSeats,
    /// How many times a player joined.
    pub joins: u64,
    /// How many times a player left or was dropped.
    pub leaves: u64,
    /// The inputs that players sent, late ones included.
    pub inputs: u64,
    /// The game's bytes in them.
    pub input_bytes: u64,
    /// Those that were moved to a later turn.
    pub late_inputs: u64,
    /// The inputs that the server stood in for.
    pub missing_inputs: u64,
    /// The number of turns whose checksums were compared.
    pub checksums: u64,
    /// The first turn at which players differed, or 0.
    pub desync: TwTurn,
    /// Those players.
    pub differing: TwSeats,
    /// A flag: whether there is a first turn, and so a seed.
    pub has_seed: u32,
    /// Fills what would be padding.
    pub reserved: u32,
}

growable!(TwReplayInfo: reserved);

impl Default for TwReplayInfo {
    fn default() -> Self {
        Self::new(&ReplayInfo::default(), ptr::null(), ptr::null())
    }
}

impl TwReplayInfo {
    fn new(info: &ReplayInfo, game: *const c_char, map: *const c_char) -> Self {
        Self {
            size: Self::SIZE,
            version: info.version,
            game,
            map,
            date: info.date,
            policy: info.policy.into(),
            turn_rate: info.turn_rate,
            checksum_interval: info.checksum_interval,
            is_whole: info.is_whole.into(),
            turns: info.turns,
            seed: info.seed.unwrap_or(0),
            seats: info.seats.0,
            joins: info.joins,
            leaves: info.leaves,
            inputs: info.inputs,
            input_bytes: info.input_bytes,
            late_inputs: info.late_inputs,
            missing_inputs: info.missing_inputs,
            checksums: info.checksums,
            desync: info.desync.unwrap_or_default().0,
            differing: info.differing.0,
            has_seed: info.seed.is_some().into(),
            reserved: 0,
        }
    }
}

/// Readies the struct for a call to fill in. `size` is `sizeof(TwReplayInfo)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_replay_info_default(info: *mut TwReplayInfo, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(info, size, "info") })
}

/// Reads and checks all of a replay file. One that is cut short is no error; one that is damaged or foreign is. The
/// names are lent until this thread next calls this, or ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_replay_info_load(path: *const c_char, info: *mut TwReplayInfo) -> TwStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer rules.
        let (path, info) = unsafe { (text(path, "path")?, Out::growable(info, "info")?) };
        let found = ReplayInfo::load(path)?;
        NAMES.with_borrow_mut(|lender| {
            lender.clear();
            info.set(TwReplayInfo::new(&found, lender.text(&found.game), lender.text(&found.map)))
        })
    })
}

/// Writes a lockstep map's turns to a new file: those so far, and each later one as it is sealed. It ends with
/// `tw_server_stop_recording`, or with the map or the server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_record(server: TwServer, map: TwMapId, path: *const c_char) -> TwStatus {
    with_member(server, |state, id| {
        // SAFETY: the caller keeps the pointer rules.
        let path = unsafe { text(path, "path") }?;
        Ok(state.net.record(id, MapId::from_bits(map), path)?)
    })
}

/// Ends a map's replay file, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_stop_recording(server: TwServer, map: TwMapId) -> TwStatus {
    with_server(server, |server| Ok(server.stop_recording(MapId::from_bits(map))?))
}

/// Starts a client that plays a replay file, as a spectator of its map. Its events are map entered, turns follow, any
/// desync, and replay ended. A file from another `game` is refused, unless `game` is null or empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_play_replay(
    net: TwLoop,
    path: *const c_char,
    game: *const c_char,
    client: *mut TwClient,
) -> TwStatus {
    LOOPS.with(net, |state| {
        // SAFETY: the caller keeps the pointer rules.
        let (path, game, client) =
            unsafe { (text(path, "path")?, optional_text(game, "game")?, Out::new(client, "client")?) };
        client.set(state.clients.insert(net, state.net.play_replay(path, game)?))
    })
}

/// Makes a replay's turns fall due this many times as fast, from 0 to 1,000. With 0 it is paused.
#[unsafe(no_mangle)]
pub extern "C" fn tw_client_set_replay_speed(client: TwClient, speed: f32) -> TwStatus {
    with_client(client, |client| Ok(client.set_replay_speed(speed)?))
}
