//! Runs the worked examples on the interpreter, each from the declared first state.

use crate::contract::trace::Line;
use crate::contract::{
    Comparison, Contract, Example, ExampleStep, Expr, ExprKind, SiteId, Span, StatementKind, Type,
};
use crate::diagnostic::{Diagnostic, codes};
use crate::goal::Goal;
use crate::interpret::{ArgumentFault, Fault, Halt, Machine, Observer, Outcome, Refusal, State};
use crate::obligation::promises;
use crate::source_limits::EXAMPLE_WORK;
use crate::value::Value;
use crate::{show, tokens_of};

/// What one step of an example came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    pub step: Span,
    pub expected: String,
    pub got: String,
    pub is_as_expected: bool,
    /// What refused or faulted.
    pub cause: Option<Span>,
}

/// For each example, its steps up to the first that is not as expected.
pub fn run(contract: &Contract, examples: &[Example]) -> Vec<Vec<Seen>> {
    if examples.is_empty() {
        return Vec::new();
    }
    let (first, mut work) = (Machine::new(contract, State::first(contract)), EXAMPLE_WORK);
    let size =
        contract.places.iter().map(|place| place.key.map_or(1, |key| contract.size_of(key))).sum::<usize>();
    let each = examples.iter().map(|example| {
        work = work.saturating_sub(size as u64);
        if work == 0 {
            let (expected, got) = ("an end".into(), halted(Halt::Budget));
            return vec![Seen {
                step: example.heading.name_span,
                expected,
                got,
                is_as_expected: false,
                cause: None,
            }];
        }
        let mut runner =
            Runner { contract, machine: first.clone().with_budget(work), notes: Notes::default() };
        runner.machine.judge_first_state(&mut runner.notes);
        let mut seen = Vec::<Seen>::new();
        for (step, span) in &example.steps {
            if seen.last().is_none_or(|last| last.is_as_expected) {
                seen.push(runner.step(step, *span, example.locals));
            }
        }
        work = work.saturating_sub(runner.machine.work() - first.work());
        seen
    });
    each.collect()
}

/// An error for each of the contract's examples that does not come out as it says.
pub fn failures(contract: &Contract) -> Vec<Diagnostic> {
    let ends = contract.examples.iter().zip(run(contract, &contract.examples));
    let failed =
        ends.filter_map(|(example, mut seen)| Some((example, seen.pop_if(|last| !last.is_as_expected)?)));
    let errors = failed.map(|(example, Seen { step, expected, got, cause, .. })| {
        let message = format!("the example `{}` fails: expected {expected}, got {got}", example.heading.name);
        cause
            .into_iter()
            .fold(codes::FAILED_EXAMPLE.at(step, message), |error, cause| error.label(cause, "here"))
    });
    errors.collect()
}

#[derive(Default)]
struct Notes {
    broken: Option<Goal>,
    fault: Option<SiteId>,
}

impl Observer for Notes {
    fn hit(&mut self, goal: Goal) {
        self.broken = self.broken.or(Some(goal).filter(|goal| !goal.is_reachability()));
    }

    fn fault(&mut self, fault: &Fault) {
        self.fault.get_or_insert(fault.site);
    }
}

struct Runner<'c> {
    contract: &'c Contract,
    machine: Machine<'c>,
    notes: Notes,
}

impl<'c> Runner<'c> {
    fn step(&mut self, step: &'c ExampleStep, span: Span, locals: usize) -> Seen {
        let mut seen = Seen {
            step: span,
            expected: "no breach".into(),
            got: String::new(),
            is_as_expected: false,
            cause: None,
        };
        match step {
            ExampleStep::Line { line, is_refused } => self.line(line, *is_refused, &mut seen),
            ExampleStep::Expect { condition, compared } => {
                self.expect(condition, compared.as_deref(), locals, &mut seen)
            }
            ExampleStep::NoBreach => {
                seen.is_as_expected = self.notes.broken.is_none();
                seen.got = self
                    .notes
                    .broken
                    .map_or(seen.expected.clone(), |goal| format!("a breach of {}", self.id_of(goal)));
            }
        }
        seen
    }

    fn id_of(&self, goal: Goal) -> String {
        promises(self.contract)
            .into_iter()
            .find(|each| each.goal == Some(goal))
            .map(|each| each.id)
            .unwrap_or_default()
    }

    fn line(&mut self, line: &Line, is_refused: bool, seen: &mut Seen) {
        let outcome = self.machine.run(line, &mut self.notes);
        seen.expected = if is_refused { "a refusal" } else { "the step to be accepted" }.into();
        seen.cause = self.notes.fault.map(|site| self.contract[site].span);
        (seen.is_as_expected, seen.got) = match (outcome, seen.cause) {
            (Outcome::Halted(halt), _) => (false, halted(halt)),
            (_, Some(site)) => (false, format!("a fault at `{}`", tokens_of(&self.contract.source, site))),
            (Outcome::Refused(refusal), _) => {
                if let Refusal::Require { statement, .. } = refusal {
                    seen.cause = Some(statement.span);
                }
                (is_refused, format!("a refusal, as {}", self.reason(&refusal)))
            }
            _ => (!is_refused, "an accepted step".into()),
        };
    }

    fn reason(&self, refusal: &Refusal) -> String {
        match refusal {
            Refusal::Require { statement, .. } => match &statement.kind {
                StatementKind::Require { condition, .. } => {
                    format!("`{}` is false", tokens_of(&self.contract.source, condition.span))
                }
                _ => "a guard is false".into(),
            },
            Refusal::Argument { field, fault, .. } => {
                let fault = match fault {
                    ArgumentFault::OutOfRange => "is outside its range",
                    ArgumentFault::FinerThanStep => "is finer than its step",
                    ArgumentFault::ListTooLong => "is too long",
                    ArgumentFault::Pattern => "does not match its pattern",
                };
                format!("`{}` {fault}", field.name)
            }
            Refusal::Enforced(goal) => format!("it would break {}", self.id_of(*goal)),
            Refusal::Sender => "that party may not send it".into(),
            Refusal::OutsideTerm | Refusal::OutOfOrder { .. } => {
                "its date is not in the rest of the term".into()
            }
            Refusal::Malformed => "it does not fit the event".into(),
        }
    }

    fn expect(&mut self, condition: &'c Expr, compared: Option<&Type>, locals: usize, seen: &mut Seen) {
        let holds = self.machine.value_of(condition, locals) == Ok(Some(Value::Bool(true)));
        let mut shown = |part: &'c Expr| match self.machine.value_of(part, locals) {
            Ok(Some(value)) => show::value(self.contract, &value, compared.unwrap_or(&Type::Bool)),
            Ok(None) => "a fault".into(),
            Err(halt) => halted(halt),
        };
        seen.is_as_expected = holds;
        let ExprKind::Compare(comparison, left, right) = &condition.kind else {
            return (seen.expected, seen.got) = ("true".into(), shown(condition));
        };
        let is_turned = matches!(left.kind, ExprKind::Literal(_));
        let (found, wanted) = if is_turned { (right, left) } else { (left, right) };
        let relation = match (comparison, is_turned) {
            (Comparison::Equal, _) => "",
            (Comparison::NotEqual, _) => "other than ",
            (Comparison::Less, false) | (Comparison::Greater, true) => "less than ",
            (Comparison::AtMost, false) | (Comparison::AtLeast, true) => "at most ",
            (Comparison::Greater, false) | (Comparison::Less, true) => "more than ",
            (Comparison::AtLeast, false) | (Comparison::AtMost, true) => "at least ",
        };
        (seen.expected, seen.got) = (format!("{relation}{}", shown(wanted)), shown(found));
    }
}

fn halted(halt: Halt) -> String {
    match halt {
        Halt::Budget => format!(
            "no result, as the examples need more than the limit of {} operations",
            show::count(EXAMPLE_WORK)
        ),
        _ => format!("no result, as {halt}"),
    }
}
