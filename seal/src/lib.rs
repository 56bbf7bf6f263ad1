//! The manifest file: its format, the judging of its evidence, chains and signatures. `docs/manifest.md` defines it.
//!
//! **Trusted.** It must never know how anything is found, and holds no constant that a prover tunes and no sentence
//! that is sealed. It calls the explicit-state checker only for a verdict by search, so no PROVEN by invariant
//! rests on that.
//!
//! | Read in this order | Job |
//! |---|---|
//! | [`judge`] | the one place where evidence becomes a ruling |
//! | [`verdict`], [`finding`], [`judged`], [`policy`] | a verdict for each obligation, and which verdicts pass |
//! | [`exposure`] | the same for the bounds on each balance |
//! | [`evidence`], [`line`](mod@line), [`spelling`] | certificates, runs and searches as a file holds them |
//! | [`opening`], [`private_ids`] | the state that an amendment starts from |
//! | [`describe`] | an invariant in the contract's own names |
//! | [`document`], [`yaml`], [`claims`] | the fields, their spelling, and how each is checked |
//! | [`later`] | evidence that comes after the signatures |
//! | [`chain`], [`sign`] | who follows whom, and who has signed |

pub mod chain;
pub mod claims;
pub mod describe;
pub mod document;
pub mod error;
pub mod evidence;
pub mod exposure;
pub mod finding;
pub mod format;
pub mod hash;
pub mod judge;
pub mod judged;
pub mod key_time;
pub mod later;
pub mod limits;
pub mod line;
pub mod opening;
pub mod policy;
pub mod private_ids;
pub mod sign;
pub mod source;
pub mod spelling;
pub mod verdict;
pub mod yaml;
