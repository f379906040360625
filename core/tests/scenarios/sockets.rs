//! The loop on real loopback sockets, with batched and with plain calls.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};

use tickwire::*;

use crate::game::*;

fn has_ipv6() -> bool {
    UdpSocket::bind("[::1]:0").is_ok()
}

#[test]
fn udp_and_tcp_peers_share_a_world_over_both_families() {
    for batching in [true, false] {
        let mut game = Game::real(":0", batching, ServerConfig::default());
        let port = game.net.local_addr(game.id).unwrap().port();
        let map = game.server().create_map(MapConfig::default()).unwrap();
        let npcs: Vec<_> = (0..1500).map(|_| game.server().spawn(map, Pose::default()).unwrap()).collect();
        // A host without IPv6 has to fall back to listening on IPv4, which the first address then checks.
        for host in ["127.0.0.1", "localhost", if has_ipv6() { "[::1]" } else { "127.0.0.1" }] {
            for transport in [TransportChoice::Udp, TransportChoice::Tcp] {
                game.address = format!("{host}:{port}");
                let peer = game.join(over(transport));
                game.server().enter_map(peer, map, Pose::default()).unwrap();
            }
        }
        let (large, mut dice) = (numbered(9, 300_000), Dice(1));
        game.server().broadcast(Channel::RELIABLE, &large).unwrap();
        game.players.iter_mut().for_each(|player| player.client().send(Channel::RELIABLE, &large).unwrap());
        for _ in 0..10 {
            npcs.iter().for_each(|&npc| game.server().set_pose(npc, Pose::at(dice.place(30.0))).unwrap());
            game.tick();
        }
        game.run_until(|game| {
            let is_done = |player: usize| game.players[player].seen.len() == 1506 && game.view_is_true(player);
            game.messages.len() == 6 && (0..6).all(is_done)
        });
        assert!(game.messages.iter().all(|(.., message)| *message == large));
        assert!(game.players.iter().all(|player| player.messages == [(Channel::RELIABLE, large.clone())]));
    }
}

#[test]
fn garbage_is_counted_and_dropped() {
    for batching in [true, false] {
        let mut game = Game::real("127.0.0.1:0", batching, ServerConfig::default());
        let (stranger, mut dice) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Dice(2));
        for len in [0, 1, 7, 32, 100, 1200, 1201, 5000] {
            let junk: Vec<_> = (0..len).map(|_| dice.below(256) as u8).collect();
            stranger.send_to(&junk, &game.address).unwrap();
        }
        let mut stream = TcpStream::connect(&game.address).unwrap();
        stream.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        game.run_until(|game| game.server().stats().packets_dropped == 9);
        assert_eq!(game.server().stats().packets_sent, 0);
        assert!(!matches!(stream.read(&mut [0]), Ok(1)), "the stream was answered");
        game.join(ClientConfig::default());
    }
}

#[test]
fn another_protocol_version_is_refused_by_name() {
    let mut game = Game::real("127.0.0.1:0", true, ServerConfig::default());
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let mut ask = |packet: &[u8]| {
        socket.send_to(packet, &game.address).unwrap();
        let (mut answer, mut len) = ([0; 1200], 0);
        game.run_until(|_| socket.recv(&mut answer).map(|received| len = received).is_ok());
        answer[..len].to_vec()
    };
    let hello = [&[1][..], b"nonce123", b"tickwire", &[0; 15]].concat();
    let cookie = ask(&hello);
    assert!(cookie.len() <= hello.len());
    let init = [&[3], &cookie[1..], &[10], b"tickwire/9", &[0]].concat();
    let text = format!(r#"the server speaks "{PROTOCOL}" and the client "tickwire/9""#);
    for _ in 0..2 {
        assert!(ask(&init).ends_with(text.as_bytes()));
    }
    assert_eq!(game.log, [format!("refused version_mismatch {text}")]);
}

#[test]
fn a_port_that_either_transport_has_is_in_use() {
    let (udp, tcp) = (UdpSocket::bind("127.0.0.1:0").unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    for address in [udp.local_addr().unwrap(), tcp.local_addr().unwrap()] {
        let error = Loop::new().unwrap().listen(&address.to_string(), ServerConfig::default()).unwrap_err();
        assert!(matches!(error, Error::AddressInUse(taken) if taken == address), "{error}");
    }
}

#[test]
fn a_removed_server_frees_its_port_and_its_clients_hear_why() {
    let mut game = Game::real("127.0.0.1:0", true, ServerConfig::default());
    game.join(over(TransportChoice::Udp));
    game.join(over(TransportChoice::Tcp));
    game.run(ms(100));
    game.net.remove_server(game.id).unwrap();
    game.id = game.net.listen(&game.address, ServerConfig::default()).unwrap();
    game.run_until(|game| game.players.iter().all(|player| player.state() == ClientState::Disconnected));
    assert!(game.players.iter().all(|player| player.log == ["connected", "disconnected server_closed"]));
}

#[test]
fn an_idle_poll_sleeps_out_its_timeout() {
    let mut game = Game::real("127.0.0.1:0", true, ServerConfig::default());
    let start = game.net.now();
    game.net.poll(&mut Events::new(), ms(50)).unwrap();
    assert!(game.net.now().since(start) >= ms(50));
}
