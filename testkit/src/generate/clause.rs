//! The declarations of the clauses that real contracts have. `clause_part` uses them in bodies and promises.

use proof_manifest_dsl::calendar::WEEKDAYS;

use super::{Clauses, Kind, Scope, Sort, Writer};

impl Writer {
    /// At least two are drawn, of those that its other features allow.
    pub(super) fn choose_clauses(&mut self) {
        let (term, keys, mut clauses) = (self.features.term, self.features.keys, Clauses::default());
        let Clauses {
            dates,
            calendar,
            numbers,
            tables,
            grid,
            leader,
            deadlines,
            window,
            duty,
            way_out,
            pattern,
            schedule,
        } = &mut clauses;
        let all = [
            (dates, term),
            (calendar, term),
            (numbers, true),
            (tables, true),
            (grid, true),
            (leader, keys),
            (deadlines, term && keys),
            (window, term),
            (duty, term),
            (way_out, true),
            (pattern, self.features.ids),
            (schedule, term),
        ];
        let mut possible = Vec::from_iter(all.into_iter().filter(|(_, is_possible)| *is_possible));
        for _ in 0..self.random.u8(2..=3) {
            *possible.swap_remove(self.random.u8(..possible.len() as u8).into()).0 = true;
        }
        clauses.way_out &= !clauses.leader && !clauses.window;
        self.clauses = clauses;
    }

    pub(super) fn id_pattern(&mut self) -> &'static str {
        if self.clauses.pattern {
            self.pick(&[r#" matching "id-[0-9]+""#, r#" matching "id-[0-2]""#, r#" matching "id-(0|1)""#])
        } else {
            ""
        }
    }

    fn money(&mut self, least: i32, most: i32) -> String {
        let steps = self.random.i32(least..=most);
        self.steps(Sort::Money, steps)
    }

    pub(super) fn declare_clauses(&mut self) {
        let (clauses, start) = (self.clauses, self.steps(Sort::Date, 0));
        if clauses.calendar {
            self.calendar();
        }
        if clauses.tables {
            let [a, b, low, high, c, d] =
                [(0, 3), (0, 3), (0, 1), (2, 3), (0, 2), (2, 4)].map(|(least, most)| self.money(least, most));
            self.line(format!("const price[Stage] = {{ early | late => {a}, _ => {b} }}"));
            self.line(format!(
                "const scale[coin] = {{ up to {low} => 100%, below {high} => 50%, _ => 25% }}"
            ));
            self.line(format!(
                "const fee[Party, int] = {{ anna => {{ up to 1 => {a}, _ => {c} }}, _ => {b} }}"
            ));
            let name = self.store("fund", Kind::Pool, Sort::Money, Some(Sort::Stage), Some(2));
            self.line(format!(
                "pool {name} of ben: coin = price capacity {{ middle => {d}, _ => {} }}",
                self.steps(Sort::Money, 3)
            ));
        }
        if clauses.grid {
            let (keys, most) =
                (if self.features.keys { "Holder, Stage" } else { "Stage, Party" }, self.money(1, 3));
            self.line(format!("pool grid[{keys}]: coin capacity {most}"));
        }
        if clauses.leader {
            self.line("var leader: Holder = none");
        }
        if clauses.deadlines {
            self.line(format!("var due[Holder]: date = {start}"));
        }
        if clauses.window {
            let (key, most) = (self.chance(25).then_some(Sort::Party), self.random.i32(1..=3));
            let name = self.store("quota", Kind::Bucket, Sort::Hours, key, Some(most));
            let length = if self.features.months {
                self.pick(&["month", "2 months"])
            } else {
                self.pick(&["day", "2 days", "3 days"])
            };
            let enforced = self.enforcement();
            self.line(format!("{enforced}bucket {name}: hour capacity {most} hour over any {length}"));
        }
    }

    /// It may end within the term, or just after it.
    fn calendar(&mut self) {
        let first = self.random.u8(..7);
        let weekend =
            Vec::from_iter((first..first + self.random.u8(1..=2)).map(|day| WEEKDAYS[usize::from(day % 7)]))
                .join(", ");
        let last = self.term.1 + self.pick(&[-1, 2, 20, 20, 20, 400]);
        let holidays = Vec::from_iter((0..self.random.u8(1..=3)).map(|_| {
            let day = self.day_in_the_term().min(last);
            self.steps(Sort::Date, day)
        }));
        self.line(format!(
            "calendar Town {{ weekend {weekend} holidays {} until {} }}",
            holidays.join(", "),
            self.steps(Sort::Date, last)
        ));
    }

    pub(super) fn rules_of_clauses(&mut self) {
        if self.clauses.schedule {
            self.finite_schedule();
        }
        if self.clauses.deadlines {
            self.deadline_of_each();
        }
        if self.clauses.duty {
            self.duty();
        }
        if self.clauses.way_out {
            self.way_out();
        }
    }

    fn finite_schedule(&mut self) {
        let (from, length) = (self.day_in_the_term(), self.term.1);
        let [from, until] = [from, self.random.i32(from..=length)].map(|day| self.steps(Sort::Date, day));
        let due = match self.random.u8(..4) {
            0 if self.features.months => format!("every {} on month ends", self.pick(&["month", "2 months"])),
            1 if self.features.months => format!("every 2 months from {from} until {until}"),
            // A week apart, no two dates meet, and none leaves the term.
            2 | 3 if length >= 8 => {
                self.line(format!(
                    "calendar Plain {{ weekend {} }}",
                    WEEKDAYS[usize::from(self.random.clone().u8(..7))]
                ));
                let shift =
                    self.pick(&["following", "preceding", "modified_following", "modified_preceding"]);
                let (from, until) = (self.steps(Sort::Date, 1), self.steps(Sort::Date, length.min(70) - 1));
                format!("every week from {from} until {until} shifted {shift} in Plain")
            }
            _ if self.features.months => format!("every 5 weeks from {from}"),
            _ => format!("every {} days from {from} until {until}", self.random.u8(1..=3)),
        };
        let name = self.fresh("timer");
        self.open_body(false, false);
        self.line(format!("schedule {name} {due} {{"));
        self.body(2);
    }

    fn deadline_of_each(&mut self) {
        let days = self.random.u8(0..=2);
        self.line(format!("event book(booked: Holder) by anna {{ set due[booked] = now + {days} days }}"));
        self.open_body(false, false);
        let holder = self.bind("holder", Sort::Id);
        self.line(format!("schedule expire for {holder} in Holder on due[{holder}] {{"));
        if !self.clauses.leader && self.chance(25) {
            self.line(format!("set due[{holder}] = now + {} days", days ^ 1));
        }
        self.body(2);
    }

    fn duty(&mut self) {
        let has_ids = self.features.keys && self.chance(70);
        let (parameter, each) = if has_ids { ("(case: Holder)", " for case in Holder") } else { ("", "") };
        let open = |writer: &mut Self, is_event| {
            writer.open_body(is_event, is_event);
            writer.scope.locals.extend(has_ids.then(|| ("case".to_owned(), Sort::Id)));
        };
        for event in ["raise", "settle"] {
            open(self, true);
            self.line(format!("event {event}{parameter} {{"));
            self.body(1);
        }
        let (after, deadline) = match has_ids || self.chance(70) {
            true => (
                self.pick(&[" after raise", " after raise", " after settle"]),
                format!("now + {} days", self.random.i8(-1..=2)),
            ),
            false => ("", self.literal(Sort::Date)),
        };
        open(self, false);
        self.line(format!("duty task{each}{after}: ben must settle by {deadline} else {{"));
        self.statement(1);
        self.line("}");
        let (key, ahead) = (if has_ids { "[case]" } else { "" }, self.pick(&["<=", "<=", "<"]));
        let claim = format!("task.open{key} implies now {ahead} task.lapses{key}");
        self.line(format!(
            "invariant in_time: {}",
            if has_ids { format!("all({claim}{each})") } else { claim }
        ));
    }

    fn way_out(&mut self) {
        let unkeyed = |writer: &Self, kind| {
            writer
                .stored
                .iter()
                .find(|each| each.kind == kind && each.key.is_none())
                .map(|each| each.name.clone())
        };
        let by_id = self
            .stored
            .iter()
            .find(|each| each.kind == Kind::Pool && each.key == Some(Sort::Id))
            .cloned()
            .filter(|_| self.chance(60));
        let (Some(pool), Some(bank)) = (
            by_id.as_ref().map(|pool| format!("{}[case]", pool.name)).or(unkeyed(self, Kind::Pool)),
            unkeyed(self, Kind::Account),
        ) else {
            return;
        };
        let (parameter, argument, each) = if by_id.is_some() {
            ("(case: Holder)", "(case: case)", " for case in Holder")
        } else {
            ("", "", "")
        };
        self.scope = Scope::default();
        self.scope.locals.extend(by_id.iter().map(|_| ("case".to_owned(), Sort::Id)));
        let guard = if self.chance(60) { self.comparison(0) } else { "true".into() };
        let when = if self.chance(75) { guard.clone() } else { self.comparison(0) };
        let day = (self.features.term && self.chance(40)).then(|| self.day_in_the_term());
        let timely =
            day.map_or(String::new(), |day| format!("require now >= {}", self.steps(Sort::Date, day)));
        self.line(format!(
            "event drain{parameter} by ben {{ require {guard}\n{timely}\nmove {pool} from {pool} to {bank} }}"
        ));
        self.line(format!("way_out exit{each}: {pool} to {bank} when {when} {{"));
        let earlier = self
            .events
            .iter()
            .filter(|(_, inputs, _)| by_id.is_some() || inputs.iter().all(|(_, sort)| *sort != Sort::Id));
        if let Some((event, inputs, sender)) =
            self.one_of(earlier.cloned().collect()).filter(|_| self.chance(40))
        {
            let given = Vec::from_iter(inputs.iter().map(|(name, sort)| {
                format!("{name}: {}", if *sort == Sort::Percent { "50%".into() } else { self.atom(*sort) })
            }));
            let only = if self.chance(50) { format!(" if {}", self.comparison(0)) } else { String::new() };
            self.line(format!("{sender} sends {event}({}){only}", given.join(", ")));
        }
        if let Some(day) = day {
            let slip = i32::from(self.chance(self.features.carelessness));
            self.line(format!("wait until {}", self.steps(Sort::Date, day - slip)));
        }
        self.line(format!("ben sends drain{argument}\n}}"));
    }
}
