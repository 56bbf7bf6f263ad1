//! Gathers evidence and puts it before the judge. Nothing here is trusted.
//!
//! A build without the feature `prove` has the same three functions, and each says that it has no prover.

#[cfg(not(feature = "prove"))]
mod absent;
mod case;
#[cfg(feature = "prove")]
mod exposure;
#[cfg(feature = "prove")]
mod lead;
#[cfg(feature = "prove")]
mod runs;
#[cfg(feature = "prove")]
mod verdicts;

#[cfg(not(feature = "prove"))]
pub use absent::{expose, plainly, verdicts};
pub use case::Case;
#[cfg(feature = "prove")]
pub use {
    exposure::expose,
    verdicts::{plainly, verdicts},
};
