//! Keeps `tracing` events until the caller polls them, since the library never calls back.

use std::ffi::CString;
use std::fmt::{self, Write};
use std::mem;
use std::sync::Once;

use parking_lot::Mutex;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Metadata, Subscriber, span};

use super::text::{Printable, c_string};

/// The most lines kept between polls. Later ones are counted instead, since the first usually name the cause.
pub(crate) const MAX_LINES: usize = 1024;
const DEFAULT_FILTER: LevelFilter = LevelFilter::WARN;

static FILTER: Mutex<LevelFilter> = Mutex::new(DEFAULT_FILTER);
static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { lines: Vec::new(), dropped: 0 });

pub(crate) struct Line {
    pub(crate) level: Level,
    pub(crate) text: CString,
}

struct Backlog {
    lines: Vec<Line>,
    dropped: u64,
}

/// Starts collecting, unless that has been done.
pub(crate) fn install() {
    static INSTALL: Once = Once::new();
    // This fails only where a Rust host shares this copy of `tracing` and has a subscriber, which then gets the lines.
    INSTALL.call_once(|| drop(tracing::subscriber::set_global_default(Collector)));
}

pub(crate) fn set_filter(filter: LevelFilter) {
    install();
    *FILTER.lock() = filter;
    tracing::callsite::rebuild_interest_cache();
}

/// Replaces `lines` with those that have gathered since the last call.
pub(crate) fn take(lines: &mut Vec<Line>) {
    lines.clear();
    let mut backlog = BACKLOG.lock();
    mem::swap(lines, &mut backlog.lines);
    let dropped = mem::take(&mut backlog.dropped);
    if dropped > 0 {
        let text = c_string(&format!("{dropped} log lines were dropped; poll the log more often"));
        lines.push(Line { level: Level::WARN, text });
    }
}

struct Collector;

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= *FILTER.lock()
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(*FILTER.lock())
    }

    fn event(&self, event: &Event<'_>) {
        let mut fields = Fields(String::new());
        event.record(&mut fields);
        let mut backlog = BACKLOG.lock();
        if backlog.lines.len() < MAX_LINES {
            backlog.lines.push(Line { level: *event.metadata().level(), text: c_string(&fields.0) });
        } else {
            backlog.dropped += 1;
        }
    }

    // `enabled` turns every span down, so the rest have nothing to do.
    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }
    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

/// An event as `message name=value name=value`.
struct Fields(String);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        if !self.0.is_empty() {
            self.0.push(' ');
        }
        let _ = match field.name() {
            "message" => write!(Printable(&mut self.0), "{value:?}"),
            name => write!(Printable(&mut self.0), "{name}={value:?}"),
        };
    }
}
