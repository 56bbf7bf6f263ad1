//! The one `require` that would fix a violation. Candidates are guessed from the statement to blame, and one is
//! offered only if the prover then proves the obligation, and all that was reachable still is.

use proof_manifest_dsl::contract::{
    Contract, Entry, Expr, ExprKind, Field, Owner, PlaceKind, SiteId, SiteKind, Span, Statement,
    StatementKind, Type,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::{show, tokens_of};

use super::{contains, replaced, trial};
use crate::explanation::{Explanation, Fix};
use crate::report::{Obligation, Report};
use crate::text::Positions;
use crate::verdict::Verdict;

pub fn suggest(report: &Report, broken: &Obligation, explanation: &mut Explanation) {
    let contract = report.contract().checked();
    let Some((goal, (blamed, _))) = broken.goal.zip(explanation.labels.first()) else { return };
    let Some((owner, statement)) = statement_around(contract, *blamed) else { return };
    let guesser = Guesser { contract, statement };
    let mut fixes: Vec<Fix> = match (goal, &statement.kind) {
        (Goal::NoFault(_, site), StatementKind::Assert(check)) if check.site == site => {
            let span = Span { start: statement.span.start, end: statement.span.start + "assert".len() };
            let title =
                "an `assert` is a claim to prove; to refuse such a call, write `require` in its place".into();
            vec![Fix { title, span, text: "require".into() }]
        }
        (Goal::NoFault(_, site), _) => {
            guesser.against_fault(site).into_iter().map(|guard| guesser.before(&guard)).collect()
        }
        _ => guesser.against_breach(goal).into_iter().map(|guard| guesser.before(&guard)).collect(),
    };
    if let (Goal::Holds(_), Some(last)) =
        (goal, contract.body_of(owner).and_then(|body| body.statements.last()))
    {
        fixes.push(Guesser { contract, statement: last }.after(&broken.statement));
    }
    explanation.fix = fixes.into_iter().find(|fix| is_confirmed(report, broken, fix));
    explanation.help = explanation
        .fix
        .as_ref()
        .map(|fix| format!("{}; the prover has confirmed that this fixes it", fix.title));
}

fn is_confirmed(report: &Report, broken: &Obligation, fix: &Fix) -> bool {
    let source = replaced(report.contract().source(), [(fix.span, &*fix.text)]);
    let Some(fixed) = trial(report, report.contract(), &source, "") else { return false };
    let verdict_of =
        |id: &str| fixed.obligations().iter().find(|each| each.id == id).map(|each| each.verdict);
    let is_gone = fix.span.start < fix.span.end && verdict_of(&broken.id).is_none();
    let was_fine =
        |id: &str| report.obligations().iter().all(|each| each.id != id || each.verdict != Verdict::Violated);
    let mut reached =
        report.obligations().iter().filter(|each| each.is_reachability() && each.verdict == Verdict::Proven);
    (is_gone || verdict_of(&broken.id) == Some(Verdict::Proven))
        && reached.all(|each| verdict_of(&each.id) == Some(Verdict::Proven))
        && !fixed.obligations().iter().any(|each| each.verdict == Verdict::Violated && was_fine(&each.id))
}

/// The innermost statement of an event or action. Nothing else may `require`.
fn statement_around(contract: &Contract, span: Span) -> Option<(Owner, &Statement)> {
    let mut owners = contract.owners().filter(|owner| matches!(owner, Owner::Event(_) | Owner::Action(_)));
    let owner = owners.find(|owner| contains(contract.heading_of(*owner).span, span))?;
    let mut innermost = None;
    contract.visit_statements(owner, &mut |each| {
        innermost = Some(each).filter(|each| contains(each.span, span)).or(innermost)
    });
    Some((owner, innermost?))
}

struct Guesser<'c> {
    contract: &'c Contract,
    statement: &'c Statement,
}

impl Guesser<'_> {
    fn tokens(&self, span: Span) -> String {
        tokens_of(&self.contract.source, span)
    }

    /// What stands between this statement and one beside it.
    fn separator(&self) -> String {
        let before =
            self.contract.source[..self.statement.span.start].rsplit('\n').next().unwrap_or_default();
        if before.trim().is_empty() { format!("\n{before}") } else { " ".into() }
    }

    fn insertion(&self, guard: &str, side: &str, at: usize, text: String) -> Fix {
        let line = Positions::new(&self.contract.source).of(at).0;
        Fix {
            title: format!("add `require {guard}` {side} the statement on line {line}"),
            span: Span { start: at, end: at },
            text,
        }
    }

    fn before(&self, guard: &str) -> Fix {
        self.insertion(
            guard,
            "before",
            self.statement.span.start,
            format!("require {guard}{}", self.separator()),
        )
    }

    fn after(&self, guard: &str) -> Fix {
        self.insertion(
            guard,
            "after",
            self.statement.span.end,
            format!("{}require {guard}", self.separator()),
        )
    }

    /// As an operand.
    fn operand(&self, expression: &Expr) -> String {
        let text = self.tokens(expression.span);
        let is_loose =
            matches!(expression.kind, ExprKind::Add(_) | ExprKind::If { .. }) && !text.starts_with('(');
        if is_loose { format!("({text})") } else { text }
    }

    fn entry(&self, entry: &Entry) -> String {
        let key = entry.key.as_ref().map(|key| format!("[{}]", self.tokens(key.span)));
        self.contract[entry.place].heading.name.clone() + &key.unwrap_or_default()
    }

    /// Each entry that the statement writes, with the sign and amount that it gains.
    fn legs(&self) -> Vec<(&Entry, char, String)> {
        use StatementKind::*;
        match &self.statement.kind {
            Move { amount, from, to, .. } => {
                vec![(from, '-', self.operand(amount)), (to, '+', self.operand(amount))]
            }
            Debit { amount, from, .. } | Take { amount, from, .. } | Spend { amount, bucket: from, .. } => {
                vec![(from, '-', self.operand(amount))]
            }
            Credit { amount, to, .. } => vec![(to, '+', self.operand(amount))],
            Give { to, .. } => vec![(
                to,
                '+',
                format!(
                    "amount_of({})",
                    self.tokens(self.statement.span).split(' ').nth(1).unwrap_or_default()
                ),
            )],
            _ => Vec::new(),
        }
    }

    fn against_breach(&self, goal: Goal) -> Vec<String> {
        let contract = self.contract;
        let legs = self.legs();
        let guards =
            legs.iter().filter_map(|(entry, sign, amount)| match (goal, sign, &contract[entry.place]) {
                (Goal::Floor(place), '-', _) if place == entry.place => {
                    Some(format!("{amount} <= {}", self.entry(entry)))
                }
                (Goal::Capacity(place), '+', pool) if place == entry.place => {
                    let PlaceKind::Pool { capacity: Some(capacity), .. } = &pool.kind else { return None };
                    let capacity = show::value(
                        contract,
                        &proof_manifest_dsl::value::Value::Number(capacity.clone()),
                        &pool.ty,
                    );
                    Some(format!("{} + {amount} <= {capacity}", self.entry(entry)))
                }
                _ => None,
            });
        match goal {
            Goal::RegisterCapacity(register) => {
                let (name, capacity) = (&contract[register].heading.name, &contract[register].capacity);
                capacity
                    .iter()
                    .map(|capacity| format!("count({name}) < {}", show::grouped(&capacity.clone().into(), 0)))
                    .collect()
            }
            // With a literal in the variable's place, a guard would read `true implies …`.
            Goal::Holds(_) if self.sets_a_literal() => Vec::new(),
            Goal::Holds(promise) => vec![self.as_after_the_statement(&contract[promise].condition)],
            _ => guards.collect(),
        }
    }

    fn sets_a_literal(&self) -> bool {
        let StatementKind::Set { value, .. } = &self.statement.kind else { return false };
        matches!(value.kind, ExprKind::Literal(_))
    }

    /// The condition, with each entry that the statement writes replaced by its next value.
    fn as_after_the_statement(&self, condition: &Expr) -> String {
        let mut next: Vec<(String, String)> = self
            .legs()
            .into_iter()
            .map(|(entry, sign, amount)| {
                (self.entry(entry), format!("{} {sign} {amount}", self.entry(entry)))
            })
            .collect();
        if let StatementKind::Set { variable, value, .. } = &self.statement.kind {
            next.push((self.entry(variable), self.tokens(value.span)));
        }
        let sides = if let ExprKind::Compare(_, left, right) = &condition.kind {
            vec![left.span, right.span]
        } else {
            Vec::new()
        };
        self.substituted(condition, |part| {
            let ExprKind::Read(entry) = &part.kind else { return None };
            let (_, value) = next.iter().find(|(written, _)| *written == self.entry(entry))?;
            let is_one_word = !value.contains(' ');
            Some(if is_one_word || sides.contains(&part.span) { value.clone() } else { format!("({value})") })
        })
    }

    fn substituted(&self, expression: &Expr, replacement: impl Fn(&Expr) -> Option<String>) -> String {
        let (whole, mut edits) = (expression.span, Vec::<(Span, String)>::new());
        expression.visit(&mut |part| {
            let span = Span { start: part.span.start - whole.start, end: part.span.end - whole.start };
            if !edits.iter().any(|(outer, _)| contains(*outer, span)) {
                edits.extend(replacement(part).map(|text| (span, text)));
            }
        });
        let text = replaced(
            &self.contract.source[whole.start..whole.end],
            edits.iter().map(|(span, text)| (*span, &**text)),
        );
        tokens_of(&text, Span { start: 0, end: text.len() })
    }

    fn within(&self, value: &Expr, ty: &Type) -> Vec<String> {
        let Type::Number(numeric) = ty else { return Vec::new() };
        let ends = [("<=", &numeric.high), (">=", &numeric.low)].into_iter();
        let bound = |(relation, end): (&str, &Option<_>)| {
            Some(format!(
                "{} {relation} {}",
                self.tokens(value.span),
                show::quantity(self.contract, end.as_ref()?, numeric.measure)
            ))
        };
        let mut guards: Vec<String> = ends.filter_map(bound).collect();
        guards.extend((guards.len() == 2).then(|| guards.join(" and ")));
        guards
    }

    fn against_fault(&self, site: SiteId) -> Vec<String> {
        let (contract, own) = (self.contract, self.statement.expressions());
        let mut guards = match (contract[site].kind, &self.statement.kind, own.first()) {
            (SiteKind::NegativeAmount, _, Some(amount)) => vec![match &amount.kind {
                ExprKind::Add(terms)
                    if let [first, Expr { kind: ExprKind::Negate(second), .. }] = &terms[..] =>
                {
                    format!("{} >= {}", self.tokens(first.span), self.tokens(second.span))
                }
                _ => format!("{} >= 0", self.operand(amount)),
            }],
            (SiteKind::Split, _, Some(at)) => {
                let statement = self.tokens(self.statement.span);
                let whole =
                    statement.split(' ').skip_while(|word| *word != "split").nth(1).unwrap_or_default();
                vec![
                    format!("{} <= amount_of({whole})", self.operand(at)),
                    format!("{} >= 0", self.operand(at)),
                ]
            }
            (SiteKind::VariableRange, StatementKind::Set { variable, value, .. }, _) => {
                self.within(value, &contract[variable.place].ty)
            }
            _ => Vec::new(),
        };
        let mut calls = Vec::new();
        if let StatementKind::Do { action, arguments } = &self.statement.kind {
            calls.push((Owner::Action(*action), &contract[*action].parameters, arguments));
        }
        for expression in own {
            expression.visit(&mut |part| match &part.kind {
                ExprKind::Divide { divisor, site: Some(own), .. } if *own == site => {
                    guards.push(format!("{} != 0", self.operand(divisor)))
                }
                ExprKind::Call { function, arguments } => {
                    calls.push((Owner::Function(*function), &contract[*function].parameters, arguments))
                }
                _ => {}
            });
        }
        for (callee, parameters, arguments) in calls {
            for (Field { ty, .. }, argument) in
                parameters.iter().zip(arguments).filter(|(_, argument)| argument.site == Some(site))
            {
                guards.extend(self.within(&argument.value, ty));
            }
            contract.visit_statements(callee, &mut |inner| match &inner.kind {
                StatementKind::Assert(check) if check.site == site => {
                    guards.push(self.substituted(&check.condition, |part| {
                        let ExprKind::Local(local) = part.kind else { return None };
                        Some(self.operand(&arguments.get(local.0)?.value))
                    }))
                }
                _ => {}
            });
        }
        guards
    }
}
