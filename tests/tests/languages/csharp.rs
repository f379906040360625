//! The C# library's own tests, and how it loads the native one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tickwire::Loop;
use tickwire_tests::build::{csharp_dir, csharp_program, dotnet, native_file_name, scratch_dir};
use tickwire_tests::process::run;
use tickwire_tests::session::Session;

#[test]
fn every_wrapper_passes_its_scenarios() {
    let mut session = Session::start(Loop::new().unwrap(), csharp_program("Tickwire.Tests"));
    let status = session.exit();
    let output = session.program.lines().join("\n");
    assert!(status.success() && output.ends_with(" passed, 0 failed"), "{output}");
}

/// A copy of the example server, without its native library.
fn bare_server(name: &str) -> PathBuf {
    let dir = scratch_dir(name);
    for file in ["Server.dll", "Server.runtimeconfig.json", "Tickwire.dll"] {
        fs::copy(csharp_dir("Server").join(file), dir.join(file)).unwrap();
    }
    dir
}

fn error_of_server_in(dir: &Path) -> String {
    let mut server = dotnet();
    server.arg(dir.join("Server.dll")).arg("127.0.0.1:0");
    let mut session = Session::start(Loop::new().unwrap(), server);
    assert_eq!(session.exit().code(), Some(1));
    session.line_after("error: ")
}

#[test]
fn a_missing_native_library_is_explained() {
    let error = error_of_server_in(&bare_server("missing-library"));
    assert!(error.contains("cargo build --release -p tickwire-ffi"), "{error}");
}

#[test]
fn a_native_library_of_another_version_is_refused() {
    let dir = bare_server("other-version");
    let source = dir.join("other.c");
    fs::write(&source, "int tw_abi_version(unsigned *version) { *version = 999; return 0; }").unwrap();
    run(Command::new("cc").args(["-shared", "-fPIC", "-o"]).arg(dir.join(native_file_name())).arg(source));
    let error = error_of_server_in(&dir);
    assert!(error.contains("ABI version 999"), "{error}");
}
