//! The figures of motion, as JSON and as text.

use serde_json::{Value, json};
use tickwire::SmoothingMode;

use super::Figures;

/// The worst seed's figures for each mode.
pub struct Comparison {
    pub(super) seeds: u32,
    pub(super) seconds: u32,
    pub(super) modes: Vec<(&'static str, SmoothingMode, Figures)>,
}

impl Comparison {
    /// The default mode's figures, with every mode's under `modes`.
    pub fn to_json(&self) -> Value {
        let default = self.modes.iter().find(|(_, mode, _)| *mode == SmoothingMode::default());
        let mut json = json!(default.map(|(.., figures)| figures));
        json["modes"] = self.modes.iter().map(|(name, _, figures)| (*name, json!(figures))).collect();
        json["seeds"] = json!(self.seeds);
        json["seconds"] = json!(self.seconds);
        json
    }

    /// The figures as aligned text.
    pub fn to_table(&self) -> String {
        let row = |key: &str, decimals: usize, figure: fn(&Figures) -> f64| {
            let cells = self.modes.iter().map(|(.., figures)| format!("{:>13.decimals$}", figure(figures)));
            format!("{key:<24}{}", cells.collect::<Vec<_>>().concat())
        };
        let names: Vec<_> = self.modes.iter().map(|(name, ..)| format!("{name:>13}")).collect();
        [
            format!("{:<24}{}", "", names.concat()),
            row("error_p99_m", 4, |it| it.error_p99_m),
            row("relayed_error_p99_m", 4, |it| it.relayed_error_p99_m),
            row("backward_steps", 0, |it| it.backward_steps.into()),
            row("added_delay_ms", 1, |it| it.added_delay_ms),
            row("corrected_share", 4, |it| it.corrected_share),
            row("hit_share", 4, |it| it.hit_share),
            row("uncompensated_hit_share", 4, |it| it.uncompensated_hit_share),
            format!("\nEach figure is the worst of {} runs of {} s.", self.seeds, self.seconds),
        ]
        .join("\n")
    }
}
