//! Events and their payloads, in two buffers that are reused from poll to poll.

use std::ops::Range;

/// A payload buffer that a large message has grown is cut back to this.
const IDLE_CAPACITY: usize = 1 << 20;

/// An event type that is stored without its payload, and gets it back when it is read.
pub(crate) trait Carries: Copy {
    type Loaded<'a>;

    fn load(self, payload: &[u8]) -> Self::Loaded<'_>;
}

pub(crate) struct EventQueue<Source, Event> {
    events: Vec<(Source, Event, Range<usize>)>,
    payloads: Vec<u8>,
}

impl<Source, Event> Default for EventQueue<Source, Event> {
    fn default() -> Self {
        Self { events: Vec::new(), payloads: Vec::new() }
    }
}

impl<Source: Copy, Event: Carries> EventQueue<Source, Event> {
    #[inline]
    pub(crate) fn push(&mut self, source: Source, event: Event) {
        self.events.push((source, event, 0..0));
    }

    #[inline]
    pub(crate) fn push_with(&mut self, source: Source, event: Event, payload: &[u8]) {
        let start = self.payloads.len();
        self.payloads.extend_from_slice(payload);
        self.events.push((source, event, start..self.payloads.len()));
    }

    /// Lets `build` append the payload.
    pub(crate) fn push_built(&mut self, source: Source, event: Event, build: impl FnOnce(&mut Vec<u8>)) {
        let start = self.payloads.len();
        build(&mut self.payloads);
        self.events.push((source, event, start..self.payloads.len()));
    }

    /// Takes back all but the first `len`.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.events.truncate(len);
    }

    /// Moves those from the `first` on to the end of `other`.
    pub(crate) fn move_tail(&mut self, first: usize, other: &mut Self) {
        for (source, event, payload) in self.events.drain(first..) {
            other.push_with(source, event, &self.payloads[payload]);
        }
    }

    /// Each event apart from its payload.
    pub(crate) fn stored(&self) -> impl Iterator<Item = (Event, &[u8])> {
        self.events.iter().map(|(_, event, payload)| (*event, &self.payloads[payload.clone()]))
    }

    /// Moves all of `other` to the end.
    pub(crate) fn append(&mut self, other: &mut Self) {
        for (source, event, payload) in other.events.drain(..) {
            self.push_with(source, event, &other.payloads[payload]);
        }
        other.payloads.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }

    pub(crate) fn clear(&mut self) {
        if self.payloads.capacity() > 4 * IDLE_CAPACITY.max(self.payloads.len()) {
            self.payloads = Vec::with_capacity(IDLE_CAPACITY);
        }
        self.events.clear();
        self.payloads.clear();
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Source, Event::Loaded<'_>)> {
        self.iter_from(0)
    }

    pub(crate) fn iter_from(&self, first: usize) -> impl Iterator<Item = (Source, Event::Loaded<'_>)> {
        self.events[first..]
            .iter()
            .map(|(source, event, payload)| (*source, event.load(&self.payloads[payload.clone()])))
    }
}
