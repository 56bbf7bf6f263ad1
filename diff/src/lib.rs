//! What a counterparty must notice in a new version: a comparison by meaning, not by text.
//! `docs/amendments.md` has the rules.
//!
//! **No verdict trusts it**, and none of its rules is a part of the format. It must never know how its result is
//! shown, and runs no prover: whoever calls it brings the verdicts and the exposure.
//!
//! | Read in this order | Job |
//! |---|---|
//! | `draft` | the order of the steps below |
//! | [`form`], [`meaning`] | expressions and bodies in normal form |
//! | `catalogue`, with `routes`, `payments`, `lateness` and `lines` | each version's declarations in those forms |
//! | `clauses`, `additions`, `conduct`, `prose`, `growth` with `cost`, `examples`, `spellings` | how the two texts differ |
//! | `influence`, `exposure`, [`parties`] | which payments that can reach, whether they get worse, and for whom |
//! | `verdicts` | how what is known of the two differs |

mod additions;
mod catalogue;
mod change;
mod clauses;
mod conduct;
mod cost;
mod draft;
mod examples;
mod exposure;
pub mod form;
mod growth;
mod ids;
mod influence;
mod lateness;
mod lines;
pub mod meaning;
pub mod parties;
mod payments;
mod prose;
mod result;
mod routes;
mod spellings;
mod verdicts;
mod version;

pub use change::{Change, ChangeKind};
pub use draft::{Draft, ids_left_to_a_search};
pub use result::Diff;
pub use verdicts::Baseline;
pub use version::Version;
