//! Predicted characters and spawns.

use super::*;

/// The game's own step, the same on both sides, except that only the server knows of a wall.
fn advance(pose: Pose, input: &[u8], wall: f32) -> Pose {
    Pose::at(Vec3::X * (pose.position.x + 0.1 * f32::from(input[0] as i8)).min(wall))
}

fn apply(client: &mut Client, hero: EntityId, tick: Tick, input: &[u8]) -> Result<()> {
    client.set_pose(hero, advance(client.pose(hero)?, input, f32::MAX))?;
    client.record_input(hero, tick, input)
}

fn predict(client: &mut Client, now: Time, hero: EntityId, input: &[u8], correction: &mut Correction) -> Result<()> {
    if client.take_correction(hero, correction)? {
        for (tick, input) in correction.inputs() {
            apply(client, hero, tick, input)?;
        }
    }
    while let Some(tick) = client.next_input_tick(now) {
        apply(client, hero, tick, input)?;
    }
    Ok(())
}

fn simulate(server: &mut Server, inputs: &mut Inputs, wall: f32) -> Result<()> {
    server.take_inputs(inputs);
    for input in inputs.iter().filter(|input| input.data.len() == 1) {
        server.set_pose(input.entity, advance(server.pose(input.entity)?, input.data, wall))?;
    }
    Ok(())
}

fn play(stage: &mut Stage, hero: EntityId, ticks: u32, input: u8, wall: f32) -> Vec<Sample> {
    let (mut inputs, mut correction) = (Inputs::new(), Correction::new());
    stage.film(hero, ticks, |stage, _| {
        let now = stage.players[0].net.now();
        predict(stage.client(0), now, hero, &[input], &mut correction).unwrap();
        simulate(stage.server(), &mut inputs, wall).unwrap();
    })
}

fn corrections(stage: &mut Stage) -> u64 {
    stage.client(0).stats().corrections
}

fn walks_into_a_wall(mut stage: Stage) {
    let hero = stage.put("hero", Pose::default(), Some(0));
    play(&mut stage, hero, 20, 0, 3.0);
    let pushing = play(&mut stage, hero, 60, 1, 3.0);
    assert!(xs(&pushing).iter().any(|&x| x > 3.02), "the client did not run ahead");
    assert!(corrections(&mut stage) > 0 && stage.players[0].log.contains(&"mispredicted".into()));
    play(&mut stage, hero, 45, 0, 3.0);
    let (count, settled) = (corrections(&mut stage), play(&mut stage, hero, 15, 0, 3.0));
    assert!(xs(&settled).iter().all(|x| (x - 3.0).abs() < 0.015), "{:?}", xs(&settled));
    assert!((stage.server().pose(hero).unwrap().position.x - 3.0).abs() < 0.001);
    assert_eq!(corrections(&mut stage), count);
}

#[test]
fn a_character_that_walks_into_a_wall_known_only_to_the_server_is_corrected_and_settles() {
    (0..10).for_each(|seed| walks_into_a_wall(Stage::new(seed, rough(), 1)));
    walks_into_a_wall(Stage::on(|config| Game::real("127.0.0.1:0", true, config), 1));
}

#[test]
fn corrections_get_through_a_cap_that_poses_use_up() {
    let mut stage = Stage::new(1, link(0.0, 20, 0), 1);
    let (hero, peer) = (stage.put("hero", Pose::default(), Some(0)), stage.peers[0]);
    let crowd: Vec<_> = (0..100).map(|_| stage.put("walker", Pose::default(), None)).collect();
    stage.server().set_bytes_per_second(peer, Some(3000)).unwrap();
    let mut dice = Dice(1);
    let mut stir = |stage: &mut Stage| {
        for _ in 0..60 {
            crowd.iter().for_each(|&it| stage.server().set_pose(it, Pose::at(dice.place(5.0))).unwrap());
            stage.tick();
        }
    };
    stir(&mut stage);
    apply(stage.client(0), hero, Tick(2), &[10]).unwrap();
    stir(&mut stage);
    assert_eq!(stage.client(0).pose(hero).unwrap().position, Vec3::ZERO);
}

#[test]
fn a_character_that_is_moved_before_the_clock_is_set_is_shown_there_by_a_client_older_than_its_server() {
    let other = Channel(ServerConfig::default().channels.len() as u8);
    let had_no_clock = |&seed: &u64| {
        let start = |mut config: ServerConfig| {
            config.channels.push(Delivery::ReliableOrdered);
            Game::simulated(seed, link(0.3, 20, 0), config)
        };
        let mut stage = Stage::on(start, 0);
        stage.sim().advance(ms(3_600_000));
        let (address, map) = (stage.address.clone(), stage.map);
        stage.dial_at(&address, over(TransportChoice::Udp));
        stage.run_until(|game| game.server().peer_count() == 1);
        let peer = stage.server().peers().next().unwrap();
        stage.peers.push(peer);
        // If the first tick's packet is lost, these keep the next from setting the clock.
        stage.server().set_bytes_per_second(peer, Some(3000)).unwrap();
        (0..70).for_each(|_| stage.server().send(peer, other, &[0; 100]).unwrap());
        stage.server().enter_map(peer, map).unwrap();
        let hero = stage.put("hero", Pose::default(), Some(0));
        stage.look(hero);
        let now = stage.net.now();
        let has_clock = stage.client(0).server_time(now).is_some();
        stage.server().set_pose(hero, Pose::at(Vec3::X)).unwrap();
        stage.run(ms(15_000));
        assert_eq!(stage.look(hero).unwrap().pose.position, Vec3::X, "with seed {seed}");
        !has_clock
    };
    assert!((0..20).filter(had_no_clock).count() > 0);
}

#[test]
fn a_last_input_for_a_tick_that_the_server_has_passed_is_undone() {
    let mut stage = Stage::new(1, link(0.0, 20, 0), 1);
    let hero = stage.put("hero", Pose::default(), Some(0));
    stage.run(ms(1000));
    apply(stage.client(0), hero, Tick(2), &[10]).unwrap();
    stage.run(ms(500));
    assert_eq!(stage.client(0).pose(hero).unwrap().position, Vec3::ZERO);
}

#[test]
fn an_input_moves_the_character_at_once_and_a_free_walk_needs_no_correction() {
    let mut stage = Stage::new(1, link(0.0, 100, 0), 1);
    let hero = stage.put("hero", Pose::default(), Some(0));
    play(&mut stage, hero, 60, 0, 99.0);
    play(&mut stage, hero, 2, 1, 99.0);
    assert!(stage.client(0).pose(hero).unwrap().position.x > 0.05);
    assert_eq!(stage.server().pose(hero).unwrap().position.x, 0.0);
    play(&mut stage, hero, 200, 1, 99.0);
    let lead = stage.client(0).pose(hero).unwrap().position.x - stage.server().pose(hero).unwrap().position.x;
    assert!((0.3..0.9).contains(&lead), "the client is {lead} m ahead");
    assert_eq!(corrections(&mut stage), 0);
}

#[test]
fn a_correction_is_blended_in_and_restores_predicted_variables() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
    let hero = stage.put("hero", Pose::default(), Some(0));
    let stamina = stage.schema.variable_id(stage.schema.kind_id("hero").unwrap(), "stamina").unwrap();
    play(&mut stage, hero, 30, 0, 99.0);
    stage.client(0).set_variable(hero, stamina, 7).unwrap();
    play(&mut stage, hero, 30, 0, 99.0);
    assert_eq!(stage.client(0).variable(hero, stamina).unwrap(), Value::Int(0));

    stage.server().set_pose(hero, going(1.0, 0.0)).unwrap();
    let frames = play(&mut stage, hero, 45, 0, 99.0);
    assert!(steps(&frames).iter().all(|step| (-0.001..0.2).contains(step)), "{:?}", steps(&frames));
    assert!((xs(&frames).last().unwrap() - 1.0).abs() < 0.01);
}

#[test]
fn sending_more_inputs_gains_no_speed() {
    let mut stage = Stage::new(1, link(0.0, 30, 0), 1);
    let hero = stage.put("hero", Pose::default(), Some(0));
    let (mut inputs, first) = (Inputs::new(), stage.server().tick().0);
    stage.film(hero, 30, |stage, tick| {
        for extra in 0..3 {
            _ = apply(stage.client(0), hero, Tick(first + 3 + 3 * u64::from(tick) + extra), &[1]);
        }
        simulate(stage.server(), &mut inputs, 99.0).unwrap();
        simulate(stage.server(), &mut inputs, 99.0).unwrap();
    });
    let x = stage.server().pose(hero).unwrap().position.x;
    assert!((2.0..=3.0).contains(&x), "{x}");
}

#[test]
fn the_servers_entity_takes_over_a_predicted_spawn_with_no_duplicate_and_no_jump() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
    stage.run(ms(1000));
    let (plan, peer, map) = (stage.plan("rocket", walk(0)), stage.peers[0], stage.map);
    let rocket = stage.client(0).predict_spawn(plan).unwrap();
    let frames = stage.film(rocket, 60, |stage, tick| {
        if !stage.players[0].log.contains(&"takenover".into()) {
            stage.client(0).set_pose(rocket, walk(tick)).unwrap();
        }
        if tick == 2 {
            assert_eq!(stage.server().spawn(map, plan.replacing(peer, rocket)).unwrap(), rocket);
        } else if tick > 2 {
            stage.server().set_pose(rocket, walk(tick - 2)).unwrap();
        }
    });
    assert_eq!(stage.players[0].story, [format!("entered {rocket}")]);
    assert!(stage.players[0].log.contains(&"takenover".into()));
    assert!(steps(&frames).iter().all(|step| (-0.03..0.15).contains(step)), "{:?}", steps(&frames));
    assert!(*xs(&frames).last().unwrap() > 5.0);
    assert!(stage.server().spawn(map, plan.replacing(peer, rocket)).is_err());
}

#[test]
fn a_predicted_spawn_that_is_refused_or_ignored_is_removed() {
    for is_refused in [true, false] {
        let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
        let (plan, peer) = (stage.plan("rocket", walk(0)), stage.peers[0]);
        let rocket = stage.client(0).predict_spawn(plan).unwrap();
        if is_refused {
            stage.server().refuse_prediction(peer, rocket).unwrap();
        }
        let waited = stage.run_until(|game| game.players[0].story.contains(&format!("left {rocket}")));
        assert_eq!(waited < ms(500), is_refused);
        assert!(waited < ms(2500) && stage.players[0].story[1].starts_with("denied spawn"));
    }
}

#[test]
fn boarding_a_vehicle_is_a_correction_that_is_announced() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
    let (hero, boat) = (stage.put("hero", Pose::default(), Some(0)), stage.put("rocket", going(2.0, 0.0), None));
    play(&mut stage, hero, 60, 0, 99.0);
    stage.players[0].log.clear();
    stage.server().set_parent(hero, Some(boat), None).unwrap();
    let frames = play(&mut stage, hero, 30, 0, 99.0);
    assert!(stage.players[0].log.contains(&"mispredicted".into()));
    let last = frames.last().unwrap();
    assert!(last.parent == Some(boat) && (last.pose.position.x + 2.0).abs() < 0.01, "{last:?}");
    assert!(stage.client(0).record_input(hero, Tick(100_000), &[0]).is_err());
}

#[test]
fn a_predicted_spawn_that_its_client_goes_on_moving_is_not_put_back() {
    let mut stage = Stage::new(1, link(0.0, 50, 0), 1);
    let (peer, map) = (stage.peers[0], stage.map);
    let plan = stage.plan("walker", walk(0)).owned_by(peer);
    let ball = stage.client(0).predict_spawn(plan).unwrap();
    stage.client(0).set_pose(ball, going(1.0, 0.0)).unwrap();
    stage.server().spawn(map, plan.replacing(peer, ball)).unwrap();
    stage.run(ms(500));
    assert!(stage.players[0].log.contains(&"takenover".into()) && stage.players[0].moves.is_empty());
    assert_eq!(stage.server().pose(ball).unwrap().position, Vec3::X);
}
