//! The server's calls that keep clients out or put them out.

use std::net::IpAddr;

use super::Server;
use super::config::check_max_peers;
use super::peer::check_user;
use crate::base::{PeerId, Reason, Result};
use crate::link::{Farewell, Origin};

impl Server {
    /// Disconnects a peer, after the reliable messages and writes so far. It is told `text`, cut to 512 bytes.
    /// The peer is gone at once, and the next poll has its `Disconnected` event.
    pub fn kick(&mut self, peer: PeerId, text: &str) -> Result<()> {
        self.peers.known(peer)?;
        self.put_out(&[peer], &Farewell::new(Reason::Kicked, text));
        Ok(())
    }

    /// Disconnects everyone at an address with [`Reason::Banned`] and `text`, and refuses it from now on. An IPv6
    /// address stands for its /64. Bans last until they are lifted or the server stops.
    pub fn ban_address(&mut self, address: IpAddr, text: &str) {
        let origin = Origin::of(address);
        self.door.banned_origins.insert(origin);
        self.put_out_all(&Farewell::new(Reason::Banned, text), |peer| peer.connection.path().origin() == origin);
    }

    /// Lifts the ban on an address, and says whether there was one.
    pub fn unban_address(&mut self, address: IpAddr) -> bool {
        self.door.banned_origins.remove(&Origin::of(address))
    }

    /// Disconnects everyone who is `user`, by a ticket or by [`set_user`](Self::set_user), with [`Reason::Banned`] and
    /// `text`, and keeps that user out from now on.
    pub fn ban_user(&mut self, user: &str, text: &str) -> Result<()> {
        check_user(user)?;
        self.door.banned_users.insert(user.to_owned());
        self.put_out_all(&Farewell::new(Reason::Banned, text), |peer| peer.papers.names(user));
        Ok(())
    }

    /// Lifts the ban on a user, and says whether there was one.
    pub fn unban_user(&mut self, user: &str) -> bool {
        self.door.banned_users.remove(user)
    }

    /// Stops or resumes taking newcomers, who get [`Reason::NotAccepting`] meanwhile. Suspended peers can still resume.
    /// A server that drains or closes takes none, whatever this says.
    pub fn set_accepting(&mut self, accepting: bool) {
        self.door.accepting = accepting;
    }

    /// Whether the server takes newcomers.
    pub fn is_accepting(&self) -> bool {
        self.door.accepting && !self.closing && self.drain.is_none()
    }

    /// Changes the peer limit. A limit below the present number puts nobody out.
    pub fn set_max_peers(&mut self, max_peers: u32) -> Result<()> {
        check_max_peers(max_peers)?;
        self.config.max_peers = max_peers;
        Ok(())
    }

    /// Starts to close: takes no newcomers, delivers the reliable messages and writes so far, and disconnects everyone
    /// with [`Reason::ServerClosed`]. Keep polling until [`is_closed`](Self::is_closed).
    pub fn close(&mut self) {
        self.closing = true;
        self.put_out_all(&Reason::ServerClosed.into(), |_| true);
        self.limit_goodbyes();
    }

    /// Whether [`close`](Self::close) has finished.
    pub fn is_closed(&self) -> bool {
        self.closing && self.peers.is_empty()
    }
}
