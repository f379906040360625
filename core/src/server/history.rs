//! Where entities were, for those that the game has asked for.

use std::collections::BTreeMap;

use crate::base::EntityId;
use crate::motion::{Hitbox, Key, Times, Track};
use crate::world::{MAX_DEPTH, Marks, Pose, World};

pub(super) struct Past {
    pub(super) hitboxes: Vec<Hitbox>,
    /// The entity's own, and then one for each child pose.
    tracks: Vec<Track>,
    marks: Marks,
    /// The game has asked for it. Otherwise it is kept only as the ancestor of one that it has.
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct History {
    pub(super) pasts: BTreeMap<EntityId, Past>,
    ancestors: Vec<u32>,
}

fn keys(world: &World, index: u32) -> impl Iterator<Item = Key> {
    let (entity, quantiser) = (world.at(index), world.quantiser(world.at(index).kind));
    let (time, parent) =
        (entity.state.time().as_seconds(world.tick_rate), entity.parent.map(|parent| world.at(parent).id));
    let children = quantiser.child_poses(world.extras(index));
    std::iter::once(world.pose(index)).chain(children).map(move |pose| Key { time, pose, parent, era: 0 })
}

impl History {
    pub(super) fn keep(&mut self, world: &World, index: u32) -> &mut Past {
        let past = self.begin(world, index);
        past.is_wanted = true;
        past
    }

    /// Takes the poses of the tick that is being sent, and forgets what is more than `seconds` old.
    pub(super) fn record(&mut self, world: &World, seconds: f64) {
        let rate = f64::from(world.tick_rate);
        self.ancestors.clear();
        self.pasts.retain(|&entity, past| {
            let Ok(index) = world.find(entity) else { return false };
            let (entity, kind) = (world.at(index), &world.definition(index).kind);
            if entity.state.taken == world.tick() {
                let before = std::mem::replace(&mut past.marks, entity.state.marks);
                let is_cut = (before.jumps(), before.frame()) != (past.marks.jumps(), past.marks.frame());
                for (track, key) in past.tracks.iter_mut().zip(keys(world, index)) {
                    track.push(key, is_cut, (rate.recip(), key.time - 3.0 / rate), kind.pose.smoothing.snap_distance);
                    track.forget_before(world.tick().0 as f64 / rate - seconds);
                }
            }
            self.ancestors.extend(world.lineage(index).skip(1).filter(|_| past.is_wanted));
            past.is_wanted || !world.details(index).children.is_empty()
        });
        while let Some(ancestor) = self.ancestors.pop() {
            self.begin(world, ancestor);
        }
    }

    /// An entity's pose in its map as a client was shown it at `times`, but no earlier than `earliest`, and the time
    /// that it was shown at. An entity whose past is not kept has its present pose.
    pub(super) fn map_pose(
        &self,
        world: &World,
        entity: EntityId,
        (times, earliest): (&Times, f64),
    ) -> Option<(Pose, f64)> {
        let shown = |entity: EntityId| {
            let index = world.find(entity).ok()?;
            let (state, kind, rate) =
                (&world.at(index).state, &world.definition(index).kind, f64::from(world.tick_rate));
            let (slack, lag) = ((kind.turn_ticks(world.tick_rate) - 1.0) / rate, f64::from(state.marks.lag()) / rate);
            let time = times.shown(&kind.pose.smoothing, slack, lag).max(earliest);
            let reach = kind.pose.smoothing.max_extrapolation.as_secs_f64();
            let past = self.pasts.get(&entity).map(|past| past.tracks[0].at(time, reach));
            Some((past.or_else(|| keys(world, index).next())?, time))
        };
        let (key, time) = shown(entity)?;
        let ancestors = std::iter::successors(Some(key), |key| Some(shown(key.parent?)?.0)).skip(1).take(MAX_DEPTH);
        Some((ancestors.fold(key.pose, |pose, ancestor| pose.within(&ancestor.pose)), time))
    }

    fn begin(&mut self, world: &World, index: u32) -> &mut Past {
        self.pasts.entry(world.at(index).id).or_insert_with(|| Past {
            hitboxes: Vec::new(),
            tracks: keys(world, index).map(Track::new).collect(),
            marks: world.at(index).state.marks,
            is_wanted: false,
        })
    }
}

impl Past {
    pub(super) fn child_pose(&self, child: usize, time: f64) -> Pose {
        self.tracks[1 + child].at(time, 0.0).pose
    }
}
