//! TCP connections that never say a word.

use std::io::{ErrorKind, Read};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use crate::background::Background;

pub struct Silent {
    server: SocketAddr,
    streams: Vec<TcpStream>,
    /// How many the server has closed, each of which was replaced.
    pub reopened: usize,
}

impl Silent {
    /// Returns once all are open.
    pub fn start(server: SocketAddr, count: usize) -> Background<Self> {
        let streams = (0..count).map(|_| open(server)).collect();
        Background::start(Self { server, streams, reopened: 0 }, Duration::from_millis(100), Self::reopen)
    }

    fn reopen(&mut self) {
        for stream in &mut self.streams {
            match stream.read(&mut [0]) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Ok(1..) => panic!("the server spoke to a connection that had sent nothing"),
                Ok(0) | Err(_) => {
                    *stream = open(self.server);
                    self.reopened += 1;
                }
            }
        }
    }
}

fn open(server: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(server).unwrap();
    stream.set_nonblocking(true).unwrap();
    stream
}
