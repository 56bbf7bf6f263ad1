//! A lemma in the contract's own names and units: `10 * retention + budget <= 1_200_000 SEK`.
//!
//! No proof rests on this text, but manifests seal it, so its wording is part of the format.

use std::collections::BTreeSet;

use dashu_int::ops::Abs;
use proof_manifest_dsl::contract::{Contract, Domain, KindId, Measure, Rounding, Type};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Inequality, Int, Lemma, Polynomial, Var, variables_of};

use crate::model::definition::Definition;
use crate::model::formula::Formula;
use crate::model::lowered::Lowered;
use crate::model::variable::{Column, Key, Origin, Stored};

/// Derived terms inside derived terms are cut short below this depth, since they can double with each level.
const MOST_DEPTH: usize = 6;

/// A measure, and the step in which the model counts it.
type Scale = (Measure, Number);

const PLAIN: Scale = (Measure::Int, Number::ONE);

#[derive(Clone, Copy)]
struct Speaker<'a> {
    contract: &'a Contract,
    lowered: &'a Lowered,
    turn: usize,
    /// In a loop, the state's variables hold what they held as the step began.
    in_loop: bool,
    depth: usize,
}

impl Lowered {
    pub fn name_in_the_state(&self, contract: &Contract, variable: Var) -> String {
        Speaker { contract, lowered: self, turn: 0, in_loop: false, depth: 0 }.name(variable)
    }

    pub fn describe(&self, contract: &Contract, lemma: &Lemma) -> String {
        let head = lemma.within.and_then(|within| self.loops.get(within));
        let turn = head.map_or(0, |head| head.turn);
        let speaker = Speaker { contract, lowered: self, turn, in_loop: head.is_some(), depth: 0 };
        let literals: Vec<String> = lemma.clause.iter().map(|literal| speaker.inequality(literal)).collect();
        let mut text = if literals.is_empty() { "false".into() } else { literals.join(" or ") };

        let in_state = |variable: Var| match self.variable(turn, variable).origin {
            Origin::Carried(of) => of,
            _ => variable,
        };
        let entries =
            variables_of(&lemma.clause).filter_map(|variable| self.model.entries.get(&in_state(variable)));
        for kind in entries.map(|entry| KindId(entry.kind)).collect::<BTreeSet<_>>() {
            text = format!("all({text} for {} in {})", speaker.binder(kind), contract[kind].heading.name);
        }
        match head {
            Some(head) => format!(
                "in the loop on line {}: {text}",
                contract.source[..head.span.start].matches('\n').count() + 1
            ),
            None => text,
        }
    }
}

impl Speaker<'_> {
    fn origin(&self, variable: Var) -> &Origin {
        &self.lowered.variable(self.turn, variable).origin
    }

    fn binder(&self, kind: KindId) -> String {
        let initial: String =
            self.contract[kind].heading.name.chars().take(1).flat_map(char::to_lowercase).collect();
        let is_taken = self.contract.places.iter().any(|place| place.heading.name == initial);
        if is_taken { format!("each_{initial}") } else { initial }
    }

    /// The type of a variable that holds a value of the contract's own.
    fn type_of(&self, variable: Var) -> Option<&Type> {
        match self.origin(variable) {
            Origin::Stored(Stored::Cell(
                Column::Value(place) | Column::Inflow(place) | Column::Outflow(place),
                _,
            )) => Some(&self.contract[*place].ty),
            Origin::Stored(Stored::Cell(Column::Member(_), _) | Stored::Remembers(..)) => Some(&Type::Bool),
            Origin::Defined(Definition::Indicator(_)) => Some(&Type::Bool),
            Origin::Input { ty, .. } => Some(ty),
            Origin::InHand { like: of, .. } | Origin::Carried(of) => self.type_of(*of),
            _ => None,
        }
    }

    fn scale(&self, variable: Var) -> Scale {
        match (self.type_of(variable), self.origin(variable)) {
            (Some(Type::Number(numeric)), _) => (numeric.measure, numeric.step.clone()),
            (_, Origin::Stored(Stored::Now) | Origin::Defined(Definition::AddMonths { .. })) => {
                (Measure::Date, Number::ONE)
            }
            (_, Origin::Stored(Stored::Total(of, _)) | Origin::ListSum { of, .. } | Origin::Carried(of)) => {
                self.scale(*of)
            }
            (_, Origin::Defined(Definition::Indicator(_) | Definition::Product(..))) => PLAIN,
            (_, Origin::Defined(definition)) if self.depth < MOST_DEPTH => {
                let operands = definition.operands();
                let values =
                    operands.iter().skip(usize::from(matches!(definition, Definition::Choice { .. })));
                self.deeper().principal(values.flat_map(|term| term.variables()))
            }
            _ => PLAIN,
        }
    }

    fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..*self }
    }

    /// The scale in which a sum of these variables is written: a unit if there is one, and the finest of those.
    fn principal(&self, variables: impl Iterator<Item = Var>) -> Scale {
        let rank = |(measure, step): &Scale| match measure {
            Measure::Unit(_) => (0, step.clone()),
            Measure::Int => (2, step.clone()),
            _ => (1, step.clone()),
        };
        variables.map(|variable| self.scale(variable)).min_by_key(rank).unwrap_or(PLAIN)
    }

    fn inequality(&self, inequality: &Inequality) -> String {
        let term = inequality.term();
        if let [(variable, weight)] = term.terms()
            && let Some(text) = self.about_a_choice(*variable, inequality, *weight > Int::ZERO)
        {
            return text;
        }
        let mut scale = self.principal(term.variables());
        let (mut small, mut large) = (Vec::new(), Vec::new());
        let (mut constant, mut dates) = (term.constant().clone(), Int::ZERO);
        for (variable, weight) in term.terms() {
            if self.scale(*variable).0 == Measure::Date {
                dates += weight;
            }
            if *weight > Int::ZERO { &mut large } else { &mut small }.push((*variable, weight.abs()));
        }
        // Dates are counted from the term's first day, unless they cancel or one stands alone.
        let origin =
            self.contract.term.map(|term| term.first).filter(|_| !dates.is_zero() && term.terms().len() > 1);
        constant += dates * origin.unwrap_or(0);
        if scale.0 == Measure::Date && term.terms().len() > 1 {
            scale.0 = Measure::Days;
        }
        let side = |terms: &[(Var, Int)], constant: Int| self.sum(terms, &constant, &scale, origin);
        match (small.is_empty(), large.is_empty()) {
            (true, _) => format!("{} >= {}", side(&large, Int::ZERO), side(&[], -constant)),
            (_, true) => format!("{} <= {}", side(&small, Int::ZERO), side(&[], constant)),
            _ if constant == Int::NEG_ONE => {
                format!("{} < {}", side(&small, Int::ZERO), side(&large, Int::ZERO))
            }
            _ if constant < Int::ZERO => {
                format!("{} <= {}", side(&small, -constant), side(&large, Int::ZERO))
            }
            _ => format!("{} <= {}", side(&small, Int::ZERO), side(&large, constant)),
        }
    }

    /// `accepted`, `not accepted`, or `stage == open or stage == funded`.
    fn about_a_choice(&self, variable: Var, inequality: &Inequality, is_lower_bound: bool) -> Option<String> {
        let name = self.name(variable);
        let holds = |value: usize| {
            let value = Int::from(value);
            inequality.holds(|_| &value)
        };
        match self.type_of(variable)? {
            Type::Bool if holds(0) == holds(1) => Some(holds(0).to_string()),
            Type::Bool if is_lower_bound => Some(name),
            Type::Bool if name.contains(' ') => Some(format!("not ({name})")),
            Type::Bool => Some(format!("not {name}")),
            Type::Enum(id) => {
                let variants = self.contract[*id].variants.iter().enumerate();
                let (within, outside): (Vec<_>, Vec<_>) =
                    variants.partition(|(position, _)| holds(*position));
                let listed: Vec<String> =
                    within.iter().map(|(_, variant)| format!("{name} == {variant}")).collect();
                Some(match outside.as_slice() {
                    [] => "true".into(),
                    _ if within.is_empty() => "false".into(),
                    [(_, only)] if within.len() > 1 => format!("{name} != {only}"),
                    _ => listed.join(" or "),
                })
            }
            _ => None,
        }
    }

    fn sum(&self, terms: &[(Var, Int)], constant: &Int, scale: &Scale, origin: Option<i64>) -> String {
        // The weightier terms come first.
        let mut terms: Vec<_> = terms.iter().collect();
        terms.sort_by_key(|(_, weight)| -weight.abs());
        let products = terms
            .into_iter()
            .map(|(variable, weight)| (weight, self.product(*variable, &weight.abs(), scale, origin)));
        let mut parts: Vec<(&Int, String)> = products.collect();
        if !constant.is_zero() || parts.is_empty() {
            let measure = if scale.0 == Measure::Date && !parts.is_empty() { Measure::Days } else { scale.0 };
            parts.push((
                constant,
                show::quantity(self.contract, &(Number::from(constant.abs()) * &scale.1), measure),
            ));
        }
        let mut text = String::new();
        for (position, (weight, part)) in parts.into_iter().enumerate() {
            text += match (position, *weight < Int::ZERO) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            };
            text += &part;
        }
        text
    }

    /// So many of the variable's steps, each counted as one step of `scale`.
    fn product(&self, variable: Var, weight: &Int, scale: &Scale, origin: Option<i64>) -> String {
        let (measure, step) = self.scale(variable);
        let name = match (self.name(variable), self.type_of(variable), origin) {
            (name, Some(Type::Bool), _) => format!("(if {name} then 1 else 0)"),
            (name, Some(Type::Enum(_)), _) => format!("position({name})"),
            (name, _, Some(origin)) if measure == Measure::Date => {
                format!("({name} - {})", show::date(origin))
            }
            (name, ..) => name,
        };
        let factor = Number::from(weight.clone()) * &scale.1 / step;
        let measure =
            if measure == Measure::Date && scale.0 != Measure::Date { Measure::Days } else { measure };
        let in_scale = || {
            show::quantity(
                self.contract,
                &factor,
                if scale.0 == Measure::Date { Measure::Days } else { scale.0 },
            )
        };
        match measure {
            _ if measure == scale.0 && factor.is_one() => name,
            _ if measure == scale.0 => format!("{} * {name}", show::grouped(&factor, 0)),
            Measure::Int | Measure::Percent => format!("{} * {name}", in_scale()),
            _ => format!("{} per {} * {name}", in_scale(), show::measure(self.contract, measure)),
        }
    }

    fn term(&self, term: &Polynomial, scale: &Scale) -> String {
        self.deeper().sum(term.terms(), term.constant(), scale, None)
    }

    fn name(&self, variable: Var) -> String {
        let today = Self { in_loop: false, ..*self };
        match self.origin(variable) {
            Origin::Stored(_) if self.in_loop && self.is_carried(variable) => {
                format!("old({})", today.name(variable))
            }
            Origin::Stored(stored) => self.stored(*stored, None),
            Origin::Defined(_) if self.depth >= MOST_DEPTH => "…".into(),
            Origin::Defined(definition) => self.definition(definition, &self.scale(variable)),
            Origin::Input { name, .. } | Origin::Identity { name } => name.clone(),
            Origin::InHand { like, identity } => match self.origin(*like) {
                Origin::Stored(stored) => self.stored(*stored, Some(self.name(*identity))),
                _ => self.name(*like),
            },
            Origin::Carried(of) if matches!(self.type_of(*of), Some(Type::List { .. })) => {
                format!("unvisited({})", today.name(*of))
            }
            Origin::Carried(of) => today.name(*of),
            Origin::ListSum { of, unvisited: false, .. } => format!("sum({})", self.name(*of)),
            Origin::ListSum { of, unvisited: true, .. } => format!("unvisited(sum({}))", self.name(*of)),
        }
    }

    fn is_carried(&self, variable: Var) -> bool {
        self.lowered.turns[self.turn]
            .variables
            .iter()
            .any(|own| matches!(own.origin, Origin::Carried(of) if of == variable))
    }

    fn stored(&self, stored: Stored, id: Option<String>) -> String {
        let contract = self.contract;
        match stored {
            Stored::Cell(column, key) => {
                let key_text = |domain: Option<Domain>| match (key, domain) {
                    (Key::Variant(position), Some(domain)) => {
                        Some(show::value(contract, &Value::Variant(position), &domain.ty()))
                    }
                    (Key::Id(kind, _), _) => Some(id.clone().unwrap_or_else(|| self.binder(kind))),
                    _ => None,
                };
                let entry = |place: proof_manifest_dsl::contract::PlaceId| match key_text(contract[place].key)
                {
                    Some(key) => format!("{}[{key}]", contract[place].heading.name),
                    None => contract[place].heading.name.clone(),
                };
                match column {
                    Column::Value(place) => entry(place),
                    Column::Inflow(place) => format!("inflow({})", entry(place)),
                    Column::Outflow(place) => format!("outflow({})", entry(place)),
                    Column::Member(register) => {
                        let register = &contract[register];
                        format!(
                            "{} in {}",
                            key_text(Some(register.members)).unwrap_or_default(),
                            register.heading.name
                        )
                    }
                }
            }
            Stored::Total(of, kind) => self.total(of, kind),
            Stored::Remembers(join, position) => {
                format!(
                    "remembers({}, {})",
                    contract[join].heading.name, contract[contract[join].events[position]].heading.name
                )
            }
            Stored::Now => "now".into(),
            Stored::Turns(timer) => format!("turns({})", contract[timer].heading.name),
            Stored::TurnsToday => "timers_run_today()".into(),
        }
    }

    fn total(&self, of: Var, kind: KindId) -> String {
        if let Origin::Stored(Stored::Cell(Column::Member(register), _)) = self.origin(of) {
            return format!("count({})", self.contract[*register].heading.name);
        }
        let each = Polynomial::from(of).plus(-&self.lowered.model.start[of.0]);
        let each = Self { in_loop: false, ..*self }.term(&each, &self.scale(of));
        format!("sum({each} for {} in {})", self.binder(kind), self.contract[kind].heading.name)
    }

    fn definition(&self, definition: &Definition, scale: &Scale) -> String {
        let term = |term: &Polynomial| self.term(term, scale);
        let counted = |term: &Polynomial| self.term(term, &PLAIN);
        match definition {
            Definition::Indicator(formula) => self.deeper().formula(formula),
            Definition::Choice { condition, then, otherwise } => {
                format!(
                    "(if {} then {} else {})",
                    self.deeper().inequality(condition),
                    term(then),
                    term(otherwise)
                )
            }
            Definition::Max(a, b) => format!("max({}, {})", term(a), term(b)),
            Definition::Min(a, b) => format!("min({}, {})", term(a), term(b)),
            Definition::Round { mode, numerator, denominator } => {
                let function = match mode {
                    Rounding::Down | Rounding::Floor => "round_down",
                    Rounding::Up => "round_up",
                    Rounding::HalfUp => "round_half_up",
                    Rounding::HalfEven => "round_half_even",
                };
                format!("{function}({} / {})", bracketed(term(numerator)), bracketed(counted(denominator)))
            }
            Definition::Product(a, b) => format!("{} * {}", bracketed(counted(a)), bracketed(counted(b))),
            Definition::AddMonths { day, months } => {
                format!("add_months({}, {})", term(day), counted(months))
            }
        }
    }

    fn formula(&self, formula: &Formula) -> String {
        let joined = |parts: &[Formula], word| {
            parts.iter().map(|part| self.formula(part)).collect::<Vec<_>>().join(word)
        };
        match formula {
            Formula::Atom(inequality) => self.inequality(inequality),
            Formula::All(parts) => format!("({})", joined(parts, " and ")),
            Formula::Any(parts) => format!("({})", joined(parts, " or ")),
        }
    }
}

fn bracketed(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}
