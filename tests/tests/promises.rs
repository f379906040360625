//! The page of promises names only tests that exist, and gives the limits that the code has.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tickwire::{ClientConfig, LinkConfig, LockstepConfig, ServerConfig, ServiceConfig};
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

/// The first figure of the row with this name, in bytes where it has a unit of them.
fn stated(limits: &[Vec<String>], name: &str) -> u64 {
    let row = limits.iter().find(|row| row[2] == format!("`{name}`"));
    let cell = row.unwrap_or_else(|| panic!("add {name} to the limits in docs/promises.md"))[1].replace(',', "");
    let words: Vec<_> = cell.split(' ').collect();
    let power = ["KiB", "MiB", "GiB"].iter().position(|unit| words.get(1) == Some(unit)).map_or(0, |at| at + 1);
    words[0].parse::<u64>().unwrap() << (10 * power)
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
