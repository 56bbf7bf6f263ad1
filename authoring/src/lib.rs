//! What helps a drafter: the formatter, lints, advice on a violation, and what an editor asks.
//!
//! **No verdict trusts it**, and nothing here changes one. It must never know manifests, or which prover answers its
//! questions. Each question of a lint or of advice is a changed copy of the checked contract, and never of its text.
//!
//! | Module | Job |
//! |---|---|
//! | `format` | the standard layout |
//! | [`lint`] | warnings; a new one is a function, a code and a row of [`lint::LINTS`] |
//! | [`advice`] | a guard that fixes a violation, the guards that make code dead, and promises that contradict |
//! | [`alone`] | one contract that stands for every use of a clause |
//! | [`editor`] | what a name is, where it is used, and which could stand at the cursor |
//! | [`trial`] | how lints and advice put their questions |

pub mod advice;
pub mod alone;
pub mod editor;
pub mod example;
mod format;
pub mod lint;
pub mod trial;

pub use format::format;
