//! Watches a contract that is running: where it stands, where two parties' books differ, and whether the next event
//! may be recorded.
//!
//! **No verdict trusts it.** Every step is the interpreter's own, through `ledger`. It must never know proofs, files,
//! or how a result is shown.
//!
//! | Module | Job |
//! |---|---|
//! | [`status`] | the state on one day, with [`room`] under each limit and the [`deadlines`] |
//! | [`book`], [`reconcile`] | what each line of a log moved, and how two logs differ |
//! | [`recorder`], [`snapshot`] | one more event, at a cost that does not grow with the log |
//! | [`figure`] | a value with its unit |

pub mod book;
pub mod deadlines;
pub mod figure;
pub mod reconcile;
pub mod recorder;
pub mod room;
pub mod snapshot;
pub mod status;

/// The lines of one version.
pub type Lines<'l, E> = &'l mut dyn Iterator<Item = Result<proof_manifest_readers::ReadLine, E>>;
