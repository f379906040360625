//! Reading a sealed packet.

use std::ops::Range;
use std::time::Duration;

use super::{Connection, Listener, Side};
use crate::base::{Reason, Time};
use crate::link::frame::Frame;
use crate::link::keys::TAG_BYTES;
use crate::link::packet::Header;
use crate::link::{Carrier, Farewell};
use crate::wire::{Malformed, Reader};

/// A packet that is authentic and new, and has been decrypted where it lies.
pub(crate) struct Opened {
    number: u64,
    urgent: bool,
    payload: Range<usize>,
}

/// What a packet says about the path that it came on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signals {
    pub(crate) challenge: Option<u32>,
    pub(crate) response: Option<u32>,
    /// It was no mere probe, and no later packet has come: the other side is using this path now.
    pub(crate) in_use: bool,
}

impl Connection {
    /// Decrypts a packet. A forged, cut or replayed one gives `None` and changes nothing.
    pub(crate) fn open(&mut self, packet: &mut [u8]) -> Option<Opened> {
        let Header { number, urgent, len } =
            Header::read(packet, self.side == Side::Server, self.received.expected()).ok()?;
        if !self.received.is_new(number) || !self.keys.opening.open(number, len, packet) {
            return None;
        }
        self.received.see(number);
        self.totals.packets_received += 1;
        self.totals.bytes_received += packet.len() as u64;
        Some(Opened { number, urgent, payload: len..packet.len() - TAG_BYTES })
    }

    /// Acts on an opened packet's frames.
    pub(crate) fn receive(
        &mut self,
        now: Time,
        opened: &Opened,
        packet: &[u8],
        listener: &mut impl Listener,
        carrier: &mut dyn Carrier,
    ) -> Signals {
        let Ok(signals) = self.read_frames(now, opened, &packet[opened.payload.clone()], listener) else {
            self.quit(now, Farewell::new(Reason::ProtocolError, "a packet broke the protocol"), carrier);
            return Signals::default();
        };
        if self.ending.is_some() && self.received.due() != Time::NEVER {
            self.send_ack(now, carrier);
        }
        signals
    }

    fn read_frames(
        &mut self,
        now: Time,
        opened: &Opened,
        payload: &[u8],
        listener: &mut impl Listener,
    ) -> Result<Signals, Malformed> {
        let number = opened.number;
        let mut reader = Reader::new(payload);
        let (mut kept, mut wants_ack, mut signals) = (true, false, Signals::default());
        while !reader.is_empty() {
            let is_first = reader.len() == payload.len();
            let frame = Frame::read(&mut reader)?;
            wants_ack |= !matches!(frame, Frame::Ack(_) | Frame::Padding);
            match frame {
                // An ack can be much work, so a packet has at most one.
                Frame::Ack(_) if !is_first => return Err(Malformed),
                Frame::Ack(ack) => {
                    let news = self.recovery.on_ack(now, &ack, &mut self.channels, listener)?;
                    self.received.confirm(news.ack_end);
                    if news.any {
                        self.liveness.on_answer(now);
                        self.retry_at = Time::ZERO;
                    }
                    if news.close {
                        self.end(Reason::Left.into());
                    }
                }
                Frame::Ping | Frame::Padding => {}
                Frame::Challenge(token) => signals.challenge = Some(token),
                Frame::Response(token) => signals.response = Some(token),
                Frame::Doubt => self.doubt = true,
                Frame::Close(farewell) => self.end(farewell),
                // These have overtaken the admission. What is reliable comes again, since it is not acknowledged.
                Frame::Message(..) | Frame::Fragment(..) if !self.admitted => {}
                Frame::State(_) if !self.admitted => kept = false,
                Frame::Segment(channel, _) if !self.admitted && !self.channels.has(channel) => kept = false,
                Frame::Message(channel, author, message) => {
                    self.channels.on_message((channel, author), message, number, listener)?
                }
                Frame::Fragment(channel, author, piece) => {
                    self.channels.on_fragment((channel, author), &piece, number, listener)?
                }
                Frame::State(state) => kept &= listener.take_state(number, state)?,
                Frame::Segment(channel, segment) => {
                    self.channels.on_segment(channel, &segment, listener)?;
                    if !self.admitted
                        && let Some(terms) = listener.terms()
                    {
                        self.admit(terms);
                    }
                }
            }
        }
        if signals.challenge.is_some() || signals.response.is_some() {
            return Ok(signals);
        }
        signals.in_use = self.received.is_newest_kept(number);
        if kept {
            self.received.keep(now, number);
            if wants_ack {
                self.received.owe(now, if opened.urgent { Duration::ZERO } else { self.ack_delay });
            }
        }
        Ok(signals)
    }
}
