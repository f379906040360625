//! Closing with notice.

use tickwire::*;

use crate::game::{link, ms};
use crate::town::Town;

#[test]
fn a_draining_server_warns_its_players_takes_no_others_and_closes_on_time() {
    let mut town = Town::simulated(1, link(0.1, 20, 5));
    let server = town.server(None, ServerConfig::default());
    let player = town.dial(server, ClientConfig::default());
    town[server].server().drain(ms(60_000), "update").unwrap();
    town[server].server().set_accepting(true);
    let late = town.dial(server, ClientConfig::default());
    assert_eq!(town[late].log, ["refused not_accepting"]);
    town.talk(player, server);

    town[server].server().drain(ms(90_000), "later").unwrap();
    town.step();
    town[server].server().drain(ms(5000), "sooner").unwrap();
    let time = town.run_until(|town| town[server].server().peer_count() == 0);
    assert!(time >= ms(5000) && time < ms(5010), "{time:?}");
    town.run_until(|town| town[server].server().is_closed());
    assert_eq!(
        town[player].log,
        ["connected", "draining 60s update", "draining 5s sooner", "disconnected server_closed"]
    );
}

#[test]
fn a_draining_server_closes_as_soon_as_its_last_player_leaves() {
    let mut town = Town::simulated(1, link(0.0, 20, 0));
    let server = town.server(None, ServerConfig::default());
    let player = town.dial(server, ClientConfig::default());
    assert!(town[server].server().drain(ms(u64::MAX), "").is_err() && !town[server].server().is_draining());
    town[server].server().drain(ms(60_000), "").unwrap();
    town[player].client().disconnect();
    assert!(town.run_until(|town| town[server].server().is_closed()) < ms(1000));
}

#[test]
fn a_slow_download_holds_a_drain_up_for_five_seconds_and_no_more() {
    for is_closed_early in [false, true] {
        let mut town = Town::simulated(1, link(0.0, 20, 0));
        let server = town.server(None, ServerConfig::default());
        let player = town.dial(server, ClientConfig::default());
        let peer = town[server].server().peers().next().unwrap();
        town[server].server().set_bytes_per_second(peer, Some(5000)).unwrap();
        town[server].server().send(peer, Channel::RELIABLE, &vec![7; 600_000]).unwrap();
        town[server].server().drain(ms(2000), "").unwrap();
        if is_closed_early {
            town[server].server().close();
        }
        let time = town.run_until(|town| town[server].server().is_closed());
        assert!(time >= ms(7000) && time < ms(8000), "{time:?}");
        assert_eq!(town[player].log.last().unwrap(), "disconnected server_closed");
    }
}
