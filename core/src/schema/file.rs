//! A schema as TOML.

use std::fmt::{Display, Write};
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fields::{Table, fold, whole};
use super::{Definition, Kind, Schema};
use crate::base::{Error, Result, truncate};

/// The version of the format. A file that gives none has this one.
const VERSION: i64 = 1;

/// What is wrong, and at which byte.
type Fault = (usize, String);
type Item<'a> = Spanned<DeValue<'a>>;

impl Schema {
    /// Reads what [`to_toml`](Self::to_toml) writes. An error names the line and the cause.
    pub fn from_toml(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        read(text).map_err(|(at, cause)| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            Error::InvalidSchema(format!("line {line}: {cause}"))
        })
    }

    /// The schema as a TOML file. Settings that are at their defaults are left out.
    pub fn to_toml(&self) -> String {
        self.0.iter().fold(format!("version = {VERSION}\n"), |text, definition| text + &definition.to_toml())
    }
}

impl Definition {
    pub(crate) fn to_toml(&self) -> String {
        let mut text = write_table("[[kind]]", &self.kind) + &write_table("[kind.pose]", &self.kind.pose);
        text.extend(self.variables.iter().map(|variable| write_table("[[kind.variable]]", variable)));
        text.extend(self.rpcs.iter().map(|rpc| write_table("[[kind.rpc]]", rpc)));
        text
    }
}

fn write_table<T: Table>(header: &str, table: &T) -> String {
    let mut lines = String::new();
    for ((key, value), (_, default)) in table.shown().into_iter().zip(T::blank().shown()) {
        if value != default || T::REQUIRED.contains(&key) {
            _ = writeln!(lines, "{key} = {value}");
        }
    }
    if lines.is_empty() { lines } else { format!("\n{header}\n{lines}") }
}

fn read(text: &str) -> Result<Schema, Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let start =
            text.as_bytes()[..at.min(text.len())].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default().trim();
        // Pasted text brings spaces and quotes that look like the plain ones.
        let stray = text.get(at..).and_then(|rest| rest.chars().next()).filter(|it| !it.is_ascii());
        let advice = stray.map(|it| format!("; U+{:04X} is allowed only inside plain quotes", u32::from(it)));
        (at, format!("{} in {:?}{}", error.message().trim_end(), truncate(line, 60), advice.unwrap_or_default()))
    })?;
    let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
    let entries = entries(&root, "the file")?;
    if let Some(entry) =
        entries.iter().find(|entry| entry.key == "version" && whole(entry.value.get_ref()) != Some(VERSION))
    {
        let advice = match whole::<i64>(entry.value.get_ref()) {
            Some(_) => "a later version needs a newer library",
            None => "write it as a whole number, with no quotes",
        };
        return Err((entry.at, format!("this library reads version = {VERSION}; {advice}")));
    }
    let mut schema = Schema::new();
    for entry in &entries {
        match entry.key.as_str() {
            "version" => {}
            "kind" => entry.tables().iter().try_for_each(|kind| read_kind(kind, &mut schema))?,
            _ => return Err(entry.unknown("the file", &["version", "kind"])),
        }
    }
    Ok(schema)
}

fn read_kind(item: &Item, schema: &mut Schema) -> Result<(), Fault> {
    let mut kind: Kind = read_table(item, "a kind", &["pose", "variable", "rpc"])?;
    let entries = entries(item, "a kind")?;
    let under = |key| entries.iter().filter(move |entry| entry.key == key).flat_map(Entry::tables);
    // A setting that is out of range is blamed on its own line, which the error names it for.
    let blame = |tables: &[&Item], error: Error| {
        let cause = error.to_string();
        let all = tables.iter().flat_map(|table| self::entries(table, "").unwrap_or_default());
        let is_named =
            |entry: &Entry| ["is", "needs"].iter().any(|verb| cause.contains(&format!(" {} {verb} ", entry.key)));
        let named = all.filter(is_named).map(|entry| entry.at).max();
        (named.unwrap_or(tables[0].span().start), cause)
    };
    let pose = under("pose").next();
    if let Some(second) = under("pose").nth(1) {
        return Err(fault(second.span(), "a kind has one pose; merge the two"));
    }
    if let Some(pose) = pose {
        kind.pose = read_table(pose, "a pose", &[])?;
    }
    let id = schema.add_kind(kind).map_err(|error| blame(&[item, pose.unwrap_or(item)], error))?;
    for table in under("variable") {
        schema.add_variable(id, read_table(table, "a variable", &[])?).map_err(|error| blame(&[table], error))?;
    }
    for table in under("rpc") {
        schema.add_rpc(id, read_table(table, "an RPC", &[])?).map_err(|error| blame(&[table], error))?;
    }
    Ok(())
}

/// `nested` are the keys that the caller reads itself.
fn read_table<T: Table>(item: &Item, what: &str, nested: &[&'static str]) -> Result<T, Fault> {
    let (mut table, entries) = (T::blank(), entries(item, what)?);
    let mut fields = table.fields();
    for entry in entries.iter().filter(|entry| !nested.contains(&entry.key.as_str())) {
        let Some((key, field)) = fields.iter_mut().find(|(key, _)| *key == entry.key) else {
            let known: Vec<_> = fields.iter().map(|(key, _)| *key).chain(nested.iter().copied()).collect();
            return Err(entry.unknown(what, &known));
        };
        field.take(entry.value.get_ref()).map_err(|cause| (entry.at, format!("{key} cannot be read: {cause}")))?;
    }
    match T::REQUIRED.iter().find(|&&key| entries.iter().all(|entry| entry.key != key)) {
        Some(key) => Err(fault(item.span(), format!("{what} needs a {key}"))),
        None => Ok(table),
    }
}

struct Entry<'a, 'b> {
    /// In lower case.
    key: String,
    at: usize,
    value: &'a Item<'b>,
}

impl<'a, 'b> Entry<'a, 'b> {
    /// The tables under this key. One alone may have single brackets.
    fn tables(&self) -> &'a [Item<'b>] {
        self.value.get_ref().as_array().map_or(std::slice::from_ref(self.value), |items| items)
    }

    fn unknown(&self, what: &str, known: &[&str]) -> Fault {
        (self.at, format!("{what} has no setting {:?}; it has {}", truncate(&self.key, 60), known.join(", ")))
    }
}

/// A table's entries, in the order of the file.
fn entries<'a, 'b>(item: &'a Item<'b>, what: &str) -> Result<Vec<Entry<'a, 'b>>, Fault> {
    let table = item.get_ref().as_table().ok_or_else(|| fault(item.span(), format!("{what} has to be a table")))?;
    let mut entries: Vec<_> =
        table.iter().map(|(key, value)| Entry { key: fold(key.get_ref()), at: key.span().start, value }).collect();
    entries.sort_by(|a, b| (&a.key, a.at).cmp(&(&b.key, b.at)));
    // TOML keeps `[[kind]]` and `[[Kind]]` apart, and so has lost their order and which members are whose.
    if let Some([_, second]) = entries.windows(2).find(|two| two[0].key == two[1].key) {
        let key = truncate(&second.key, 60);
        return Err((second.at, format!("{key:?} is spelled in two ways in {what}; use one letter case")));
    }
    entries.sort_by_key(|entry| entry.at);
    Ok(entries)
}

fn fault(span: Range<usize>, cause: impl Display) -> Fault {
    (span.start, cause.to_string())
}
