//! Mistakes on the command line, and output that nobody reads.

use crate::harness::{Process, command, run, serve};

#[test]
fn a_value_out_of_range_gets_one_line_with_the_range() {
    let (_server, address) = serve("");
    let (serve, bots) = ("serve --listen 127.0.0.1:0", &*format!("bots --connect {address}"));
    let flags = [
        (serve, "--max-peers"),
        (serve, "--tick-rate"),
        (serve, "--npcs"),
        (serve, "--world-size"),
        (serve, "--view-radius"),
        (serve, "--seconds"),
        (bots, "--count"),
        (bots, "--seconds"),
        ("demo", "--seconds"),
    ];
    for (command, flag) in flags {
        for value in ["NaN", "inf", "-inf", "0", "-1", "1e30", "99999999999999999999", "ten"] {
            if (flag, value) != ("--npcs", "0") {
                let outcome = run(&format!("{command} {flag} {value}"));
                outcome.assert_one_line(2, flag);
                assert!(outcome.stderr.contains(": give a ") && outcome.stdout.is_empty(), "{outcome:?}");
            }
        }
    }
}

#[test]
fn the_ends_of_each_range_are_accepted() {
    for flags in [
        "--max-peers 1 --tick-rate 1 --npcs 0 --world-size 1 --view-radius 100000",
        "--max-peers 60000 --tick-rate 1000 --npcs 1000000 --world-size 50000 --view-radius 0.1",
    ] {
        let outcome = run(&format!("serve --listen 127.0.0.1:0 --seconds 0.001 {flags}"));
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
    }
}

#[test]
fn other_mistakes_get_one_line_too() {
    for (line, words) in [
        ("", "serve, bots, demo"),
        ("serv", "'serve'"),
        ("bots", "--connect"),
        ("bots --transport pigeon", "auto, udp, tcp"),
        ("demo --second 1", "--seconds"),
        ("demo --seconds", "a value is required"),
        ("demo --seconds 1\n\n\x1b[2J", "--seconds"),
    ] {
        run(line).assert_one_line(2, words);
    }
}

#[test]
fn a_bad_address_gets_one_line() {
    for address in ["127.0.0.1:99999", "127.0.0.1:port", "[::1"] {
        run(&format!("serve --listen {address}")).assert_one_line(1, address);
        let outcome = run(&format!("bots --connect {address} --json"));
        outcome.assert_one_line(1, address);
        assert_eq!(outcome.json()["connected"], 0);
    }
}

#[test]
fn help_and_version_go_to_stdout() {
    for (line, words) in
        [("--help", "demo"), ("serve --help", "--view-radius"), ("--version", env!("CARGO_PKG_VERSION"))]
    {
        let outcome = run(line);
        assert!(outcome.code == Some(0) && outcome.stdout.contains(words), "{outcome:?}");
    }
}

#[test]
fn a_closed_stdout_is_no_failure() {
    for line in ["--help", "serve --listen 127.0.0.1:0 --seconds 0.1", "demo --seconds 0.1 --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Process::spawn(command(line).stdout(writer)).finish();
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Process::spawn(command("--help").stdout(full)).finish().assert_one_line(1, "stdout");
}
