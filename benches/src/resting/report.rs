//! The figures of resting.

use serde_json::{Value, json};

use super::Traffic;
use crate::lineup::Contender;
use crate::report::{Report, rounded};

/// All that a run found.
pub struct Findings {
    /// How many entities rested.
    pub count: u32,
    /// The turns of crowd as it is, and with each sort of resting entities.
    pub turns: Report,
    /// What they cost a peer that sees them.
    pub traffic: Traffic,
}

impl Findings {
    /// The figures as one object.
    pub fn to_json(&self) -> Value {
        let mut json = self.turns.to_json();
        for (name, percent) in self.added_percent() {
            json[name]["added_percent"] = json!(rounded(percent));
        }
        json["entities"] = json!(self.count);
        json["bytes"] = json!(self.traffic);
        json
    }

    /// The figures as text.
    pub fn to_table(&self) -> String {
        let Traffic { seconds, sees_all, sees_none, catching_up } = self.traffic;
        let added: Vec<_> = self.added_percent().map(|(name, percent)| format!("{percent:+.1}% when {name}")).collect();
        format!(
            "{}\n\n{} resting entities change the tick by {}.\n\
             A peer that sees them all gets {catching_up} bytes, and then {sees_all} in {seconds} s.\n\
             One that sees none gets {sees_none} in that time.",
            self.turns.to_table(),
            self.count,
            added.join(" and "),
        )
    }

    /// What each sort adds to the median tick of crowd as it is.
    fn added_percent(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let plain = self.turns.medians_ms().find(|&(contender, _)| contender == Contender::Tickwire);
        let others = self.turns.medians_ms().filter(|&(contender, _)| contender != Contender::Tickwire);
        others.filter_map(move |(contender, ms)| Some((contender.name(), 100.0 * (ms / plain?.1 - 1.0))))
    }
}
