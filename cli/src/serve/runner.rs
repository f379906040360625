//! The server's loop: when to read, when to tick and when to sleep.

use std::fmt::{self, Display};
use std::net::SocketAddr;
use std::path::Path;
use std::thread;
use std::time::Duration;

use tickwire::{Events, Loop, Server, ServerConfig, ServerEvent, ServerId, ServerStats, Ticker};
use tickwire_ops::Ops;

use super::announcer::{self, Announcer};
use super::crowd_rules::CrowdRules;
use super::game::{Game, PeerCounts};
use super::handoffs::Handoffs;
use super::lockstep_rules::{self, LockstepRules};
use super::schema_rules::SchemaRules;
use crate::args::ServeArgs;
use crate::error::Error;
use crate::os;
use crate::output::{counted, thousands};
use crate::stop::LONGEST_WAIT;

/// How many datagrams a busy server lets gather before it reads. Waking costs more than reading a datagram does, and
/// replies wait for the tick in any case. This many small ones half fill Linux's default socket buffer.
const DATAGRAMS_A_NAP: u32 = 128;
/// The most that a nap may add to each step of a handshake.
const LONGEST_NAP: Duration = Duration::from_millis(4);
/// With fewer peers than this, a nap would cause more wake-ups than it saves.
const PEERS_WORTH_A_NAP: u32 = 32;

/// How long peers get to take what is queued for them when the server stops.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// A listening server and its game.
pub(crate) struct Runner {
    net: Loop,
    server: ServerId,
    events: Events,
    tick_rate: u32,
    ticker: Ticker,
    game: Game,
    announcer: Announcer,
    handoffs: Option<Handoffs>,
}

/// What a server did in its life.
#[derive(Debug)]
pub(crate) struct Summary {
    pub ticks: u64,
    pub peers: PeerCounts,
    pub stats: ServerStats,
    pub cpu_time: Option<Duration>,
    /// Whether the game ended in good order.
    pub ending: Result<(), Error>,
}

impl Runner {
    pub fn new(mut net: Loop, args: &ServeArgs, config: ServerConfig, seed: u64) -> Result<Self, Error> {
        let lockstep = lockstep_rules::configure(args)?;
        let server = net.listen(&args.listen, config).map_err(Error::listening)?;
        net.announce(server, announcer::announcement(&args.announce)?)?;
        let game = match (lockstep, &args.world.schema) {
            (Some(config), _) => Game::new(LockstepRules::new(&mut net[server], config, args.lockstep.record.clone())?),
            (None, Some(_)) => Game::new(SchemaRules::new(&mut net[server], args)?),
            (None, None) => Game::new(CrowdRules::new(&mut net[server], args, seed)?),
        };
        let ticker = Ticker::new(args.tick_rate(), net.now());
        let (announcer, handoffs) = (Announcer::default(), Handoffs::new(&args.fleet, &net[server])?);
        Ok(Self { net, server, events: Events::new(), tick_rate: args.tick_rate(), ticker, game, announcer, handoffs })
    }

    pub fn address(&self) -> Result<SocketAddr, Error> {
        Ok(self.net.address(self.server)?)
    }

    pub fn server(&self) -> &Server {
        &self.net[self.server]
    }

    /// Writes the turns of a lockstep map to a replay file.
    pub fn record(&mut self, path: &Path) -> Result<(), Error> {
        Ok(self.net.record(self.server, self.game.rules.map(), path)?)
    }

    /// A small, busy world on a virtual network.
    #[cfg(test)]
    pub fn small(net: Loop, tick_rate: u32, seed: u64) -> Self {
        let args = ServeArgs::small(tick_rate);
        Self::new(net, &args, super::server_config(&args).unwrap(), seed).unwrap()
    }

    /// Serves until a drain is over or `should_stop` says so, and then says goodbye to every peer.
    pub fn run(
        mut self,
        ops: &mut Ops,
        mut should_stop: impl FnMut(&mut Server) -> Result<bool, Error>,
    ) -> Result<Summary, Error> {
        while !should_stop(&mut self.net[self.server])? && !self.is_drained() {
            self.step(self.wait())?;
            ops.update(&mut self.net[self.server]);
            self.nap();
        }
        self.close()?;
        let server = &mut self.net[self.server];
        Ok(Summary {
            ending: self.game.rules.finish(server),
            ticks: server.tick().0,
            peers: self.game.peers,
            stats: server.stats(),
            cpu_time: os::thread_cpu_time(),
        })
    }

    /// Waits up to `wait` for input and handles it, then sends the tick if one is due.
    pub fn step(&mut self, wait: Duration) -> Result<(), Error> {
        let was_empty = self.peer_count() == 0;
        self.net.poll(&mut self.events, wait)?;
        let (now, mut any_despawned) = (self.net.now(), false);
        for (_, event) in self.events.servers() {
            any_despawned |= matches!(event, ServerEvent::Despawned { .. });
            let server = &mut self.net[self.server];
            self.game.handle(server, event, now);
            self.announcer.note(event);
            self.handoffs.iter_mut().for_each(|handoffs| handoffs.handle(server, event, now));
        }
        if any_despawned && self.peer_count() == 0 {
            // Only a flush frees an entity's memory, and no tick is coming.
            self.net.flush();
        }
        if was_empty {
            // The world stands still while nobody is there to see it, and owes no ticks for that time.
            self.ticker = Ticker::new(self.tick_rate, self.net.now());
        } else if self.ticker.advance(self.net.now()) {
            let server = &mut self.net[self.server];
            self.game.rules.tick(server)?;
            self.handoffs.iter_mut().for_each(|handoffs| handoffs.tick(server, now));
            self.net.flush();
        }
        Ok(())
    }

    fn nap(&self) {
        let peers = self.peer_count();
        if peers >= PEERS_WORTH_A_NAP && !self.net.has_backlog() {
            let gathering = Duration::from_secs(1) * DATAGRAMS_A_NAP / (peers * self.tick_rate);
            thread::sleep(gathering.min(LONGEST_NAP).min(self.until_tick()));
        }
    }

    fn close(&mut self) -> Result<(), Error> {
        self.net[self.server].close();
        self.net.flush();
        let deadline = self.net.now() + CLOSING_TIME;
        while !self.net[self.server].is_closed() && self.net.now() < deadline {
            self.step(self.wait().min(deadline.since(self.net.now())))?;
        }
        Ok(())
    }

    /// The library would go on to wait several seconds for a peer that does not answer its goodbye.
    fn is_drained(&self) -> bool {
        self.server().is_closed() || (self.server().is_draining() && self.peer_count() == 0)
    }

    fn peer_count(&self) -> u32 {
        self.net[self.server].peer_count() as u32
    }

    /// An empty server has no tick to wake for.
    fn wait(&self) -> Duration {
        if self.peer_count() == 0 { LONGEST_WAIT } else { self.until_tick().min(LONGEST_WAIT) }
    }

    fn until_tick(&self) -> Duration {
        self.ticker.until_next(self.net.now())
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "stopped: {} connected, {} refused, {} kicked; {} sent; {} dropped; {} denied",
            counted(self.peers.connected, "peer"),
            thousands(self.peers.refused),
            thousands(self.peers.kicked),
            counted(self.stats.pose_updates, "pose update"),
            counted(self.stats.packets_dropped, "garbage packet"),
            counted(self.peers.denied, "request"),
        )
    }
}

#[cfg(test)]
mod tests {
    use tickwire::ClientConfig;
    use tickwire::sim::Sim;
    use tickwire_ops::OpsConfig;

    use super::*;

    #[test]
    fn a_peer_that_never_answers_its_goodbye_delays_the_end_of_a_drain_by_a_second() {
        let sim = Sim::new(1);
        let mut runner = Runner::small(sim.create_loop(), 30, 1);
        let mut player = sim.create_loop();
        player.connect(&runner.address().unwrap().to_string(), ClientConfig::default()).unwrap();
        for _ in 0..100 {
            player.poll(&mut Events::new(), Duration::ZERO).unwrap();
            player.flush();
            runner.step(Duration::from_millis(10)).unwrap();
        }
        assert_eq!(runner.peer_count(), 1);

        let (began, time) = (sim.now(), Duration::from_millis(500));
        runner.net[runner.server].drain(time, "").unwrap();
        // The virtual clock moves only while the server sleeps, so one that spins never gets past this.
        runner.run(&mut Ops::start(OpsConfig::default()).unwrap(), |_| Ok(false)).unwrap();
        let (ended, due) = (sim.now(), began + time + CLOSING_TIME);
        assert!(ended >= due && ended < due + Duration::from_millis(300), "began at {began:?}, ended at {ended:?}");
    }
}
