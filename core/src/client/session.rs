//! A client's connection once it has keys, and the view that comes over it.

use super::event::event_for;
use super::{ClientEvent, ClientEvents};
use crate::base::{ClientId, Time};
use crate::link::{Carrier, Connection, Incoming, Listener, StateSource, Terms};
use crate::replicate::{ChannelList, Control, Mirror};
use crate::wire::Malformed;

pub(super) struct Session {
    pub(super) connection: Connection,
    /// `None` until the server has let the client in.
    pub(super) mirror: Option<Mirror>,
}

impl Session {
    /// Acts on a sealed packet, and says whether it was authentic and new.
    pub(super) fn on_packet(
        &mut self,
        now: Time,
        packet: &mut [u8],
        carrier: &mut dyn Carrier,
        (client, events): (ClientId, &mut ClientEvents),
    ) -> bool {
        let Some(opened) = self.connection.open(packet) else { return false };
        let mut listener = ServerListener { client, events, mirror: &mut self.mirror, welcome: None };
        self.connection.receive(now, &opened, packet, &mut listener, carrier);
        true
    }

    pub(super) fn flush(&mut self, now: Time, carrier: &mut dyn Carrier) {
        let moves = self.mirror.as_mut().map(|mirror| {
            mirror.begin_flush(self.connection.first_unresolved());
            mirror as &mut dyn StateSource
        });
        self.connection.flush(now, carrier, moves);
    }
}

/// Takes what the server's packet holds.
struct ServerListener<'a> {
    client: ClientId,
    events: &'a mut ClientEvents,
    mirror: &'a mut Option<Mirror>,
    welcome: Option<(ChannelList, usize)>,
}

impl Listener for ServerListener<'_> {
    #[inline]
    fn take(&mut self, incoming: Incoming) -> Result<(), Malformed> {
        let (client, events) = (self.client, &mut *self.events);
        match (&mut *self.mirror, incoming) {
            (Some(_), Incoming::Message(channel, data)) => {
                events.push_with(client, ClientEvent::Message { channel, data: &[] }, data);
            }
            (Some(mirror), Incoming::Control(message)) => {
                mirror.on_control(Control::read(message)?, &mut |change| events.push(client, event_for(change)))?;
            }
            (Some(mirror), Incoming::StateAcknowledged(packet)) => mirror.on_acknowledged(packet),
            (None, Incoming::Control(message)) => {
                let Control::Welcome { peer, tick_rate, queue_bytes, channels } = Control::read(message)? else {
                    return Err(Malformed);
                };
                (*self.mirror, self.welcome) = (Some(Mirror::new(peer, tick_rate)), Some((channels, queue_bytes)));
                events.push(client, ClientEvent::Connected { peer });
            }
            (None, _) => return Err(Malformed),
        }
        Ok(())
    }

    fn take_state(&mut self, _number: u64, state: &[u8]) -> Result<bool, Malformed> {
        let mirror = self.mirror.as_mut().ok_or(Malformed)?;
        mirror.on_state(state, &mut |change| self.events.push(self.client, event_for(change)))
    }

    fn terms(&self) -> Option<Terms<'_>> {
        let ((channels, queue_bytes), mirror) = self.welcome.as_ref().zip(self.mirror.as_ref())?;
        Some(Terms { channels: channels.as_slice(), queue_bytes: *queue_bytes, tick_rate: mirror.tick_rate() })
    }
}
