//! Ids of what a schema declares. They are places in its order, so they are the same wherever the schema is.

/// A kind, by its place in the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub u16);

impl KindId {
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

macro_rules! member_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The `index`th of a kind.
            pub const fn new(kind: KindId, index: u16) -> Self {
                Self((kind.0 as u32) << 16 | index as u32)
            }

            /// The kind that has it.
            pub const fn kind(self) -> KindId {
                KindId((self.0 >> 16) as u16)
            }

            /// Its place in that kind.
            pub const fn index(self) -> usize {
                self.0 as u16 as usize
            }

            /// The id as a number: the kind in the upper 16 bits, and the index in the lower.
            pub const fn to_bits(self) -> u32 {
                self.0
            }

            /// The id with this number. A number that names nothing gets an error where it is used.
            pub const fn from_bits(bits: u32) -> Self {
                Self(bits)
            }
        }
    };
}

member_id! {
    /// A variable of a kind.
    VariableId
}
member_id! {
    /// An RPC of a kind.
    RpcId
}
