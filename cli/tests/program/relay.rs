//! A UDP relay on loopback with 20% loss, 5% duplicates and 50 ± 30 ms of delay each way.

use std::collections::HashMap;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

pub struct Relay {
    front: UdpSocket,
    server: SocketAddr,
    /// A socket towards the server for each client.
    backs: HashMap<SocketAddr, UdpSocket>,
    in_flight: Vec<Datagram>,
    random: fastrand::Rng,
}

struct Datagram {
    due: Instant,
    client: SocketAddr,
    to_server: bool,
    data: Vec<u8>,
}

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

impl Relay {
    pub fn to(server: &str) -> Self {
        let random = fastrand::Rng::with_seed(1);
        Self { front: socket(), server: server.parse().unwrap(), backs: HashMap::new(), in_flight: Vec::new(), random }
    }

    pub fn address(&self) -> SocketAddr {
        self.front.local_addr().unwrap()
    }

    /// Takes in what has arrived, and passes on what is due.
    pub fn pump(&mut self) {
        let now = Instant::now();
        let mut take = |client, to_server, data: &[u8]| {
            let copies = if self.random.f32() < 0.2 { 0 } else { 1 + u32::from(self.random.f32() < 0.05) };
            for _ in 0..copies {
                let due = now + Duration::from_millis(self.random.u64(20..=80));
                self.in_flight.push(Datagram { due, client, to_server, data: data.to_vec() });
            }
        };
        let mut buffer = [0; 2_048];
        while let Ok((length, client)) = self.front.recv_from(&mut buffer) {
            self.backs.entry(client).or_insert_with(socket);
            take(client, true, &buffer[..length]);
        }
        for (&client, back) in &self.backs {
            while let Ok(length) = back.recv(&mut buffer) {
                take(client, false, &buffer[..length]);
            }
        }
        for Datagram { client, to_server, data, .. } in self.in_flight.extract_if(.., |datagram| datagram.due <= now) {
            let (socket, to) = if to_server { (&self.backs[&client], self.server) } else { (&self.front, client) };
            socket.send_to(&data, to).unwrap();
        }
    }
}
