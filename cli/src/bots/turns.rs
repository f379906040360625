//! A bot's part in a lockstep map, and the tally of all bots' parts.

use serde::Serialize;
use tickwire::{Client, ClientEvent, ClientState, Result, SealedTurn, Seats, Turn};

use super::herd::Herd;
use crate::output::{Table, counted, seats, thousands};

/// The most turns that a bot runs in one tick, so that one which catches up does not starve the others.
const TURNS_A_TICK: usize = 256;

pub(super) struct Turns {
    herd: Herd,
    turn: SealedTurn,
    orders: fastrand::Rng,
    /// The newest turn when the bot came.
    came_at: Turn,
    owes_snapshot: bool,
    /// Whether a turn has held an input from its seat, or it has no seat and has caught up.
    pub is_in_game: bool,
    ran: u64,
    timed: u64,
    late_inputs: u64,
    desyncs: u64,
    first_desync: Option<(Turn, Seats)>,
    /// The first thing that kept it from playing, as what to say after "a bot".
    mishap: Option<String>,
}

impl Turns {
    pub fn new(seed: u64) -> Self {
        Self {
            herd: Herd::new(),
            turn: SealedTurn::new(),
            orders: fastrand::Rng::with_seed(seed),
            came_at: Turn(0),
            owes_snapshot: false,
            is_in_game: false,
            ran: 0,
            timed: 0,
            late_inputs: 0,
            desyncs: 0,
            first_desync: None,
            mishap: None,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.ran > 0 || self.mishap.is_some()
    }

    pub fn handle(&mut self, event: ClientEvent<'_>, client: &Client) {
        match event {
            ClientEvent::TurnsFollow { turn, snapshot, .. } => {
                self.came_at = client.turn_info().map_or(turn, |info| info.newest);
                match if snapshot.is_empty() { Some(Herd::new()) } else { Herd::load(snapshot) } {
                    Some(herd) => self.herd = herd,
                    None => self.note("was given a snapshot of another game; use a map that only bots play".to_owned()),
                }
            }
            ClientEvent::SnapshotWanted { .. } => self.owes_snapshot = true,
            ClientEvent::InputLate { .. } => self.late_inputs += 1,
            // The log also tells of players who differed before the bot came, which is no finding of this run.
            ClientEvent::Desync { turn, seats, .. } if turn > self.came_at || seats.is_empty() => {
                self.desyncs += 1;
                self.first_desync.get_or_insert((turn, seats));
            }
            ClientEvent::SeatChanged { seat: None, .. } => {
                self.note("lost its seat, for not keeping up; lower --count or the server's --turn-rate".to_owned());
            }
            ClientEvent::Denied { action, denial, .. } => self.note(format!("was denied ({action:?}): {denial}")),
            _ => {}
        }
    }

    /// One frame of the game. `is_timed` says whether it falls within `--seconds`.
    pub fn play(&mut self, client: &mut Client, is_timed: bool) -> Result<()> {
        // A connection can be on its way down before the event that says so.
        let is_up = matches!(client.state(), ClientState::Connected | ClientState::Resuming);
        let Some(info) = client.turn_info().filter(|_| is_up) else { return Ok(()) };
        if std::mem::take(&mut self.owes_snapshot) {
            // If this fails, the server asks another player.
            _ = client.supply_snapshot(&self.herd.save());
        }
        for _ in 0..client.turns_due(TURNS_A_TICK) {
            client.next_turn(&mut self.turn);
            self.herd.step(&self.turn);
            if self.turn.wants_checksum() {
                client.report_checksum(self.herd.checksum())?;
            }
            let is_live = self.turn.number() > self.came_at;
            self.ran += 1;
            self.timed += u64::from(is_timed && is_live);
            self.is_in_game = self.is_in_game
                || (is_live && info.seat.is_none_or(|seat| self.turn.inputs().any(|input| input.seat == seat)));
        }
        while let Some(turn) = client.input_due() {
            client.submit_input(turn, &self.orders.u64(..).to_le_bytes())?;
        }
        Ok(())
    }

    fn note(&mut self, mishap: String) {
        self.mishap.get_or_insert(mishap);
    }
}

/// The turns of all bots that connected. What is serialised joins the report's JSON.
#[derive(Debug, Default, Serialize)]
pub(crate) struct TurnTally {
    /// The fewest that any bot ran: in all, and within `--seconds`.
    pub turns: u64,
    timed_turns: u64,
    /// The most that any bot was told of, since each is told of them all.
    desyncs: u64,
    late_inputs: u64,
    #[serde(skip)]
    bots: u64,
    #[serde(skip)]
    first_desync: Option<(Turn, Seats)>,
    /// How many bots had one, and the first.
    #[serde(skip)]
    mishaps: Option<(u64, String)>,
}

impl TurnTally {
    pub(super) fn add(&mut self, bot: &Turns) {
        let fewest = |so_far: u64, own| if self.bots == 0 { own } else { so_far.min(own) };
        (self.turns, self.timed_turns) = (fewest(self.turns, bot.ran), fewest(self.timed_turns, bot.timed));
        self.bots += 1;
        self.desyncs = self.desyncs.max(bot.desyncs);
        self.late_inputs += bot.late_inputs;
        self.first_desync = self.first_desync.into_iter().chain(bot.first_desync).min_by_key(|&(turn, _)| turn);
        if let Some(mishap) = &bot.mishap {
            self.mishaps.get_or_insert_with(|| (0, mishap.clone())).0 += 1;
        }
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = String> {
        let desync = self.first_desync.map(|(turn, differing)| {
            let who = if differing.is_empty() { "a bot that had no seat then".to_owned() } else { seats(differing) };
            format!("{}; the first was at turn {turn}, of {who}", counted(self.desyncs, "desync"))
        });
        let mishap =
            |(bots, first): &(u64, String)| format!("{} could not play; the first {first}", counted(*bots, "bot"));
        desync.into_iter().chain(self.mishaps.as_ref().map(mishap))
    }

    /// Whether some bot never ran a turn.
    pub(super) fn has_idle_bot(&self) -> bool {
        self.bots > 0 && self.turns == 0
    }

    pub(super) fn add_rows(&self, table: &mut Table) {
        let remark = format!("the fewest of any bot; {} in the timed part", thousands(self.timed_turns));
        table.row("Turns", thousands(self.turns), remark);
        table.row("Late inputs", thousands(self.late_inputs), "all bots together".to_owned());
        table.row("Desyncs", thousands(self.desyncs), "between any players' checksums".to_owned());
    }
}
