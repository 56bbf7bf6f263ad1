//! An expression together with its text. Each way to make one builds both, so that what is proven of the one is
//! true of the other.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Collection, Comparison, Contract, Entry, Expr, ExprKind, Fold, Local, LocalId, Measure, Span,
};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::{show, tokens_of};

/// These bind less tightly than a sum does.
const LOOSE_WORDS: [&str; 13] =
    ["if", "match", "and", "or", "not", "implies", "in", "==", "!=", "<", "<=", ">", ">="];

#[derive(Clone)]
pub struct Phrase {
    pub expression: Expr,
    pub text: String,
    /// The locals that it binds, which come after those of the body that it is for.
    pub binders: Vec<Local>,
}

impl Phrase {
    pub fn new(kind: ExprKind, text: String) -> Self {
        Self { expression: Expr::new(kind, Span::default()), text, binders: Vec::new() }
    }

    pub fn quoted(contract: &Contract, expression: &Expr) -> Self {
        Self {
            expression: expression.clone(),
            text: tokens_of(&contract.source, expression.span),
            binders: Vec::new(),
        }
    }

    pub fn entry(contract: &Contract, entry: &Entry) -> Self {
        let key = entry.key.as_ref().map(|key| format!("[{}]", tokens_of(&contract.source, key.span)));
        Self::new(
            ExprKind::Read(entry.clone()),
            contract[entry.place].heading.name.clone() + &key.unwrap_or_default(),
        )
    }

    pub fn quantity(contract: &Contract, number: &Number, measure: Measure) -> Self {
        Self::new(ExprKind::Literal(Value::Number(number.clone())), show::quantity(contract, number, measure))
    }

    /// It fits any unit.
    pub fn zero() -> Self {
        Self::new(ExprKind::Literal(Value::Number(Number::ZERO)), "0".into())
    }

    /// The words of its text that stand in no bracket.
    fn outer_words(&self) -> impl Iterator<Item = &str> {
        let mut depth = 0;
        self.text.split(' ').filter(move |word| {
            let is_outer = depth == 0;
            depth += word.matches(['(', '[', '{']).count();
            depth -= word.matches([')', ']', '}']).count();
            is_outer
        })
    }

    fn bracketed_if(self, is_needed: bool) -> Self {
        if is_needed { Self { text: format!("({})", self.text), ..self } } else { self }
    }

    /// Fit to stand beside a comparison, or first in a sum.
    fn into_a_side(self) -> Self {
        let is_loose = self.outer_words().any(|word| LOOSE_WORDS.contains(&word));
        self.bracketed_if(is_loose)
    }

    /// Fit to be added or subtracted.
    pub fn into_a_summand(self) -> Self {
        let is_a_sum = self.outer_words().any(|word| ["+", "-"].contains(&word));
        self.bracketed_if(is_a_sum).into_a_side()
    }

    /// Fit to stand anywhere.
    fn into_one_word(self) -> Self {
        let is_several = self.outer_words().nth(1).is_some();
        self.bracketed_if(is_several)
    }

    pub fn plus(self, other: Self, is_subtracted: bool) -> Self {
        let (own, other) = (self.into_a_side(), other.into_a_summand());
        let text = format!("{} {} {}", own.text, if is_subtracted { '-' } else { '+' }, other.text);
        let mut summand = other.expression;
        if is_subtracted {
            summand = Expr::new(ExprKind::Negate(summand.into()), Span::default());
        }
        Self::new(ExprKind::Add(vec![own.expression, summand]), text)
    }

    pub fn is(self, comparison: Comparison, other: Self) -> Self {
        let sign = match comparison {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        };
        let (left, right) = (self.into_a_side(), other.into_a_side());
        let text = format!("{} {sign} {}", left.text, right.text);
        Self::new(ExprKind::Compare(comparison, left.expression.into(), right.expression.into()), text)
    }

    /// Both are comparisons.
    pub fn and(self, other: Self) -> Self {
        Self::new(
            ExprKind::And(vec![self.expression, other.expression]),
            format!("{} and {}", self.text, other.text),
        )
    }

    /// A condition from another declaration, whose locals are `own`, for a body whose locals are `taken`. Each part
    /// that has a `replacement` gives way to it. `None` if what is left could not be written there.
    pub fn transplanted(
        contract: &Contract,
        condition: &Expr,
        [own, taken]: [&[Local]; 2],
        replacement: impl Fn(&Expr) -> Option<Self>,
    ) -> Option<Self> {
        let sides = match &condition.kind {
            ExprKind::Compare(_, left, right) => vec![left.span, right.span],
            _ => Vec::new(),
        };
        let (mut replaced, mut bound, mut fits) = (Vec::<(Span, Self)>::new(), BTreeSet::new(), true);
        condition.visit(&mut |part| match (&part.kind, replacement(part)) {
            _ if replaced.iter().any(|(outer, _)| outer.contains(part.span)) => {}
            (_, Some(new)) if sides.contains(&part.span) => replaced.push((part.span, new.into_a_side())),
            (_, Some(new)) => replaced.push((part.span, new.into_one_word())),
            (ExprKind::Old(_) | ExprKind::CountList(_), _) => fits = false,
            (ExprKind::Local(local) | ExprKind::Field(local, _), _) => fits &= bound.contains(local),
            (ExprKind::Aggregate(aggregate), _) => {
                bound.insert(aggregate.binder);
                fits &= taken.iter().all(|local| local.name != own[aggregate.binder.0].name)
                    && match aggregate.over {
                        Collection::Enum(_) => true,
                        Collection::Ids(_) => aggregate.fold == Fold::Sum,
                        Collection::List(_) => false,
                    };
            }
            _ => {}
        });
        let mut expression = fits.then(|| condition.clone())?;
        expression.renumber_locals(&|local| LocalId(local.0 + taken.len()));
        expression.edit(&mut |part| {
            if let Some((_, new)) = replaced.iter().find(|(span, _)| *span == part.span) {
                *part = Expr { of_enum: part.of_enum, ..new.expression.clone() };
            }
        });
        replaced.sort_by_key(|(span, _)| *span);
        let (mut text, mut from) = (String::new(), condition.span.start);
        for (span, new) in &replaced {
            // What a way out claims is no stretch of the source.
            text.extend([contract.source.get(from..span.start)?, &new.text]);
            from = span.end;
        }
        text += contract.source.get(from..condition.span.end)?;
        Some(Self {
            expression,
            text: tokens_of(&text, Span { start: 0, end: text.len() }),
            binders: own.to_vec(),
        })
    }
}
