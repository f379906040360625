//! The control messages' bytes and the codes, which every version of one protocol has to keep.

use std::fmt::Write;
use std::time::Duration;

use glam::Vec3;

use crate::base::{Denial, EntityId, MapId, PeerAction, PeerId, Reason, Seat, Tick, Turn, Viewpoint};
use crate::link::{Delivery, Entry, Farewell, Join, Passage, Terms};
use crate::lockstep::ToClient;
use crate::replicate::{CallHeader, Notice, Request, RosterLine};
use crate::schema::Target;
use crate::trust::Proof;
use crate::wire::BitBuffer;
use crate::world::{Bounds, MapConfig};

const PEER: PeerId = PeerId::from_bits(1 << 24 | 3);
const ENTITY: EntityId = EntityId::from_bits(2 << 24 | 5);
const MAP: MapId = MapId::from_bits(1 << 24);

fn entries() -> [(&'static str, Entry); 7] {
    let join = |schema| {
        let (game, ticket, payload) = ("g".into(), vec![0xaa], vec![0xbb, 0xcc]);
        Entry::Join(Join { game, queue_bytes: 1 << 14, ticket, payload, schema })
    };
    let (channels, schema) = (Delivery::ALL.to_vec(), "s".into());
    let channels = [&Delivery::FIXED[..], &channels].concat();
    let terms = Terms { peer: PEER, tick_rate: 30, queue_bytes: 1 << 14, channels, id_range: 2, schema };
    [
        ("join", join(None)),
        ("join_with_schema", join(Some(vec![[1, 2, 3, 4]]))),
        ("welcome", Entry::Welcome(terms)),
        ("proof", Entry::Proof(Proof([9; 32]))),
        ("held", Entry::Held),
        ("difference", Entry::Difference { place: 1, kinds: 2, text: "k".into() }),
        ("refusal", Entry::Refusal(vec![0xaa])),
    ]
}

fn passages() -> [(&'static str, Passage); 4] {
    let second = Duration::from_secs(1);
    [
        ("draining", Passage::Draining { time_left: second, text: "t".into() }),
        ("hand_off", Passage::Handoff { address: "a:1".into(), timeout: second, ticket: vec![0xaa] }),
        ("thaw", Passage::Thaw(Farewell::new(Reason::ServerFull, "t"))),
        ("return", Passage::Return(vec![0xaa])),
    ]
}

fn notices() -> [(&'static str, Notice); 7] {
    let bounds = Some(Bounds { min: Vec3::ZERO, max: Vec3::ONE });
    let config = MapConfig { name: "m".into(), view_radius: 8.0, view_margin: 0.5, bounds, ..MapConfig::default() };
    let (action, denial) = (PeerAction::Request, Some(Denial::Taken));
    [
        ("enter_map", Notice::EnterMap(MAP, true, config)),
        ("leave_map", Notice::LeaveMap),
        ("batch", Notice::Batch(Tick(100))),
        ("answer", Notice::Answer { entity: Some(ENTITY), action, denial }),
        ("roster", Notice::Roster(PEER, Some(RosterLine { map: Some(MAP), is_ready: true, data: vec![0xaa] }))),
        ("server_call", Notice::Call(CallHeader { after: 1, slot: 2, rpc: 3, sender: Some(PEER), tick: Tick(100) })),
        ("stream", Notice::Stream(Tick(100))),
    ]
}

fn requests() -> [(&'static str, Request); 10] {
    let (entity, target, viewpoint) = (ENTITY, Target::AllBut(PEER), Viewpoint::from_stamps([640, 64, 128]));
    [
        ("ready", Request::Ready { visit: 1 }),
        ("despawn", Request::Despawn(entity)),
        ("write", Request::Write { entity, variable: 1, epoch: 2, batches: 3, flush: 4 }),
        ("client_call", Request::Call { after: 1, entity, rpc: 2, target, viewpoint }),
        ("claim", Request::Claim { entity, tenure: 1 }),
        ("give", Request::Give(entity, Some(PEER))),
        ("lock", Request::Lock(entity, true)),
        ("parent", Request::Parent { entity, parent: Some(entity), pose: None }),
        ("group", Request::Group(1, true)),
        ("inputs", Request::Inputs(entity)),
    ]
}

fn turns() -> [(&'static str, ToClient<'static>); 4] {
    [
        ("begin", ToClient::Begin { turn: Turn(1), position: 2, newest: Turn(3), snapshot: &[0xaa] }),
        ("seat", ToClient::Seat(Some(Seat(1)))),
        ("late", ToClient::Late { turn: Turn(1), moved_to: Some(Turn(2)) }),
        ("snapshot_wanted", ToClient::SnapshotWanted),
    ]
}

#[test]
fn every_recorded_message_and_code_is_still_written_the_same() {
    let (mut written, mut bits, mut bytes) = (String::new(), BitBuffer::default(), Vec::new());
    let mut add =
        |sort: &str, name: &str, bytes: &[u8]| writeln!(written, "{sort} {name} {}", hex::encode(bytes)).unwrap();
    entries().iter().for_each(|(name, entry)| add("message", name, &entry.to_bytes()));
    passages().iter().for_each(|(name, passage)| add("message", name, &passage.to_bytes()));
    for (name, notice) in notices() {
        notice.write(&mut bits);
        add("message", name, bits.bytes());
    }
    for (name, request) in requests() {
        request.write(&mut bits);
        add("message", name, bits.bytes());
    }
    for (name, message) in turns() {
        message.write(&mut bytes);
        add("message", name, &bytes);
    }
    Reason::ALL.iter().for_each(|it| add("reason", it.name(), &[it.code()]));
    PeerAction::ALL.iter().for_each(|it| add("action", it.name(), &[it.code()]));
    Denial::ALL.iter().for_each(|it| add("denial", it.name(), &[it.code()]));

    let recorded = include_str!("vectors.txt");
    let recorded: Vec<_> = recorded.lines().filter(|line| !line.starts_with('#')).collect();
    let lost: Vec<_> = recorded.iter().filter(|&&line| !written.lines().any(|other| other == line)).collect();
    assert!(lost.is_empty() && !recorded.is_empty(), "no longer written: {lost:#?}\nwritten:\n{written}");
}
