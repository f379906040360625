//! The loop that drives servers and clients, over real sockets or simulated ones.

mod announcing;
mod conditioner;
mod conditions;
mod custom;
mod dispatch;
mod events;
mod local;
mod network;
mod overlay;
mod polling;
mod searching;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::{Index, IndexMut};

use slab::Slab;

pub use conditions::Conditions;
pub(crate) use conditions::Shaper;
pub use custom::Outgoing;
pub use events::Events;
pub(crate) use network::{Inbox, Input, Network, Owner};

use self::announcing::Announcer;
use self::overlay::Overlay;
use crate::base::{ClientId, Error, Generations, Result, SearchId, ServerId, Time};
use crate::client::{Client, ClientConfig};
use crate::finding::{Joiner, Search, Service};
use crate::link::{Address, SocketId};
use crate::lockstep::Recording;
use crate::server::{Server, ServerConfig};
use crate::trust::SpentTickets;

struct Listening {
    id: ServerId,
    /// Its address and its UDP socket, or `None` for a server with no sockets.
    port: Option<(SocketAddr, SocketId)>,
    server: Server,
    announcer: Announcer,
    /// If the server is a rendezvous service's.
    service: Option<Box<Service>>,
}

impl Listening {
    fn deadline(&self) -> Time {
        let service = self.service.as_ref().map_or(Time::NEVER, |service| service.deadline());
        self.server.deadline().min(self.announcer.deadline(&self.server)).min(service)
    }

    fn quit(&mut self, network: &mut Overlay) {
        self.server.quit(network.now(), network.carrier(Owner::Server(self.id)));
        network.let_go_of(Owner::Server(self.id));
        self.announcer.quit(self.id, network);
    }
}

/// An event loop with any number of servers and clients, on the caller's thread.
///
/// Call [`poll`](Self::poll) often, which reads and yields events, and [`flush`](Self::flush) once a tick, which
/// sends. Index the loop with an id to reach a [`Server`] or a [`Client`]. Indexing panics on an id that the loop does
/// not have; [`server`](Self::server) and its siblings return an error.
///
/// Dropping the loop closes its sockets, after a goodbye that nothing waits for.
pub struct Loop {
    network: Overlay,
    /// When the last poll ended.
    polled_at: Time,
    servers: Slab<Listening>,
    server_ids: Generations,
    clients: Slab<(ClientId, Client)>,
    client_ids: Generations,
    /// By client index. Apart from the clients, so that a poll does not touch those with nothing to do.
    client_deadlines: Vec<Time>,
    /// Of the clients that have joined by code.
    joiners: BTreeMap<ClientId, Joiner>,
    searches: Slab<(SearchId, Search)>,
    search_ids: Generations,
    inbox: Inbox,
}

impl Loop {
    pub(crate) fn on(network: Box<dyn Network>) -> Self {
        Self {
            polled_at: network.now(),
            network: Overlay::new(network),
            servers: Slab::new(),
            server_ids: Generations::default(),
            clients: Slab::new(),
            client_ids: Generations::default(),
            client_deadlines: Vec::new(),
            joiners: BTreeMap::new(),
            searches: Slab::new(),
            search_ids: Generations::default(),
            inbox: Inbox::default(),
        }
    }

    /// The time on this loop's clock.
    pub fn now(&self) -> Time {
        self.network.now()
    }

    /// The date on this loop's host, in seconds since 1970. Only tickets use it.
    pub fn date(&self) -> u64 {
        self.network.inner.date()
    }

    /// Switches on a link conditioner, which does this to all of the loop's packets, once on their way out and once on
    /// their way in. The default conditions switch it off.
    pub fn set_conditions(&mut self, conditions: Conditions) -> Result<()> {
        conditions.validate()?;
        self.network.set_conditions(conditions);
        Ok(())
    }

    /// Starts a server, on UDP and TCP at one port.
    ///
    /// `address` is `IP:PORT`, `NAME:PORT`, or `:PORT` for every address of the host, IPv4 and IPv6. Without a port it
    /// is [`DEFAULT_PORT`](crate::DEFAULT_PORT), and port 0 takes a free one. Looking up a name blocks.
    pub fn listen(&mut self, address: &str, config: ServerConfig) -> Result<ServerId> {
        self.add_server(Some(Address::parse(address)?), config)
    }

    /// Starts a server that opens no socket: for a game that is played offline, whose players [`join`](Self::join) it, or
    /// for one that [carries its packets itself](Self::push_to_server).
    pub fn listen_without_sockets(&mut self, config: ServerConfig) -> Result<ServerId> {
        self.add_server(None, config)
    }

    /// Starts a client, with a socket of its own. A later poll has its `Connected` or `Refused` event.
    ///
    /// `address` is `IP:PORT` or `NAME:PORT`, and without a port it is [`DEFAULT_PORT`](crate::DEFAULT_PORT). A name is looked up without
    /// blocking.
    pub fn connect(&mut self, address: &str, config: ClientConfig) -> Result<ClientId> {
        let address = Address::parse_remote(address)?;
        let (id, mut client) = self.new_client(config)?;
        match address.literal() {
            Some(address) => client.handle_addresses(self.now(), &[address]),
            None => self.network.inner.resolve(Owner::Client(id), &address)?,
        }
        self.add_client(id, client);
        Ok(id)
    }

    /// The address that a server listens on, with its real port.
    pub fn address(&self, server: ServerId) -> Result<SocketAddr> {
        self.listening(server)?
            .port
            .map(|(address, _)| address)
            .ok_or(Error::InvalidOperation("the server has no sockets, and so no address".into()))
    }

    /// A server of this loop.
    pub fn server(&self, id: ServerId) -> Result<&Server> {
        Ok(&self.listening(id)?.server)
    }

    /// A server of this loop, to change.
    #[inline]
    pub fn server_mut(&mut self, id: ServerId) -> Result<&mut Server> {
        find_server(&mut self.servers, id)
    }

    /// A client of this loop.
    pub fn client(&self, id: ClientId) -> Result<&Client> {
        match self.clients.get(id.index()) {
            Some((found, client)) if *found == id => Ok(client),
            _ => Err(Error::UnknownClient(id)),
        }
    }

    /// A client of this loop, to change.
    #[inline]
    pub fn client_mut(&mut self, id: ClientId) -> Result<&mut Client> {
        let client = find_client(&mut self.clients, id)?;
        client.handle_poll_time(self.polled_at);
        // The caller may give it something to do.
        self.client_deadlines[id.index()] = Time::ZERO;
        Ok(client)
    }

    /// Sends the tick of every server and client.
    pub fn flush(&mut self) {
        for (_, Listening { id, server, .. }) in &mut self.servers {
            send_tick(*id, server, &mut self.network);
        }
        for (index, (id, client)) in &mut self.clients {
            client.flush(self.network.now(), self.network.carrier(Owner::Client(*id)));
            self.client_deadlines[index] = client.deadline();
        }
        self.network.push();
    }

    /// Sends one server's tick, for a loop whose members tick at different rates.
    pub fn flush_server(&mut self, id: ServerId) -> Result<()> {
        send_tick(id, find_server(&mut self.servers, id)?, &mut self.network);
        Ok(())
    }

    /// Sends one client's tick, for a loop whose members tick at different rates.
    pub fn flush_client(&mut self, id: ClientId) -> Result<()> {
        let client = find_client(&mut self.clients, id)?;
        client.flush(self.network.now(), self.network.carrier(Owner::Client(id)));
        self.client_deadlines[id.index()] = client.deadline();
        self.network.push();
        Ok(())
    }

    /// Frees a server and its port at once. Its peers get a goodbye that nothing waits for, and no events follow. To
    /// be sure that queued messages arrive, [`close`](Server::close) it first.
    pub fn remove_server(&mut self, id: ServerId) -> Result<()> {
        self.listening(id)?;
        self.servers.remove(id.index()).quit(&mut self.network);
        self.network.release(Owner::Server(id));
        self.network.release(Owner::Announcer(id));
        Ok(())
    }

    /// Frees a client at once. Its server gets a goodbye that nothing waits for, and no events follow. To be sure that
    /// queued messages arrive, [`disconnect`](Client::disconnect) it first. A client that has ended stays until this.
    pub fn remove_client(&mut self, id: ClientId) -> Result<()> {
        find_client(&mut self.clients, id)?.quit(self.network.now(), self.network.carrier(Owner::Client(id)));
        self.clients.remove(id.index());
        self.client_deadlines[id.index()] = Time::NEVER;
        self.network.release(Owner::Client(id));
        self.remove_joiner(id);
        Ok(())
    }

    pub(crate) fn network(&self) -> &dyn Network {
        &*self.network.inner
    }

    pub(crate) fn add_replay(&mut self, recording: Recording) -> Result<ClientId> {
        let (id, mut client) = self.new_client(ClientConfig::default())?;
        client.play(self.now(), recording);
        self.add_client(id, client);
        Ok(id)
    }

    fn add_server(&mut self, address: Option<Address>, config: ServerConfig) -> Result<ServerId> {
        config.validate()?;
        let id = ServerId::from_bits(self.server_ids.issue(self.servers.vacant_key()));
        // The port comes first: while another server has it, that one's journal must not be touched.
        let port = address.map(|address| self.network.inner.listen(id, &address)).transpose()?;
        let spent = self.spent_tickets(&config).inspect_err(|_| self.network.release(Owner::Server(id)))?;
        port.inspect(|(address, _)| tracing::info!(%address, "listening"));
        self.servers.insert(Listening {
            id,
            port,
            server: Server::new(id, config, self.network.inner.random(), spent),
            announcer: Announcer::default(),
            service: None,
        });
        Ok(id)
    }

    fn spent_tickets(&mut self, config: &ServerConfig) -> Result<SpentTickets> {
        let Some(path) = &config.ticket_journal else { return Ok(SpentTickets::default()) };
        let failed = |action, source| Error::File { action, path: path.clone(), source };
        let (journal, contents) = self.network.inner.open_journal(path).map_err(|source| failed("read", source))?;
        let mut spent = SpentTickets::restore(journal, &contents)
            .map_err(|fault| Error::InvalidKey(format!("{} {fault}", path.display())))?;
        spent.rewrite().map_err(|source| failed("write", source))?;
        Ok(spent)
    }

    fn new_client(&mut self, config: ClientConfig) -> Result<(ClientId, Client)> {
        config.validate()?;
        let id = ClientId::from_bits(self.client_ids.issue(self.clients.vacant_key()));
        Ok((id, Client::new(id, config, self.network.inner.random(), self.now())))
    }

    fn add_client(&mut self, id: ClientId, client: Client) {
        self.client_deadlines.resize(self.client_deadlines.len().max(id.index() + 1), Time::NEVER);
        self.client_deadlines[id.index()] = client.deadline();
        self.clients.insert((id, client));
    }

    fn listening(&self, id: ServerId) -> Result<&Listening> {
        self.servers.get(id.index()).filter(|listening| listening.id == id).ok_or(Error::UnknownServer(id))
    }
}

fn send_tick(id: ServerId, server: &mut Server, network: &mut Overlay) {
    let now = network.now();
    server.flush(now, network.carrier(Owner::Server(id)));
    network.push();
    server.tick_times.end(network.now().since(now));
}

#[inline]
fn find_server(servers: &mut Slab<Listening>, id: ServerId) -> Result<&mut Server> {
    match servers.get_mut(id.index()) {
        Some(listening) if listening.id == id => Ok(&mut listening.server),
        _ => Err(Error::UnknownServer(id)),
    }
}

#[inline]
fn find_client(clients: &mut Slab<(ClientId, Client)>, id: ClientId) -> Result<&mut Client> {
    match clients.get_mut(id.index()) {
        Some((found, client)) if *found == id => Ok(client),
        _ => Err(Error::UnknownClient(id)),
    }
}

impl Drop for Loop {
    fn drop(&mut self) {
        // After a panic the state may be broken, and a second panic would abort the process.
        if std::thread::panicking() {
            return;
        }
        let now = self.now();
        for (_, (id, client)) in &mut self.clients {
            client.quit(now, self.network.carrier(Owner::Client(*id)));
        }
        self.network.push_until(Time::NEVER);
        for (id, joiner) in &mut self.joiners {
            joiner.hang_up(now, self.network.ports(Owner::Joiner(*id)));
        }
        for (_, (id, search)) in &mut self.searches {
            search.end(now, None, self.network.ports(Owner::Search(*id)));
        }
        self.servers.iter_mut().for_each(|(_, listening)| listening.quit(&mut self.network));
        self.network.push_until(Time::NEVER);
    }
}

impl std::fmt::Debug for Loop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (servers, clients) = (self.servers.len(), self.clients.len());
        f.debug_struct("Loop").field("servers", &servers).field("clients", &clients).finish_non_exhaustive()
    }
}

macro_rules! index {
    ($id:ty => $member:ty, $get:ident, $get_mut:ident) => {
        impl Index<$id> for Loop {
            type Output = $member;

            #[inline]
            fn index(&self, id: $id) -> &$member {
                self.$get(id).unwrap_or_else(|error| panic!("{error}"))
            }
        }

        impl IndexMut<$id> for Loop {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $member {
                self.$get_mut(id).unwrap_or_else(|error| panic!("{error}"))
            }
        }
    };
}

index!(ServerId => Server, server, server_mut);
index!(ClientId => Client, client, client_mut);
