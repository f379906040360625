//! Maps, entities and their poses, and the grid that finds who is near whom.

mod entities;
mod grid;
mod map;
mod pose;
mod spatial;
mod state;
mod tuner;

pub(crate) use entities::{Entity, World};
#[cfg(feature = "internals")]
pub use grid::Grid;
pub use map::{Bounds, MapConfig, Plane};
pub use pose::Pose;
pub(crate) use pose::{Quantised, Quantiser};
pub(crate) use state::{LANES, Shape, State};
