//! `tickwire demo`.

use crate::harness::run;

#[test]
fn two_hundred_bots_hold_every_check() {
    run("demo --seconds 1 --json").assert_every_check_held(200);
}

#[test]
fn without_a_terminal_it_prints_only_a_plain_table() {
    let outcome = run("demo --seconds 0.5");
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{outcome:?}");
    assert!(!outcome.stdout.contains(|character: char| character.is_control() && character != '\n'), "{outcome:?}");
    for words in ["Bots connected", "Bytes an update", "Server CPU a tick", "Every check held."] {
        assert!(outcome.stdout.contains(words), "{outcome:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_demo_still_prints_its_object() {
    use crate::harness::{eventually, start};

    let demo = start("demo --seconds 9999 --json");
    // It prints nothing until the end, but its second thread shows that it is under way.
    eventually(|| std::fs::read_dir(format!("/proc/{}/task", demo.0.id())).unwrap().flatten().nth(1));
    demo.signal(rustix::process::Signal::INT);
    let outcome = demo.finish();
    assert_eq!(outcome.code, Some(130));
    assert_eq!(outcome.json()["dropped"], 0);
}
