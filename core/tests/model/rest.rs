//! The rest after a round, in which every client has to catch up with the model.

use tickwire::*;

use crate::client_actions::Turn;
use crate::compare::{self, Verdict};
use crate::game::{CROWD, Game, Player};
use crate::rules::{TICK_RATE, WAIT};
use crate::tally::{count, count_if};

const MAX_REST_TICKS: usize = 60 * TICK_RATE as usize;

impl Game {
    /// Holds roll calls on channel 0, until the world has stood still through one and every client is up to date.
    pub fn rest(&mut self) {
        let (mut ticks, mut verdict) = (0, Err("the world never stands still".to_owned()));
        while verdict.is_err() {
            while !self.asks.is_empty() {
                self.act(Self::answer);
            }
            self.tick(false);
            let before = self.changes;
            self.unanswered = self.model.present();
            self.net[self.server].broadcast(Channel::RELIABLE, b"roll call").unwrap();
            while self.unanswered.iter().any(|peer| !self.model.peers[peer].is_gone) {
                ticks += 1;
                assert!(ticks < MAX_REST_TICKS, "after a minute's rest, {}", verdict.unwrap_err());
                self.tick(false);
            }
            if self.changes == before {
                verdict = self.judge();
            }
        }
        count_if(self.model.present().len() >= CROWD, "crowd");
        (0..self.players.len()).for_each(|index| self.conclude(index));
    }

    fn judge(&self) -> Verdict {
        compare::server_with_model(&self.net[self.server], &self.model).map_err(|it| format!("on the server {it}"))?;
        for (id, (user, since, _)) in self.model.entities.iter().filter_map(|(id, it)| Some((id, it.waiting.as_ref()?)))
        {
            let is_back = self.model.peers.values().any(|peer| !peer.is_gone && peer.user.as_ref() == Some(user));
            assert!(!is_back && self.sim.now().since(*since) <= WAIT, "{id} still waits for {user}");
        }
        for Player { net, id, mirror, peer, loading, .. } in self.players.iter().filter(|it| !it.has_ended) {
            if loading.is_some() || peer.is_none_or(|peer| self.leavers.contains(&peer)) {
                return Err(format!("{peer:?} is still coming or going"));
            }
            let client = &net.as_ref().unwrap_or(&self.net)[*id];
            compare::with_model(mirror, client, &self.model).map_err(|fault| format!("for {peer:?} {fault}"))?;
        }
        Ok(())
    }

    /// Nothing is on its way now, so the model knows what is in the client's view.
    fn conclude(&mut self, index: usize) {
        let Some(Turn { me, .. }) = self.turn(index) else { return };
        self.check_getters(index);
        let is_tcp = self.client(index).link_stats().unwrap().transport == Transport::Tcp;
        count(if index == 0 {
            "host compared"
        } else if is_tcp {
            "tcp compared"
        } else {
            "udp compared"
        });
        count_if(self.capped.contains(&me), "capped compared");
        let mirror = &self.players[index].mirror;
        compare::count_compared(mirror, me, &self.model);
        let peer = self.model.peer(me);
        peer.surely_in_view = mirror.entities.keys().copied().collect();
        peer.maybe_in_view = peer.surely_in_view.clone();
    }
}
