//! Types as text: `name`, then other types in `<>` and numbers in `()`, where it takes them.

use std::fmt;
use std::str::FromStr;

use super::Type;
use super::types::MAX_DEPTH;
use crate::base::{Error, truncate};
use crate::wire::Steps;

/// The limit of a string, bytes, a list or a dictionary that states none.
const DEFAULT_LEN: u32 = 1024;
const NAMES: &str = "bool, u1 to u64, i2 to i64, int(min..max), float, double, vec2, vec3, vec4, quat, string, bytes, \
                     peer, entity, list<item>, dictionary<key, value> or struct<fields>";

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stepped = |steps: &Option<Steps>| steps.map(|it| format!("{}..{}, {}", it.min, it.max, it.precision));
        let (name, numbers) = match self {
            Self::Int { min, max } => {
                let unsigned = (1..64).find(|&bits| *self == Self::unsigned(bits)).map(|bits| format!("u{bits}"));
                let signed = (2..=64).find(|&bits| *self == Self::signed(bits)).map(|bits| format!("i{bits}"));
                return f.write_str(&unsigned.or(signed).unwrap_or_else(|| format!("int({min}..{max})")));
            }
            Self::Bool => ("bool", None),
            Self::U64 => ("u64", None),
            Self::Float(steps) => ("float", stepped(steps)),
            Self::Double => ("double", None),
            Self::Vec2(steps) => ("vec2", stepped(steps)),
            Self::Vec3(steps) => ("vec3", stepped(steps)),
            Self::Vec4(steps) => ("vec4", stepped(steps)),
            Self::Quat(degrees) => ("quat", degrees.map(|degrees| degrees.to_string())),
            Self::String(len) => ("string", Some(len.to_string())),
            Self::Bytes(len) => ("bytes", Some(len.to_string())),
            Self::Peer => ("peer", None),
            Self::Entity => ("entity", None),
            Self::List(_, len) => ("list", Some(len.to_string())),
            Self::Dictionary(.., len) => ("dictionary", Some(len.to_string())),
            Self::Struct(_) => ("struct", None),
        };
        f.write_str(name)?;
        let parts: Vec<_> = self.parts().map(Self::to_string).collect();
        if !parts.is_empty() {
            write!(f, "<{}>", parts.join(", "))?;
        }
        numbers.map_or(Ok(()), |numbers| write!(f, "({numbers})"))
    }
}

impl FromStr for Type {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_ascii_lowercase();
        let mut rest = lower.as_str();
        let parsed = parse(&mut rest, 1).and_then(|parsed| match rest.trim() {
            "" => parsed.validate().map(|()| parsed).map_err(|cause| cause.to_string()),
            rest => Err(format!("{:?} is left over", truncate(rest, 40))),
        });
        parsed.map_err(|cause| Error::InvalidSchema(format!("{:?} is not a type: {cause}", truncate(text, 120))))
    }
}

/// Takes `sign` from the front, if it is there.
fn eat(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn parse(rest: &mut &str, depth: usize) -> Result<Type, String> {
    if depth > MAX_DEPTH {
        return Err(format!("types can be nested only {MAX_DEPTH} deep"));
    }
    let start = rest.trim_start();
    let (name, after) = start.split_at(start.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(start.len()));
    *rest = after;
    let mut parts = Vec::new();
    if eat(rest, '<') {
        while parts.is_empty() || eat(rest, ',') {
            parts.push(parse(rest, depth + 1)?);
        }
        eat(rest, '>').then_some(()).ok_or("a > is missing")?;
    }
    let mut numbers = None;
    if eat(rest, '(') {
        let (inside, after) = rest.split_once(')').ok_or("a ) is missing")?;
        (numbers, *rest) = (Some(inside), after);
    }
    build(name, parts, numbers)
}

fn build(name: &str, parts: Vec<Type>, numbers: Option<&str>) -> Result<Type, String> {
    let len = || numbers.map_or(Ok(DEFAULT_LEN), number);
    let steps = || numbers.map(steps).transpose();
    let width = |sign| name.strip_prefix(sign).and_then(|bits| bits.parse::<u32>().ok());
    Ok(match (name, &parts[..], numbers) {
        ("bool", [], None) => Type::Bool,
        ("u64", [], None) => Type::U64,
        ("int", [], Some(numbers)) => range(numbers).map(|(min, max)| Type::Int { min, max })?,
        ("float", [], _) => Type::Float(steps()?),
        ("double", [], None) => Type::Double,
        ("vec2", [], _) => Type::Vec2(steps()?),
        ("vec3", [], _) => Type::Vec3(steps()?),
        ("vec4", [], _) => Type::Vec4(steps()?),
        ("quat", [], _) => Type::Quat(numbers.map(number).transpose()?),
        ("string", [], _) => Type::String(len()?),
        ("bytes", [], _) => Type::Bytes(len()?),
        ("peer", [], None) => Type::Peer,
        ("entity", [], None) => Type::Entity,
        ("list", [item], _) => Type::list(item.clone(), len()?),
        ("dictionary", [key, value], _) => Type::dictionary(key.clone(), value.clone(), len()?),
        ("struct", [_, ..], None) => Type::Struct(parts),
        (_, parts, numbers) => match (width('u'), width('i'), parts.is_empty() && numbers.is_none()) {
            (Some(bits @ 1..=63), _, true) => Type::unsigned(bits),
            (_, Some(bits @ 2..=64), true) => Type::signed(bits),
            _ => return Err(format!("write {NAMES}")),
        },
    })
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("{:?} is not a number that fits there", truncate(text.trim(), 40)))
}

fn range<T: FromStr>(text: &str) -> Result<(T, T), String> {
    let (min, max) = text.split_once("..").ok_or("write a range as min..max")?;
    Ok((number(min)?, number(max.strip_prefix('=').unwrap_or(max))?))
}

fn steps(text: &str) -> Result<Steps, String> {
    let (ends, precision) = text.split_once(',').ok_or("write the steps as (min..max, precision)")?;
    let (min, max) = range(ends)?;
    Ok(Steps::new(min, max, number(precision)?))
}
