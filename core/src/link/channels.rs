//! A connection's channels: what goes into their queues, which of them a packet serves, and what comes out.

use smallvec::SmallVec;

use super::connection::{Incoming, Listener};
use super::frame::{Fragment, Segment};
use super::reliable::{Author, Receiver, Sender};
use super::sent::Sent;
use super::unreliable::{Queue, Reassembly};
use super::{Delivery, MAX_MESSAGE_BYTES, MAX_UNRELIABLE_BYTES, Progress};
use crate::base::{Channel, Error, Result};
use crate::wire::{Cursor, Malformed};

/// A queue with more than this waiting is a transfer: it is paced, and goes after the tick's small messages and poses.
const BULK_BYTES: usize = 8 << 10;
/// Room in the queue limit for a message's prefix.
const PREFIX_BYTES: usize = 4;
/// What the library's own messages may add to a full queue.
const LIBRARY_BYTES: usize = 1 << 20;

/// Which queues a packet is filled from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Prompt,
    Bulk,
}

impl Class {
    fn of(backlog: usize) -> Option<Self> {
        (backlog > 0).then_some(if backlog > BULK_BYTES { Self::Bulk } else { Self::Prompt })
    }
}

struct Stream {
    channel: Channel,
    sender: Sender,
    receiver: Receiver,
}

#[derive(Clone, Copy)]
struct Lane {
    delivery: Delivery,
    /// On a reliable channel, its place in `streams`.
    stream: u8,
    /// On a sequenced channel, one more than the newest packet that delivered a message.
    delivered_end: u64,
}

pub(super) struct Channels {
    /// The default channels are kept in place, since every packet reads them.
    lanes: SmallVec<[Lane; 4]>,
    /// Channel 0 is the first.
    streams: SmallVec<[Stream; 2]>,
    pub(super) unreliable: Queue,
    reassembly: Reassembly,
    /// The most reliable bytes that wait in each direction.
    limit: usize,
    receive_limit: usize,
    /// The queue that the next bulk packet serves first, so that transfers share the link.
    next_bulk: usize,
    /// Where channel 0 ended when the others were opened, which on a server is after the welcome.
    welcome_end: u64,
}

impl Channels {
    /// Channel 0 alone, which is all that a connection has until it is admitted. It holds at most `receive_limit`.
    pub(super) fn new(receive_limit: usize) -> Self {
        let (lanes, streams, unreliable, reassembly, limit, next_bulk, welcome_end) = Default::default();
        let mut channels =
            Self { lanes, streams, unreliable, reassembly, limit, receive_limit, next_bulk, welcome_end };
        channels.open(&[Delivery::ReliableOrdered], 0);
        Self { receive_limit, ..channels }
    }

    /// Adds the channels of `deliveries` that are not there yet.
    pub(super) fn open(&mut self, deliveries: &[Delivery], limit: usize) {
        (self.limit, self.receive_limit) = (limit, limit + LIBRARY_BYTES);
        for &delivery in deliveries.iter().skip(self.lanes.len()) {
            let channel = Channel(self.lanes.len() as u8);
            self.lanes.push(Lane { delivery, stream: self.streams.len() as u8, delivered_end: 0 });
            if delivery.is_reliable() {
                self.streams.reserve_exact(1);
                self.streams.push(Stream { channel, sender: Sender::new(), receiver: Receiver::new() });
            }
        }
        self.welcome_end = self.ordered().end();
    }

    /// Whether channel 0 has to go alone, since the other side drops all else until it has the whole welcome.
    #[inline]
    pub(super) fn is_welcoming(&self) -> bool {
        self.ordered().delivered() < self.welcome_end && self.ordered().backlog() > 0
    }

    pub(super) fn prefetch(&self, flushing: bool) {
        self.streams[0].sender.prefetch(flushing);
        if flushing {
            self.unreliable.prefetch();
        }
    }

    /// Fetches the memory that the next messages will be written to.
    pub(super) fn prefetch_room(&mut self) {
        self.streams[0].sender.prefetch_room();
        self.unreliable.prefetch_room();
    }

    pub(super) fn has(&self, channel: Channel) -> bool {
        usize::from(channel.0) < self.lanes.len()
    }

    /// Refuses a message of this size that the channel does not carry, or has no room for now.
    #[inline]
    pub(super) fn check_room(&self, channel: Channel, bytes: usize) -> Result<Delivery> {
        let Some(lane) = self.lanes.get(usize::from(channel.0)) else { return Err(Error::UnknownChannel(channel)) };
        lane.delivery.check_size(bytes, self.limit)?;
        let has_room = match lane.delivery.is_reliable() {
            true => self.reliable_queued() + bytes + PREFIX_BYTES <= self.limit,
            false => self.unreliable.has_room(bytes),
        };
        if has_room { Ok(lane.delivery) } else { Err(Error::QueueFull) }
    }

    #[inline]
    pub(super) fn send(&mut self, channel: Channel, author: Author, message: &[u8]) -> Result<()> {
        if self.check_room(channel, message.len())?.is_reliable() {
            self.sender(channel).push(author, message);
        } else {
            self.unreliable.push(channel, author, message);
        }
        Ok(())
    }

    /// The limit of the queue, if the channel is reliable.
    pub(super) fn reliable_limit(&self, channel: Channel) -> Option<usize> {
        self.lanes.get(usize::from(channel.0)).filter(|lane| lane.delivery.is_reliable()).map(|_| self.limit)
    }

    pub(super) fn is_full(&self) -> bool {
        self.reliable_queued() > self.limit
    }

    /// Queues one of the library's own messages on channel 0, which can go past the game's limit.
    pub(super) fn send_control(&mut self, message: &[u8]) {
        self.streams[0].sender.push(Author::Library, message);
    }

    /// How much the library may still queue.
    pub(super) fn control_room(&self) -> usize {
        (self.limit + LIBRARY_BYTES / 2).saturating_sub(self.reliable_queued())
    }

    pub(super) fn ordered(&self) -> &Sender {
        &self.streams[0].sender
    }

    pub(super) fn sender(&mut self, channel: Channel) -> &mut Sender {
        &mut self.streams[usize::from(self.lanes[usize::from(channel.0)].stream)].sender
    }

    /// The progress of a channel's large messages: the one going out, and the one coming in.
    pub(super) fn transfers(&self, channel: Channel) -> Result<[Option<Progress>; 2]> {
        let lane = self.lanes.get(usize::from(channel.0)).ok_or(Error::UnknownChannel(channel))?;
        let stream = self.streams.get(usize::from(lane.stream)).filter(|_| lane.delivery.is_reliable());
        Ok(stream.map_or([None; 2], |stream| [stream.sender.progress(), stream.receiver.progress()]))
    }

    pub(super) fn reliable_queued(&self) -> usize {
        self.streams.iter().map(|stream| stream.sender.queued()).sum()
    }

    /// A number that rises whenever reliable data gets through.
    pub(super) fn settled(&self) -> u64 {
        self.streams.iter().map(|stream| stream.sender.settled_segments()).sum()
    }

    pub(super) fn repeat_oldest(&mut self) {
        self.streams.iter_mut().for_each(|stream| stream.sender.repeat_oldest());
    }

    pub(super) fn has_backlog(&self, class: Class) -> bool {
        if self.is_welcoming() {
            return Class::of(self.ordered().backlog()) == Some(class);
        }
        Class::of(self.unreliable.len()) == Some(class) || self.has_reliable_backlog(class)
    }

    fn has_reliable_backlog(&self, class: Class) -> bool {
        self.streams.iter().any(|stream| Class::of(stream.sender.backlog()) == Some(class))
    }

    /// Whether what is unreliable, poses included, has to leave scarce room to a reliable segment. A large one may not
    /// fit beside an ack or another segment, and would never go if the rest took the last of the room in each tick.
    pub(super) fn holds_room(&self, is_scarce: bool) -> bool {
        is_scarce && self.has_reliable_backlog(Class::Prompt)
    }

    /// Fills a packet from the queues of one class, and notes its segments in `sent`. Room `is_scarce` when this is the
    /// last packet that the cap or the window allows.
    pub(super) fn write(&mut self, class: Class, is_scarce: bool, out: &mut Cursor, sent: &mut Sent) {
        let queues = self.streams.len() + 1;
        let first = if class == Class::Bulk { self.next_bulk } else { 0 };
        let empty = out.len();
        for queue in (first..queues).chain(0..first) {
            if queue > 0 && self.is_welcoming() {
                continue;
            }
            if queue == self.streams.len() && self.holds_room(is_scarce) {
                continue;
            }
            let is_first = out.len() == empty;
            match self.streams.get_mut(queue) {
                Some(Stream { channel, sender, .. }) if Class::of(sender.backlog()) == Some(class) => {
                    sender.write(*channel, out, |sequence| sent.load(*channel, sequence));
                }
                None if Class::of(self.unreliable.len()) == Some(class) => self.unreliable.write(out),
                _ => continue,
            }
            if class == Class::Bulk && is_first {
                self.next_bulk = (queue + 1) % queues;
            }
        }
    }

    pub(super) fn on_segment(
        &mut self,
        channel: Channel,
        segment: &Segment,
        listener: &mut impl Listener,
    ) -> Result<(), Malformed> {
        let lane = *self.lane(channel, true)?;
        let ordered = lane.delivery == Delivery::ReliableOrdered;
        self.streams[usize::from(lane.stream)]
            .receiver
            .receive(segment, ordered, &mut |author, bytes| listener.take(Incoming::of(channel, author, bytes)))?;
        // An honest sender counts all of this against its own queue, which has the same limit.
        if self.held() > self.receive_limit { Err(Malformed) } else { Ok(()) }
    }

    /// The reliable bytes that have come, and wait for others.
    pub(super) fn held(&self) -> usize {
        self.streams.iter().map(|stream| stream.receiver.held()).sum()
    }

    #[inline]
    pub(super) fn on_message(
        &mut self,
        (channel, author): (Channel, Author),
        message: &[u8],
        packet: u64,
        listener: &mut impl Listener,
    ) -> Result<(), Malformed> {
        let lane = self.lane(channel, false)?;
        if lane.delivery == Delivery::UnreliableSequenced && packet + 1 < lane.delivered_end {
            return Ok(());
        }
        lane.delivered_end = packet + 1;
        listener.take(Incoming::of(channel, author, message))
    }

    pub(super) fn on_fragment(
        &mut self,
        (channel, author): (Channel, Author),
        fragment: &Fragment,
        packet: u64,
        listener: &mut impl Listener,
    ) -> Result<(), Malformed> {
        self.lane(channel, false)?;
        let Some((message, packet)) = self.reassembly.add(channel, fragment, packet)? else { return Ok(()) };
        let lane = &mut self.lanes[usize::from(channel.0)];
        // Whatever shares a packet with the last fragment was queued after it.
        if lane.delivery == Delivery::UnreliableSequenced && packet < lane.delivered_end {
            return Ok(());
        }
        lane.delivered_end = packet + 1;
        listener.take(Incoming::of(channel, author, message))
    }

    fn lane(&mut self, channel: Channel, reliable: bool) -> Result<&mut Lane, Malformed> {
        let lane = self.lanes.get_mut(usize::from(channel.0));
        lane.filter(|lane| lane.delivery.is_reliable() == reliable).ok_or(Malformed)
    }
}

impl Delivery {
    /// Refuses a message that a channel of this kind cannot carry through a queue of `queue_bytes`.
    #[inline]
    pub(crate) fn check_size(self, size: usize, queue_bytes: usize) -> Result<()> {
        let limit =
            if self.is_reliable() { MAX_MESSAGE_BYTES.min(queue_bytes - PREFIX_BYTES) } else { MAX_UNRELIABLE_BYTES };
        if size > limit { Err(Error::MessageTooLarge { size, limit }) } else { Ok(()) }
    }
}
