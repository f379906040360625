//! Motion beside the other features: send rates, parents, maps, host mode and schema files.

use super::*;

/// The largest distance of the later frames from a walk that began a tick after `start` seconds.
fn worst_error(frames: &[Sample], start: f32) -> f32 {
    let error = |frame: &Sample| (frame.pose.position.x - 3.0 * (time_of(frame) - start) + 0.1).abs();
    frames[frames.len() / 2..].iter().map(error).fold(0.0, f32::max)
}

#[test]
fn a_slow_kind_and_a_fixed_delay_are_shown_true() {
    for (kind, delays) in [("cloud", 0.2..0.45), ("ghost", 0.33..0.4)] {
        let mut stage = Stage::new(1, rough(), 1);
        let entity = stage.put(kind, walk(0), None);
        let start = stage.seconds();
        let frames = stage.film(entity, 150, |stage, tick| stage.server().set_pose(entity, walk(tick)).unwrap());
        assert!(worst_error(&frames, start) < 0.01, "{kind}");
        let behind = stage.seconds() - time_of(frames.last().unwrap());
        assert!(delays.contains(&behind), "{kind} is {behind} s behind");
    }
}

#[test]
fn a_rider_changes_its_parent_when_it_is_shown_then() {
    let mut stage = Stage::new(1, link(0.0, 50, 10), 1);
    let (horse, rider) = (stage.put("walker", going(5.0, 0.0), None), stage.put("walker", walk(0), None));
    let frames = stage.film(rider, 60, |stage, tick| match tick {
        ..30 => stage.server().set_pose(rider, walk(tick)).unwrap(),
        30 => stage.server().set_parent(rider, Some(horse), Some(Pose::at(Vec3::Y))).unwrap(),
        _ => {}
    });
    let (walking, riding) = frames.split_at(frames.iter().position(|frame| frame.parent == Some(horse)).unwrap());
    assert!(*xs(walking).last().unwrap() > 2.8 && walking.iter().all(|frame| frame.pose.position.y == 0.0));
    assert!(riding.iter().all(|frame| frame.parent == Some(horse) && frame.pose.position.distance(Vec3::Y) < 0.001));
}

#[test]
fn nothing_of_an_old_map_is_sampled_and_the_new_one_is_smooth() {
    let mut stage = Stage::new(1, rough(), 1);
    let (old, peer) = (stage.put("rocket", walk(0), None), stage.peers[0]);
    assert!(!stage.film(old, 30, |stage, tick| stage.server().set_pose(old, walk(tick)).unwrap()).is_empty());
    let map = stage.server().create_map(MapConfig::default()).unwrap();
    stage.server().enter_map(peer, map).unwrap();
    stage.map = map;
    let new = stage.put("rocket", going(0.0, 0.0), None);
    let start = stage.seconds();
    let frames = stage.film(new, 60, |stage, tick| stage.server().set_pose(new, walk(tick)).unwrap());
    assert!(worst_error(&frames, start) < 0.01 && stage.look(old).is_none());
}

#[test]
fn the_hosts_player_samples_too() {
    let mut stage = Stage::new(1, rough(), 0);
    let (map, mut frames) = (stage.map, Vec::new());
    let (host, entity) = (stage.host(map), stage.put("walker", walk(0), None));
    let start = stage.seconds();
    for tick in 0..150 {
        stage.server().set_pose(entity, walk(tick)).unwrap();
        stage.tick();
        let now = stage.net.now();
        stage.game.net[host].sample(now, &mut stage.samples);
        frames.extend(stage.samples.find(entity));
    }
    assert!(worst_error(&frames, start) < 0.01 && *xs(&frames).last().unwrap() > 14.5);
}

#[test]
fn motion_settings_survive_a_file_and_bad_ones_are_named() {
    let schema = Schema::from_toml(include_str!("schema.toml")).unwrap();
    let ghost = schema[schema.kind_id("ghost").unwrap()].pose.smoothing;
    assert_eq!((ghost.mode, ghost.delay, ghost.snap_distance), (SmoothingMode::Custom, Some(ms(300)), 2.0));
    assert_eq!(Schema::from_toml(&schema.to_toml()).unwrap().to_toml(), schema.to_toml());
    for (line, cause) in [
        ("pose = { position_axes = \"xw\" }", "position_axes"),
        ("pose = { delay = 60 }", "delay"),
        ("pose = { follow_rate = nan }", "follow_rate"),
        ("pose = { children = [\"a\", \"a\"] }", "child pose"),
        ("pose = { authority = \"predicted\", position_threshold = 1 }", "thresholds"),
        ("variable = [{ name = \"a\", type = \"u8\", predicted = true }]", "authority"),
        ("variable = [{ name = \"a\", type = \"string(4)\", interpolate = true }]", "interpolated"),
    ] {
        let error = Schema::from_toml(&format!("[[kind]]\nname = \"a\"\n{line}")).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line"), "{error}");
    }
}

#[test]
fn odd_arguments_get_errors_and_leave_the_samples_finite() {
    let mut stage = Stage::new(1, rough(), 1);
    let (hero, other) = (stage.put("hero", walk(0), Some(0)), stage.put("tank", walk(0), None));
    let own = stage.put("tank", walk(0), Some(0));
    stage.film(other, 30, |stage, tick| stage.server().set_pose(other, walk(tick)).unwrap());
    let (now, client) = (stage.net.now(), stage.game.players[0].client());
    assert!(client.record_input(hero, Tick(u64::MAX), &[]).is_err());
    assert!(client.record_input(hero, Tick(999), &[0; 257]).is_err());
    assert!(client.record_input(other, Tick(999), &[]).is_err() && client.teleport(other, walk(0)).is_err());
    assert!(client.set_child_pose(own, 1, ChildPose::default()).is_err());
    assert!(client.set_smoothing(other, Some(with(|it: &mut Smoothing| it.follow_rate = f32::NAN))).is_err());
    for time in [Time::from_micros(0), Time::from_micros(u64::MAX), now] {
        client.set_pose_at(own, walk(time.as_micros() as u32 % 7), time).unwrap();
        client.next_input_tick(time);
        client.sample(time, &mut stage.samples);
        assert!(stage.samples.as_slice().iter().all(|it| it.pose.position.is_finite() && it.pose.rotation.is_finite()));
    }
    let frames = stage.film(other, 60, |stage, tick| stage.server().set_pose(other, walk(30 + tick)).unwrap());
    assert!((7.5..9.0).contains(xs(&frames).last().unwrap()));
}

#[test]
fn an_entity_keeps_its_size_when_it_is_attached_and_an_owner_samples_what_it_wrote() {
    let mut stage = Stage::new(1, link(0.0, 30, 0), 1);
    let large = with(|pose: &mut Pose| pose.scale = Vec3::new(2.0, 2.0, 1.0));
    let (parent, child) = (stage.put("tank", large, None), stage.put("tank", walk(0), None));
    stage.server().set_parent(child, Some(parent), None).unwrap();
    assert!(stage.server().pose(child).unwrap().scale.distance(Vec3::new(0.5, 0.5, 1.0)) < 0.001);

    let (rocket, kind) = (stage.put("rocket", walk(0), Some(0)), stage.schema.kind_id("rocket").unwrap());
    let thrust = stage.schema.variable_id(kind, "thrust").unwrap();
    stage.run(ms(500));
    stage.look(rocket).unwrap();
    stage.client(0).set_variable(rocket, thrust, 9).unwrap();
    for _ in 0..2 {
        stage.run(ms(500));
        let now = stage.net.now();
        assert_eq!(stage.client(0).sample_variable(now, rocket, thrust).unwrap(), Value::Int(9));
        stage.server().set_owner(rocket, None).unwrap();
    }
}

#[test]
fn running_the_virtual_clock_out_hangs_nothing() {
    let mut stage = Stage::new(1, rough(), 1);
    let entity = stage.put("walker", walk(0), None);
    stage.sim().advance(std::time::Duration::MAX);
    (0..3).for_each(|_| _ = stage.step());
    assert!(stage.look(entity).is_none_or(|sample| sample.pose.position.is_finite()));
    assert_eq!(stage.net.now().as_micros(), u64::MAX / 2);
}
