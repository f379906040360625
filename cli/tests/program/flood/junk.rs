//! Datagrams that no client sent: a third each random, replayed and cut.

use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::background::Background;
use crate::relay::{Relay, socket_towards};

const A_SECOND: f64 = 12_000.0;
/// The most in one go, so that catching up after a stall does not simply overflow the server's socket.
const BURST: u64 = 96;
/// It stops here, whatever becomes of the test.
const MOST: u64 = 1_000_000;
/// Somewhat more than the largest packet.
const LONGEST: usize = 1_300;
/// Set in the first byte of every packet but a handshake's.
const SEALED: u8 = 0x80;

pub struct Junk {
    relay: Arc<Mutex<Relay>>,
    /// The stranger at each index sends only datagrams of that length, so that any answer tells its request's size.
    strangers: Vec<Stranger>,
    /// The places of handshake packets in the relay's record.
    handshakes: Vec<usize>,
    random: fastrand::Rng,
    began: Instant,
    pub sent: u64,
}

struct Stranger {
    socket: UdpSocket,
    requests: u64,
    answers: u64,
    largest_answer: usize,
}

impl Junk {
    /// Takes its ports at once, so that none is a departed peer's, to which the server may still be sending.
    pub fn new(server: SocketAddr, relay: &Background<Relay>) -> Self {
        let stranger = |_| Stranger { socket: socket_towards(server), requests: 0, answers: 0, largest_answer: 0 };
        Self {
            relay: Arc::clone(&relay.state),
            strangers: (0..=LONGEST).map(stranger).collect(),
            handshakes: Vec::new(),
            random: fastrand::Rng::with_seed(1),
            began: Instant::now(),
            sent: 0,
        }
    }

    /// Starts to send. The relay has to have carried some handshakes by now.
    pub fn start(mut self) -> Background<Self> {
        {
            let record = &self.relay.lock().unwrap().datagrams.record;
            self.handshakes = (0..record.len()).filter(|&place| record[place].data[0] & SEALED == 0).collect();
        }
        assert!(!self.handshakes.is_empty());
        self.began = Instant::now();
        Background::start(self, Duration::from_millis(2), Self::send_due)
    }

    /// Asserts that strangers got no more than they sent, and gives the figures.
    pub fn check_answers(&mut self) -> String {
        let (mut requests, mut answers, mut worst) = (0, 0, 0.0_f64);
        for (length, stranger) in self.strangers.iter_mut().enumerate() {
            stranger.listen();
            let Stranger { largest_answer, .. } = *stranger;
            assert!(largest_answer <= length, "{length} bytes were answered with {largest_answer}");
            assert!(stranger.answers <= stranger.requests, "{length} bytes were answered more than once");
            (requests, answers) = (requests + stranger.requests, answers + stranger.answers);
            worst = worst.max(largest_answer as f64 / length.max(1) as f64);
        }
        assert!(answers > 0, "a replayed greeting gets a cookie, so the strangers have missed their answers");
        format!("{requests} from strangers got {answers} answers, of at most {worst:.2} times the request's size")
    }

    fn send_due(&mut self) {
        let due = (self.began.elapsed().as_secs_f64() * A_SECOND) as u64;
        let datagrams = &self.relay.lock().unwrap().datagrams;
        let (record, random) = (&datagrams.record, &mut self.random);
        for number in self.sent..due.min(self.sent + BURST).min(MOST) {
            // Handshakes and fresh packets are the likeliest to be believed, and would be rare in an even draw.
            let original = &record[match random.u8(..3) {
                0 => self.handshakes[random.usize(..self.handshakes.len())],
                1 => random.usize(record.len().saturating_sub(40)..record.len()),
                _ => random.usize(..record.len()),
            }];
            let data = match number % 3 {
                0 => (0..random.usize(..=LONGEST)).map(|_| random.u8(..)).collect(),
                1 => original.data.clone(),
                _ => original.data[..random.usize(..original.data.len())].to_vec(),
            };
            if number.is_multiple_of(2) {
                datagrams.backs[&original.client].send(&data).unwrap();
            } else {
                self.strangers[data.len()].send(&data);
            }
            self.sent += 1;
        }
    }
}

impl Stranger {
    fn send(&mut self, data: &[u8]) {
        self.listen();
        self.socket.send(data).unwrap();
        self.requests += 1;
    }

    fn listen(&mut self) {
        while let Ok(length) = self.socket.recv(&mut [0; 2_048]) {
            self.answers += 1;
            self.largest_answer = self.largest_answer.max(length);
        }
    }
}
