//! Counting a server's traffic.

use std::net::SocketAddr;

use crate::link::{Carrier, Path, Transport};

/// A server's totals since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// Packets sent, those of handshakes included.
    pub packets_sent: u64,
    /// Packets received, garbage included.
    pub packets_received: u64,
    /// Bytes sent, with Tickwire's headers and tags and without those of IP, UDP and TCP.
    pub bytes_sent: u64,
    /// Bytes received, counted in the same way.
    pub bytes_received: u64,
    /// Packets that were dropped unread: garbage, forgeries, duplicates, and strays for a connection that has ended.
    pub packets_dropped: u64,
    /// Poses written into packets as updates.
    pub pose_updates: u64,
}

/// A carrier that counts what passes through it.
pub(super) struct Meter<'a> {
    carrier: &'a mut dyn Carrier,
    packets: u64,
    bytes: u64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(carrier: &'a mut dyn Carrier) -> Self {
        Self { carrier, packets: 0, bytes: 0 }
    }

    pub(super) fn add_to(self, stats: &mut ServerStats) {
        stats.packets_sent += self.packets;
        stats.bytes_sent += self.bytes;
    }
}

impl Carrier for Meter<'_> {
    fn send(&mut self, path: &Path, packet: &[u8]) {
        self.packets += 1;
        self.bytes += packet.len() as u64;
        self.carrier.send(path, packet);
    }

    fn is_backed_up(&self, path: &Path) -> bool {
        self.carrier.is_backed_up(path)
    }

    fn open(&mut self, transport: Transport, remote: SocketAddr) -> Option<Path> {
        self.carrier.open(transport, remote)
    }

    fn close(&mut self, path: &Path) {
        self.carrier.close(path);
    }
}
