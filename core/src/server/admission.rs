//! From a stranger's first packet to a peer: the cookie, the key exchange and the request to join.

use std::collections::VecDeque;
use std::time::Duration;

use super::peer::{Peer, Stage};
use super::{Server, ServerEvent};
use crate::base::{Random, Reason, Time, truncate};
use crate::link::{
    Carrier, Connection, ConnectionId, Cookies, Farewell, Greeting, Nonce, PROTOCOL, Path, Side, StaticKey, Terms,
    Transport, respond,
};
use crate::replicate::{ChannelList, Control, View};
use crate::wire::Malformed;

/// How long a client has from the key exchange to its request to join.
const JOIN_TIME: Duration = Duration::from_secs(10);
/// The most connections that are not peers yet, or not any more.
const MAX_OTHERS: usize = 4096;
/// Refusals that are remembered, so that a client's retries raise no second event.
const REMEMBERED_REFUSALS: usize = 256;

/// The server's secrets, and what it remembers of strangers.
pub(super) struct Door {
    random: Box<dyn Random>,
    key: StaticKey,
    cookies: Cookies,
    refused: VecDeque<Nonce>,
    key_exchanges: u64,
}

impl Door {
    pub(super) fn new(mut random: Box<dyn Random>) -> Self {
        let (key, cookies) = (StaticKey(random.bytes()), Cookies::new(&mut *random));
        Self { random, key, cookies, refused: VecDeque::new(), key_exchanges: 0 }
    }
}

/// A client's request to join.
pub(super) struct Join {
    pub(super) game: String,
    pub(super) queue_bytes: usize,
}

impl Server {
    /// How many key exchanges have been worked through, which the loop counts against its budget.
    pub(crate) fn key_exchanges(&self) -> u64 {
        self.door.key_exchanges
    }

    pub(super) fn on_greeting(
        &mut self,
        now: Time,
        path: &Path,
        packet: &[u8],
        carrier: &mut dyn Carrier,
    ) -> Result<(), Malformed> {
        let (nonce, greeting) = Greeting::read(packet)?;
        match greeting {
            Greeting::Init { cookie, protocol, noise }
                if self.door.cookies.is_valid(now, path.remote, nonce, &cookie) =>
            {
                if let Some(peer) = self.peers.with_nonce(nonce) {
                    if let Stage::Keyed { response, .. } = &peer.stage {
                        Greeting::Response { noise: response }.send(nonce, path, carrier);
                    }
                } else if let Some(farewell) = self.objection(protocol) {
                    self.refuse_stranger(nonce, path, &farewell, carrier);
                } else {
                    self.exchange_keys(now, nonce, path, noise, carrier)?;
                }
            }
            // A cookie that has expired, or was made for an address that the client has since lost, is replaced.
            Greeting::Hello | Greeting::Init { .. } => {
                Greeting::Cookie(self.door.cookies.make(now, path.remote, nonce)).send(nonce, path, carrier);
            }
            _ => return Err(Malformed),
        }
        Ok(())
    }

    /// Why no key exchange is started.
    fn objection(&self, protocol: &str) -> Option<Farewell> {
        if protocol != PROTOCOL {
            let text = format!("the server speaks {PROTOCOL:?} and the client {:?}", truncate(protocol, 32));
            Some(Farewell::new(Reason::VersionMismatch, &text))
        } else if self.closing {
            Some(Reason::ServerClosed.into())
        } else if self.peers.others() >= MAX_OTHERS {
            Some(Farewell::new(Reason::ServerFull, "too many clients are connecting at once"))
        } else {
            None
        }
    }

    fn refuse_stranger(&mut self, nonce: Nonce, path: &Path, farewell: &Farewell, carrier: &mut dyn Carrier) {
        let Farewell { reason, ref text } = *farewell;
        Greeting::Refusal { reason, text }.send(nonce, path, carrier);
        if !self.door.refused.contains(&nonce) {
            self.door.refused.truncate(REMEMBERED_REFUSALS - 1);
            self.door.refused.push_front(nonce);
            let event = ServerEvent::Refused { address: path.remote, reason, text: "" };
            self.deferred.push_with(self.id, event, text.as_bytes());
        }
    }

    fn exchange_keys(
        &mut self,
        now: Time,
        nonce: Nonce,
        path: &Path,
        noise: &[u8],
        carrier: &mut dyn Carrier,
    ) -> Result<(), Malformed> {
        if self.streams.is_claimed(path.socket) {
            return Err(Malformed);
        }
        self.door.key_exchanges += 1;
        let id = self.peers.next_id();
        let Door { random, key, .. } = &mut self.door;
        let connection_id = ConnectionId::new(id.index() as u16, random.number() as u16);
        let (keys, response) = respond(&mut **random, key, noise, &connection_id.0.to_le_bytes()).ok_or(Malformed)?;
        Greeting::Response { noise: &response }.send(nonce, path, carrier);

        if path.transport == Transport::Tcp {
            self.streams.claim(path.socket, id.index());
        }
        self.peers.insert(Peer {
            id,
            connection_id,
            nonce,
            stage: Stage::Keyed { response, expires: now + JOIN_TIME },
            avatar: None,
            view: View::default(),
            connection: Connection::new(now, Side::Server, keys, *path, &self.config.link),
        });
        Ok(())
    }

    pub(super) fn on_join(&mut self, index: usize, join: &Join) {
        if join.game != self.config.game {
            let text = format!("the server runs {:?} and the client {:?}", self.config.game, truncate(&join.game, 64));
            return self.part(index, Farewell::new(Reason::VersionMismatch, &text));
        }
        if self.peers.admitted() >= self.config.max_peers as usize {
            return self.part(index, Reason::ServerFull.into());
        }
        let (tick_rate, channels) = (self.config.tick_rate, &self.config.channels[..]);
        let queue_bytes = join.queue_bytes.min(self.config.link.queue_bytes);
        let peer = self.peers.admit(index);
        peer.connection.admit(&Terms { channels, queue_bytes, tick_rate });
        Control::Welcome { peer: peer.id, tick_rate, queue_bytes, channels: ChannelList::new(channels) }
            .send(&mut peer.connection);
        peer.connection.release();
        tracing::debug!(peer = %peer.id, address = %peer.connection.path().remote, "peer connected");
        self.deferred.push(self.id, ServerEvent::Connected { peer: peer.id });
    }
}
