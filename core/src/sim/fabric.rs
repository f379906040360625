//! The virtual network: its sockets, and what is on the way between them.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use crate::base::{Error, Result, Seeded, Time};
use crate::driver::{Conditions, Owner};
use crate::link::{Path, SocketId, Transport};

const FIRST_HOST: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 1);
const FIRST_FREE_PORT: u16 = 20_000;
/// A host that is not polled holds this many datagrams, as a socket's buffer would.
const MAX_WAITING: usize = 65_536;

pub(super) enum Arrival {
    Packet(Vec<u8>),
    Opened,
    Closed,
}

#[derive(Clone, Copy)]
enum Role {
    /// A server's port, for both transports.
    Listener,
    Datagram,
    /// `clear_at` is when the last thing sent arrives, which the next cannot overtake.
    Stream {
        far_end: Option<SocketId>,
        clear_at: Time,
    },
}

struct Socket {
    host: usize,
    owner: Owner,
    address: SocketAddr,
    role: Role,
}

#[derive(Default)]
struct Host {
    /// By time of arrival, and then in the order sent.
    arrivals: BTreeMap<(Time, u64), (Path, Arrival)>,
    ports_taken: u16,
}

pub(super) struct Fabric {
    pub(super) now: Time,
    pub(super) random: Seeded,
    pub(super) conditions: Conditions,
    hosts: Vec<Host>,
    sockets: BTreeMap<SocketId, Socket>,
    bound: BTreeMap<SocketAddr, SocketId>,
    serial: u64,
}

impl Fabric {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            now: Time::ZERO,
            random: Seeded::new(seed),
            conditions: Conditions::default(),
            hosts: Vec::new(),
            sockets: BTreeMap::new(),
            bound: BTreeMap::new(),
            serial: 0,
        }
    }

    pub(super) fn add_host(&mut self) -> usize {
        self.hosts.push(Host::default());
        self.hosts.len() - 1
    }

    pub(super) fn ip(host: usize) -> IpAddr {
        Ipv4Addr::from_bits(FIRST_HOST.to_bits() + host as u32).into()
    }

    pub(super) fn listen(&mut self, host: usize, owner: Owner, port: u16) -> Result<SocketAddr> {
        let address = SocketAddr::new(Self::ip(host), port);
        let free = if port == 0 { self.free_address(host) } else { Some(address) };
        let address = free.filter(|free| !self.bound.contains_key(free)).ok_or(Error::AddressInUse(address))?;
        self.add_socket(Socket { host, owner, address, role: Role::Listener });
        Ok(address)
    }

    pub(super) fn open(&mut self, host: usize, owner: Owner, transport: Transport, remote: SocketAddr) -> Option<Path> {
        let address = self.free_address(host)?;
        let remote = if remote.ip().is_loopback() { SocketAddr::new(address.ip(), remote.port()) } else { remote };
        let socket = self.add_socket(Socket { host, owner, address, role: Role::Datagram });
        let path = Path { transport, socket, remote, local: None };
        if transport == Transport::Tcp {
            self.connect(host, path, address);
        }
        Some(path)
    }

    pub(super) fn send(&mut self, path: &Path, packet: &[u8]) {
        let Some(socket) = self.sockets.get(&path.socket) else { return };
        if path.transport == Transport::Tcp {
            return self.send_on_stream(path.socket, Arrival::Packet(packet.to_vec()));
        }
        let Some(&target) = self.bound.get(&path.remote) else { return };
        let back = Path { transport: Transport::Udp, socket: target, remote: socket.address, local: None };
        let host = self.sockets[&target].host;
        for delay in self.conditions.datagram_delays(&mut self.random) {
            if self.hosts[host].arrivals.len() < MAX_WAITING {
                self.schedule(host, self.now + delay, back, Arrival::Packet(packet.to_vec()));
            }
        }
    }

    /// Closes a socket, unless a server listens on it.
    pub(super) fn close(&mut self, id: SocketId) {
        if self.sockets.get(&id).is_some_and(|socket| !matches!(socket.role, Role::Listener)) {
            self.remove(id);
        }
    }

    /// Closes the sockets of a host: those of one owner, or all.
    pub(super) fn release(&mut self, host: usize, owner: Option<Owner>) {
        let is_released = |socket: &Socket| socket.host == host && owner.is_none_or(|owner| owner == socket.owner);
        let released: Vec<_> =
            self.sockets.iter().filter(|(_, socket)| is_released(socket)).map(|(&id, _)| id).collect();
        released.into_iter().for_each(|id| self.remove(id));
    }

    pub(super) fn next_arrival(&self, host: usize) -> Time {
        self.hosts[host].arrivals.first_key_value().map_or(Time::NEVER, |(&(time, _), _)| time)
    }

    /// The next thing that has arrived for `host`, unless its socket has been closed since.
    pub(super) fn take(&mut self, host: usize) -> Option<(Owner, Path, Arrival)> {
        let (path, arrival) =
            self.hosts[host].arrivals.first_entry().filter(|first| first.key().0 <= self.now)?.remove();
        let owner = self.sockets.get(&path.socket)?.owner;
        if let Arrival::Closed = arrival {
            self.remove(path.socket);
        }
        Some((owner, path, arrival))
    }

    fn connect(&mut self, host: usize, path: Path, from: SocketAddr) {
        let established = self.now + self.conditions.delay * 2;
        let listener = self.bound.get(&path.remote).map(|id| &self.sockets[id]);
        let far_end = listener.filter(|socket| matches!(socket.role, Role::Listener)).map(|listener| Socket {
            role: Role::Stream { far_end: Some(path.socket), clear_at: established },
            ..*listener
        });
        let far_end = far_end.map(|socket| self.add_socket(socket));
        if let Some(socket) = self.sockets.get_mut(&path.socket) {
            socket.role = Role::Stream { far_end, clear_at: established };
        }
        match far_end {
            Some(socket) => {
                let back = Path { socket, remote: from, ..path };
                self.schedule(self.sockets[&socket].host, established, back, Arrival::Opened);
            }
            None => self.schedule(host, established, path, Arrival::Closed),
        }
    }

    fn send_on_stream(&mut self, id: SocketId, arrival: Arrival) {
        let Some(Socket { address, role: Role::Stream { far_end: Some(far_end), clear_at }, .. }) =
            self.sockets.get_mut(&id)
        else {
            return;
        };
        *clear_at = (*clear_at).max(self.now + self.conditions.stream_delay(&mut self.random));
        let (time, back) =
            (*clear_at, Path { transport: Transport::Tcp, socket: *far_end, remote: *address, local: None });
        if let Some(target) = self.sockets.get(&back.socket) {
            self.schedule(target.host, time, back, arrival);
        }
    }

    fn schedule(&mut self, host: usize, time: Time, path: Path, arrival: Arrival) {
        self.serial += 1;
        self.hosts[host].arrivals.insert((time, self.serial), (path, arrival));
    }

    fn free_address(&mut self, host: usize) -> Option<SocketAddr> {
        let ports = u16::MAX - FIRST_FREE_PORT;
        (0..ports).find_map(|_| {
            let taken = &mut self.hosts[host].ports_taken;
            *taken = (*taken + 1) % ports;
            Some(SocketAddr::new(Self::ip(host), FIRST_FREE_PORT + *taken))
                .filter(|free| !self.bound.contains_key(free))
        })
    }

    fn add_socket(&mut self, socket: Socket) -> SocketId {
        self.serial += 1;
        let id = SocketId(self.serial);
        self.bound.entry(socket.address).or_insert(id);
        self.sockets.insert(id, socket);
        id
    }

    fn remove(&mut self, id: SocketId) {
        self.send_on_stream(id, Arrival::Closed);
        if let Some(socket) = self.sockets.remove(&id)
            && self.bound.get(&socket.address) == Some(&id)
        {
            self.bound.remove(&socket.address);
        }
    }
}
