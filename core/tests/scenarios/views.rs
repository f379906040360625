//! Maps, views and poses.

use std::collections::{BTreeMap, BTreeSet};

use tickwire::*;

use crate::game::*;

/// A map with one player at the origin.
fn solo(conditions: Conditions, config: MapConfig) -> (Game, PeerId, MapId, EntityId) {
    solo_in(Game::simulated(1, conditions, ServerConfig::default()), config)
}

fn solo_in(mut game: Game, config: MapConfig) -> (Game, PeerId, MapId, EntityId) {
    let peer = game.join(over(TransportChoice::Udp));
    let map = game.server().create_map(config).unwrap();
    let own = game.server().enter(peer, map, Pose::default());
    game.run_until(|game| game.players[0].seen.contains_key(&own));
    (game, peer, map, own)
}

fn wander(pose: Pose, dice: &mut Dice) -> Pose {
    let velocity = (pose.velocity + dice.place(3.0)).clamp_length_max(40.0);
    let turn = Quat::from_scaled_axis(dice.place(0.2) + Vec3::Y * 0.1);
    Pose::new((pose.position + velocity / 30.0).clamp_length_max(100.0), turn * pose.rotation, velocity)
}

#[test]
fn every_view_ends_equal_to_the_servers_at_twenty_percent_loss() {
    for seed in 0..100 {
        let (mut game, mut dice) = (Game::simulated(seed, awful(), ServerConfig::default()), Dice(seed));
        let sharp = with(|config: &mut MapConfig| config.view_margin = 0.0);
        let maps = [(); 2].map(|()| game.server().create_map(sharp.clone()).unwrap());
        let peers = [TransportChoice::Udp, TransportChoice::Udp, TransportChoice::Tcp].map(|way| game.join(over(way)));
        // With a crowd the server shares baselines between peers, which is another way through the encoder.
        for _ in 0..if seed % 10 == 0 { 64 } else { 0 } {
            game.dial_at(&game.address.clone(), ClientConfig::default());
        }
        game.run_until(|game| game.server().peer_count() == game.players.len());
        let (mut npcs, mut truth) = (Vec::new(), BTreeMap::new());
        for tick in 0..150 {
            let server = &mut game.net[game.id];
            for _ in 0..if tick == 0 { 150 } else { dice.below(3) } {
                npcs.push(server.npc(maps[dice.below(8) / 7], Pose::at(dice.place(70.0))));
            }
            if dice.below(2) == 0 {
                server.despawn(npcs.swap_remove(dice.below(npcs.len()))).unwrap();
            }
            for &npc in npcs.iter().filter(|npc| (npc.to_bits() + tick / 40) % 3 != 0) {
                server.set_pose(npc, wander(server.pose(npc).unwrap(), &mut dice)).unwrap();
            }
            for (peer, player) in peers.into_iter().zip(&mut game.players) {
                let info = server.peer_info(peer).unwrap();
                match (info.map.and(info.player), dice.below(100)) {
                    (None, _) | (_, 0) => _ = server.enter(peer, maps[dice.below(4) / 3], Pose::default()),
                    (_, 1) if tick < 149 => server.leave_map(peer).unwrap(),
                    (Some(own), 2) => server.set_pose(own, Pose::at(dice.place(50.0))).unwrap(),
                    _ => {}
                }
                let client = player.client();
                if let Some((own, Ok(pose))) = client.player().map(|own| (own, client.pose(own))) {
                    client.set_pose(own, wander(pose, &mut dice)).unwrap();
                }
            }
            let flushed = Tick(server.tick().0 + 1);
            truth.extend(npcs.iter().map(|&npc| ((npc, flushed), server.pose(npc).unwrap())));
            game.tick();
        }
        game.run(ms(6000));

        for (place, peer) in peers.into_iter().enumerate() {
            assert!(game.view_is_true(place), "seed {seed}, player {place}");
            let (server, player) = (&game.net[game.id], &game.players[place]);
            let position = |entity| server.pose(entity).unwrap().position;
            let centre = position(server.peer_info(peer).unwrap().player.unwrap());
            let all = server.entities(player.net[player.id].map().unwrap()).unwrap();
            let near: BTreeSet<_> = all.filter(|&entity| position(entity).distance(centre) <= 56.0).collect();
            assert!(near.iter().eq(player.seen.keys()), "seed {seed}, player {place}");

            let checked =
                player.moves.iter().filter_map(|(entity, tick, pose)| Some((truth.get(&(*entity, *tick))?, pose)));
            assert!(checked.inspect(|(truth, pose)| assert_eq!(truth, pose, "seed {seed}")).count() > 100);
        }
    }
}

#[test]
fn an_entity_enters_moves_and_leaves() {
    let (mut game, _, map, _) = solo(link(0.0, 10, 0), MapConfig::default());
    let npc = game.server().npc(map, Pose::at(Vec3::X * 57.0));
    for x in [57.0, 55.0, 50.004, 60.0] {
        game.server().set_pose(npc, Pose::at(Vec3::X * x)).unwrap();
        game.run(ms(200));
    }
    let player = &game.players[0];
    assert_eq!(player.log, ["connected", "map entered", "entered", "entered", "left"]);
    assert_eq!(player.moves.iter().map(|(.., pose)| pose.position).collect::<Vec<_>>(), [Vec3::X * 50.0]);
}

#[test]
fn a_peers_moves_reach_others_and_are_not_echoed() {
    let (mut game, _, map, own) = solo(link(0.0, 30, 0), MapConfig::default());
    let watcher = game.join(ClientConfig::default());
    let theirs = game.server().enter(watcher, map, Pose::default());
    game.run(ms(300));
    for step in 1..=30 {
        game.players[0].client().set_pose(own, Pose::at(Vec3::Z * step as f32)).unwrap();
        game.tick();
    }
    game.run(ms(300));
    assert_eq!(game.players[0].client().stats().pose_updates, 0);
    assert_eq!(game.players[1].moves.len(), 30);
    assert_eq!(game.players[1].seen[&own].position, Vec3::Z * 30.0);
    assert!(matches!(game.players[0].client().set_pose(theirs, Pose::default()), Err(Error::NotOwner(_))));

    game.players[0].client().disconnect();
    game.run(ms(300));
    assert!(game.players[1].seen.keys().eq([&theirs]));
    assert!(game.server().pose(own).is_err());
}

#[test]
fn the_server_moving_a_player_beats_the_owners_moves_in_flight() {
    let (mut game, _, _, own) = solo(link(0.0, 100, 0), MapConfig::default());
    for tick in 0..60 {
        let client = game.players[0].client();
        client.set_pose(own, Pose::at(client.pose(own).unwrap().position + Vec3::X * 0.1)).unwrap();
        if tick == 20 {
            game.server().set_pose(own, Pose::at(Vec3::X * 500.0)).unwrap();
        }
        game.tick();
        assert!(tick < 20 || game.server().pose(own).unwrap().position.x >= 500.0);
    }
    assert_eq!(game.players[0].moves.len(), 1);
    assert!(game.server().pose(own).unwrap().position.x > 502.0);
}

#[test]
fn a_lost_final_pose_is_made_good_and_then_costs_nothing() {
    let (mut game, _, map, _) = solo(link(0.0, 30, 0), MapConfig::default());
    let npc = game.server().npc(map, Pose::default());
    game.run(ms(300));
    game.sim().set_conditions(link(1.0, 30, 0)).unwrap();
    game.server().set_pose(npc, Pose::at(Vec3::ONE)).unwrap();
    game.run(ms(1500));
    game.sim().set_conditions(link(0.0, 30, 0)).unwrap();
    game.run(ms(500));
    assert_eq!(game.players[0].seen[&npc].position, Vec3::ONE);

    let before = game.server().stats();
    for _ in 0..300 {
        game.server().set_pose(npc, Pose::at(Vec3::ONE)).unwrap();
        game.tick();
    }
    let after = game.server().stats();
    assert_eq!(after.pose_updates, before.pose_updates);
    assert!(after.bytes_sent - before.bytes_sent < 10 * 60, "more than keep-alives was sent");
}

#[test]
fn entities_that_have_long_been_at_rest_are_still_found_moved_and_despawned() {
    let (mut game, _, map, own) = solo(Conditions::default(), MapConfig::default());
    let row: Vec<_> = (0..500).map(|x| game.server().npc(map, Pose::at(Vec3::X * x as f32 * 10.0))).collect();
    game.run(ms(4000));
    game.players[0].client().set_pose(own, Pose::at(Vec3::X * 3000.0)).unwrap();
    game.server().despawn(row[300]).unwrap();
    game.server().set_pose(row[0], Pose::at(Vec3::X * 3001.0)).unwrap();
    game.server().set_pose(row[301], Pose::default()).unwrap();
    game.run(ms(200));
    let expected: BTreeSet<_> = [0, 295, 296, 297, 298, 299, 302, 303, 304, 305].map(|x| row[x]).into();
    assert!(game.players[0].seen.keys().filter(|&&entity| entity != own).eq(&expected));
}

#[test]
fn a_view_too_large_for_the_link_still_updates_every_entity() {
    let (mut game, _, map, _) = solo(link(0.05, 100, 0), MapConfig::default());
    let mut dice = Dice(1);
    let npcs: Vec<_> = (0..8000).map(|_| game.server().npc(map, Pose::default())).collect();
    game.run_until(|game| game.players[0].seen.len() == 8001);
    for _ in 0..45 {
        npcs.iter().for_each(|&npc| game.server().set_pose(npc, Pose::at(dice.place(30.0))).unwrap());
        game.tick();
    }
    let moved: BTreeSet<_> = game.players[0].moves.iter().map(|(entity, ..)| entity).collect();
    assert_eq!(moved.len(), 8000);
    game.run_until(|game| game.view_is_true(0));
}

#[test]
fn poses_keep_their_kinds_precision_and_bad_ones_are_refused() {
    let mut kind = Kind::new("fine");
    (kind.pose.position_precision, kind.pose.rotation_precision) = (0.001, 0.1);
    let server = with(|config: &mut ServerConfig| _ = config.schema.add_kind(kind).unwrap());
    let config = with(|config: &mut MapConfig| {
        config.bounds = Some(Bounds { min: Vec3::splat(-50.0), max: Vec3::splat(50.0) });
    });
    let (mut game, _, map, own) = solo_in(Game::simulated(1, Conditions::default(), server), config.clone());
    assert_eq!(game.players[0].client().map_config(), Some(&config));
    let pose =
        Pose::new(Vec3::new(1.2344, -7.0, 3.3), Quat::from_scaled_axis(Vec3::new(1.0, 2.0, -0.5)), Vec3::X * 5.0);
    let npc = game.server().npc(map, pose);
    game.run(ms(100));
    let seen = game.players[0].seen[&npc];
    assert!(seen.position.abs_diff_eq(pose.position, 0.0005) && seen.velocity.abs_diff_eq(pose.velocity, 0.015));
    assert!(2.0 * (seen.rotation.inverse() * pose.rotation).xyz().length() < 0.1f32.to_radians());

    for bad in [Pose::at(Vec3::NAN), Pose::at(Vec3::X * 51.0), Pose::new(Vec3::ZERO, Quat::NAN, Vec3::ZERO)] {
        assert!(matches!(game.server().set_pose(npc, bad), Err(Error::InvalidPose(_))));
        assert!(matches!(game.players[0].client().set_pose(own, bad), Err(Error::InvalidPose(_))));
    }
}

#[test]
fn leaving_a_map_empties_the_view_first() {
    let (mut game, peer, map, _) = solo(link(0.0, 10, 0), MapConfig::default());
    game.server().npc(map, Pose::default());
    game.run(ms(100));
    game.server().leave_map(peer).unwrap();
    game.run(ms(100));
    assert_eq!(game.players[0].log[4..], ["left", "left", "map left"]);
    assert_eq!(game.server().entities(map).unwrap().count(), 2);
}
