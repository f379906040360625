//! The settings of `serve`. A flag that is added here is also a variable, and a key of the config file.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, ValueEnum};
use tickwire::{
    Channel, DEFAULT_PORT, Delivery, LinkConfig, LockstepConfig, MAX_SEATS, MAX_TURN_INPUT_BYTES, Password, Policy,
    PublicKey, ServerConfig,
};

use super::finding::AnnounceArgs;
use super::running::{FileArgs, FleetArgs, InspectArgs, LogArgs};
use super::values::{A_DAY, PEERS, channel, in_seconds, metres, seconds, seconds_within, whole_number};
use crate::crowd;

const TICK_RATES: RangeInclusive<u32> = 1..=1_000;
const NPCS: RangeInclusive<u32> = 0..=1_000_000;
/// Further out than this, an `f32` is too coarse to hold a position to the centimetre.
const WORLD_SIZES: RangeInclusive<f32> = 1.0..=50_000.0;
const VIEW_RADII: RangeInclusive<f32> = 0.1..=100_000.0;
const SPAWNS: RangeInclusive<u32> = 1..=100_000;
/// The flags that shape the default game alone.
const CROWD_FLAGS: [&str; 2] = ["npcs", "world_size"];
/// Those that mean nothing in a lockstep map.
const ENTITY_FLAGS: [&str; 7] =
    ["npcs", "world_size", "view_radius", "schema", "max_spawns_per_peer", "max_client_spawns", "channels"];
const PLAYERS: RangeInclusive<u32> = 1..=MAX_SEATS as u32;
/// Two seconds at the highest turn rate.
const INPUT_DELAYS: RangeInclusive<u32> = 1..=2_000;

#[derive(Debug, Parser)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    pub file: FileArgs,
    /// Where to listen, on UDP and TCP: IP:PORT, or :PORT for every address. Port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value_t = format!(":{DEFAULT_PORT}"))]
    pub listen: String,
    /// The most peers at one time
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_peers)]
    #[arg(value_parser = whole_number(PEERS))]
    pub max_peers: u32,
    /// Ticks a second [default: 30, or --turn-rate if that is higher]
    #[arg(long, value_name = "HZ", value_parser = whole_number(TICK_RATES))]
    tick_rate: Option<u32>,
    /// Stop after this long [default: run until SIGINT or SIGTERM]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub seconds: Option<Duration>,

    /// The game's name and version, which each client has to share
    #[arg(long, value_name = "TEXT", help_heading = "The game")]
    pub game: Option<String>,
    #[command(flatten, next_help_heading = "The game")]
    pub world: WorldArgs,
    #[command(flatten, next_help_heading = "Lockstep")]
    pub lockstep: LockstepArgs,
    #[command(flatten, next_help_heading = "Who gets in")]
    pub entry: EntryArgs,
    #[command(flatten, next_help_heading = "Each connection")]
    pub link: LinkArgs,
    #[command(flatten, next_help_heading = "Being found")]
    pub announce: AnnounceArgs,
    #[command(flatten, next_help_heading = "Draining and fleets")]
    pub fleet: FleetArgs,
    #[command(flatten, next_help_heading = "Watching it")]
    pub inspector: InspectArgs,
    #[command(flatten)]
    pub log: LogArgs,
}

#[derive(Debug, Args)]
pub(crate) struct WorldArgs {
    /// Non-player entities that wander the map
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = whole_number(NPCS))]
    pub npcs: u32,
    /// The side of the square map, in metres
    #[arg(long, value_name = "M", default_value_t = crowd::WORLD_SIZE)]
    #[arg(value_parser = metres(WORLD_SIZES))]
    pub world_size: f32,
    /// How far a peer sees, in metres
    #[arg(long, value_name = "M", default_value_t = crowd::VIEW_RADIUS)]
    #[arg(value_parser = metres(VIEW_RADII))]
    pub view_radius: f32,
    /// Host the game of this schema file, in which clients spawn and own the entities
    #[arg(long, value_name = "FILE", conflicts_with_all = CROWD_FLAGS)]
    pub schema: Option<PathBuf>,
    /// With --schema: the most live entities that one peer has spawned
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_spawns_per_peer)]
    #[arg(value_parser = whole_number(SPAWNS))]
    #[arg(requires = "schema", conflicts_with_all = CROWD_FLAGS)]
    pub max_spawns_per_peer: u32,
    /// With --schema: the most live entities that all peers together have spawned
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_client_spawns)]
    #[arg(value_parser = whole_number(1..=1_000_000_u32), requires = "schema", conflicts_with_all = CROWD_FLAGS)]
    pub max_client_spawns: u32,
    /// With --schema, once for each channel from 2 up: reliable-ordered (the default), reliable-unordered, unreliable
    /// or unreliable-sequenced
    #[arg(long = "channel", value_name = "N=PROMISE", value_parser = channel)]
    #[arg(requires = "schema", conflicts_with_all = CROWD_FLAGS)]
    pub channels: Vec<(Channel, Delivery)>,
    /// Tell every client of every peer, whatever it sees [default: only with --schema]
    #[arg(long)]
    roster: Option<bool>,
    /// How far back in time a peer's viewpoint can reach
    #[arg(long, value_name = "S", default_value = in_seconds(ServerConfig::default().max_rewind))]
    #[arg(value_parser = seconds_within(0.0..=10.0))]
    pub max_rewind: Duration,
}

#[derive(Debug, Args)]
pub(crate) struct EntryArgs {
    /// What a client has to know to get in. Prefer TICKWIRE_PASSWORD, since others can read a command line
    #[arg(long, value_name = "TEXT", hide_env_values = true)]
    pub password: Option<Password>,
    /// The key that the server proves itself with, from `tickwire key server` [default: a new one at each start]
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Ask each client for a ticket that was signed by the key with this public half
    #[arg(long, value_name = "PUBLIC")]
    pub ticket_issuer: Option<PublicKey>,
    /// The file in which used tickets outlast a restart
    #[arg(long, value_name = "FILE")]
    pub ticket_journal: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct LinkArgs {
    /// How long a peer may be silent before it is suspended. 0 is for ever
    #[arg(long, value_name = "S", default_value = in_seconds(LinkConfig::default().timeout.unwrap_or_default()))]
    #[arg(value_parser = seconds_within(0.0..=A_DAY))]
    pub timeout: Duration,
    /// How much longer a suspended peer can resume
    #[arg(long, value_name = "S", default_value = in_seconds(LinkConfig::default().resume))]
    #[arg(value_parser = seconds_within(0.0..=A_DAY))]
    pub resume: Duration,
    /// The most bytes a second that are sent to one peer [default: no limit]
    #[arg(long, value_name = "N", value_parser = whole_number(1_000..=u32::MAX))]
    pub bytes_per_second: Option<u32>,
    /// The most reliable bytes that one connection holds in each direction
    #[arg(long, value_name = "N", default_value_t = LinkConfig::default().queue_bytes)]
    #[arg(value_parser = whole_number(16_usize << 10..=1 << 30))]
    pub queue_bytes: usize,
    /// A peer that sends more than this is disconnected
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_messages_per_second)]
    #[arg(value_parser = whole_number(10..=u32::MAX))]
    pub max_messages_per_second: u32,
}

#[derive(Debug, Args)]
#[group(requires = "policy", conflicts_with_all = ENTITY_FLAGS)]
pub(crate) struct LockstepArgs {
    /// Host a lockstep map, whose game runs in the clients
    #[arg(long = "lockstep", value_name = "POLICY", value_enum)]
    pub policy: Option<TurnPolicy>,
    /// With --lockstep: turns a second
    #[arg(long, value_name = "HZ", default_value_t = LockstepConfig::default().turn_rate)]
    #[arg(value_parser = whole_number(TICK_RATES))]
    pub turn_rate: u32,
    /// With --lockstep: the first turn waits for this many players
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = whole_number(PLAYERS))]
    pub players_to_start: u32,
    /// With --lockstep: how many turns ahead an input is [default: it follows each player's round trip]
    #[arg(long, value_name = "TURNS", value_parser = whole_number(INPUT_DELAYS))]
    pub input_delay: Option<u32>,
    /// With --lockstep: the number of seats. Further peers watch
    #[arg(long, value_name = "N", default_value_t = LockstepConfig::default().max_players)]
    #[arg(value_parser = whole_number(PLAYERS))]
    pub seats: u32,
    /// With --lockstep: let any player pause and resume
    #[arg(long)]
    pub players_may_pause: bool,
    /// With --lockstep: how long a player can hold a strict game up before it loses its seat
    #[arg(long, value_name = "S", default_value = in_seconds(LockstepConfig::default().drop_after))]
    #[arg(value_parser = seconds_within(0.1..=A_DAY))]
    pub drop_after: Duration,
    /// With --lockstep: the size of the largest input
    #[arg(long, value_name = "N", default_value_t = LockstepConfig::default().max_input_bytes)]
    #[arg(value_parser = whole_number(0..=MAX_TURN_INPUT_BYTES))]
    pub max_input_bytes: usize,
    /// With --lockstep: how many turns apart checksums are compared. 0 is never
    #[arg(long, value_name = "TURNS", default_value_t = LockstepConfig::default().checksum_interval)]
    #[arg(value_parser = whole_number(0..=u32::MAX))]
    pub checksum_interval: u32,
    /// With --lockstep: after this many turns a newcomer starts from a snapshot [default: once the log is full]
    #[arg(long, value_name = "TURNS", value_parser = whole_number(0..=u32::MAX))]
    pub snapshot_after: Option<u32>,
    /// With --lockstep: write the turns to this new replay file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum TurnPolicy {
    /// A turn waits for every player
    Strict,
    /// A turn is sealed on the server's clock
    Optimistic,
}

impl From<TurnPolicy> for Policy {
    fn from(policy: TurnPolicy) -> Self {
        match policy {
            TurnPolicy::Strict => Self::Strict,
            TurnPolicy::Optimistic => Self::Optimistic,
        }
    }
}

impl ServeArgs {
    /// Turns leave with ticks, so unless the user says otherwise there is a tick for each.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate.unwrap_or(crowd::TICK_RATE.max(self.lockstep.turn_rate))
    }

    pub fn has_roster(&self) -> bool {
        self.world.roster.unwrap_or(self.world.schema.is_some())
    }

    /// The default game on a free loopback port.
    pub fn local(max_peers: u32, npcs: u32, world_size: f32) -> Self {
        let mut args = Self::parse_from(["serve", "--listen", "127.0.0.1:0"]);
        (args.max_peers, args.world.npcs, args.world.world_size) = (max_peers, npcs, world_size);
        args
    }

    /// A small, busy world for tests on the virtual network.
    #[cfg(test)]
    pub fn small(tick_rate: u32) -> Self {
        let mut args = Self::local(64, 50, 80.0);
        (args.tick_rate, args.world.view_radius) = (Some(tick_rate), 25.0);
        args
    }
}
