//! Staying in: new addresses, blocked transports, silences and stalls.

use tickwire::*;

use crate::game::*;

/// A player in a map, and numbered reliable messages and moves that flow both ways.
struct Play {
    game: Game,
    peer: PeerId,
    npc: EntityId,
    sent: u32,
    size: usize,
}

impl Play {
    fn new(seed: u64, conditions: Conditions, transport: TransportChoice) -> Self {
        Self::on(Game::simulated(seed, conditions, ServerConfig::default()), over(transport))
    }

    fn on(mut game: Game, client: ClientConfig) -> Self {
        let peer = game.join(client);
        let map = game.server().create_map(MapConfig::default()).unwrap();
        game.server().enter(peer, map, Pose::default());
        let npc = game.server().npc(map, Pose::default());
        game.run_until(|game| game.players[0].seen.len() == 2);
        Self { game, peer, npc, sent: 0, size: 32 }
    }

    fn seconds(&mut self, seconds: u32) {
        for _ in 0..seconds * 30 {
            let message = numbered(self.sent, self.size);
            self.game.server().send(self.peer, Channel::RELIABLE, &message).unwrap();
            self.game.players[0].client().send(Channel::RELIABLE, &message).unwrap();
            self.game.server().set_pose(self.npc, Pose::at(Vec3::X * (self.sent % 50) as f32)).unwrap();
            self.sent += 1;
            self.game.tick();
        }
    }

    /// Checks that the game saw one unbroken peer, and returns the other events of the server and the client.
    #[track_caller]
    fn finish(&mut self) -> [String; 2] {
        let (game, sent) = (&mut self.game, self.sent as usize);
        game.run_until(|game| game.messages.len().min(game.players[0].messages.len()) >= sent && game.view_is_true(0));
        assert_eq!(game.players[0].peer(), self.peer);
        assert_eq!(game.players[0].numbers(Channel::RELIABLE), Vec::from_iter(0..self.sent));
        assert_eq!(game.numbers_from(self.peer, Channel::RELIABLE), Vec::from_iter(0..self.sent));
        [game.log[1..].join(","), game.players[0].log[4..].join(",")]
    }
}

const NOTHING: [&str; 2] = ["", ""];
const RESUMED: [&str; 2] = ["suspended,resumed", "suspended,resumed"];

#[test]
fn a_source_port_that_changes_during_a_transfer_loses_nothing() {
    for seed in 0..10 {
        let mut play = Play::new(seed, awful(), TransportChoice::Udp);
        play.size = 2000;
        let mut ports = std::collections::BTreeSet::new();
        for _ in 0..10 {
            play.game.sim().change_ports(&play.game.players[0].net).unwrap();
            play.seconds(1);
            ports.insert(play.game.server().peer_stats(play.peer).unwrap().address.port());
        }
        assert!(ports.len() >= 8);
        assert_eq!(play.finish(), NOTHING, "seed {seed}");
    }
}

#[test]
fn a_move_to_another_network_is_survived_on_every_transport() {
    for transport in [TransportChoice::Auto, TransportChoice::Udp, TransportChoice::Tcp] {
        let mut play = Play::new(1, link(0.0, 40, 10), transport);
        let before = play.game.server().peer_stats(play.peer).unwrap();
        play.seconds(1);
        play.game.sim().change_address(&play.game.players[0].net).unwrap();
        play.seconds(2);
        let after = play.game.server().peer_stats(play.peer).unwrap();
        assert!(after.address.ip() != before.address.ip() && after.transport == before.transport, "{transport:?}");
        assert_eq!(play.finish(), NOTHING);
    }
}

#[test]
fn udp_that_fails_in_either_direction_gives_way_to_tcp_and_is_returned_to() {
    for seed in 0..12 {
        let mut play = Play::new(seed, link(0.05, 40, 10), TransportChoice::Auto);
        play.seconds(3);
        play.game
            .set_faults(0, |faults| (faults.udp_in_blocked, faults.udp_out_blocked) = (seed % 3 != 0, seed % 3 != 1));
        play.seconds(20);
        assert_eq!(play.game.transports(0), [Transport::Tcp; 2], "seed {seed}");
        assert!(play.game.messages.len() + 30 > play.sent as usize);
        play.game.set_faults(0, |_| {});
        play.seconds(10);
        assert_eq!(play.game.transports(0), [Transport::Udp; 2], "seed {seed}");
        assert_eq!(play.finish(), NOTHING, "seed {seed}");
    }
}

#[test]
fn a_client_behind_a_udp_firewall_connects_over_tcp() {
    let mut game = Game::simulated(1, link(0.0, 40, 0), ServerConfig::default());
    game.dial_at(&game.address.clone(), ClientConfig::default());
    game.set_faults(0, |faults| faults.udp_in_blocked = true);
    assert!(game.run_until(|game| game.players[0].state() == ClientState::Connected) < ms(1500));
    assert_eq!(game.transports(0), [Transport::Tcp; 2]);
}

#[test]
fn a_tunnel_that_drops_large_datagrams_gives_way_to_tcp() {
    for from_server in [true, false] {
        let mut play = Play::new(1, link(0.0, 40, 0), TransportChoice::Auto);
        play.game.set_faults(0, |faults| faults.max_datagram = Some(1000));
        play.seconds(2);
        assert_eq!(play.game.transports(0), [Transport::Udp; 2]);
        for _ in 0..150 {
            match from_server {
                true => play.game.server().send(play.peer, Channel::UNRELIABLE, &[0; 1100]).unwrap(),
                false => play.game.players[0].client().send(Channel::UNRELIABLE, &[0; 1100]).unwrap(),
            }
            (0..2).for_each(|_| play.game.tick());
        }
        assert_eq!(play.game.transports(0), [Transport::Tcp; 2]);
        assert!(play.game.messages.len() + play.game.players[0].messages.len() > 120 + 60);
    }
}

#[test]
fn one_reliable_message_too_large_for_a_tunnel_still_arrives() {
    let mut play = Play::new(1, link(0.0, 40, 0), TransportChoice::Auto);
    play.game.set_faults(0, |faults| faults.max_datagram = Some(1000));
    play.game.server().send(play.peer, Channel::RELIABLE, &[0; 1100]).unwrap();
    assert!(play.game.run_until(|game| !game.players[0].messages.is_empty()) < ms(6000));
}

#[test]
fn a_silence_suspends_and_the_connection_resumes_over_either_transport() {
    for (transport, udp_stays_down) in
        [(TransportChoice::Udp, false), (TransportChoice::Tcp, false), (TransportChoice::Auto, true)]
    {
        let mut play = Play::new(1, link(0.0, 40, 10), transport);
        play.seconds(1);
        play.game.set_faults(0, |faults| {
            (faults.udp_in_blocked, faults.udp_out_blocked, faults.tcp_blocked) = (true, true, true)
        });
        play.seconds(25);
        assert_eq!(play.game.players[0].state(), ClientState::Resuming);
        assert!(play.game.server().is_suspended(play.peer).unwrap());
        play.game.set_faults(0, |faults| faults.udp_out_blocked = udp_stays_down);
        play.seconds(5);
        assert_eq!(play.finish(), RESUMED, "{transport:?}");
    }
}

#[test]
fn a_connection_ends_when_its_time_to_resume_runs_out() {
    for resume in [0, 5000] {
        let settings = with(|link: &mut LinkConfig| link.resume = ms(resume));
        let game = Game::simulated(1, link(0.0, 10, 0), with(|config: &mut ServerConfig| config.link = settings));
        let mut play = Play::on(game, with(|config: &mut ClientConfig| config.link = settings));
        play.seconds(1);
        play.game.sim().set_conditions(link(1.0, 0, 0)).unwrap();
        let waited = play.game.run_until(|game| game.server().peer_count() == 0);
        assert!(waited.abs_diff(ms(3000 + resume)) < ms(100), "{waited:?}");
        play.game.run(ms(200));
        let expected = &["suspended", "disconnected timed_out"][usize::from(resume == 0)..];
        assert_eq!(&play.game.log[1..], expected);
        assert_eq!(&play.game.players[0].log[4..], expected);
    }
}

#[test]
fn a_blocked_game_thread_on_either_side_keeps_its_connection() {
    for transport in [TransportChoice::Auto, TransportChoice::Tcp] {
        for server_blocks in [true, false] {
            let mut play = Play::new(1, link(0.0, 40, 10), transport);
            play.seconds(1);
            (play.game.frozen, play.game.players[0].frozen) = (server_blocks, !server_blocks);
            play.seconds(20);
            (play.game.frozen, play.game.players[0].frozen) = (false, false);
            play.seconds(5);
            let expected = if server_blocks { ["", RESUMED[0]] } else { [RESUMED[0], ""] };
            assert_eq!(play.finish(), expected, "{transport:?}");
        }
    }
}

#[test]
fn a_stall_of_any_length_is_not_blamed_on_a_quiet_peer() {
    for stall in (1000..2400).step_by(33) {
        let mut game = Game::simulated(1, link(0.0, 40, 10), ServerConfig::default());
        game.join(ClientConfig::default());
        // The stall begins at each moment between two keep-alives.
        for quiet in (2000..3000).step_by(20) {
            game.run(ms(quiet));
            game.frozen = true;
            game.run(ms(stall));
            game.frozen = false;
        }
        assert_eq!(game.log[1..], [""; 0], "with stalls of {stall} ms");
    }
}

#[test]
fn a_peer_that_died_during_a_stall_is_still_detected() {
    let mut play = Play::new(1, link(0.0, 10, 0), TransportChoice::Auto);
    (play.game.frozen, play.game.players[0].frozen) = (true, true);
    play.game.run(ms(60_000));
    play.game.frozen = false;
    assert!(play.game.run_until(|game| game.server().peer_count() == 0) < ms(34_000));
}

#[test]
fn a_host_that_blocks_while_its_own_client_connects_loses_nothing() {
    let mut game = Game::simulated(1, link(0.0, 10, 0), ServerConfig::default());
    game.dial_at(&game.address.clone(), ClientConfig::default());
    game.run(ms(5));
    game.sim().advance(ms(60_000));
    game.run(ms(1000));
    assert_eq!(game.players[0].log, ["connected"]);
}

#[test]
fn a_client_that_slept_too_long_learns_so_at_once() {
    for transport in [TransportChoice::Udp, TransportChoice::Tcp] {
        let mut play = Play::new(1, link(0.0, 10, 0), transport);
        play.game.players[0].frozen = true;
        play.game.run(ms(60_000));
        play.game.players[0].frozen = false;
        assert!(play.game.run_until(|game| game.players[0].state() == ClientState::Disconnected) < ms(3000));
        assert!(play.game.players[0].log.last().unwrap().starts_with("disconnected timed_out the server has given"));
    }
}

#[test]
fn with_timeouts_off_ten_minutes_in_a_debugger_change_nothing() {
    for server_stops in [true, false] {
        let game = Game::simulated(1, link(0.0, 10, 0), with(|config: &mut ServerConfig| config.link.timeout = None));
        let mut play = Play::on(game, with(|config: &mut ClientConfig| config.link.timeout = None));
        (play.game.frozen, play.game.players[0].frozen) = (server_stops, !server_stops);
        play.seconds(600);
        (play.game.frozen, play.game.players[0].frozen) = (false, false);
        play.seconds(5);
        assert_eq!(play.finish(), NOTHING);
    }
}

#[test]
fn a_name_whose_first_addresses_are_dead_connects_promptly() {
    let mut game = Game::simulated(1, link(0.0, 10, 0), ServerConfig::default());
    let server = game.net.address(game.id).unwrap();
    game.sim().set_name("game.test", &["2001:db8::1".parse().unwrap(), "2001:db8::2".parse().unwrap(), server.ip()]);
    game.dial_at(&format!("game.test:{}", server.port()), ClientConfig::default());
    assert!(game.run_until(|game| game.players[0].state() == ClientState::Connected) < ms(200));
    assert_eq!(game.transports(0), [Transport::Udp; 2]);
}

#[test]
fn a_restarted_server_with_the_same_key_inherits_nothing() {
    let config = with(|config: &mut ServerConfig| config.key = Some(ServerKey::from_bytes([2; 32])));
    let mut play = Play::on(Game::simulated(1, link(0.0, 10, 0), config.clone()), ClientConfig::default());
    play.seconds(1);
    let game = &mut play.game;
    game.restart(config);
    game.messages.clear();
    let fresh = game.join(ClientConfig::default());
    assert_eq!(fresh, play.peer, "the newcomer should take the old peer's place in the table");
    for number in 0..30 {
        game.players[0].client().send(Channel::RELIABLE, &numbered(1000 + number, 4)).unwrap();
        game.players[1].client().send(Channel::RELIABLE, &numbered(number, 4)).unwrap();
        game.tick();
    }
    game.run_until(|game| game.players[0].state() == ClientState::Disconnected);
    assert_eq!(game.numbers_from(fresh, Channel::RELIABLE), Vec::from_iter(0..30));
    assert_eq!((game.players[1].log.len(), game.players[1].messages.len()), (1, 0));
}

#[test]
fn what_piled_up_during_a_silence_does_not_count_as_a_flood() {
    let config = with(|config: &mut ServerConfig| config.max_messages_per_second = 100);
    let mut play = Play::on(Game::simulated(1, link(0.0, 10, 0), config), over(TransportChoice::Udp));
    play.game.set_faults(0, |faults| faults.udp_out_blocked = true);
    play.seconds(28);
    play.game.set_faults(0, |_| {});
    play.seconds(3);
    assert_eq!(play.finish(), RESUMED);
}
