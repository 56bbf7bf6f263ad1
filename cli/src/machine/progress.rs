//! One line on a terminal, which shows what a command is at once it has taken a while.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);
const BETWEEN_FRAMES: Duration = Duration::from_millis(100);

pub struct Machine {
    line: Mutex<Option<ProgressBar>>,
}

impl Machine {
    pub const fn new() -> Self {
        Self { line: Mutex::new(None) }
    }

    fn with_line<T>(&self, work: impl FnOnce(&mut Option<ProgressBar>) -> T) -> T {
        work(&mut self.line.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }

    pub fn begin_progress(&'static self) {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let Some(style) = style.ok().filter(|_| io::stderr().is_terminal()) else { return };
        self.with_line(|line| *line = Some(ProgressBar::hidden().with_style(style).with_message("working")));
        std::thread::spawn(|| {
            std::thread::sleep(PATIENCE);
            self.with_line(|line| {
                line.iter().for_each(|line| line.set_draw_target(ProgressDrawTarget::stderr()))
            });
            while self.with_line(|line| line.as_ref().inspect(|line| line.tick()).is_some()) {
                std::thread::sleep(BETWEEN_FRAMES);
            }
        });
    }

    pub fn end_progress(&self) {
        self.with_line(Option::take).iter().for_each(ProgressBar::finish_and_clear);
    }

    pub(super) fn set_progress(&self, words: &str) {
        self.with_line(|line| line.iter().for_each(|line| line.set_message(words.to_owned())));
    }

    /// For whatever else uses the terminal.
    pub(super) fn without_progress<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.with_line(|line| line.clone()) {
            Some(line) => line.suspend(work),
            None => work(),
        }
    }
}
