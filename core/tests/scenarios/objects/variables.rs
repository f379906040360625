//! Variables: their events, what they cost, and the three ways to keep them in step.

use super::*;
use crate::story::text;

#[test]
fn a_change_raises_one_event_with_both_values_and_a_late_joiner_starts_from_the_last() {
    let mut table = Table::new(1);
    let thing = table.thing();
    table.begin();
    for health in [10, 20, 20] {
        table.server().set_variable(thing, var("health"), health).unwrap();
        table.tick();
    }
    assert_eq!(table.heard(0), ["health 0 > 10", "health 10 > 20"]);
    table.seat();
    assert_eq!(table.heard(1), lines!["entered {thing}"]);
    assert_eq!(table.players[1].first_values[&thing].value(), 20.into());
}

#[test]
fn the_last_write_comes_before_a_kick_a_ban_a_close_or_the_notice_of_a_drain() {
    let endings: [fn(&mut Server, PeerId); 4] = [
        |server, peer| server.kick(peer, "").unwrap(),
        |server, peer| server.ban_address(server.peer_stats(peer).unwrap().address.ip(), ""),
        |server, _| server.close(),
        |server, _| server.drain(ms(0), "").unwrap(),
    ];
    for end in endings {
        let mut table = Table::new(1);
        let (thing, peer) = (table.thing(), table.peers[0]);
        table.begin();
        table.server().set_variable(thing, var("health"), 10).unwrap();
        end(table.server(), peer);
        assert_eq!(table.heard(0)[0], "health 0 > 10");
    }
}

#[test]
fn the_last_write_comes_before_a_peer_or_its_entity_leaves_the_map() {
    let partings: [fn(&mut Server, PeerId, EntityId, MapId); 3] = [
        |server, peer, _, other| server.enter_map(peer, other).unwrap(),
        |server, peer, _, _| server.leave_map(peer).unwrap(),
        |server, _, carrier, other| server.move_entity(carrier, other, Pose::default()).unwrap(),
    ];
    for part in partings {
        let mut table = Table::new(1);
        let (carrier, thing, peer) = (table.thing(), table.thing(), table.peers[0]);
        let other = table.server().create_map(MapConfig::default()).unwrap();
        table.server().set_parent(thing, Some(carrier), None).unwrap();
        table.begin();
        table.server().set_variable(carrier, var("health"), 10).unwrap();
        table.server().set_variable(thing, var("health"), 10).unwrap();
        part(table.server(), peer, carrier, other);
        assert_eq!(table.heard(0)[..2], ["health 0 > 10"; 2]);
    }
}

#[test]
fn a_slow_peers_backlog_of_writes_holds_up_neither_its_next_map_nor_the_notice_of_a_drain() {
    for is_drain in [false, true] {
        let mut table = Table::new(1);
        let (things, peer): (Vec<_>, _) = ((0..500).map(|_| table.thing()).collect(), table.peers[0]);
        let other = table.server().create_map(MapConfig::default()).unwrap();
        table.begin();
        table.server().set_bytes_per_second(peer, Some(32_000)).unwrap();
        for thing in things {
            table.server().set_variable(thing, var("state"), Value::from(&[7u8; 2000][..])).unwrap();
        }
        if is_drain { table.server().drain(ms(60_000), "") } else { table.server().enter_map(peer, other) }.unwrap();
        table.run(ms(4000));
        let has_notice = table.players[0].story.iter().any(|line| line == "draining");
        assert_eq!((has_notice, table.client(0).map() == Some(other)), (is_drain, !is_drain));
    }
}

#[test]
fn an_owner_writes_only_its_own_variables_and_is_not_echoed() {
    let mut table = Table::new(2);
    let thing = table.thing_of(0);
    table.begin();
    assert!(matches!(table.client(0).set_variable(thing, var("health"), 1), Err(Error::NotAllowed(_))));
    assert!(matches!(table.client(1).set_variable(thing, var("colour"), 1), Err(Error::NotOwner(_))));
    table.client(0).set_variable(thing, var("colour"), 7).unwrap();
    assert_eq!((table.heard(0), table.heard(1)), (lines![], lines!["colour 0 > 7"]));

    // The server steps in while a write is on its way.
    table.client(0).set_variable(thing, var("colour"), 8).unwrap();
    table.tick();
    table.server().set_variable(thing, var("colour"), 9).unwrap();
    table.settle();
    assert!((0..2).all(|player| table.client(player).variable(thing, var("colour")).unwrap() == 9.into()));
}

#[test]
fn a_list_and_a_dictionary_tell_of_each_item() {
    let mut table = Table::new(2);
    let (thing, bag, scores) = (table.thing_of(0), var("bag"), var("scores"));
    let filler: Vec<Value> = (100..110).map(Value::from).collect();
    table.server().set_variable(thing, bag, Value::List((&filler).into())).unwrap();
    table.begin();
    for edit in [Edit::Push(1.into()), Edit::Insert(0, 2.into()), Edit::Put(1.into(), 3.into()), Edit::Remove(0.into())]
    {
        table.client(0).edit_variable(thing, bag, edit).unwrap();
    }
    let expected = ["bag[10] - > 1", "bag[0] - > 2", "bag[1] 100 > 3", "bag[0] 2 > -"];
    assert_eq!(table.heard(1), expected);
    assert_eq!(table.story, expected);

    let put = |key: &'static str, value: i32| Edit::Put(key.into(), value.into());
    for edit in [put("b", 1), put("a", 2), put("b", 3), Edit::Remove("z".into()), Edit::Remove("a".into()), Edit::Clear]
    {
        table.server().edit_variable(thing, scores, edit).unwrap();
        table.tick();
    }
    let expected = ["scores[b] - > 1", "scores[a] - > 2", "scores[b] 1 > 3", "scores[a] 2 > -", "scores[b] 3 > -"];
    assert_eq!(table.heard(1), expected);
    assert_eq!(table.client(1).item(thing, bag, 10).unwrap(), Some(1.into()));
    assert_eq!(table.client(1).item(thing, scores, "b").unwrap(), None);
    for edit in
        [Edit::Insert(12, 1.into()), Edit::Remove((-1).into()), Edit::Push("x".into()), Edit::Push(70_000.into())]
    {
        assert!(matches!(table.server().edit_variable(thing, bag, edit), Err(Error::InvalidValue(_))), "{edit:?}");
    }
}

#[test]
fn lists_dictionaries_and_bytes_send_only_what_changed() {
    let mut table = Table::new(1);
    let thing = table.thing();
    let mut items: Vec<Value> = (0..1000).map(Value::from).collect();
    let keys: Vec<_> = (0..1000).map(|key| key.to_string()).collect();
    let mut pairs: Vec<Value> = keys.iter().flat_map(|key| [key.as_str().into(), 5.into()]).collect();
    let mut state = [7; 2000];
    let set = |table: &mut Table, items: &Vec<Value>, pairs: &Vec<Value>, state: &[u8]| {
        table.server().set_variable(thing, var("bag"), Value::List(items.into())).unwrap();
        table.server().set_variable(thing, var("scores"), Value::Dictionary(pairs.into())).unwrap();
        table.server().set_variable(thing, var("state"), state).unwrap();
    };
    assert!(table.bytes_for(|table| set(table, &items, &pairs, &state)) > 8000);
    items.remove(3);
    (pairs[1001], state[1500]) = (6.into(), 8);
    let bytes = table.bytes_for(|table| set(table, &items, &pairs, &state));
    assert!(bytes < 32, "{bytes}");
    assert_eq!(table.bytes_for(|table| set(table, &items, &pairs, &state)), 0);
    for name in ["bag", "scores", "state"] {
        let servers = ValueBuf::from(table.server().variable(thing, var(name)).unwrap());
        assert_eq!(table.client(0).variable(thing, var(name)).unwrap(), servers.value());
    }
}

#[test]
fn a_peer_that_was_away_gets_the_final_list_and_not_its_history() {
    let mut table = Table::new(1);
    let (thing, peer) = (table.thing(), table.peers[0]);
    table.begin();
    table.players[0].frozen = true;
    for number in 0..30_000 {
        table.server().edit_variable(thing, var("bag"), Edit::Push(number.into())).unwrap();
        if number >= 3 {
            table.server().edit_variable(thing, var("bag"), Edit::Remove(0.into())).unwrap();
        }
        if number % 100 == 0 {
            table.tick();
        }
    }
    assert!(table.server().peer_stats(peer).unwrap().queued_bytes < 4000);
    table.players[0].frozen = false;
    table.run(ms(3000));
    assert_eq!(text(table.client(0).variable(thing, var("bag")).unwrap()), "[29997 29998 29999]");
}

#[test]
fn the_variables_of_one_entity_have_a_bound() {
    let mut config = ServerConfig::default();
    let kind = config.schema.add_kind(Kind::new("heavy")).unwrap();
    let ids = ["a", "b", "c"]
        .map(|name| config.schema.add_variable(kind, Variable::new(name, Type::Bytes(100_000))).unwrap());
    let mut game = Game::simulated(1, link(0.02, 30, 0), config);
    let (peer, map) = (game.join(ClientConfig::default()), game.server().create_map(MapConfig::default()).unwrap());
    let entity = game.server().enter(peer, map, Pose::default());
    let outcomes = ids.map(|id| game.server().set_variable(entity, id, &[1; 100_000][..]));
    assert!(matches!(outcomes, [Ok(()), Ok(()), Err(Error::LimitReached { .. })]));
    game.run_until(|game| game.players[0].seen.len() == 1);
    assert_eq!(game.players[0].client().variable(entity, ids[1]).unwrap().as_bytes().unwrap().len(), 100_000);
}

#[test]
fn off_is_sent_once_with_the_spawn() {
    let mut table = Table::new(1);
    let plan = table.plan("sign", 1.0);
    let state = VariableId::new(plan.kind, 0);
    let sign = table.put(plan.with(&[(state, b"old"[..].into())]));
    let bytes = table.bytes_for(|table| {
        table.server().set_pose(sign, Pose::at(Vec3::X * 2.0)).unwrap();
        table.server().set_variable(sign, state, &b"new"[..]).unwrap();
    });
    assert_eq!(bytes, 0);
    table.seat();
    table.settle();
    for (player, x, bytes) in [(0, 1.0, b"old"), (1, 2.0, b"new")] {
        assert_eq!(table.client(player).pose(sign).unwrap().position.x, x);
        assert_eq!(table.client(player).variable(sign, state).unwrap(), bytes[..].into());
    }
}

#[test]
fn unreliable_goes_whole_at_each_send_and_never_backwards() {
    let mut table = Table::new(2);
    let plan = table.plan("flag", 0.0).owned_by(table.peers[0]);
    let (state, aim) = (VariableId::new(plan.kind, 0), VariableId::new(plan.kind, 1));
    let flag = table.put(plan.with(&[(state, [1; 64][..].into())]));
    table.begin();
    let updates = table.client(1).stats().pose_updates;
    let bytes = table.bytes_for(|_| {});
    assert!((2 * 10 * 64..2 * 10 * 100).contains(&bytes), "{bytes}");
    assert_eq!(table.client(1).stats().pose_updates - updates, 20);
    assert_eq!(table.heard(1), lines![]);

    table.sim().set_conditions(link(0.2, 100, 100)).unwrap();
    let mut shown = vec![0];
    for number in 0..300 {
        table.client(0).set_variable(flag, aim, number).unwrap();
        table.tick();
        shown.push(table.client(1).variable(flag, aim).unwrap().as_int().unwrap());
    }
    table.run(ms(3000));
    assert!(shown.is_sorted() && (20..=100).contains(&table.players[1].story.len()));
    assert_eq!(table.client(1).variable(flag, aim).unwrap(), 299.into());
}

#[test]
fn a_kinds_send_rate_holds_for_its_pose_and_its_variables() {
    let mut table = Table::on(Game::simulated(1, link(0.0, 100, 0), config()), 1);
    let plan = table.plan("cart", 0.0);
    let (cart, load) = (table.put(plan), VariableId::new(plan.kind, 0));
    table.begin();
    for tick in 1..=60 {
        table.server().set_pose(cart, Pose::at(Vec3::X * 0.5 * tick as f32)).unwrap();
        table.server().set_variable(cart, load, tick).unwrap();
        table.tick();
    }
    let (changes, updates) = (table.heard(0).len(), table.client(0).stats().pose_updates);
    assert!((10..=11).contains(&changes) && (10..=13).contains(&updates), "{changes} and {updates}");
    assert!(table.view_is_true(0) && table.client(0).variable(cart, load).unwrap() == 60.into());
}

#[test]
fn the_last_write_arrives_before_a_despawn_a_message_and_a_release() {
    let mut table = Table::new(2);
    let (thing, plan) = (table.thing_of(0), table.plan("flag", 0.0).owned_by(table.peers[0]));
    let (flag, aim) = (table.put(plan), VariableId::new(plan.kind, 1));
    table.begin();
    table.client(0).set_variable(thing, var("colour"), 1).unwrap();
    table.client(0).send(Channel::RELIABLE, b"done").unwrap();
    table.settle();
    assert_eq!(table.story, ["colour 0 > 1", "message done"]);
    table.server().set_variable(thing, var("health"), 9).unwrap();
    table.server().despawn(thing).unwrap();
    assert_eq!(table.heard(1), lines!["colour 0 > 1", "health 0 > 9", "left {thing}"]);

    table.losing_a_tick(|table| table.client(0).set_variable(flag, aim, 77).unwrap());
    table.client(0).release_ownership(flag).unwrap();
    table.settle();
    assert_eq!(table.server().variable(flag, aim).unwrap(), 77.into());
}
