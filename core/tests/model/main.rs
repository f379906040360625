//! Random games over a bad link, each checked against a reference model.
//!
//! `TICKWIRE_SEEDS=7` or `TICKWIRE_SEEDS=0..500` picks the games, and `TICKWIRE_TRACE=1` prints all that happens.

mod author;
mod calls;
mod client_actions;
mod compare;
mod data;
mod dice;
mod follow;
mod game;
mod mirror;
mod model;
mod rest;
mod rules;
mod secrecy;
mod server_actions;
mod sight;
mod tally;

use std::ops::Range;

const DEFAULT_SEEDS: Range<u64> = 0..32;

fn chosen_seeds() -> Option<Range<u64>> {
    let text = std::env::var("TICKWIRE_SEEDS").ok()?;
    let number = |part: &str| part.parse().unwrap_or_else(|_| panic!("TICKWIRE_SEEDS is {text:?}; give 7 or 0..500"));
    let (start, end) =
        text.split_once("..").map_or_else(|| (number(&text), number(&text) + 1), |(a, b)| (number(a), number(b)));
    assert!(start < end, "TICKWIRE_SEEDS is {text:?}, which holds no seed");
    Some(start..end)
}

#[test]
fn every_client_ends_equal_to_the_model_and_never_saw_what_was_hidden() {
    let seeds = chosen_seeds().unwrap_or(DEFAULT_SEEDS);
    let fails = |&seed: &u64| {
        let outcome = std::panic::catch_unwind(|| game::play(seed));
        outcome.inspect_err(|_| eprintln!("that was seed {seed}; replay it with TICKWIRE_SEEDS={seed}")).is_err()
    };
    let failed: Vec<_> = seeds.clone().filter(fails).collect();
    assert!(failed.is_empty(), "of the seeds {seeds:?}, these failed: {failed:?}");
    // A few games cannot be expected to hold everything.
    if seeds.count() >= DEFAULT_SEEDS.count() {
        tally::assert_all_happened();
    }
}
