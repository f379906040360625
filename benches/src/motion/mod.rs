//! motion: how well each smoothing mode, prediction and lag compensation hide a bad link, on the simulated network.

mod actor;
mod figures;
mod host;
mod mover;
mod path;
mod plot;
mod report;
mod scene;
mod station;
mod viewer;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tickwire::SmoothingMode;

use self::figures::Figures;
pub use self::report::Comparison;

const MODES: [(&str, SmoothingMode); 5] = [
    ("direct", SmoothingMode::Direct),
    ("follow", SmoothingMode::Follow),
    ("interpolate", SmoothingMode::Interpolate),
    ("predict", SmoothingMode::Predict),
    ("custom", SmoothingMode::Custom),
];

/// Plays each mode for `seconds` with the seeds from 1 to `seeds`, and draws the first seed into the folder `plots`.
pub fn compare_modes(seeds: u32, seconds: u32, plots: Option<&Path>) -> Result<Comparison> {
    if let Some(folder) = plots {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let mut modes = Vec::new();
    for (name, mode) in MODES {
        let mut worst: Option<Figures> = None;
        for seed in 1..=seeds {
            let spoilt = || format!("seed {seed} of {name} does not count");
            let record = scene::play(mode, seed.into(), seconds).with_context(spoilt)?;
            let figures = Figures::of(&record).with_context(spoilt)?;
            worst = Some(worst.map_or(figures, |worst| worst.worse(figures)));
            if let Some(folder) = plots.filter(|_| seed == 1) {
                let file = folder.join(format!("motion-{name}.svg"));
                fs::write(&file, plot::draw(name, &record)?)
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
        }
        modes.push((name, mode, worst.context("there are no seeds")?));
    }
    Ok(Comparison { seeds, seconds, modes })
}
