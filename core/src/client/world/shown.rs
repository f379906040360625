//! One entity as it is shown.

use crate::base::{EntityId, Moment};
use crate::client::{PosePair, Sample, Samples};
use crate::motion::{Curve, Key, Playback, Slew, Times, Timing};
use crate::schema::{KindId, Smoothing, SmoothingMode, VariableId};
use crate::world::ChildPose;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Someone else moves it.
    Remote,
    /// The client does, and so it is not sampled. Its one key is its latest pose, at a local time.
    Own,
    /// The client predicts it, and its keys are its predicted ticks.
    Predicted,
}

/// The times of one frame.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) now: f64,
    /// Without one, `times` and `input` are zero.
    pub(super) has_clock: bool,
    pub(super) times: Times,
    /// The time of the inputs that are being made.
    pub(super) input: f64,
    pub(super) tick_rate: u32,
}

pub(super) struct Shown {
    pub(super) entity: EntityId,
    pub(super) kind: KindId,
    pub(super) role: Role,
    pub(super) smoothing: Smoothing,
    pub(super) playback: Playback,
    pub(super) children: Vec<Playback>,
    /// The seconds between its kind's sends, and how much further back its owner's lag has it shown.
    pub(super) interval: f64,
    pub(super) lag: Slew,
    pub(super) curves: Vec<(VariableId, Curve)>,
    /// Its `Entered` event is still held.
    pub(super) is_hidden: bool,
    /// Its era in the last frame.
    pub(super) era: u32,
}

impl Shown {
    #[inline]
    pub(super) fn timing(&self, frame: &Frame) -> Timing {
        let (now, has_clock, tick) = (frame.now, frame.has_clock, f64::from(frame.tick_rate).recip());
        if self.role == Role::Predicted {
            return Timing { now, time: frame.input - tick, has_clock, ahead: 0.0, interval: tick };
        }
        let (slack, lag) = (self.interval - tick, self.lag.at(now));
        let time = frame.times.shown(&self.smoothing, slack, lag);
        Timing {
            now,
            time,
            has_clock,
            ahead: (time - frame.times.arrival + lag + self.interval).max(0.0),
            interval: self.interval,
        }
    }

    /// The server tick whose events are due, in seconds. Its owner's lag does not count, since an event that the server
    /// passes on is as late as the poses are.
    pub(super) fn event_time(&self, frame: &Frame) -> f64 {
        let is_delayed = matches!(self.smoothing.mode, SmoothingMode::Interpolate | SmoothingMode::Custom);
        let slack = self.interval - f64::from(frame.tick_rate).recip();
        if self.role == Role::Remote && is_delayed {
            frame.times.shown(&self.smoothing, slack, 0.0)
        } else {
            f64::INFINITY
        }
    }

    /// A predicted entity is always played back between its ticks.
    #[inline]
    pub(super) fn way(&self) -> Smoothing {
        let mode = if self.role == Role::Predicted { SmoothingMode::Interpolate } else { self.smoothing.mode };
        Smoothing { mode, ..self.smoothing }
    }

    /// The entity's own, and then its child poses'.
    pub(super) fn playbacks(&mut self) -> impl Iterator<Item = &mut Playback> {
        std::iter::once(&mut self.playback).chain(&mut self.children)
    }

    pub(super) fn push(&mut self, keys: &[Key], is_cut: bool, frame: &Frame) {
        let (timing, way) = (self.timing(frame), self.way());
        self.playbacks().zip(keys).for_each(|(playback, &key)| playback.push(key, is_cut, &way, &timing));
    }

    #[inline]
    pub(super) fn sample(&mut self, frame: &Frame, out: &mut Samples) {
        let (timing, way) = (self.timing(frame), self.way());
        let Key { pose, parent, era, .. } = self.playback.sample(&way, &timing);
        let children = (out.children.len() as u32, self.children.len() as u8);
        out.children.extend(self.children.iter().map(|child| {
            let pose = child.sample(&way, &timing).pose;
            ChildPose { position: pose.position, rotation: pose.rotation }
        }));
        let pair = (way.mode == SmoothingMode::Custom).then(|| {
            let (from, to) = self.playback.track.around(timing.time);
            let (to, fraction) = to.unwrap_or((from, 0.0));
            out.pairs.push(PosePair { from: from.pose, to: to.pose, fraction, seconds: (to.time - from.time) as f32 });
            out.pairs.len() as u32 - 1
        });
        let is_latest = matches!(way.mode, SmoothingMode::Direct);
        let time = Moment::from_seconds(
            if is_latest { self.playback.track.last().time } else { timing.time },
            frame.tick_rate,
        );
        let is_teleport = std::mem::replace(&mut self.era, era) != era;
        out.samples.push(Sample { entity: self.entity, parent, pose, time, is_teleport, children, pair });
    }
}
