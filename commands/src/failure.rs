//! What ends a command early.

use std::fmt::Display;
use std::path::Path;

use proof_manifest_report::source::{Listing, Whole, diagnostics};

use crate::status::Status;
use crate::{remedies, terminal};

#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    /// One line.
    pub message: String,
    /// Diagnostics with their source lines, or a mapping to start from, which are shown in place of the message.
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
                diagnostics(
                    &Listing::new(
                        &path.to_string_lossy(),
                        Whole { text: &each.source, origins: &each.origins },
                        Default::default(),
                    ),
                    &each.diagnostics,
                )
            });
            let proposal = error.remedy().and_then(|remedy| match remedy {
                proof_manifest::Remedy::Mapping(yaml) => {
                    let message = format!("{}: {}", path.display(), remedies::in_words(&error));
                    Some(format!("{}\n{yaml}", terminal::error_line(&message)))
                }
                _ => None,
            });
            let snippets = snippets.or(proposal);
            let status = if error.kind().is_finding() { Status::Finding } else { Status::CouldNotRun };
            match error.kind() {
                proof_manifest::ErrorKind::Internal => {
                    Failure::at(path, format!("this is a fault in manifest, and no verdict: {error}"))
                }
                _ => Failure { status, snippets, ..Failure::at(path, remedies::in_words(&error)) },
            }
        })
    }
}
