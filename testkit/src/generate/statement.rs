//! Random statements, most of them guarded.

use super::{Kind, Sort, Stored, Writer};

/// An account may go this many steps below zero before a guard stops it, which keeps most state spaces finite.
const CREDIT_LINE: i32 = 4;

impl Writer {
    /// Up to so many statements, maybe an `ensures`, and the closing brace.
    pub(super) fn body(&mut self, most: u8) {
        if self.scope.has_list {
            self.list_pass();
        }
        for _ in 0..self.random.u8(1..=most).min(self.random.u8(1..=most + 1)) {
            self.statement(if most > 1 { 2 } else { 1 });
        }
        if self.chance(15) {
            self.scope.has_old = true;
            let claim = self.likely_claim();
            self.line(format!("ensures {claim}"));
        }
        self.line("}");
    }

    /// Often with the total checked first, so that the loop is safe only for a reason that spans its turns.
    fn list_pass(&mut self) {
        if self.wants_product(40) {
            let (total, most) =
                (self.fold("sum", |writer| writer.summand(Sort::Money)), self.atom(Sort::Money));
            let keyword = self.pick(&["require", "require", "assert"]);
            self.line(format!("{keyword} {total} <= {most} + {}", self.steps(Sort::Money, CREDIT_LINE)));
        }
        let Some((from, to)) = self.two_places().filter(|_| self.chance(60)) else {
            return self.repetition(1);
        };
        let (source, target, first, second) =
            (self.entry(&from), self.entry(&to), self.fresh("line"), self.fresh("line"));
        let cost = if self.wants_product(80) {
            let (round, count) = (self.rounding(), self.fields[1].0.clone());
            match self.random.u8(..4) {
                0 => format!("{round}(#.amount * #.{count} / 2)"),
                1 => format!("{round}(#.amount / #.{count})"),
                2 => format!("#.amount * {}", self.atom(Sort::Int)),
                _ => format!("#.amount * #.{count}"),
            }
        } else {
            "#.amount".into()
        };
        let [summed, moved] = [&first, &second].map(|line| cost.replace('#', line));
        let guards = self.movement_guards(
            &format!("sum({summed} for {first} in lines)"),
            (&from, &source),
            (&to, &target),
        );
        self.guarded(guards, format!("for {second} in lines {{ move {moved} from {source} to {target} }}"));
    }

    pub(super) fn block(&mut self, opening: String, depth: u8) {
        self.line(opening + " {");
        self.scoped(|writer| (0..writer.pick(&[1, 1, 1, 2])).for_each(|_| writer.statement(depth)));
        self.line("}");
    }

    fn repetition(&mut self, depth: u8) {
        self.scoped(|writer| {
            let (binder, over) = writer.collection();
            writer.block(format!("for {binder} in {over}"), depth - 1);
        });
    }

    pub(super) fn statement(&mut self, depth: u8) {
        if self.clause_statement(depth).is_some() {
            return;
        }
        let written = match self.random.u8(..100) {
            ..22 => self.assignment(),
            22..32 => self.membership(),
            32..39 => self.spending(),
            39..42 => {
                let claim = self.likely_claim();
                self.line(format!("assert {claim}"));
                Some(())
            }
            42..52 => self.call(None).map(|call| self.line(format!("do {call}"))),
            52..67 if depth > 0 => {
                self.choice(depth - 1);
                Some(())
            }
            67..70 if depth > 0 => {
                self.repetition(depth);
                Some(())
            }
            _ => None,
        };
        written.or_else(|| self.movement());
    }

    fn choice(&mut self, depth: u8) {
        if self.features.stages && self.chance(35) {
            let subject = self.read(Sort::Stage).unwrap_or_else(|| self.atom(Sort::Stage));
            self.line(format!("match {subject} {{"));
            self.block("early =>".into(), depth);
            let second = self.pick(&["middle =>", "late =>"]);
            self.block(second.into(), depth);
            return self.line("_ => {}\n}");
        }
        let condition = self.condition(1);
        self.block(format!("if {condition}"), depth);
        if self.chance(15) {
            let condition = self.condition(0);
            self.block(format!("else if {condition}"), depth);
        }
        if self.chance(40) {
            self.block("else".into(), depth);
        }
    }

    /// Leaves a guard out now and then.
    pub(super) fn guarded(&mut self, mut guards: Vec<String>, statement: String) {
        guards.retain(|_| !self.chance(self.features.carelessness));
        if guards.is_empty() {
            self.line(statement);
        } else if self.scope.may_require && self.chance(85) {
            guards.iter().for_each(|guard| self.line(format!("require {guard}")));
            self.line(statement);
        } else {
            self.line(format!("if {} {{\n{statement}\n}}", guards.join(" and ")));
        }
    }

    /// Now and then one step too generous.
    pub(super) fn limit(&mut self, sort: Sort, most: i32) -> String {
        let slip = i32::from(self.chance(self.features.carelessness));
        self.steps(sort, most + slip)
    }

    /// An amount with a name, and the guard that keeps it from being negative if it needs one.
    fn named_amount(&mut self, sort: Sort) -> (String, Vec<String>) {
        if let Some(local) = self.local(sort).filter(|_| self.chance(50)) {
            return (local, Vec::new());
        }
        if self.chance(35) {
            let steps = self.pick(&[1, 1, 2]);
            return (self.steps(sort, steps), Vec::new());
        }
        let depth = self.pick(&[1, 1, 2]);
        let (value, name) = (self.value(sort, depth), self.bind("amount", sort));
        // Adding the unit's zero gives a bare `0` its unit.
        self.line(format!("let {name} = {value} + {}", self.steps(sort, 0)));
        (name.clone(), vec![format!("{name} >= 0")])
    }

    pub(super) fn two_places(&mut self) -> Option<(Stored, Stored)> {
        let holds_value = |each: &Stored| matches!(each.kind, Kind::Pool | Kind::Account);
        let from = if self.chance(30) {
            self.stored.iter().find(|each| each.kind == Kind::Pool).cloned()
        } else {
            None
        };
        let from = from.or_else(|| self.some_stored(holds_value))?;
        let may_be_the_same = from.key.is_some() || self.chance(5);
        // The first pool starts full, so a move into it is mostly refused.
        let full = self
            .stored
            .iter()
            .find(|each| each.kind == Kind::Pool)
            .map(|each| each.name.clone())
            .filter(|_| self.chance(70));
        let is_open =
            |each: &Stored| Some(&each.name) != full.as_ref() && (may_be_the_same || each.name != from.name);
        let to = self.some_stored(|each| holds_value(each) && is_open(each))?;
        Some((from, to))
    }

    fn movement_guards(
        &mut self,
        amount: &str,
        (from, source): (&Stored, &str),
        (to, target): (&Stored, &str),
    ) -> Vec<String> {
        let floor = self.limit(Sort::Money, if from.kind == Kind::Pool { 0 } else { CREDIT_LINE });
        let mut guards = vec![format!("{amount} <= {source} + {floor}")];
        guards
            .extend(to.most.map(|most| format!("{target} + {amount} <= {}", self.limit(Sort::Money, most))));
        if to.key == Some(Sort::Id) && self.chance(50) {
            let (holder, most) = (self.fresh("holder"), self.steps(Sort::Money, CREDIT_LINE));
            guards.push(format!("sum({}[{holder}] for {holder} in Holder) + {amount} <= {most}", to.name));
        }
        guards
    }

    fn movement(&mut self) -> Option<()> {
        let (from, to) = self.two_places()?;
        let (source, target) = (self.entry(&from), self.entry(&to));
        let (amount, mut guards) = if from.kind == Kind::Pool && self.chance(12) {
            (source.clone(), Vec::new())
        } else {
            self.named_amount(Sort::Money)
        };
        guards.extend(self.movement_guards(&amount, (&from, &source), (&to, &target)));
        let statement = match self.random.u8(..100) {
            ..15 => {
                let (funds, part, rest) = (self.fresh("funds"), self.fresh("part"), self.fresh("rest"));
                let other = self.two_places().map(|(_, other)| self.entry(&other))?;
                let at = match self.chance(75) {
                    true => {
                        format!("{}({} of amount_of({funds}))", self.rounding(), self.pick(&["50%", "30%"]))
                    }
                    false => self.atom(Sort::Money),
                };
                format!(
                    "let {funds} = take {amount} from {source}\nlet {part}, {rest} = split {funds} at {at}\n\
                     give {part} to {other}\ngive {rest} to {target}"
                )
            }
            15..21 => format!("credit {amount} to {target}\ndebit {amount} from {source}"),
            // The oracle spends its lines on the days of a long term, so there a flaw has to be nearer.
            drawn @ 21..36 if drawn < 26 || self.features.months => {
                let halves = [self.rounding(), self.rounding()]
                    .map(|mode| format!("credit {mode}({amount} / 2) to {target}"));
                format!("{}\ndebit {amount} from {source}", halves.join("\n"))
            }
            _ => format!("move {amount} from {source} to {target}"),
        };
        let tally = self.some_stored(|each| each.kind == Kind::Variable && each.sort == Sort::Money);
        let tally = tally.filter(|_| self.chance(40)).map_or(String::new(), |tally| {
            let entry = self.entry(&tally);
            guards.push(format!(
                "{entry} + {amount} <= {}",
                self.limit(Sort::Money, tally.most.unwrap_or(CREDIT_LINE))
            ));
            format!("set {entry} = {entry} + {amount}\n")
        });
        self.guarded(guards, tally + &statement);
        Some(())
    }

    fn assignment(&mut self) -> Option<()> {
        let variable = self.some_stored(|each| each.kind == Kind::Variable)?;
        let (entry, sort) = (self.entry(&variable), variable.sort);
        let (value, guards) = match sort {
            _ if sort.is_amount() => {
                let (amount, mut guards) = self.named_amount(sort);
                let value = match self.random.u8(..5) {
                    0 => amount,
                    1 => format!("{entry} - {amount}"),
                    _ => format!("{entry} + {amount}"),
                };
                guards.push(format!("{value} >= 0"));
                guards.push(format!("{value} <= {}", self.limit(sort, variable.most.unwrap_or(CREDIT_LINE))));
                (value, guards)
            }
            Sort::Stage if self.chance(70) => {
                let (before, after) = self.pick(&[
                    ("early", "middle"),
                    ("early", "middle"),
                    ("middle", "late"),
                    ("middle", "early"),
                ]);
                (after.into(), vec![format!("{entry} == {before}")])
            }
            Sort::Bool if self.chance(50) => ("true".into(), vec![format!("not {entry}")]),
            Sort::Date if self.scope.has_now && self.features.months && self.chance(70) => {
                let from = self.pick(&["now", "now", &entry]);
                (self.months_on(from), Vec::new())
            }
            Sort::Date if self.scope.has_now && self.chance(85) => {
                (format!("now + {} days", self.pick(&[0, 1, 1, 2])), Vec::new())
            }
            _ => (self.value(sort, 1), Vec::new()),
        };
        self.guarded(guards, format!("set {entry} = {value}"));
        Some(())
    }

    fn membership(&mut self) -> Option<()> {
        let Stored { name, sort, most, .. } = self.some_stored(|each| each.kind == Kind::Register)?;
        let member = self.atom(sort);
        let mut guards = vec![format!("count({name}) < {}", self.limit(Sort::Int, most.unwrap_or(3)))];
        guards.extend(self.chance(60).then(|| format!("{member} not in {name}")));
        self.guarded(guards, format!("append {member} to {name}"));
        Some(())
    }

    fn spending(&mut self) -> Option<()> {
        let bucket = self.some_stored(|each| each.kind == Kind::Bucket)?;
        let (entry, (amount, mut guards)) = (self.entry(&bucket), self.named_amount(Sort::Hours));
        guards.push(format!("{amount} <= {entry} + {}", self.limit(Sort::Hours, 0)));
        self.guarded(guards, format!("spend {amount} from {entry}"));
        Some(())
    }
}
