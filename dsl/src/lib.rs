//! The contract language: what a source means, and what has to be proven of it. `docs/language.md` defines it.
//!
//! **Trusted.** It must never know models, proofs, lints or files.
//!
//! | Read in this order | Job |
//! |---|---|
//! | [`contract`], [`value`], [`calendar`] | a contract that has passed the static checks, and its values |
//! | [`syntax`], [`link`], `check` | the parser, what a `use` brings in, and the static checks, from [`compile`] on |
//! | [`interpret`], [`trace`] | what a run is: the one definition of meaning |
//! | [`examples`], [`pattern`] | whether the worked examples come out as they say; the ids that a kind admits |
//! | [`goal`], [`obligation`] | what has to be proven, and what each such thing is called |
//! | [`moment`], [`rows`] | a state that an amendment starts from, with ids known only by number |
//! | [`walk`], [`edit`], [`reach`], [`flows`] | the parts of a contract, what each touches, and the effect matrix |
//! | [`show`], [`text`], [`diagnostic`] | values as text, bytes as text, and errors |

pub mod calendar;
mod check;
pub mod contract;
pub mod diagnostic;
pub mod edit;
pub mod examples;
pub mod flows;
pub mod goal;
pub mod interpret;
pub mod link;
pub mod moment;
mod number;
pub mod obligation;
pub mod pattern;
pub mod reach;
pub mod rows;
pub mod show;
pub mod source_limits;
pub mod syntax;
pub mod text;
pub mod value;
pub mod walk;

pub use check::{
    Analysis, BUILT_IN_FUNCTIONS, BUILT_IN_TYPES, DEFAULT_LIST_CAP, Definition, DefinitionKind, Reference,
    Rejected, analyse, analyse_again, analyse_drafts, compile, examples_of_another,
};
pub use contract::trace;
pub use diagnostic::Diagnostic;
pub use syntax::{normalise, tokens_of};
