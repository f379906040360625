//! `recvmmsg` and `sendmmsg` on a non-blocking IPv4 socket, with no allocation.

use std::io::{self, ErrorKind};
use std::net::{SocketAddrV4, UdpSocket};
use std::os::fd::AsRawFd;
use std::{mem, ptr};

use anyhow::{Context, Result};
use libc::{iovec, mmsghdr, sockaddr_in};

/// The largest datagram that is read whole.
pub const MAX_DATAGRAM_BYTES: usize = 1200;
/// Datagrams a call. The call's own cost is then under 1% of theirs.
const BATCH: usize = 64;

/// The arrays that both calls take.
struct Headers {
    messages: [mmsghdr; BATCH],
    addresses: [sockaddr_in; BATCH],
    buffers: [iovec; BATCH],
}

impl Headers {
    fn new() -> Self {
        // SAFETY: these C structs hold only integers and raw pointers, for which zero is a valid value.
        unsafe { mem::zeroed() }
    }

    /// Points each message at its address and its buffer. The result is good until `self` is next used.
    fn link(&mut self) -> &mut [mmsghdr; BATCH] {
        for ((message, address), buffer) in self.messages.iter_mut().zip(&mut self.addresses).zip(&mut self.buffers) {
            message.msg_hdr.msg_name = ptr::from_mut(address).cast();
            message.msg_hdr.msg_namelen = size_of::<sockaddr_in>() as _;
            message.msg_hdr.msg_iov = buffer;
            message.msg_hdr.msg_iovlen = 1;
        }
        &mut self.messages
    }
}

/// Room for one batch of received datagrams.
pub struct Inbox {
    datagrams: Vec<[u8; MAX_DATAGRAM_BYTES]>,
}

impl Inbox {
    /// An empty inbox.
    pub fn new() -> Self {
        Self { datagrams: vec![[0; MAX_DATAGRAM_BYTES]; BATCH] }
    }

    /// Hands over each datagram that waits on the socket, with its sender.
    pub fn drain(
        &mut self,
        socket: &UdpSocket,
        mut on_datagram: impl FnMut(SocketAddrV4, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let mut headers = Headers::new();
        loop {
            for (buffer, datagram) in headers.buffers.iter_mut().zip(&mut self.datagrams) {
                *buffer = iovec { iov_base: datagram.as_mut_ptr().cast(), iov_len: datagram.len() };
            }
            let messages = headers.link().as_mut_ptr();
            // SAFETY: there are `BATCH` messages, each pointing at a live address and a live buffer of the stated size.
            let count = unsafe { libc::recvmmsg(socket.as_raw_fd(), messages, BATCH as _, 0, ptr::null_mut()) };
            let count = match count_or_error(count) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
                result => result.context("recvmmsg failed")?,
            };
            for (place, datagram) in self.datagrams[..count].iter_mut().enumerate() {
                let from = headers.addresses[place];
                let from = SocketAddrV4::new(u32::from_be(from.sin_addr.s_addr).into(), u16::from_be(from.sin_port));
                on_datagram(from, &mut datagram[..headers.messages[place].msg_len as usize])?;
            }
            if count < BATCH {
                return Ok(());
            }
        }
    }
}

/// Sends every datagram to its address. It takes them a batch at a time, so each is sent while still in cache.
pub fn send_all<'a>(socket: &UdpSocket, datagrams: impl Iterator<Item = (SocketAddrV4, &'a [u8])>) -> io::Result<()> {
    let mut datagrams = datagrams.peekable();
    let mut headers = Headers::new();
    while datagrams.peek().is_some() {
        let mut count = 0;
        for (to, datagram) in datagrams.by_ref().take(BATCH) {
            let address = &mut headers.addresses[count];
            address.sin_family = libc::AF_INET as _;
            address.sin_addr.s_addr = to.ip().to_bits().to_be();
            address.sin_port = to.port().to_be();
            headers.buffers[count] = iovec { iov_base: datagram.as_ptr().cast_mut().cast(), iov_len: datagram.len() };
            count += 1;
        }
        let mut unsent = &mut headers.link()[..count];
        while !unsent.is_empty() {
            // SAFETY: each message points at a live address and at a datagram borrowed for `'a`, which is only read.
            let sent = unsafe { libc::sendmmsg(socket.as_raw_fd(), unsent.as_mut_ptr(), unsent.len() as _, 0) };
            unsent = &mut unsent[count_or_error(sent)?..];
        }
    }
    Ok(())
}

fn count_or_error(result: libc::c_int) -> io::Result<usize> {
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}
