//! The declarations of a random contract, other than its promises.

use super::{Callee, Kind, Scope, Sort, Stored, Writer};

/// 2027-01-30: a month later is clamped.
const LATE_JANUARY: i64 = 20_848;

impl Writer {
    pub(super) fn contract(&mut self) {
        self.line("contract random\nparty anna\nparty ben\nunit hour");
        self.line(if self.features.decimals { "unit coin decimals 1" } else { "unit coin" });
        let more = if self.features.many_stages { ", s4, s5, s6, s7, s8, s9" } else { "" };
        self.line(format!("enum Stage {{ early, middle, late{more} }}"));
        if self.features.many_parties {
            (3..10).for_each(|number| self.line(format!("party guest{number}")));
        }
        let (rate, unit) = (self.steps(Sort::Money, 2), self.steps(Sort::Money, 1));
        self.line(format!("const rate = {rate} per hour\nconst penny = {unit}"));
        if self.features.ids {
            let pattern = self.id_pattern();
            self.line(format!("id Holder{pattern}"));
        }
        if self.features.term {
            self.declare_term();
        }
        self.places();
        self.variables();
        self.declare_clauses();
        if self.features.many_products {
            self.factors();
        }
        if self.features.lists {
            self.record();
        }
        if self.chance(25) || self.wants_product(25) {
            self.function();
        }
        for _ in 0..2 {
            if self.features.is_extended && self.chance(20) {
                self.action();
            }
        }
        let events: Vec<String> = (0..self.random.u8(2..=5)).map(|number| self.event(number == 0)).collect();
        for _ in 0..2 {
            if self.chance(15) {
                self.join(&events);
            }
        }
        if self.features.term {
            self.schedules();
        }
        self.rules_of_clauses();
        self.promises();
        if self.wants_product(50) {
            self.trade();
        }
        if self.features.months && self.chance(50) {
            self.count_the_months();
        }
    }

    fn declare_term(&mut self) {
        self.term = match self.features.months {
            true => self.term_of_months(),
            false => (LATE_JANUARY, self.pick(&[2, 3, 3, 4, 4, 5, 8, 15, 31])),
        };
        let last = if self.chance(8) { String::new() } else { self.steps(Sort::Date, self.term.1) };
        self.line(format!("term {} .. {last}", self.steps(Sort::Date, 0)));
    }

    fn period(&mut self) -> &'static str {
        match self.term.1 {
            _ if self.features.months => self.period_of_months(),
            ..7 => "day",
            7..29 => self.pick(&["day", "week", "week"]),
            _ => self.pick(&["week", "month", "month"]),
        }
    }

    /// Returns the name with its key, as it is declared.
    pub(super) fn store(
        &mut self,
        stem: &str,
        kind: Kind,
        sort: Sort,
        key: Option<Sort>,
        most: Option<i32>,
    ) -> String {
        let name = self.fresh(stem);
        self.stored.push(Stored { name: name.clone(), kind, sort, key, most });
        key.map_or(name.clone(), |key| format!("{name}[{}]", key.name()))
    }

    fn some_key(&mut self, may_be_id: bool) -> Option<Sort> {
        match self.random.u8(..100) {
            ..40 if may_be_id && self.features.keys => Some(Sort::Id),
            50.. if self.features.many_stages => Some(Sort::Stage),
            50.. if self.features.many_parties => Some(Sort::Party),
            40..47 => Some(Sort::Party),
            47..52 if self.features.stages => Some(Sort::Stage),
            _ => None,
        }
    }

    pub(super) fn enforcement(&mut self) -> &'static str {
        if self.chance(10) { "enforced " } else { "" }
    }

    fn places(&mut self) {
        for number in 0..self.random.u8(1..=2) {
            let key = self.some_key(true).filter(|_| number > 0);
            let name = self.store("bank", Kind::Account, Sort::Money, key, None);
            self.line(format!("account {name}: coin"));
        }
        for number in 0..self.random.u8(2..=3) {
            let key = match number {
                0 => None,
                1 if self.features.keys => Some(Sort::Id),
                _ => self.some_key(true),
            };
            let most = Some(self.random.i32(2..=6)).filter(|_| self.chance(90));
            let is_funded = number == 0 || key != Some(Sort::Id) && self.chance(25);
            let first = if is_funded { most.unwrap_or(4) - self.random.i32(0..=1) } else { 0 };
            let name = self.store("fund", Kind::Pool, Sort::Money, key, most);
            let capacity = most.map_or("unlimited".into(), |most| self.steps(Sort::Money, most));
            let (enforced, first) = (self.enforcement(), self.steps(Sort::Money, first));
            self.line(format!("{enforced}pool {name}: coin = {first} capacity {capacity}"));
        }
        if self.features.term && self.chance(35) {
            let (key, most, refill) = (self.some_key(false), self.random.i32(1..=3), self.random.i32(0..=3));
            let name = self.store("quota", Kind::Bucket, Sort::Hours, key, Some(most));
            let (enforced, period) = (self.enforcement(), self.period());
            self.line(format!(
                "{enforced}bucket {name}: hour capacity {most} hour refill {refill} hour every {period}"
            ));
        }
        for (sort, percent) in [(Sort::Id, if self.features.keys { 45 } else { 100 }), (Sort::Party, 12)] {
            if (sort != Sort::Id || self.features.ids) && self.chance(percent) {
                let most = Some(self.random.i32(1..=2)).filter(|_| self.chance(70));
                let name = self.store("seen", Kind::Register, sort, None, most);
                let capacity = most.map_or(String::new(), |most| format!(" capacity {most}"));
                self.line(format!("register {name}: {}{capacity}", sort.name()));
            }
        }
    }

    fn variables(&mut self) {
        let mut sorts = Vec::from_iter(self.features.stages.then_some(Sort::Stage));
        for _ in 0..self.random.u8(0..=2) {
            sorts.push(self.pick(&[
                Sort::Int,
                Sort::Int,
                Sort::Money,
                Sort::Money,
                Sort::Bool,
                Sort::Bool,
                Sort::Party,
            ]));
        }
        if self.features.deadlines || self.features.term && self.chance(15) {
            sorts.push(Sort::Date);
        }
        for sort in sorts {
            let key = self.some_key(true).filter(|_| sort != Sort::Date);
            let most = Some(self.random.i32(1..=4)).filter(|_| sort.is_amount() && self.chance(90));
            let ty = most.map_or(sort.name().into(), |most| {
                format!("{}[0 .. {}]", sort.name(), self.steps(sort, most))
            });
            let first = match sort {
                Sort::Date => self.literal(sort),
                Sort::Stage => "early".into(),
                Sort::Party => "anna".into(),
                Sort::Bool => (key.is_none() && self.chance(25)).to_string(),
                _ => {
                    let first = i32::from(key.is_none() && self.chance(25));
                    self.steps(sort, first)
                }
            };
            let name = self.store("note", Kind::Variable, sort, key, most);
            self.line(format!("var {name}: {ty} = {first}"));
        }
    }

    fn input_sort(&mut self) -> Sort {
        match self.random.u8(..100) {
            ..10 if self.features.ids => Sort::Id,
            76.. if self.features.many_stages => Sort::Stage,
            10..18 if self.features.stages => Sort::Stage,
            18..26 => Sort::Bool,
            26..30 => Sort::Party,
            30..36 if self.features.term && self.term.1 < 7 => Sort::Date,
            36..44 if self.features.products => Sort::Percent,
            44..56 => Sort::Int,
            56..64 if self.features.term => Sort::Hours,
            56..76 if self.features.many_products => self.pick(&[Sort::Hours, Sort::Price, Sort::Int]),
            _ => Sort::Money,
        }
    }

    fn input_type(&mut self, sort: Sort, widest: i32) -> String {
        if !sort.is_amount() && sort != Sort::Percent {
            return sort.name().into();
        }
        let low = self.pick(&[0, 0, 0, 1, 1, 1, 1, 1, 1, 2, -1]);
        let high = low + self.random.i32(1..=widest);
        format!("{}[{} .. {}]", sort.name(), self.steps(sort, low), self.steps(sort, high))
    }

    fn record(&mut self) {
        self.fields.push(("amount".into(), Sort::Money));
        if self.features.many_products {
            self.fields.push(("items".into(), Sort::Int));
        }
        if self.chance(if self.features.many_products { 15 } else { 40 }) {
            let sort = if self.features.ids { Sort::Id } else { self.pick(&[Sort::Bool, Sort::Party]) };
            self.fields.push(("tag".into(), sort));
        }
        let widest = if self.fields.len() == 1 { 2 } else { 1 };
        let fields = self.fields.clone().into_iter();
        let fields: Vec<String> =
            fields.map(|(name, sort)| format!("{name}: {}", self.input_type(sort, widest))).collect();
        self.line(format!("record Line {{ {} }}", fields.join(", ")));
    }

    fn callee_parameters(&mut self, sorts: &[Sort]) -> String {
        let each = sorts.iter().map(|sort| {
            let ty = if self.chance(30) { self.input_type(*sort, 6) } else { sort.name().into() };
            format!("{}: {ty}", self.bind("given", *sort))
        });
        each.collect::<Vec<_>>().join(", ")
    }

    fn function(&mut self) {
        let (name, result) =
            (self.fresh("rule"), self.pick(&[Sort::Money, Sort::Money, Sort::Int, Sort::Bool]));
        let parameters = vec![self.pick(&[Sort::Money, Sort::Money, Sort::Int])];
        self.scope = Scope::default();
        if self.features.is_extended && self.chance(25) {
            let (share, rounding) = (self.fresh("share"), self.rounding());
            self.line(format!("fn {share}(whole: exact coin) -> exact coin {{ return whole / 2 }}"));
            self.line(format!(
                "fn {name}(given: coin) -> coin {{ return {rounding}({share}(75% of given)) }}"
            ));
            let (parameters, result) = (vec![Sort::Money], Some(Sort::Money));
            return self.callees.push(Callee { name, parameters, result, needs_event: false });
        }
        let declared = self.callee_parameters(&parameters);
        let ty = if self.chance(25) { self.input_type(result, 6) } else { result.name().into() };
        self.line(format!("fn {name}({declared}) -> {ty} {{"));
        if self.chance(20) || self.wants_product(30) {
            let claim = self.likely_claim();
            self.line(format!("assert {claim}"));
        }
        if result != Sort::Bool && self.chance(25) {
            let least = self.pick(&[">= 0", "> 0"]);
            self.line(format!("ensures result {least}"));
        }
        let value = self.value(result, 2);
        self.line(format!("return {value}\n}}"));
        self.callees.push(Callee { name, parameters, result: Some(result), needs_event: false });
    }

    pub(super) fn open_body(&mut self, has_sender: bool, may_require: bool) {
        self.scope = Scope { has_sender, may_require, has_now: self.features.term, ..Scope::default() };
    }

    fn action(&mut self) {
        let (name, needs_event) = (self.fresh("clause"), self.chance(50));
        let parameters =
            if needs_event && self.features.keys { vec![Sort::Id, Sort::Money] } else { vec![Sort::Money] };
        self.open_body(needs_event, needs_event);
        let declared = self.callee_parameters(&parameters);
        self.line(format!("action {name}({declared}) {{"));
        self.body(1);
        self.callees.push(Callee { name, parameters, result: None, needs_event });
    }

    fn event(&mut self, is_first: bool) -> String {
        let name = self.fresh("act");
        self.open_body(true, true);
        (self.scope.has_list, self.scope.is_event) = (self.features.lists && is_first, true);
        let ids = if self.features.ids && !self.scope.has_list { self.pick(&[0, 1, 1, 1, 2, 2]) } else { 0 };
        let mut sorts = vec![Sort::Id; ids];
        let others = if self.scope.has_list { 0 } else { self.pick(&[0, 1, 1, 1, 2]).min(3 - ids) };
        sorts.extend((0..others).map(|_| self.input_sort()));
        let widest = if sorts.len() > 1 { 2 } else { 3 };
        let each = sorts
            .into_iter()
            .map(|sort| format!("{}: {}", self.bind("input", sort), self.input_type(sort, widest)));
        let mut parameters: Vec<String> = each.collect();
        if self.scope.has_list {
            let max = if self.fields.len() == 1 { self.pick(&[2, 2, 3]) } else { 2 };
            parameters.push(format!("lines: list[Line] max {max}"));
        }
        let by = self.pick(&["", " by anna", " by anna", " by ben", " by ben", " by anna, ben"]);
        self.line(format!("event {name}({}){by} {{", parameters.join(", ")));
        if !self.scope.has_list {
            self.events.push((
                name.clone(),
                self.scope.locals.clone(),
                if by == " by ben" { "ben" } else { "anna" },
            ));
        }
        if self.chance(25) {
            let condition = self.condition(1);
            self.line(format!("require {condition}"));
        }
        self.body(3);
        name
    }

    fn join(&mut self, events: &[String]) {
        let events = &events[self.random.u8(..events.len() as u8 - 1).into()..];
        let (name, needed) = (self.fresh("meet"), self.pick(&["all", "all", "2", "1"]));
        self.open_body(true, false);
        self.line(format!("join {name} when {needed} of {} {{", events.join(", ")));
        self.body(2);
    }

    fn schedules(&mut self) {
        let deadline = self.stored.iter().find(|each| each.sort == Sort::Date).map(|each| each.name.clone());
        let mut dues =
            Vec::from_iter(deadline.filter(|_| self.features.deadlines).map(|name| format!("on {name}")));
        for _ in 0..self.pick(&[0, 1, 1, 2]) {
            let day = self.day_in_the_term();
            let (date, period) = (self.steps(Sort::Date, day), self.period());
            let due = match self.random.u8(..4) {
                0 => format!("on {date}"),
                1 if self.features.is_extended => format!("every {period} from {date}"),
                _ => format!("every {period}"),
            };
            dues.insert(if self.chance(50) { 0 } else { dues.len() }, due);
        }
        for due in dues {
            let name = self.fresh("timer");
            self.open_body(false, false);
            self.line(format!("schedule {name} {due} {{"));
            self.body(2);
        }
    }
}
