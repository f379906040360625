//! What a server can check with no state: that a client receives at its address, and that a connection was its own.

use std::net::{IpAddr, SocketAddr};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::{ConnectionId, Nonce};
use crate::base::{Random, Time};
use crate::wire::{Malformed, Put, Reader};

/// A cookie is good in the period in which it was made and in the next.
const PERIOD_MICROS: u64 = 10_000_000;

pub(crate) type Cookie = [u8; 16];

/// What a client is told about its connection, in secret, during the key exchange.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    pub(crate) id: ConnectionId,
    /// With the id, this names the connection for good.
    pub(crate) handle: Nonce,
    /// The server reveals this once it has forgotten the connection, which spares the client a wait to resume.
    pub(crate) epitaph: Cookie,
}

impl Receipt {
    pub(super) fn write(&self, out: &mut impl Put) {
        out.put_u32(self.id.0);
        out.put_u64(self.handle.0);
        out.put(&self.epitaph);
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { id: ConnectionId(reader.u32()?), handle: Nonce(reader.u64()?), epitaph: reader.array()? })
    }

    pub(crate) fn is_epitaph(&self, shown: &Cookie) -> bool {
        subtle::ConstantTimeEq::ct_eq(&self.epitaph[..], &shown[..]).into()
    }
}

pub(crate) struct Cookies(Hmac<Sha256>);

impl Cookies {
    pub(crate) fn new(random: &mut dyn Random) -> Self {
        Self(Hmac::new_from_slice(&random.bytes::<32>()).expect("HMAC takes a key of any size"))
    }

    pub(crate) fn make(&self, now: Time, address: SocketAddr, nonce: Nonce) -> Cookie {
        let digest = self.mac(now.as_micros() / PERIOD_MICROS, address, nonce).finalize().into_bytes();
        std::array::from_fn(|byte| digest[byte])
    }

    pub(crate) fn is_valid(&self, now: Time, address: SocketAddr, nonce: Nonce, cookie: &Cookie) -> bool {
        let period = now.as_micros() / PERIOD_MICROS;
        [period, period.wrapping_sub(1)]
            .into_iter()
            .any(|period| self.mac(period, address, nonce).verify_truncated_left(cookie).is_ok())
    }

    pub(crate) fn receipt(&self, id: ConnectionId, random: &mut dyn Random) -> Receipt {
        let handle = Nonce(random.number());
        Receipt { id, handle, epitaph: self.epitaph(id, handle) }
    }

    /// Its input is shorter than a cookie's, so neither can pass for the other.
    pub(crate) fn epitaph(&self, id: ConnectionId, handle: Nonce) -> Cookie {
        let mac = self.0.clone().chain_update(id.0.to_le_bytes()).chain_update(handle.0.to_le_bytes());
        let digest = mac.finalize().into_bytes();
        std::array::from_fn(|byte| digest[byte])
    }

    fn mac(&self, period: u64, address: SocketAddr, nonce: Nonce) -> Hmac<Sha256> {
        let ip = match address.ip() {
            IpAddr::V4(ip) => ip.to_ipv6_mapped(),
            IpAddr::V6(ip) => ip,
        };
        self.0
            .clone()
            .chain_update(period.to_le_bytes())
            .chain_update(ip.octets())
            .chain_update(address.port().to_le_bytes())
            .chain_update(nonce.0.to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Seeded;

    #[test]
    fn a_cookie_is_good_for_one_address_and_a_short_time() {
        let cookies = Cookies::new(&mut Seeded::new(1));
        let at = |seconds: u64| Time::from_micros(seconds * 1_000_000);
        let address = "127.0.0.1:5000".parse().unwrap();
        let cookie = cookies.make(at(9), address, Nonce(1));
        assert!(cookies.is_valid(at(19), address, Nonce(1), &cookie));
        assert!(!cookies.is_valid(at(20), address, Nonce(1), &cookie));
        assert!(!cookies.is_valid(at(9), address, Nonce(2), &cookie));
        for other in ["127.0.0.1:5001", "127.0.0.2:5000"] {
            assert!(!cookies.is_valid(at(9), other.parse().unwrap(), Nonce(1), &cookie));
        }
    }
}
