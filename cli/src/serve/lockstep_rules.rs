//! A map that runs in lockstep. The game is all in the clients.

use std::path::PathBuf;

use tickwire::{LockstepConfig, MapConfig, MapId, Reason, Result, Server, ServerEvent};
use tracing::warn;

use super::game::{Outcome, Rules};
use crate::args::ServeArgs;
use crate::error::Error;
use crate::output::seats;

/// The map's settings, if the flags ask for lockstep.
pub(super) fn configure(
    &ServeArgs { lockstep: ref args, max_peers, .. }: &ServeArgs,
) -> Result<Option<LockstepConfig>, Error> {
    let Some(policy) = args.policy else { return Ok(None) };
    let longest = 2 * args.turn_rate;
    if args.input_delay.is_some_and(|delay| delay > longest) {
        let advice = format!("give at most {longest}, or raise --turn-rate");
        return Err(Error::Usage(format!("--input-delay is over two seconds' worth of turns; {advice}")));
    }
    for (flag, most) in [("--max-peers", max_peers), ("--seats", args.seats)] {
        if args.players_to_start > most {
            let fault = format!("--players-to-start is over {flag}, so the game could never start; lower it");
            return Err(Error::Usage(fault));
        }
    }
    let mut config = LockstepConfig::default();
    config.policy = policy.into();
    config.turn_rate = args.turn_rate;
    config.players_to_start = args.players_to_start;
    config.input_delay = args.input_delay;
    config.max_players = args.seats;
    config.players_may_pause = args.players_may_pause;
    config.drop_after = args.drop_after;
    config.max_input_bytes = args.max_input_bytes;
    config.checksum_interval = args.checksum_interval;
    config.snapshot_after = args.snapshot_after;
    Ok(Some(config))
}

pub(super) struct LockstepRules {
    map: MapId,
    config: LockstepConfig,
    /// The file that the map's turns go to, until it has been ended in good order.
    replay: Option<PathBuf>,
}

impl LockstepRules {
    pub fn new(server: &mut Server, config: LockstepConfig, replay: Option<PathBuf>) -> Result<Self> {
        Ok(Self { map: create_map(server, config)?, config, replay })
    }

    /// Once the log has lost the first turn, only a player can bring a newcomer in. With none left the game is over.
    fn renew_if_over(&mut self, server: &mut Server) -> Result<()> {
        let info = server.lockstep_info(self.map)?;
        if server.peer_count() > 0 || (info.forgotten_turns == 0 && info.log_bytes <= self.config.log_bytes) {
            return Ok(());
        }
        if self.end_replay(server).is_err() {
            warn!("the replay could not be ended in good order");
        }
        let over = std::mem::replace(&mut self.map, create_map(server, self.config)?);
        warn!("the game ended at turn {}, too long to join; the next is new, and not recorded", info.turn);
        server.remove_map(over)
    }

    fn end_replay(&mut self, server: &mut Server) -> Result<(), Error> {
        let Some(path) = &self.replay else { return Ok(()) };
        if !server.lockstep_info(self.map)?.is_recording {
            return Err(Error::RecordingFailed(path.clone()));
        }
        server.stop_recording(self.map)?;
        self.replay = None;
        Ok(())
    }
}

fn create_map(server: &mut Server, lockstep: LockstepConfig) -> Result<MapId> {
    let mut config = MapConfig::default();
    config.lockstep = Some(lockstep);
    server.create_map(config)
}

impl Rules for LockstepRules {
    fn map(&self) -> MapId {
        self.map
    }

    fn handle(&mut self, server: &mut Server, event: ServerEvent<'_>) -> Outcome {
        match event {
            ServerEvent::SeatLost { peer, seat, turn, .. } => {
                warn!("peer {peer} lost seat {seat} at turn {turn}, for not keeping up");
            }
            ServerEvent::Desync { turn, seats: differing, .. } => {
                warn!("desync at turn {turn}, of {}", seats(differing));
            }
            ServerEvent::RecordingFailed { text, .. } => {
                warn!("the recording failed, and the game goes on without it: {text}");
            }
            ServerEvent::Disconnected { reason, .. } if reason != Reason::ServerClosed => {
                self.renew_if_over(server).unwrap_or_else(|error| warn!("{error}"));
            }
            _ => {}
        }
        Outcome::Done
    }

    fn finish(&mut self, server: &mut Server) -> Result<(), Error> {
        self.end_replay(server)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwire::sim::Sim;
    use tickwire::{Events, ServerConfig, Ticker};

    use super::*;
    use crate::args::BotsArgs;
    use crate::bots::Swarm;
    use crate::serve::game::Game;
    use crate::stop::Stop;

    #[test]
    fn a_game_outlives_its_players_until_it_is_too_long_to_join() {
        let sim = Sim::new(1);
        let mut net = sim.create_loop();
        let server = net.listen(":0", ServerConfig::default()).unwrap();
        let mut config = LockstepConfig::default();
        config.log_bytes = 16 << 10;
        let mut game = Game::new(LockstepRules::new(&mut net[server], config, None).unwrap());
        let (mut events, mut ticker) = (Events::new(), Ticker::new(30, net.now()));
        let address = net.address(server).unwrap().to_string();

        let turns = [3, 40, 3].map(|seconds| {
            let args = BotsArgs { lockstep: true, ..BotsArgs::local(address.clone(), 8, Duration::from_secs(seconds)) };
            let mut serve = |wait| {
                net.poll(&mut events, wait).unwrap();
                let now = net.now();
                events.servers().for_each(|(_, event)| game.handle(&mut net[server], event, now));
                if ticker.advance(now) {
                    net.flush();
                }
            };
            let report = Swarm::new(sim.create_loop(), &args, &Stop::default(), 1).run(&mut |_| serve(Duration::ZERO));
            (0..100).for_each(|_| serve(Duration::from_millis(20)));
            assert_eq!(report.faults(), [""; 0]);
            report.turns.unwrap().turns
        });
        assert!(turns[1] > turns[0] + 390 && turns[2] < 60, "{turns:?}");
    }
}
