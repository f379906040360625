//! A Rust loop that plays against another program over loopback.

use std::collections::VecDeque;
use std::fmt::Display;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use tickwire::{
    Channel, ClientEvent, ClientId, EntityId, Events, Loop, MapId, PeerId, Pose, Reason, ServerEvent, Ticker,
};

use crate::PATIENCE;
use crate::process::Process;

/// An event of the Rust side, in a form that outlives its poll.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant mirrors the core's event")]
pub enum Seen {
    PeerConnected(PeerId),
    PeerRequested(PeerId, Vec<u8>),
    PeerSuspended(PeerId),
    PeerResumed(PeerId),
    PeerRefused(Reason),
    PeerReady(PeerId, MapId),
    PeerDisconnected(PeerId, Reason),
    PeerMessage(PeerId, Channel, Vec<u8>),
    PeerMoved(PeerId, EntityId, Pose),
    Connected(ClientId, PeerId),
    Refused(ClientId, Reason),
    Disconnected(ClientId, Reason),
    Message(ClientId, Channel, Vec<u8>),
    MapEntered(ClientId, MapId),
    Entered(ClientId, EntityId, Option<PeerId>, Pose),
    Moved(ClientId, EntityId, Pose),
    Left(ClientId, EntityId),
}

/// Keeps the Rust side ticking while a test waits for either side to see something.
pub struct Session {
    /// The Rust side.
    pub net: Loop,
    /// The other side.
    pub program: Process,
    events: Events,
    ticker: Ticker,
    unread: VecDeque<Seen>,
}

impl Session {
    /// Starts the other side.
    pub fn start(net: Loop, program: Command) -> Self {
        Self::with(net, Process::start(program))
    }

    /// The same, for a program that has been started.
    pub fn with(net: Loop, program: Process) -> Self {
        let ticker = Ticker::new(30, net.now());
        Self { net, program, events: Events::new(), ticker, unread: VecDeque::new() }
    }

    /// Waits until the program has printed exactly this line.
    #[track_caller]
    pub fn expect_line(&mut self, expected: &str) {
        self.until(expected, |this| this.program.lines().iter().any(|line| line == expected).then_some(()));
    }

    /// Waits for a line that starts with `prefix`, and gives the rest of it.
    #[track_caller]
    pub fn line_after(&mut self, prefix: &str) -> String {
        self.until(prefix, |this| {
            this.program.lines().iter().find_map(|line| Some(line.strip_prefix(prefix)?.to_owned()))
        })
    }

    /// Waits for exactly this event on the Rust side, and takes it.
    #[track_caller]
    pub fn expect(&mut self, expected: Seen) {
        self.take(&format!("{expected:?}"), |seen| (*seen == expected).then_some(()));
    }

    /// Waits for an event on the Rust side from which `pick` gets a value, and takes it.
    #[track_caller]
    pub fn take<T>(&mut self, what: &str, pick: impl Fn(&Seen) -> Option<T>) -> T {
        self.until(what, |this| {
            let (index, value) = this.unread.iter().enumerate().find_map(|(index, seen)| Some((index, pick(seen)?)))?;
            this.unread.remove(index);
            Some(value)
        })
    }

    /// Waits until the program has exited.
    #[track_caller]
    pub fn exit(&mut self) -> ExitStatus {
        self.until("the program to exit", |this| this.program.status())
    }

    #[track_caller]
    fn until<T>(&mut self, what: impl Display, mut done: impl FnMut(&mut Self) -> Option<T>) -> T {
        let mut deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(value) = done(self) {
                return value;
            }
            if self.program.status().is_some() {
                // Only what it sent before it exited can still arrive.
                deadline = deadline.min(Instant::now() + Duration::from_secs(10));
            }
            if Instant::now() > deadline {
                let printed = self.program.lines().join("\n");
                panic!("waited in vain for: {what}\nThe program printed:\n{printed}\nRust saw: {:?}", self.unread);
            }
            self.step();
        }
    }

    fn step(&mut self) {
        self.net.poll(&mut self.events, self.ticker.until_next(self.net.now())).expect("a poll");
        self.unread.extend(self.events.servers().filter_map(|(_, event)| from_server(event)));
        self.unread.extend(self.events.clients().filter_map(|(client, event)| from_client(client, event)));
        if self.ticker.advance(self.net.now()) {
            self.net.flush();
        }
    }
}

fn from_server(event: ServerEvent<'_>) -> Option<Seen> {
    Some(match event {
        ServerEvent::Connected { peer, .. } => Seen::PeerConnected(peer),
        ServerEvent::Requested { peer, payload, .. } => Seen::PeerRequested(peer, payload.to_vec()),
        ServerEvent::Suspended { peer, .. } => Seen::PeerSuspended(peer),
        ServerEvent::Resumed { peer, .. } => Seen::PeerResumed(peer),
        ServerEvent::Refused { reason, .. } => Seen::PeerRefused(reason),
        ServerEvent::Disconnected { peer, reason, .. } => Seen::PeerDisconnected(peer, reason),
        ServerEvent::Message { peer, channel, data, .. } => Seen::PeerMessage(peer, channel, data.to_vec()),
        ServerEvent::Ready { peer, map, .. } => Seen::PeerReady(peer, map),
        ServerEvent::Moved { peer, entity, pose, .. } => Seen::PeerMoved(peer, entity, pose),
        _ => return None,
    })
}

fn from_client(client: ClientId, event: ClientEvent<'_>) -> Option<Seen> {
    Some(match event {
        ClientEvent::Connected { peer, .. } => Seen::Connected(client, peer),
        ClientEvent::Refused { reason, .. } => Seen::Refused(client, reason),
        ClientEvent::Disconnected { reason, .. } => Seen::Disconnected(client, reason),
        ClientEvent::Message { channel, data, .. } => Seen::Message(client, channel, data.to_vec()),
        ClientEvent::MapEntered { map, .. } => Seen::MapEntered(client, map),
        ClientEvent::Entered { entity, owner, pose, .. } => Seen::Entered(client, entity, owner, pose),
        ClientEvent::Moved { entity, pose, .. } => Seen::Moved(client, entity, pose),
        ClientEvent::Left { entity, .. } => Seen::Left(client, entity),
        _ => return None,
    })
}
