//! Values, conditions and statements that use what `clause` declares. Each is `None` most of the time.

use super::{Kind, Sort, Writer};

impl Writer {
    /// No random number is drawn for a contract without the clause, so other forms keep their texts.
    fn uses(&mut self, clause: bool, percent: u8) -> bool {
        clause && self.chance(percent)
    }

    fn day(&mut self) -> String {
        if self.scope.has_now && self.chance(70) { "now".into() } else { self.atom(Sort::Date) }
    }

    fn grid_entry(&mut self) -> Option<String> {
        let stage = self.atom(Sort::Stage);
        Some(match self.features.keys {
            true => format!("grid[{}, {stage}]", self.local(Sort::Id)?),
            false => format!("grid[{stage}, {}]", self.atom(Sort::Party)),
        })
    }

    pub(super) fn clause_value(&mut self, sort: Sort) -> Option<String> {
        let clauses = self.clauses;
        match sort {
            Sort::Date | Sort::Int if self.uses(clauses.calendar, 50) => Some(self.of_the_calendar(sort)),
            Sort::Date | Sort::Int | Sort::Money if self.uses(clauses.dates, 40) => Some(self.of_dates(sort)),
            Sort::Money | Sort::Int if self.uses(clauses.numbers, 40) => Some(self.of_numbers(sort)),
            Sort::Money if self.uses(clauses.tables, 40) => {
                let (amount, round) = (self.atom(Sort::Money), self.rounding());
                Some(match self.random.u8(..4) {
                    0 => format!("price[{}]", self.atom(Sort::Stage)),
                    1 => format!("fee[{}, {}]", self.atom(Sort::Party), self.atom(Sort::Int)),
                    2 => format!("{round}(scale[{amount}] of {})", self.steps(Sort::Money, 3)),
                    _ => format!("{round}(graduated({amount}, scale))"),
                })
            }
            Sort::Money if self.uses(clauses.grid, 25) => self.grid_entry(),
            _ => None,
        }
    }

    fn of_the_calendar(&mut self, sort: Sort) -> String {
        let day = self.day();
        match self.random.u8(..3) {
            _ if sort == Sort::Int => {
                format!("business_days_between({}, {day}, Town)", self.atom(Sort::Date))
            }
            0 => format!(
                "{}({day}, Town)",
                self.pick(&["following", "preceding", "modified_following", "modified_preceding"])
            ),
            1 => format!("add_business_days({day}, {}, Town)", self.atom(Sort::Int)),
            _ => format!("add_business_days({day}, {}, Town)", self.random.i8(-2..=2)),
        }
    }

    fn of_dates(&mut self, sort: Sort) -> String {
        let (day, other) = (self.day(), self.atom(Sort::Date));
        match (sort, self.chance(50)) {
            (Sort::Date, true) => format!(
                "{}({day})",
                self.pick(&["start_of_month", "end_of_month", "end_of_quarter", "end_of_year"])
            ),
            (Sort::Date, false) => format!("add_months({day}, {})", self.atom(Sort::Int)),
            (Sort::Int, true) => {
                self.pick(&["weekday(#)", "month(#)", "day(#)", "(year(#) - 2027)"]).replace('#', &day)
            }
            (Sort::Int, false) => format!(
                "{}_between({other}, {day})",
                self.pick(&["weeks", "months", "months", "quarters", "years"])
            ),
            _ => {
                let count = self.pick(&["actual_360", "actual_365", "actual_actual", "30e_360"]);
                let yearly = self.steps(Sort::Money, if self.features.months { 10 } else { 200 });
                format!("{}({yearly} * years_{count}({other}, {day}))", self.rounding())
            }
        }
    }

    fn of_numbers(&mut self, sort: Sort) -> String {
        let (value, count, round) = (self.atom(sort), self.atom(Sort::Int), self.rounding());
        let one = self.steps(sort, 1);
        match self.random.u8(..8) {
            0 => format!("floor({value} / {})", self.pick(&[2, -2, 3])),
            1 => format!("{round}({one} * pow(150%, min({count}, 3)))"),
            2 => format!("({one} * pow({count}, 2))"),
            3 => format!(
                "{round}(annuity({value}, {}, {}))",
                self.pick(&["50%", "0%", "3.875%"]),
                self.random.u8(1..=3)
            ),
            4 => self.scoped(|writer| {
                let term = writer.bind("term", Sort::Int);
                match writer.random.u8(..3) {
                    0 => format!("{round}({value} * product(1 + {term} / 4 for {term} in 1 .. 2))"),
                    1 => format!("{round}({value} / annuity_factor(1 + {term} / 8 for {term} in 1 .. 3))"),
                    _ => format!("sum({one} for {term} in 0 .. 2 where {})", writer.comparison(0)),
                }
            }),
            _ => {
                let fold = self.pick(&["min", "max"]);
                self.fold(fold, |writer| writer.atom(sort))
            }
        }
    }

    pub(super) fn clause_condition(&mut self) -> Option<String> {
        let (clauses, sign) = (self.clauses, ["==", "!="]);
        if self.uses(clauses.calendar && self.scope.has_now, 15) {
            Some(format!("is_business_day({}, Town)", self.day()))
        } else if self.uses((clauses.calendar || clauses.dates) && self.scope.has_now, 20) {
            let sort = self.pick(&[Sort::Date, Sort::Int]);
            Some(format!(
                "{} {} {}",
                self.clause_value(sort)?,
                self.pick(&["<=", ">", "=="]),
                self.atom(sort)
            ))
        } else if self.uses(clauses.leader, 20) {
            Some(format!("leader {} {}", self.pick(&sign), self.local(Sort::Id).unwrap_or("none".into())))
        } else if self.uses(clauses.deadlines && self.scope.has_now, 20) {
            Some(format!("due[{}] {} now", self.local(Sort::Id)?, self.pick(&["<=", ">", ">=", "=="])))
        } else if self.uses(clauses.tables, 10) {
            Some(format!("{} {} {{early, late}}", self.atom(Sort::Stage), self.pick(&["in", "not in"])))
        } else {
            None
        }
    }

    pub(super) fn clause_statement(&mut self, depth: u8) -> Option<()> {
        let clauses = self.clauses;
        if self.uses(clauses.leader && self.scope.is_event && !self.scope.has_list, 35) {
            let id = self.local(Sort::Id).filter(|_| self.chance(85));
            self.line(format!("set leader = {}", id.unwrap_or("none".into())));
        } else if self.uses(clauses.leader && depth > 0, 25) {
            let guard = if self.chance(self.features.carelessness) { "true" } else { "leader != none" };
            self.scoped(|writer| {
                let holder = writer.bind("holder", Sort::Id);
                writer.line(format!("if {guard} {{ let {holder} = leader"));
                writer.statement(0);
                writer.line("}");
            });
        } else if self.uses(clauses.window, 30) {
            let quota = self.stored.iter().rfind(|each| each.kind == Kind::Bucket)?.clone();
            let (entry, hours) = (self.entry(&quota), self.local(Sort::Hours).unwrap_or("1 hour".into()));
            self.guarded(
                vec![format!("{hours} <= {entry}"), format!("{hours} >= 0")],
                format!("spend {hours} from {entry}"),
            );
        } else if self.uses(clauses.grid, 30) {
            let (cell, other) = (self.grid_entry()?, self.grid_entry()?);
            let from = self.some_stored(|each| each.kind == Kind::Pool)?;
            let (from, one) =
                (if self.chance(30) { other } else { self.entry(&from) }, self.steps(Sort::Money, 1));
            self.guarded(
                vec![format!("{from} >= {one}"), format!("{cell} < {one}")],
                format!("move {one} from {from} to {cell}"),
            );
        } else if self.uses(clauses.numbers && depth > 0, 25) {
            self.share()?;
        } else if self.uses(clauses.numbers && depth > 0, 10) {
            self.scoped(|writer| {
                let round = writer.bind("round", Sort::Int);
                writer.block(format!("for {round} in 1 .. 2"), 0);
            });
        } else {
            return None;
        }
        Some(())
    }

    fn share(&mut self) -> Option<()> {
        let (from, to) = self.two_places()?;
        let (source, amount) = (self.entry(&from), self.atom(Sort::Money));
        let mut guards = vec![format!("{amount} >= 0"), format!("{amount} <= {source}")];
        let statement = self.scoped(|writer| {
            let ((binder, over), part) = (writer.collection(), writer.fresh("part"));
            let weight = match over {
                "lines" => format!("{binder}.amount"),
                "Stage" if writer.chance(50) => format!("match {binder} {{ early => 2, _ => 1 }}"),
                "Party" if writer.chance(50) => format!("if {binder} == anna then 1 else {}", writer.atom(Sort::Int)),
                _ => "1".into(),
            };
            guards.extend((over == "lines").then(|| format!("sum({weight} for {binder} in lines) > 0")));
            let target = writer.entry(&to);
            format!("for {binder} in {over} share {amount} as {part} by {weight} {{ move {part} from {source} to {target} }}")
        });
        self.guarded(guards, statement);
        Some(())
    }
}
