//! What can be wrong with one virtual host.

/// What is wrong with one host's network. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Faults {
    /// UDP from the host is dropped.
    pub udp_out_blocked: bool,
    /// UDP to the host is dropped.
    pub udp_in_blocked: bool,
    /// TCP is dropped both ways. A stream that is used meanwhile stays silent for good.
    pub tcp_blocked: bool,
    /// Larger datagrams are dropped both ways, as in a tunnel.
    pub max_datagram: Option<u32>,
    /// How many seconds the host's date is ahead.
    pub date_offset: i64,
}

impl Faults {
    pub(super) fn passes(sender: &Self, receiver: &Self, bytes: usize) -> bool {
        let fits = |faults: &Self| faults.max_datagram.is_none_or(|limit| bytes <= limit as usize);
        !sender.udp_out_blocked && !receiver.udp_in_blocked && fits(sender) && fits(receiver)
    }
}
