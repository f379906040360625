//! What a later version may send, and this one has to play on with.

use std::time::Duration;

use crate::base::{Channel, ClientId, Denial, PeerAction, PeerId, Reason, ServerId};
use crate::client::{ClientConfig, ClientState};
use crate::driver::{Events, Loop, Outgoing};
use crate::link::{Delivery, Entry, Join, Passage, RemoteId, Terms, is_sealed};
use crate::replicate::Notice;
use crate::schema::{Kind, Schema};
use crate::server::ServerConfig;
use crate::sim::Sim;
use crate::trust::TicketKey;
use crate::wire::{BitBuffer, Put};
use crate::world::MapConfig;

const NEW_CODE: u8 = 200;
const OPTIONAL: &[u8] = &[128, 1, 2, 3];

/// A server and a client whose packets the test carries, and so can drop or make up.
struct Pair {
    sim: Sim,
    net: Loop,
    server: ServerId,
    client: ClientId,
    /// The events of both sides so far.
    log: Vec<String>,
}

impl Pair {
    fn new(schema: Schema) -> Self {
        let sim = Sim::new(0);
        let mut net = sim.create_loop();
        let server = net.listen_without_sockets(ServerConfig { schema, ..ServerConfig::default() }).unwrap();
        let client = net.connect_custom(ClientConfig::default()).unwrap();
        Self { sim, net, server, client, log: Vec::new() }
    }

    /// Both sides have the keys, and neither has had a sealed packet.
    fn keyed(schema: Schema) -> Self {
        let mut pair = Self::new(schema);
        pair.run_carrying(|packet| !is_sealed(packet));
        pair
    }

    fn connected() -> (Self, PeerId) {
        let mut pair = Self::new(Schema::new());
        pair.run_carrying(|_| true);
        pair.log.clear();
        let peer = pair.net[pair.client].peer().unwrap();
        (pair, peer)
    }

    fn run_carrying(&mut self, is_carried: impl Fn(&[u8]) -> bool) {
        let (mut events, mut outgoing) = (Events::new(), Outgoing::new());
        for _ in 0..12 {
            self.sim.advance(Duration::from_millis(1));
            self.net.poll(&mut events, Duration::ZERO).unwrap();
            self.log.extend(events.servers().map(|(_, event)| format!("server {event:?}")));
            self.log.extend(events.clients().map(|(_, event)| format!("client {event:?}")));
            self.net.flush();
            self.net.pull(&mut outgoing);
            for (.., packet) in outgoing.servers().filter(|(.., packet)| is_carried(packet)) {
                self.net.push_to_client(self.client, packet).unwrap();
            }
            for (_, packet) in outgoing.clients().filter(|(_, packet)| is_carried(packet)) {
                self.net.push_to_server(self.server, RemoteId(1), packet).unwrap();
            }
        }
    }

    /// Delivers a packet of these frames and no other, and returns the events.
    fn forge_to_server(&mut self, frames: &[u8]) -> Vec<String> {
        let packet = self.net[self.client].seal_anything(frames).unwrap();
        self.net.push_to_server(self.server, RemoteId(1), &packet).unwrap();
        self.run_carrying(|_| false);
        std::mem::take(&mut self.log)
    }

    fn forge_to_client(&mut self, frames: &[u8]) -> Vec<String> {
        let packet = self.net[self.server].seal_anything(frames).unwrap();
        self.net.push_to_client(self.client, &packet).unwrap();
        self.run_carrying(|_| false);
        std::mem::take(&mut self.log)
    }
}

/// The frame of channel 0's first segment, with these control messages.
fn first_segment(messages: &[&[u8]]) -> Vec<u8> {
    let (mut frame, mut stream) = (vec![0x30, 0, 0], Vec::new());
    for message in messages {
        stream.put_varint(2 * message.len() as u64 + 1);
        stream.put(message);
    }
    frame.put_prefixed(&stream);
    frame
}

/// A join or a welcome with every feature bit set, and more fields at its end.
fn grown(entry: &Entry) -> Vec<u8> {
    let bytes = entry.to_bytes();
    let mut out = vec![bytes[0]];
    out.put_varint(u64::MAX);
    [&out, &bytes[2..], b"new fields"].concat()
}

fn welcome(schema: &str) -> Entry {
    let (peer, channels, schema) = (PeerId::from_bits(7), Delivery::FIXED.to_vec(), schema.into());
    Entry::Welcome(Terms { peer, tick_rate: 50, queue_bytes: 1 << 20, channels, id_range: 0, schema })
}

#[test]
fn a_join_with_new_features_and_fields_after_an_optional_message_gets_in() {
    let mut schema = Schema::new();
    schema.add_kind(Kind::new("thing")).unwrap();
    for prints in [None, Some(schema.prints())] {
        let (game, ticket, payload) = (String::new(), Vec::new(), b"ada".to_vec());
        let join = Entry::Join(Join { game, queue_bytes: 1 << 20, ticket, payload, schema: prints });
        let mut pair = Pair::keyed(schema.clone());
        let log = pair.forge_to_server(&first_segment(&[OPTIONAL, &grown(&join)]));
        let server = &pair.net[pair.server];
        let peer = server.peers().next().unwrap_or_else(|| panic!("{log:?}"));
        assert_eq!(server.peer_payload(peer).unwrap(), b"ada");
    }
}

#[test]
fn a_welcome_with_new_features_and_fields_after_an_optional_message_is_taken() {
    let mut pair = Pair::keyed(Schema::new());
    let log = pair.forge_to_client(&first_segment(&[OPTIONAL, &grown(&welcome("[[kind]]\nname = 'thing'"))]));
    assert_eq!(log, ["client Connected { peer: PeerId(7) }"]);
    let client = &pair.net[pair.client];
    assert_eq!((client.tick_rate(), client.schema().unwrap().kinds().len()), (Some(50), 1));
}

#[test]
fn a_schema_with_a_new_setting_is_a_mismatch_that_names_it() {
    let mut pair = Pair::keyed(Schema::new());
    let welcome = welcome("[[kind]]\nname = 'thing'\nglow = true").to_bytes();
    pair.log = pair.forge_to_client(&first_segment(&[&welcome, &[17]]));
    // Nobody answers its goodbye, so it has to give that up.
    for _ in 0..100 {
        pair.sim.advance(Duration::from_millis(100));
        pair.run_carrying(|_| false);
    }
    let log = pair.log;
    let is_named = |line: &String| line.contains("Refused { reason: SchemaMismatch") && line.contains("glow");
    assert!(log.iter().any(is_named), "{log:?}");
}

#[test]
fn an_optional_message_is_passed_over_on_either_channel_and_holds_nothing_up() {
    let (mut pair, peer) = Pair::connected();
    for channel in [Channel::RELIABLE, Channel::UNRELIABLE] {
        for message in [OPTIONAL, &[255]] {
            pair.net[pair.client].send_anything(channel, message);
            pair.net[pair.server].send_anything(peer, channel, message);
        }
        pair.net[pair.client].send(channel, b"up").unwrap();
        pair.net[pair.server].send(peer, channel, b"down").unwrap();
    }
    pair.run_carrying(|_| true);
    assert!(pair.log.len() == 4 && pair.log.iter().all(|line| line.contains("Message")), "{:?}", pair.log);
}

#[test]
fn any_other_unknown_message_ends_the_connection() {
    for (tag, is_to_server) in [0, 15, 31, 47, 63, 79, 95, 127].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut pair, peer) = Pair::connected();
        match is_to_server {
            true => pair.net[pair.client].send_anything(Channel::RELIABLE, &[tag, 0, 0]),
            false => pair.net[pair.server].send_anything(peer, Channel::RELIABLE, &[tag, 0, 0]),
        }
        pair.run_carrying(|_| true);
        assert!(pair.log.len() == 2 && pair.log.iter().all(|it| it.contains("ProtocolError")), "{tag}: {:?}", pair.log);
    }
}

#[test]
fn fields_after_a_message_are_passed_over() {
    let ((mut pair, peer), mut out) = (Pair::connected(), BitBuffer::default());
    let draining = Passage::Draining { time_left: Duration::from_secs(9), text: "soon".into() }.to_bytes();
    let map = pair.net[pair.server].create_map(MapConfig::default()).unwrap();
    Notice::EnterMap(map, false, MapConfig::default()).write(&mut out);
    for message in [&draining, out.bytes()] {
        pair.net[pair.server].send_anything(peer, Channel::RELIABLE, &[message, b"new fields"].concat());
    }
    pair.run_carrying(|_| true);
    assert_eq!(pair.log[0], r#"client Draining { time_left: 9s, text: "soon" }"#);
    assert_eq!(pair.net[pair.client].map_config(), Some(&MapConfig::default()));
}

#[test]
fn a_new_reason_in_a_close_is_unknown_and_keeps_its_text() {
    let (close, ending) = ([2, NEW_CODE, 3, b'w', b'h', b'y'], r#"reason: Unknown, text: "why""#);
    let logs = [Pair::connected().0.forge_to_client(&close), Pair::connected().0.forge_to_server(&close)];
    assert!(logs.iter().all(|log| log.len() == 1 && log[0].contains("Disconnected") && log[0].contains(ending)));
}

#[test]
fn a_new_reason_in_a_refused_handshake_is_unknown_and_keeps_its_text() {
    let mut pair = Pair::new(Schema::new());
    let nonce = std::cell::RefCell::new(Vec::new());
    // The init, of type 3, is held back.
    pair.run_carrying(|packet| {
        nonce.replace(packet[1..9].to_vec());
        packet[0] != 3
    });
    pair.net.push_to_client(pair.client, &[&[5], &nonce.take()[..], &[NEW_CODE, 3], b"why"].concat()).unwrap();
    pair.run_carrying(|_| false);
    assert_eq!(pair.log, [r#"client Refused { reason: Unknown, text: "why" }"#]);
}

#[test]
fn a_new_reason_that_ends_a_hand_off_is_unknown() {
    let thaw = Passage::read(&[50, NEW_CODE, 1, 0]);
    assert_eq!(thaw, Ok(Passage::Thaw(Reason::Unknown.into())));
    // No version gives the code of `Unknown` a meaning.
    let key = TicketKey::from_bytes([3; 32]);
    let refusal = key.sign_refusal([5; 16], Reason::Unknown, "why");
    assert_eq!(key.read_refusal([5; 16], &refusal), Some((Reason::Unknown, "why")));
}

#[test]
fn a_new_action_or_denial_in_an_answer_is_unknown() {
    let (mut pair, peer) = Pair::connected();
    for codes in [[NEW_CODE, Denial::Locked.code()], [PeerAction::Call.code(), NEW_CODE]] {
        pair.net[pair.server].send_anything(peer, Channel::RELIABLE, &[19, codes[0], codes[1], 0]);
    }
    pair.run_carrying(|_| true);
    let denied = |what| format!("client Denied {{ entity: None, {what} }}");
    assert_eq!(pair.log, ["action: Unknown, denial: Locked", "action: Call, denial: Unknown"].map(denied));
    assert_eq!(pair.net[pair.client].state(), ClientState::Connected);
}
