//! What an operating system or its network can do to real sockets, as far as Linux can act it out.

use std::io::Write;
use std::net::{Shutdown, SocketAddr, UdpSocket};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::process::Command;

use socket2::{SockRef, Type};
use tickwire::*;

use crate::game::*;
use crate::town::Town;

/// The descriptor of this process's socket that is bound to `address` and talks to anyone.
fn bound(address: SocketAddr, kind: Type) -> Option<BorrowedFd<'static>> {
    // SAFETY: a descriptor is only asked about itself, which fails harmlessly if it is not open, until it has shown
    // itself to be the calling test's own.
    (3..20_000).map(|number| unsafe { BorrowedFd::borrow_raw(number) }).find(|descriptor| {
        let socket = SockRef::from(descriptor);
        socket.local_addr().is_ok_and(|local| local.as_socket() == Some(address))
            && socket.r#type().ok() == Some(kind)
            && socket.peer_addr().is_err()
    })
}

/// Puts a file in a socket's place: its port is free, every call fails, and the poll says nothing.
fn take_away(socket: BorrowedFd) {
    let file = std::fs::File::open("/dev/null").unwrap();
    // SAFETY: both descriptors are open, and the loop goes on owning the second.
    assert_eq!(unsafe { libc::dup2(file.as_raw_fd(), socket.as_raw_fd()) }, socket.as_raw_fd());
}

/// Leaves a socket its port, wakes the poll, and makes every send or accept fail.
fn shut_down(socket: BorrowedFd) {
    // Linux does it to an unconnected socket too, and then reports an error.
    drop(SockRef::from(&socket).shutdown(Shutdown::Both));
}

#[test]
fn a_host_whose_sockets_were_reclaimed_keeps_its_player_and_takes_new_ones() {
    for (batching, reclaim) in [(true, take_away as fn(BorrowedFd)), (true, shut_down), (false, shut_down)] {
        let mut game = Game::real("127.0.0.21:0", batching, ServerConfig::default());
        let (peer, address) = (game.join(over(TransportChoice::Udp)), game.address.parse().unwrap());
        take_away(bound(address, Type::STREAM).unwrap());
        reclaim(bound(address, Type::DGRAM).unwrap());

        game.server().send(peer, Channel::RELIABLE, &numbered(1, 5000)).unwrap();
        game.run_until(|game| game.players[0].messages.len() == 1 || game.players[0].log.len() > 1);
        assert_eq!(game.players[0].numbers(Channel::RELIABLE), [1]);
        game.join(over(TransportChoice::Udp));
        game.join(over(TransportChoice::Tcp));
    }
}

#[test]
fn a_listener_that_stops_listening_is_reopened() {
    let mut game = Game::real("127.0.0.22:0", true, ServerConfig::default());
    shut_down(bound(game.address.parse().unwrap(), Type::STREAM).unwrap());
    game.join(over(TransportChoice::Tcp));
}

#[test]
fn a_reclaimed_port_that_another_program_took_is_reopened_once_it_is_free() {
    let mut game = Game::real("127.0.0.23:0", true, ServerConfig::default());
    let (peer, address) = (game.join(over(TransportChoice::Udp)), game.address.parse().unwrap());
    take_away(bound(address, Type::DGRAM).unwrap());
    // A child process that another test is starting can hold the old socket for a moment.
    let squatter = std::iter::repeat_with(|| UdpSocket::bind(address)).take(100_000).find_map(Result::ok).unwrap();
    game.server().send(peer, Channel::RELIABLE, &numbered(1, 4)).unwrap();
    game.run(ms(300));
    assert_eq!(game.players[0].messages, []);
    drop(squatter);
    game.run_until(|game| game.players[0].messages.len() == 1);
}

/// Runs the calling test again, in a network of its own that `setup` prepares. It is true in that second run.
fn is_isolated(setup: &str, hosts: &str) -> bool {
    const INSIDE: &str = "TICKWIRE_TEST_IS_ISOLATED";
    if std::env::var_os(INSIDE).is_some() {
        return true;
    }
    let hosts_file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&hosts_file, hosts).unwrap();
    let script =
        format!(r#"PATH=$PATH:/usr/sbin:/sbin; mount --bind "$0" /etc/hosts; ip link set lo up; {setup}; "$@""#);
    let isolated = || {
        let mut command = Command::new("unshare");
        command.args(["--user", "--map-root-user", "--net", "--mount"]);
        command
    };
    let name = std::thread::current().name().unwrap().to_owned();
    if !isolated().arg("true").output().expect("unshare is on PATH").status.success() {
        // The test runner would hide what `eprintln` writes.
        let notice = format!("{name} was SKIPPED: this machine does not allow namespaces\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        return false;
    }
    let mut command = isolated();
    command.args(["sh", "-ec", &script]).arg(hosts_file.path()).arg(std::env::current_exe().unwrap());
    let output = command.args(["--exact", &name]).env(INSIDE, "1").output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(report.contains("1 passed"), "{report}");
    false
}

/// IPv4 has no route, and what 198.51.100.1 translates to is an address of this host.
fn is_behind_a_nat64() -> bool {
    let hosts = "64:ff9b::192.0.0.170 ipv4only.arpa\n64:ff9b::198.51.100.1 service.test\n";
    is_isolated("ip address add 64:ff9b::198.51.100.1/128 dev lo nodad", hosts)
}

#[test]
fn an_ipv4_literal_is_reached_from_an_ipv6_only_network() {
    if !is_behind_a_nat64() {
        return;
    }
    let mut game = Game::real("[64:ff9b::198.51.100.1]:4585", true, ServerConfig::default());
    game.address = "198.51.100.1:4585".into();
    for (player, transport) in [TransportChoice::Udp, TransportChoice::Tcp].into_iter().enumerate() {
        game.join(over(transport));
        assert_eq!(game.players[player].client().link_stats().unwrap().address.to_string(), game.address);
    }
}

#[test]
fn a_relay_is_reached_by_literal_or_by_name_from_an_ipv6_only_network() {
    if !is_behind_a_nat64() {
        return;
    }
    for (service, batching) in [("198.51.100.1", true), ("198.51.100.1", false), ("service.test", true)] {
        let (mut town, config) = (Town::real(), with(|config: &mut LoopConfig| config.batching = batching));
        let [middle, host, player] = [0; 3].map(|_| town.add(Loop::with_config(config).unwrap()));
        town[middle].net.serve_rendezvous("[64:ff9b::198.51.100.1]", ServiceConfig::default()).unwrap();
        let mut service = Rendezvous::new(service);
        town[host].listen(":0", ServerConfig::default());
        town[host].announce(with(|it: &mut Announcement| it.rendezvous = Some(service.clone())));
        town.run_until(|town| !town[host].log.is_empty());
        let code = town[host].log[0].strip_prefix("registered ").unwrap().to_owned();

        service.relay = RelayChoice::Always;
        town[player].client = Some(town[player].net.connect_by_code(&service, &code, ClientConfig::default()).unwrap());
        town.run_until(|town| !town[player].log.is_empty());
        assert_eq!(town[player].log, ["connected"]);
        town.talk(player, host);
        assert_eq!(town[player].transport(), Transport::Relay);
    }
}

#[test]
fn a_lan_search_broadcasts_on_a_network_that_names_no_broadcast_address() {
    let setup = "ip link add one type veth peer name two; ip link set one up; ip link set two up; \
                 ip address add 192.0.2.1/24 dev one";
    if !is_isolated(setup, "") {
        return;
    }
    let everyone = UdpSocket::bind(("192.0.2.255", DEFAULT_LAN_PORT)).unwrap();
    everyone.set_read_timeout(Some(ms(5000))).unwrap();
    Loop::new().unwrap().search_lan("", LanSearch::default()).unwrap();
    assert_eq!(everyone.recv_from(&mut [0; 1200]).unwrap().1.ip().to_string(), "192.0.2.1");
}
