//! The three exit statuses, and what ends a command early.

use std::fmt::Display;
use std::path::Path;

use crate::view::source::File;
use crate::{terminal, view};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    AllIsWell = 0,
    Finding = 1,
    CouldNotRun = 2,
}

impl Status {
    pub fn finding_if(is_finding: bool) -> Self {
        if is_finding { Self::Finding } else { Self::AllIsWell }
    }
}

#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    /// One line.
    pub message: String,
    /// Diagnostics with their source lines, which are shown in place of the message.
    snippets: Option<String>,
}

pub type Done<T = Status> = Result<T, Failure>;

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { status: Status::CouldNotRun, message: message.to_string(), snippets: None }
    }

    pub fn finding(message: impl Display) -> Self {
        Self { status: Status::Finding, ..Self::new(message) }
    }

    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }

    pub fn shown(&self) -> String {
        self.snippets.clone().unwrap_or_else(|| terminal::error_line(&self.message))
    }

    pub fn report(self) -> Status {
        terminal::print_aside(&self.shown());
        self.status
    }
}

/// Names the file that an error is about.
pub trait About<T> {
    fn about(self, path: &Path) -> Done<T>;
}

impl<T> About<T> for std::io::Result<T> {
    fn about(self, path: &Path) -> Done<T> {
        self.map_err(|error| Failure::at(path, error))
    }
}

impl<T> About<T> for proof_manifest::Result<T> {
    fn about(self, path: &Path) -> Done<T> {
        self.map_err(|error| {
            let snippets = error.rejection().map(|each| {
                view::source::diagnostics(
                    &File::new(path, &each.source, Default::default()),
                    &each.diagnostics,
                )
            });
            let status = if error.kind().is_finding() { Status::Finding } else { Status::CouldNotRun };
            match error.kind() {
                proof_manifest::ErrorKind::Internal => {
                    Failure::at(path, format!("this is a fault in manifest, and no verdict: {error}"))
                }
                _ => Failure { status, snippets, ..Failure::at(path, error) },
            }
        })
    }
}
