//! Lockstep: a server with one such map, and bots whose whole game is a checksum of the turns that they have run.

mod catching_up;
mod faults;
mod pacing;
mod replays;
mod turns;

use std::collections::BTreeMap;
use std::time::Duration;

use tickwire::math::Checksum;
use tickwire::sim::{Faults, Sim};
use tickwire::*;

use crate::game::{ms, with};

fn strict(change: impl FnOnce(&mut LockstepConfig)) -> LockstepConfig {
    with(change)
}

fn optimistic(change: impl FnOnce(&mut LockstepConfig)) -> LockstepConfig {
    let mut config = strict(change);
    config.policy = Policy::Optimistic;
    config
}

struct Bot {
    net: Loop,
    id: ClientId,
    /// It neither polls nor flushes; it polls but runs no turn; it sends no input.
    is_frozen: bool,
    is_stuck: bool,
    is_mute: bool,
    is_spectator: bool,
    supplies: bool,
    input_bytes: usize,
    /// Its state goes wrong in this turn.
    errs_at: Option<Turn>,
    state: u64,
    turns: BTreeMap<Turn, SealedTurn>,
    states: BTreeMap<Turn, u64>,
    ran_at: Vec<Time>,
    sent: Vec<(Turn, Vec<u8>)>,
    late: Vec<(Turn, Option<Turn>)>,
    /// Its other events, in a few words.
    log: Vec<String>,
}

impl Bot {
    fn new(net: Loop, id: ClientId) -> Self {
        let (is_frozen, is_stuck, is_mute, is_spectator, errs_at, state) = Default::default();
        let (turns, states, ran_at, sent, late, log) = Default::default();
        let (supplies, input_bytes) = (true, 8);
        Self {
            net,
            id,
            is_frozen,
            is_stuck,
            is_mute,
            is_spectator,
            supplies,
            input_bytes,
            errs_at,
            state,
            turns,
            states,
            ran_at,
            sent,
            late,
            log,
        }
    }

    fn client(&mut self) -> &mut Client {
        &mut self.net[self.id]
    }

    fn peer(&self) -> PeerId {
        self.net[self.id].peer().unwrap()
    }

    fn info(&self) -> TurnInfo {
        self.net[self.id].turn_info().unwrap()
    }

    fn turn(&self) -> u64 {
        self.net[self.id].turn_info().map_or(0, |info| info.turn.0)
    }

    fn told(&self, start: &str) -> Vec<&str> {
        self.log.iter().map(String::as_str).filter(|line| line.starts_with(start)).collect()
    }

    /// Each change but the start, with its turn.
    fn changes(&self) -> Vec<(u64, String)> {
        let changes = self.turns.values().flat_map(|turn| turn.changes().map(|change| (turn.number().0, change)));
        let words = changes.filter_map(|(turn, change)| match change {
            TurnChange::Joined { seat, is_return, .. } => {
                Some((turn, format!("{seat} {}", if is_return { "returned" } else { "joined" })))
            }
            TurnChange::Left { seat, is_dropped, .. } => {
                Some((turn, format!("{seat} {}", if is_dropped { "dropped" } else { "left" })))
            }
            _ => None,
        });
        words.collect()
    }

    fn story(&self) -> Vec<String> {
        self.changes().into_iter().map(|(_, words)| words).collect()
    }

    fn inputs_of(&self, seat: u8) -> Vec<(Turn, InputSource, Vec<u8>)> {
        let inputs = self.turns.values().flat_map(|turn| turn.inputs().map(|input| (turn.number(), input)));
        inputs.filter(|(_, it)| it.seat == Seat(seat)).map(|(turn, it)| (turn, it.source, it.data.to_vec())).collect()
    }

    /// The longest time between two turns, from the `first` that it ran on.
    fn longest_gap(&self, first: usize) -> Duration {
        self.ran_at[first..].windows(2).map(|pair| pair[1].since(pair[0])).max().unwrap()
    }

    fn frame(&mut self, events: &mut Events) {
        self.net.poll(events, Duration::ZERO).unwrap();
        events.clients().for_each(|(_, event)| self.handle(event));
        for _ in 0..if self.is_stuck { 0 } else { self.client().turns_due(50) } {
            self.run_turn();
        }
        while let Some(turn) = self.client().input_due().filter(|_| !self.is_mute) {
            let own = (self.peer().to_bits() << 32 ^ turn.0).to_le_bytes();
            let input: Vec<_> = own.into_iter().cycle().take(self.input_bytes).collect();
            self.client().submit_input(turn, &input).unwrap();
            self.sent.push((turn, input));
        }
    }

    fn run_turn(&mut self) {
        let (mut turn, mut sum) = (SealedTurn::new(), Checksum::new());
        assert!(self.client().next_turn(&mut turn));
        sum.write_u64(self.state ^ u64::from(self.errs_at == Some(turn.number())));
        sum.write_bytes(turn.as_bytes());
        self.state = sum.value();
        if turn.wants_checksum() {
            self.net[self.id].report_checksum(self.state).unwrap();
        }
        self.ran_at.push(self.net.now());
        self.states.insert(turn.number(), self.state);
        self.turns.insert(turn.number(), turn);
    }

    fn handle(&mut self, event: ClientEvent) {
        let line = match event {
            ClientEvent::MapEntered { map, .. } => {
                if self.is_spectator {
                    self.client().set_spectating(true).unwrap();
                }
                return self.client().ready(map).unwrap();
            }
            ClientEvent::TurnsFollow { turn, snapshot, .. } => {
                self.state = snapshot.first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
                if snapshot.is_empty() { format!("began at {turn}") } else { "began from a snapshot".into() }
            }
            ClientEvent::SnapshotWanted { .. } => {
                let state: Vec<_> = self.state.to_le_bytes().into_iter().cycle().take(200_000).collect();
                if self.supplies {
                    self.client().supply_snapshot(&state).unwrap();
                }
                "snapshot wanted".into()
            }
            ClientEvent::InputLate { turn, moved_to, .. } => return self.late.push((turn, moved_to)),
            ClientEvent::SeatChanged { seat, .. } => format!("seat {:?}", seat.map(|seat| seat.0)),
            ClientEvent::Waiting { seats, .. } => format!("waiting {seats:?}"),
            ClientEvent::PauseChanged { is_paused, .. } => format!("paused {is_paused}"),
            ClientEvent::Desync { turn, seats, is_own, .. } => format!("desync {turn} {seats:?} own {is_own}"),
            ClientEvent::Denied { action, denial, .. } => format!("denied {} {}", action.name(), denial.name()),
            ClientEvent::ReplayEnded { turn, is_whole, .. } => format!("ended at {turn} whole {is_whole}"),
            ClientEvent::Disconnected { reason, .. } => format!("disconnected {}", reason.name()),
            other => format!("{other:?}").split(' ').next().unwrap().to_lowercase(),
        };
        self.log.push(line);
    }
}

struct Match {
    /// `None` over real sockets.
    sim: Option<Sim>,
    net: Loop,
    id: ServerId,
    map: MapId,
    bots: Vec<Bot>,
    /// The user that the next peer is.
    user: Option<&'static str>,
    log: Vec<String>,
    events: Events,
    ticker: Ticker,
}

impl Match {
    fn new(seed: u64, conditions: Conditions, config: LockstepConfig) -> Self {
        let sim = Sim::new(seed);
        sim.set_conditions(conditions).unwrap();
        Self::on(sim.create_loop(), Some(sim), ":0", config)
    }

    /// One that has started with so many players, whose seats are their places in `bots`.
    fn of(players: u32, seed: u64, conditions: Conditions, mut config: LockstepConfig) -> Self {
        config.players_to_start = players;
        let mut game = Self::new(seed, conditions, config);
        (0..players).for_each(|_| _ = game.join());
        game.run_to(1);
        game
    }

    fn on(mut net: Loop, sim: Option<Sim>, address: &str, config: LockstepConfig) -> Self {
        let mut server: ServerConfig = with(|server: &mut ServerConfig| server.game = "squads 1".into());
        server.schema.add_kind(Kind::new("cursor")).unwrap();
        let id = net.listen(address, server).unwrap();
        let map = with(|map: &mut MapConfig| (map.name, map.lockstep) = ("field".into(), Some(config)));
        let (map, ticker) = (net[id].create_map(map).unwrap(), Ticker::new(30, net.now()));
        Self { sim, net, id, map, bots: Vec::new(), user: None, log: Vec::new(), events: Events::new(), ticker }
    }

    fn server(&mut self) -> &mut Server {
        &mut self.net[self.id]
    }

    fn info(&self) -> LockstepInfo {
        self.net[self.id].lockstep_info(self.map).unwrap()
    }

    fn create_loop(&self) -> Loop {
        self.sim.as_ref().map_or_else(|| Loop::new().unwrap(), Sim::create_loop)
    }

    fn join(&mut self) -> usize {
        self.join_as(|_| {})
    }

    fn join_as(&mut self, change: impl FnOnce(&mut Bot)) -> usize {
        let (mut net, address) = (self.create_loop(), self.net.address(self.id).unwrap().to_string());
        let id = net.connect(&address, with(|config: &mut ClientConfig| config.game = "squads 1".into())).unwrap();
        self.bots.push(Bot::new(net, id));
        let place = self.bots.len() - 1;
        change(&mut self.bots[place]);
        self.run_until(|game| game.bots[place].client().is_ready());
        place
    }

    /// Cuts a bot off, or lets it back.
    fn set_offline(&self, bot: usize, is_offline: bool) {
        let faults = with(|faults: &mut Faults| {
            (faults.udp_in_blocked, faults.udp_out_blocked, faults.tcp_blocked) = (is_offline, is_offline, is_offline)
        });
        self.sim.as_ref().unwrap().set_faults(&self.bots[bot].net, faults).unwrap();
    }

    fn step(&mut self) {
        self.net.poll(&mut self.events, Duration::ZERO).unwrap();
        for (_, event) in self.events.servers() {
            self.log.push(match event {
                ServerEvent::Connected { peer, .. } => {
                    self.user.take().into_iter().for_each(|user| self.net[self.id].set_user(peer, user).unwrap());
                    self.net[self.id].enter_map(peer, self.map).unwrap();
                    continue;
                }
                ServerEvent::TurnsStarted { .. } => "started".into(),
                ServerEvent::SeatLost { seat, turn, .. } => format!("dropped {seat} at {turn}"),
                ServerEvent::Desync { turn, seats, .. } => format!("desync {turn} {seats:?}"),
                ServerEvent::PauseChanged { is_paused, .. } => format!("paused {is_paused}"),
                ServerEvent::Denied { action, denial, .. } => format!("denied {} {}", action.name(), denial.name()),
                ServerEvent::RecordingFailed { text, .. } => format!("recording failed: {text}"),
                _ => continue,
            });
        }
        let is_tick = self.ticker.advance(self.net.now());
        for bot in self.bots.iter_mut().filter(|bot| !bot.is_frozen) {
            bot.frame(&mut self.events);
            is_tick.then(|| bot.net.flush());
        }
        is_tick.then(|| self.net.flush());
        self.sim.as_ref().map_or_else(|| std::thread::sleep(ms(2)), |sim| sim.advance(ms(2)));
    }

    fn run(&mut self, duration: Duration) {
        let end = self.net.now() + duration;
        self.run_until(|game| game.net.now() >= end);
    }

    #[track_caller]
    fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) -> Duration {
        let start = self.net.now();
        while !done(self) {
            assert!(self.net.now().since(start) < ms(300_000), "it never happened: {:?} {:?}", self.log, self.info());
            self.step();
        }
        self.net.now().since(start)
    }

    /// Runs until every bot that can has run a turn.
    #[track_caller]
    fn run_to(&mut self, turn: u64) -> Duration {
        let is_out = |bot: &Bot| bot.is_frozen || bot.is_stuck || bot.net[bot.id].state() == ClientState::Disconnected;
        self.run_until(|game| game.bots.iter().all(|bot| is_out(bot) || bot.turn() >= turn))
    }

    #[track_caller]
    fn run_turns(&mut self, turns: u64) -> Duration {
        self.run_to(self.info().turn.0 + turns)
    }

    /// Whichever turns two bots both ran were the same bytes, and led to the same state.
    #[track_caller]
    fn assert_in_step(&self) {
        for (place, bot) in self.bots.iter().enumerate() {
            assert!(!bot.turns.is_empty() && bot.told("desync").is_empty(), "bot {place}: {:?}", bot.log);
            for (other, (number, turn)) in self.bots.iter().flat_map(|it| bot.turns.iter().map(move |turn| (it, turn)))
            {
                assert!(other.turns.get(number).is_none_or(|same| same == turn), "turn {number} of bot {place}");
                assert!(other.states.get(number).is_none_or(|same| *same == bot.states[number]), "state {number}");
            }
        }
    }
}
