//! Keeping the poses that smoothing needs. It follows the client's own events, and costs nothing until it is used.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::LocalWorld;
use super::shown::{Frame, Role, Shown};
use crate::base::{EntityId, Moment, Result, Viewpoint};
use crate::client::{ClientEvent, Samples};
use crate::motion::{Curve, Key, Playback, Slew, Times};
use crate::schema::{Smoothing, Value, VariableId, Writer};

/// How fast an entity's time drifts when its owner's lag changes.
const LAG_SLEW: f64 = 0.2;
/// A frame that is older than this is no longer what the client sees.
const FRAME_LIFE: f64 = 0.25;
/// The most entities whose memory is kept for the next that come into view.
const MAX_SPARE: usize = 1024;

#[derive(Default)]
pub(super) struct Stage {
    pub(super) is_active: bool,
    shown: Vec<Shown>,
    places: FxHashMap<EntityId, usize>,
    /// Those that have left, each for one of the same kind to take over.
    spare: Vec<Shown>,
    /// The local time and the times of the last frame.
    sampled: Option<(f64, Times)>,
    /// An entity's latest pose and child poses, while they are being taken over.
    keys: Vec<Key>,
}

impl Stage {
    pub(super) fn new(is_active: bool) -> Self {
        Self { is_active, ..Self::default() }
    }

    pub(super) fn get(&self, entity: EntityId) -> Option<&Shown> {
        self.places.get(&entity).map(|&place| &self.shown[place])
    }

    pub(super) fn get_mut(&mut self, entity: EntityId) -> Option<&mut Shown> {
        self.places.get(&entity).map(|&place| &mut self.shown[place])
    }

    pub(super) fn remove(&mut self, entity: EntityId) {
        let Some(place) = self.places.remove(&entity) else { return };
        let gone = self.shown.swap_remove(place);
        self.spare.extend((self.spare.len() < MAX_SPARE).then_some(gone));
        self.places.extend(self.shown.get(place).map(|moved| (moved.entity, place)));
    }
}

impl LocalWorld {
    pub(in crate::client) fn sample(&mut self, now: f64, out: &mut Samples) {
        self.activate();
        let frame = self.frame(now);
        self.stage.sampled = Some((now, frame.times));
        for shown in self.stage.shown.iter_mut().filter(|shown| shown.role != Role::Own && !shown.is_hidden) {
            shown.sample(&frame, out);
        }
    }

    pub(in crate::client) fn sample_variable(
        &self,
        now: f64,
        entity: EntityId,
        id: VariableId,
    ) -> Option<Value<'static>> {
        // What the client writes itself raises no event, and so is not on the curve.
        let is_own = self.schema[id].writer == Writer::Owner && self.owned(entity).is_ok();
        let shown = self.stage.get(entity).filter(|shown| shown.role == Role::Remote && !is_own)?;
        shown
            .curves
            .iter()
            .find(|(other, _)| *other == id)
            .map(|(_, curve)| curve.at(shown.event_time(&self.frame(now))))
    }

    pub(in crate::client) fn viewpoint(&self, now: f64) -> Viewpoint {
        let sampled = self.stage.sampled.filter(|&(at, _)| (now - at).abs() < FRAME_LIFE).map(|(_, times)| times);
        if self.clock.is_set() {
            sampled.unwrap_or_else(|| self.clock.times(now)).viewpoint(self.tick_rate)
        } else {
            Viewpoint::default()
        }
    }

    pub(in crate::client) fn set_smoothing(&mut self, entity: EntityId, smoothing: Option<Smoothing>) -> Result<()> {
        let smoothing = smoothing.unwrap_or(self.definition(self.get(entity)?).kind.pose.smoothing);
        smoothing.validate()?;
        self.activate();
        self.stage.get_mut(entity).into_iter().for_each(|shown| shown.smoothing = smoothing);
        Ok(())
    }

    pub(super) fn frame(&self, now: f64) -> Frame {
        // Before the first tick has set the clock, entities are shown as they came.
        let known = self.clock.is_set().then(|| (self.clock.times(now), self.input_clock.time(now, &self.clock)));
        let (times, input) = known.unwrap_or_default();
        Frame { now, has_clock: known.is_some(), times, input, tick_rate: self.tick_rate }
    }

    /// Takes up what an event says of an entity.
    pub(super) fn follow(&mut self, event: ClientEvent, frame: &Frame) {
        match event {
            ClientEvent::Entered { entity, .. } => self.begin_showing(entity),
            ClientEvent::Moved { entity, is_teleport, .. } => self.show_latest(entity, is_teleport, frame),
            ClientEvent::ParentChanged { entity, .. } => self.show_latest(entity, true, frame),
            ClientEvent::TakenOver { entity } => self.review_role(entity, f32::INFINITY, frame),
            ClientEvent::OwnerChanged { entity, .. } | ClientEvent::Denied { entity: Some(entity), .. } => {
                let snap = self.stage.get(entity).map_or(0.0, |shown| shown.smoothing.snap_distance);
                self.review_role(entity, snap, frame);
                if matches!(event, ClientEvent::OwnerChanged { previous_owner, .. } if previous_owner == Some(self.peer))
                {
                    let curves = self.curves(entity);
                    self.stage.get_mut(entity).into_iter().zip([curves]).for_each(|(it, curves)| it.curves = curves);
                }
            }
            ClientEvent::Changed { entity, variable, new, tick, .. } => {
                let Some(shown) = self.stage.get_mut(entity) else { return };
                let (time, played) = (Moment::from(tick).as_seconds(frame.tick_rate), shown.event_time(frame));
                let curve = shown.curves.iter_mut().find(|(other, _)| *other == variable);
                curve.into_iter().for_each(|(_, curve)| curve.push((time, new), shown.interval, played));
            }
            _ => {}
        }
    }

    /// The client has set an entity's pose, as of the local time `at`.
    pub(super) fn note_own_pose(&mut self, entity: EntityId, at: f64) {
        if self.stage.is_active && self.role(entity) == Some(Role::Own) {
            self.with_latest(entity, Some(at), |shown, keys, _| {
                shown.role = Role::Own;
                shown
                    .playbacks()
                    .zip(keys)
                    .for_each(|(playback, &key)| playback.track.reset(Key { era: playback.track.last().era, ..key }));
            });
        }
    }

    /// The client has predicted an entity's pose at a time. A correction's replay ends here too, with the pose `before`.
    pub(super) fn show_prediction(&mut self, entity: EntityId, time: f64, is_cut: bool, before: Option<Option<Key>>) {
        let frame = self.frame(self.now);
        self.with_latest(entity, Some(time), |shown, keys, _| {
            let Some(before) = before.filter(|_| !is_cut) else { return shown.push(keys, is_cut, &frame) };
            let (timing, way) = (shown.timing(&frame), shown.way());
            for (place, (playback, &key)) in shown.playbacks().zip(keys).enumerate() {
                let (was, before) = (playback.sample(&way, &timing), before.filter(|_| place == 0).unwrap_or(key));
                playback.restart(&[before, key], (Some(&was), way.snap_distance), &way, &timing);
            }
        });
    }

    fn activate(&mut self) {
        if !std::mem::replace(&mut self.stage.is_active, true) {
            self.entities.ids().collect::<Vec<_>>().into_iter().for_each(|entity| self.begin_showing(entity));
        }
    }

    fn role(&self, entity: EntityId) -> Option<Role> {
        Some(match self.get(entity).ok()? {
            replica if replica.prediction.is_some() => Role::Predicted,
            replica if replica.is_local() || replica.epoch != 0 || self.steering.get(entity).is_some() => Role::Own,
            _ => Role::Remote,
        })
    }

    /// Fills the stage's keys, and returns the owner's lag in seconds. With no `time`, it is that of the server's pose.
    fn gather_keys(&mut self, entity: EntityId, time: Option<f64>) -> Option<f64> {
        let (mut keys, replica) = (std::mem::take(&mut self.stage.keys), self.recent(entity).ok()?);
        let state = replica.slot.and_then(|slot| self.mirror.slot(slot)).map(|slot| slot.state);
        let servers = state.map_or(replica.tick.into(), |state| state.time()).as_seconds(self.tick_rate);
        let ((pose, extras), quantiser) = (self.stance(entity, replica), &self.quantisers[replica.kind.index()]);
        let poses = std::iter::once(quantiser.restore_all(&pose, extras)).chain(quantiser.child_poses(extras));
        keys.clear();
        keys.extend(poses.map(|pose| Key { time: time.unwrap_or(servers), pose, parent: replica.parent, era: 0 }));
        self.stage.keys = keys;
        Some(f64::from(state.map_or(0, |state| state.marks.lag())) / f64::from(self.tick_rate))
    }

    fn with_latest(&mut self, entity: EntityId, time: Option<f64>, act: impl FnOnce(&mut Shown, &[Key], f64)) {
        let Some(&place) = self.stage.places.get(&entity) else { return };
        if let Some(lag) = self.gather_keys(entity, time) {
            act(&mut self.stage.shown[place], &self.stage.keys, lag);
        }
    }

    fn begin_showing(&mut self, entity: EntityId) {
        let role = self.role(entity).unwrap_or(Role::Remote);
        let Some(lag) = self.gather_keys(entity, (role == Role::Own).then_some(self.now)) else { return };
        let Some(replica) = self.entities.recent(entity) else { return };
        let (definition, Stage { keys, spare, .. }) =
            (&self.schema.definitions()[replica.kind.index()], &mut self.stage);
        let (playback, children, curves) = match spare.iter().rposition(|it| it.kind == replica.kind) {
            Some(place) => {
                let mut old = spare.swap_remove(place);
                old.playbacks().zip(&*keys).for_each(|(playback, &key)| playback.renew(key));
                old.curves.iter_mut().for_each(|(id, curve)| curve.renew(replica.variables.0[id.index()].value()));
                (old.playback, old.children, old.curves)
            }
            None => {
                (Playback::new(keys[0]), keys[1..].iter().copied().map(Playback::new).collect(), self.curves(entity))
            }
        };
        let shown = Shown {
            entity,
            kind: replica.kind,
            role,
            smoothing: definition.kind.pose.smoothing,
            playback,
            children,
            interval: definition.kind.send_interval(self.tick_rate) / f64::from(self.tick_rate),
            lag: Slew::at_rest(lag),
            curves,
            is_hidden: false,
            era: 0,
        };
        self.stage.remove(entity);
        self.stage.places.insert(entity, self.stage.shown.len());
        self.stage.shown.push(shown);
    }

    /// A curve that rests at its present value, for each of an entity's interpolated variables.
    fn curves(&self, entity: EntityId) -> Vec<(VariableId, Curve)> {
        let Ok(replica) = self.recent(entity) else { return Vec::new() };
        let variables = (0..).zip(self.definition(replica).variables.iter().zip(&replica.variables.0));
        let curves = variables.filter(|(_, (variable, _))| variable.interpolate);
        curves.map(|(index, (_, cell))| (VariableId::new(replica.kind, index), Curve::new(cell.value()))).collect()
    }

    fn show_latest(&mut self, entity: EntityId, is_cut: bool, frame: &Frame) {
        match self.stage.get(entity).map(|shown| (shown.role, shown.smoothing.snap_distance)) {
            Some((Role::Remote, _)) => self.with_latest(entity, None, |shown, keys, lag| {
                // While an entity rests it looks the same at any time, so its time can jump.
                let last = shown.playback.track.last();
                if last.pose.velocity == Vec3::ZERO
                    && keys[0].time - last.time > 0.5 + shown.lag.target() + 4.0 * shown.interval
                {
                    shown.lag = Slew::at_rest(lag);
                } else if shown.lag.target() != lag {
                    shown.lag.aim(frame.now, lag, LAG_SLEW);
                }
                shown.push(keys, is_cut, frame);
            }),
            Some((role, _)) if Some(role) == self.role(entity) && role == Role::Predicted => {
                self.show_prediction(entity, frame.input, is_cut, None);
            }
            Some((_, snap)) => {
                self.review_role(entity, if is_cut { 0.0 } else { snap }, frame);
                self.note_own_pose(entity, frame.now);
            }
            None => {}
        }
    }

    /// Takes up who moves an entity now. What is shown goes on from where it was, unless that is `snap` metres away.
    fn review_role(&mut self, entity: EntityId, snap: f32, frame: &Frame) {
        let Some(role) = self.role(entity).filter(|&role| self.stage.get(entity).is_some_and(|it| it.role != role))
        else {
            return;
        };
        if role == Role::Own {
            return self.note_own_pose(entity, frame.now);
        }
        self.with_latest(entity, None, |shown, keys, lag| {
            let (before, old_way, old_role) = (shown.timing(frame), shown.way(), shown.role);
            (shown.role, shown.lag) = (role, Slew::at_rest(lag));
            let (timing, way) = (shown.timing(frame), shown.way());
            for (playback, &key) in shown.playbacks().zip(keys) {
                let was = if old_role == Role::Own {
                    playback.track.at(frame.now, FRAME_LIFE / 2.0)
                } else {
                    playback.sample(&old_way, &before)
                };
                playback.restart(&[key], (Some(&was).filter(|_| snap > 0.0), snap), &way, &timing);
            }
        });
    }
}
