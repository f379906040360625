//! The lockstep game, on the server and on the clients. Its whole state is a hash of its turns.

use std::time::Duration;

use tickwire::*;

use crate::client_actions::Go;
use crate::compare::Verdict;
use crate::dice::Dice;
use crate::game::{Game, Player};
use crate::messages::{parcel, unpack};
use crate::rules::{LOG_BYTES, with};
use crate::tally::{count, count_if, trace};

/// A client's game in the last lockstep map that it entered.
pub struct Follower {
    map: MapId,
    is_present: bool,
    /// The last turn that it has run, once it has a state.
    turn: Option<Turn>,
    owes_snapshot: bool,
    /// The server has had no state to start it from.
    is_stranded: bool,
    pub is_lying: bool,
}

pub fn invent_config(dice: &mut Dice) -> LockstepConfig {
    with(LockstepConfig::default(), |config| {
        config.policy = [Policy::Strict, Policy::Optimistic][dice.below(2)];
        config.missing_input = [MissingInput::Empty, MissingInput::Repeat][dice.below(2)];
        config.late_input = [LateInput::Move, LateInput::Drop][dice.below(2)];
        (config.turn_rate, config.input_delay) = ([10, 16, 16, 40][dice.below(4)], dice.one_in(4).then_some(4));
        (config.players_to_start, config.max_players) = (1 + dice.below(2) as u32, 3 + dice.below(4) as u32);
        (config.checksum_interval, config.snapshot_after) = (1 + dice.below(5) as u32, dice.one_in(2).then_some(20));
        (config.drop_after, config.players_may_pause) = (Duration::from_millis(1500), dice.one_in(2));
        (config.max_input_bytes, config.log_bytes) = (MAX_TURN_INPUT_BYTES, LOG_BYTES);
    })
}

impl Game {
    pub fn live_tables(&self) -> Vec<MapId> {
        self.tables.keys().copied().filter(|map| self.model.maps.contains_key(map)).collect()
    }

    pub fn pause(&mut self) -> Option<()> {
        let (map, is_paused) = (self.dice.pick(self.live_tables())?, self.dice.one_in(5));
        trace(format_args!("server.set_paused({map}, {is_paused})"));
        self.net[self.server].set_paused(map, is_paused).unwrap();
        Some(())
    }

    pub fn bench(&mut self) -> Option<()> {
        let (peer, is_benched) = (self.dice.pick(self.model.present())?, self.dice.one_in(3));
        self.model.peers[&peer].map.filter(|map| self.tables.contains_key(map))?;
        trace(format_args!("server.set_spectating({peer}, {is_benched})"));
        self.net[self.server].set_spectating(peer, is_benched).unwrap();
        Some(())
    }

    /// Whether a map has got past a turn, with everybody in the game who has a seat.
    pub fn check_progress(&self, map: MapId, turn: Turn) -> Verdict {
        let server = &self.net[self.server];
        let info = server.lockstep_info(map).unwrap();
        for peer in server.peers().filter(|&it| self.model.peers[&it].map == Some(map) && !self.has_vanished(it)) {
            match server.seat(peer).unwrap() {
                // Catching up is a transfer, whose share of a cap can be less than the game makes.
                Some(seat) if !info.players.contains(seat) && self.capped.contains(&peer) => {}
                Some(seat) if !info.players.contains(seat) => return Err(format!("{peer} never joins map {map}")),
                Some(_) if info.turn <= turn => return Err(format!("map {map} is stuck at turn {turn}")),
                _ => {}
            }
        }
        Ok(())
    }

    /// This holds once the maps are paused, and all that was on its way has arrived.
    pub fn compare_turns(&self, player: &Player, client: &Client) -> Verdict {
        let (server, me) = (&self.net[self.server], client.peer().unwrap());
        self.tables.values().try_for_each(|table| table.check_told(me))?;
        let Some(follower) = player.follower.as_ref().filter(|it| it.is_present && !it.is_stranded) else {
            return Ok(());
        };
        let truth = (Some(server.lockstep_info(follower.map).unwrap().turn), server.seat(me).unwrap());
        let held = (follower.turn, client.turn_info().unwrap().seat);
        (held == truth).then_some(()).ok_or_else(|| format!("the turn and the seat are {held:?}, and not {truth:?}"))
    }

    pub fn follow_table(&mut self, event: ServerEvent) {
        match event {
            ServerEvent::Desync { map, turn, .. } => {
                assert!(self.tables[&map].lies.contains(&turn), "a desync at turn {turn}, where all had one state");
                count("desync found");
            }
            ServerEvent::SeatLost { .. } => count("seat lost"),
            ServerEvent::PauseChanged { .. } => count("paused by a player"),
            ServerEvent::Denied { peer, action: PeerAction::TurnInput, denial, .. } => {
                assert_eq!(denial, Denial::NotAllowed, "{peer} sends only the inputs that are due");
            }
            _ => {}
        }
    }

    pub fn follow_turns(&mut self, index: usize, me: PeerId, event: ClientEvent) {
        let follower = &mut self.players[index].follower;
        if let ClientEvent::MapEntered { map, .. } = event
            && self.tables.contains_key(&map)
        {
            let (turn, owes_snapshot, is_stranded, is_lying) = Default::default();
            *follower = Some(Follower { map, is_present: true, turn, owes_snapshot, is_stranded, is_lying });
        }
        let Some(follower) = follower else { return };
        let table = self.tables.get_mut(&follower.map).unwrap();
        match event {
            ClientEvent::MapLeft { .. } => follower.is_present = false,
            ClientEvent::TurnsFollow { turn, snapshot, .. } => {
                match snapshot.split_first_chunk() {
                    Some((state, rest)) => {
                        assert_eq!(u64::from_le_bytes(*state), table.state(turn), "the snapshot is not of turn {turn}");
                        unpack(rest);
                        count("began from a snapshot");
                    }
                    None => assert_eq!(turn, table.start, "there is no snapshot"),
                }
                (follower.turn, follower.is_stranded) = (Some(turn), false);
            }
            ClientEvent::SnapshotWanted { .. } => follower.owes_snapshot = true,
            ClientEvent::Denied { action: PeerAction::CatchUp, .. } => follower.is_stranded = true,
            ClientEvent::InputLate { turn, moved_to: None, .. } => {
                table.told_dropped.insert((me, turn));
                count("turn input dropped");
            }
            ClientEvent::Desync { turn, .. } => {
                assert!(table.lies.first().is_some_and(|&lie| lie <= turn), "a desync at turn {turn}, before any lie");
            }
            _ => {}
        }
    }
}

impl Go<'_> {
    pub fn run_turns(&mut self, is_busy: bool) {
        let Game { net, players, tables, dice, .. } = &mut *self.game;
        let Player { net: own, id, follower: Some(follower), .. } = &mut players[self.index] else { return };
        let (client, table) = (&mut own.as_mut().unwrap_or(net)[*id], tables.get_mut(&follower.map).unwrap());
        let mut sealed = SealedTurn::new();
        for _ in 0..client.turns_due(8) {
            assert!(client.next_turn(&mut sealed));
            let turn = sealed.number();
            trace(format_args!("{} runs turn {turn}", self.me));
            assert_eq!(follower.turn.replace(turn), Some(Turn(turn.0 - 1)), "turn {turn} came out of order");
            table.take(&sealed);
            count("turns run");
            count_if(client.turn_info().unwrap().newest.0 > turn.0 + 16, "turns run to catch up");
            if sealed.wants_checksum() {
                table.lies.extend(follower.is_lying.then_some(turn));
                client.report_checksum(table.state(turn) ^ u64::from(follower.is_lying)).unwrap();
                count("checksums");
            }
        }
        while let Some(turn) = client.input_due() {
            // The long ones are what makes a log forget.
            let (serial, most) = (dice.serial(), if is_busy && dice.one_in(6) { MAX_TURN_INPUT_BYTES - 4 } else { 4 });
            trace(format_args!("{} submits {serial} for turn {turn}", self.me));
            client.submit_input(turn, &parcel(serial, 4 + dice.below(most + 1))).unwrap();
            table.inputs.insert(serial, (self.me, turn));
        }
        if let Some(turn) = follower.turn.filter(|_| std::mem::take(&mut follower.owes_snapshot) && follower.is_present)
        {
            let state = [&table.state(turn).to_le_bytes()[..], &parcel(dice.serial(), 4 + dice.below(3000))].concat();
            client.supply_snapshot(if dice.one_in(5) { &[] } else { &state }).unwrap();
        }
    }

    pub fn spectate(&mut self) -> Option<()> {
        let is_spectating = self.game.dice.one_in(5);
        self.follower()?;
        trace(format_args!("{}.set_spectating({is_spectating})", self.me));
        self.client().set_spectating(is_spectating).unwrap();
        Some(())
    }

    pub fn pause(&mut self) -> Option<()> {
        let is_paused = self.game.dice.one_in(4);
        self.follower()?;
        self.client().set_paused(is_paused).unwrap();
        Some(())
    }

    /// Starts or stops reporting false checksums.
    pub fn lie(&mut self) -> Option<()> {
        self.follower()?.is_lying = self.game.dice.one_in(3);
        Some(())
    }

    fn follower(&mut self) -> Option<&mut Follower> {
        self.game.players[self.index].follower.as_mut().filter(|it| it.is_present)
    }
}
