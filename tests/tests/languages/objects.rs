//! C goes through objects by itself.

use tickwire_tests::build::c_program;
use tickwire_tests::process::run;

#[test]
fn c_passes_its_scenarios_over_loopback() {
    let output = run(&mut c_program("objects"));
    assert!(output.ends_with("all passed\n"), "{output}");
}
