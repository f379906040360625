//! Comparing what is there with what was recorded.

use std::path::Path;
use std::{env, fs};

use tickwire_tests::root;

use super::Lines;
use crate::{empty_dir, read};

/// Fails unless every line of a record has been found.
pub fn hold(name: &str, found: &Lines) {
    hold_with(name, found, found);
}

/// The same, for a record that is given only the `own` among the lines, since another has the rest.
pub fn hold_with(name: &str, found: &Lines, own: &Lines) {
    let file = root().join(format!("tests/surface/{name}.txt"));
    if env::var_os("TICKWIRE_RECORD").is_some_and(|value| value == "1") {
        add(&file, own);
    }
    check(&file, found).unwrap_or_else(|fault| panic!("{fault}"));
}

fn recorded(file: &Path) -> Lines {
    if file.exists() { read(file).lines().map(String::from).collect() } else { Lines::new() }
}

fn add(file: &Path, lines: &Lines) {
    fs::write(file, recorded(file).union(lines).flat_map(|line| [line, "\n"]).collect::<String>()).unwrap();
}

/// Whether a constant is a limit that a later release may raise. Programs size their arrays by the two that it may not.
pub fn may_rise(name: &str) -> bool {
    name.starts_with("MAX_") && !["MAX_PACKET_BYTES", "MAX_SEATS"].contains(&name)
}

/// A line that ends in `>= NUMBER` is kept by one with a higher number too.
fn has_risen(line: &str, found: &Lines) -> bool {
    let split =
        |line: &str| line.rsplit_once(" >= ").and_then(|(of, it)| Some((of.to_owned(), it.parse::<u64>().ok()?)));
    let Some((subject, least)) = split(line) else { return false };
    found.iter().filter_map(|line| split(line)).any(|(other, number)| other == subject && number >= least)
}

fn check(file: &Path, found: &Lines) -> Result<(), String> {
    let (recorded, file) = (recorded(file), file.display());
    if recorded.is_empty() {
        return Err(format!("{file} is missing or empty; restore it, or start it with `tests/run --record`"));
    }
    let lost: Lines = recorded.difference(found).filter(|line| !has_risen(line, found)).cloned().collect();
    if lost.is_empty() {
        return Ok(());
    }
    let list = |lines: Lines| lines.iter().flat_map(|line| ["\n    ", line]).collect::<String>();
    let (lost, new) = (list(lost), list(found - &recorded));
    Err(format!("{file} promises these, which are gone or have changed:{lost}\nThese are not in it:{new}"))
}

/// An edit to some source, as what it replaces and with what.
pub type Edit = (&'static str, &'static str);

/// Records what a reader finds in `source`. Then each of `additions` has to pass, and each of `breaks` to fail.
/// The reader gets all the sources at once.
pub fn try_edits(name: &str, source: &str, additions: &[Edit], breaks: &[Edit], reader: fn(&[String]) -> Vec<Lines>) {
    let edits: Vec<_> = additions.iter().chain(breaks).collect();
    let edited = edits.iter().map(|(old, new)| {
        assert!(source.contains(old), "{old:?} is not in the source");
        source.replacen(old, new, 1)
    });
    let found = reader(&[source.to_owned()].into_iter().chain(edited).collect::<Vec<_>>());
    let file = empty_dir(&format!("{name}-edits")).join("record.txt");
    add(&file, &found[0]);
    for (place, edit) in edits.iter().enumerate() {
        let outcome = check(&file, &found[place + 1]);
        assert_eq!(outcome.is_ok(), place < additions.len(), "{edit:?} gave {outcome:?} against {:#?}", found[0]);
    }
}

#[test]
fn a_removal_and_a_change_fail_even_after_recording_again_and_an_addition_passes() {
    let file = empty_dir("record").join("record.txt");
    let lines = |text: &str| text.split(' ').map(String::from).collect::<Lines>();
    assert!(check(&file, &lines("b a")).unwrap_err().contains("missing or empty"));
    add(&file, &lines("b a"));
    assert_eq!(check(&file, &lines("a b c")), Ok(()));
    assert!(check(&file, &lines("a")).unwrap_err().ends_with("changed:\n    b\nThese are not in it:"));
    assert!(check(&file, &lines("a B")).unwrap_err().ends_with("changed:\n    b\nThese are not in it:\n    B"));

    add(&file, &lines("a B"));
    assert_eq!(read(&file), "B\na\nb\n");
    assert!(check(&file, &lines("a B")).is_err());
}
