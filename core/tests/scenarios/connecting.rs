//! Getting in, being turned away, and leaving.

use tickwire::*;

use crate::game::*;

fn game(conditions: Conditions) -> Game {
    Game::simulated(1, conditions, ServerConfig::default())
}

#[test]
fn clients_connect_over_both_transports_through_heavy_loss() {
    for seed in 0..30 {
        let mut game = Game::simulated(seed, awful(), ServerConfig::default());
        let (udp, tcp) = (game.join(over(TransportChoice::Udp)), game.join(over(TransportChoice::Tcp)));
        assert_eq!(game.server().peer_stats(udp).unwrap().transport, Transport::Udp);
        assert_eq!(game.server().peer_stats(tcp).unwrap().transport, Transport::Tcp);
        assert_eq!(game.log, ["connected", "connected"], "seed {seed}");
    }
}

#[test]
fn a_full_server_refuses_until_someone_leaves() {
    let mut game = Game::simulated(1, link(0.0, 20, 0), with(|config: &mut ServerConfig| config.max_peers = 1));
    let first = game.join(ClientConfig::default());
    assert_eq!(game.try_join(ClientConfig::default()).log, ["refused server_full"]);
    game.players[0].client().disconnect();
    game.run(ms(200));
    assert_ne!(game.join(ClientConfig::default()), first);
    assert_eq!(game.log, ["connected", "refused server_full", "disconnected left", "connected"]);
    assert_eq!(game.players[0].log, ["connected", "disconnected left"]);
    assert!(matches!(game.server().send(first, Channel::RELIABLE, b""), Err(Error::UnknownPeer(_))));
}

#[test]
fn another_version_of_the_game_is_refused_with_both_names() {
    let mut game = Game::simulated(1, link(0.0, 20, 0), with(|config: &mut ServerConfig| config.game = "a/2".into()));
    let expected = [r#"refused version_mismatch the server runs "a/2" and the client "a/1""#];
    assert_eq!(game.try_join(with(|config: &mut ClientConfig| config.game = "a/1".into())).log, expected);
    assert_eq!(game.log, expected);
}

#[test]
fn a_dead_address_and_an_unknown_name_are_told_apart() {
    let mut game = game(Conditions::default());
    game.dial_at("10.9.9.9:1", ClientConfig::default());
    game.dial_at("nowhere.test", ClientConfig::default());
    game.run(ms(100));
    assert_eq!(game.players[1].log, ["refused name_not_found"]);
    game.run(ms(10_000));
    assert_eq!(game.players[0].log, ["refused unreachable"]);
}

#[test]
fn a_quiet_connection_stays_up_and_a_dead_one_times_out() {
    let mut game = game(awful());
    let peer = game.join(over(TransportChoice::Udp));
    game.run(ms(120_000));
    assert_eq!(game.players[0].state(), ClientState::Connected);
    assert!(game.server().peer_stats(peer).unwrap().packets_sent < 120 * 4);

    game.sim().set_conditions(link(1.0, 0, 0)).unwrap();
    game.run_until(|game| game.server().peer_count() == 0 && game.players[0].state() == ClientState::Disconnected);
    game.tick();
    assert_eq!(game.log.last().unwrap(), "disconnected timed_out");
    assert_eq!(game.players[0].log.last().unwrap(), "disconnected timed_out");
}

#[test]
fn a_kick_follows_the_last_message_even_when_the_first_datagrams_are_lost() {
    let mut game = game(link(0.0, 20, 0));
    let peer = game.join(ClientConfig::default());
    game.sim().set_conditions(link(1.0, 20, 0)).unwrap();
    game.server().send(peer, Channel::RELIABLE, &numbered(7, 4)).unwrap();
    game.server().kick(peer, "cheating").unwrap();
    game.run(ms(500));
    game.sim().set_conditions(link(0.3, 20, 0)).unwrap();
    game.run_until(|game| game.players[0].state() == ClientState::Disconnected);
    game.run(ms(3000));
    assert_eq!(game.players[0].numbers(Channel::RELIABLE), [7]);
    assert_eq!(game.players[0].log, ["connected", "disconnected kicked cheating"]);
    assert_eq!(game.log, ["connected", "disconnected kicked cheating"]);
}

#[test]
fn a_leaving_client_delivers_what_it_had_queued() {
    let mut game = game(awful());
    let peer = game.join(over(TransportChoice::Udp));
    let client = game.players[0].client();
    (0..200).for_each(|number| client.send(Channel::RELIABLE, &numbered(number, 500)).unwrap());
    client.disconnect();
    assert!(matches!(client.send(Channel::RELIABLE, b"late"), Err(Error::NotConnected)));
    game.run_until(|game| game.players[0].state() == ClientState::Disconnected);
    assert_eq!(game.numbers_from(peer, Channel::RELIABLE), Vec::from_iter(0..200));
    assert_eq!(game.log, ["connected", "disconnected left"]);
}

#[test]
fn a_closing_server_tells_everyone_and_takes_no_newcomer() {
    let mut game = game(link(0.0, 20, 0));
    game.join(over(TransportChoice::Udp));
    game.join(over(TransportChoice::Tcp));
    game.server().broadcast(Channel::RELIABLE, &numbered(1, 5000)).unwrap();
    game.server().close();
    assert_eq!(game.try_join(ClientConfig::default()).log, ["refused server_closed"]);
    game.run_until(|game| game.server().is_closed());
    for player in &game.players[..2] {
        assert_eq!(player.numbers(Channel::RELIABLE), [1]);
        assert_eq!(player.log, ["connected", "disconnected server_closed"]);
    }
}

#[test]
fn a_dropped_loop_says_goodbye() {
    let mut game = game(link(0.0, 20, 0));
    game.join(ClientConfig::default());
    game.players.clear();
    game.run(ms(100));
    assert_eq!(game.log, ["connected", "disconnected left"]);
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let mut net = sim::Sim::new(1).create_loop();
    let error = net.listen(":0", with(|config: &mut ServerConfig| config.tick_rate = 0)).unwrap_err();
    assert_eq!(error.to_string(), "tick_rate is 0; set it between 1 and 1000");
    let server = net.listen(":0", ServerConfig::default()).unwrap();
    let error = net[server].create_map(with(|config: &mut MapConfig| config.view_radius = f32::NAN)).unwrap_err();
    assert!(error.to_string().starts_with("view_radius is NaN"));
    net.remove_server(server).unwrap();
    assert!(matches!(net.server(server), Err(Error::UnknownServer(_))));
}

#[test]
fn a_lost_welcome_is_repeated_while_poses_stream() {
    for seed in 0..60 {
        let mut game = Game::simulated(seed, link(0.2, 50, 0), ServerConfig::default());
        let map = game.server().create_map(MapConfig::default()).unwrap();
        let npc = game.server().npc(map, Pose::default());
        game.dial_at(&game.address.clone(), over(TransportChoice::Udp));
        game.run_until(|game| game.server().peer_count() == 1);
        let peer = game.server().peers().next().unwrap();
        game.server().enter(peer, map, Pose::default());
        for tick in 0..60 {
            game.server().set_pose(npc, Pose::at(Vec3::X * tick as f32 * 0.1)).unwrap();
            game.tick();
        }
        assert_eq!(game.players[0].state(), ClientState::Connected, "seed {seed}");
    }
}

#[test]
fn a_long_welcome_does_not_share_a_narrow_link_with_what_cannot_be_read_before_it() {
    let time_to_join = |messages: usize| {
        let config = with(|config: &mut ServerConfig| {
            config.channels.push(Delivery::ReliableOrdered);
            config.link.bytes_per_second = Some(3000);
            (0..200).for_each(|kind| _ = config.schema.add_kind(Kind::new(format!("{kind:x<60}"))).unwrap());
        });
        let channel = Channel(config.channels.len() as u8 - 1);
        let mut game = Game::simulated(1, link(0.0, 20, 0), config);
        game.dial_at(&game.address.clone(), with(|config: &mut ClientConfig| config.connect_timeout = ms(60_000)));
        game.run_until(|game| game.server().peer_count() == 1);
        let peer = game.server().peers().next().unwrap();
        (0..messages).for_each(|_| game.server().send(peer, channel, &[0; 1000]).unwrap());
        let time = game.run_until(|game| game.players[0].state() == ClientState::Connected);
        game.run_until(|game| game.players[0].messages.len() == messages);
        time
    };
    let (alone, crowded) = (time_to_join(0), time_to_join(2));
    assert!(alone > ms(3000) && crowded < alone + ms(500), "{crowded:?} against {alone:?}");
}

#[test]
fn a_server_says_whether_a_call_has_left_events_for_the_next_poll() {
    let mut game = game(link(0.0, 20, 0));
    let peer = game.join(ClientConfig::default());
    assert!(!game.server().has_events());
    game.server().kick(peer, "").unwrap();
    assert!(game.server().has_events());
    game.step();
    assert!(!game.server().has_events() && game.log == ["connected", "disconnected kicked"]);
}
