//! The contract language: what a source means, and what has to be proven of it.
//!
//! This crate is a part of `proof-manifest`, which is the library to depend on.

pub mod calendar;
pub mod contract;
pub mod diagnostic;

pub mod goal;
pub mod interpret;
pub mod show;
pub mod source_limits;
pub mod syntax;
pub mod trace;

pub mod value;
pub mod walk;

pub use syntax::{normalise, tokens_of};
