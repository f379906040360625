//! The page of promises names only tests that exist, and gives the limits that the code has.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use tickwire::{
    ClientConfig, Error, Handoff, LinkConfig, LockstepConfig, Loop, PeerId, ServerConfig, ServiceConfig, TicketKey,
};
use tickwire_tests::root;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The cells of each row of the tables under a heading.
fn rows(heading: &str) -> Vec<Vec<String>> {
    let page = read("docs/promises.md");
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let rows = section.lines().filter_map(|line| line.strip_prefix('|')).filter(|row| !row.starts_with('-'));
    rows.map(|row| row.split('|').map(|cell| cell.trim().to_owned()).collect()).collect()
}

fn add_tests(folder: &Path, tests: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("target") {
            add_tests(&path, tests);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let source = read(path);
            let heads = source.split("#[test]").skip(1).filter_map(|rest| rest.split_once("fn "));
            let running = heads.filter(|(attributes, _)| !attributes.contains("#[ignore"));
            tests.extend(running.filter_map(|(_, rest)| Some(rest.split_once('(')?.0.to_owned())));
        }
    }
}

#[test]
fn every_promise_names_tests_that_exist() {
    let mut tests = BTreeSet::new();
    for folder in ["benches", "cli", "core", "ffi", "ops", "tests"] {
        add_tests(&root().join(folder), &mut tests);
    }
    let promises: Vec<_> = rows("What is promised").into_iter().filter(|row| row[0] != "Promise").collect();
    assert!(!promises.is_empty());
    for name in promises.iter().flat_map(|row| row[1].split(", ")).map(|name| name.trim_matches('`')) {
        assert!(tests.contains(name) || root().join(name).is_file(), "docs/promises.md names no test with {name:?}");
    }
}

/// The figure that a text starts with, in bytes or seconds where it has a unit.
fn figure(text: &str) -> u64 {
    let text = text.replace(',', "");
    let mut words = text.split(' ');
    let number: u64 = words.next().unwrap().parse().unwrap();
    let units = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("h", 3600)];
    number * words.next().and_then(|word| units.iter().find(|unit| unit.0 == word)).map_or(1, |unit| unit.1)
}

/// The first figure of the row with this name.
fn stated(limits: &[Vec<String>], name: &str) -> u64 {
    let row = limits.iter().find(|row| row[2] == format!("`{name}`"));
    figure(&row.unwrap_or_else(|| panic!("add {name} to the limits in docs/promises.md"))[1])
}

#[test]
fn every_public_limit_is_in_the_table_with_its_value() {
    let (limits, header, exports) = (rows("Limits"), read("include/tickwire.h"), read("core/src/lib.rs"));
    let defines = header.lines().filter_map(|line| line.strip_prefix("#define TW_")?.split_once(' '));
    let defines: Vec<_> = defines.filter(|(name, _)| name.starts_with("MAX_")).collect();
    for (name, value) in &defines {
        assert_eq!(stated(&limits, name), value.parse::<u64>().unwrap(), "{name}");
    }
    let constants_in = |text: &str| -> BTreeSet<String> {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.filter(|word| word.starts_with("MAX_")).map(str::to_owned).collect()
    };
    let in_c: BTreeSet<_> = defines.iter().map(|(name, _)| (*name).to_owned()).collect();
    assert_eq!(constants_in(&exports), in_c, "Rust's constants, and C's");
    assert_eq!(constants_in(&read("docs/promises.md")), in_c, "the page's constants, and C's");
}

#[test]
fn every_setting_in_the_table_has_its_default() {
    let (server, link, client) = (ServerConfig::default(), LinkConfig::default(), ClientConfig::default());
    let (lockstep, service) = (LockstepConfig::default(), ServiceConfig::default());
    let defaults: [(&str, u64); 20] = [
        ("queue_bytes", link.queue_bytes as u64),
        ("timeout", link.timeout.unwrap().as_secs()),
        ("resume", link.resume.as_secs()),
        ("connect_timeout", client.connect_timeout.as_secs()),
        ("max_peers", server.max_peers.into()),
        ("max_messages_per_second", server.max_messages_per_second.into()),
        ("max_spawns_per_peer", server.max_spawns_per_peer.into()),
        ("max_client_spawns", server.max_client_spawns.into()),
        ("max_rewind", server.max_rewind.as_secs()),
        ("max_input_bytes", lockstep.max_input_bytes as u64),
        ("max_players", lockstep.max_players as u64),
        ("drop_after", lockstep.drop_after.as_secs()),
        ("log_bytes", lockstep.log_bytes as u64),
        ("max_snapshot_bytes", lockstep.max_snapshot_bytes as u64),
        ("max_connections", service.max_connections.into()),
        ("max_connections_per_address", service.max_connections_per_address.into()),
        ("max_relays", service.max_relays.into()),
        ("max_relays_per_host", service.max_relays_per_host.into()),
        ("max_relays_per_address", service.max_relays_per_address.into()),
        ("relay_bytes_per_second", service.relay_bytes_per_second.into()),
    ];
    let limits = rows("Limits");
    for (name, default) in defaults {
        assert_eq!(stated(&limits, name), default, "{name}");
    }
    let settings = limits.iter().filter(|row| row[2].starts_with('`') && !row[2].starts_with("`MAX_"));
    assert_eq!(settings.count(), defaults.len(), "a setting of the table is not checked here");
}

#[test]
fn a_servers_settings_go_up_to_what_the_table_says_and_no_further() {
    let limits = rows("Limits");
    let after = |what: &str, words: &str| {
        figure(limits.iter().find(|row| row[0] == what).unwrap()[1].split_once(words).unwrap().1)
    };
    let mut net = Loop::new().unwrap();
    type Setter = fn(&mut ServerConfig, u64);
    let settings: [(&str, Setter); 4] = [
        ("Peers", |it, most| it.max_peers = most as u32),
        ("Unacknowledged reliable data for one peer", |it, most| it.link.queue_bytes = most as _),
        ("A wait for approval", |it, most| it.approval = Some(Duration::from_secs(most))),
        ("How far back a viewpoint reaches", |it, most| it.max_rewind = Duration::from_secs(most)),
    ];
    for (what, set) in settings {
        let taken = [0, 1].map(|over| {
            let mut config = ServerConfig::default();
            set(&mut config, after(what, "up to ") + over);
            net.listen_without_sockets(config).is_ok()
        });
        assert_eq!(taken, [true, false], "{what}");
    }

    let mut config = ServerConfig::default();
    config.handoff_key = Some(TicketKey::from_bytes([7; 32]));
    let server = net.listen_without_sockets(config).unwrap();
    let mut handoff = Handoff::new("127.0.0.1:1", net[server].public_key());
    assert_eq!(handoff.timeout.as_secs(), after("A hand-off", ": "));
    let refused = [0, 1].map(|over| {
        handoff.timeout = Duration::from_secs(after("A hand-off", "up to ") + over);
        matches!(net[server].hand_off(PeerId::from_bits(1), &handoff), Err(Error::InvalidConfig(_)))
    });
    assert_eq!(refused, [false, true]);
}
