//! What `serve` does in any game: it sends peers to the map, echoes their messages and logs what they do.

use tickwire::{
    Channel, Delivery, Denial, EntityId, Error, MapId, PeerAction, PeerId, Result, Server, ServerEvent, Time,
};

use super::peer_log::{PeerLog, names};

const NO_ROOM: &str = "your messages came faster than their echoes were taken; send less or poll more often";

/// What has happened to peers since the server started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PeerCounts {
    pub connected: u64,
    pub refused: u64,
    pub kicked: u64,
    /// Their requests that were denied.
    pub denied: u64,
}

/// What sets one game apart from another.
pub(super) trait Rules: Send {
    /// Where every peer is sent.
    fn map(&self) -> MapId;

    /// Whether a peer's payload may be shown.
    fn payload_is_name(&self) -> bool {
        true
    }

    fn handle(&mut self, server: &mut Server, event: ServerEvent<'_>) -> Outcome;

    /// Moves the world on, just before a tick is sent.
    fn tick(&mut self, _server: &mut Server) -> Result<()> {
        Ok(())
    }

    /// Comes once the peers have gone. An error makes the program fail.
    fn finish(&mut self, _server: &mut Server) -> Result<(), crate::error::Error> {
        Ok(())
    }
}

/// What the rules made of an event.
pub(super) enum Outcome {
    Done,
    /// The peer has to go, and is told this.
    Kick(PeerId, String),
    /// The peer did not get the entity that it asked for. The library raises no event for that.
    Declined(PeerId, EntityId),
}

pub(super) struct Game {
    pub rules: Box<dyn Rules>,
    pub peers: PeerCounts,
    log: PeerLog,
}

impl Game {
    pub fn new(rules: impl Rules + 'static) -> Self {
        Self { rules: Box::new(rules), peers: PeerCounts::default(), log: PeerLog::default() }
    }

    pub fn handle(&mut self, server: &mut Server, event: ServerEvent<'_>, now: Time) {
        self.log.note(server, event, now, self.rules.payload_is_name());
        match event {
            ServerEvent::Connected { peer, .. } => self.welcome(server, peer),
            ServerEvent::Refused { .. } => self.peers.refused += 1,
            ServerEvent::Message { peer, channel, data, .. } => self.echo(server, peer, channel, data),
            ServerEvent::Denied { peer, entity, action, denial, .. } => {
                self.denied(now, peer, entity, action, denial);
            }
            _ => {}
        }
        match self.rules.handle(server, event) {
            Outcome::Done => {}
            Outcome::Kick(peer, text) => self.kick(server, peer, &text),
            Outcome::Declined(peer, entity) => {
                self.denied(now, peer, Some(entity), PeerAction::Request, Denial::Declined);
            }
        }
        // The rules have said who it is by now, so it is told whether a player waits for it.
        if let ServerEvent::Connected { peer, .. } = event
            && let Err(error) = server.enter_map(peer, self.rules.map())
        {
            self.kick(server, peer, &format!("the server could not send you to its map: {error}"));
        }
    }

    fn welcome(&mut self, server: &mut Server, peer: PeerId) {
        self.peers.connected += 1;
        // Even an empty label is set, or the inspector would show the user, which may be a secret.
        let (user, name) = names(server, peer, self.rules.payload_is_name());
        _ = server.set_label(peer, &user.or(name).unwrap_or_default());
    }

    fn denied(&mut self, now: Time, peer: PeerId, entity: Option<EntityId>, action: PeerAction, denial: Denial) {
        self.peers.denied += 1;
        self.log.denied(now, peer, entity, action, denial);
    }

    /// A suspended peer is no special case: its echoes wait in its queue until it resumes.
    fn echo(&mut self, server: &mut Server, peer: PeerId, channel: Channel, data: &[u8]) {
        match server.send(peer, channel, data) {
            Ok(()) => {}
            Err(Error::QueueFull) => match server.config().channels[usize::from(channel.0)] {
                Delivery::Unreliable | Delivery::UnreliableSequenced => {}
                // To carry on would leave a gap in a reliable channel.
                _ => self.kick(server, peer, NO_ROOM),
            },
            Err(error) => self.kick(server, peer, &format!("the server could not echo a message: {error}")),
        }
    }

    fn kick(&mut self, server: &mut Server, peer: PeerId, text: &str) {
        // A peer can leave in the same poll that brought its event, and then there is nobody to kick.
        if server.kick(peer, text).is_ok() {
            self.peers.kicked += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwire::sim::Sim;
    use tickwire::{Authority, ClientConfig, ClientEvent, Events, Reason, ServerConfig};

    use super::*;
    use crate::args::ServeArgs;
    use crate::crowd;
    use crate::serve::crowd_rules::CrowdRules;

    #[test]
    fn a_peer_with_no_room_for_an_echo_gets_the_earlier_ones_and_is_told_why_it_must_go() {
        let mut net = Sim::new(1).create_loop();
        let mut config = ServerConfig::default();
        config.schema = crowd::schema(Authority::Owner).unwrap();
        let server = net.listen(":0", config).unwrap();
        let mut game = Game::new(CrowdRules::new(&mut net[server], &ServeArgs::small(30), 1).unwrap());
        let mut config = ClientConfig::default();
        config.link.queue_bytes = 16 << 10;
        net.connect(&net.address(server).unwrap().to_string(), config).unwrap();

        let (mut events, mut echoes, mut ending) = (Events::new(), Vec::new(), None);
        for _ in 0..200 {
            net.poll(&mut events, Duration::from_millis(10)).unwrap();
            for (_, event) in events.servers() {
                // The queue has room for two of these.
                if let ServerEvent::Connected { peer, .. } = event {
                    (0..4).for_each(|fill| game.echo(&mut net[server], peer, Channel::RELIABLE, &[fill; 6_000]));
                }
            }
            for (_, event) in events.clients() {
                match event {
                    ClientEvent::Message { data, .. } => echoes.push(data[0]),
                    ClientEvent::Disconnected { reason, text, .. } => ending = Some((reason, text.to_owned())),
                    _ => {}
                }
            }
            net.flush();
        }
        assert_eq!((echoes, game.peers.kicked), (vec![0, 1], 1));
        assert_eq!(ending, Some((Reason::Kicked, NO_ROOM.to_owned())));
    }
}
