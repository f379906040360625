//! The calls that an entity keeps for those who come to see it later.

use std::collections::VecDeque;

use crate::base::{Error, PeerId, Result, Tick};
use crate::schema::{Buffering, RpcId, Values, split_value};

/// The most calls that one entity keeps.
pub const MAX_BUFFERED_CALLS: usize = 1024;
/// The most bytes that their arguments take together.
pub const MAX_BUFFERED_BYTES: usize = 128 << 10;

/// A call on its way to clients.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) rpc: RpcId,
    /// `None` for the server.
    pub(crate) sender: Option<PeerId>,
    pub(crate) tick: Tick,
    /// A struct, in its flat form.
    pub(crate) arguments: &'a [u8],
}

impl<'a> Call<'a> {
    pub(crate) fn values(&self) -> Values<'a> {
        split_value(self.arguments).0.items()
    }
}

/// Oldest first, each with its arguments apart. Then the memory of the last that was pushed out, for the next.
#[derive(Default)]
pub(crate) struct Buffered(VecDeque<(Call<'static>, Vec<u8>)>, Vec<u8>);

impl Buffered {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Call<'_>> {
        self.0.iter().map(|(call, arguments)| Call { arguments, ..*call })
    }

    /// Refuses a call that cannot be kept, even in place of the earlier ones that it may push out.
    pub(crate) fn check_room(&self, call: &Call, buffering: Buffering) -> Result<()> {
        let staying = self.iter().filter(|other| buffering == Buffering::All || other.rpc != call.rpc);
        Self::check(staying.chain([*call]))
    }

    /// Keeps a call that there is room for.
    pub(crate) fn push(&mut self, call: &Call, buffering: Buffering) {
        let mut arguments = std::mem::take(&mut self.1);
        call.arguments.clone_into(&mut arguments);
        arguments.shrink_to(2 * call.arguments.len());
        self.0.push_back((Call { arguments: &[], ..*call }, arguments));
        let Buffering::Last(limit) = buffering else { return };
        while self.iter().filter(|other| other.rpc == call.rpc).count() > limit as usize
            || Self::check(self.iter()).is_err()
        {
            let Some(oldest) = self.iter().position(|other| other.rpc == call.rpc) else { break };
            self.1 = self.0.remove(oldest).map(|(_, arguments)| arguments).unwrap_or_default();
        }
    }

    /// Returns how many there were.
    pub(crate) fn remove(&mut self, is_meant: impl Fn(&Call) -> bool) -> usize {
        let before = self.0.len();
        self.0.retain(|(call, _)| !is_meant(call));
        before - self.0.len()
    }

    fn check<'a>(calls: impl Iterator<Item = Call<'a>>) -> Result<()> {
        let (count, bytes) = calls.fold((0, 0), |(count, bytes), call| (count + 1, bytes + call.arguments.len()));
        if count > MAX_BUFFERED_CALLS {
            return Err(Error::LimitReached { what: "buffered calls on one entity", limit: MAX_BUFFERED_CALLS });
        }
        if bytes > MAX_BUFFERED_BYTES {
            return Err(Error::LimitReached {
                what: "bytes of buffered calls on one entity",
                limit: MAX_BUFFERED_BYTES,
            });
        }
        Ok(())
    }
}
