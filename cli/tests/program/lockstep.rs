//! `serve --lockstep` and `bots --lockstep`.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;
use tickwire::{
    ClientConfig, ClientEvent, ClientId, ClientState, Events, LockstepConfig, Loop, MapConfig, SealedTurn,
    ServerConfig, ServerEvent,
};

use crate::background::Background;
use crate::harness::{Outcome, Process, eventually, run, serve, start};
use crate::relay::{Faults, Relay};

const FRAME: Duration = Duration::from_millis(10);

pub fn bots(address: &str, flags: &str) -> Process {
    start(&format!("bots --lockstep --json --connect {address} {flags}"))
}

pub fn count(json: &Value, name: &str) -> u64 {
    json[name].as_u64().unwrap_or_else(|| panic!("no {name} in {json}"))
}

#[track_caller]
pub fn assert_in_step(bots: Process) -> Value {
    let outcome = bots.finish();
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{outcome:?}");
    let json = outcome.json();
    assert_eq!(["desyncs", "dropped", "views_wrong"].map(|name| count(&json, name)), [0; 3], "{json}");
    assert!(count(&json, "turns") > 0 && json["late_inputs"].is_u64(), "{json}");
    json
}

pub fn stop(server: Process) -> Outcome {
    server.signal(Signal::TERM);
    server.finish()
}

/// A client of the library that runs no game, and reports 0 for every checksum.
struct Stranger {
    net: Loop,
    id: ClientId,
    events: Events,
    turn: SealedTurn,
    plays: bool,
    /// The most orders from bots that one turn held.
    most_inputs: usize,
    saw_desync: bool,
    lost_seat: bool,
}

impl Stranger {
    fn join(address: &str, plays: bool) -> Background<Self> {
        let mut net = Loop::new().unwrap();
        let id = net.connect(address, ClientConfig::default()).unwrap();
        let (events, turn) = (Events::new(), SealedTurn::new());
        Background::start(
            Self { net, id, events, turn, plays, most_inputs: 0, saw_desync: false, lost_seat: false },
            FRAME,
            Self::frame,
        )
    }

    fn leave(stranger: &Background<Self>) {
        let id = stranger.lock().id;
        stranger.lock().net[id].disconnect();
        eventually(|| (stranger.lock().net[id].state() == ClientState::Disconnected).then_some(()));
    }

    fn frame(&mut self) {
        self.net.poll(&mut self.events, Duration::ZERO).unwrap();
        let client = &mut self.net[self.id];
        for (_, event) in self.events.clients() {
            self.saw_desync |= matches!(event, ClientEvent::Desync { .. });
            self.lost_seat |= matches!(event, ClientEvent::SeatChanged { seat: None, .. });
            if let ClientEvent::MapEntered { map, .. } = event {
                client.set_spectating(!self.plays).unwrap();
                client.ready(map).unwrap();
            }
        }
        while client.next_turn(&mut self.turn) {
            self.most_inputs = self.most_inputs.max(self.turn.inputs().filter(|input| input.data.len() == 8).count());
            if self.turn.wants_checksum() {
                client.report_checksum(0).unwrap();
            }
        }
        while let Some(turn) = client.input_due().filter(|_| self.plays) {
            client.submit_input(turn, b"no order at all").unwrap();
        }
        self.net.flush();
    }
}

fn eight_bots_keep_step_through_a_poor_link(policy: &str) {
    let (_server, address) = serve(&format!("--lockstep {policy}"));
    let relay = Relay::start(&address, Faults { poor_link: true, ..Faults::default() });
    let front = relay.lock().address.to_string();
    // With `auto`, TCP could hide a failure of UDP.
    let json = assert_in_step(bots(&front, "--count 8 --seconds 10 --transport udp"));
    println!("{policy}: {json}");
    assert!(count(&json, "connected") == 8 && count(&json, "timed_turns") >= 70, "{json}");
    assert!(count(&json, "turns") >= count(&json, "timed_turns"), "{json}");
}

#[test]
fn eight_strict_bots_run_seventy_turns_in_ten_seconds_through_loss_and_jitter() {
    eight_bots_keep_step_through_a_poor_link("strict");
}

#[test]
fn eight_optimistic_bots_run_seventy_turns_in_ten_seconds_through_loss_and_jitter() {
    eight_bots_keep_step_through_a_poor_link("optimistic");
}

#[test]
fn sixty_turns_a_second_bring_the_tick_rate_with_them() {
    for policy in ["strict", "optimistic"] {
        let (_server, address) = serve(&format!("--lockstep {policy} --turn-rate 60"));
        let watcher = Stranger::join(&address, false);
        let json = assert_in_step(bots(&address, "--count 4 --seconds 3"));
        println!("{policy} at 60: {json}");
        assert!(count(&json, "timed_turns") > 90, "no more than 30 a second: {json}");
        let watcher = watcher.lock();
        assert_eq!(watcher.net[watcher.id].tick_rate(), Some(60));
    }
}

#[test]
fn inputs_that_a_fixed_delay_leaves_no_time_for_are_counted_as_late() {
    let (_server, address) = serve("--lockstep optimistic --turn-rate 30 --input-delay 1");
    let relay = Relay::start(&address, Faults { poor_link: true, ..Faults::default() });
    let front = relay.lock().address.to_string();
    assert!(count(&assert_in_step(bots(&front, "--count 2 --seconds 2")), "late_inputs") > 0);
}

#[test]
fn runs_that_share_a_server_agree_and_so_does_a_later_one() {
    for policy in ["strict", "optimistic"] {
        let (server, address) = serve(&format!("--lockstep {policy} --turn-rate 30 --players-to-start 5"));
        let watcher = Stranger::join(&address, false);
        let runs = ["--count 3 --seconds 2", "--count 2 --seconds 1"].map(|flags| bots(&address, flags));
        let [longer, _] = runs.map(assert_in_step);
        assert!(watcher.lock().most_inputs >= 5, "every bot sends orders");
        Stranger::leave(&watcher);
        let later = assert_in_step(bots(&address, "--count 2 --seconds 1"));
        assert!(count(&later, "turns") > count(&longer, "turns") && count(&later, "timed_turns") > 0, "{later}");
        assert_eq!(stop(server).stderr, "");
    }
}

#[test]
fn bots_beyond_the_last_seat_watch() {
    let (_server, address) = serve("--lockstep strict");
    assert_eq!(assert_in_step(bots(&address, "--count 70 --seconds 1"))["connected"], 70);
}

#[test]
fn a_player_with_wrong_checksums_fails_that_run_and_no_later_one() {
    let (server, address) = serve("--lockstep strict --turn-rate 30 --players-to-start 4");
    let stranger = Stranger::join(&address, true);
    let run = bots(&address, "--count 3 --seconds 3");
    // It has to go before the bots do: alone in the game, its checksums would stand as the right ones.
    eventually(|| stranger.lock().saw_desync.then_some(()));
    Stranger::leave(&stranger);
    let outcome = run.finish();
    outcome.assert_one_line(1, "1 desync; the first was at turn 10, of seat ");
    assert_eq!(outcome.json()["desyncs"], 1);
    assert_in_step(bots(&address, "--count 2 --seconds 1"));
    stop(server).assert_one_line(0, "desync at turn 10, of seat ");
}

#[test]
fn a_player_that_holds_the_game_up_is_logged_and_the_others_play_on() {
    // At this rate the first checksum comes after the stranger has stopped playing.
    let (server, address) = serve("--lockstep strict --turn-rate 2 --players-to-start 3");
    let stranger = Stranger::join(&address, true);
    let run = bots(&address, "--count 2 --seconds 14");
    eventually(|| (stranger.lock().most_inputs == 2).then_some(()));
    stranger.lock().plays = false;
    eventually(|| stranger.lock().lost_seat.then_some(()));
    assert_in_step(run);
    assert!(stop(server).stderr.contains("for not keeping up"));
}

#[test]
fn a_late_run_starts_from_the_snapshot_of_an_earlier_one_and_agrees() {
    let mut net = Loop::new().unwrap();
    let id = net.listen("127.0.0.1:0", ServerConfig::default()).unwrap();
    let (mut config, mut lockstep) = (MapConfig::default(), LockstepConfig::default());
    (lockstep.turn_rate, lockstep.snapshot_after) = (30, Some(20));
    config.lockstep = Some(lockstep);
    let (map, address) = (net[id].create_map(config).unwrap(), net.address(id).unwrap().to_string());
    let server = Background::start((net, Events::new(), id, map), FRAME, |(net, events, id, map)| {
        net.poll(events, Duration::ZERO).unwrap();
        for (_, event) in events.servers() {
            match event {
                ServerEvent::Connected { peer, .. } => net[*id].enter_map(peer, *map).unwrap(),
                ServerEvent::Message { peer, channel, data, .. } => _ = net[*id].send(peer, channel, data),
                _ => {}
            }
        }
        net.flush();
    });
    let newest = || server.lock().0[id].lockstep_info(map).unwrap().turn.0;

    let earlier = bots(&address, "--count 2 --seconds 9999");
    let before = eventually(|| Some(newest()).filter(|&turn| turn >= 60));
    let late = assert_in_step(bots(&address, "--count 1 --seconds 1"));
    assert!(count(&late, "turns") <= newest() - before + 20, "it ran the log: {late}");
    earlier.signal(Signal::INT);
    assert_eq!(earlier.finish().json()["desyncs"], 0);
}

#[test]
fn bots_say_so_when_the_map_is_of_the_other_sort_or_never_starts() {
    let ((_crowd, crowd), (_waiting, waiting)) = (serve(""), serve("--lockstep strict --players-to-start 3"));
    let outcome = bots(&crowd, "--count 2").finish();
    outcome.assert_one_line(1, "does not run in lockstep");
    assert_eq!(outcome.json()["turns"], 0);
    run(&format!("bots --connect {waiting} --count 2")).assert_one_line(1, "run bots with --lockstep");
    bots(&waiting, "--count 2").finish().assert_one_line(1, "wait for more players");
}

#[test]
fn the_table_has_turns_in_place_of_poses() {
    let (_server, address) = serve("--lockstep optimistic");
    let table = run(&format!("bots --lockstep --connect {address} --count 2 --seconds 0.1")).stdout;
    assert!(table.contains("Desyncs") && table.contains("Every check held") && !table.contains("Pose"), "{table}");
}

#[test]
fn the_flags_are_the_settings_of_the_map_that_a_client_enters() {
    let flags = "--seats 3 --players-may-pause --drop-after 2.5 --max-input-bytes 9 --checksum-interval 0";
    let (_server, address) = serve(&format!("--lockstep strict {flags} --snapshot-after 70"));
    let stranger = Stranger::join(&address, false);
    let config = eventually(|| {
        let stranger = stranger.lock();
        stranger.net[stranger.id].map_config()?.lockstep
    });
    let mut expected = LockstepConfig::default();
    (expected.max_players, expected.players_may_pause, expected.max_input_bytes) = (3, true, 9);
    (expected.drop_after, expected.checksum_interval) = (Duration::from_millis(2500), 0);
    expected.snapshot_after = Some(70);
    assert_eq!(config, expected);
}

#[test]
fn flags_that_make_no_sense_together_get_one_line() {
    for (flags, words) in [
        ("--lockstep eager", "strict, optimistic"),
        ("--turn-rate 20", "--lockstep"),
        ("--players-to-start 2", "--lockstep"),
        ("--input-delay 2", "--lockstep"),
        ("--record game.replay", "--lockstep"),
        ("--lockstep strict --npcs 5", "--npcs"),
        ("--lockstep strict --view-radius 5", "--view-radius"),
        ("--lockstep strict --schema game.toml", "--schema"),
        ("--lockstep strict --max-spawns-per-peer 5", "--max-spawns-per-peer"),
        ("--turn-rate 20 --npcs 5", "--npcs"),
        ("--lockstep strict --turn-rate 0", "from 1 to 1000"),
        ("--lockstep strict --players-to-start 65", "from 1 to 64"),
        ("--lockstep strict --players-to-start 3 --max-peers 2", "never start"),
        ("--lockstep strict --players-to-start 3 --seats 2", "over --seats"),
        ("--players-may-pause", "--lockstep"),
        ("--lockstep strict --input-delay 21", "at most 20"),
    ] {
        run(&format!("serve --listen 127.0.0.1:0 --seconds 0.001 {flags}")).assert_one_line(2, words);
    }
}
