//! The modes, the parts of a pose, and events that wait for it.

use super::*;

#[test]
fn each_mode_shows_a_walk_at_its_own_delay() {
    let behind = MODES.map(|mode| {
        let mut stage = Stage::new(1, link(0.0, 100, 0), 1);
        let entity = stage.put("walker", walk(0), None);
        stage.client(0).set_smoothing(entity, Some(Smoothing::new(mode))).unwrap();
        let frames = stage.film(entity, 150, |stage, tick| stage.server().set_pose(entity, walk(tick)).unwrap());
        let last = stage.look(entity).unwrap();
        let pair = stage.samples.pair(&last).map(|pair| pair.from.position.lerp(pair.to.position, pair.fraction));
        assert_eq!(pair.is_some_and(|at| at.distance(last.pose.position) < 0.01), mode == SmoothingMode::Custom);
        let pauses = steps(&frames)[200..].iter().filter(|&&step| step < 0.001).count();
        assert_eq!(pauses > 0, mode == SmoothingMode::Direct, "{mode:?}");
        (14.9 - last.pose.position.x) / 3.0
    });
    let [direct, follow, interpolate, predict, custom] = behind;
    assert!(predict.abs() < 0.03 && (0.09..0.14).contains(&direct) && follow > direct + 0.02, "{behind:?}");
    assert!((0.13..0.2).contains(&interpolate) && (custom - interpolate).abs() < 0.01, "{behind:?}");
}

#[test]
fn extrapolation_is_bounded_and_a_far_jump_snaps() {
    let mut stage = Stage::new(1, link(0.0, 30, 0), 1);
    let entity = stage.put("walker", walk(0), None);
    stage.film(entity, 31, |stage, tick| stage.server().set_pose(entity, walk(tick)).unwrap());
    stage.sim().set_conditions(link(1.0, 30, 0)).unwrap();
    let cut = stage.film(entity, 30, |stage, tick| stage.server().set_pose(entity, walk(31 + tick)).unwrap());
    let furthest = xs(&cut).into_iter().fold(0.0, f32::max);
    assert!((3.5..3.8).contains(&furthest), "{furthest}");

    stage.sim().set_conditions(link(0.0, 30, 0)).unwrap();
    let frames = stage.film(entity, 60, |stage, tick| {
        stage.server().set_pose(entity, going(if tick < 30 { 6.0 } else { 30.0 }, 0.0)).unwrap();
    });
    assert!(xs(&frames).iter().all(|x| !(7.0..29.9).contains(x)) && *xs(&frames).last().unwrap() > 29.9);
}

#[test]
fn scale_children_and_variables_are_interpolated_together_whoever_moves_them() {
    for by_owner in [false, true] {
        let mut stage = Stage::new(1, rough(), 2);
        let tank = stage.put("tank", walk(0), by_owner.then_some(1));
        let fuel = stage.schema.variable_id(stage.schema.kind_id("tank").unwrap(), "fuel").unwrap();
        stage.film(tank, 90, |stage, tick| {
            let mut pose = walk(tick);
            pose.scale = Vec3::ONE + pose.position.x;
            let turret = ChildPose::new(Vec3::Y * pose.position.x, Quat::IDENTITY);
            stage.server().set_variable(tank, fuel, pose.position.x).unwrap();
            match by_owner {
                true => stage.client(1).set_pose(tank, pose).and(stage.client(1).set_child_pose(tank, 0, turret)),
                false => stage.server().set_pose(tank, pose).and(stage.server().set_child_pose(tank, 0, turret)),
            }
            .unwrap();
        });
        let (sample, now) = (stage.look(tank).unwrap(), stage.net.now());
        let x = sample.pose.position.x;
        assert!(x > 7.0 && sample.pose.scale.distance(Vec3::new(1.0 + x, 1.0 + x, 1.0)) < 0.05, "{sample:?}");
        assert!((stage.samples.children(&sample)[0].position.y - x).abs() < 0.05);
        let Value::Float(shown) = stage.client(0).sample_variable(now, tank, fuel).unwrap() else { panic!() };
        assert!((shown - x).abs() < 0.15, "{shown} at {x}");
    }
}

#[test]
fn a_flat_pose_costs_less_and_a_threshold_passes_over_small_moves() {
    let bytes = ["walker", "sprite"].map(|kind| {
        let (mut stage, mut dice) = (Stage::new(1, link(0.0, 30, 0), 1), Dice(1));
        let entities: Vec<_> = (0..20).map(|_| stage.put(kind, walk(0), None)).collect();
        let before = stage.server().stats().bytes_sent;
        stage.film(entities[0], 60, |stage, _| {
            for &entity in &entities {
                let at = Vec3::new(dice.within(1.0), dice.within(1.0), dice.within(0.2));
                let pose = Pose::new(
                    at,
                    Quat::from_rotation_z(dice.within(3.0)) * Quat::from_rotation_x(dice.within(0.2)),
                    Vec3::ZERO,
                );
                stage.server().set_pose(entity, pose).unwrap();
            }
        });
        stage.server().set_pose(entities[0], Pose::at(Vec3::ONE)).unwrap();
        assert_eq!(stage.server().pose(entities[0]).unwrap().position.z == 0.0, kind == "sprite");
        stage.server().stats().bytes_sent - before
    });
    assert!(bytes[1] < bytes[0] * 5 / 6, "{bytes:?}");

    let mut stage = Stage::new(1, link(0.0, 30, 0), 1);
    let entity = stage.put("crate", walk(0), None);
    stage.film(entity, 30, |stage, tick| stage.server().set_pose(entity, walk(tick)).unwrap());
    assert!((3..=6).contains(&stage.players[0].moves.len()), "{:?}", stage.players[0].moves);
}

/// How far past the place of each of three events the rocket is shown when the event comes.
fn lateness_of_held_events(mut stage: Stage) -> Vec<f32> {
    let (rocket, kind) = (stage.put("rocket", walk(0), None), stage.schema.kind_id("rocket").unwrap());
    let (burst, part) = (stage.schema.rpc_id(kind, "burst").unwrap(), stage.schema.variable_id(kind, "stage").unwrap());
    let (mut heard, mut x) = (Vec::new(), 0.0);
    stage.players[0].story.clear();
    for tick in 0..120 {
        match tick {
            30 => stage.server().set_variable(rocket, part, 1).unwrap(),
            60 => stage.server().call(rocket, burst, Target::All, &[]).unwrap(),
            90 => stage.server().despawn(rocket).unwrap(),
            _ => {}
        }
        if tick < 90 {
            stage.server().set_pose(rocket, walk(tick)).unwrap();
        }
        while !stage.step() {
            heard.extend(stage.players[0].story.drain(..).map(|line| (line, x)));
            x = stage.look(rocket).map_or(x, |sample| sample.pose.position.x);
        }
    }
    assert_eq!(heard.len(), 3, "{heard:?}");
    assert!(heard.iter().zip(["stage", "burst", "left"]).all(|((line, _), word)| line.starts_with(word)), "{heard:?}");
    heard.iter().zip([3.0, 6.0, 9.0]).map(|((_, x), place)| x - place).collect()
}

#[test]
fn held_events_come_when_the_rocket_is_shown_at_their_tick() {
    let over_seeds =
        |conditions| (0..20).flat_map(move |seed| lateness_of_held_events(Stage::new(seed, conditions, 1)));
    let mut lossless = rough();
    lossless.loss = 0.0;
    let lateness: Vec<_> = over_seeds(lossless).collect();
    assert!(lateness.iter().all(|late| late.abs() < 0.15), "{lateness:?}");
    // An event that is lost comes with its resend, which may be after its tick. None comes early.
    let lateness: Vec<_> = over_seeds(rough()).collect();
    let late = lateness.iter().filter(|&&late| late >= 0.15).count();
    assert!(lateness.iter().all(|&late| late > -0.15) && late <= lateness.len() / 6, "{lateness:?}");
}

#[test]
fn a_wheel_that_makes_most_of_a_turn_each_tick_is_shown_turning_forwards() {
    let mut stage = Stage::new(1, link(0.0, 50, 10), 1);
    let wheel = stage.put("tank", Pose::default(), None);
    let frames = stage.film(wheel, 90, |stage, tick| {
        let mut pose = Pose::new(Vec3::ZERO, Quat::from_rotation_y(tick as f32 * 5.0), Vec3::ZERO);
        pose.angular_velocity = Vec3::Y * 150.0;
        stage.server().set_pose(wheel, pose).unwrap();
    });
    for two in frames[100..].windows(2) {
        let expected = Quat::from_rotation_y(150.0 * (time_of(&two[1]) - time_of(&two[0]))) * two[0].pose.rotation;
        assert!(expected.angle_between(two[1].pose.rotation) < 0.05, "{two:?}");
    }
}
