//! The check of a resting bot's view against where the other bots really stand.

use rustc_hash::FxHashMap;
use tickwire::{EntityId, MapConfig, Pose, PoseSettings, Tick, Vec3};

/// How a view can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum ViewFault {
    #[error("the server gave the bot no player")]
    NoPlayer,
    #[error("entity {entity} is {distance:.2} m away but not in view")]
    Missing { entity: EntityId, distance: f32 },
    #[error("entity {entity} is in view but {distance:.2} m away")]
    Extra { entity: EntityId, distance: f32 },
    #[error("entity {entity} is seen {error:.3} m from where it stands")]
    Misplaced { entity: EntityId, error: f32 },
    #[error("entity {entity} is seen still moving, or facing the wrong way")]
    NotAtRest { entity: EntityId },
    #[error("two bots saw different poses for entity {entity} at tick {tick}")]
    Disagreement { entity: EntityId, tick: Tick },
}

/// The outcome for one view.
#[derive(Debug, Default)]
pub(super) struct Verdict {
    /// The first fault found.
    pub fault: Option<ViewFault>,
    /// The furthest that another bot is seen from where it stands, in metres.
    pub rest_error: f32,
}

/// The poses at which the bots of one map and one kind stopped, before any quantisation.
pub(super) struct Truth {
    config: MapConfig,
    settings: PoseSettings,
    players: FxHashMap<EntityId, Pose>,
    /// The same players in order of x, so that a view's candidates are one slice.
    by_x: Vec<(EntityId, Vec3)>,
}

impl Truth {
    pub fn new(config: &MapConfig, settings: &PoseSettings, players: impl Iterator<Item = (EntityId, Pose)>) -> Self {
        let players: FxHashMap<_, _> = players.collect();
        let mut by_x: Vec<_> = players.iter().map(|(&entity, pose)| (entity, pose.position)).collect();
        by_x.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        Self { config: config.clone(), settings: settings.clone(), players, by_x }
    }

    /// Judges the view of the bot whose player is `own` and stands at `centre`.
    pub fn judge(&self, own: EntityId, centre: Vec3, view: &FxHashMap<EntityId, Pose>) -> Verdict {
        let radius = self.config.view_radius;
        // An entity enters a view at the radius and leaves it here. In between, it depends on where it came from.
        let reach = radius * (1.0 + self.config.view_margin);
        // The server measures between two quantised positions, so this near an edge either answer is right.
        let slack = 2.0 * self.position_tolerance(centre.abs() + reach);
        let mut verdict = Verdict::default();

        for (&entity, seen) in view.iter().filter(|&(&entity, _)| entity != own) {
            let truth = self.players.get(&entity);
            // Of other players and non-player entities, only the place where they are seen is known.
            let distance = truth.unwrap_or(seen).position.distance(centre);
            if distance > reach + slack {
                verdict.fault.get_or_insert(ViewFault::Extra { entity, distance });
            }
            if let Some(truth) = truth {
                verdict.rest_error = verdict.rest_error.max(seen.position.distance(truth.position));
                verdict.fault = verdict.fault.or(self.compare(entity, seen, truth));
            }
        }

        let first = self.by_x.partition_point(|(_, position)| position.x < centre.x - radius);
        for &(entity, position) in self.by_x[first..].iter().take_while(|(_, position)| position.x <= centre.x + radius)
        {
            let distance = position.distance(centre);
            if distance < radius - slack && entity != own && !view.contains_key(&entity) {
                verdict.fault.get_or_insert(ViewFault::Missing { entity, distance });
            }
        }
        verdict
    }

    fn compare(&self, entity: EntityId, seen: &Pose, truth: &Pose) -> Option<ViewFault> {
        let error = seen.position.distance(truth.position);
        if error > self.position_tolerance(truth.position) {
            return Some(ViewFault::Misplaced { entity, error });
        }
        // The chord between two facings is never longer than the angle, and unlike `acos` it is exact when small.
        let turned = (seen.rotation * Vec3::Z).distance(truth.rotation * Vec3::Z);
        let at_rest = seen.velocity == Vec3::ZERO && turned <= self.settings.rotation_precision.to_radians();
        (!at_rest).then_some(ViewFault::NotAtRest { entity })
    }

    /// Half a step on each of three axes comes to under one step. Far from the origin, `f32` adds its own rounding.
    fn position_tolerance(&self, near: Vec3) -> f32 {
        self.settings.position_precision + 2.0 * f32::EPSILON * near.abs().max_element()
    }
}

#[cfg(test)]
mod tests {
    use tickwire::Quat;

    use super::*;

    const OWN: u64 = 1;
    const NEAR: u64 = 2;
    const EDGE: u64 = 3;
    const FAR: u64 = 4;
    const STRANGER: u64 = 5;

    fn at(x: f32) -> Pose {
        Pose::at(Vec3::X * x)
    }

    /// Judges the view of a bot at the origin that sees 56 m, with other bots at 10 m, at the edge and at 60 m.
    fn judge(view: &[(u64, Pose)]) -> Verdict {
        let with_id = |&(bits, pose): &(u64, Pose)| (EntityId::from_bits(bits), pose);
        let bots = [(OWN, at(0.0)), (NEAR, at(-10.0)), (EDGE, at(55.996)), (FAR, at(60.0))];
        let truth = Truth::new(&MapConfig::default(), &PoseSettings::default(), bots.iter().map(with_id));
        truth.judge(EntityId::from_bits(OWN), Vec3::ZERO, &view.iter().map(with_id).collect())
    }

    #[test]
    fn a_right_view_passes_and_gives_its_rest_error() {
        let verdict = judge(&[(OWN, at(0.0)), (NEAR, at(-10.004))]);
        assert_eq!(verdict.fault, None);
        assert!((verdict.rest_error - 0.004).abs() < 1e-5);
    }

    #[test]
    fn a_bot_at_the_very_edge_may_be_seen_or_not() {
        assert_eq!(judge(&[(NEAR, at(-10.0))]).fault, None);
        assert_eq!(judge(&[(NEAR, at(-10.0)), (EDGE, at(56.0))]).fault, None);
    }

    #[test]
    fn a_near_bot_that_is_not_seen_is_missing() {
        assert_eq!(judge(&[]).fault, Some(ViewFault::Missing { entity: EntityId::from_bits(NEAR), distance: 10.0 }));
    }

    #[test]
    fn a_far_bot_that_lingers_at_its_last_place_is_extra() {
        let fault = judge(&[(NEAR, at(-10.0)), (FAR, at(55.0))]).fault;
        assert_eq!(fault, Some(ViewFault::Extra { entity: EntityId::from_bits(FAR), distance: 60.0 }));
    }

    #[test]
    fn a_stranger_is_welcome_only_within_the_radius_and_its_margin() {
        let fault_at = |x| judge(&[(NEAR, at(-10.0)), (STRANGER, at(x))]).fault;
        assert_eq!([30.0, 57.69].map(fault_at), [None; 2]);
        assert!(matches!(fault_at(57.71), Some(ViewFault::Extra { .. })));
    }

    #[test]
    fn the_margin_excuses_no_bot_that_is_missing_within_the_radius() {
        let entity = EntityId::from_bits(NEAR);
        let fault_at = |x| {
            let truth = Truth::new(&MapConfig::default(), &PoseSettings::default(), [(entity, at(x))].into_iter());
            truth.judge(EntityId::from_bits(OWN), Vec3::ZERO, &FxHashMap::default()).fault
        };
        assert_eq!([55.97, 56.5].map(fault_at), [Some(ViewFault::Missing { entity, distance: 55.97 }), None]);
    }

    #[test]
    fn a_bot_seen_two_steps_from_its_place_is_misplaced() {
        assert!(matches!(judge(&[(NEAR, at(-10.02))]).fault, Some(ViewFault::Misplaced { .. })));
    }

    #[test]
    fn a_lost_final_pose_shows_in_the_velocity_or_the_rotation() {
        let place = Vec3::X * -10.0;
        for seen in
            [Pose::new(place, Quat::IDENTITY, Vec3::Z), Pose::new(place, Quat::from_rotation_y(0.04), Vec3::ZERO)]
        {
            assert!(matches!(judge(&[(NEAR, seen)]).fault, Some(ViewFault::NotAtRest { .. })));
        }
    }
}
