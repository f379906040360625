//! What each peer is owed, and how it is encoded.
//!
//! Entering and leaving a view travel as control messages on channel 0, and bind an entity to a short *slot*. Poses
//! travel in state frames, by slot, each as a difference from a state that the peer has acknowledged for that slot.

mod bitset;
mod control;
mod encoder;
mod history;
mod ledger;
mod mirror;
mod moves;
mod pose_codec;
mod updates;
mod view;

pub(crate) use control::Control;
pub(crate) use encoder::Encoder;
pub(crate) use mirror::{Change, Mirror};
pub(crate) use moves::{Outcome, apply_moves};
pub(crate) use view::{Scratch, View};

/// The most entities that one peer can see. Further ones enter when others leave.
pub const MAX_VIEW: usize = 1 << 18;
