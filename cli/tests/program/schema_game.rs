//! Clients that play on `tickwire serve --schema`.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use rustix::process::Signal;
use tickwire::{
    Channel, Client, ClientConfig, ClientEvent, ClientId, Denial, EntityId, Events, Kind, Loop, PeerId, Pose, Reason,
    Schema, Spawn, Target, Ticket, TicketKey, Value, Vec3,
};

use crate::harness::{Folder, Outcome, Process, eventually, run, serve};
use crate::schema_files::GAME;

/// What the tests wait for that leaves no trace in a client's state.
#[derive(Debug, PartialEq)]
enum Heard {
    Said(Option<PeerId>, String),
    Message(Channel),
    Denied(Denial),
    Ended(Reason, String),
}

/// A server, and all its clients on one loop.
struct Party {
    server: Process,
    address: String,
    schema: Schema,
    net: Loop,
    heard: Vec<(ClientId, Heard)>,
}

impl Party {
    fn new(flags: &str) -> Self {
        let (server, address) = serve(&format!("--schema tests/program/game.toml {flags}"));
        Self { server, address, schema: Schema::from_toml(GAME).unwrap(), net: Loop::new().unwrap(), heard: Vec::new() }
    }

    fn connect(&mut self, payload: &str) -> ClientId {
        self.connect_with(payload, None)
    }

    fn connect_with(&mut self, payload: &str, ticket: Option<Vec<u8>>) -> ClientId {
        let mut config = ClientConfig::default();
        (config.schema, config.payload, config.ticket) = (Some(self.schema.clone()), payload.into(), ticket);
        self.net.connect(&self.address, config).unwrap()
    }

    fn join(&mut self, payload: &str) -> ClientId {
        let client = self.connect(payload);
        self.until(|party| party[client].is_ready());
        client
    }

    fn leave(&mut self, client: ClientId) {
        self[client].disconnect();
        self.until(|party| party.heard_by(client).iter().any(|heard| matches!(heard, Heard::Ended(..))));
    }

    /// Spawns at `x`. A hero becomes the client's player.
    fn spawn(&mut self, client: ClientId, kind: &str, x: f32) -> EntityId {
        let spawn = Spawn::new(self.schema.kind_id(kind).unwrap(), Pose::at(Vec3::X * x));
        let peer = self[client].peer().unwrap();
        self[client].spawn(if kind == "Hero" { spawn.player_of(peer) } else { spawn }).unwrap()
    }

    fn owns(&self, client: ClientId, entity: EntityId) -> bool {
        self[client].owner(entity).is_ok_and(|owner| owner == self[client].peer())
    }

    fn heard_by(&self, client: ClientId) -> Vec<&Heard> {
        self.heard.iter().filter(|(by, _)| *by == client).map(|(_, heard)| heard).collect()
    }

    #[track_caller]
    fn until_heard(&mut self, client: ClientId, heard: &Heard) {
        self.until(|party| party.heard_by(client).contains(&heard));
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let mut events = Events::new();
        eventually(|| {
            self.net.flush();
            self.net.poll(&mut events, Duration::ZERO).unwrap();
            events.clients().for_each(|(client, event)| self.note(client, event));
            holds(self).then_some(())
        });
    }

    fn note(&mut self, client: ClientId, event: ClientEvent<'_>) {
        let heard = match event {
            ClientEvent::MapEntered { map, .. } => return drop(self[client].ready(map)),
            ClientEvent::Called { sender, arguments, .. } => {
                Heard::Said(sender, arguments.iter().filter_map(Value::as_str).collect())
            }
            ClientEvent::Message { channel, .. } => Heard::Message(channel),
            ClientEvent::Denied { denial, .. } => Heard::Denied(denial),
            ClientEvent::Refused { reason, text, .. } | ClientEvent::Disconnected { reason, text, .. } => {
                Heard::Ended(reason, text.to_owned())
            }
            _ => return,
        };
        self.heard.push((client, heard));
    }

    fn finish(self) -> Outcome {
        self.server.signal(Signal::TERM);
        self.server.finish()
    }
}

impl Index<ClientId> for Party {
    type Output = Client;

    fn index(&self, client: ClientId) -> &Client {
        &self.net[client]
    }
}

impl IndexMut<ClientId> for Party {
    fn index_mut(&mut self, client: ClientId) -> &mut Client {
        &mut self.net[client]
    }
}

#[test]
fn two_clients_and_a_late_joiner_play_with_no_server_code() {
    let mut party = Party::new("");
    let kind = party.schema.kind_id("Hero").unwrap();
    let (title, say) = (party.schema.variable_id(kind, "title").unwrap(), party.schema.rpc_id(kind, "say").unwrap());
    let (ann, bob) = (party.join(""), party.join(""));
    let (hero, chest) = (party.spawn(ann, "Hero", 0.0), party.spawn(ann, "crate", 1.0));
    let bobs_hero = party.spawn(bob, "Hero", 2.0);
    party.until(|party| party[bob].sees(hero) && party[bob].sees(chest) && party[ann].sees(bobs_hero));

    party[ann].set_variable(hero, title, "the bold").unwrap();
    party[ann].set_pose(hero, Pose::at(Vec3::Z * 4.0)).unwrap();
    for text in ["one", "two"] {
        party[ann].call(hero, say, Target::All, &[text.into()]).unwrap();
    }
    let said = ["one", "two"].map(|text| Heard::Said(party[ann].peer(), text.into()));
    let is_up_to_date = |party: &Party, client| {
        party.heard_by(client) == said.each_ref()
            && party[client].variable(hero, title).is_ok_and(|value| value == "the bold".into())
            && party[client].pose(hero).unwrap().position.distance(Vec3::Z * 4.0) < 0.001
    };
    party.until(|party| is_up_to_date(party, bob));
    let cat = party.join("");
    party.until(|party| is_up_to_date(party, cat) && party[cat].roster().count() == 3);

    party[bob].request_ownership(chest).unwrap();
    party.until_heard(bob, &Heard::Denied(Denial::Declined));
    assert!(party.owns(ann, chest));

    party.leave(ann);
    party.until(|party| !party[cat].sees(hero) && party[cat].owner(chest).is_ok_and(|owner| owner.is_none()));
    party[cat].request_ownership(chest).unwrap();
    party.until(|party| party[bob].owner(chest).unwrap() == party[cat].peer() && party[bob].roster().count() == 2);

    let outcome = party.finish();
    outcome.assert_one_line(0, &format!(r#"entity={chest} action="request" denial="declined""#));
    assert!(outcome.stdout.ends_with("; 1 request denied\n"), "{outcome:?}");
}

#[test]
fn a_peer_sees_the_whole_map_whenever_it_has_no_player() {
    let mut party = Party::new("--view-radius 100");
    let (ann, bob) = (party.join(""), party.join(""));
    let far = [party.spawn(ann, "tent", -1e6), party.spawn(ann, "crate", 5_050.0), party.spawn(ann, "tent", 5_110.0)];
    let near = party.spawn(ann, "tent", 5_090.0);
    party.until(|party| party[bob].entities().count() == 4);

    let hero = party.spawn(bob, "Hero", 5_000.0);
    party.until(|party| party[ann].sees(hero) && !far.iter().any(|&entity| party[bob].sees(entity)));
    assert!(party[bob].sees(near));
    party[bob].despawn(hero).unwrap();
    party.until(|party| far.iter().all(|&entity| party[bob].sees(entity)));
}

#[test]
fn entities_wait_for_their_user_and_expire_while_the_server_is_empty() {
    let mut party = Party::new("");
    let ann = party.join("ann's secret");
    let (tent, smoke) = (party.spawn(ann, "tent", 0.0), party.spawn(ann, "fumée", 0.0));
    party[ann].send(Channel::RELIABLE, b"").unwrap();
    party.until_heard(ann, &Heard::Message(Channel::RELIABLE));
    party.leave(ann);
    // Nobody can watch the wait run out without ending the emptiness.
    std::thread::sleep(Duration::from_millis(500));

    let stranger = party.join("bob's secret");
    party.until(|party| party[stranger].sees(tent));
    assert_eq!((party[stranger].owner(tent).unwrap(), party[stranger].sees(smoke)), (None, false));
    let ann = party.join("ann's secret");
    party.until(|party| party.owns(ann, tent));

    let wordy = party.connect(&"x".repeat(65));
    let text = "your payload names your user; keep it within 64 bytes";
    party.until_heard(wordy, &Heard::Ended(Reason::Kicked, text.into()));
}

#[test]
fn a_tickets_user_is_that_user_whatever_its_payload() {
    let (folder, backend) = (Folder::new(), TicketKey::from_bytes([7; 32]));
    let key = folder.output("key server server.key").parse().unwrap();
    let [key_file, journal] = ["server.key", "spent"].map(|name| folder.0.path().join(name).display().to_string());
    let mut party =
        Party::new(&format!("--key-file {key_file} --ticket-issuer {} --ticket-journal {journal}", backend.public()));
    let join = |party: &mut Party, user, payload| {
        let ticket = backend.sign(&Ticket::new(user, key, party.net.date() + 300)).unwrap();
        let client = party.connect_with(payload, Some(ticket));
        party.until(|party| party[client].is_ready());
        client
    };
    let ann = join(&mut party, "ann", "red team");
    let tent = party.spawn(ann, "tent", 0.0);
    let cat = join(&mut party, "cat", "red team");
    party.until(|party| party[cat].sees(tent));
    assert_eq!(party[cat].owner(tent).unwrap(), party[ann].peer());
    let ann = join(&mut party, "ann", "blue team");
    party.until(|party| party.owns(ann, tent));
}

#[test]
fn groups_up_to_255_are_open_and_every_channel_carries_calls_and_echoes() {
    let mut party = Party::new("--channel 4=unreliable-sequenced");
    let (ann, bob) = (party.join(""), party.join(""));
    let tent = Spawn::new(party.schema.kind_id("tent").unwrap(), Pose::default());
    let (hidden, hero) = (party[ann].spawn(tent.in_group(255)).unwrap(), party.spawn(ann, "Hero", 0.0));
    party.until(|party| party[bob].sees(hero));
    assert_eq!((party[bob].sees(hidden), party[bob].map_config().unwrap().open_groups), (false, 255));
    party[bob].switch_group(255, true).unwrap();
    party.until(|party| party[bob].sees(hidden));

    let wave = party.schema.rpc_id(party.schema.kind_id("Hero").unwrap(), "wave").unwrap();
    party[bob].call(hero, wave, Target::Others, &[1.into(), Value::List(Default::default())]).unwrap();
    party.until_heard(ann, &Heard::Said(party[bob].peer(), String::new()));
    // Only a reliable channel takes a message of this size.
    let large = vec![0; tickwire::MAX_UNRELIABLE_BYTES + 1];
    assert_eq!([2, 3, 4].map(|channel| party[bob].send(Channel(channel), &large).is_ok()), [true, true, false]);
    party[bob].send(Channel(4), b"small").unwrap();
    (2..=4).for_each(|channel| party.until_heard(bob, &Heard::Message(Channel(channel))));
    assert!(party[bob].send(Channel(5), b"").is_err());
}

#[test]
fn spawns_beyond_the_quota_are_all_counted_and_only_some_logged() {
    let mut party = Party::new("--max-spawns-per-peer 3");
    let ann = party.join("");
    (0..103).for_each(|_| _ = party.spawn(ann, "crate", 0.0));
    party.until(|party| party.heard_by(ann) == [&Heard::Denied(Denial::LimitReached); 100]);
    assert_eq!(party[ann].entities().count(), 3);
    let outcome = party.finish();
    assert!(outcome.stdout.ends_with("; 100 requests denied\n"), "{outcome:?}");
    assert!((10..=20).contains(&outcome.stderr.matches("limit_reached").count()), "{outcome:?}");
}

#[test]
fn a_client_with_another_schema_is_told_the_first_difference() {
    let mut party = Party::new("");
    party.schema = Schema::from_toml(&GAME.replace("string(32)", "string(33)")).unwrap();
    party.schema.add_kind(Kind::new("later")).unwrap();
    let ann = party.connect("");
    party.until(|party| !party.heard.is_empty());
    let [Heard::Ended(Reason::SchemaMismatch, text)] = party.heard_by(ann)[..] else { panic!("{:?}", party.heard) };
    assert!(["Hero", "title", "string(32)", "string(33)"].iter().all(|word| text.contains(word)), "{text}");
    assert!(!text.contains("later"), "{text}");
}

#[test]
fn bots_say_that_they_got_no_player() {
    let party = Party::new("");
    let outcome = run(&format!("bots --connect {} --count 2 --seconds 3600 --json", party.address));
    outcome.assert_one_line(1, "gave no bot a player");
    assert_eq!(outcome.json()["connected"], 2);
}
