//! The motion benchmark, at a small scale. It runs in virtual time, so its figures are the same on any machine.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn motion(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tickwire-benches")).arg("motion").args(arguments).output().unwrap()
}

#[test]
fn the_default_mode_meets_its_targets_and_every_mode_is_drawn() {
    let plots = format!("{}/motion-plots-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let output = motion(&["--json", "--seeds", "1", "--seconds", "20", "--plots", &plots]);
    assert!(output.status.success(), "{output:?}");
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    let figure = |path: &str| json.pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path}: {json}"));
    assert!(figure("/error_p99_m") <= 0.03 && figure("/relayed_error_p99_m") <= 0.03, "{json}");
    assert_eq!(figure("/backward_steps"), 0.0, "{json}");
    assert!(figure("/added_delay_ms") <= 150.0 && figure("/corrected_share") < 0.01, "{json}");
    assert!(figure("/hit_share") >= 0.99, "{json}");

    // The link is bad enough to matter.
    assert!(figure("/uncompensated_hit_share") < 0.1 && figure("/modes/follow/error_p99_m") > 0.03, "{json}");
    assert!(figure("/modes/predict/added_delay_ms") < 0.0, "{json}");

    for mode in ["direct", "follow", "interpolate", "predict", "custom"] {
        let svg = std::fs::read_to_string(Path::new(&plots).join(format!("motion-{mode}.svg"))).unwrap();
        assert!(svg.contains(mode) && svg.matches("h.1M").count() > 200 && !svg.contains("NaN"), "{svg}");
    }
    std::fs::remove_dir_all(plots).unwrap();
}

#[test]
fn a_folder_for_plots_that_cannot_be_made_is_an_error() {
    let output = motion(&["--plots", concat!(env!("CARGO_MANIFEST_PATH"), "/plots")]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cannot make the folder"));
}
