//! What a run comes to.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tickwire::Vec3;

use super::path::{Shown, Trace};
use super::scene::{ONE_WAY, Record};
use crate::report::percentile;

/// A backward step does not count within this many seconds of a bounce.
const BOUNCE_MARGIN: f64 = 0.2;

/// The figures of one mode.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub error_p99_m: f64,
    pub relayed_error_p99_m: f64,
    pub backward_steps: u32,
    pub added_delay_ms: f64,
    pub corrected_share: f64,
    pub hit_share: f64,
    pub uncompensated_hit_share: f64,
}

impl Figures {
    pub fn of(Record { served, relayed, avatar, tally, shots }: &Record) -> Result<Self> {
        ensure!(tally.input_ticks > 0 && tally.shots > 0, "the client made no input, or fired no shot");
        let frames = || served.iter().flat_map(|trace| &trace.frames);
        let delay = frames().map(|shown| shown.now - shown.render_time).sum::<f64>() / frames().count() as f64;
        let share = |part, whole| f64::from(part) / f64::from(whole);
        Ok(Self {
            error_p99_m: error_p99(served)?,
            relayed_error_p99_m: error_p99(relayed)?,
            backward_steps: served.iter().chain(relayed).chain([avatar]).map(backward_steps).sum::<Result<_>>()?,
            added_delay_ms: 1000.0 * (delay - ONE_WAY.as_secs_f64()),
            corrected_share: share(tally.corrections, tally.input_ticks),
            hit_share: share(shots.compensated, tally.shots),
            uncompensated_hit_share: share(shots.uncompensated, tally.shots),
        })
    }

    /// The worse of the two for each figure.
    pub fn worse(self, other: Self) -> Self {
        Self {
            error_p99_m: self.error_p99_m.max(other.error_p99_m),
            relayed_error_p99_m: self.relayed_error_p99_m.max(other.relayed_error_p99_m),
            backward_steps: self.backward_steps.max(other.backward_steps),
            added_delay_ms: self.added_delay_ms.max(other.added_delay_ms),
            corrected_share: self.corrected_share.max(other.corrected_share),
            hit_share: self.hit_share.min(other.hit_share),
            uncompensated_hit_share: self.uncompensated_hit_share.min(other.uncompensated_hit_share),
        }
    }
}

fn truth(trace: &Trace, shown: &Shown) -> Result<(Vec3, Vec3)> {
    trace.truth.at(shown.render_time).context("an entity was shown at a time outside its life")
}

fn error_p99(traces: &[Trace]) -> Result<f64> {
    let frames = traces.iter().flat_map(|trace| trace.frames.iter().map(move |shown| (trace, shown)));
    let errors = frames.map(|(trace, shown)| Ok(f64::from(truth(trace, shown)?.0.distance(shown.position))));
    Ok(percentile(&mut errors.collect::<Result<Vec<_>>>()?, 99))
}

fn backward_steps(trace: &Trace) -> Result<u32> {
    let steps = trace.frames.iter().zip(&trace.frames[1..]).map(|(before, shown)| {
        let is_backward = (shown.position - before.position).dot(truth(trace, shown)?.1) < 0.0;
        let is_excused = trace.truth.bounces.iter().any(|(time, _)| (time - shown.render_time).abs() <= BOUNCE_MARGIN);
        Ok(u32::from(is_backward && !is_excused))
    });
    steps.sum()
}

#[cfg(test)]
mod tests {
    use tickwire::{Pose, Quat};

    use super::*;
    use crate::motion::path::TruePath;

    /// It goes along x at 1 m/s, and bounces back between 2.0 and 2.1 s. Each frame is a time and an x.
    fn trace(frames: &[(f64, f32)]) -> Trace {
        let mut truth = TruePath::default();
        for time in (0..40).map(|tick| f64::from(tick) / 10.0) {
            let (x, speed) = if time <= 2.0 { (time, 1.0) } else { (4.0 - time, -1.0) };
            truth.push(time, Pose::new(Vec3::X * x as f32, Quat::IDENTITY, Vec3::X * speed));
        }
        let frames = frames.iter().map(|&(time, x)| Shown { now: time, render_time: time, position: Vec3::X * x });
        Trace { truth, frames: frames.collect() }
    }

    #[test]
    fn a_backward_step_counts_unless_it_is_near_a_bounce() {
        let frames = [(1.0, 1.0), (1.1, 0.999), (1.2, 0.999), (1.8, 1.8), (1.9, 1.7), (2.2, 1.8), (2.3, 1.9)];
        assert_eq!(backward_steps(&trace(&frames)).unwrap(), 2);
    }

    #[test]
    fn the_error_is_from_the_true_position_between_ticks() {
        assert!((error_p99(&[trace(&[(0.55, 0.55), (1.05, 1.3)])]).unwrap() - 0.25).abs() < 1e-6);
        assert!(error_p99(&[trace(&[(5.0, 0.0)])]).is_err());
    }
}
