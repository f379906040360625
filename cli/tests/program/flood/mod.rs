//! A server under junk datagrams and silent connections. Linux's `/proc` tells what arrived and what memory it took.

mod junk;
mod silent;

use std::fs;
use std::net::SocketAddr;

use rustix::process::Signal;

use self::junk::Junk;
use self::silent::Silent;
use crate::harness::{Player, Process, SMALL_MAP, eventually, run, serve, start};
use crate::relay::{Faults, Relay};

const DATAGRAMS: u64 = 100_000;
const CONNECTIONS: usize = 1_000;
const GROWTH_LIMIT_KIB: u64 = 32 << 10;

fn memory_kib(process: &Process, field: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    value.trim_matches(|character: char| !character.is_ascii_digit()).parse().unwrap()
}

/// How many datagrams the kernel has dropped because this socket's buffer was full.
fn overflowed(socket: SocketAddr) -> u64 {
    let local = format!("{:08X}:{:04X}", u32::from_ne_bytes([127, 0, 0, 1]), socket.port());
    // A reading can miss a line while other sockets come and go.
    eventually(|| {
        let table = fs::read_to_string("/proc/net/udp").unwrap();
        let line = table.lines().find(|line| line.split_whitespace().nth(1) == Some(&local))?;
        line.split_whitespace().last()?.parse().ok()
    })
}

#[test]
fn junk_and_silent_connections_disturb_no_bot_keep_no_newcomer_out_and_take_little_memory() {
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap();
    assert!(files >= 4_096, "this test needs 4,096 open files but the limit is {files}; raise it (ulimit -Hn)");
    let (server, address) = serve(SMALL_MAP);
    let target = address.parse().unwrap();
    let relay = Relay::start(&address, Faults::default());
    let junk = Junk::new(target, &relay);
    let residents = format!("bots --connect {} --count 20 --seconds 10 --transport udp --json", relay.lock().address);
    let bots = start(&residents);
    Player::join(&address).wait_for_walking();
    let before = memory_kib(&server, "VmRSS");

    let silent = Silent::start(target, CONNECTIONS);
    let junk = junk.start();
    for transport in ["udp", "tcp"] {
        run(&format!("bots --connect {address} --count 10 --seconds 2 --transport {transport} --json"))
            .assert_every_check_held(10);
    }
    bots.finish().assert_every_check_held(20);
    // On a slow machine one walk is too short for it all, and no part of the flood may go unwatched.
    let arrived = eventually(|| {
        let sent = junk.lock().sent;
        let arrived = sent.saturating_sub(overflowed(target));
        if arrived >= DATAGRAMS && silent.lock().reopened >= CONNECTIONS {
            return Some(arrived);
        }
        run(&residents).assert_every_check_held(20);
        None
    });

    let growth = memory_kib(&server, "VmHWM").saturating_sub(before);
    let (answers, reopened) = (junk.lock().check_answers(), silent.lock().reopened);
    println!("{arrived} of {} junk datagrams arrived; {answers}", junk.lock().sent);
    println!("{CONNECTIONS} silent connections, reopened {reopened} times");
    println!("the server's resident memory grew by {growth} KiB at its peak, from {before} KiB");
    assert!(growth < GROWTH_LIMIT_KIB);

    drop((junk, silent, relay));
    server.signal(Signal::TERM);
    let outcome = server.finish();
    print!("{}", outcome.stdout);
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
}
