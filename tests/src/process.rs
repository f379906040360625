//! Runs other programs, and reads what they print.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

/// Runs a command to its end, and gives its standard output. Panics with all of its output if it fails.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| cannot_start(command, &error));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} ended with {}:\n{stdout}\n{stderr}", output.status);
    stdout.into_owned()
}

fn cannot_start(command: &Command, error: &io::Error) -> ! {
    let program = command.get_program().display();
    panic!("cannot start `{program}` ({error}); use tests/run, which installs what the tests need and puts it on PATH")
}

/// A running program. It is killed when dropped, so that a failed test leaves nothing behind.
pub struct Process {
    child: Child,
    output: Receiver<String>,
    lines: Vec<String>,
    output_ended: bool,
}

impl Process {
    /// Starts a command, with its standard output and standard error read as one stream.
    pub fn start(command: Command) -> Self {
        Self::with_input(command, Stdio::null())
    }

    /// The same, with something to read.
    pub fn with_input(mut command: Command, input: Stdio) -> Self {
        let (reader, writer) = io::pipe().expect("a pipe");
        command.stdin(input).stderr(writer.try_clone().expect("a second end")).stdout(writer);
        let child = command.spawn().unwrap_or_else(|error| cannot_start(&command, &error));
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, output, lines: Vec::new(), output_ended: false }
    }

    /// Every line that it has printed so far.
    pub fn lines(&mut self) -> &[String] {
        loop {
            match self.output.try_recv() {
                Ok(line) => self.lines.push(line),
                Err(error) => {
                    self.output_ended = error == TryRecvError::Disconnected;
                    return &self.lines;
                }
            }
        }
    }

    /// How it ended, once it has and all that it printed has been read.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.lines();
        self.child.try_wait().expect("the child's status").filter(|_| self.output_ended)
    }

    /// Asks it to stop, as a service manager would.
    pub fn terminate(&self) {
        run(Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.child.id())));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
