//! What the scenarios in `tests/` share: building the C and C# programs, running them, and playing against them.

pub mod build;
pub mod process;
pub mod session;

use std::path::Path;
use std::time::Duration;

/// How long to wait for what should take a moment. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the workspace")
}
