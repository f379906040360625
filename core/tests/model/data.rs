//! Values as plain data, and what writes and change events do to them.

use tickwire::*;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Data {
    None,
    Bool(bool),
    Int(i64),
    U64(u64),
    Float(f32),
    Double(f64),
    Vec3([f32; 3]),
    String(String),
    Bytes(Vec<u8>),
    Peer(Option<PeerId>),
    Entity(Option<EntityId>),
    List(Vec<Data>),
    /// Structs of a key and a value, in the order of the keys.
    Dictionary(Vec<Data>),
    Struct(Vec<Data>),
}

impl From<Value<'_>> for Data {
    fn from(value: Value) -> Self {
        match value {
            Value::None => Self::None,
            Value::Bool(it) => Self::Bool(it),
            Value::Int(it) => Self::Int(it),
            Value::U64(it) => Self::U64(it),
            Value::Float(it) => Self::Float(it),
            Value::Double(it) => Self::Double(it),
            Value::Vec3(it) => Self::Vec3(it.into()),
            Value::String(it) => Self::String(it.into()),
            Value::Bytes(it) => Self::Bytes(it.into()),
            Value::Peer(it) => Self::Peer(it),
            Value::Entity(it) => Self::Entity(it),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Struct(items) => Self::Struct(items.iter().map(Self::from).collect()),
            Value::Dictionary(items) => {
                Self::Dictionary(items.pairs().map(|(k, v)| pair(k.into(), v.into())).collect())
            }
            other => panic!("the schema has no such value as {other:?}"),
        }
    }
}

pub fn pair(key: Data, value: Data) -> Data {
    Data::Struct(vec![key, value])
}

impl Data {
    pub fn default_of(of: &Type) -> Self {
        match of {
            Type::Bool => Self::Bool(false),
            Type::Int { .. } => Self::Int(0),
            Type::U64 => Self::U64(0),
            Type::Float(_) => Self::Float(0.0),
            Type::Double => Self::Double(0.0),
            Type::Vec3(_) => Self::Vec3([0.0; 3]),
            Type::String(_) => Self::String(String::new()),
            Type::Bytes(_) => Self::Bytes(Vec::new()),
            Type::Peer => Self::Peer(None),
            Type::Entity => Self::Entity(None),
            Type::List(..) => Self::List(Vec::new()),
            Type::Dictionary(..) => Self::Dictionary(Vec::new()),
            Type::Struct(fields) => Self::Struct(fields.iter().map(Self::default_of).collect()),
            other => panic!("the schema has no such type as {other}"),
        }
    }

    pub fn to_buf(&self) -> ValueBuf {
        let parts: Vec<_> = match self {
            Self::Dictionary(pairs) => pairs.iter().flat_map(Self::parts).map(Self::to_buf).collect(),
            _ => self.parts().iter().map(Self::to_buf).collect(),
        };
        let parts: Vec<_> = parts.iter().map(ValueBuf::value).collect();
        ValueBuf::from(match self {
            Self::None => Value::None,
            Self::Bool(it) => Value::Bool(*it),
            Self::Int(it) => Value::Int(*it),
            Self::U64(it) => Value::U64(*it),
            // Off the steps, for the library to round.
            Self::Float(it) => Value::Float(it + 0.1),
            Self::Vec3(it) => Value::Vec3(Vec3::from(*it) + 0.1),
            Self::Double(it) => Value::Double(*it),
            Self::String(it) => Value::String(it),
            Self::Bytes(it) => Value::Bytes(it),
            Self::Peer(it) => Value::Peer(*it),
            Self::Entity(it) => Value::Entity(*it),
            Self::List(_) => Value::List((&parts).into()),
            Self::Dictionary(_) => Value::Dictionary((&parts).into()),
            Self::Struct(_) => Value::Struct((&parts).into()),
        })
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::List(parts) | Self::Dictionary(parts) | Self::Struct(parts) = self { parts } else { &[] }
    }

    /// What travels as one: a collection's items, or any other value itself.
    pub fn pieces(&self) -> &[Self] {
        if let Self::List(items) | Self::Dictionary(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn references(&self) -> Vec<EntityId> {
        if let Self::Entity(named) = self {
            return named.iter().copied().collect();
        }
        self.parts().iter().flat_map(Self::references).collect()
    }

    /// Whether it equals `truth`, with `reads` to judge each reference beside the true one.
    pub fn matches(&self, truth: &Self, reads: &impl Fn(Option<EntityId>, EntityId) -> bool) -> bool {
        match (self, truth) {
            (Self::Entity(read), Self::Entity(Some(named))) => reads(*read, *named),
            (Self::List(a), Self::List(b)) | (Self::Struct(a), Self::Struct(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.matches(b, reads))
            }
            _ => self == truth,
        }
    }

    pub fn write(&mut self, write: &Write) {
        match (write.clone(), self) {
            (Write::Set(value), this) => *this = value,
            (Write::Clear, Self::List(items) | Self::Dictionary(items)) => items.clear(),
            (Write::Push(item), Self::List(items)) => items.push(item),
            (Write::Insert(at, item), Self::List(items)) => items.insert(at, item),
            (Write::Put(Self::Int(at), item), Self::List(items)) => items[at as usize] = item,
            (Write::Remove(Self::Int(at)), Self::List(items)) => _ = items.remove(at as usize),
            (Write::Remove(key), Self::Dictionary(pairs)) => pairs.retain(|pair| pair.parts()[0] != key),
            (Write::Put(key, value), Self::Dictionary(pairs)) => {
                pairs.retain(|pair| pair.parts()[0] != key);
                pairs.insert(pairs.partition_point(|pair| pair.parts()[0] < key), pair(key, value));
            }
            (write, this) => panic!("{write:?} does not apply to {this:?}"),
        }
    }

    /// Follows a `Changed` event, which has to fit the value so far.
    pub fn follow(&mut self, change: Change, [key, old, new]: [Value; 3]) {
        let (key, old, new) = (Self::from(key), Self::from(old), Self::from(new));
        let at = if let Self::Int(at) = key { at as usize } else { usize::MAX };
        let held = match (change, &*self) {
            (Change::Inserted, Self::List(items)) => (at <= items.len()).then_some(&Self::None),
            (_, Self::List(items)) => items.get(at),
            (_, Self::Dictionary(pairs)) => {
                Some(pairs.iter().map(Self::parts).find(|pair| pair[0] == key).map_or(&Self::None, |pair| &pair[1]))
            }
            _ => Some(&*self),
        };
        let fits = held == Some(&old) && old != new && (old == Self::None) == (change == Change::Inserted);
        assert!(fits, "{change:?} at {key:?} from {old:?} to {new:?} does not fit {self:?}");
        self.write(&match (change, &*self) {
            (Change::Set, _) => Write::Set(new),
            (Change::Removed, _) => Write::Remove(key),
            (Change::Inserted, Self::List(_)) => Write::Insert(at, new),
            _ => Write::Put(key, new),
        });
    }
}

#[derive(Clone, Debug)]
pub enum Write {
    Set(Data),
    Push(Data),
    Insert(usize, Data),
    Put(Data, Data),
    Remove(Data),
    Clear,
}

impl Write {
    pub fn as_edit<T>(&self, make: impl FnOnce(Edit) -> T) -> T {
        match self {
            Self::Set(value) => make(Edit::Set(value.to_buf().value())),
            Self::Push(item) => make(Edit::Push(item.to_buf().value())),
            Self::Insert(at, item) => make(Edit::Insert(*at, item.to_buf().value())),
            Self::Put(key, value) => make(Edit::Put(key.to_buf().value(), value.to_buf().value())),
            Self::Remove(key) => make(Edit::Remove(key.to_buf().value())),
            Self::Clear => make(Edit::Clear),
        }
    }
}
