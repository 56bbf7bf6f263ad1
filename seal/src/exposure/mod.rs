//! The least and the most that each account and pool can ever hold.
//!
//! The truth about each end lies between a bound that the kernel has checked and a run that was replayed here.

mod bounds;
mod exposed;
mod extremes;
mod figures;
mod runs;

pub use bounds::ExposurePremises;
pub use exposed::{Exposed, Extent, Offer};
pub use extremes::Extreme;
pub use figures::{End, Exposure};
