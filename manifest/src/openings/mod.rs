//! An amendment's opening: computed from a log by the drafter, and again by each reader.

mod check;
mod closed_log;
mod private_ids;
mod take_over;

pub use check::CheckedOpening;
