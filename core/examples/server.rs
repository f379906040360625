//! A server that gives each peer a player and passes every message on to everyone.

use tickwire::{Events, Kind, Loop, MapConfig, Pose, ServerConfig, ServerEvent, Spawn, Ticker};

fn main() -> tickwire::Result<()> {
    let (mut net, mut config) = (Loop::new()?, ServerConfig::default());
    let player = Spawn::new(config.schema.add_kind(Kind::new("player"))?, Pose::default());
    let server = net.listen(":4585", config)?;
    let map = net[server].create_map(MapConfig::default())?;
    let (mut events, mut ticker) = (Events::new(), Ticker::new(30, net.now()));
    loop {
        net.poll(&mut events, ticker.until_next(net.now()))?;
        for (_, event) in events.servers() {
            let outcome = match event {
                ServerEvent::Connected { peer, .. } => net[server].enter_map(peer, map),
                ServerEvent::Ready { peer, .. } => net[server].spawn(map, player.player_of(peer)).map(drop),
                ServerEvent::Message { channel, data, .. } => net[server].broadcast(channel, data),
                _ => Ok(()),
            };
            // One peer's trouble, such as having left already, does not stop the server.
            outcome.unwrap_or_else(|error| eprintln!("{error}"));
        }
        if ticker.advance(net.now()) {
            net.flush();
        }
    }
}
