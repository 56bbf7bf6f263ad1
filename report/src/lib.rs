//! Turns results into sentences, terminal text, JSON and HTML.
//!
//! **No verdict trusts it**, and nothing that it says is sealed, so each sentence can change freely. It must never
//! know how a result was found, files, or a front end's flags: those come in as [`Controls`].
//!
//! | Module | Job |
//! |---|---|
//! | [`explanation`] | what a verdict says in plain words, why it is not PROVEN, and what would help |
//! | [`wording`] | a contract's code in plain sentences |
//! | [`story`] | a run, step by step |
//! | [`codes`] | what each error and lint means, from `explanations.md` |
//! | [`checked`], [`sealed`], [`verified`] | all that is known of a draft, a manifest and a chain |
//! | [`verdicts`], [`source`], [`steps`], [`opening`], [`exposure`], [`changes`], [`later`] | each of those as text |
//! | [`form`] | what to ask for each event |
//! | [`tally`] | one table for many files |
//! | [`status`], [`reconciliation`] | a running contract on one day, and how two logs differ |
//! | [`json`], [`html`], [`table`], [`calendar`] | the same for other tools, as pages, for a spreadsheet, and as iCalendar |

pub mod calendar;
pub mod changes;
pub mod checked;
pub mod clauses;
pub mod codes;
mod controls;
pub mod explanation;
pub mod exposure;
pub mod form;
pub mod html;
pub mod json;
pub mod later;
pub mod opening;
pub mod reconciliation;
pub mod sealed;
pub mod source;
pub mod status;
pub mod steps;
pub mod story;
pub mod style;
pub mod table;
pub mod tally;
pub mod verdicts;
pub mod verified;
pub mod wording;

pub use controls::Controls;
pub use proof_manifest_dsl::show::{count, date};
pub use proof_manifest_dsl::text::{counted, listed, printable};
