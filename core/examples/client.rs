//! A client that says hello, walks in a circle and prints who else moves.

use tickwire::{Channel, ClientConfig, ClientEvent, Events, Loop, Pose, Ticker, Vec3};

fn main() -> tickwire::Result<()> {
    let mut net = Loop::new()?;
    let client = net.connect("localhost:4585", ClientConfig::default())?;
    let (mut events, mut ticker) = (Events::new(), Ticker::new(30, net.now()));
    loop {
        net.poll(&mut events, ticker.until_next(net.now()))?;
        for (_, event) in events.clients() {
            match event {
                ClientEvent::Connected { .. } => net[client].send(Channel::RELIABLE, b"hello")?,
                ClientEvent::MapEntered { map, .. } => net[client].ready(map)?,
                ClientEvent::Moved { entity, pose, .. } => println!("{entity} is at {}", pose.position),
                ClientEvent::Refused { reason, .. } | ClientEvent::Disconnected { reason, .. } => {
                    println!("{reason}");
                    return Ok(());
                }
                _ => {}
            }
        }
        if ticker.advance(net.now()) {
            if let Some(player) = net[client].player() {
                let (sin, cos) = (net.now().as_micros() as f32 / 1e6).sin_cos();
                net[client].set_pose(player, Pose::at(Vec3::new(cos, 0.0, sin)))?;
            }
            net.flush();
        }
    }
}
