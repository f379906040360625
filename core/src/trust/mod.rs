//! Who is who: keys, tickets and the proof of a password.

mod keys;
mod password;
mod spent;
mod ticket;

pub use keys::{PublicKey, ServerKey, TicketKey};
pub use password::Password;
pub(crate) use password::{Exchange, Proof, Proofs};
pub(crate) use spent::{Journal, SpentTickets};
pub(crate) use ticket::{MAX_TICKET_BYTES, Signed};
pub use ticket::{MAX_USER_BYTES, Ticket};
