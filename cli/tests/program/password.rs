//! `--password` and `TICKWIRE_PASSWORD`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Outcome, Process, command, run, serve};

fn with_variable(password: impl AsRef<OsStr>, line: &str) -> Process {
    Process::spawn(command(line).env("TICKWIRE_PASSWORD", password))
}

fn bots(address: &str, flags: &str) -> String {
    format!("bots --connect {address} --count 3 --seconds 0.3 --json {flags}")
}

#[track_caller]
fn assert_hidden(outcome: &Outcome) {
    assert!(!outcome.stdout.contains("sesame") && !outcome.stderr.contains("sesame"), "{outcome:?}");
}

#[test]
fn the_flag_and_the_variable_both_let_bots_in_and_the_flag_wins() {
    let (_server, address) = serve("--password -sesame --world-size 20");
    run(&bots(&address, "--password -sesame")).assert_every_check_held(3);
    with_variable("-sesame", &bots(&address, "--transport tcp")).finish().assert_every_check_held(3);
    with_variable("barley", &bots(&address, "--password=-sesame")).finish().assert_every_check_held(3);
}

#[test]
fn a_password_that_is_wrong_missing_or_not_asked_for_is_refused_with_advice() {
    let mut server = with_variable("sesame", "serve --listen 127.0.0.1:0");
    let locked = server.listening_address();
    let (_open_server, open) = serve("");
    for line in [bots(&locked, "--password sesame2"), bots(&locked, ""), bots(&open, "--password sesame")] {
        let outcome = run(&line);
        outcome.assert_one_line(1, "TICKWIRE_PASSWORD");
        assert_eq!(outcome.json()["refused"], json!({ "wrong_password": 3 }));
        assert_hidden(&outcome);
    }
    server.signal(Signal::TERM);
    let outcome = server.finish();
    assert!(outcome.stdout.contains("0 peers connected, 6 refused"), "{outcome:?}");
    assert_hidden(&outcome);
}

#[test]
fn the_help_names_the_variable_and_hides_its_value() {
    for line in ["serve --help", "bots --help", "bots -h"] {
        let outcome = with_variable("sesame", line).finish();
        assert!(outcome.stdout.contains("TICKWIRE_PASSWORD"), "{outcome:?}");
        assert_hidden(&outcome);
    }
}

#[test]
fn no_mistake_on_the_command_line_shows_the_password() {
    for (line, words) in [
        ("bots --password open sesame", "quote a password"),
        ("bots --password open --sesame", "quote a password"),
        ("bots --count --password=sesame", "--count"),
        ("bots --count --password sesame", "--help"),
        ("bots --password sesame --password sesame", "multiple times"),
        ("bots --password sesame --cont 1", "--count"),
        ("bots --pasword=sesame", "--password"),
    ] {
        let outcome = run(line);
        outcome.assert_one_line(2, words);
        assert_hidden(&outcome);
    }
    let outcome = with_variable(OsStr::from_bytes(b"sesame\xff"), "bots").finish();
    outcome.assert_one_line(2, "UTF-8");
    assert_hidden(&outcome);
}
