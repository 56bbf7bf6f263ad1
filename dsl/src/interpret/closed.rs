//! Evaluates expressions outside any run, so that a constant means what it would mean in a step.

use super::books::Books;
use super::evaluate::{Evaluation, Stop};
use super::index::Index;
use super::outcome::{Halt, MOST_STEP_WORK};
use super::state::State;
use crate::contract::{Aggregate, Contract, Expr, SiteId};
use crate::value::Value;

static NO_CONTRACT: std::sync::LazyLock<Contract> = std::sync::LazyLock::new(Contract::default);

pub(crate) enum NoValue {
    Fault(SiteId),
    Halt(Halt),
}

pub(crate) struct Evaluator {
    books: Books,
}

impl Evaluator {
    /// For expressions that read no state.
    pub fn stateless() -> Self {
        Self::in_first_state(&NO_CONTRACT)
    }

    pub fn in_first_state(contract: &Contract) -> Self {
        Self { books: Books::new(State::first(contract), 0) }
    }

    pub fn value(&mut self, contract: &Contract, expression: &Expr, locals: usize) -> Result<Value, NoValue> {
        self.run(contract, locals, |run| run.value(expression))
    }

    /// What an id that was never touched adds to a sum, if it passes the `where`.
    pub fn untouched_term(
        &mut self,
        contract: &Contract,
        sum: &Aggregate,
        locals: usize,
    ) -> Result<Option<Value>, NoValue> {
        self.run(contract, locals, |run| run.element(sum))
    }

    fn run<'c, T>(
        &mut self,
        contract: &'c Contract,
        locals: usize,
        inside: impl FnOnce(&mut Evaluation<'_, 'c>) -> Result<T, Stop<'c>>,
    ) -> Result<T, NoValue> {
        let mut run = Evaluation {
            contract,
            index: &Index::new(&NO_CONTRACT),
            books: &mut self.books,
            locals: Vec::new(),
            frame: 0,
            sender: 0,
            began: 0,
            work_left: MOST_STEP_WORK,
            step: None,
            is_timed: false,
            reached: Vec::new(),
            faulty_call: None,
            failed_trial: None,
            readings: None,
        };
        run.in_frame([], locals, inside).map_err(|stop| match stop {
            Stop::Fault(site) => NoValue::Fault(site),
            Stop::Halt(halt) => NoValue::Halt(halt),
            Stop::Refused(_) => NoValue::Halt(Halt::IllTyped),
        })
    }
}
