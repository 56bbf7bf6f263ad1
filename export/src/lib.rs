//! The model, its proofs and its facts, for other people's checkers, solvers and tools.
//!
//! **No verdict trusts it.** It must never know how a proof was found. In SMT-LIB, variables and predicates are
//! numbered, and a contract's own words stand only in comments, each on one line.
//!
//! | Module | Writes |
//! |---|---|
//! | `steps`, with `axioms` and `moduli` | each step of a certificate, as a query that must be `unsat` |
//! | `horn` | the model alone, as Horn clauses |
//! | `facts` | the declarations, obligations and evidence as a graph, and the effect matrix |

mod axioms;
mod error;
mod facts;
mod horn;
mod moduli;
mod proof;
mod script;
mod steps;
mod terms;

pub use error::{ExportError, SMT_BYTES};
pub use facts::{Knowledge, facts, matrix};
pub use horn::horn_clauses;
pub use proof::{Named, Proof};
pub use steps::proof_steps;
