//! The state of a running contract, and how the next version takes it over.
//!
//! This crate is trusted for an opening, and for nothing that is proven from there. It never knows proofs or file
//! formats. Read the modules in this order:
//!
//! 1. `handover`: what carries over, and what may not be lost in silence.
//! 2. `rows`: ids that are known only by number, so that a manifest holds none.
//! 3. `unchanged`: the code that an amendment leaves as it was.
//!
//! This crate is a part of `proof-manifest`, which is the library to depend on.

pub mod handover;
mod renaming;
pub mod unchanged;
