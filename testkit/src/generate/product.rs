//! Products and quotients of run-time values, in the shapes that real contracts give them.

use super::{Kind, Sort, Writer};

impl Writer {
    /// Whether to write a product here. It draws no number in a contract of other forms.
    pub(super) fn wants_product(&mut self, percent: u8) -> bool {
        self.features.many_products && self.chance(percent)
    }

    /// A value that is known only at run time, if there is one of this sort.
    fn running(&mut self, sort: Sort) -> String {
        let local = self.local(sort).filter(|_| self.chance(60));
        local.or_else(|| self.read(sort)).or_else(|| self.local(sort)).unwrap_or_else(|| self.steps(sort, 2))
    }

    /// Now and then it can be zero or negative.
    fn divisor(&mut self, sort: Sort) -> String {
        let (value, one) = (self.running(sort), self.steps(sort, 1));
        match self.random.u8(..10) {
            // A `let` may name a constant, and the checks refuse a divisor that is always zero.
            _ if value.starts_with("amount") => format!("max({value}, {one})"),
            ..4 => value,
            4..7 => format!("max({value}, {one})"),
            7..9 => format!("({value} + {one})"),
            _ => format!("({value} - {one})"),
        }
    }

    /// A whole number of steps of money, hours or plain numbers.
    pub(super) fn product(&mut self, sort: Sort) -> String {
        let (own, count, round) = (self.running(sort), self.running(Sort::Int), self.rounding());
        match (self.random.u8(..12), sort) {
            (..3, Sort::Money) => format!("({} * {})", self.running(Sort::Price), self.running(Sort::Hours)),
            (..2, Sort::Hours) => {
                format!("{round}({} / {})", self.running(Sort::Money), self.divisor(Sort::Price))
            }
            (..2, Sort::Int) => {
                format!("{round}({} / {})", self.running(Sort::Money), self.divisor(Sort::Money))
            }
            (..5, _) => format!("({own} * {count})"),
            (5, _) => format!("{round}({own} * {count} / {})", self.divisor(Sort::Int)),
            (6, _) => {
                format!("{round}({own} * {} / {})", self.running(Sort::Money), self.divisor(Sort::Money))
            }
            (7, _) => format!("{round}({own} * {count} * {})", self.pick(&["25%", "50%", "33.33%"])),
            (8, _) if self.local(Sort::Percent).is_some() => {
                format!("{round}({} of {own})", self.running(Sort::Percent))
            }
            (9, _) => {
                let by = self.divisor(Sort::Int);
                format!("{round}({}({own} / {by}) * {by} / 2)", self.rounding())
            }
            (10, _) => format!("(({own} - {}) * ({count} - {}))", self.running(sort), self.atom(Sort::Int)),
            _ => format!("{round}({own} / {})", self.divisor(Sort::Int)),
        }
    }

    pub(super) fn comparison_of_products(&mut self) -> String {
        let sort = self.pick(&[Sort::Money, Sort::Money, Sort::Int]);
        let left = match self.chance(25) {
            true => format!("{} / {}", self.running(sort), self.divisor(Sort::Int)),
            false => self.product(sort),
        };
        let right = if self.chance(35) { self.product(sort) } else { self.atom(sort) };
        format!("{left} {} {right}", self.pick(&["<=", "<=", "<=", "<", ">=", ">", "==", "!="]))
    }

    /// The term of a sum over the list. It may fault, or hold another sum.
    pub(super) fn summand(&mut self, sort: Sort) -> String {
        let term = match self.random.u8(..10) {
            ..3 => self.call(Some(sort)),
            3 if self.scope.has_list => Some(self.fold("sum", |writer| writer.product(sort))),
            _ => None,
        };
        term.unwrap_or_else(|| self.product(sort))
    }

    /// Of two entries of one id, and zero if the first is. It cannot fault.
    pub(super) fn product_of_entries(&mut self, first: &str, holder: &str) -> Option<String> {
        let others = self.stored.iter().filter(|each| each.key == Some(Sort::Id) && each.sort.is_amount());
        let other = self.one_of(others.cloned().collect())?;
        let times = format!("({}[{holder}] / {})", other.name, self.steps(other.sort, 1));
        Some(match self.random.u8(..4) {
            0 => format!("{}({first} * {times} / 2)", self.rounding()),
            1 => format!("{first} * ({times} + 1)"),
            _ => format!("{first} * {times}"),
        })
    }

    /// A price, a quantity and a count, for products to be made of.
    pub(super) fn factors(&mut self) {
        for (stem, sort) in [("price", Sort::Price), ("worked", Sort::Hours), ("number", Sort::Int)] {
            let key = (sort == Sort::Int && self.features.keys).then_some(Sort::Id);
            let (most, first) =
                (self.random.i32(2..=3), if key.is_some() { 0 } else { self.pick(&[1, 1, 2]) });
            let name = self.store(stem, Kind::Variable, sort, key, Some(most));
            let (most, first) = (self.steps(sort, most), self.steps(sort, first));
            self.line(format!("var {name}: {}[0 .. {most}] = {first}", sort.name()));
        }
    }

    /// Clauses with state of their own, whose promises hold for a reason that has a product in it, or narrowly fail.
    pub(super) fn trade(&mut self) {
        let (most, round) = (self.random.i32(2..=4), self.rounding());
        let down = if self.chance(self.features.carelessness) { round } else { "round_down" };
        let [one, two, four] = [1, 2, 4].map(|steps| self.steps(Sort::Money, steps));
        let (limit, slack) = (self.limit(Sort::Int, most), self.limit(Sort::Money, 0));
        self.line("account client: coin\naccount vendor: coin");
        let clauses = match self.random.u8(..if self.features.lists { 6 } else { 4 }) {
            0 => format!(
                "var tariff: coin[0 .. {four}] = {one}\nvar sold: int[0 .. 9] = 0
event reprice(new: coin[{one} .. {four}]) by anna {{ require new + {slack} >= tariff\nset tariff = new }}
event sell(items: int[1 .. 2]) by ben {{ require sold + items <= {limit}
set sold = sold + items\nmove items * tariff from client to vendor }}
ceiling by_the_tariff: vendor <= sold * tariff\nceiling by_the_order: vendor <= {most} * tariff"
            ),
            1 => {
                let (key, who, own, all) = match self.features.keys {
                    true => ("[Holder]", "who: Holder, ", "units[who]", "sum(units[each] for each in Holder)"),
                    false => ("", "", "units", "(units + 1)"),
                };
                format!(
                    "pool assets: coin = {four} capacity unlimited\nvar units{key}: int[0 .. 9] = 0
event subscribe({who}paid: coin[{one} .. {two}]) by ben {{ require {all} < {most} and vendor + client >= -{four}
set {own} = {own} + 1\nmove paid from client to assets }}
event redeem({who}part: int[1 .. 2]) by ben {{ require part <= {own} + {}
move {down}(assets * part / {all}) from assets to vendor\nset {own} = max({own} - part, 0) }}",
                    self.limit(Sort::Int, 0)
                )
            }
            2 => format!(
                "var points: int[0 .. 3] = 1\nvar periods: int[0 .. 9] = 0\nvar debt: coin[0 .. {four}] = {four}
event adjust(new: int[0 .. 3]) by anna {{ require new + {} >= points\nset points = new }}
event repay by ben {{ require debt > 0\nset debt = debt - {one} }}
event accrue by anna {{ require periods < {limit}\nset periods = periods + 1
move {down}(debt * points / 5) from client to vendor }}
ceiling interest: vendor <= periods * points * {four} / 5",
                self.limit(Sort::Int, 0)
            ),
            3 => format!(
                "event exchange(given: coin[0 .. {four}], above: int[1 .. 3], below: int[1 .. 2]) by ben {{
let there = {down}(given * above / below)\nassert {round}(there * below / above) <= given }}"
            ),
            kind => {
                let cost = |line| format!("{down}({line}.amount * {line}.items * share / 2)");
                let (checked, paid) = (cost("one"), cost("other"));
                let guard = if kind == 4 { &*checked } else { "one.amount * one.items" };
                format!(
                    "pool order: coin = {four} capacity {four}
event invoice(share: int[1 .. 2], lines: list[Line] max 2) by ben {{
require sum({guard} for one in lines) <= order + {slack}
for other in lines {{ move {paid} from order to vendor }} }}"
                )
            }
        };
        self.line(clauses);
    }
}
