//! A long log is read on one core while it runs on another.

use std::sync::mpsc;

use crate::error::Result;

const LINES_IN_A_BATCH: usize = 1_024;
const BATCHES_AHEAD: usize = 4;

/// Gives `run` the same lines in the same order, up to the first error.
pub fn reading_ahead<L: Send, T: Send>(
    lines: impl Iterator<Item = Result<L>>,
    run: impl FnOnce(&mut dyn Iterator<Item = Result<L>>) -> T + Send,
) -> T {
    let (mut lines, mut has_failed) = (lines.fuse(), false);
    let mut lines = std::iter::from_fn(move || {
        if has_failed { None } else { lines.next().inspect(|line| has_failed = line.is_err()) }
    });
    let mut next_batch = || Vec::from_iter(lines.by_ref().take(LINES_IN_A_BATCH));
    let mut batch = next_batch();
    if batch.len() < LINES_IN_A_BATCH || rayon::current_num_threads() == 1 {
        return run(&mut batch.into_iter().chain(lines));
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(BATCHES_AHEAD);
        let running = scope.spawn(move || run(&mut receiver.into_iter().flatten()));
        while !batch.is_empty() && sender.send(batch).is_ok() {
            batch = next_batch();
        }
        drop(sender);
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Cause;

    #[test]
    fn no_line_is_lost_at_the_edge_of_a_batch_and_none_is_read_after_an_error() {
        for length in [0, LINES_IN_A_BATCH - 1, LINES_IN_A_BATCH, 7 * LINES_IN_A_BATCH + 1] {
            let mut read = 0;
            let lines = (0..)
                .inspect(|_| read += 1)
                .map(|line| if line == length { Err(Cause::LongHistory.into()) } else { Ok(line) });
            let seen = reading_ahead(lines, |lines| Vec::from_iter(lines.map(Result::ok)));
            assert_eq!(seen, Vec::from_iter((0..length).map(Some).chain([None])));
            assert_eq!(read, length + 1);
        }
    }

    #[test]
    fn a_run_that_ends_early_ends_the_reading() {
        let seen = reading_ahead((0_u64..).map(Ok), |lines| lines.nth(5_000).and_then(Result::ok));
        assert_eq!(seen, Some(5_000));
    }
}
