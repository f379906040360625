//! Faults that other libraries have shipped.

use super::*;

#[test]
fn five_thousand_spawns_in_a_tick_are_paced_and_other_traffic_goes_on() {
    let mut table = Table::on(Game::simulated(1, link(0.0, 100, 0), config()), 1);
    let (peer, old) = (table.peers[0], table.thing());
    table.begin();
    (0..5000).for_each(|_| _ = table.thing());
    let (mut sent, mut counts) = (0, vec![0]);
    while table.players[0].seen.len() < 5001 {
        table.server().call(old, rpc("shout"), Target::All, &[sent.into()]).unwrap();
        table.server().send(peer, Channel::RELIABLE, &numbered(sent, 16)).unwrap();
        table.tick();
        sent += 1;
        counts.push(table.players[0].seen.len());
        // A one-way trip is three ticks.
        let calls = table.players[0].story.iter().filter(|line| line.starts_with("shout")).count() as u32;
        assert!(calls + 5 >= sent && table.players[0].messages.len() as u32 + 5 >= sent, "{calls} of {sent}");
        assert!(sent < 150, "the spawns took over five seconds");
    }
    assert!(counts.windows(2).all(|two| two[1] - two[0] < 2500), "{counts:?}");
}

#[test]
fn an_rpc_that_names_a_new_entity_finds_it_although_the_first_datagram_is_lost() {
    for name in ["poke", "post", "flash"] {
        let mut table = Table::new(1);
        let (b, mut a) = (table.thing(), None);
        table.begin();
        let call = |table: &mut Table, a: Option<EntityId>| {
            let arguments: Vec<Value> = if name == "post" { vec![1.into(), a.into()] } else { vec![a.into()] };
            table.server().call(b, rpc(name), Target::All, &arguments).unwrap();
        };
        table.losing_a_tick(|table| {
            a = Some(table.thing());
            call(table, a);
        });
        // This one overtakes the spawn's resend.
        call(&mut table, a);
        let (a, story) = (a.unwrap(), table.heard(0));
        assert_eq!(story[0], format!("entered {a}"));
        assert_eq!(story.len(), if name == "flash" { 2 } else { 3 }, "{story:?}");
        assert!(story[1..].iter().all(|line| line.starts_with(name) && line.contains(&a.to_string())), "{story:?}");
    }
}

#[test]
fn a_clients_rpc_on_its_new_entity_waits_for_the_lost_spawn() {
    let mut table = Table::new(1);
    let (plan, peer, mut a) = (table.plan("thing", 0.0), table.peers[0], None);
    table.losing_a_tick(|table| a = table.client(0).spawn(plan).ok());
    let a = a.unwrap();
    table.client(0).call(a, rpc("post"), Target::Server, &[1.into(), a.into()]).unwrap();
    table.settle();
    assert_eq!(table.story, lines!["spawned {a}", "post [1 {a}] from {peer}"]);
}

#[test]
fn two_entities_that_name_each_other_resolve_in_a_late_joiners_first_events() {
    let mut table = Table::new(0);
    let a = table.thing();
    (0..3000).for_each(|_| _ = table.thing());
    let b = table.put(table.plan("thing", 50.0).with(&[(var("friend"), a.into())]));
    table.server().set_variable(a, var("friend"), b).unwrap();
    table.seat();
    table.run_until(|game| game.players[0].seen.contains_key(&a) || game.players[0].seen.contains_key(&b));
    let player = &table.players[0];
    assert!(player.seen.len() < 3002);
    assert_eq!(player.first_values[&a].values().get(1), b.into());
    assert_eq!(player.first_values[&b].values().get(1), a.into());
}

#[test]
fn nothing_of_a_map_comes_while_it_loads_and_all_of_it_comes_after() {
    let mut table = Table::new(1);
    let (peer, config) = (table.peers[0], with(|config: &mut MapConfig| config.name = "cave".into()));
    table.map = table.server().create_map(config).unwrap();
    let map = table.map;
    table.players[0].is_loading = true;
    table.server().enter_map(peer, map).unwrap();
    let things: Vec<_> = (0..50).map(|_| table.thing_of(0)).collect();
    let bytes = table.bytes_for(|table| {
        table.server().set_variable(things[0], var("health"), 7).unwrap();
        table.server().call(things[0], rpc("chat"), Target::All, &["early".into()]).unwrap();
        table.server().send_to_map(map, Channel::RELIABLE, b"missed").unwrap();
    });
    assert_eq!((bytes, table.heard(0)), (0, lines![]));
    assert_eq!(table.client(0).map_config().unwrap().name, "cave");
    assert!(!table.server().peer_info(peer).unwrap().is_ready);

    table.client(0).ready(map).unwrap();
    assert!(table.heard(0).contains(&"chat [early] from -".into()));
    assert!(table.players[0].seen.keys().eq(&things));
    assert_eq!(table.players[0].first_values[&things[0]].value(), 7.into());
}

#[test]
fn every_observer_settles_on_a_lost_final_pose_and_then_traffic_ends() {
    let mut table = Table::new(3);
    let (servers, owned) = (table.thing(), table.thing_of(0));
    table.begin();
    let step = |table: &mut Table, x: f32, speed: f32| {
        let pose = Pose::new(Vec3::X * x, Quat::IDENTITY, Vec3::X * speed);
        table.server().set_pose(servers, pose).unwrap();
        table.client(0).set_pose(owned, pose).unwrap();
    };
    for x in 0..10 {
        step(&mut table, x as f32, 30.0);
        table.tick();
    }
    table.losing_a_tick(|table| step(table, 10.0, 0.0));
    table.settle();
    for player in &table.players[1..] {
        assert_eq!([player.seen[&servers], player.seen[&owned]], [Pose::at(Vec3::X * 10.0); 2]);
    }
    let updates = table.server().stats().pose_updates;
    assert!(table.bytes_for(|table| table.run(ms(5000))) < 8 && table.server().stats().pose_updates == updates);
}

#[test]
fn an_entity_hidden_and_shown_again_has_one_live_copy() {
    for (ticks_between, is_lossy) in [(0, false), (1, false), (1, true), (2, true)] {
        let mut table = Table::new(1);
        let (peer, thing) = (table.peers[0], table.thing());
        table.begin();
        table.sim().set_conditions(if is_lossy { awful() } else { link(0.0, 30, 0) }).unwrap();
        for round in 1..=20 {
            table.server().set_override(peer, thing, Some(false)).unwrap();
            (0..ticks_between).for_each(|_| table.tick());
            table.server().set_override(peer, thing, None).unwrap();
            table.server().set_pose(thing, Pose::at(Vec3::X * round as f32)).unwrap();
            table.tick();
        }
        table.run(ms(4000));
        assert!(ticks_between > 0 || table.heard(0).is_empty());
        table.server().set_pose(thing, Pose::at(Vec3::Y)).unwrap();
        table.server().set_variable(thing, var("health"), 9).unwrap();
        table.run(ms(4000));
        assert_eq!(table.players[0].seen, [(thing, Pose::at(Vec3::Y))].into());
        assert_eq!(table.players[0].story.last().unwrap(), "health 0 > 9");
    }
}

#[test]
fn a_delayed_rpc_to_a_despawned_entity_never_reaches_its_successor() {
    let mut table = Table::new(2);
    let a = table.thing_of(0);
    table.begin();
    table.players[0].net.set_conditions(link(0.0, 400, 0)).unwrap();
    table.client(0).call(a, rpc("shout"), Target::All, &[1.into()]).unwrap();
    table.client(0).call(a, rpc("post"), Target::All, &[1.into(), a.into()]).unwrap();
    table.tick();
    table.server().despawn(a).unwrap();
    table.tick();
    let b = table.thing_of(0);
    assert_eq!(table.heard(1), lines!["left {a}", "entered {b}"]);
    assert_eq!(table.story, ["denied call unknown_entity"; 2]);
}

#[test]
fn a_late_call_from_the_server_never_reaches_the_entity_that_took_the_slot() {
    let mut table = Table::new(1);
    let a = table.thing();
    table.begin();
    table.tick();
    table.sim().set_conditions(link(0.0, 800, 0)).unwrap();
    table.server().call(a, rpc("flash"), Target::All, &[a.into()]).unwrap();
    table.tick();
    table.sim().set_conditions(link(0.0, 30, 0)).unwrap();
    table.server().despawn(a).unwrap();
    table.run(ms(300));
    let b = table.thing();
    assert_eq!(table.heard(0), lines!["left {a}", "entered {b}"]);
    assert_eq!(table.client(0).stats().calls_dropped, 1);
}

#[test]
fn an_rpc_and_a_despawn_in_one_tick_read_the_same_on_the_host_and_on_a_remote_player() {
    let mut table = Table::new(1);
    let map = table.map;
    table.host(map);
    let old = table.thing();
    table.begin();
    let new = table.thing();
    for thing in [old, new] {
        table.server().call(thing, rpc("order"), Target::All, &[]).unwrap();
        table.server().despawn(thing).unwrap();
    }
    let expected = lines!["order [] from -", "left {old}", "entered {new}", "order [] from -", "left {new}"];
    assert_eq!(table.heard(0), expected);
    assert_eq!(table.host_story, expected);
}

#[test]
fn owner_only_variables_reach_the_new_owner_before_its_event_and_the_old_one_no_more() {
    let mut table = Table::new(3);
    let (thing, heir) = (table.thing_of(0), table.peers[1]);
    table.server().set_variable(thing, var("secret"), "first").unwrap();
    table.begin();
    table.server().set_owner(thing, Some(heir)).unwrap();
    table.tick();
    table.server().set_variable(thing, var("secret"), "second").unwrap();
    assert_eq!(table.heard(1), lines!["secret  > first", "owner {heir}", "secret first > second"]);
    assert_eq!(table.heard(0), lines!["secret first > ", "owner {heir}"]);
    assert_eq!(table.heard(2), lines!["owner {heir}"]);
}

#[test]
fn a_message_that_needs_a_packet_to_itself_gets_one_under_a_cap_that_other_traffic_would_fill() {
    for has_poses in [true, false] {
        let mut table = Table::new(1);
        let (things, peer): (Vec<_>, _) = ((0..100).map(|_| table.thing()).collect(), table.peers[0]);
        table.begin();
        table.server().set_bytes_per_second(peer, Some(3000)).unwrap();
        let (mut dice, second) = (Dice(1), Channel(config().channels.len() as u8 - 1));
        for tick in 0..120 {
            table.server().send(peer, Channel::RELIABLE, &[0; 16]).unwrap();
            if has_poses {
                things.iter().for_each(|&it| table.server().set_pose(it, Pose::at(dice.place(20.0))).unwrap());
            } else {
                table.server().send(peer, Channel::UNRELIABLE, &[0; 200]).unwrap();
            }
            if tick == 30 {
                table.server().send(peer, second, &numbered(7, 1168)).unwrap();
            }
            table.tick();
        }
        assert_eq!(table.players[0].numbers(second), [7]);
    }
}
