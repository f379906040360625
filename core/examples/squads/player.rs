//! A player that gives orders by itself. The same frame plays a replay.

use std::error::Error;

use tickwire::math::Random;
use tickwire::{Client, ClientEvent, ClientId, Events, Loop, Reason, SealedTurn, Ticker, Turn, TurnChange};

use crate::game::{FIELD, Game, SQUADS_EACH, order};

/// The most turns that one frame simulates while it catches up.
const TURNS_A_FRAME: u64 = 50;

pub struct Player {
    game: Game,
    turn: SealedTurn,
    /// The turn that the game has run last, the one to stop after, and the one to go wrong in.
    at: Turn,
    last: Turn,
    alter_at: Option<Turn>,
    /// The player's own dice. They reach the game only through inputs.
    whim: Random,
    outcome: Option<Result<(), String>>,
    has_left: bool,
}

impl Player {
    pub fn new(last: Turn, alter_at: Option<Turn>) -> Self {
        let (game, turn, whim) = (Game::new(0), SealedTurn::new(), Random::new(0));
        Self { game, turn, at: Turn(0), last, alter_at, whim, outcome: None, has_left: false }
    }

    pub fn play(mut self, mut net: Loop, client: ClientId) -> Result<(), Box<dyn Error>> {
        let (mut events, mut ticker) = (Events::new(), Ticker::new(100, net.now()));
        while !self.has_left {
            net.poll(&mut events, ticker.until_next(net.now()))?;
            for (_, event) in events.clients() {
                self.handle(&mut net[client], event)?;
            }
            if ticker.advance(net.now()) {
                self.frame(&mut net[client])?;
                net.flush();
            }
        }
        self.outcome.transpose()?;
        println!("turn {} checksum {:016x}", self.at, self.game.checksum());
        Ok(())
    }

    fn handle(&mut self, client: &mut Client, event: ClientEvent) -> Result<(), Box<dyn Error>> {
        match event {
            ClientEvent::Desync { turn, seats, .. } => {
                let seats: Vec<_> = seats.iter().map(|seat| seat.to_string()).collect();
                self.stop(client, Err(format!("desync at turn {turn} in seats {}", seats.join(" "))));
            }
            ClientEvent::Disconnected { reason: Reason::Left, .. } => self.has_left = true,
            ClientEvent::Refused { reason, text, .. } | ClientEvent::Disconnected { reason, text, .. } => {
                return Err(format!("{reason} {}", text.escape_debug()).into());
            }
            _ if self.outcome.is_some() => {}
            ClientEvent::MapEntered { map, .. } => client.ready(map)?,
            ClientEvent::TurnsFollow { turn, snapshot, .. } => {
                let game = if turn == Turn(0) { Some(Game::new(0)) } else { Game::load(snapshot) };
                (self.game, self.at) = (game.ok_or("the snapshot is not one of this game")?, turn);
                println!("began after turn {turn}");
            }
            ClientEvent::SnapshotWanted { .. } => client.supply_snapshot(&self.game.save())?,
            ClientEvent::SeatChanged { seat: Some(seat), .. } => {
                self.whim = Random::new(seat.0.into());
                println!("seat {seat}");
            }
            ClientEvent::ReplayEnded { turn, .. } => return Err(format!("the replay ends after turn {turn}").into()),
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, client: &mut Client) -> tickwire::Result<()> {
        if self.outcome.is_some() {
            return Ok(());
        }
        let limit = self.last.0.saturating_sub(self.at.0).min(TURNS_A_FRAME) as usize;
        for _ in 0..client.turns_due(limit) {
            client.next_turn(&mut self.turn);
            self.run_turn();
            if self.turn.wants_checksum() {
                client.report_checksum(self.game.checksum())?;
            }
        }
        while let Some(turn) = client.input_due() {
            let order = self.decide();
            client.submit_input(turn, order.as_ref().map_or(&[], |order| order))?;
        }
        if self.at >= self.last {
            self.stop(client, Ok(()));
        }
        Ok(())
    }

    fn run_turn(&mut self) {
        for change in self.turn.changes() {
            match change {
                TurnChange::Started { seed, .. } => self.game = Game::new(seed),
                TurnChange::Joined { seat, .. } => self.game.join(seat.0),
                TurnChange::Left { seat, .. } => self.game.leave(seat.0),
                _ => {}
            }
        }
        for input in self.turn.inputs() {
            self.game.obey(input.seat.0, input.data);
        }
        self.game.step();
        self.at = self.turn.number();
        if self.alter_at == Some(self.at) {
            self.game.alter();
        }
        if self.at.0.is_multiple_of(1000) {
            println!("ran {} turns", self.at);
        }
    }

    /// Most turns have no order.
    fn decide(&mut self) -> Option<[u8; 3]> {
        let whim = &mut self.whim;
        (whim.below(100) == 0).then_some(())?;
        let squad = whim.below(SQUADS_EACH.into()) as u8;
        Some(order(squad, whim.range(-FIELD, FIELD) as i8, whim.range(-FIELD, FIELD) as i8))
    }

    /// Leaving in good order delivers the last inputs and checksums, which the others wait for.
    fn stop(&mut self, client: &mut Client, outcome: Result<(), String>) {
        if !matches!(self.outcome, Some(Err(_))) {
            self.outcome = Some(outcome);
        }
        client.disconnect();
    }
}
