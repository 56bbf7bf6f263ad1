//! The manifest file: its format, and the judging of its evidence. `docs/manifest.md` defines the format.
//!
//! This crate is trusted, and never knows how anything is found. It holds no sentence that is sealed and no
//! constant that a prover tunes. Read the modules in this order:
//!
//! 1. `judge`: the one place where evidence becomes a ruling.
//! 2. `finding` and `judged`: a verdict for each obligation, from the rulings.
//! 3. `exposure`: the same for the bounds on each balance.
//! 4. `evidence`: certificates, runs and searches as a file holds them.
//! 5. `document`: the fields, and `claims`: how each is checked.
//! 6. `later`: evidence that comes after the signatures.
//!
//! This crate is a part of `proof-manifest`, which is the library to depend on.

pub mod claims;
pub mod describe;
pub mod document;
pub mod error;
pub mod evidence;
pub mod exposure;
pub mod finding;
pub mod judge;
pub mod judged;
pub mod later;
pub mod limits;
pub mod line;
pub mod opening;
pub mod source;
pub mod spelling;
pub mod text;
pub mod verdict;
pub mod yaml;
