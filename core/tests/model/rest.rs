//! The rest after a round, in which every client has to catch up with the model.

use tickwire::*;

use crate::bounds;
use crate::client_actions::Go;
use crate::compare::{self, Verdict};
use crate::game::{CROWD, Game, Player};
use crate::rules::{TICK_RATE, WAIT};
use crate::tally::{count, count_if, trace};

/// A crowd's roster and entities take over a minute through a quarter of the lowest cap.
const MAX_REST_TICKS: u64 = 180 * TICK_RATE as u64;

impl Game {
    /// Holds roll calls on channel 0, until the world has stood still through one and every client is up to date.
    pub fn rest(&mut self) {
        trace(format_args!("=== rest"));
        self.lift_rate_limit();
        let deadline = self.net[self.server].tick().0 + MAX_REST_TICKS + self.ticks_for_backlog();
        self.halt_tables(deadline);
        if self.rounds_left == 1 {
            self.flood();
        }
        let mut verdict = Err("the world never stands still".to_owned());
        while verdict.is_err() {
            while !self.asks.is_empty() {
                self.act(Self::answer);
            }
            self.set_tables_paused(true);
            self.wait(deadline, &verdict);
            let before = self.changes;
            self.unanswered = self.model.present();
            self.net[self.server].broadcast(Channel::RELIABLE, &[]).unwrap();
            // Until the last round, the game goes on while the server finds out who has vanished.
            let is_awaited = |game: &Self, peer| game.rounds_left == 0 || !game.has_vanished(peer);
            while self.unanswered.iter().any(|&peer| !self.model.peers[&peer].is_gone && is_awaited(self, peer)) {
                self.wait(deadline, &verdict);
            }
            if self.changes == before {
                verdict = self.judge();
            }
        }
        count_if(self.model.present().len() >= CROWD, "crowd");
        (0..self.players.len()).for_each(|index| self.conclude(index));
        self.set_tables_paused(false);
    }

    /// How long the longest queue of a capped peer takes at a quarter of the cap, which is all that it is promised.
    fn ticks_for_backlog(&self) -> u64 {
        let stats = self.capped.iter().filter_map(|&peer| self.net[self.server].peer_stats(peer).ok());
        let bytes = stats.map(|it| it.queued_bytes as u64).max().unwrap_or(0);
        bytes * 4 * u64::from(TICK_RATE) / u64::from(self.cap)
    }

    fn wait(&mut self, deadline: u64, verdict: &Verdict) {
        let fault = verdict.as_ref().unwrap_err();
        let server = &self.net[self.server];
        let awaited = self.unanswered.iter().filter_map(|&peer| Some((peer, server.peer_stats(peer).ok()?)));
        assert!(server.tick().0 < deadline, "after a long rest, {fault}; awaited are {:?}", Vec::from_iter(awaited));
        self.tick(false);
    }

    /// Every lockstep map has to show that it still runs, before it is paused.
    fn halt_tables(&mut self, deadline: u64) {
        let turn = |map| (map, self.net[self.server].lockstep_info(map).unwrap().turn);
        let turns: Vec<_> = self.live_tables().into_iter().map(turn).collect();
        while let verdict @ Err(_) = turns.iter().try_for_each(|&(map, turn)| self.check_progress(map, turn)) {
            self.set_tables_paused(false);
            self.wait(deadline, &verdict);
        }
    }

    fn set_tables_paused(&mut self, is_paused: bool) {
        self.live_tables().into_iter().for_each(|map| self.net[self.server].set_paused(map, is_paused).unwrap());
    }

    fn judge(&self) -> Verdict {
        compare::server_with_model(&self.net[self.server], &self.model).map_err(|it| format!("on the server {it}"))?;
        for (id, (user, since, _)) in self.model.entities.iter().filter_map(|(id, it)| Some((id, it.waiting.as_ref()?)))
        {
            let is_back = self.model.peers.values().any(|peer| !peer.is_gone && peer.user.as_ref() == Some(user));
            assert!(!is_back && self.sim.now().since(*since) <= WAIT, "{id} still waits for {user}");
        }
        let mut players = self.players.iter().filter(|it| !it.has_ended);
        players.try_for_each(|it| self.judge_client(it).map_err(|fault| format!("for {:?} {fault}", it.peer)))
    }

    fn judge_client(&self, player: &Player) -> Verdict {
        let is_settled = |peer: &PeerId| player.loading.is_none() && !self.leavers.contains_key(peer);
        let me = player.peer.filter(is_settled).ok_or("it is still coming or going")?;
        let (server, client) = (&self.net[self.server], &player.net.as_ref().unwrap_or(&self.net)[player.id]);
        compare::with_model(&player.mirror, client, &self.model)?;
        self.compare_turns(player, client)?;
        bounds::check_emptied(&client.depths().unwrap())?;
        bounds::check_emptied(&server.depths(me).unwrap())?;
        // Samples take seconds to settle, so only the last rest waits for them.
        let screen = player.screen.as_ref().filter(|_| self.rounds_left == 0);
        screen.map_or(Ok(()), |screen| screen.check_settled(me, &player.mirror, server.tick()))
    }

    /// Nothing is on its way now, so the model knows what is in the client's view.
    fn conclude(&mut self, index: usize) {
        let Some(Go { me, .. }) = self.go(index) else { return };
        self.check_getters(index);
        count(format!("{} compared", self.client(index).link_stats().unwrap().transport.name()));
        count_if(self.capped.contains(&me), "capped compared");
        let mirror = &self.players[index].mirror;
        compare::count_compared(mirror, me, &self.model);
        let peer = self.model.peer(me);
        peer.surely_in_view = mirror.entities.keys().copied().collect();
        peer.maybe_in_view = peer.surely_in_view.clone();
    }
}
