//! The four kinds of channel, large messages, and sharing a slow link.

use std::time::Duration;

use tickwire::*;

use crate::game::*;

const UNORDERED: Channel = Channel(2);
const SEQUENCED: Channel = Channel(3);
const BULK: Channel = Channel(15);

fn game(seed: u64, conditions: Conditions) -> (Game, PeerId) {
    let config = with(|config: &mut ServerConfig| {
        config.channels.extend([Delivery::ReliableUnordered, Delivery::UnreliableSequenced]);
        config.channels.resize(MAX_CHANNELS, Delivery::ReliableOrdered);
    });
    let mut game = Game::simulated(seed, conditions, config);
    let peer = game.join(over(TransportChoice::Udp));
    (game, peer)
}

fn limited(loss: f32, bytes_per_second: u32) -> Conditions {
    let mut link = link(loss, 50, 0);
    link.bytes_per_second = Some(bytes_per_second);
    link
}

/// Sends a large message, and a small one on another channel at each tick. Returns the share of the link's rate that
/// the large one got, and the delays of the small ones beyond the link's own, sorted.
fn transfer(seed: u64, conditions: Conditions, size: usize) -> (f64, Vec<Duration>) {
    let (mut game, peer) = game(seed, conditions);
    game.tick();
    game.server().send(peer, BULK, &numbered(1, size)).unwrap();
    let (start, mut sent_at, mut delays) = (game.net.now(), Vec::new(), Vec::new());
    game.server().send(peer, Channel::UNRELIABLE, &numbered(0, 32)).unwrap();
    loop {
        let now = game.net.now();
        if game.step() {
            sent_at.push(now);
            game.server().send(peer, Channel::UNRELIABLE, &numbered(sent_at.len() as u32, 32)).unwrap();
        }
        for (channel, message) in game.players[0].messages.drain(..) {
            if channel == BULK {
                assert!(message == numbered(1, size));
                assert!(delays.len() * 10 > sent_at.len() * 9, "small messages were starved");
                delays.sort_unstable();
                return (
                    size as f64 / now.since(start).as_secs_f64() / f64::from(conditions.bytes_per_second.unwrap()),
                    delays,
                );
            }
            // One that has left with the transfer's packets, before its flush, has gained nothing.
            let flushed = sent_at.get(number_of(&message) as usize).unwrap_or(&now);
            delays.push(now.since(*flushed).saturating_sub(conditions.delay));
        }
        assert!(now.since(start) < ms(300_000), "the transfer never ended");
    }
}

#[test]
fn sixteen_mebibytes_fill_a_link_without_delaying_small_messages() {
    for (loss, least) in [(0.0, 0.7), (0.02, 0.5)] {
        for seed in 0..3 {
            let (share, delays) = transfer(seed, limited(loss, 1_250_000), MAX_MESSAGE_BYTES);
            let (median, worst) = (delays[delays.len() / 2], delays[delays.len() - 1]);
            println!("loss {loss}: {share:.3} of the rate; small messages gain {median:?}, at worst {worst:?}");
            assert!(share >= least && worst < ms(100));
        }
    }
}

#[test]
fn other_links_are_used_well_too() {
    let (slow, fast) = (limited(0.0, 125_000), limited(0.0, 6_000_000));
    let (mut shallow, mut jittery) = (limited(0.0, 1_250_000), limited(0.05, 1_250_000));
    (shallow.buffer, jittery.jitter) = (ms(10), ms(20));
    for (link, size) in [(slow, 2 << 20), (fast, 16 << 20), (shallow, 8 << 20), (jittery, 8 << 20)] {
        let (share, delays) = transfer(1, link, size);
        let median = delays[delays.len() / 2];
        println!("{share:.3} of the rate, small messages gain {median:?}: {link:?}");
        assert!(share >= 0.5 && median < ms(80));
    }
}

#[test]
fn a_transfer_recovers_when_the_route_gets_longer() {
    let (mut game, peer) = game(1, limited(0.0, 1_250_000));
    game.server().send(peer, BULK, &numbered(1, MAX_MESSAGE_BYTES)).unwrap();
    game.run(ms(2000));
    let mut longer = limited(0.0, 1_250_000);
    longer.delay = ms(120);
    game.sim().set_conditions(longer).unwrap();
    assert!(game.run_until(|game| !game.players[0].messages.is_empty()) < ms(20_000));
}

#[test]
fn two_hundred_thousand_messages_arrive_once_and_in_order() {
    // One message a packet, so that packet and segment numbers pass their 16-bit boundaries three times.
    let mut conditions = link(0.03, 5, 4);
    (conditions.reordering, conditions.duplicates) = (0.02, 0.01);
    let (mut game, peer) = game(1, conditions);
    let (mut sent, mut arrived) = (0, 0);
    game.run_until(|game| {
        while sent < 200_000 && game.server().send(peer, Channel::RELIABLE, &numbered(sent, 600)).is_ok() {
            sent += 1;
        }
        for (_, message) in game.players[0].messages.drain(..) {
            assert_eq!((number_of(&message), message.len()), (arrived, 600));
            arrived += 1;
        }
        arrived == 200_000
    });
    assert!(game.server().peer_stats(peer).unwrap().packets_sent > 3 << 16);
}

#[test]
fn a_message_one_byte_over_the_limit_is_refused_and_the_next_arrives() {
    let (mut game, peer) = game(1, link(0.0, 10, 0));
    for (channel, limit) in [(Channel::RELIABLE, MAX_MESSAGE_BYTES), (Channel::UNRELIABLE, MAX_UNRELIABLE_BYTES)] {
        let error = game.players[0].client().send(channel, &vec![0; limit + 1]).unwrap_err();
        assert!(
            matches!(error, Error::MessageTooLarge { size, limit: stated, .. } if (size, stated) == (limit + 1, limit))
        );
        game.players[0].client().send(channel, &numbered(5, 4)).unwrap();
        game.run(ms(100));
        assert_eq!(game.numbers_from(peer, channel), [5]);
    }
}

#[test]
fn each_kind_of_channel_keeps_its_promise() {
    for seed in 0..10 {
        let (mut game, peer) = game(seed, awful());
        let size = |number: u32| [10, 10, 10, 300, 300, 2500, MAX_UNRELIABLE_BYTES][number as usize * 5 % 7];
        for number in 0..300 {
            for channel in [Channel::UNRELIABLE, UNORDERED, SEQUENCED] {
                game.server().send(peer, channel, &numbered(number, size(number))).unwrap();
            }
            (0..3).for_each(|_| game.tick());
        }
        game.run_until(|game| game.server().peer_stats(peer).unwrap().queued_bytes == 0);
        let player = &game.players[0];
        assert!(player.messages.iter().all(|(_, data)| *data == numbered(number_of(data), size(number_of(data)))));

        let mut unordered = player.numbers(UNORDERED);
        assert!(!unordered.is_sorted());
        unordered.sort_unstable();
        assert_eq!(unordered, Vec::from_iter(0..300));
        let sequenced = player.numbers(SEQUENCED);
        assert!(sequenced.len() > 100 && sequenced.is_sorted_by(|a, b| a < b));
        let mut unreliable = player.numbers(Channel::UNRELIABLE);
        unreliable.sort_unstable();
        assert!(unreliable.iter().any(|&number| size(number) > 1200) && unreliable.is_sorted_by(|a, b| a < b));
    }
}

#[test]
fn a_sequenced_channel_drops_what_was_overtaken() {
    let (mut game, peer) = game(1, link(0.0, 100, 90));
    for number in 0..300 {
        [Channel::UNRELIABLE, SEQUENCED]
            .into_iter()
            .for_each(|on| game.server().send(peer, on, &numbered(number, 4)).unwrap());
        game.tick();
    }
    game.run(ms(300));
    let (all, sequenced) = (game.players[0].numbers(Channel::UNRELIABLE), game.players[0].numbers(SEQUENCED));
    assert!(all.len() == 300 && !all.is_sorted());
    assert!(sequenced.len() < 300 && sequenced.is_sorted());
}

#[test]
fn a_stalled_channel_holds_up_no_other() {
    let (mut game, peer) = game(1, link(0.0, 100, 0));
    game.tick();
    game.sim().set_conditions(link(1.0, 100, 0)).unwrap();
    game.server().send(peer, Channel::RELIABLE, &numbered(0, 4)).unwrap();
    game.tick();
    game.sim().set_conditions(link(0.0, 100, 0)).unwrap();
    [Channel::RELIABLE, BULK].into_iter().for_each(|on| game.server().send(peer, on, &numbered(1, 4)).unwrap());
    game.run(ms(1000));
    let order: Vec<_> = game.players[0].messages.iter().map(|(channel, data)| (channel.0, number_of(data))).collect();
    assert_eq!(order, [(15, 1), (0, 0), (0, 1)]);
}

#[test]
fn a_transfer_shows_progress_on_both_sides_and_starves_no_pose() {
    let (mut game, peer) = game(1, limited(0.0, 250_000));
    let map = game.server().create_map(MapConfig::default()).unwrap();
    game.server().enter(peer, map, Pose::default());
    let npc = game.server().npc(map, Pose::default());
    game.run(ms(300));
    game.server().send(peer, Channel::RELIABLE, &numbered(1, 1 << 20)).unwrap();
    let mut seen = Vec::new();
    while game.players[0].messages.is_empty() {
        game.server().set_pose(npc, Pose::at(Vec3::X * (1 + seen.len()) as f32 * 0.1)).unwrap();
        let sending = game.server().send_progress(peer, Channel::RELIABLE).unwrap().unwrap();
        let receiving = game.players[0].client().receive_progress(Channel::RELIABLE).unwrap();
        assert!(sending.total == 1 << 20 && receiving.is_none_or(|receiving| receiving.total == 1 << 20));
        seen.push((sending.done, receiving.map_or(0, |receiving| receiving.done)));
        game.tick();
    }
    assert!(seen.is_sorted() && seen.iter().all(|(sent, received)| sent <= received));
    assert!(seen.last().unwrap().0 > 900_000);
    assert!(game.players[0].moves.len() + 8 >= seen.len());
    game.run(ms(300));
    assert_eq!(game.server().send_progress(peer, Channel::RELIABLE).unwrap(), None);
    assert_eq!(game.players[0].client().receive_progress(Channel::RELIABLE).unwrap(), None);
}

#[test]
fn a_cap_holds_for_transfers_and_poses_together() {
    for cap in [2_000, 50_000] {
        let (mut game, peer) = game(1, link(0.0, 20, 0));
        let (map, mut dice) = (game.server().create_map(MapConfig::default()).unwrap(), Dice(1));
        game.server().enter(peer, map, Pose::default());
        let npcs: Vec<_> = (0..100).map(|_| game.server().npc(map, Pose::default())).collect();
        game.run(ms(300));
        game.server().set_bytes_per_second(peer, Some(cap)).unwrap();
        game.server().send(peer, BULK, &numbered(1, 1 << 20)).unwrap();
        let before = game.server().peer_stats(peer).unwrap().bytes_sent;
        for _ in 0..300 {
            npcs.iter().for_each(|&npc| game.server().set_pose(npc, Pose::at(dice.place(30.0))).unwrap());
            game.tick();
        }
        let rate = (game.server().peer_stats(peer).unwrap().bytes_sent - before) as f64 / 10.0;
        assert!((0.9..1.1).contains(&(rate / f64::from(cap))), "{rate} bytes a second under a cap of {cap}");
        assert!(game.server().send_progress(peer, BULK).unwrap().unwrap().done > cap as usize, "the transfer starved");
        assert!(game.players[0].moves.len() > cap as usize / 5, "the poses starved");
    }
}

#[test]
fn a_full_queue_refuses_the_call_and_loses_nothing() {
    let mut game = Game::simulated(1, awful(), ServerConfig::default());
    let peer = game.join(with(|config: &mut ClientConfig| config.link.queue_bytes = 32 << 10));
    let (mut sent, mut refusals) = (0, 0);
    game.run_until(|game| {
        match game.server().send(peer, Channel::RELIABLE, &numbered(sent, 3000)) {
            Ok(()) => sent += 1,
            Err(error) => refusals += u32::from(matches!(error, Error::QueueFull)),
        }
        assert!(game.server().peer_stats(peer).unwrap().queued_bytes <= 32 << 10);
        game.players[0].messages.len() >= 100
    });
    assert!(refusals > 0);
    assert_eq!(game.players[0].numbers(Channel::RELIABLE)[..100], Vec::from_iter(0..100));
}

#[test]
fn a_peer_that_floods_is_dropped_and_the_other_does_not_notice() {
    let mut game =
        Game::simulated(1, link(0.0, 10, 0), with(|config: &mut ServerConfig| config.max_messages_per_second = 200));
    let (_, calm) = (game.join(ClientConfig::default()), game.join(ClientConfig::default()));
    for number in 0..300 {
        (0..50).for_each(|_| drop(game.players[0].client().send(Channel::UNRELIABLE, b"spam")));
        game.players[1].client().send(Channel::RELIABLE, &numbered(number, 4)).unwrap();
        game.tick();
    }
    game.run(ms(100));
    assert_eq!(game.players[0].log, ["connected", "disconnected too_fast"]);
    assert!(game.messages.len() < 300 + 200 * 45);
    assert_eq!(game.numbers_from(calm, Channel::RELIABLE), Vec::from_iter(0..300));
}

#[test]
fn statistics_describe_the_link() {
    let (mut game, peer) = game(1, link(0.1, 40, 10));
    let mut losses = 0.0;
    for _ in 0..3000 {
        game.server().send(peer, Channel::UNRELIABLE, &[0; 100]).unwrap();
        game.tick();
        losses += game.server().peer_stats(peer).unwrap().loss / 3000.0;
    }
    let (server, client) = (game.server().peer_stats(peer).unwrap(), game.players[0].client().link_stats().unwrap());
    assert!((ms(70)..ms(95)).contains(&server.round_trip) && (ms(2)..ms(20)).contains(&server.jitter), "{server:?}");
    assert!((0.08..0.13).contains(&losses), "{losses}");
    assert!((0.87..0.93).contains(&(client.bytes_received as f64 / server.bytes_sent as f64)));
    assert_eq!(client.address.to_string(), game.address);
}

#[test]
fn poses_get_their_full_rate_back_after_the_route_gets_much_longer() {
    for chatty in [true, false] {
        let (mut game, peer) = game(1, link(0.0, 1, 0));
        let map = game.server().create_map(MapConfig::default()).unwrap();
        game.server().enter(peer, map, Pose::default());
        let npc = game.server().npc(map, Pose::default());
        for tick in 0..600 {
            if tick == 30 {
                game.sim().set_conditions(link(0.0, 250, 0)).unwrap();
            } else if tick == 300 {
                assert!(game.players[0].moves.len() > 80, "poses stopped");
                game.players[0].moves.clear();
            }
            game.server().set_pose(npc, Pose::at(Vec3::X * tick as f32 * 0.05)).unwrap();
            if chatty {
                game.server().send(peer, Channel::UNRELIABLE, &[0; 32]).unwrap();
            }
            game.tick();
        }
        assert!(game.players[0].moves.len() >= 298, "{} of 300", game.players[0].moves.len());
    }
}

#[test]
fn acks_do_not_use_up_a_small_cap() {
    let mut game = Game::simulated(1, link(0.0, 10, 0), with(|config: &mut ServerConfig| config.tick_rate = 120));
    let peer = game.join(with(|config: &mut ClientConfig| config.link.bytes_per_second = Some(1000)));
    for tick in 0..1200 {
        game.server().send(peer, Channel::UNRELIABLE, b"ack this").unwrap();
        if tick % 100 == 0 {
            game.players[0].client().send(Channel::RELIABLE, &numbered(tick / 100, 100)).unwrap();
        }
        game.tick();
    }
    assert_eq!(game.numbers_from(peer, Channel::RELIABLE), Vec::from_iter(0..12));
}
