//! Every setting of a schema under its name in a file. Reading, writing and comparing all go by these lists.

use std::fmt::Write;
use std::time::Duration;

use toml::de::DeValue;

use super::{
    Authority, Axes, Buffering, Caller, Kind, OnLeave, PoseSettings, Readers, Requests, Rpc, SmoothingMode, SyncMode,
    Type, Variable, Visibility, Writer,
};
use crate::base::{Channel, truncate};

/// One setting's value.
pub(super) trait Field {
    /// As TOML.
    fn show(&self) -> String;

    /// Takes a value from a file, or says what it should have been.
    fn take(&mut self, value: &DeValue) -> Result<(), String>;
}

/// Something with settings.
pub(super) trait Table: Clone {
    /// The keys that a file has to give.
    const REQUIRED: &[&str];

    /// With every setting at its default.
    fn blank() -> Self;

    fn fields(&mut self) -> Vec<(&'static str, &mut dyn Field)>;

    /// Each setting's key and value.
    fn shown(&self) -> Vec<(&'static str, String)> {
        self.clone().fields().into_iter().map(|(key, field)| (key, field.show())).collect()
    }
}

macro_rules! table {
    ($($type:ty, $blank:expr, $required:expr, { $($key:literal: $($field:ident).+),* })*) => {$(
        impl Table for $type {
            const REQUIRED: &[&str] = &$required;

            fn blank() -> Self {
                $blank
            }

            fn fields(&mut self) -> Vec<(&'static str, &mut dyn Field)> {
                vec![$(($key, &mut self.$($field).+)),*]
            }
        }
    )*};
}

table! {
    Kind, Self::new(""), ["name"], {
        "name": name, "client_spawn": client_spawn, "requests": requests, "on_leave": on_leave,
        "visibility": visibility, "view_radius": view_radius, "send_rate": send_rate, "priority": priority
    }
    PoseSettings, Self::default(), [], {
        "sync": sync, "authority": authority, "position_axes": position_axes, "rotation_axes": rotation_axes,
        "scale_axes": scale_axes, "position_precision": position_precision, "rotation_precision": rotation_precision,
        "scale_precision": scale_precision, "position_threshold": position_threshold,
        "rotation_threshold": rotation_threshold, "scale_threshold": scale_threshold,
        "angular_velocity": angular_velocity, "children": children, "max_speed": max_speed, "tolerance": tolerance,
        "hold_events": hold_events, "smoothing": smoothing.mode, "follow_rate": smoothing.follow_rate,
        "delay": smoothing.delay, "max_extrapolation": smoothing.max_extrapolation,
        "correction_time": smoothing.correction_time, "snap_distance": smoothing.snap_distance
    }
    Variable, Self::new("", Type::Bool), ["name", "type"], {
        "name": name, "type": value_type, "writer": writer, "readers": readers, "sync": sync, "predicted": predicted,
        "interpolate": interpolate
    }
    Rpc, Self::new("", []), ["name"], {
        "name": name, "parameters": parameters, "channel": channel, "caller": caller, "relay": relay, "buffer": buffer
    }
}

/// Keys and words are read in any letter case, and with dashes or spaces for underscores.
pub(super) fn fold(word: &str) -> String {
    word.trim().to_ascii_lowercase().replace(['-', ' '], "_")
}

fn word(value: &DeValue) -> Option<String> {
    value.as_str().map(fold)
}

pub(super) fn whole<T: TryFrom<i64>>(value: &DeValue) -> Option<T> {
    value.as_integer().and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok())?.try_into().ok()
}

fn decimal<T: std::str::FromStr>(value: &DeValue) -> Option<T> {
    let digits = value.as_float().map(|it| it.as_str().to_owned()).or_else(|| Some(whole::<i64>(value)?.to_string()));
    digits?.parse().ok()
}

/// Text is quoted back, since what is wrong with it may be hard to see.
fn refusal(value: &DeValue, expected: &str) -> String {
    let given = value.as_str().map(|text| format!(", not {:?}", truncate(text, 60)));
    format!("write {expected}{}", given.unwrap_or_default())
}

/// Settings that are read by one function, which gives `None` for anything but what `expected` describes.
macro_rules! fields {
    ($($type:ty, $expected:expr, $show:expr, $take:expr;)*) => {$(
        impl Field for $type {
            fn show(&self) -> String {
                let show: fn(&Self) -> String = $show;
                show(self)
            }

            fn take(&mut self, value: &DeValue) -> Result<(), String> {
                let take: fn(&DeValue) -> Option<Self> = $take;
                *self = take(value).ok_or_else(|| refusal(value, &$expected))?;
                Ok(())
            }
        }
    )*};
}

fields! {
    bool, "true or false, with no quotes", bool::to_string, |value| value.as_bool();
    u32, "a whole number from 0 up, with no quotes", u32::to_string, whole;
    f32, "a number, with a point for decimals and no quotes", |value| format!("{value:?}"), decimal;
    String, "text in quotes", |text| quote(text), |value| value.as_str().map(str::to_owned);
    Duration, "a number of seconds from 0 up", |time| (time.as_micros() as f64 / 1e6).to_string(),
        |value| decimal::<f64>(value).filter(|it| *it >= 0.0).map(|it| Duration::from_micros((it * 1e6).round() as u64));
    Vec<String>, "a list of names in quotes",
        |names| format!("[{}]", names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", ")),
        |value| value.as_array()?.iter().map(|name| name.get_ref().as_str().map(str::to_owned)).collect();
    Axes, "some of the letters x, y and z in quotes, or \"none\"",
        |axes| quote(["none", "x", "y", "xy", "z", "xz", "yz", "xyz"][usize::from(axes.to_bits())]),
        |value| match word(value)?.as_str() {
            "none" => Some(Axes::NONE),
            letters => letters.chars().try_fold(0, |bits, axis| Some(bits | 1 << "xyz".find(axis)?)).map(Axes::from_bits),
        };
    Channel, "the number of a channel", Channel::to_string, |value| whole(value).map(Channel);
    OnLeave, "\"despawn\", \"keep\", or the seconds to wait",
        |it| match it {
            OnLeave::Despawn => quote("despawn"),
            OnLeave::Keep => quote("keep"),
            OnLeave::Wait(time) => (time.as_millis() as f64 / 1000.0).to_string(),
        },
        |value| match word(value).as_deref() {
            Some("despawn") => Some(OnLeave::Despawn),
            Some("keep") => Some(OnLeave::Keep),
            _ => decimal::<f64>(value).map(|seconds| OnLeave::Wait(Duration::from_millis((seconds * 1e3).round() as u64))),
        };
    Buffering, "\"off\", \"last\", \"all\", or how many of the last calls to keep",
        |it| match it {
            Buffering::Off => quote("off"),
            Buffering::Last(1) => quote("last"),
            Buffering::Last(calls) => calls.to_string(),
            Buffering::All => quote("all"),
        },
        |value| match word(value).as_deref() {
            Some("off") => Some(Buffering::Off),
            Some("last") => Some(Buffering::Last(1)),
            Some("all") => Some(Buffering::All),
            _ => whole(value).map(Buffering::Last),
        };
}

/// Settings that are one of a few words.
macro_rules! words {
    ($($type:ident { $($variant:ident = $word:literal),* })*) => {
        fields! {$(
            $type, format!("one of {}", [$(quote($word)),*].join(", ")),
                |it| quote(match it { $($type::$variant => $word),* }),
                |value| match word(value)?.as_str() { $($word => Some($type::$variant),)* _ => None };
        )*}
    };
}

words! {
    SyncMode { Off = "off", ReliableDelta = "reliable_delta", Unreliable = "unreliable" }
    Authority { Server = "server", Owner = "owner", Predicted = "predicted" }
    SmoothingMode {
        Direct = "direct", Follow = "follow", Interpolate = "interpolate", Predict = "predict", Custom = "custom"
    }
    Requests { Refuse = "refuse", Grant = "grant", Ask = "ask" }
    Visibility { Distance = "distance", Always = "always", Owner = "owner" }
    Writer { Server = "server", Owner = "owner" }
    Readers { All = "all", Owner = "owner" }
    Caller { Server = "server", Owner = "owner", Anyone = "anyone" }
}

impl<T: Field + Default> Field for Option<T> {
    fn show(&self) -> String {
        self.as_ref().map_or_else(|| "not set".into(), T::show)
    }

    fn take(&mut self, value: &DeValue) -> Result<(), String> {
        self.get_or_insert_default().take(value)
    }
}

impl Field for Type {
    fn show(&self) -> String {
        quote(&self.to_string())
    }

    fn take(&mut self, value: &DeValue) -> Result<(), String> {
        let text = value.as_str().ok_or("write a type in quotes, such as \"u8\"")?;
        *self = text.parse().map_err(|error| format!("{error}"))?;
        Ok(())
    }
}

impl Field for Vec<Type> {
    fn show(&self) -> String {
        format!("[{}]", self.iter().map(Type::show).collect::<Vec<_>>().join(", "))
    }

    fn take(&mut self, value: &DeValue) -> Result<(), String> {
        let items = value.as_array().ok_or("write a list of types, such as [\"u8\", \"string\"]")?;
        *self = vec![Type::Bool; items.len()];
        self.iter_mut().zip(items.iter()).try_for_each(|(of, item)| of.take(item.get_ref()))
    }
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            _ => write!(quoted, "{c}"),
        };
    }
    quoted + "\""
}
