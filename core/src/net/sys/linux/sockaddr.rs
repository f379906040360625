//! Socket addresses in the kernel's layout, built from bytes so that no cast is needed.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};

use byteorder::{BigEndian, ByteOrder, NativeEndian};

/// A `sockaddr_in` or a `sockaddr_in6`: a quarter of the size of `sockaddr_storage`, which counts in a batch.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct RawAddress([u8; size_of::<libc::sockaddr_in6>()]);

impl RawAddress {
    pub(super) const EMPTY: Self = Self([0; size_of::<libc::sockaddr_in6>()]);

    /// Fills an empty address, and returns its length.
    pub(super) fn set(&mut self, address: SocketAddr) -> usize {
        BigEndian::write_u16(&mut self.0[2..], address.port());
        match address {
            SocketAddr::V4(address) => {
                NativeEndian::write_u16(&mut self.0, libc::AF_INET as u16);
                self.0[4..8].copy_from_slice(&address.ip().octets());
                size_of::<libc::sockaddr_in>()
            }
            SocketAddr::V6(address) => {
                NativeEndian::write_u16(&mut self.0, libc::AF_INET6 as u16);
                self.0[8..24].copy_from_slice(&address.ip().octets());
                NativeEndian::write_u32(&mut self.0[24..], address.scope_id());
                size_of::<libc::sockaddr_in6>()
            }
        }
    }

    pub(super) fn get(&self) -> Option<SocketAddr> {
        let port = BigEndian::read_u16(&self.0[2..]);
        match NativeEndian::read_u16(&self.0).into() {
            libc::AF_INET => Some((Ipv4Addr::from_bits(BigEndian::read_u32(&self.0[4..])), port).into()),
            libc::AF_INET6 => {
                let ip = Ipv6Addr::from_bits(BigEndian::read_u128(&self.0[8..]));
                Some(SocketAddrV6::new(ip, port, 0, NativeEndian::read_u32(&self.0[24..])).into())
            }
            _ => None,
        }
    }
}
