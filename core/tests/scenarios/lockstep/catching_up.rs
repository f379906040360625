//! Late joiners, players who come back, and the bounds on what is kept for them.

use tickwire::*;

use super::{Match, optimistic, strict};
use crate::game::{link, ms};

fn short_log(config: &mut LockstepConfig) {
    (config.turn_rate, config.log_bytes) = (30, 16 << 10);
}

#[test]
fn a_late_joiner_catches_up_from_the_log_while_the_others_play_on() {
    for (seed, config) in [strict(|_| {}), optimistic(|_| {})].into_iter().cycle().take(6).enumerate() {
        let mut game = Match::of(2, seed as u64, link(0.0, 40, 5), config);
        game.bots.iter_mut().for_each(|bot| bot.input_bytes = 200);
        game.run_to(600);
        // It is slow to run the past.
        let newcomer = game.join_as(|bot| bot.is_stuck = true);
        game.run(ms(15_000));
        game.bots[newcomer].is_stuck = false;
        assert!(game.run_until(|game| game.info().players.len() == 3) < ms(1000));
        game.run_turns(30);
        game.assert_in_step();
        assert_eq!(game.bots[newcomer].log[1..], ["began at 0", "seat Some(2)"]);
        assert!(game.bots[0].longest_gap(20) <= ms(108), "{seed} {:?}", game.bots[0].longest_gap(20));
        assert_eq!(game.bots[newcomer].late, []);
    }
}

#[test]
fn once_the_log_is_full_a_late_joiner_starts_from_a_snapshot() {
    let mut game = Match::of(2, 1, link(0.05, 40, 10), strict(short_log));
    game.run_to(1000);
    assert!(game.info().log_bytes < 17 << 10 && game.info().forgotten_turns > 400);
    let first = game.join();
    game.run_until(|game| game.info().players.len() == 3);
    game.join_as(|bot| bot.is_spectator = true);
    game.run_turns(200);
    game.assert_in_step();
    assert_eq!(game.bots[first].told("began"), ["began from a snapshot"]);
    assert_eq!(game.bots.iter().flat_map(|bot| bot.told("snapshot")).count(), 1, "one serves both");
    assert!(game.bots[0].longest_gap(100) < ms(250));
}

#[test]
fn a_player_who_does_not_answer_or_is_out_of_step_is_passed_over_for_the_snapshot() {
    let mut game = Match::of(3, 1, link(0.0, 10, 0), strict(|config| config.snapshot_after = Some(20)));
    game.bots[0].errs_at = Some(Turn(5));
    game.bots[1].supplies = false;
    game.bots[2].net.set_conditions(link(0.0, 30, 0)).unwrap();
    game.run_to(40);
    game.join();
    game.run_turns(100);
    assert!(game.bots.iter().map(|bot| bot.told("snapshot").len()).eq([0, 1, 1, 0]));
    assert_eq!(game.bots[3].states[&Turn(130)], game.bots[1].states[&Turn(130)]);

    // Entering the map again puts the one that went wrong right.
    let (peer, map) = (game.bots[0].peer(), game.map);
    game.server().enter_map(peer, map).unwrap();
    game.run_turns(150);
    assert_eq!((game.info().players.len(), game.info().differing), (4, Seats(0)));
}

#[test]
fn with_no_snapshot_the_log_is_used_and_with_neither_the_newcomer_is_told() {
    let config = strict(|config| {
        short_log(config);
        config.snapshot_after = Some(0);
    });
    let mut game = Match::of(1, 1, link(0.0, 10, 0), config);
    game.bots[0].supplies = false;
    game.join_as(|bot| bot.supplies = false);
    game.run_to(1000);
    assert_eq!(game.bots[1].told("began"), ["began at 0"]);
    let last = game.join();
    game.run(ms(11_000));
    assert_eq!(game.bots[last].log[1..], ["denied catch_up no_snapshot"]);
    assert_eq!(game.log.last().unwrap(), "denied catch_up no_snapshot");
    assert!(matches!(game.bots[last].client().supply_snapshot(&[1]), Err(Error::InvalidOperation(_))));
    game.bots[0].supplies = true;
    game.bots[last].client().set_spectating(false).unwrap();
    game.run_until(|game| game.info().players.len() == 3);
}

#[test]
fn a_player_who_falls_behind_the_log_starts_again_from_a_snapshot() {
    let config = optimistic(|it| (it.turn_rate, it.log_bytes, it.max_input_bytes) = (30, 64 << 10, 1000));
    let mut game = Match::of(2, 1, link(0.0, 20, 0), config);
    game.bots[0].input_bytes = 1000;
    game.run_to(30);
    game.set_offline(1, true);
    game.run_until(|game| game.log.len() == 2);
    game.set_offline(1, false);
    game.run_until(|game| game.bots[1].told("began").len() == 2);
    game.run_until(|game| game.bots[1].client().state() == ClientState::Connected);
    game.bots[1].client().set_spectating(false).unwrap();
    game.run_turns(90);
    assert_eq!(game.bots[0].story()[2..], ["1 dropped", "1 returned"]);
    game.assert_in_step();
}

#[test]
fn a_client_that_runs_no_turns_holds_a_bounded_number_and_gets_the_rest_later() {
    let config = optimistic(|it| (it.turn_rate, it.max_input_bytes, it.log_bytes) = (60, 1000, 64 << 20));
    let mut game = Match::of(1, 1, link(0.02, 10, 0), config);
    game.bots[0].input_bytes = 1000;
    let idle = game.join_as(|bot| (bot.is_spectator, bot.is_stuck) = (true, true));
    game.run_to(2500);
    assert!((1000..1400).contains(&game.bots[idle].info().newest.0));
    game.bots[idle].is_stuck = false;
    game.run_turns(300);
    game.assert_in_step();
}

#[test]
fn a_user_who_comes_back_gets_its_seat_even_before_its_old_connection_has_timed_out() {
    let mut game = Match::new(1, link(0.0, 20, 0), strict(|it| (it.players_to_start, it.max_players) = (2, 2)));
    // Two connections of one user are not two players.
    for user in ["red", "red", "blue", "green"] {
        assert_eq!(game.log.is_empty(), user != "green");
        game.user = Some(user);
        game.join();
        game.run(ms(500));
    }
    game.run_to(20);
    game.bots[1].is_frozen = true;
    game.user = Some("red");
    let back = game.join();
    assert!(game.run_turns(20) < ms(4000));
    assert_eq!(game.bots[2].story(), ["0 joined", "1 joined", "0 left", "0 returned"]);
    assert_eq!(game.bots[back].info().seat, Some(Seat(0)));
    assert_eq!(game.bots.remove(0).log.last().unwrap(), "disconnected replaced");
    game.assert_in_step();
}

/// Red and blue have the two seats, and green watches.
fn full_game() -> Match {
    let config = strict(|it| (it.players_to_start, it.max_players, it.players_may_pause) = (2, 2, true));
    let mut game = Match::new(1, link(0.0, 150, 0), config);
    for user in ["red", "blue", "green"] {
        game.user = Some(user);
        game.join();
        game.run(ms(500));
    }
    game.run_to(20);
    game
}

#[test]
fn a_seat_is_kept_for_its_user_while_that_loads_whoever_else_is_waiting() {
    let mut game = full_game();
    game.user = Some("red");
    let back = game.join();
    game.run_turns(40);
    assert_eq!([back, 2].map(|bot| game.bots[bot].info().seat), [Some(Seat(0)), None]);
    game.bots[back].client().disconnect();
    game.run_until(|game| game.bots[2].info().seat == Some(Seat(0)));
}

#[test]
fn a_user_who_comes_back_during_a_pause_can_end_it_and_a_spectator_cannot() {
    let mut game = full_game();
    game.bots[0].client().set_paused(true).unwrap();
    game.run(ms(1000));
    game.user = Some("red");
    let back = game.join();
    game.bots[2].client().set_paused(false).unwrap();
    game.bots[back].client().set_paused(true).unwrap();
    game.run(ms(2000));
    assert!(game.info().is_paused);
    assert_eq!([back, 2].map(|bot| game.bots[bot].told("denied").len()), [1, 1]);
    game.bots[back].client().set_paused(false).unwrap();
    game.run_turns(40);
    assert_eq!(game.bots[1].story(), ["0 joined", "1 joined", "0 left", "0 returned"]);
}

#[test]
fn a_lone_player_who_is_seated_anew_before_the_first_turn_still_starts_the_game() {
    let mut game = Match::new(1, link(0.0, 100, 0), strict(|it| it.input_delay = Some(4)));
    game.join();
    game.run_until(|game| game.bots[0].info().seat.is_some());
    let peer = game.bots[0].client().peer().unwrap();
    // Its first inputs are on their way, and find no seat.
    game.server().set_spectating(peer, true).unwrap();
    game.run(ms(1000));
    assert_eq!(game.info().turn, Turn(0));
    game.server().set_spectating(peer, false).unwrap();
    game.run_to(20);
}

#[test]
fn turns_keep_their_pace_when_poses_want_all_of_a_cap() {
    let mut game = Match::of(2, 1, link(0.0, 20, 0), strict(|_| {}));
    let (map, peer) = (game.map, game.bots[0].client().peer().unwrap());
    let cursor = Spawn::new(game.server().schema().kind_id("cursor").unwrap(), Pose::default());
    let cursors: Vec<_> = (0..100).map(|_| game.server().spawn(map, cursor).unwrap()).collect();
    game.run(ms(1000));
    game.server().set_bytes_per_second(peer, Some(3000)).unwrap();
    let (start, end) = (game.bots[0].turn(), game.net.now() + ms(10_000));
    game.run_until(|game| {
        let pose = Pose::at(Vec3::X * (game.net.now().as_micros() % 9973) as f32 / 500.0);
        cursors.iter().for_each(|&cursor| game.server().set_pose(cursor, pose).unwrap());
        game.net.now() >= end
    });
    assert!(game.bots[0].turn() - start >= 90, "{} turns in 10 s", game.bots[0].turn() - start);
    assert_eq!(game.log, ["started"]);
}

#[test]
fn a_spectator_supplies_the_snapshot_when_no_player_is_left() {
    let mut game = Match::of(1, 1, link(0.0, 10, 0), strict(short_log));
    game.join_as(|bot| bot.is_spectator = true);
    game.run_to(1000);
    game.bots[0].client().disconnect();
    game.run(ms(1000));
    game.join();
    game.run_turns(30);
    game.assert_in_step();
}
