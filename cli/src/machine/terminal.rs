//! Standard input, output and error.

use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use proof_manifest_commands::desk::Terminal;
use proof_manifest_commands::status::Status;
use proof_manifest_commands::terminal::complain;

use super::interrupt;
use super::progress::Machine;

static OUTPUT_FAILED: AtomicBool = AtomicBool::new(false);

/// What became of standard output.
pub fn status() -> Status {
    if OUTPUT_FAILED.load(Ordering::Relaxed) { Status::CouldNotRun } else { Status::AllIsWell }
}

impl Terminal for Machine {
    /// A reader that has closed the pipe wants no more, but the work and its exit status go on.
    fn print(&self, text: &str) {
        let written = self.without_progress(|| {
            let mut out = anstream::stdout().lock();
            out.write_all(text.as_bytes()).and_then(|()| out.flush())
        });
        if let Err(error) = written
            && error.kind() != ErrorKind::BrokenPipe
            && !OUTPUT_FAILED.swap(true, Ordering::Relaxed)
        {
            complain(&format!("standard output: {error}"));
        }
    }

    /// On standard error, where a failure to write can be told to nobody.
    fn print_aside(&self, text: &str) {
        let _ = self.without_progress(|| anstream::stderr().write_all(text.as_bytes()));
    }

    fn show_progress(&self, words: &str) {
        self.set_progress(words);
    }

    fn confirms(&self, question: &str) -> bool {
        io::stdin().is_terminal()
            && io::stderr().is_terminal()
            && self.without_progress(|| {
                let _ = write!(io::stderr(), "{question} Type yes or no: ");
                io::stdin()
                    .lines()
                    .next()
                    .is_some_and(|line| line.is_ok_and(|line| line.trim().eq_ignore_ascii_case("yes")))
            })
    }

    /// It is asked for on a terminal, and is otherwise the first line of standard input.
    fn passphrase(&self, key_name: &str) -> io::Result<String> {
        if io::stdin().is_terminal() {
            return self
                .without_progress(|| rpassword::prompt_password(format!("Passphrase for {key_name}: ")));
        }
        let line = io::stdin().lines().next();
        line.unwrap_or_else(|| Err(io::Error::other("type it on a terminal, or give it on standard input")))
    }

    fn standard_input(&self) -> Box<dyn Read> {
        self.end_progress();
        Box::new(io::stdin())
    }

    fn stop_flag(&self, timeout: Option<Duration>) -> Arc<AtomicBool> {
        let flag = interrupt::catch_ctrl_c();
        if let Some(timeout) = timeout {
            let flag = flag.clone();
            std::thread::spawn(move || {
                std::thread::sleep(timeout);
                flag.store(true, Ordering::Relaxed);
            });
        }
        flag
    }
}
