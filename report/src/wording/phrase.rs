//! An expression in words. Whatever could be grouped in two ways stands in brackets.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::calendar::{Day, date_of};
use proof_manifest_dsl::contract::{
    Comparison, Constant, Contract, Measure, Ownership, PlaceKind, Span, Type,
};
use proof_manifest_dsl::syntax::tree::{Aggregate, Arm, Expr, ExprKind, Name, Operator, Over, Place};
use proof_manifest_dsl::text::{excerpt, listed};
use proof_manifest_dsl::value::Value;
use proof_manifest_dsl::{contract, show};

/// Each built-in function that is no fold, with `{0}` and so on for its arguments.
const BUILT_IN: [(&str, &str); 33] = [
    ("round_down", "{0} rounded down"),
    ("round_up", "{0} rounded up"),
    ("round_half_up", "{0} rounded to the nearest, with halves up"),
    ("round_half_even", "{0} rounded to the nearest, with halves to even"),
    ("floor", "{0} rounded to the step at or below it"),
    ("abs", "{0} without its sign"),
    ("pow", "{0} to the power of {1}"),
    ("annuity", "the level payment that repays {0} at {1} a period over {2} periods"),
    ("graduated", "the sum of each part of {0} at the rate of its band in {1}"),
    ("year", "the year of {0}"),
    ("month", "the number of the month of {0}"),
    ("day", "the day of the month of {0}"),
    ("weekday", "the weekday of {0}"),
    ("start_of_month", "the first day of the month of {0}"),
    ("end_of_month", "the last day of the month of {0}"),
    ("end_of_quarter", "the last day of the quarter of {0}"),
    ("end_of_year", "the last day of the year of {0}"),
    ("add_months", "the day {1} months after {0}"),
    ("weeks_between", "the whole weeks from {0} to {1}"),
    ("months_between", "the whole months from {0} to {1}"),
    ("quarters_between", "the whole quarters from {0} to {1}"),
    ("years_between", "the whole years from {0} to {1}"),
    ("years_actual_360", "the years from {0} to {1} by Actual/360"),
    ("years_actual_365", "the years from {0} to {1} by Actual/365"),
    ("years_actual_actual", "the years from {0} to {1} by Actual/Actual"),
    ("years_30e_360", "the years from {0} to {1} by 30E/360"),
    ("is_business_day", "{0} is a business day in {1}"),
    ("add_business_days", "the day {1} business days after {0} in {2}"),
    ("business_days_between", "the business days after {0} up to {1} in {2}"),
    ("following", "{0} or else the next business day in {1}"),
    ("preceding", "{0} or else the last business day before it in {1}"),
    (
        "modified_following",
        "{0} or else the next business day in {1}, or the last before it if that is in another month",
    ),
    (
        "modified_preceding",
        "{0} or else the last business day before it in {1}, or the next if that is in another month",
    ),
];

pub fn named(name: &Name) -> String {
    format!("`{}`", name.text)
}

pub fn either(names: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(names).join(" or ")
}

/// `1 April 2028`.
pub fn long_date(day: Day) -> String {
    date_of(day).map_or_else(|| show::date(day), |date| date.strftime("%-d %B %Y").to_string())
}

/// With its digits in threes, however the drafter grouped them.
pub fn digits(written: &str) -> String {
    let bare = written.replace('_', "");
    let zeros = bare.len() - bare.trim_start_matches('0').len();
    let is_all_of_the_whole = bare[zeros..].is_empty() || bare[zeros..].starts_with('.');
    show::with_thousands(&bare[zeros - usize::from(is_all_of_the_whole).min(zeros)..], '_')
}

/// How tightly some words hold together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Hold {
    Word,
    Arithmetic,
    /// It has an `and`, an `if` or a comma of its own.
    Loose,
}

pub struct Speaker<'c> {
    pub contract: &'c Contract,
    constants: BTreeMap<&'c str, &'c Constant>,
    places: BTreeMap<&'c str, &'c contract::Place>,
    /// The parameters of each action.
    actions: BTreeMap<&'c str, &'c [contract::Field]>,
    functions: BTreeSet<&'c str>,
}

impl<'c> Speaker<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        Self {
            contract,
            constants: contract.constants.iter().map(|each| (&*each.heading.name, each)).collect(),
            places: contract.places.iter().map(|each| (&*each.heading.name, each)).collect(),
            actions: contract
                .actions
                .iter()
                .map(|each| (&*each.heading.name, &each.parameters[..]))
                .collect(),
            functions: contract.functions.iter().map(|each| &*each.heading.name).collect(),
        }
    }

    fn text(&self, span: Span) -> &str {
        self.contract.source.get(span.start..span.end).unwrap_or_default()
    }

    /// What a constant comes to.
    pub fn constant(&self, name: &str) -> Option<String> {
        let Constant { value, ty, .. } = self.constants.get(name)?;
        Some(match (value, ty) {
            (Value::Number(_), Some(Type::Number(numeric))) if numeric.measure == Measure::Date => {
                long_date(value.as_day()?)
            }
            (Value::Bool(truth), _) => if *truth { "yes" } else { "no" }.into(),
            (Value::Variant(_), Some(ty)) => format!("`{}`", show::value(self.contract, value, ty)),
            _ => excerpt(&show::value(self.contract, value, ty.as_ref().unwrap_or(&Type::Bool))).into(),
        })
    }

    pub fn value(&self, expression: &Expr) -> String {
        self.held(expression).0
    }

    /// In brackets, unless it is as good as one word.
    pub fn operand(&self, expression: &Expr) -> String {
        self.within(expression, Hold::Word)
    }

    /// In brackets if it has an `and`, an `if` or a comma.
    pub fn part(&self, expression: &Expr) -> String {
        self.within(expression, Hold::Arithmetic)
    }

    fn within(&self, expression: &Expr, loosest: Hold) -> String {
        let (words, hold) = self.held(expression);
        if hold > loosest { format!("({words})") } else { words }
    }

    /// A name with its keys.
    pub fn entry(&self, place: &Place) -> String {
        let keys = place.keys.iter().map(|key| match &key.without_parentheses().kind {
            ExprKind::Place(inner) if !inner.keys.is_empty() => format!("({})", self.value(key)),
            _ => self.operand(key),
        });
        named(&place.name) + &keys.map(|key| format!(" for {key}")).collect::<String>()
    }

    /// The same, with its owner.
    pub fn purse(&self, place: &Place) -> String {
        match self.places.get(&*place.name.text).and_then(|place| place.owner) {
            Some(Ownership::Party(party)) => {
                format!("{} (owned by `{}`)", self.entry(place), self.contract.parties[party].heading.name)
            }
            _ => self.entry(place),
        }
    }

    fn reading(&self, place: &Place) -> String {
        match (&*place.name.text, self.places.get(&*place.name.text).map(|place| &place.kind)) {
            ("now", _) => "the current date".into(),
            ("sender", _) => "the sender".into(),
            (_, Some(PlaceKind::Account | PlaceKind::Pool { .. })) => {
                format!("the balance of {}", self.entry(place))
            }
            (_, Some(PlaceKind::Bucket { .. })) => format!("what is left of {}", self.entry(place)),
            (name, _) => {
                self.entry(place)
                    + &self.constant(name).map(|value| format!(" [itself {value}]")).unwrap_or_default()
            }
        }
    }

    fn held(&self, expression: &Expr) -> (String, Hold) {
        let word = |words| (words, Hold::Word);
        match &expression.kind {
            ExprKind::Number(number, Some(unit)) if (*number, &*unit.text) == ("1", "days") => {
                word("1 day".into())
            }
            ExprKind::Number(number, unit) => word(
                digits(number) + &unit.as_ref().map(|unit| format!(" {}", unit.text)).unwrap_or_default(),
            ),
            ExprKind::Percent(number) => word(digits(number) + "%"),
            ExprKind::Price(price) => word(format!(
                "{} {} per {}",
                digits(price.digits),
                price.unit.text,
                if price.per.text == "days" { "day" } else { &price.per.text }
            )),
            ExprKind::Date(day) => word(long_date(*day)),
            ExprKind::Bool(truth) => word(if *truth { "yes" } else { "no" }.into()),
            ExprKind::Text(text) => word(format!("“{}”", text.replace('`', "'"))),
            ExprKind::Place(place) => word(self.reading(place)),
            ExprKind::Parenthesised(inner) => self.held(inner),
            ExprKind::Negate(inner) => (format!("minus {}", self.operand(inner)), Hold::Arithmetic),
            ExprKind::Chain(first, rest) if !is_logic(expression) => {
                (self.arithmetic(first, rest), Hold::Arithmetic)
            }
            ExprKind::If { cases, otherwise } => {
                let cases = cases.iter().map(|case| {
                    format!(
                        "{} if {}; otherwise ",
                        self.part(&case.then),
                        self.inner_condition(&case.condition)
                    )
                });
                (cases.collect::<String>() + &self.part(otherwise), Hold::Loose)
            }
            ExprKind::Match { subject, arms } => {
                let arms =
                    arms.iter().map(|arm| format!("{} {}", self.part(&arm.body), self.case(arm, "if it is")));
                (format!("by {}: {}", self.operand(subject), Vec::from_iter(arms).join("; ")), Hold::Loose)
            }
            ExprKind::Rows(rows) => {
                let rows = rows.iter().map(|row| match &row.band {
                    Some((Comparison::Less, end)) => {
                        format!("{} below {}", self.part(&row.arm.body), self.operand(end))
                    }
                    Some((_, end)) => {
                        format!("{} up to and including {}", self.part(&row.arm.body), self.operand(end))
                    }
                    None => format!("{} {}", self.part(&row.arm.body), self.case(&row.arm, "for")),
                });
                (Vec::from_iter(rows).join("; "), Hold::Loose)
            }
            ExprKind::Call { function, arguments } => self.call(function, arguments),
            ExprKind::Aggregate(fold) if !is_logic(expression) => (self.fold(fold), Hold::Loose),
            _ => (format!("whether {}", self.condition(expression)), Hold::Loose),
        }
    }

    pub fn case<T>(&self, arm: &Arm<T>, lead: &str) -> String {
        if arm.variants.is_empty() {
            "otherwise".into()
        } else {
            format!("{lead} {}", either(arm.variants.iter().map(named)))
        }
    }

    /// It is worked out from left to right.
    fn arithmetic(&self, first: &Expr, rest: &[(Operator, Expr)]) -> String {
        let (mut words, mut last) = (self.operand(first), first);
        for (position, (operator, operand)) in rest.iter().enumerate() {
            let is_a_share = matches!(last.kind, ExprKind::Percent(_))
                || self.text(Span { start: last.span.end, end: operand.span.start }).trim() == "of";
            let joint = match operator {
                Operator::Plus => "plus",
                Operator::Minus => "less",
                Operator::Over => "divided by",
                _ if is_a_share && position == 0 => "of",
                _ => "times",
            };
            words += &format!("{} {joint} {}", if position > 0 { "," } else { "" }, self.operand(operand));
            last = operand;
        }
        words
    }

    /// `with `a` as 1 and `b` as 2`.
    pub fn arguments_of(&self, action: &Name, arguments: &[Expr]) -> String {
        let parameters = self.actions.get(&*action.text).copied().unwrap_or_default();
        let each = parameters
            .iter()
            .zip(arguments)
            .map(|(parameter, argument)| format!("{} as `{}`", self.part(argument), parameter.name));
        Some(listed(each))
            .filter(|given| !given.is_empty())
            .map(|given| format!(", with {given}"))
            .unwrap_or_default()
    }

    fn call(&self, function: &Name, arguments: &[Expr]) -> (String, Hold) {
        let all = || Vec::from_iter(arguments.iter().map(|argument| self.operand(argument)));
        let bare = |argument: &Expr| {
            if let ExprKind::Place(place) = &argument.without_parentheses().kind {
                self.entry(place)
            } else {
                self.operand(argument)
            }
        };
        let name = if self.functions.contains(&*function.text) { "" } else { &*function.text };
        match (name, arguments) {
            (_, []) => (named(function), Hold::Word),
            ("amount_of", [funds]) => (bare(funds), Hold::Word),
            ("count", [items]) => (format!("the count of {}", bare(items)), Hold::Word),
            ("inflow", [place]) => (format!("all that was ever paid into {}", bare(place)), Hold::Word),
            ("outflow", [place]) => (format!("all that was ever paid out of {}", bare(place)), Hold::Word),
            ("old", [inner]) => {
                (format!("{} as it was before the step", self.operand(inner)), Hold::Arithmetic)
            }
            ("min" | "max", _) => {
                let which = [["least", "greatest"], ["lesser", "greater"]][usize::from(arguments.len() == 2)]
                    [usize::from(name == "max")];
                (format!("the {which} of {}", listed(all())), Hold::Loose)
            }
            _ => match BUILT_IN.iter().find(|(each, _)| *each == name) {
                Some((_, words)) => {
                    let all = all();
                    let filled =
                        all.iter().enumerate().fold((*words).to_owned(), |words, (position, argument)| {
                            words.replace(&format!("{{{position}}}"), argument)
                        });
                    let step = all
                        .get(1)
                        .filter(|_| !words.contains("{1}"))
                        .map(|step| format!(", in steps of {step}"));
                    (filled + &step.unwrap_or_default(), Hold::Loose)
                }
                None => (
                    format!("{} for {}", named(function), listed(all())),
                    if arguments.len() > 1 { Hold::Loose } else { Hold::Arithmetic },
                ),
            },
        }
    }

    /// `` `line` in `lines` ``.
    pub fn range(&self, binder: &Name, over: &Over) -> String {
        match over {
            Over::Named(name) => format!("{} in {}", named(binder), named(name)),
            Over::Range(ends) => {
                format!("{} from {} to {}", named(binder), self.operand(&ends[0]), self.operand(&ends[1]))
            }
        }
    }

    fn elements(&self, Aggregate { binder, over, filter, .. }: &Aggregate) -> String {
        self.range(binder, over)
            + &filter
                .as_ref()
                .map(|filter| format!(" for which {}", self.inner_condition(filter)))
                .unwrap_or_default()
    }

    fn fold(&self, fold: &Aggregate) -> String {
        let what = match &*fold.function.text {
            "sum" => "the sum",
            "min" => "the least",
            "max" => "the greatest",
            "product" => "the product",
            _ => "the annuity factor",
        };
        format!("{what}, over each {}, of {}", self.elements(fold), self.operand(&fold.body))
    }

    fn is_a_date(&self, expression: &Expr) -> bool {
        let is_one = |ty: &Type| matches!(ty, Type::Number(numeric) if numeric.measure == Measure::Date);
        match &expression.without_parentheses().kind {
            ExprKind::Date(_) => true,
            ExprKind::Place(Place { name, .. }) => {
                name.text == "now"
                    || self.places.get(&*name.text).is_some_and(|place| is_one(&place.ty))
                    || self
                        .constants
                        .get(&*name.text)
                        .is_some_and(|constant| constant.ty.as_ref().is_some_and(is_one))
            }
            _ => false,
        }
    }

    /// In brackets if it joins other conditions.
    pub fn inner_condition(&self, expression: &Expr) -> String {
        let joins = matches!(
            expression.without_parentheses().kind,
            ExprKind::Chain(..) | ExprKind::Implies(..) | ExprKind::Aggregate(_)
        );
        if joins { format!("({})", self.condition(expression)) } else { self.condition(expression) }
    }

    pub fn condition(&self, expression: &Expr) -> String {
        let is = |negated: &bool| if *negated { "is not" } else { "is" };
        match &expression.kind {
            ExprKind::Parenthesised(inner) => self.condition(inner),
            ExprKind::Chain(first, rest) => {
                let others = rest.iter().map(|(operator, part)| {
                    format!(
                        ", {} {}",
                        if *operator == Operator::And { "and" } else { "or" },
                        self.inner_condition(part)
                    )
                });
                self.inner_condition(first) + &others.collect::<String>()
            }
            ExprKind::Implies(premise, conclusion) => {
                format!("if {}, then {}", self.inner_condition(premise), self.inner_condition(conclusion))
            }
            ExprKind::Not(inner) => match &inner.without_parentheses().kind {
                ExprKind::Place(_) => format!("{} is false", self.operand(inner)),
                _ => format!("it is not so that ({})", self.condition(inner)),
            },
            ExprKind::Compare(comparison, left, right) => {
                let [of_numbers, of_dates] = match comparison {
                    Comparison::Equal => ["is"; 2],
                    Comparison::NotEqual => ["is not"; 2],
                    Comparison::Less => ["is less than", "is before"],
                    Comparison::AtMost => ["is at most", "is on or before"],
                    Comparison::Greater => ["is more than", "is after"],
                    Comparison::AtLeast => ["is at least", "is on or after"],
                };
                let verb = if self.is_a_date(left) || self.is_a_date(right) { of_dates } else { of_numbers };
                format!("{} {verb} {}", self.part(left), self.part(right))
            }
            ExprKind::Member { value, register, negated } => {
                format!("{} {} in {}", self.operand(value), is(negated), named(register))
            }
            ExprKind::Among { value, variants, negated } => {
                format!(
                    "{} {} one of ({})",
                    self.operand(value),
                    is(negated),
                    Vec::from_iter(variants.iter().map(named)).join(", ")
                )
            }
            ExprKind::Aggregate(fold) => {
                format!(
                    "for {} {}, {}",
                    if fold.function.text == "all" { "each" } else { "at least one" },
                    self.elements(fold),
                    self.inner_condition(&fold.body)
                )
            }
            ExprKind::Call { function, .. }
                if function.text == "is_business_day" && !self.functions.contains("is_business_day") =>
            {
                self.value(expression)
            }
            ExprKind::Bool(truth) => if *truth { "(always so)" } else { "(never so)" }.into(),
            _ => format!("{} is true", self.operand(expression)),
        }
    }
}

fn is_logic(expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::Chain(_, rest) => {
            rest.iter().any(|(operator, _)| matches!(operator, Operator::And | Operator::Or))
        }
        ExprKind::Aggregate(fold) => matches!(&*fold.function.text, "all" | "any"),
        _ => false,
    }
}

/// The parts that must all hold.
pub fn conjuncts<'e, 'a>(expression: &'e Expr<'a>) -> Vec<&'e Expr<'a>> {
    match &expression.without_parentheses().kind {
        ExprKind::Chain(first, rest) if rest.iter().all(|(operator, _)| *operator == Operator::And) => {
            [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)).collect()
        }
        _ => vec![expression],
    }
}

#[cfg(test)]
mod tests {
    use proof_manifest_dsl::BUILT_IN_FUNCTIONS;

    use super::*;

    #[test]
    fn each_built_in_function_has_its_words() {
        let apart = [
            "amount_of",
            "count",
            "inflow",
            "outflow",
            "old",
            "min",
            "max",
            "sum",
            "all",
            "any",
            "product",
            "annuity_factor",
        ];
        for (name, ..) in BUILT_IN_FUNCTIONS {
            assert!(apart.contains(&name) || BUILT_IN.iter().any(|(each, _)| *each == name), "{name}");
        }
    }

    #[test]
    fn a_drafters_grouping_of_digits_does_not_reach_the_reader() {
        assert_eq!(
            ["1_00_00", "007", "0", "0.050", "00.5", "1000.0005"].map(digits),
            ["10_000", "7", "0", "0.050", "0.5", "1_000.0005"]
        );
    }
}
