//! Results as text for a terminal, and as JSON for other tools.

pub mod changes;
pub mod checked;
pub mod codes;
pub mod exposure;
pub mod json;
pub mod later;
pub mod opening;
pub mod sarif;
pub mod source;
pub mod story;
pub mod verdicts;
pub mod verified;
