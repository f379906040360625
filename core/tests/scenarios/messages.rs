//! What the channels promise.

use tickwire::*;

use crate::game::*;

#[test]
fn reliable_messages_arrive_once_and_in_order_at_twenty_percent_loss() {
    for seed in 0..100 {
        let mut game = Game::simulated(seed, awful(), ServerConfig::default());
        let peer = game.join(over(if seed % 5 == 0 { TransportChoice::Tcp } else { TransportChoice::Udp }));
        let (mut dice, mut sent) = (Dice(seed), Vec::new());
        for _ in 0..60 {
            for _ in 0..dice.below(8) {
                let len = [20, 200, 1200, 6000][dice.below(4)];
                let message = numbered(sent.len() as u32, dice.below(len));
                game.server().send(peer, Channel::RELIABLE, &message).unwrap();
                game.players[0].client().send(Channel::RELIABLE, &message).unwrap();
                sent.push(message);
            }
            game.tick();
        }
        game.run_until(|game| game.messages.len().min(game.players[0].messages.len()) >= sent.len());
        game.run_until(|game| game.server().peer_stats(peer).unwrap().queued_bytes == 0);
        game.run(ms(1000));
        assert!(game.messages.iter().map(|(.., message)| message).eq(&sent), "seed {seed}");
        assert!(game.players[0].messages.iter().map(|(_, message)| message).eq(&sent), "seed {seed}");
    }
}

#[test]
fn unreliable_messages_are_never_repeated() {
    let mut game = Game::simulated(1, awful(), ServerConfig::default());
    let peer = game.join(over(TransportChoice::Udp));
    for number in 0..500 {
        game.server().send(peer, Channel::UNRELIABLE, &numbered(number, 32)).unwrap();
        game.tick();
    }
    let mut numbers = game.players[0].numbers(Channel::UNRELIABLE);
    assert!((350..450).contains(&numbers.len()), "{} arrived", numbers.len());
    numbers.sort_unstable();
    assert!(numbers.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_tick_of_messages_poses_and_acks_is_one_datagram_each_way() {
    let mut game = Game::simulated(1, link(0.0, 25, 0), ServerConfig::default());
    let peer = game.join(ClientConfig::default());
    let map = game.server().create_map(MapConfig::default()).unwrap();
    let own = game.server().enter(peer, map, Pose::default());
    let other = game.server().npc(map, Pose::default());
    game.run(ms(500));
    game.tick();
    let sent = |game: &mut Game| {
        let client = game.players[0].client().link_stats().unwrap();
        (game.server().peer_stats(peer).unwrap().packets_sent, client.packets_sent)
    };
    let before = sent(&mut game);
    for tick in 0..100 {
        let pose = Pose::at(Vec3::X * tick as f32 * 0.1);
        (0..20).for_each(|_| game.server().send(peer, Channel::UNRELIABLE, &[0; 32]).unwrap());
        game.server().send(peer, Channel::RELIABLE, &[0; 32]).unwrap();
        game.server().set_pose(other, pose).unwrap();
        game.players[0].client().send(Channel::RELIABLE, &[0; 32]).unwrap();
        game.players[0].client().set_pose(own, pose).unwrap();
        game.tick();
    }
    assert_eq!(sent(&mut game), (before.0 + 100, before.1 + 100));
}

#[test]
fn an_empty_message_arrives_and_an_unknown_channel_is_refused() {
    let mut game = Game::simulated(1, Conditions::default(), ServerConfig::default());
    let peer = game.join(ClientConfig::default());
    assert!(matches!(game.server().send(peer, Channel(2), b""), Err(Error::UnknownChannel(Channel(2)))));
    assert!(matches!(game.server().broadcast(Channel(200), b""), Err(Error::UnknownChannel(_))));
    game.server().send(peer, Channel::RELIABLE, b"").unwrap();
    game.server().send(peer, Channel::UNRELIABLE, b"").unwrap();
    game.run(ms(100));
    assert_eq!(game.players[0].messages, [(Channel::RELIABLE, vec![]), (Channel::UNRELIABLE, vec![])]);
}

#[test]
fn a_broadcast_drops_the_peer_that_cannot_keep_up_and_reaches_the_rest() {
    let config = with(|config: &mut ServerConfig| config.link.queue_bytes = 64 << 10);
    let mut game = Game::simulated(1, link(0.0, 10, 0), config);
    let stuck = game.join(ClientConfig::default());
    game.join(ClientConfig::default());
    game.players[0].frozen = true;
    for number in 0..100 {
        game.server().broadcast(Channel::RELIABLE, &numbered(number, 1000)).unwrap();
        game.tick();
    }
    game.run(ms(100));
    assert!(game.server().peer_stats(stuck).is_err());
    assert_eq!(game.log.last().unwrap(), "disconnected too_slow");
    assert_eq!(game.players[1].numbers(Channel::RELIABLE), Vec::from_iter(0..100));
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let run = |seed| {
        let mut game = Game::simulated(seed, awful(), ServerConfig::default());
        let peer = game.join(ClientConfig::default());
        for number in 0..100 {
            game.server().send(peer, Channel::UNRELIABLE, &numbered(number, 8)).unwrap();
            game.tick();
        }
        (game.players[0].numbers(Channel::UNRELIABLE), game.server().stats(), game.net.now())
    };
    assert_eq!(run(3), run(3));
    assert_ne!(run(3), run(4));
}
