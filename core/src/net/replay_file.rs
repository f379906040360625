//! Replays in files.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::files::{failed, read};
use crate::base::{ClientId, Error, MapId, Result, ServerId};
use crate::driver::Loop;
use crate::lockstep::{Recording, ReplayInfo};

/// A replay is read whole, so that damage shows before it plays.
const MAX_REPLAY_FILE: u64 = 1 << 30;

fn load(path: &Path) -> Result<Recording> {
    let unreadable = |source| failed("read", path, source);
    let invalid = |cause| Error::InvalidReplay(format!("{} {cause}", path.display()));
    // A foreign file can be large.
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Recording::START_BYTES as u64).read_to_end(&mut start))
        .map_err(unreadable)?;
    Recording::check_start(&start).map_err(invalid)?;
    Recording::read(&read(path, MAX_REPLAY_FILE).map_err(unreadable)?).map_err(invalid)
}

fn create(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().append(true).create(true).open(path)?;
    let taken = || io::Error::new(ErrorKind::AlreadyExists, "a file is there already; move it, or give another path");
    if file.metadata()?.len() == 0 { Ok(file) } else { Err(taken()) }
}

impl ReplayInfo {
    /// Reads and checks all of a replay file. One that is cut short is no error; one that is damaged or foreign is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(load(path.as_ref())?.info)
    }
}

impl Loop {
    /// Writes a lockstep map's turns to a new file: those so far, and each later one as it is sealed. It ends with
    /// [`stop_recording`](crate::Server::stop_recording), or with the map or the server.
    pub fn record(&mut self, server: ServerId, map: MapId, path: impl AsRef<Path>) -> Result<()> {
        let (path, date, server) = (path.as_ref(), self.date(), self.server_mut(server)?);
        server.check_recordable(map)?;
        let file = create(path).map_err(|source| failed("create", path, source))?;
        server.record(map, Box::new(file), date)?.map_err(|source| failed("write", path, source))
    }

    /// Starts a client that plays a replay file, as a spectator of its map. Its events are `MapEntered`, `TurnsFollow`,
    /// any `Desync`, and `ReplayEnded`. A file from another `game` is refused, unless `game` is empty.
    pub fn play_replay(&mut self, path: impl AsRef<Path>, game: &str) -> Result<ClientId> {
        let recording = load(path.as_ref())?;
        if !game.is_empty() && recording.info.game != game {
            let (path, found) = (path.as_ref().display(), &recording.info.game);
            return Err(Error::InvalidReplay(format!("{path} is from the game {found:?}, and this is {game:?}")));
        }
        self.add_replay(recording)
    }
}
