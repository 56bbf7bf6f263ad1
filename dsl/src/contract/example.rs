//! Worked examples: a run from the first state, with what its author expects of it.

use super::body::Expr;
use super::position::{Heading, Span};
use super::trace::Line;
use super::types::Type;

#[derive(Clone, Debug)]
pub struct Example {
    pub heading: Heading,
    pub steps: Vec<(ExampleStep, Span)>,
    /// How many its expressions need.
    pub locals: usize,
}

#[derive(Clone, Debug)]
pub enum ExampleStep {
    Line {
        line: Line,
        is_refused: bool,
    },
    /// If the condition is a comparison, `compared` is the type of its sides.
    Expect {
        condition: Expr,
        compared: Option<Box<Type>>,
    },
    /// No promise has been broken so far.
    NoBreach,
}
