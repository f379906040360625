//! A lockstep map on a virtual network, with clients that run a tiny game, for the tests of turns and replays.

use std::ptr::null;
use std::slice;

use super::elements;
use super::{Game, allocation, events, get, ok};
use crate::api::enums::TwEventType as Type;
use crate::api::event::TwEvent;
use crate::api::event_details::TwEventDetails;
use crate::api::lockstep_client::*;
use crate::api::lockstep_config::TwLockstepConfig;
use crate::api::lockstep_server::{TwLockstepInfo, tw_server_get_lockstep_info, tw_server_set_paused};
use crate::api::map_config::TwMapConfig;
use crate::api::maps::{tw_client_ready, tw_server_create_map, tw_server_enter_map};
use crate::api::turn::{TwSealedTurn, TwTurnChange, TwTurnInput, tw_client_next_turn};
use crate::api::types::{TwClient, TwMapId, TwPeerId, TwTurn};

#[derive(Default)]
pub(super) struct Player {
    pub(super) client: TwClient,
    pub(super) peer: TwPeerId,
    /// A hash of every input so far, and the turn that it is after.
    pub(super) state: u64,
    pub(super) turn: TwTurn,
    pub(super) changes: Vec<(TwTurn, TwTurnChange)>,
    pub(super) inputs: Vec<TwTurnInput>,
    pub(super) only_watches: bool,
    pub(super) is_silent: bool,
    /// Those made inside the calls of a frame.
    pub(super) allocations: u64,
}

impl Player {
    pub(super) fn info(&self) -> TwTurnInfo {
        let mut info = TwTurnInfo::default();
        ok(unsafe { tw_client_get_turn_info(self.client, &mut info) });
        info
    }

    fn handle(&mut self, event: &TwEvent) {
        if event.event_type == Type::Connected {
            self.peer = event.peer;
        } else if event.event_type == Type::MapEntered {
            self.only_watches.then(|| ok(tw_client_set_spectating(self.client, 1)));
            ok(tw_client_ready(self.client, event.map));
        } else if event.event_type == Type::TurnsFollow {
            let snapshot = unsafe { slice::from_raw_parts(event.data, event.data_size as usize) };
            (self.state, self.turn) =
                (snapshot.try_into().map_or(0, u64::from_le_bytes), unsafe { *event.details }.turn);
        } else if event.event_type == Type::SnapshotWanted {
            ok(unsafe { tw_client_supply_snapshot(self.client, self.state.to_le_bytes().as_ptr(), 8) });
        }
    }

    fn counted<T>(&mut self, call: impl FnOnce(TwClient) -> T) -> T {
        let before = allocation::count();
        let result = call(self.client);
        self.allocations += allocation::count() - before;
        result
    }

    fn play(&mut self) {
        for _ in 0..self.counted(|client| get(|count| unsafe { tw_client_turns_due(client, 50, count) })) {
            let turn = self.counted(|client| unsafe { *get(|turn| tw_client_next_turn(client, turn)) });
            self.run(&turn);
            let state = self.state;
            (turn.wants_checksum == 1).then(|| self.counted(|client| ok(tw_client_report_checksum(client, state))));
        }
        while let turn @ 1.. = self.counted(|client| get(|turn| unsafe { tw_client_input_due(client, turn) }))
            && !self.is_silent
        {
            self.counted(|client| ok(unsafe { tw_client_submit_input(client, turn, [turn as u8, 7].as_ptr(), 2) }));
        }
    }

    fn run(&mut self, turn: &TwSealedTurn) {
        self.turn += 1;
        assert!(turn.number == self.turn && turn.data_size > 0);
        let changes = elements!(turn.changes);
        self.changes.extend(changes.iter().map(|&change| (turn.number, change)));
        for input in elements!(turn.inputs) {
            let data = unsafe { slice::from_raw_parts(input.data, input.data_size as usize) };
            assert!(data.is_empty() || data[1..] == [7], "{data:?}");
            let hash = |state: u64, &byte| state.wrapping_mul(31).wrapping_add(u64::from(byte) + u64::from(input.seat));
            self.state = data.iter().fold(self.state, hash);
            self.inputs.push(*input);
        }
    }
}

pub(super) struct Table {
    pub(super) game: Game,
    pub(super) map: TwMapId,
    pub(super) players: Vec<Player>,
    /// What they point to is gone.
    events: Vec<(TwEvent, TwEventDetails)>,
}

impl Table {
    pub(super) fn config() -> TwLockstepConfig {
        TwLockstepConfig { turn_rate: 30, players_to_start: 2, has_seed: 1, seed: 77, ..Default::default() }
    }

    /// Gives it once so many players have each run 20 turns.
    pub(super) fn playing(config: &TwLockstepConfig, count: usize) -> Self {
        let mut table = Self::new(config);
        (1..count).for_each(|_| table.join(false));
        table.run_to(20);
        table
    }

    /// Its one player has been sent to the map.
    pub(super) fn new(lockstep: &TwLockstepConfig) -> Self {
        let game = Game::new();
        let config = TwMapConfig { name: c"arena".as_ptr(), lockstep, ..Default::default() };
        let map = get(|map| unsafe { tw_server_create_map(game.server, &config, map) });
        ok(tw_server_enter_map(game.server, game.peer, map));
        let players = vec![Player { client: game.client, peer: game.peer, ..Default::default() }];
        Self { game, map, players, events: Vec::new() }
    }

    pub(super) fn join(&mut self, only_watches: bool) {
        let client = self.game.connect(self.game.server, null());
        self.players.push(Player { client, only_watches, ..Default::default() });
        let peer = self.await_event(client, Type::Connected).0.peer;
        ok(tw_server_enter_map(self.game.server, peer, self.map));
        self.await_event(client, Type::TurnsFollow);
    }

    pub(super) fn info(&self) -> TwLockstepInfo {
        let mut info = TwLockstepInfo::default();
        ok(unsafe { tw_server_get_lockstep_info(self.game.server, self.map, &mut info) });
        info
    }

    pub(super) fn frames(&mut self, count: u32) {
        for _ in 0..count {
            for event in events(self.game.frame()) {
                self.players.iter_mut().filter(|it| it.client == event.client).for_each(|it| it.handle(&event));
                self.events.push((event, unsafe { *event.details }));
            }
            self.players.iter_mut().for_each(Player::play);
        }
    }

    #[track_caller]
    pub(super) fn until<T>(&mut self, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let found = (0..5000).find_map(|_| find(self).or_else(|| (self.frames(1), None).1));
        found.expect("it never happened")
    }

    #[track_caller]
    pub(super) fn run_to(&mut self, turn: TwTurn) {
        self.until(|table| table.players.iter().all(|player| player.turn >= turn).then_some(()));
    }

    /// Lets everyone run all that is sealed, and gives the state that they agree on.
    #[track_caller]
    pub(super) fn settle(&mut self) -> u64 {
        ok(tw_server_set_paused(self.game.server, self.map, 1));
        self.run_to(self.info().turn);
        let state = self.players[0].state;
        assert!(state != 0 && self.players.iter().all(|player| player.state == state));
        state
    }

    /// `who` is the server or a client.
    pub(super) fn take_event(&mut self, who: u64, event_type: Type) -> Option<(TwEvent, TwEventDetails)> {
        let place =
            self.events.iter().position(|(it, _)| it.event_type == event_type && it.server | it.client == who)?;
        Some(self.events.remove(place))
    }

    #[track_caller]
    pub(super) fn await_event(&mut self, who: u64, event_type: Type) -> (TwEvent, TwEventDetails) {
        self.until(|table| table.take_event(who, event_type))
    }
}
