//! The step with which an amendment opens.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use crate::contract::{Action, ActionId, Body, Heading, OpeningStep, PlaceId};
use crate::diagnostic::codes;
use crate::syntax::tree::{Block, Digits, StatementKind as Written};

impl<'a> Checker<'a> {
    pub(super) fn declare_opening(&mut self, heading: Heading, written: Digits) {
        if let Some(first) = &self.contract.opening_step {
            let error = codes::REPEATED_NAME.at(heading.name_span, "a contract has at most one `opening`");
            let error = error.label(self.contract[first.action].heading.name_span, "this is the first");
            return self.report(error.help("delete that of an earlier amendment: it has run"));
        }
        let Some(sequence) = self.count_in(written) else { return };
        if sequence == 0 {
            let message = "an `opening` has the number of its amendment, and the first amendment is 1";
            self.report(codes::OUT_OF_RANGE.at(written.span, message));
        }
        let (action, (carried, kept, dropped)) = (ActionId(self.contract.actions.len()), Default::default());
        // No name in a source has a hyphen.
        let heading = Heading { name: format!("opening-{sequence}"), ..heading };
        self.contract.actions.push(Action { heading, parameters: Vec::new(), body: Body::default() });
        self.contract.opening_step =
            Some(OpeningStep { sequence: sequence as u64, carried, kept, dropped, action });
    }

    /// The names of the previous version are checked when the amendment is sealed.
    pub(super) fn opening(&mut self, block: &'a Block<'a>) -> Option<()> {
        let (mut step, mut rest) = (self.contract.opening_step.clone()?, &block.statements[..]);
        while let [first, others @ ..] = rest {
            match &first.kind {
                Written::Carry { old, new } => {
                    step.carried.push((old.text.to_string(), new.text.to_string()))
                }
                Written::Drop(name) => step.dropped.push(name.text.to_string()),
                Written::Keep(name) => {
                    let place = self.find(name, &[Kind::Variable, Kind::Pool], "a variable or a pool");
                    step.kept
                        .extend(place.into_iter().flat_map(|symbol| self.parts_of(PlaceId(symbol.index))));
                }
                _ => break,
            }
            rest = others;
        }
        self.contract.actions[step.action.0].body = self.body_from(rest)?;
        self.contract.opening_step = Some(step);
        Some(())
    }
}
