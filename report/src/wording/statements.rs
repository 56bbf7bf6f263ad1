//! Statements in words, in the order in which they run.

use proof_manifest_dsl::syntax::tree::{Block, Statement, StatementKind};

use super::phrase::{Speaker, conjuncts, named};
use super::sentence::Sentence;

impl Speaker<'_> {
    /// The conditions that come before anything else, and the rest.
    pub fn conditions_and_effects(&self, block: &Block) -> [Vec<Sentence>; 2] {
        let leading = block.statements.iter().map_while(|statement| match &statement.kind {
            StatementKind::Require { condition, .. } => Some(conjuncts(condition)),
            _ => None,
        });
        let leading = Vec::from_iter(leading);
        let conditions =
            leading.iter().flatten().map(|condition| format!("{}.", self.condition(condition)).into());
        [
            conditions.collect(),
            block.statements[leading.len()..]
                .iter()
                .flat_map(|statement| self.statement(statement))
                .collect(),
        ]
    }

    /// `lead` ends without a colon.
    pub fn block(&self, lead: String, block: &Block) -> Sentence {
        let under = Vec::from_iter(block.statements.iter().flat_map(|statement| self.statement(statement)));
        Sentence::over(lead + if under.is_empty() { ", nothing happens." } else { ":" }, under)
    }

    fn statement(&self, statement: &Statement) -> Vec<Sentence> {
        let text = match &statement.kind {
            StatementKind::If { cases, otherwise } => {
                let cases = cases.iter().enumerate().map(|(position, case)| {
                    self.block(
                        format!(
                            "{} {}",
                            if position == 0 { "If" } else { "Otherwise, if" },
                            self.condition(&case.condition)
                        ),
                        &case.then,
                    )
                });
                return cases
                    .chain(otherwise.iter().map(|block| self.block("Otherwise".into(), block)))
                    .collect();
            }
            StatementKind::Match { subject, arms } => {
                let arms = arms.iter().map(|arm| self.block(self.case(arm, "if it is"), &arm.body));
                return vec![Sentence::over(format!("By {}:", self.operand(subject)), arms.collect())];
            }
            StatementKind::For { binder, over, share, body } => {
                let share = share.as_ref().map(|share| {
                    format!(
                        ", with {} as its share of {} in proportion to {}",
                        named(&share.part),
                        self.operand(&share.amount),
                        self.operand(&share.weight)
                    )
                });
                return vec![self.block(
                    format!("For each {} in turn{}", self.range(binder, over), share.unwrap_or_default()),
                    body,
                )];
            }
            StatementKind::Require { condition, .. } => {
                format!("The whole event is refused unless {}", self.condition(condition))
            }
            StatementKind::Assert(claim) | StatementKind::Assume(claim) => {
                format!("It is claimed that at this point {}", self.condition(claim))
            }
            StatementKind::Ensures(claim) => {
                format!("It is claimed that at the end {}", self.condition(claim))
            }
            StatementKind::Return(value) => format!("The result is {}", self.value(value)),
            StatementKind::Let { name, value } => format!("{} means {}", named(name), self.value(value)),
            StatementKind::Set { variable, value } => {
                format!("{} becomes {}", self.entry(variable), self.value(value))
            }
            StatementKind::Append { value, register } => {
                format!("Enter {} in {}", self.operand(value), named(register))
            }
            StatementKind::Move { amount, from, to } => {
                format!("Pay {} from {} to {}", self.operand(amount), self.purse(from), self.purse(to))
            }
            StatementKind::Debit { amount, from } => {
                format!("Debit {} from {}", self.operand(amount), self.purse(from))
            }
            StatementKind::Credit { amount, to } => {
                format!("Credit {} to {}", self.operand(amount), self.purse(to))
            }
            StatementKind::Take { name, amount, from } => format!(
                "Take {} out of {}, and call it {}",
                self.operand(amount),
                self.purse(from),
                named(name)
            ),
            StatementKind::Split { part, rest, whole, at } => {
                format!(
                    "Divide {} in two: {} is {}, and {} is the rest",
                    named(whole),
                    named(part),
                    self.part(at),
                    named(rest)
                )
            }
            StatementKind::Give { funds, to } => format!("Pay {} to {}", named(funds), self.purse(to)),
            StatementKind::Spend { amount, bucket } => {
                format!("Use up {} of the allowance {}", self.operand(amount), self.entry(bucket))
            }
            StatementKind::Do { action, arguments } => {
                format!("Apply {}{}", named(action), self.arguments_of(action, arguments))
            }
            StatementKind::Carry { old, new } => format!("What was {} goes on as {}", named(old), named(new)),
            StatementKind::Keep(name) => format!("{} keeps what it holds", named(name)),
            StatementKind::Drop(name) => format!("What {} holds is given up", named(name)),
        };
        vec![(text + ".").into()]
    }
}
