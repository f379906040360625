//! The client whose entities the server passes on.

use anyhow::Result;

use super::actor::Actor;
use super::station::Station;

pub struct Mover {
    pub station: Station,
    pub actors: Vec<Actor>,
}

impl Mover {
    /// `now` is the true time, which the library is not told: an error in this client's clock is an error on screen.
    pub fn tick(&mut self, now: f64) -> Result<()> {
        self.station.poll()?;
        let client = &mut self.station.net[self.station.id];
        for actor in &mut self.actors {
            if client.pose(actor.entity).is_ok() {
                client.set_pose(actor.entity, actor.step(now))?;
            }
        }
        self.station.net.flush();
        Ok(())
    }
}
