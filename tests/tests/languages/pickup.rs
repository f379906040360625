//! Each language's pick-up game serves a client of every language at once.

use std::process::Command;

use tickwire::Loop;
use tickwire_tests::build::{c_program, csharp_program, rust_example};
use tickwire_tests::session::Session;

/// A name for its player, and its command.
type Program = (&'static str, fn() -> Command);

const RUST: Program = ("rust", || rust_example("pickup"));
const C: Program = ("c", || c_program("pickup"));
const CSHARP: Program = ("csharp", || csharp_program("Pickup"));
const PROGRAMS: &[Program] = &[RUST, C, CSHARP];

const CHEER: &str = "well done: score 1 for the crate";

fn start(mut command: Command, arguments: [&str; 3]) -> Session {
    command.args(arguments);
    Session::start(Loop::new().unwrap(), command)
}

/// What it printed, sorted, since any player can win a race.
fn finish(mut session: Session) -> Vec<String> {
    assert!(session.exit().success(), "{:#?}", session.program.lines());
    let mut lines = session.program.lines().to_vec();
    lines.sort();
    lines
}

fn plays_with_all((_, program): Program, role: &str) {
    // All are built before any starts, so that they do play at once.
    let clients: Vec<_> = PROGRAMS.iter().map(|&(name, program)| (name, program())).collect();
    let names: Vec<_> = clients.iter().map(|&(name, _)| name).chain((role == "host").then_some("host")).collect();
    let mut server = start(program(), [role, "127.0.0.1:0", &names.len().to_string()]);
    let address = server.line_after("listening on ");
    let clients: Vec<_> = clients.into_iter().map(|(name, it)| (name, start(it, ["client", &address, name]))).collect();
    for (name, client) in clients {
        assert_eq!(finish(client), [CHEER], "the {name} client");
    }
    let mut expected: Vec<_> = names.iter().map(|name| format!("{name} delivered")).collect();
    expected.push(format!("listening on {address}"));
    expected.extend((role == "host").then(|| CHEER.to_owned()));
    expected.sort();
    assert_eq!(finish(server), expected);
}

macro_rules! games {
    ($($name:ident: $program:ident, $role:literal;)*) => {$(
        #[test]
        fn $name() {
            plays_with_all($program, $role);
        }
    )*};
}

games! {
    a_rust_server_plays_with_all: RUST, "server";
    a_rust_host_plays_with_all: RUST, "host";
    a_c_server_plays_with_all: C, "server";
    a_c_host_plays_with_all: C, "host";
    a_csharp_server_plays_with_all: CSHARP, "server";
    a_csharp_host_plays_with_all: CSHARP, "host";
}
