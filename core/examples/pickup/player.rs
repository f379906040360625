//! A player that plays by itself. It is the same for the host and for a remote client.

use std::error::Error;

use tickwire::{Client, ClientEvent, ClientId, ClientState, EntityId, Events, Loop, Pose, Reason, Vec3};

use crate::{CRATE_KEY, GOAL, Ids, START};

/// Metres a tick.
const STEP: f32 = 0.4;

#[derive(PartialEq)]
enum Stage {
    Fetching,
    Asking,
    Carrying,
    Waiting,
}

pub struct Player {
    client: ClientId,
    ids: Ids,
    name: String,
    stage: Stage,
    pub is_done: bool,
}

impl Player {
    pub fn new(client: ClientId, ids: Ids, name: &str) -> Self {
        Self { client, ids, name: name.to_owned(), stage: Stage::Fetching, is_done: false }
    }

    pub fn handle(&mut self, net: &mut Loop, events: &Events) -> Result<(), Box<dyn Error>> {
        let client = &mut net[self.client];
        for (_, event) in events.clients() {
            match event {
                ClientEvent::MapEntered { map, .. } => client.ready(map)?,
                ClientEvent::ParentChanged { entity, parent: Some(parent), .. } if client.player() == Some(parent) => {
                    client.set_variable(entity, self.ids.carrier, self.name.as_str())?;
                    self.stage = Stage::Carrying;
                }
                // Someone else was first.
                ClientEvent::Denied { .. } if self.stage == Stage::Asking => self.stage = Stage::Fetching,
                ClientEvent::Called { entity, arguments, .. } if client.player() == Some(entity) => {
                    let score = client.variable(entity, self.ids.score)?.as_int().unwrap_or(0);
                    let is_crate = arguments.get(1).as_entity() == client.scene_entity(CRATE_KEY);
                    let what = if is_crate { "the crate" } else { "something else" };
                    println!(
                        "{}: score {score} for {what}",
                        arguments.get(0).as_str().unwrap_or_default().escape_debug()
                    );
                    client.disconnect();
                }
                ClientEvent::Disconnected { reason: Reason::Left, .. } => self.is_done = true,
                ClientEvent::Refused { reason, text, .. } | ClientEvent::Disconnected { reason, text, .. } => {
                    return Err(format!("{reason} {text}").into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn tick(&mut self, net: &mut Loop) -> tickwire::Result<()> {
        let client = &mut net[self.client];
        let found = client.player().zip(client.scene_entity(CRATE_KEY));
        let Some((player, cargo)) = found.filter(|_| client.state() == ClientState::Connected) else { return Ok(()) };
        match self.stage {
            Stage::Fetching if walk(client, player, START)? && client.owner(cargo)?.is_none() => {
                client.request_ownership(cargo)?;
                client.set_locked(cargo, true)?;
                client.set_parent(cargo, Some(player), Some(Pose::at(Vec3::Y)))?;
                self.stage = Stage::Asking;
            }
            Stage::Carrying if walk(client, player, GOAL)? => {
                client.set_parent(cargo, None, Some(Pose::at(GOAL)))?;
                client.release_ownership(cargo)?;
                self.stage = Stage::Waiting;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Takes a step, and says whether the player is there.
fn walk(client: &mut Client, player: EntityId, to: Vec3) -> tickwire::Result<bool> {
    let position = client.pose(player)?.position.move_towards(to, STEP);
    client.set_pose(player, Pose::at(position))?;
    Ok(position == to)
}
