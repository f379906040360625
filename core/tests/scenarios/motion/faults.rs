//! Faults that other libraries have shipped.

use std::f32::consts::TAU;

use super::*;

#[test]
fn no_pose_lies_between_the_ends_of_a_teleport_whose_update_is_lost_or_merged() {
    for (mode, fate, by_owner) in MODES.into_iter().flat_map(|mode| (0..6).map(move |case| (mode, case % 3, case > 2)))
    {
        let mut stage = Stage::new(1, link(0.0, 30, 0), 2);
        let entity = stage.put("walker", walk(0), by_owner.then_some(1));
        stage.client(0).set_smoothing(entity, Some(Smoothing::new(mode))).unwrap();
        // Three metres sideways is far short of the snap distance.
        let frames = stage.film(entity, 60, |stage, tick| {
            let mut pose = walk(tick);
            pose.position.z = if tick >= 30 { 3.0 } else { 0.0 };
            let conditions = [link(0.0, 30, 0), link(1.0, 30, 0), link(0.0, 63, 0)][if tick == 30 { fate } else { 0 }];
            stage.sim().set_conditions(conditions).unwrap();
            match (by_owner, tick) {
                (false, 30) => stage.server().teleport(entity, pose),
                (false, _) => stage.server().set_pose(entity, pose),
                (true, 30) => stage.client(1).teleport(entity, pose),
                (true, _) => stage.client(1).set_pose(entity, pose),
            }
            .unwrap();
        });
        let mut sides: Vec<_> = frames.iter().map(|frame| (frame.pose.position.z * 100.0).round()).collect();
        sides.dedup();
        assert_eq!(sides, [0.0, 300.0], "{mode:?} {fate} {by_owner}");
        let first = frames.iter().find(|frame| frame.pose.position.z > 1.0).unwrap();
        assert!(first.is_teleport, "{mode:?} {fate} {by_owner}");
    }
}

#[test]
fn an_earlier_owners_poses_are_not_shown_after_a_hand_over() {
    for seed in 0..10 {
        let mut conditions = link(0.05, 80, 40);
        conditions.reordering = 0.2;
        let mut stage = Stage::new(seed, conditions, 2);
        let (entity, owner) = (stage.put("walker", walk(0), Some(1)), stage.peers[1]);
        let (mut taken_at, mut knows) = (0.0, false);
        let frames = stage.film(entity, 120, |stage, tick| {
            // The client owns it but for three ticks. What it sends between losing it and hearing so is off the path.
            knows |= stage.players[1].story.iter().any(|line| line == "owner -");
            let mut pose = walk(tick);
            pose.position.y = if tick >= 40 && !knows { 5.0 } else { 0.0 };
            _ = stage.client(1).set_pose(entity, pose);
            match tick {
                40 => {
                    taken_at = stage.seconds();
                    stage.server().set_owner(entity, None).unwrap();
                }
                43 => stage.server().set_owner(entity, Some(owner)).unwrap(),
                _ => {}
            }
            if (40..43).contains(&tick) {
                stage.server().set_pose(entity, walk(tick)).unwrap();
            }
        });
        assert!(frames.iter().all(|frame| frame.pose.position.y.abs() < 0.01), "seed {seed}");
        assert!(time_of(frames.last().unwrap()) > taken_at && *xs(&frames).last().unwrap() > 9.0, "seed {seed}");
    }
}

#[test]
fn three_turns_about_each_axis_never_reverse_although_the_quaternion_flips() {
    for (axis, kind) in Vec3::AXES.into_iter().flat_map(|axis| [(axis, "walker"), (axis, "tank")]) {
        let mut stage = Stage::new(3, rough(), 1);
        let entity = stage.put(kind, Pose::default(), None);
        let frames = stage.film(entity, 200, |stage, tick| {
            let rotation = Quat::from_axis_angle(axis, tick as f32 * TAU / 60.0);
            let mut pose = Pose::new(Vec3::ZERO, if tick % 2 == 0 { rotation } else { -rotation }, Vec3::ZERO);
            pose.angular_velocity = axis * TAU / 2.0;
            stage.server().set_pose(entity, pose).unwrap();
        });
        let turn = |two: &[Sample]| {
            let change = two[1].pose.rotation * two[0].pose.rotation.inverse();
            2.0 * change.xyz().dot(axis) * change.w.signum()
        };
        let turns: Vec<f32> = frames.windows(2).map(turn).collect();
        assert!(turns.iter().all(|&turn| turn > -1e-4), "{kind} about {axis}: {turns:?}");
        assert!(turns.iter().sum::<f32>() > 3.0 * TAU, "{kind} about {axis}");
    }
}

#[test]
fn motion_resumes_after_a_long_rest_with_no_jump_crawl_or_pause() {
    for by_owner in [false, true] {
        let mut stage = Stage::new(4, link(0.0, 50, 10), 2);
        let entity = stage.put("walker", walk(0), by_owner.then_some(1));
        let put = |stage: &mut Stage, pose| match by_owner {
            true => stage.client(1).set_pose(entity, pose).unwrap(),
            false => stage.server().set_pose(entity, pose).unwrap(),
        };
        let behind = |stage: &mut Stage, frames: &[Sample]| stage.seconds() - time_of(frames.last().unwrap());
        let before = stage.film(entity, 60, |stage, tick| put(stage, walk(tick)));
        let usual = behind(&mut stage, &before);
        let rest = stage.film(entity, 300, |stage, _| put(stage, going(6.0, 0.0)));
        assert!(xs(&rest)[100..].iter().all(|x| (x - 6.0).abs() < 0.002));

        let after = stage.film(entity, 60, |stage, tick| put(stage, walk(61 + tick)));
        assert!((behind(&mut stage, &after) - usual).abs() < 0.06, "{by_owner}");
        let steps = steps(&after);
        let start = steps.iter().position(|&step| step > 0.001).unwrap();
        assert!(((start as u32 * FRAME) as f32 / 1000.0 - usual).abs() < 0.08, "{by_owner}: {start} for {usual}");
        // It has a tick to get up to speed. A frame that a flush displaces is twice as long.
        let steady = |step: &f32| (0.017..0.026).contains(step) || (0.036..0.048).contains(step);
        assert!(steps.iter().all(|step| (-0.001..0.05).contains(step)), "{by_owner}: {steps:?}");
        assert!(steps[start + 5..].iter().all(steady), "{by_owner}: {steps:?}");
    }
}

#[test]
fn the_delay_returns_to_its_target_under_a_slow_server_clock_and_a_stall() {
    let mut stage = Stage::new(5, link(0.0, 50, 10), 1);
    let entity = stage.put("walker", walk(0), None);
    let (sim, start) = (stage.sim().clone(), stage.net.now());
    let (mut events, mut last, mut usual) = (Events::new(), Moment::default(), 0.0);
    // Both sides poll four times in each of the server's ticks, which take 0.1% too long.
    let quarter = std::time::Duration::from_secs_f64(1.001 / 120.0);
    let (stall, hour) = (1800 * RATE, 3600 * RATE);
    for tick in 0..hour {
        let is_stalled = (stall..stall + 3 * RATE).contains(&tick);
        if !is_stalled {
            stage.server().set_pose(entity, going((tick % 2) as f32, 0.0)).unwrap();
            stage.net.flush();
        }
        for _ in 0..4 {
            sim.advance(quarter);
            if !is_stalled {
                stage.net.poll(&mut events, ms(0)).unwrap();
            }
            stage.players[0].net.poll(&mut events, ms(0)).unwrap();
            let time = stage.client(0).server_time(sim.now()).unwrap();
            assert!(time >= last, "the clock ran backwards at tick {tick}");
            last = time;
        }
        stage.players[0].net.flush();
        let shown = stage.look(entity).unwrap().time.as_seconds(RATE);
        let present = (stage.server().tick().0 + 1) as f64 / f64::from(RATE);
        if tick == 10 * RATE {
            usual = present - shown;
        } else if tick > 10 * RATE && !(stall..stall + 10 * RATE).contains(&tick) {
            let stats = stage.client(0).clock_stats(sim.now()).unwrap();
            assert!(stats.delay.abs_diff(stats.target_delay) < ms(10), "{stats:?} at tick {tick}");
            assert!((present - shown - usual).abs() < 0.04, "{} for {usual} at tick {tick}", present - shown);
            assert!((last.as_seconds(RATE) - present).abs() < 0.02, "{last:?} at tick {present}");
        }
    }
    assert!(sim.now().since(start) > ms(3_600_000));
}
