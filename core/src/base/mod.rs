//! The vocabulary that every layer shares: ids, time, errors, reasons and the source of randomness.

mod bucket;
mod error;
mod ids;
mod queue;
mod random;
mod reason;
mod time;

pub(crate) use bucket::{Bucket, Rate};
pub use error::{Error, Result};
pub(crate) use error::{check_range, truncate};
pub(crate) use ids::Generations;
pub use ids::{Channel, ClientId, EntityId, MapId, PeerId, ServerId};
pub(crate) use queue::{Carries, EventQueue};
pub(crate) use random::{Random, Seeded};
pub use reason::Reason;
pub use time::{Tick, Ticker, Time};
