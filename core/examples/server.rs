//! A server that gives each peer an avatar and passes every message on to everyone.

use tickwire::{Events, Loop, MapConfig, Pose, ServerConfig, ServerEvent, Ticker};

fn main() -> tickwire::Result<()> {
    let mut net = Loop::new()?;
    let server = net.listen(":4585", ServerConfig::default())?;
    let map = net[server].create_map(MapConfig::default())?;
    let (mut events, mut ticker) = (Events::new(), Ticker::new(30, net.now()));
    loop {
        net.poll(&mut events, ticker.until_next(net.now()))?;
        for (_, event) in events.servers() {
            let outcome = match event {
                ServerEvent::Connected { peer, .. } => net[server].enter_map(peer, map, Pose::default()).map(drop),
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
