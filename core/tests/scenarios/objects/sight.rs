//! Who sees what, and what goes first when the link is short.

use super::*;

fn sees<const N: usize>(table: &mut Table, player: usize, entities: [EntityId; N]) -> [bool; N] {
    table.settle();
    entities.map(|entity| table.client(player).sees(entity))
}

#[test]
fn an_entity_that_wavers_at_the_edge_does_not_flicker() {
    let mut table = Table::new(1);
    let thing = table.put(table.plan("thing", 57.0));
    for (x, events) in [(56.5, 0), (55.5, 1), (57.5, 0), (55.5, 0), (58.0, 1), (56.5, 0)] {
        table.server().set_pose(thing, Pose::at(Vec3::X * x)).unwrap();
        assert_eq!(table.heard(0).len(), events, "at {x}");
    }
}

#[test]
fn always_owner_only_groups_and_overrides() {
    let mut table = Table::new(2);
    let [first, second] = table.peers[..] else { panic!() };
    let (sun, far) = (table.put(table.plan("thing", 9000.0)), table.put(table.plan("thing", 9000.0).owned_by(first)));
    let (diary, red) = (table.thing_of(0), table.put(table.plan("thing", 0.0).in_group(7)));
    table.server().set_visibility(sun, Visibility::Always).unwrap();
    table.server().set_visibility(diary, Visibility::Owner).unwrap();
    table.server().switch_group(second, 7, true).unwrap();
    let all = [sun, far, diary, red];
    assert_eq!(
        [sees(&mut table, 0, all), sees(&mut table, 1, all)],
        [[true, true, true, false], [true, false, false, true]]
    );

    for (entity, is_shown) in all.into_iter().zip([false, true, true, false]) {
        table.server().set_override(second, entity, Some(is_shown)).unwrap();
    }
    assert_eq!(
        [sees(&mut table, 0, all), sees(&mut table, 1, all)],
        [[true, true, true, false], [false, true, true, false]]
    );
    all.into_iter().for_each(|entity| table.server().set_override(second, entity, None).unwrap());
    table.server().switch_group(second, 7, false).unwrap();
    assert_eq!(sees(&mut table, 1, all), [true, false, false, false]);

    assert!(matches!(table.client(0).switch_group(7, true), Err(Error::NotAllowed(_))));
    table.server().set_group(red, 3).unwrap();
    table.client(0).switch_group(3, true).unwrap();
    assert_eq!([sees(&mut table, 0, [red]), sees(&mut table, 1, [red])], [[true], [false]]);
}

#[test]
fn nothing_about_a_hidden_entity_reaches_the_peer() {
    let mut table = Table::new(1);
    let (peer, spy) = (table.peers[0], table.put(table.plan("thing", 0.0).in_group(9)));
    let gun = table.put(table.plan("thing", 0.0).child_of(spy));
    let bytes = table.bytes_for(|table| {
        for entity in [spy, gun] {
            table.server().set_pose(entity, Pose::at(Vec3::X)).unwrap();
            table.server().set_variable(entity, var("health"), 1).unwrap();
            table.server().call(entity, rpc("order"), Target::All, &[]).unwrap();
        }
        table.server().set_override(peer, gun, Some(true)).unwrap();
    });
    assert_eq!((bytes, table.heard(0)), (0, lines![]));
    table.server().switch_group(peer, 9, true).unwrap();
    assert_eq!(table.heard(0), lines!["entered {spy}", "entered {gun}"]);

    // A call right after the hiding does not slip through before the flush.
    table.server().switch_group(peer, 9, false).unwrap();
    table.server().call(gun, rpc("order"), Target::All, &[]).unwrap();
    assert_eq!(table.heard(0), lines!["left {gun}", "left {spy}"]);
}

#[test]
fn a_reference_reads_as_none_until_its_entity_is_seen_and_again_after() {
    let mut table = Table::new(1);
    let (holder, near, far) = (table.thing(), table.thing(), table.put(table.plan("thing", 500.0)));
    table.server().set_variable(holder, var("friend"), far).unwrap();
    table.server().set_variable(holder, var("team"), Value::List((&[near.into(), far.into()]).into())).unwrap();
    table.begin();
    assert_eq!(table.client(0).variable(holder, var("friend")).unwrap(), Value::Entity(None));
    table.server().call(holder, rpc("poke"), Target::All, &[far.into()]).unwrap();
    assert_eq!(table.heard(0), ["poke [-] from -"]);

    table.server().set_pose(far, Pose::default()).unwrap();
    assert_eq!(table.heard(0), lines!["entered {far}", "friend - > {far}", "team[1] - > {far}"]);
    table.server().despawn(far).unwrap();
    assert_eq!(table.heard(0), lines!["left {far}", "friend {far} > -", "team[1] {far} > -"]);
}

#[test]
fn a_view_is_centred_on_any_entity_or_point_and_has_a_radius_for_each_kind() {
    let mut table = Table::new(1);
    let (peer, thing) = (table.peers[0], table.schema.kind_id("thing").unwrap());
    let row = [("thing", 0.0), ("thing", 200.0), ("wall", 200.0), ("tower", 400.0), ("thing", 1000.0)];
    let row = row.map(|(kind, x)| table.put(table.plan(kind, x)));
    assert_eq!(sees(&mut table, 0, row), [true, false, false, true, false]);
    table.server().set_view_radius(peer, Some(thing), Some(300.0)).unwrap();
    assert_eq!(sees(&mut table, 0, row), [true, true, false, true, false]);
    table.server().set_view_radius(peer, Some(thing), Some(10.0)).unwrap();
    table.server().set_view_radius(peer, None, Some(300.0)).unwrap();
    assert_eq!(sees(&mut table, 0, row), [true, false, true, true, false]);

    table.server().set_view_centre(peer, Centre::Entity(row[4])).unwrap();
    assert_eq!(sees(&mut table, 0, row), [false, false, false, false, true]);
    table.server().set_pose(row[4], Pose::at(Vec3::X * 205.0)).unwrap();
    assert_eq!(sees(&mut table, 0, row), [false, true, true, true, true]);
    table.server().despawn(row[4]).unwrap();
    assert_eq!(sees(&mut table, 0, row), [false, true, true, true, false]);
    table.server().set_view_centre(peer, Centre::Point(Vec3::X * -200.0)).unwrap();
    assert_eq!(sees(&mut table, 0, row), [false; 5]);
    assert!(table.server().set_view_centre(peer, Centre::Point(Vec3::NAN)).is_err());
}

#[test]
fn what_carries_the_centre_of_a_view_is_in_range_however_large_it_is() {
    let mut table = Table::new(2);
    let (peer, ship) = (table.peers[0], table.put(table.plan("thing", 300.0)));
    let deck = table.put(table.plan("thing", -100.0).child_of(ship));
    let sailor = table.put(table.plan("thing", -100.0).child_of(deck).player_of(peer));
    let all = [ship, deck, sailor];
    assert_eq!([sees(&mut table, 0, all), sees(&mut table, 1, all)], [[true; 3], [false; 3]]);

    table.heard(0);
    table.server().call(ship, rpc("order"), Target::All, &[]).unwrap();
    assert_eq!([table.heard(0).len(), table.heard(1).len()], [1, 0]);

    table.server().set_group(ship, 9).unwrap();
    assert_eq!(sees(&mut table, 0, all), [false; 3], "a group still hides it");
    table.server().set_group(ship, 0).unwrap();
    assert_eq!(sees(&mut table, 0, all), [true; 3]);
    table.server().set_parent(sailor, None, None).unwrap();
    assert_eq!(sees(&mut table, 0, all), [false, false, true]);

    table.heard(0);
    table.server().set_parent(sailor, Some(ship), None).unwrap();
    assert!(table.server().is_visible(peer, ship).unwrap());
    let heard = table.heard(0);
    assert!(heard.contains(&format!("parent {ship}")) && !heard.contains(&format!("left {sailor}")), "{heard:?}");
}

/// A hundred each of near things, far things and far bosses, on a link that carries a fraction of their changes.
fn short_of_bytes() -> (Table, [Vec<EntityId>; 3]) {
    let mut table = Table::new(1);
    let peer = table.peers[0];
    table.server().set_bytes_per_second(peer, Some(8000)).unwrap();
    let [far, bosses, near] = [("thing", 50.0), ("boss", 50.0), ("thing", 1.0)]
        .map(|(kind, x)| (0..100).map(|_| table.put(table.plan(kind, x))).collect());
    (table, [far, bosses, near])
}

#[test]
fn near_and_important_entities_enter_first() {
    let (mut table, sorts) = short_of_bytes();
    table.run_until(|game| game.players[0].seen.len() >= 200);
    let [far, bosses, near] = sorts.map(|sort| sort.iter().filter(|it| table.players[0].seen.contains_key(it)).count());
    assert!(near > far && bosses > far, "{far} far, {bosses} bosses, {near} near");
    table.run_until(|game| game.players[0].seen.len() == 300);
}

#[test]
fn near_and_important_poses_go_more_often_and_none_starves() {
    let ((mut table, sorts), mut dice) = (short_of_bytes(), Dice(1));
    table.run_until(|game| game.players[0].seen.len() == 300);
    for _ in 0..300 {
        for (sort, x) in sorts.iter().zip([50.0, 50.0, 1.0]) {
            sort.iter().for_each(|&it| table.server().set_pose(it, Pose::at(Vec3::X * x + dice.place(1.0))).unwrap());
        }
        table.tick();
    }
    let moves = |entity: &EntityId| table.players[0].moves.iter().filter(|(moved, ..)| moved == entity).count();
    let [far, bosses, near] = sorts.each_ref().map(|sort| sort.iter().map(moves).sum::<usize>());
    assert!(
        near > 2 * far && bosses > 2 * far && far + bosses + near < 300 * 100,
        "{far} far, {bosses} bosses, {near} near"
    );
    assert!(sorts[0].iter().all(|entity| moves(entity) >= 10));
}

#[test]
fn near_variables_go_more_often_and_none_starves() {
    let (mut table, [far, _, near]) = short_of_bytes();
    table.run_until(|game| game.players[0].seen.len() == 300);
    let mut lags = [0, 0];
    for tick in 0..255 {
        far.iter().chain(&near).for_each(|&it| table.server().set_variable(it, var("state"), &[tick; 8][..]).unwrap());
        table.tick();
        for (sort, total) in [&far, &near].into_iter().zip(&mut lags) {
            for &entity in sort {
                let shown =
                    table.client(0).variable(entity, var("state")).unwrap().as_bytes().unwrap().first().copied();
                let lag = usize::from(tick - shown.unwrap_or(0));
                assert!(lag < 90, "{lag} ticks behind");
                *total += lag;
            }
        }
    }
    assert!(lags[0] > lags[1] * 3 / 2, "{lags:?}");
}

#[test]
fn a_group_that_a_client_switched_on_ends_with_its_map() {
    let mut table = Table::new(1);
    let peer = table.peers[0];
    table.client(0).switch_group(3, true).unwrap();
    table.server().switch_group(peer, 2, true).unwrap();
    table.settle();
    table.map = table.server().create_map(MapConfig::default()).unwrap();
    let (map, teams) = (table.map, [2, 3].map(|group| table.put(table.plan("thing", 0.0).in_group(group))));
    table.server().enter_map(peer, map).unwrap();
    assert_eq!(sees(&mut table, 0, teams), [true, false]);
}
