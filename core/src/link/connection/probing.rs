//! Testing other paths, and moving the connection to one. The keys and the packet counter stay.

use std::time::Duration;

use super::{Connection, Side};
use crate::base::Time;
use crate::link::frame::{CHALLENGE, RESPONSE};
use crate::link::keys::TAG_BYTES;
use crate::link::{Carrier, MAX_PACKET_BYTES, Path};
use crate::wire::{Cursor, Put};

/// How long past its due an ack may be before a client looks for another path.
const TROUBLE: Duration = Duration::from_millis(800);

/// A packet that tests a path. It is never acknowledged, and tells nothing about the path in use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    /// A random number, which the other side shows that it has received by returning it.
    pub(crate) challenge: Option<u32>,
    pub(crate) response: Option<u32>,
    /// It is padded to this size, and not sent at all if it would be larger.
    pub(crate) size: usize,
}

impl Probe {
    /// Room for both fields under the longest header.
    pub(crate) const SMALL: usize = 40;
}

impl Connection {
    pub(crate) fn send_probe(&mut self, path: &Path, probe: Probe, carrier: &mut dyn Carrier) {
        let mut buffer = [0; MAX_PACKET_BYTES];
        let mut out = Cursor::new(&mut buffer);
        let number = self.write_header(&mut out);
        let header_len = out.len();
        for (tag, token) in [(RESPONSE, probe.response), (CHALLENGE, probe.challenge)] {
            if let Some(token) = token {
                out.put_u8(tag);
                out.put_u32(token);
            }
        }
        if out.len() + TAG_BYTES <= probe.size {
            self.recovery.sent.skip();
            self.seal_and_send(number, header_len, &mut buffer[..probe.size], path, carrier);
        }
    }

    /// Seals any bytes as the frames of the next packet, as a hostile peer could.
    #[cfg(feature = "internals")]
    pub(crate) fn seal_anything(&mut self, frames: &[u8]) -> Vec<u8> {
        let mut header = [0; 16];
        let mut out = Cursor::new(&mut header);
        let number = self.write_header(&mut out);
        let mut packet = [out.written(), frames, &[0; TAG_BYTES]].concat();
        self.keys.sealing.seal(number, out.len(), &mut packet);
        self.recovery.sent.skip();
        packet
    }

    /// Moves to a path that has been proven, and sends again at once what was on the old one.
    pub(crate) fn switch_path(&mut self, now: Time, path: Path) {
        let is_same_route = (path.transport, path.remote.ip()) == (self.path.transport, self.path.remote.ip());
        // A client cannot see its own address, so to it every new socket may be a new network.
        self.recovery.restart(&mut self.channels, !is_same_route || self.side != Side::Server);
        self.path = path;
        (self.released, self.retry_at) = (true, Time::ZERO);
        self.liveness.waiting_since = now;
        self.ask_now = true;
    }

    /// When the path in use has been silent for so long that another is worth looking for.
    pub(crate) fn trouble_time(&self) -> Time {
        self.liveness.waiting_since + TROUBLE + self.recovery.patience(self.ack_delay).min(TROUBLE)
    }

    /// Whether either side has found, since the last call, that small packets get through and large ones do not.
    pub(crate) fn take_doubt(&mut self) -> bool {
        std::mem::take(&mut self.doubt)
    }
}
