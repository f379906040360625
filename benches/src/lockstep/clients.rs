//! The players. A player's state is a checksum of every turn so far, so one wrong byte shows.

use std::net::SocketAddrV4;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use tickwire::math::{Checksum, Random};
use tickwire::{ClientConfig, ClientEvent, ClientId, Events, Loop, MapId, SealedTurn, TransportChoice, Turn};

use super::PLAYERS;
use super::worker::{Reading, Side};
use crate::plan::Plan;

/// A server refuses clients as busy when too many are in their handshakes at once.
const CONNECTS_A_TICK: usize = 32;

struct Player {
    id: ClientId,
    state: Checksum,
    /// Since the last reading.
    turns: u64,
    is_playing: bool,
}

pub struct Clients {
    net: Loop,
    events: Events,
    server: String,
    /// How many players there will be.
    count: usize,
    players: Vec<Player>,
    turn: SealedTurn,
    inputs: Random,
    /// The state of the last player who ran each turn of each map.
    states: FxHashMap<(MapId, Turn), u64>,
}

impl Clients {
    pub fn connect(server: SocketAddrV4, plan: Plan) -> Result<Self> {
        let (events, players, turn, states) = Default::default();
        let (server, count) = (server.to_string(), plan.clients as usize);
        Ok(Self { net: Loop::new()?, events, server, count, players, turn, inputs: Random::new(1), states })
    }

    fn connect_more(&mut self) -> Result<()> {
        for _ in (self.players.len()..self.count).take(CONNECTS_A_TICK) {
            let mut config = ClientConfig::default();
            config.transport = TransportChoice::Udp;
            let id = self.net.connect(&self.server, config)?;
            self.players.push(Player { id, state: Checksum::new(), turns: 0, is_playing: false });
        }
        Ok(())
    }

    fn receive(&mut self, reading: &mut Reading) -> Result<()> {
        self.net.poll(&mut self.events, Duration::ZERO)?;
        for (id, event) in self.events.clients() {
            match event {
                ClientEvent::MapEntered { map, .. } => self.net[id].ready(map)?,
                ClientEvent::InputLate { .. } => reading.late_inputs += 1,
                ClientEvent::Connected { .. }
                | ClientEvent::TurnsFollow { turn: Turn(0), .. }
                | ClientEvent::SeatChanged { seat: Some(_), .. }
                | ClientEvent::Waiting { .. } => {}
                other => bail!("a client did not expect {other:?}"),
            }
        }
        Ok(())
    }
}

impl Side for Clients {
    fn tick(&mut self, reading: &mut Reading) -> Result<u32> {
        self.connect_more()?;
        self.receive(reading)?;
        while self.net.has_backlog() {
            self.receive(reading)?;
        }
        for player in &mut self.players {
            let client = &mut self.net[player.id];
            for _ in 0..client.turns_due(usize::MAX) {
                client.next_turn(&mut self.turn);
                let (map, number) = (client.map().context("a turn came with no map")?, self.turn.number());
                ensure!(self.turn.inputs().count() >= PLAYERS as usize, "turn {number} lacks a player");
                let state = player.state.write_bytes(self.turn.as_bytes()).value();
                if let Some(other) = self.states.insert((map, number), state) {
                    ensure!(other == state, "two players of one map differ after turn {number}");
                    reading.compared += 1;
                }
                if self.turn.wants_checksum() {
                    client.report_checksum(state)?;
                }
                (player.turns, player.is_playing) = (player.turns + 1, true);
            }
            while let Some(turn) = client.input_due() {
                client.submit_input(turn, &self.inputs.next_u64().to_le_bytes())?;
            }
        }
        self.net.flush();
        Ok(self.players.iter().filter(|player| player.is_playing).count() as u32)
    }

    fn complete(&mut self, reading: &mut Reading) {
        reading.turns = self.players.iter_mut().map(|player| std::mem::take(&mut player.turns)).min().unwrap_or(0);
    }
}
