//! Following a peer to another address or transport.
//!
//! An authentic packet shows who sent it, but not from where: its source can be forged, or the packet copied. So the
//! server sends a new path nothing but a challenge, no larger than what came, and moves only when that is returned.

use super::Server;
use crate::base::Time;
use crate::link::{Carrier, Path, Probe, Signals, Transport};

/// A client searches a few paths at once. A further one replaces the oldest.
const MAX_CHALLENGES: usize = 4;

impl Server {
    /// Acts on what a packet of `size` bytes says about the path that it came on.
    pub(super) fn on_signals(
        &mut self,
        now: Time,
        index: usize,
        (path, size): (&Path, usize),
        signals: Signals,
        carrier: &mut dyn Carrier,
    ) {
        let Some(peer) = self.peers.at_mut(index) else { return };
        let old = *peer.connection.path();
        // A response is as large as its challenge, which lets the client test the path for full packets both ways.
        let size = if signals.challenge.is_some() { size } else { size.min(Probe::SMALL) };
        let mut probe = Probe { challenge: None, response: signals.challenge, size };

        if *path != old && !self.streams.is_claimed(path) && !self.door.banned_origins.contains(&path.origin()) {
            let sent = peer.challenges.iter().find(|(sent_on, _)| sent_on == path).map(|&(_, token)| token);
            if sent.is_some() && sent == signals.response {
                peer.challenges.clear();
                peer.connection.switch_path(now, *path);
                tracing::debug!(peer = %peer.id, address = %path.remote, transport = path.transport.name(), "peer moved");
                self.streams.close(&old, carrier);
                if path.transport == Transport::Tcp {
                    self.streams.claim(path, index);
                }
            } else if signals.in_use || signals.challenge.is_some() || signals.response.is_some() {
                probe.challenge = Some(sent.unwrap_or_else(|| {
                    let token = self.door.random.number() as u32;
                    peer.challenges.truncate(MAX_CHALLENGES - 1);
                    peer.challenges.insert(0, (*path, token));
                    token
                }));
            }
        } else if *path != old {
            return;
        }
        if probe.challenge.is_some() || probe.response.is_some() {
            peer.connection.send_probe(path, probe, carrier);
        }
    }
}
