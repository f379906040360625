//! One seed's game: rounds of random play, each followed by a rest in which every client has to catch up.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwire::sim::Sim;
use tickwire::*;

use crate::client_actions::{self, Go};
use crate::dice::Dice;
use crate::follow::{Note, Requested};
use crate::lockstep::Follower;
use crate::mirror::Mirror;
use crate::model::Model;
use crate::presence::{Exit, set_suspended};
use crate::rules::{self, TICK};
use crate::screen::Screen;
use crate::table::Table;
use crate::tally::{count, count_if, trace};
use crate::weather::{self, Mishap};
use crate::{compare, server_actions};

const ROUNDS: usize = 3;
const ROUND_TICKS: usize = 100;
/// From 64 peers on, the pose encoder shares its work among them.
pub const CROWD: usize = 64;

/// Each with its name and its weight.
pub type Actions<F> = &'static [(&'static str, usize, F)];

pub struct Player {
    /// `None` for the host's, which is on the server's loop.
    pub net: Option<Loop>,
    pub id: ClientId,
    /// Its id, once the client knows it and once the server does.
    pub peer: Option<PeerId>,
    pub served_as: Option<PeerId>,
    pub mirror: Mirror,
    pub follower: Option<Follower>,
    /// `None` for a client that never samples.
    pub screen: Option<Screen>,
    /// What is wrong with it, and until when.
    pub trouble: Option<(Mishap, Time)>,
    pub transport: Option<Transport>,
    pub is_suspended: bool,
    pub asked_for: Option<EntityId>,
    /// The map that it is loading, and for how many more ticks.
    pub loading: Option<(MapId, usize)>,
    pub has_ended: bool,
}

pub struct Game {
    pub sim: Sim,
    pub link: Conditions,
    pub net: Loop,
    pub server: ServerId,
    pub players: Vec<Player>,
    pub model: Model,
    /// Those of maps that have been removed too, since clients still run their last turns.
    pub tables: BTreeMap<MapId, Table>,
    pub requested: Requested,
    pub dice: Dice,
    pub last_entity: Option<EntityId>,
    pub last_peer: Option<PeerId>,
    pub last_variable: Option<usize>,
    /// What the game on the server has yet to act on.
    pub newcomers: Vec<PeerId>,
    pub arrivals: Vec<PeerId>,
    pub asks: Vec<(PeerId, EntityId)>,
    pub foreseen: Vec<(PeerId, EntityId)>,
    /// The peers that were told to go, those with a cap on their bytes, and those that owe a roll call its answer.
    pub leavers: BTreeMap<PeerId, Exit>,
    pub capped: Vec<PeerId>,
    pub unanswered: Vec<PeerId>,
    pub cap: u32,
    /// How many clients it keeps to.
    pub size: usize,
    /// The rounds whose play has not ended.
    pub rounds_left: usize,
    /// How many events of the server have changed the model.
    pub changes: usize,
}

pub fn play(seed: u64) {
    play_from(seed, Duration::ZERO);
}

/// The game starts when the clock has run for so long.
pub fn play_from(seed: u64, clock: Duration) {
    let mut game = Game::new(seed, clock);
    // Most peers and entities meet in the first map.
    [!seed.is_multiple_of(3), false, true].into_iter().for_each(|is_lockstep| game.create_map(is_lockstep));
    (0..20).for_each(|_| game.act(Game::spawn));
    while game.join().is_some() {}
    while game.rounds_left > 0 {
        (0..ROUND_TICKS).for_each(|_| game.tick(true));
        game.rounds_left -= 1;
        game.rest();
    }
    trace(format_args!("{:?}", game.net[game.server].stats()));
}

fn choose<F: Copy>(dice: &mut Dice, actions: Actions<F>) -> (&'static str, F) {
    let mut lot = dice.below(actions.iter().map(|action| action.1).sum());
    let is_drawn = |action: &&(_, usize, F)| lot.checked_sub(action.1).map(|rest| lot = rest).is_none();
    actions.iter().find(is_drawn).map(|&(name, _, action)| (name, action)).unwrap()
}

impl Game {
    pub fn new(seed: u64, clock: Duration) -> Self {
        let (sim, mut dice) = (Sim::new(seed), Dice::new(seed));
        sim.advance(clock);
        let mut net = sim.create_loop();
        let server = net.listen(":0", rules::server_config()).unwrap();
        let host = net.join(server, rules::client_config(0)).unwrap();
        let mut game = Self {
            sim,
            link: Conditions::default(),
            net,
            server,
            players: vec![Player::new(None, host, &mut dice)],
            tables: BTreeMap::new(),
            model: Model::default(),
            requested: Requested::default(),
            last_entity: None,
            last_peer: None,
            last_variable: None,
            newcomers: Vec::new(),
            arrivals: Vec::new(),
            asks: Vec::new(),
            foreseen: Vec::new(),
            leavers: BTreeMap::new(),
            capped: Vec::new(),
            unanswered: Vec::new(),
            cap: [3000, 6000, 12_000][dice.below(3)],
            size: if seed % 32 == 15 { CROWD + 14 } else { 4 + dice.below(4) },
            rounds_left: ROUNDS,
            changes: 0,
            dice,
        };
        game.change_link();
        game
    }

    pub fn client(&mut self, index: usize) -> &mut Client {
        let Player { net, id, .. } = &mut self.players[index];
        &mut net.as_mut().unwrap_or(&mut self.net)[*id]
    }

    /// Polls straight after a server's action, so that the model has its events before the next one.
    pub fn act(&mut self, action: impl FnOnce(&mut Self) -> Option<()>) {
        action(self);
        self.model.observe();
        self.poll(0);
    }

    pub fn go(&mut self, index: usize) -> Option<Go<'_>> {
        self.players[index].is_running().then_some(())?;
        let is_playing = matches!(self.client(index).state(), ClientState::Connected | ClientState::Resuming);
        Some(Go { me: self.players[index].peer.filter(|_| is_playing)?, game: self, index })
    }

    pub fn tick(&mut self, is_busy: bool) {
        trace(format_args!("--- tick {} at {:?}", self.net[self.server].tick().0 + 1, self.sim.now()));
        count("ticks");
        self.end_mishaps();
        if is_busy && self.dice.one_in(12) {
            let (name, action) = choose(&mut self.dice, weather::ALL);
            action(self).into_iter().for_each(|()| count(format!("weather: {name}")));
        }
        for _ in 0..2 {
            self.sim.advance(TICK / 2);
            (0..self.players.len()).for_each(|index| self.poll(index));
            self.attend();
            (0..self.players.len()).for_each(|index| self.run_frame(index, is_busy));
            if is_busy {
                self.play_a_little();
            }
        }
        self.apply_inputs();
        // An entity can leave such a peer's view to wait its turn, and then the margin no longer keeps it.
        for peer in self.congested() {
            self.model.peers.entry(peer).and_modify(|peer| peer.surely_in_view.clear());
        }
        self.model.flush();
        self.net.flush();
        self.flush_clients();
        self.check_bounds();
    }

    pub fn flush_clients(&mut self) {
        self.players.iter_mut().filter(|it| it.is_running()).flat_map(|it| &mut it.net).for_each(Loop::flush);
    }

    /// What a client does in every frame, after its poll.
    pub fn run_frame(&mut self, index: usize, is_busy: bool) {
        let Some(mut go) = self.go(index) else { return };
        go.run_turns(is_busy);
        go.predict(is_busy);
        self.watch_transport(index);
        let Player { net, id, mirror, screen, loading, .. } = &mut self.players[index];
        let client = &mut net.as_mut().unwrap_or(&mut self.net)[*id];
        screen.iter_mut().for_each(|screen| screen.draw(self.sim.now(), client, mirror));
        match loading {
            Some((map, 0)) => {
                client.ready(*map).unwrap();
                *loading = None;
            }
            Some((_, left)) => *left -= 1,
            None => {}
        }
    }

    /// Does what events have asked of the server.
    fn attend(&mut self) {
        while let Some(peer) = self.newcomers.pop() {
            self.act(|game| game.model.present().contains(&peer).then(|| game.welcome(peer))?);
        }
        while let Some(peer) = self.arrivals.pop() {
            self.act(|game| game.seat(peer));
        }
        while let Some((peer, id)) = self.foreseen.pop() {
            self.act(|game| game.answer_prediction(peer, id));
        }
    }

    fn play_a_little(&mut self) {
        for _ in 0..self.dice.below(6) {
            let (name, action) = choose(&mut self.dice, server_actions::ALL);
            let counted = |game: &mut Self| action(game).map(|()| count(format!("server: {name}")));
            if server_actions::NARROW.contains(&name) { _ = counted(self) } else { self.act(counted) }
        }
        for _ in 0..2 {
            let playing = (0..self.players.len()).filter(|&index| !self.players[index].has_ended);
            let index = self.dice.pick(playing).unwrap();
            self.check_getters(index);
            for _ in 0..self.dice.below(4) {
                let (name, action) = choose(&mut self.dice, client_actions::ALL);
                if self.go(index).and_then(|mut go| action(&mut go)).is_some() {
                    count(format!("client: {name}"));
                }
            }
            // Its own spawns have their events at the next poll.
            self.poll(index);
        }
    }

    pub fn poll(&mut self, index: usize) {
        let (mut events, player) = (Events::new(), &mut self.players[index]);
        if !player.is_running() {
            return;
        }
        player.net.as_mut().unwrap_or(&mut self.net).poll(&mut events, Duration::ZERO).unwrap();
        for (_, event) in events.servers() {
            trace(format_args!("server: {event:?}"));
            self.changes += usize::from(!matches!(event, ServerEvent::Message { .. } | ServerEvent::Denied { .. }));
            self.follow(event);
        }
        events.clients().for_each(|(_, event)| self.on_client_event(index, event));
        self.players[index].mirror.end_poll();
    }

    fn on_client_event(&mut self, index: usize, event: ClientEvent) {
        let player = &mut self.players[index];
        trace(format_args!("{}: {event:?}", player.peer.map_or(0, PeerId::to_bits)));
        match event {
            ClientEvent::Connected { peer, .. } => {
                assert_eq!((player.peer.replace(peer), player.served_as), (None, Some(peer)));
            }
            ClientEvent::Suspended { .. } => set_suspended("client", &mut player.is_suspended, true),
            ClientEvent::Resumed { .. } => set_suspended("client", &mut player.is_suspended, false),
            ClientEvent::Refused { reason, .. } | ClientEvent::Disconnected { reason, .. } => {
                return self.on_ended(index, reason);
            }
            ClientEvent::MapEntered { map, .. } => {
                let is_slow = self.dice.one_in(4);
                player.loading = Some((map, if is_slow { self.dice.below(60) } else { 0 }));
                count_if(is_slow, "slow loader");
            }
            ClientEvent::Message { data: [], .. } => {
                return self.go(index).into_iter().for_each(|mut it| _ = it.note(Note::Echo));
            }
            ClientEvent::Message { channel, data, .. } => {
                return self.model.peer(player.peer.unwrap()).down.take("client", channel, data);
            }
            _ => {}
        }
        let me = player.peer.expect("an event came before `Connected`");
        player.mirror.follow(event, me, self.model.peer(me));
        self.follow_turns(index, me, event);
    }

    pub fn check_getters(&mut self, index: usize) {
        if self.go(index).is_some() {
            let Player { net, id, mirror, peer, .. } = &self.players[index];
            let verdict = compare::with_getters(mirror, &net.as_ref().unwrap_or(&self.net)[*id]);
            verdict.unwrap_or_else(|fault| panic!("the getters of {peer:?} differ from its events: {fault}"));
        }
    }
}

impl Player {
    /// The host's player always samples.
    pub fn new(net: Option<Loop>, id: ClientId, dice: &mut Dice) -> Self {
        let screen = (net.is_none() || dice.one_in(2)).then(Screen::default);
        let (peer, served_as, mirror, follower, trouble, transport, asked_for, loading) = Default::default();
        let (is_suspended, has_ended) = (false, false);
        Self {
            net,
            id,
            peer,
            served_as,
            mirror,
            follower,
            screen,
            trouble,
            transport,
            is_suspended,
            asked_for,
            loading,
            has_ended,
        }
    }

    pub fn is_running(&self) -> bool {
        !self.has_ended && !matches!(self.trouble, Some((Mishap::Stall, _)))
    }
}
