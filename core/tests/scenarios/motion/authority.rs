//! What the server lets an owner do.

use super::*;

#[test]
fn an_owner_keeps_to_its_speed_or_is_put_back() {
    let mut stage = Stage::new(1, rough(), 1);
    let entity = stage.put("runner", walk(0), Some(0));
    stage.film(entity, 150, |stage, tick| stage.client(0).set_pose(entity, going(tick as f32 / 6.0, 5.0)).unwrap());
    assert!(stage.story.is_empty(), "{:?}", stage.story);

    let start = stage.server().pose(entity).unwrap().position.x;
    stage.film(entity, 90, |stage, _| {
        let x = stage.client(0).pose(entity).unwrap().position.x;
        stage.client(0).set_pose(entity, going(x + 1.0, 0.0)).unwrap();
    });
    stage.run(ms(1000));
    let end = stage.server().pose(entity).unwrap();
    assert!(end.position.x - start < 4.3 * 5.6, "{start} to {end:?}");
    assert_eq!(stage.client(0).pose(entity).unwrap(), end);
    assert!(stage.story[0].starts_with("denied move"));
}

#[test]
fn an_owner_stays_in_its_bounds_and_obeys_a_teleport() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
    let entity = stage.put("walker", walk(0), Some(0));
    let bounds = Bounds { min: Vec3::splat(-2.0), max: Vec3::splat(2.0) };
    stage.server().set_limits(entity, with(|limits: &mut Limits| limits.bounds = Some(bounds))).unwrap();
    let walk_on = |stage: &mut Stage, _| {
        let x = stage.client(0).pose(entity).unwrap().position.x;
        stage.client(0).set_pose(entity, going(x + 0.1, 3.0)).unwrap();
        assert!(stage.server().pose(entity).unwrap().position.x <= 2.001);
    };
    stage.film(entity, 60, walk_on);
    assert!(stage.server().pose(entity).unwrap().position.x > 1.8);

    stage.server().teleport(entity, going(-1.9, 0.0)).unwrap();
    stage.film(entity, 12, walk_on);
    assert!((-1.8..-0.5).contains(&stage.server().pose(entity).unwrap().position.x));
    assert!(stage.server().set_limits(entity, with(|limits: &mut Limits| limits.max_speed = Some(-1.0))).is_err());
}

#[test]
fn an_owner_cannot_carry_a_limited_entity_on_another_that_it_moves() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
    let (runner, cart) = (stage.put("runner", walk(0), Some(0)), stage.put("walker", walk(0), Some(0)));
    let rocket = stage.put("rocket", walk(0), None);
    for parent in [cart, rocket] {
        stage.client(0).set_parent(runner, Some(parent), None).unwrap();
        stage.run(ms(500));
    }
    assert_eq!(stage.story, ["denied parent not_allowed".into(), format!("parent {rocket}")]);
}

#[test]
fn an_owner_that_dates_its_poses_back_is_still_hit() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 2);
    let target = stage.put("walker", walk(0), Some(1));
    stage.server().set_hitboxes(target, &[]).unwrap();
    stage.run(ms(5000));
    stage.film(target, 450, |stage, tick| {
        let long_ago = Time::from_micros(stage.net.now().as_micros() - 1_500_000);
        stage.client(1).set_pose_at(target, walk(tick), long_ago).unwrap();
    });
    let (seen, now) = (stage.look(target).unwrap().pose.position, stage.net.now());
    let viewpoint = stage.client(0).viewpoint(now).unwrap();
    let rewound = stage.server().pose_as_seen(target, viewpoint).unwrap().position;
    assert!(seen.x > 40.0 && rewound.distance(seen) < 0.11, "{rewound} for {seen}");
}
