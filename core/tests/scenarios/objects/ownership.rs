//! Giving, requesting, locking and releasing, and what becomes of a leaver's entities.

use super::*;

#[test]
fn of_two_who_race_one_wins_and_the_other_is_told_and_corrected() {
    let mut table = Table::new(3);
    let (thing, winner) = (table.thing(), table.peers[0]);
    table.begin();
    for (player, z) in [(0, 5.0), (1, -5.0)] {
        table.client(player).request_ownership(thing).unwrap();
        table.client(player).set_pose(thing, Pose::at(Vec3::Z * z)).unwrap();
        assert_eq!(table.client(player).pose(thing).unwrap().position.z, z);
    }
    // The winner's move counts from its first packet, and not from the answer on.
    table.run_until(|game| game.server().owner(thing).unwrap().is_some());
    assert_eq!(table.server().pose(thing).unwrap().position.z, 5.0);

    assert_eq!(table.heard(0), lines!["owner {winner}"]);
    assert_eq!(table.heard(1), lines!["owner {winner}", "denied request taken"]);
    assert_eq!(table.story, lines!["owner {winner}", "denied request taken"]);
    assert!(table.players[0].moves.is_empty());
    assert!(table.players[1..].iter().all(|player| player.seen[&thing].position.z == 5.0));
    assert!(matches!(table.client(1).set_pose(thing, Pose::default()), Err(Error::NotOwner(_))));
}

#[test]
fn a_lock_keeps_requests_out_until_the_entity_is_released_with_its_last_pose() {
    let mut table = Table::new(2);
    let (thing, second) = (table.thing_of(0), table.peers[1]);
    table.begin();
    table.client(0).set_locked(thing, true).unwrap();
    table.settle();
    table.client(1).request_ownership(thing).unwrap();
    assert_eq!(table.heard(1), lines!["locked true", "denied request locked"]);

    table.losing_a_tick(|table| {
        table.client(0).set_pose(thing, Pose::at(Vec3::ONE)).unwrap();
        table.client(0).set_variable(thing, var("colour"), 9).unwrap();
        table.client(0).release_ownership(thing).unwrap();
    });
    assert!(matches!(table.client(0).set_pose(thing, Pose::default()), Err(Error::NotOwner(_))));
    assert_eq!(table.heard(1), lines!["colour 0 > 9", "owner -", "locked false"]);
    assert!((0..2).all(|player| table.client(player).pose(thing).unwrap().position == Vec3::ONE));

    table.client(1).request_ownership(thing).unwrap();
    assert_eq!(table.heard(1), lines!["owner {second}"]);
    let first = table.peers[0];
    table.client(1).give_ownership(thing, first).unwrap();
    assert_eq!(table.heard(1), lines!["owner {first}"]);
}

#[test]
fn the_game_grants_declines_or_lets_a_request_run_out() {
    let mut table = Table::new(2);
    let [first, second] = table.peers[..] else { panic!() };
    let (chest, wall) = (table.put(table.plan("chest", 0.0)), table.put(table.plan("wall", 0.0)));
    table.begin();
    assert!(matches!(table.client(0).request_ownership(wall), Err(Error::NotAllowed(_))));
    (0..2).for_each(|player| table.client(player).request_ownership(chest).unwrap());
    table.settle();
    assert_eq!(table.story, lines!["asked by {first}", "asked by {second}"]);
    assert_eq!([second, first].map(|peer| table.server().answer_request(peer, chest, true).unwrap()), [true, false]);
    assert_eq!(table.heard(0), lines!["owner {second}", "denied request taken"]);

    table.client(0).request_ownership(chest).unwrap();
    table.settle();
    assert!(!table.server().answer_request(first, chest, false).unwrap());
    assert_eq!(table.heard(0), lines!["denied request declined"]);

    table.client(0).request_ownership(chest).unwrap();
    table.run(ms(3500));
    assert_eq!(table.heard(0), lines![]);
    assert_eq!(table.heard(0), lines!["denied request declined"]);
}

#[test]
fn the_moves_and_writes_of_a_former_owner_do_not_count() {
    let mut table = Table::new(2);
    let (thing, peer) = (table.thing_of(0), table.peers[0]);
    table.begin();
    table.client(0).set_pose(thing, Pose::at(Vec3::ONE)).unwrap();
    table.client(0).edit_variable(thing, var("bag"), Edit::Push(1.into())).unwrap();
    table.tick();
    table.server().set_owner(thing, None).unwrap();
    table.server().set_owner(thing, Some(peer)).unwrap();
    table.settle();
    assert_eq!(table.story, ["denied write outdated"]);
    for player in 0..2 {
        assert_eq!(table.client(player).pose(thing).unwrap(), Pose::default());
        assert!(table.client(player).variable(thing, var("bag")).unwrap().items().is_empty());
    }
}

#[test]
fn an_owner_cannot_move_a_kind_that_only_the_server_moves_and_sees_it_move() {
    let mut table = Table::new(1);
    let wall = table.put(table.plan("wall", 0.0).owned_by(table.peers[0]));
    table.begin();
    assert!(matches!(table.client(0).set_pose(wall, Pose::default()), Err(Error::NotAllowed(_))));
    table.server().set_pose(wall, Pose::at(Vec3::X)).unwrap();
    table.settle();
    assert_eq!(table.players[0].seen[&wall].position, Vec3::X);
}

#[test]
fn a_client_that_owns_more_than_fits_a_tick_moves_them_all() {
    let mut table = Table::new(1);
    let things: Vec<_> = (0..3000).map(|_| table.thing_of(0)).collect();
    table.run_until(|game| game.players[0].seen.len() == 3000);
    for tick in 1..=30 {
        things.iter().for_each(|&thing| table.client(0).set_pose(thing, Pose::at(Vec3::X * tick as f32)).unwrap());
        table.tick();
    }
    assert!(things.iter().all(|&thing| table.server().pose(thing).unwrap().position.x > 0.0));
}

#[test]
fn a_late_joiner_sees_that_an_entity_is_locked() {
    let mut table = Table::new(0);
    let thing = table.thing();
    table.server().set_locked(thing, true).unwrap();
    table.seat();
    assert_eq!(table.heard(0), lines!["entered {thing} locked"]);
}

#[test]
fn others_hear_when_an_entity_becomes_a_player_and_when_it_stops() {
    let mut table = Table::new(2);
    let (thing, peer) = (table.thing_of(0), table.peers[0]);
    table.begin();
    table.server().set_player(peer, Some(thing)).unwrap();
    assert_eq!(table.heard(1), lines!["{thing} is player true"]);
    assert_eq!(table.heard(0), lines!["{thing} is player true", "player {thing}"]);
    table.server().set_owner(thing, None).unwrap();
    assert_eq!(table.heard(1), lines!["owner -", "{thing} is player false"]);
}

/// A player of the user "ada" has left, who owned a thing, a chest and a hero.
fn after_leaving() -> (Table, [EntityId; 3]) {
    let mut table = Table::new(2);
    let peer = table.peers[0];
    table.server().set_user(peer, "ada").unwrap();
    let hero = table.put(table.plan("hero", 0.0).player_of(peer));
    let [thing, chest] = ["thing", "chest"].map(|kind| table.put(table.plan(kind, 0.0).owned_by(peer)));
    table.begin();
    table.client(0).disconnect();
    table.settle();
    (table, [thing, chest, hero])
}

#[test]
fn a_leavers_entities_go_stay_or_wait_as_their_kinds_say() {
    let (mut table, [thing, chest, hero]) = after_leaving();
    assert_eq!(table.story, lines!["owner -", "despawned {thing}", "owner -", "ada has gone: "]);
    assert!(table.players[1].seen.keys().eq(&[hero, chest]));
    assert!(table.client(1).entity_info(hero).unwrap().is_locked);
    table.run(ms(3500));
    assert!(table.client(1).sees(hero));
    table.settle();
    assert!(table.players[1].seen.keys().eq(&[chest]));
    assert_eq!(table.story.last().unwrap(), &format!("despawned {hero}"));
}

#[test]
fn a_player_that_waits_stands_still_and_what_is_kept_flies_on() {
    let mut table = Table::new(2);
    let (peer, running) = (table.peers[0], Pose::new(Vec3::X, Quat::IDENTITY, Vec3::X * 6.0));
    table.server().set_user(peer, "ada").unwrap();
    let [hero, chest] = ["hero", "chest"].map(|kind| table.put(table.plan(kind, 0.0).owned_by(peer)));
    table.begin();
    table.client(0).set_pose(hero, running).unwrap();
    table.server().set_pose(chest, running).unwrap();
    table.settle();
    assert!(table.players[1].seen[&hero].velocity.x > 5.0);
    table.client(0).disconnect();
    table.settle();
    assert_eq!(table.players[1].seen[&hero], Pose::at(Vec3::X));
    assert!(table.players[1].seen[&chest].velocity.x > 5.0);
}

#[test]
fn a_user_who_returns_in_time_gets_its_player_back_and_another_does_not() {
    let (mut table, [.., hero]) = after_leaving();
    let [stranger, returner] = [table.seat(), table.seat()].map(|player| table.peers[player]);
    table.server().set_user(stranger, "bob").unwrap();
    assert_eq!(table.server().owner(hero).unwrap(), None);
    table.server().set_user(returner, "ada").unwrap();
    table.run(ms(6000));
    assert_eq!(table.client(3).player(), Some(hero));
    table.client(3).set_pose(hero, Pose::at(Vec3::X)).unwrap();
    table.settle();
    assert_eq!(table.players[1].seen[&hero].position, Vec3::X);
}

#[test]
fn a_user_is_named_as_it_goes_and_gets_its_player_back_before_what_that_carries() {
    let mut table = Table::new(3);
    let [first, second] = [0, 1].map(|player| table.peers[player]);
    table.server().set_user(first, "zoë").unwrap();
    let hero = table.put(table.plan("hero", 0.0).player_of(first));
    table.put(table.plan("hero", 0.0).owned_by(first).child_of(hero));
    table.begin();
    table.server().kick(first, "à bientôt").unwrap();
    table.heard(2);
    assert_eq!(table.story.last().unwrap(), "zoë has gone: à bientôt");
    table.server().set_user(second, "zoë").unwrap();
    let heard = table.heard(2).into_iter().filter(|line| !line.starts_with("locked"));
    assert_eq!(heard.collect::<Vec<_>>(), lines!["owner {second}", "{hero} is player true", "owner {second}"]);
}

#[test]
fn a_tickets_user_who_is_back_before_the_old_connection_ends_takes_its_place_in_a_full_server() {
    let (backend, mut config) = (TicketKey::from_bytes([7; 32]), config());
    (config.ticket_issuer, config.max_peers) = (Some(backend.public()), 1);
    let mut table = Table::on(Game::simulated(1, link(0.0, 30, 0), config), 0);
    let (key, expiry) = (table.server().public_key(), table.net.date() + 60);
    let holding = |user| with(|it: &mut ClientConfig| it.ticket = backend.sign(&Ticket::new(user, key, expiry)).ok());
    let old = table.join(holding("ada"));
    let hero = table.put(table.plan("hero", 0.0).player_of(old));
    assert_eq!(table.try_join(holding("bob")).log, ["refused server_full"]);
    let new = table.join(holding("ada"));
    table.run(ms(500));
    assert_eq!(table.players[0].log, ["connected", "disconnected replaced"]);
    assert_eq!(table.server().peer_info(new).unwrap().player, Some(hero));
}

#[test]
fn a_user_that_the_game_names_is_one_peer_at_a_time() {
    let mut table = Table::new(3);
    let [first, second, third] = [0, 1, 2].map(|player| table.peers[player]);
    for user in ["eve", "ada", "ada"] {
        table.server().set_user(first, user).unwrap();
    }
    let hero = table.put(table.plan("hero", 0.0).player_of(first));
    table.server().set_user(second, "eve").unwrap();
    assert_eq!(table.server().peers().count(), 3);

    table.server().set_user(third, "ada").unwrap();
    table.settle();
    assert!(table.server().peers().eq([second, third]));
    assert_eq!(table.players[0].log.last().unwrap(), "disconnected replaced");
    assert_eq!(table.client(2).player(), Some(hero));
}
