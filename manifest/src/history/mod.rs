//! A log, read under each version that was in force in turn.

mod ahead;
mod cut;
mod logs;
mod overlap;
mod versions;

pub(crate) use ahead::reading_ahead;
pub use logs::Logs;
pub(crate) use logs::Senders;
pub(crate) use versions::{Ending, run};
