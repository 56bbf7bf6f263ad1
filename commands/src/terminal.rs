//! Lines for the person. Text from a user's file passes through [`printable`] or the report's `json::line` on its way here.

use std::fmt::Display;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use proof_manifest_report::printable;
use proof_manifest_report::style::{BAD, STRONG, styled};
use rayon::prelude::*;

use crate::desk::desk;

pub fn print(text: &str) {
    desk().print(text);
}

/// Prints one line that holds users' text.
pub fn say(line: impl Display) {
    print(&format!("{}\n", printable(&line.to_string())));
}

pub fn print_aside(text: &str) {
    desk().print_aside(text);
}

pub fn note(line: impl Display) {
    print_aside(&format!("{}: {}\n", styled(STRONG, "note"), printable(&line.to_string())));
}

pub fn progress(words: impl Display) {
    desk().show_progress(&printable(&words.to_string()));
}

pub fn confirms(question: &str) -> bool {
    desk().confirms(&printable(question))
}

pub fn error_line(message: &str) -> String {
    format!("{}: {}\n", styled(BAD, "error"), printable(message))
}

pub fn complain(message: &str) {
    print_aside(&error_line(message));
}

/// Works on all cores. Each result is taken as soon as it and all before it are there.
pub fn in_parallel<I: Sync, O: Send>(
    verb: &str,
    inputs: &[I],
    work: impl Fn(&I) -> O + Sync,
    mut take: impl FnMut(O) + Send,
) {
    if let [only] = inputs {
        return take(work(only));
    }
    let (done, queue) =
        (AtomicUsize::new(0), Mutex::new((0, Vec::from_iter(inputs.iter().map(|_| None)), take)));
    inputs.iter().enumerate().par_bridge().for_each(|(position, input)| {
        let result = work(input);
        progress(format_args!(
            "{verb}: {} of {} done",
            done.fetch_add(1, Ordering::Relaxed) + 1,
            inputs.len()
        ));
        let (next, waiting, take) = &mut *queue.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        waiting[position] = Some(result);
        while let Some(result) = waiting.get_mut(*next).and_then(Option::take) {
            *next += 1;
            take(result);
        }
    });
}
