//! The contract language: what a source means, and what has to be proven of it.
//!
//! This crate is a part of `proof-manifest`, which is the library to depend on.

pub mod calendar;
mod check;
pub mod contract;
pub mod diagnostic;
pub mod edit;
pub mod flows;
mod format;
pub mod goal;
pub mod interpret;
pub mod moment;
pub mod obligation;
pub mod reach;
pub mod rows;
pub mod show;
pub mod source_limits;
pub mod syntax;
pub mod trace;
pub mod value;
pub mod walk;

pub use check::{
    Analysis, BUILT_IN_FUNCTIONS, BUILT_IN_TYPES, DEFAULT_LIST_CAP, Definition, DefinitionKind, Reference,
    analyse, compile,
};
pub use diagnostic::Diagnostic;
pub use format::format;
pub use syntax::{normalise, tokens_of};
