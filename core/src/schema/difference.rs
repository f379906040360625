//! Telling whether two schemas differ, and where first.

use sha2::{Digest, Sha256};

use super::fields::Table;
use super::{Definition, Schema};

/// A short hash of one kind. It guards against mistakes: a client that forges one only fails to play.
pub(crate) type Print = [u8; 4];

impl Schema {
    pub(crate) fn prints(&self) -> Vec<Print> {
        let print = |definition: &Definition| {
            let hash = Sha256::digest(definition.to_toml());
            [hash[0], hash[1], hash[2], hash[3]]
        };
        self.0.iter().map(print).collect()
    }
}

/// Says how the two sides' kinds at one place differ.
pub(crate) fn describe_difference(server: Option<&Definition>, client: Option<&Definition>) -> String {
    let found = server.zip(client).filter(|(a, b)| a.kind.name == b.kind.name).and_then(|(a, b)| {
        let within = settings(&a.kind, &b.kind)
            .or_else(|| settings(&a.kind.pose, &b.kind.pose).map(|text| format!("pose.{text}")))
            .or_else(|| members("variable", &a.variables, &b.variables))
            .or_else(|| members("RPC", &a.rpcs, &b.rpcs))?;
        Some(format!("kind {:?}: {within}", a.kind.name))
    });
    found.unwrap_or_else(|| names("kind", server.map(|it| &it.kind), client.map(|it| &it.kind)))
}

fn settings<T: Table>(server: &T, client: &T) -> Option<String> {
    let ((key, server), (_, client)) = server.shown().into_iter().zip(client.shown()).find(|(a, b)| a != b)?;
    Some(format!("{key} is {server} on the server and {client} on the client"))
}

fn members<T: Table>(what: &str, server: &[T], client: &[T]) -> Option<String> {
    (0..server.len().max(client.len())).find_map(|place| match (server.get(place), client.get(place)) {
        (Some(a), Some(b)) if name(a) == name(b) => Some(format!("{what} {}: {}", name(a), settings(a, b)?)),
        (a, b) => Some(names(what, a, b)),
    })
}

fn names<T: Table>(what: &str, server: Option<&T>, client: Option<&T>) -> String {
    match (server.map(name), client.map(name)) {
        (Some(server), None) => format!("the server has {what} {server}, which the client lacks"),
        (None, Some(client)) => format!("the client has {what} {client}, which the server lacks"),
        (Some(server), Some(client)) if server != client => {
            format!("the server has {what} {server} where the client has {client}")
        }
        (server, _) => format!("{what} {} is not the same on both sides", server.unwrap_or_default()),
    }
}

/// In quotes.
fn name<T: Table>(table: &T) -> String {
    table.shown().swap_remove(0).1
}
