//! Runs a log of events, and takes the state in which it ends over into the next version.
//!
//! **Trusted for an opening**, and for nothing that is proven from there. It must never know proofs or file formats.
//!
//! | Read in this order | Job |
//! |---|---|
//! | [`start`], [`replay`] | where a log begins, and what becomes of each line |
//! | [`closing`] | where it ends |
//! | [`handover`] | what carries over from there, and what may not be lost in silence |
//! | [`succession`] | the same for a log that goes on past the amendment |
//! | [`unchanged`] | the code that an amendment leaves as it was |
//! | [`facts`] | a state, fact by fact |

pub mod closing;
pub mod error;
pub mod facts;
pub mod handover;
mod renaming;
pub mod replay;
pub mod start;
pub mod succession;
pub mod unchanged;
