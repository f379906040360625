//! The chat example, run as its users would.

use std::io::{self, PipeWriter, Write};

use tickwire::{Loop, Reason};
use tickwire_tests::build::rust_example;
use tickwire_tests::process::Process;
use tickwire_tests::session::Session;

/// Starts a client, and gives its keyboard.
fn join(address: &str, name: &str) -> (Session, PipeWriter) {
    let (input, keyboard) = io::pipe().unwrap();
    let mut client = rust_example("chat");
    client.args(["client", address, name]);
    (Session::with(Loop::new().unwrap(), Process::with_input(client, input.into())), keyboard)
}

/// Types the lines, and leaves once the last has come back.
fn say(session: &mut Session, mut keyboard: PipeWriter, lines: &str, last_echo: &str) -> Vec<String> {
    keyboard.write_all(lines.as_bytes()).unwrap();
    session.expect_line(last_echo);
    drop(keyboard);
    assert!(session.exit().success());
    session.program.lines().to_vec()
}

#[test]
fn a_late_joiner_gets_the_history_in_order() {
    let mut server = rust_example("chat");
    server.args(["server", "127.0.0.1:0"]);
    let mut server = Session::start(Loop::new().unwrap(), server);
    let address = server.line_after("listening on ");

    let (mut ada, keyboard) = join(&address, "ada");
    let printed = say(&mut ada, keyboard, "one\ntwo\x1b[2J\nthree\n", "ada: three");
    let history = ["1 in the room", "ada: one", "ada: two\\u{1b}[2J", "ada: three"];
    let goodbye = format!("{} ", Reason::Left);
    assert_eq!(printed, [&history[..], &[&goodbye]].concat());

    let (mut grace, keyboard) = join(&address, "grace");
    let printed = say(&mut grace, keyboard, "four\n", "grace: four");
    assert_eq!(printed, [&history[..], &["grace: four", &goodbye]].concat());
}
