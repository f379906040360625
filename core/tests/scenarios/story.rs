//! Events about objects, each as a line that a test can compare.

use tickwire::*;

pub fn text(value: Value) -> String {
    let all = |items: Values| items.iter().map(text).collect::<Vec<_>>().join(" ");
    match value {
        Value::None | Value::Peer(None) | Value::Entity(None) => "-".into(),
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => value.to_string(),
        Value::String(value) => value.into(),
        Value::Peer(Some(peer)) => peer.to_string(),
        Value::Entity(Some(entity)) => entity.to_string(),
        Value::List(items) | Value::Dictionary(items) | Value::Struct(items) => format!("[{}]", all(items)),
        other => format!("{other:?}"),
    }
}

fn change(name: &str, change: Change, [key, old, new]: [Value; 3]) -> String {
    let key = if change == Change::Set { String::new() } else { format!("[{}]", text(key)) };
    format!("{name}{key} {} > {}", text(old), text(new))
}

pub fn of_client(client: &Client, event: ClientEvent) -> Option<String> {
    let schema = client.schema()?;
    Some(match event {
        ClientEvent::Entered { entity, is_locked: true, .. } => format!("entered {entity} locked"),
        ClientEvent::Entered { entity, .. } => format!("entered {entity}"),
        ClientEvent::Left { entity, .. } => format!("left {entity}"),
        ClientEvent::Changed { variable, change: how, key, old, new, .. } => {
            change(&schema[variable].name, how, [key, old, new])
        }
        ClientEvent::Called { rpc, sender, arguments, .. } => {
            format!("{} {} from {}", schema[rpc].name, text(Value::List(arguments)), text(sender.into()))
        }
        ClientEvent::OwnerChanged { owner, .. } => format!("owner {}", text(owner.into())),
        ClientEvent::LockChanged { is_locked, .. } => format!("locked {is_locked}"),
        ClientEvent::PlayerChanged { entity, is_player, .. } => format!("{entity} is player {is_player}"),
        ClientEvent::ParentChanged { parent, .. } => format!("parent {}", text(parent.into())),
        ClientEvent::LocalPlayerChanged { player, .. } => format!("player {}", text(player.into())),
        ClientEvent::Denied { action, denial, .. } => format!("denied {} {}", action.name(), denial.name()),
        ClientEvent::RosterJoined { peer, .. } => format!("joined {peer}"),
        ClientEvent::RosterLeft { peer, .. } => format!("gone {peer}"),
        ClientEvent::Message { data, .. } if data.len() < 16 => format!("message {}", String::from_utf8_lossy(data)),
        ClientEvent::Draining { .. } => "draining".into(),
        _ => return None,
    })
}

pub fn of_server(schema: &Schema, event: ServerEvent) -> Option<String> {
    Some(match event {
        ServerEvent::Message { data, .. } if data.len() < 16 => format!("message {}", String::from_utf8_lossy(data)),
        ServerEvent::Spawned { entity, .. } => format!("spawned {entity}"),
        ServerEvent::Despawned { entity, .. } => format!("despawned {entity}"),
        ServerEvent::Changed { variable, change: how, key, old, new, .. } => {
            change(&schema[variable].name, how, [key, old, new])
        }
        ServerEvent::Called { rpc, peer, arguments, .. } => {
            format!("{} {} from {peer}", schema[rpc].name, text(Value::List(arguments)))
        }
        ServerEvent::OwnerChanged { owner, .. } => format!("owner {}", text(owner.into())),
        ServerEvent::Disconnected { user: Some(user), text, .. } => format!("{user} has gone: {text}"),
        ServerEvent::OwnershipRequested { peer, .. } => format!("asked by {peer}"),
        ServerEvent::ParentChanged { parent, .. } => format!("parent {}", text(parent.into())),
        ServerEvent::Denied { action, denial, .. } => format!("denied {} {}", action.name(), denial.name()),
        _ => return None,
    })
}
