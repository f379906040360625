//! The ways that packets travel, as the state machines see them.

use std::net::{IpAddr, SocketAddr};

/// What carries a connection's packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transport {
    /// UDP datagrams.
    Udp,
    /// A TCP stream.
    Tcp,
}

impl Transport {
    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Udp => "udp",
            Self::Tcp => "tcp",
        }
    }
}

/// A socket of the carrier's. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SocketId(pub(crate) u64);

/// One way to the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Path {
    pub(crate) transport: Transport,
    pub(crate) socket: SocketId,
    pub(crate) remote: SocketAddr,
    /// The address that was dialled, on a socket that has several. Answers have to come from it.
    pub(crate) local: Option<IpAddr>,
}

/// Takes packets from a state machine: real sockets, or a simulation. No call blocks or fails loudly, since to the
/// protocol every failure is loss.
pub(crate) trait Carrier {
    fn send(&mut self, path: &Path, packet: &[u8]);

    /// Whether a packet sent now would only wait behind earlier ones.
    fn is_backed_up(&self, path: &Path) -> bool;

    /// Opens a socket towards `remote`. `None` when this host cannot, as for IPv6 on a host without it.
    fn open(&mut self, transport: Transport, remote: SocketAddr) -> Option<Path>;

    /// Closes the path's socket, unless it is one that a server listens on.
    fn close(&mut self, path: &Path);
}
