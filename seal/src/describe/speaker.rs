//! Terms and clauses of the model, in the language's syntax.

use dashu_int::ops::Abs;
use proof_manifest_dsl::contract::{Contract, Domain, KindId, Measure, Numeric, PlaceId, Rounding, Type};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};
use proof_manifest_model::{Column, Definition, Formula, Key, Origin, StatePart, Translation, Work};

use super::dimension::{Dimension, PLAIN, Scale};

/// Derived terms inside derived terms are cut short below this depth, since they can double with each level.
pub(super) const MOST_DEPTH: usize = 6;

/// A lemma that takes more than this to spell out is left out altogether.
pub(super) const MOST_WORK: usize = 100_000;

pub(super) const LEFT_OUT: &str = "…";

/// What a description may say, though a contract cannot.
pub(super) const NOT_IN_THE_LANGUAGE: [&str; 8] = [
    "is_waiting(",
    "position(",
    "remembers(",
    "turns(",
    "timers_run_today(",
    "month_of(",
    "add_months(1970-01-01",
    LEFT_OUT,
];

#[derive(Clone, Copy)]
pub(super) struct Speaker<'a> {
    pub(super) contract: &'a Contract,
    pub(super) translation: &'a Translation,
    pub(super) turn: usize,
    /// In a loop, the state's variables hold what they held as the step began.
    pub(super) in_loop: bool,
    /// A sum over ids, inside a claim about each id, needs another name for its own.
    pub(super) is_of_each_id: bool,
    pub(super) in_sum: bool,
    pub(super) depth: usize,
    pub(super) work: &'a Work,
}

impl<'a> Speaker<'a> {
    pub(super) fn new(contract: &'a Contract, translation: &'a Translation, work: &'a Work) -> Self {
        Self {
            contract,
            translation,
            turn: 0,
            in_loop: false,
            is_of_each_id: false,
            in_sum: false,
            depth: 0,
            work,
        }
    }

    pub(super) fn origin(&self, variable: Var) -> &Origin {
        &self.translation.variable(self.turn, variable).origin
    }

    pub(super) fn binder(&self, kind: KindId) -> String {
        let initial: String =
            self.contract[kind].heading.name.chars().take(1).flat_map(char::to_lowercase).collect();
        let name = if self.is_of_each_id && self.in_sum { format!("other_{initial}") } else { initial };
        let places = self.contract.places.iter().map(|place| &place.heading);
        let mut headings = places.chain(self.contract.parties.iter().map(|party| &party.heading));
        if headings.any(|heading| heading.name == name) { format!("each_{name}") } else { name }
    }

    /// The type of a variable that holds a value of the contract's own.
    pub(super) fn type_of(&self, variable: Var) -> Option<&Type> {
        match self.origin(variable) {
            Origin::Stored(StatePart::Cell(
                Column::Value(place) | Column::Inflow(place) | Column::Outflow(place),
                _,
            )) => Some(&self.contract[*place].ty),
            Origin::Stored(
                StatePart::Cell(Column::Member(_) | Column::Waiting(_), _) | StatePart::Remembers(..),
            ) => Some(&Type::Bool),
            Origin::Defined(Definition::Indicator(_)) => Some(&Type::Bool),
            Origin::Input { ty, .. } => Some(ty),
            Origin::ReceivedEntry { like: of, .. } | Origin::Carried(of) => self.type_of(*of),
            _ => None,
        }
    }

    pub(super) fn scale(&self, variable: Var) -> Scale {
        match (self.type_of(variable), self.origin(variable)) {
            (Some(Type::Number(numeric)), _) => (numeric.measure, numeric.step.clone()),
            (_, Origin::Stored(StatePart::Now) | Origin::Defined(Definition::FirstDay(_))) => {
                (Measure::Date, Number::ONE)
            }
            (_, Origin::Stored(StatePart::Total(of, _)) | Origin::Carried(of)) => self.scale(*of),
            (_, Origin::ListSum { of, .. }) => self.principal(of.iter().copied()),
            (_, Origin::Defined(Definition::Indicator(_) | Definition::MonthOf(_))) => PLAIN,
            (_, Origin::Defined(definition)) if self.looks_into(definition) => {
                let operands = definition.operands();
                let values =
                    operands.iter().skip(usize::from(matches!(definition, Definition::Choice { .. })));
                self.deeper().principal(values.flat_map(|term| term.variables()))
            }
            _ => PLAIN,
        }
    }

    pub(super) fn looks_into(&self, definition: &Definition) -> bool {
        self.depth < MOST_DEPTH && self.work.spend(0) && self.work.spend(definition.variables().count())
    }

    pub(super) fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..*self }
    }

    /// The scale in which a sum of these variables is written: a unit if there is one, and the finest of those.
    pub(super) fn principal(&self, variables: impl Iterator<Item = Var>) -> Scale {
        let rank = |(measure, step): &Scale| match measure {
            Measure::Unit(_) => (0, step.clone()),
            Measure::Int => (2, step.clone()),
            _ => (1, step.clone()),
        };
        variables.map(|variable| self.scale(variable)).min_by_key(rank).unwrap_or(PLAIN)
    }

    pub(super) fn inequality(&self, inequality: &Inequality) -> String {
        let term = inequality.term();
        if !term.products().is_empty() {
            return self.with_products(term);
        }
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
    pub(super) fn about_a_choice(
        &self,
        variable: Var,
        inequality: &Inequality,
        is_lower_bound: bool,
    ) -> Option<String> {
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
            Type::Enum(id) if self.work.spend(self.contract[*id].variants.len()) => {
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

    pub(super) fn sum(
        &self,
        terms: &[(Var, Int)],
        constant: &Int,
        scale: &Scale,
        origin: Option<i64>,
    ) -> String {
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

    /// A date counts from `origin`, if there is one.
    pub(super) fn as_a_number(&self, variable: Var, origin: Option<i64>) -> String {
        match (self.name(variable), self.type_of(variable), origin) {
            (name, Some(Type::Bool), _) => format!("(if {name} then 1 else 0)"),
            (name, Some(Type::Enum(_)), _) => format!("position({name})"),
            (name, _, Some(origin)) if self.scale(variable).0 == Measure::Date => {
                format!("({name} - {})", show::date(origin))
            }
            (name, ..) => name,
        }
    }

    /// So many of the variable's steps, each counted as one step of `scale`.
    pub(super) fn product(&self, variable: Var, weight: &Int, scale: &Scale, origin: Option<i64>) -> String {
        let (measure, step) = self.scale(variable);
        let name = self.as_a_number(variable, origin);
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
            // Only one unit can stand on each side of `per`.
            Measure::Price(..) => self.monomial(&[variable], weight.clone(), &Dimension::of(scale)),
            _ if !matches!(scale.0, Measure::Unit(_)) && self.scale(variable).0 != Measure::Date => {
                self.monomial(&[variable], weight.clone(), &Dimension::of(scale))
            }
            _ => format!("{} per {} * {name}", in_scale(), show::measure(self.contract, measure)),
        }
    }

    pub(super) fn term(&self, term: &Polynomial, scale: &Scale) -> String {
        match term.products() {
            [] => self.deeper().sum(term.terms(), term.constant(), scale, None),
            _ => self.deeper().polynomial(term, &Dimension::of(scale)),
        }
    }

    pub(super) fn name(&self, variable: Var) -> String {
        let today = Self { in_loop: false, ..*self };
        match self.origin(variable) {
            Origin::Stored(_) if self.in_loop && self.is_carried(variable) => {
                format!("old({})", today.name(variable))
            }
            Origin::Stored(stored) => self.stored(*stored, None),
            Origin::Defined(definition) if !self.looks_into(definition) => LEFT_OUT.into(),
            Origin::Defined(definition) => self.definition(definition, &self.scale(variable)),
            Origin::Input { name, .. } | Origin::Identity { name } => name.clone(),
            Origin::ReceivedEntry { like, identity } => match self.origin(*like) {
                Origin::Stored(stored) => self.stored(*stored, Some(self.name(*identity))),
                _ => self.name(*like),
            },
            Origin::Carried(of) if matches!(self.type_of(*of), Some(Type::List { .. })) => {
                format!("unvisited({})", today.name(*of))
            }
            Origin::Carried(of) => today.name(*of),
            Origin::ListSum { of, unvisited, .. } => {
                let each =
                    self.term(&Polynomial::of_monomials([(of.clone(), Int::ONE)]), &self.scale(variable));
                if *unvisited { format!("unvisited(sum({each}))") } else { format!("sum({each})") }
            }
        }
    }

    pub(super) fn is_carried(&self, variable: Var) -> bool {
        self.translation.turns[self.turn]
            .variables
            .iter()
            .any(|own| matches!(own.origin, Origin::Carried(of) if of == variable))
    }

    pub(super) fn stored(&self, stored: StatePart, id: Option<String>) -> String {
        let contract = self.contract;
        match stored {
            StatePart::Cell(column, key) => {
                let key_text = |domain: Option<Domain>| match (key, domain) {
                    (Key::Variant(position), Some(domain)) => {
                        Some(show::value(contract, &Value::Variant(position), &domain.ty()))
                    }
                    (Key::Id(kind, _), _) => Some(id.clone().unwrap_or_else(|| self.binder(kind))),
                    _ => None,
                };
                let entry = |place: PlaceId| match key_text(contract[place].key) {
                    Some(key) => format!("{}[{key}]", contract[place].heading.name),
                    None => contract[place].heading.name.clone(),
                };
                match column {
                    Column::Value(place) => entry(place),
                    Column::Inflow(place) => format!("inflow({})", entry(place)),
                    Column::Outflow(place) => format!("outflow({})", entry(place)),
                    Column::Waiting(timer) => {
                        format!(
                            "is_waiting({}, {})",
                            contract[timer].heading.name,
                            key_text(None).unwrap_or_default()
                        )
                    }
                    Column::Member(register) => {
                        let register = &contract[register];
                        format!(
                            "{} {} {}",
                            key_text(Some(register.members)).unwrap_or_default(),
                            if register.holds_one { "==" } else { "in" },
                            register.heading.name
                        )
                    }
                }
            }
            StatePart::Total(of, kind) => self.total(of, kind),
            StatePart::Remembers(join, position) => {
                format!(
                    "remembers({}, {})",
                    contract[join].heading.name, contract[contract[join].events[position]].heading.name
                )
            }
            StatePart::Now => "now".into(),
            StatePart::Turns(timer) => format!("turns({})", contract[timer].heading.name),
            StatePart::TurnsToday => "timers_run_today()".into(),
        }
    }

    pub(super) fn total(&self, of: Var, kind: KindId) -> String {
        if let Origin::Stored(StatePart::Cell(Column::Member(register), _)) = self.origin(of) {
            let name = &self.contract[*register].heading.name;
            return if self.contract[*register].holds_one {
                format!("(if {name} == none then 0 else 1)")
            } else {
                format!("count({name})")
            };
        }
        let each = Polynomial::from(of).plus(-&self.translation.model.start[of.0]);
        let inside = Self { in_loop: false, in_sum: true, ..*self };
        format!(
            "sum({} for {} in {})",
            inside.term(&each, &self.scale(of)),
            inside.binder(kind),
            self.contract[kind].heading.name
        )
    }

    pub(super) fn definition(&self, definition: &Definition, scale: &Scale) -> String {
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
                    Rounding::Down => "round_down",
                    Rounding::Up => "round_up",
                    Rounding::Floor => "floor",
                    Rounding::HalfUp => "round_half_up",
                    Rounding::HalfEven => "round_half_even",
                };
                // Without a step, a percentage is rounded to a whole number.
                let (measure, step) = scale.clone();
                let step = show::rounding_step(
                    self.contract,
                    &Numeric { measure, step, low: None, high: None, exact: false },
                );
                format!(
                    "{function}({} / {}{step})",
                    bracketed(term(numerator)),
                    bracketed(counted(denominator))
                )
            }
            Definition::Named(named) => term(named),
            Definition::FirstDay(month) => format!("add_months(1970-01-01, {})", counted(month)),
            Definition::MonthOf(day) => {
                format!("month_of({})", self.term(day, &(Measure::Date, Number::ONE)))
            }
        }
    }

    pub(super) fn formula(&self, formula: &Formula) -> String {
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

pub(super) fn bracketed(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}
