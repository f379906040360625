//! resting: what entities that never change cost a server, in time and in bytes.

mod bytes;
mod report;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tickwire::{Kind, MapId, Schema, Server, Spawn, Type, Value, Variable, Vec3};
use tickwire_cli::crowd::{VIEW_RADIUS, Walker};

pub use self::bytes::Traffic;
pub use self::report::Findings;

const KIND: &str = "resting";

/// The ten variables that each entity has, with values that are not the defaults.
const VARIABLES: [(&str, Type, Value); 10] = [
    ("open", Type::Bool, Value::Bool(true)),
    ("lit", Type::Bool, Value::Bool(true)),
    ("team", Type::U8, Value::Int(2)),
    ("health", Type::U16, Value::Int(500)),
    ("coins", Type::I32, Value::Int(70_000)),
    ("serial", Type::U64, Value::U64(1 << 40)),
    ("weight", Type::Float(None), Value::Float(12.5)),
    ("age", Type::Double, Value::Double(3600.25)),
    ("size", Type::Vec3(None), Value::Vec3(Vec3::ONE)),
    ("label", Type::String(32), Value::String("supplies")),
];

/// Why nobody in the crowd sees the entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hiding {
    /// They fill a square of their own, beyond every view.
    Far,
    /// They are among the crowd, in a group that no peer has on.
    Grouped,
}

/// The resting entities of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resting {
    /// How many there are.
    pub count: u32,
    /// Where they are.
    pub hiding: Hiding,
}

impl Resting {
    /// The group of those that have one.
    const GROUP: u32 = 1;

    /// Adds their kind to a schema.
    pub fn declare(schema: &mut Schema) -> Result<()> {
        let kind = schema.add_kind(Kind::new(KIND))?;
        for (name, value_type, _) in VARIABLES {
            schema.add_variable(kind, Variable::new(name, value_type))?;
        }
        Ok(())
    }

    /// Spawns them, for a crowd whose square has a side of `size` metres.
    pub fn spawn(self, server: &mut Server, map: MapId, size: f32) -> Result<()> {
        let kind = server.schema().kind_id(KIND)?;
        let values: Vec<_> = server.schema().variables(kind)?.zip(VARIABLES.map(|(.., value)| value)).collect();
        let (shift, group) = match self.hiding {
            Hiding::Far => (size + 4.0 * VIEW_RADIUS, 0),
            Hiding::Grouped => (0.0, Self::GROUP),
        };
        for index in 0..self.count {
            // The crowd's seeds count up from 0.
            let mut pose = Walker::new(u64::MAX - u64::from(index), size).pose();
            pose.position.x += shift;
            pose.velocity = Vec3::ZERO;
            server.spawn(map, Spawn::new(kind, pose).in_group(group).with(&values))?;
        }
        Ok(())
    }
}
