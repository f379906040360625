//! Control messages: which of the host's addresses a datagram uses, and the size of an offloaded run's segments.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use byteorder::{BigEndian, ByteOrder, NativeEndian};

/// The kernel's `cmsghdr`: a length of a word's size, then the level and the type as two ints.
const WORD: usize = size_of::<usize>();
const HEADER: usize = WORD + 8;
const _: () = assert!(HEADER == size_of::<libc::cmsghdr>());

#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct Ancillary([u8; 64]);

impl Ancillary {
    pub(super) const EMPTY: Self = Self([0; 64]);

    /// Fills an empty buffer, and returns its length.
    pub(super) fn set(&mut self, local: Option<IpAddr>, segment: Option<u16>) -> usize {
        let mut end = 0;
        let mut append = |level: libc::c_int, kind: libc::c_int, len: usize, offset: usize, value: &[u8]| {
            let message = &mut self.0[end..];
            message[..WORD].copy_from_slice(&(HEADER + len).to_ne_bytes());
            NativeEndian::write_i32_into(&[level, kind], &mut message[WORD..HEADER]);
            message[HEADER + offset..][..value.len()].copy_from_slice(value);
            end += (HEADER + len).next_multiple_of(WORD);
        };
        match local {
            Some(IpAddr::V4(ip)) => {
                append(libc::IPPROTO_IP, libc::IP_PKTINFO, size_of::<libc::in_pktinfo>(), 4, &ip.octets());
            }
            Some(IpAddr::V6(ip)) => {
                append(libc::IPPROTO_IPV6, libc::IPV6_PKTINFO, size_of::<libc::in6_pktinfo>(), 0, &ip.octets());
            }
            None => {}
        }
        if let Some(size) = segment {
            append(libc::SOL_UDP, super::UDP_SEGMENT, 2, 0, &size.to_ne_bytes());
        }
        end
    }

    /// The address that a received datagram was sent to. It is the only control message that the socket asks for.
    pub(super) fn local_address(&self, len: usize) -> Option<IpAddr> {
        let header = self.0.get(WORD..HEADER).filter(|_| len > HEADER)?;
        let data = &self.0[HEADER..];
        match (NativeEndian::read_i32(header), NativeEndian::read_i32(&header[4..])) {
            (libc::IPPROTO_IP, libc::IP_PKTINFO) => Some(Ipv4Addr::from_bits(BigEndian::read_u32(&data[4..])).into()),
            (libc::IPPROTO_IPV6, libc::IPV6_PKTINFO) => Some(Ipv6Addr::from_bits(BigEndian::read_u128(data)).into()),
            _ => None,
        }
    }
}
