//! Random expressions of a given sort. `depth` bounds how they nest.

use super::{Kind, Sort, Stored, Writer};

impl Writer {
    pub(super) fn literal(&mut self, sort: Sort) -> String {
        let steps = match sort {
            Sort::Bool => return self.pick(&["true", "false"]).into(),
            Sort::Stage => return self.pick(&["early", "middle", "Stage.late"]).into(),
            Sort::Party => return self.pick(&["anna", "ben"]).into(),
            Sort::Percent => return self.pick(&["25%", "50%", "33.33%", "150%"]).into(),
            Sort::Date => self.day_in_the_term(),
            _ => self.pick(&[0, 1, 1, 1, 2, 2, 3]),
        };
        self.steps(sort, steps)
    }

    pub(super) fn local(&mut self, sort: Sort) -> Option<String> {
        let locals = self.scope.locals.iter().filter(|(_, has)| *has == sort);
        self.one_of(locals.map(|(name, _)| name.clone()).collect())
    }

    /// A declaration that suits, and that can be named here: one about ids needs an id in scope.
    pub(super) fn some_stored(&mut self, suits: impl Fn(&Stored) -> bool) -> Option<Stored> {
        let has_id = self.scope.locals.iter().any(|(_, sort)| *sort == Sort::Id);
        let is_about_ids = |each: &Stored| each.key == Some(Sort::Id) || each.sort == Sort::Id;
        let usable = self.stored.iter().filter(|each| suits(each) && (has_id || !is_about_ids(each)));
        // Where there is an id, it should matter.
        let weighted =
            usable.flat_map(|each| std::iter::repeat_n(each.clone(), if is_about_ids(each) { 3 } else { 1 }));
        self.one_of(weighted.collect())
    }

    pub(super) fn entry(&mut self, stored: &Stored) -> String {
        let Some(sort) = stored.key else { return stored.name.clone() };
        let variable =
            self.some_stored(|each| each.kind == Kind::Variable && each.sort == sort && each.key.is_none());
        let key = match (self.local(sort), variable) {
            (Some(local), _) if sort == Sort::Id || self.chance(80) => local,
            _ if sort == Sort::Party && self.scope.has_sender && self.chance(60) => "sender".into(),
            (_, Some(variable)) if self.chance(30) => variable.name,
            _ => self.literal(sort),
        };
        format!("{}[{key}]", stored.name)
    }

    /// A value from the state.
    pub(super) fn read(&mut self, sort: Sort) -> Option<String> {
        let stored = self.some_stored(|each| each.sort == sort && each.kind != Kind::Register)?;
        let mut read = self.entry(&stored);
        if self.features.gross_totals && matches!(stored.kind, Kind::Pool | Kind::Account) && self.chance(25)
        {
            read = format!("{}({read})", self.pick(&["inflow", "outflow"]));
        }
        Some(if self.scope.has_old && self.chance(35) { format!("old({read})") } else { read })
    }

    pub(super) fn atom(&mut self, sort: Sort) -> String {
        let atom = match (self.random.u8(..100), sort) {
            (_, Sort::Id) => self.local(sort),
            (..60, Sort::Date) if self.scope.has_now => Some("now".into()),
            (..40, Sort::Party) if self.scope.has_sender => Some("sender".into()),
            (..50, _) => self.local(sort).or_else(|| self.read(sort)),
            (..80, _) => self.read(sort),
            _ => None,
        };
        atom.unwrap_or_else(|| self.literal(sort))
    }

    pub(super) fn value(&mut self, sort: Sort, depth: u8) -> String {
        if let Some(value) = (depth > 0).then(|| self.clause_value(sort)).flatten() {
            return value;
        }
        match sort {
            Sort::Bool if depth > 0 && self.chance(50) => format!("({})", self.condition(depth - 1)),
            Sort::Date if depth > 0 => self.date(),
            Sort::Money | Sort::Hours | Sort::Int if depth > 0 && self.wants_product(40) => {
                self.product(sort)
            }
            Sort::Price => self.atom(sort),
            _ if depth == 0 || !sort.is_amount() || self.chance(35) => self.atom(sort),
            _ => self.compound(sort, depth - 1).unwrap_or_else(|| self.atom(sort)),
        }
    }

    fn date(&mut self) -> String {
        let (date, days) = (self.atom(Sort::Date), self.pick(&[0, 1, 1, 2, 3]));
        match self.random.u8(..10) {
            4.. if self.features.months => self.months_on(&date),
            0 => format!("({date} - {days} days)"),
            1 if self.features.is_extended => format!("add_months({date}, {})", self.pick(&[1, 1, -1])),
            2 => format!("min({date} + {days} days, {})", self.atom(Sort::Date)),
            3 | 4 => date,
            _ => format!("({date} + {days} days)"),
        }
    }

    pub(super) fn rounding(&mut self) -> &'static str {
        self.pick(&["round_down", "round_up", "round_half_up", "round_half_even"])
    }

    fn compound(&mut self, sort: Sort, depth: u8) -> Option<String> {
        let (left, right) = (self.value(sort, depth), self.value(sort, depth));
        Some(match (self.random.u8(..20), sort) {
            (0..=2, _) => format!("({left} + {right})"),
            (3 | 4, _) => format!("({left} - {right})"),
            (5 | 6, _) => format!("{}({left}, {right})", self.pick(&["min", "min", "max"])),
            (7, _) => format!("{}({left})", self.pick(&["abs", "abs", "2 * ", "-"])),
            (8, _) => format!("(if {} then {left} else {right})", self.condition(0)),
            (9, _) if self.features.stages => {
                format!("match {} {{ early | late => {left}, _ => {right} }}", self.atom(Sort::Stage))
            }
            (10..=12, _) => self.rounded(sort, &left),
            (13 | 14, _) => self.call(Some(sort))?,
            (15 | 16, _) => self.sum(sort)?,
            (_, Sort::Money) if self.features.term && self.chance(50) => {
                format!("({} * rate)", self.atom(Sort::Hours))
            }
            (_, Sort::Int) if self.scope.has_list => "count(lines)".into(),
            (_, Sort::Int) if self.scope.has_now && self.chance(50) => {
                format!("((now - {}) / 1 days)", self.atom(Sort::Date))
            }
            (_, Sort::Int) if self.chance(50) => {
                format!("count({})", self.stored.iter().find(|each| each.kind == Kind::Register)?.name)
            }
            (_, Sort::Int) => format!("({} / penny)", self.atom(Sort::Money)),
            _ if self.features.products => format!("({left} * {})", self.atom(Sort::Int)),
            _ => format!("({} * {})", self.atom(Sort::Int), self.steps(sort, 1)),
        })
    }

    fn rounded(&mut self, sort: Sort, whole: &str) -> String {
        let share = match self.random.u8(..6) {
            0 | 1 if self.features.products => match self.read(Sort::Int).or_else(|| self.local(Sort::Int)) {
                Some(divisor) => format!("{whole} / {divisor}"),
                None => format!("{} of {whole}", self.atom(Sort::Percent)),
            },
            0..=2 => format!("{whole} / {}", self.pick(&[2, 2, 3, -2])),
            _ => format!("{} of {whole}", self.atom(Sort::Percent)),
        };
        let has_step = self.features.is_extended && self.chance(20);
        let step = if has_step { format!(", {}", self.steps(sort, 2)) } else { String::new() };
        format!("{}({share}{step})", self.rounding())
    }

    /// Of a function with this result, or of an action.
    pub(super) fn call(&mut self, result: Option<Sort>) -> Option<String> {
        let has_id = self.local(Sort::Id).is_some();
        let callees = self.callees.iter().filter(|callee| {
            callee.result == result
                && (self.scope.may_require || !callee.needs_event)
                && (has_id || !callee.parameters.contains(&Sort::Id))
        });
        let callee = self.one_of(callees.cloned().collect())?;
        let arguments: Vec<String> = callee.parameters.iter().map(|sort| self.atom(*sort)).collect();
        Some(format!("{}({})", callee.name, arguments.join(", ")))
    }

    pub(super) fn sum(&mut self, sort: Sort) -> Option<String> {
        if self.features.keys && !self.scope.has_list && self.chance(80) {
            return self.sum_over_ids(sort);
        }
        Some(self.fold("sum", |writer| {
            if writer.wants_product(75) { writer.summand(sort) } else { writer.atom(sort) }
        }))
    }

    pub(super) fn fold(&mut self, fold: &str, body: impl FnOnce(&mut Self) -> String) -> String {
        self.scoped(|writer| {
            let (binder, over) = writer.collection();
            let filter =
                if writer.chance(25) { format!(" where {}", writer.comparison(0)) } else { String::new() };
            format!("{fold}({} for {binder} in {over}{filter})", body(writer))
        })
    }

    /// Binds an element, and returns its name and what it is an element of.
    pub(super) fn collection(&mut self) -> (String, &'static str) {
        if self.scope.has_list {
            return (self.bind_line(), "lines");
        }
        let sort = if self.stored.iter().any(|each| each.key == Some(Sort::Stage)) {
            Sort::Stage
        } else {
            Sort::Party
        };
        (self.bind("each", sort), sort.name())
    }

    /// Its term is zero for an untouched id, since whatever is keyed by id starts at zero, `false` or `early`.
    pub(super) fn sum_over_ids(&mut self, sort: Sort) -> Option<String> {
        let holder = self.fresh("holder");
        let keyed: Vec<Stored> =
            self.stored.iter().filter(|each| each.key == Some(Sort::Id)).cloned().collect();
        let tested = self.one_of(keyed.clone())?;
        let register = self.stored.iter().find(|each| each.sort == Sort::Id).map(|each| each.name.clone());
        let test = match (register, tested.sort) {
            (Some(register), _) if self.chance(30) => format!("{holder} in {register}"),
            (_, Sort::Bool) => format!("{}[{holder}]", tested.name),
            (_, Sort::Stage) => format!("{}[{holder}] != early", tested.name),
            (_, Sort::Party) => format!("{}[{holder}] == ben", tested.name),
            _ => format!("{}[{holder}] > 0", tested.name),
        };
        let mut term = || {
            let stored = self.one_of(keyed.iter().filter(|each| each.sort == sort).cloned().collect())?;
            let is_gross = self.features.gross_totals && stored.kind != Kind::Variable && self.chance(30);
            Some(if is_gross {
                format!("inflow({}[{holder}])", stored.name)
            } else {
                format!("{}[{holder}]", stored.name)
            })
        };
        let Some((first, second)) = term().zip(term()) else {
            return Some(format!("sum({} for {holder} in Holder where {test})", self.steps(sort, 1)));
        };
        let first = match self.wants_product(60) {
            true => self.product_of_entries(&first, &holder).unwrap_or(first),
            false => first,
        };
        let (term, filter) = match self.random.u8(..10) {
            0 => (format!("{first} - {second}"), String::new()),
            1 => (format!("min({first}, {})", self.steps(sort, 1)), String::new()),
            2 => (format!("{}({first} / 2)", self.rounding()), String::new()),
            3 | 4 => (first, format!(" where {test}")),
            _ => (first, String::new()),
        };
        Some(format!("sum({term} for {holder} in Holder{filter})"))
    }

    pub(super) fn condition(&mut self, depth: u8) -> String {
        if depth == 0 || self.chance(55) {
            return self.comparison(depth);
        }
        match self.random.u8(..8) {
            0 => format!("not ({})", self.condition(depth - 1)),
            1 | 2 if self.scope.has_list || self.chance(30) => {
                let fold = self.pick(&["all", "any"]);
                self.fold(fold, |writer| writer.comparison(0))
            }
            _ => {
                let connective = self.pick(&["and", "or", "or", "implies"]);
                format!("({}) {connective} ({})", self.condition(depth - 1), self.condition(depth - 1))
            }
        }
    }

    pub(super) fn comparison(&mut self, depth: u8) -> String {
        if let Some(condition) = self.clause_condition() {
            return condition;
        }
        if self.wants_product(20) {
            return self.comparison_of_products();
        }
        if self.features.months && self.scope.has_now && self.chance(25) {
            let (one, other) = (self.atom(Sort::Date), self.atom(Sort::Date));
            return format!("{one} {} {}", self.pick(&["<=", "<", ">=", "=="]), self.months_on(&other));
        }
        let mut sorts: Vec<Sort> = self.scope.locals.iter().map(|(_, sort)| *sort).collect();
        sorts.extend(self.stored.iter().map(|each| each.sort).filter(|sort| *sort != Sort::Id));
        sorts.extend(self.scope.has_now.then_some(Sort::Date));
        let sort = self.pick(&sorts);
        let register = self.some_stored(|each| each.kind == Kind::Register && each.sort == sort);
        if let Some(register) = register.filter(|_| self.chance(70)) {
            return format!(
                "{} {} {}",
                self.atom(sort),
                self.pick(&["in", "not in", "not in"]),
                register.name
            );
        }
        let known = if self.chance(50) { self.read(sort) } else { None };
        let left = known.unwrap_or_else(|| self.value(sort, depth));
        let operator = match sort {
            Sort::Bool => return format!("{}{left}", self.pick(&["", "not "])),
            Sort::Stage | Sort::Party | Sort::Id => self.pick(&["==", "!="]),
            _ => self.pick(&["<=", "<=", "<", ">=", ">=", ">", "==", "!="]),
        };
        let right =
            if sort != Sort::Id && self.chance(55) { self.literal(sort) } else { self.value(sort, depth) };
        format!("{left} {operator} {right}")
    }
}
