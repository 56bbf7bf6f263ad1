//! Standard output and error. Text from a user's file passes through [`printable`] or the report's `json::line` on its way here.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use proof_manifest_report::printable;
use proof_manifest_report::style::{BAD, STRONG, styled};
use rayon::prelude::*;

use crate::status::Status;

static OUTPUT_FAILED: AtomicBool = AtomicBool::new(false);

/// A reader that has closed the pipe wants no more, but the work and its exit status go on.
pub fn print(text: &str) {
    let mut out = anstream::stdout().lock();
    if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush())
        && error.kind() != ErrorKind::BrokenPipe
        && !OUTPUT_FAILED.swap(true, Ordering::Relaxed)
    {
        complain(&format!("standard output: {error}"));
    }
}

/// Prints one line that holds users' text.
pub fn say(line: impl Display) {
    print(&format!("{}\n", printable(&line.to_string())));
}

/// On standard error, where a failure to write can be told to nobody.
pub fn print_aside(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn note(line: impl Display) {
    print_aside(&format!("{}: {}\n", styled(STRONG, "note"), printable(&line.to_string())));
}

/// Whether a person at a terminal answers `yes`. With nobody there, the answer is no.
pub fn confirms(question: &str) -> bool {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return false;
    }
    print_aside(&format!("{} Type yes or no: ", printable(question)));
    std::io::stdin()
        .lines()
        .next()
        .is_some_and(|line| line.is_ok_and(|line| line.trim().eq_ignore_ascii_case("yes")))
}

pub fn error_line(message: &str) -> String {
    format!("{}: {}\n", styled(BAD, "error"), printable(message))
}

pub fn complain(message: &str) {
    print_aside(&error_line(message));
}

/// What became of standard output.
pub fn status() -> Status {
    if OUTPUT_FAILED.load(Ordering::Relaxed) { Status::CouldNotRun } else { Status::AllIsWell }
}

/// Works on all cores, with a progress bar if standard error is a terminal. The results keep their order.
pub fn in_parallel<I: Sync, O: Send>(
    verb: &'static str,
    inputs: &[I],
    work: impl Fn(&I) -> O + Sync,
) -> Vec<O> {
    if let [only] = inputs {
        return vec![work(only)];
    }
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar =
        ProgressBar::new(inputs.len() as u64).with_style(style.progress_chars("=> ")).with_message(verb);
    bar.tick();
    let results = inputs.par_iter().with_max_len(1).map(&work).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    results
}
