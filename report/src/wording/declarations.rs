//! Each kind of declaration in words: who may do what, when, on which conditions, and what then moves.

use proof_manifest_dsl::calendar::WEEKDAYS;
use proof_manifest_dsl::contract::{Period, PromiseKind};
use proof_manifest_dsl::show;
use proof_manifest_dsl::syntax::tree::{
    Argument, Block, Calendar, Call, Declaration, DeclarationKind, Due, Duty, Each, Given, Linking, Name,
    Parameter, PlaceKind, Step, StepKind, Type, TypeKind, WayOut,
};
use proof_manifest_dsl::text::listed;

use super::phrase::{Speaker, digits, either, long_date, named};
use super::sentence::Sentence;

/// `month`, `3 months`.
pub fn every(period: Period) -> String {
    match period {
        Period::Months(12) => "year".into(),
        _ => show::period(period).strip_prefix("1 ").map_or_else(|| show::period(period), String::from),
    }
}

fn each(each: Option<&Each>) -> String {
    each.map(|each| format!("for each {} in {}, ", named(&each.binder), named(&each.over)))
        .unwrap_or_default()
}

fn quoted(text: &str) -> String {
    format!("“{}”", text.replace('`', "'"))
}

impl Speaker<'_> {
    pub fn declaration(&self, declaration: &Declaration) -> Vec<Sentence> {
        let (name, enforced) = (
            named(&declaration.name),
            if declaration.enforced { " Any event that would break this is refused." } else { "" },
        );
        let text = match &declaration.kind {
            DeclarationKind::Event { parameters, senders, body } => {
                return self.event(&name, parameters, senders, body);
            }
            DeclarationKind::Duty(duty) => return self.duty(duty),
            DeclarationKind::WayOut(way_out) => return vec![self.way_out(way_out)],
            DeclarationKind::Example(steps) => return steps.iter().map(|step| self.step(step)).collect(),
            DeclarationKind::Schedule { due, body } => return vec![self.block(self.due(due), body)],
            DeclarationKind::Join { needed, events, body } => {
                let count = needed.map_or("all".into(), |needed| digits(needed.text));
                return vec![self.block(
                    format!(
                        "Each time that {count} of {} have been accepted since it last happened",
                        listed(events.iter().map(named))
                    ),
                    body,
                )];
            }
            DeclarationKind::Action { parameters, body } => {
                return vec![self.block(format!("Where {name} is applied{}", self.taking(parameters)), body)];
            }
            DeclarationKind::Function { parameters, body, .. } => {
                return vec![self.block(format!("{name} is worked out{}", self.taking(parameters)), body)];
            }
            DeclarationKind::Opening { sequence, body } => {
                return vec![
                    self.block(
                        format!("Once, as amendment {} comes into force", digits(sequence.text)),
                        body,
                    ),
                ];
            }
            DeclarationKind::Promise { kind: PromiseKind::Possible, condition } => {
                format!("It can come about that {}. That is not promised.", self.condition(condition))
            }
            DeclarationKind::Promise { condition, .. } => {
                format!("At all times, {}.{enforced}", self.condition(condition))
            }
            DeclarationKind::Term { first, last } => {
                format!(
                    "The contract runs from {}{}.",
                    long_date(first.day),
                    last.map_or(", with no end".into(), |last| format!(" to {}", long_date(last.day)))
                )
            }
            DeclarationKind::Party { legal_name } => format!(
                "{name} is a party{}.",
                legal_name.as_ref().map(|name| format!(", {}", quoted(name))).unwrap_or_default()
            ),
            DeclarationKind::Unit { decimals } => format!(
                "{name} is a unit, with {} decimals.",
                decimals.map_or("no".into(), |decimals| digits(decimals.text))
            ),
            DeclarationKind::Id { pattern } => {
                format!(
                    "{name} is a kind of reference{}.",
                    pattern
                        .as_ref()
                        .map(|(pattern, _)| format!(", which must match {}", quoted(pattern)))
                        .unwrap_or_default()
                )
            }
            DeclarationKind::Enum { variants } => {
                format!("{name} is {}.", either(variants.iter().map(named)))
            }
            DeclarationKind::Record { fields } => {
                return vec![Sentence::over(format!("{name} has:"), self.parameters(fields))];
            }
            DeclarationKind::Alias(ty) => format!("{name} is {}.", self.kind_of(ty)),
            DeclarationKind::Const { value, .. } => {
                let (written, worked_out) = (self.value(value), self.constant(&declaration.name.text));
                format!(
                    "{name} is {written}{}.",
                    worked_out
                        .filter(|_| written.contains(['`', '(']))
                        .map(|value| format!(", which comes to {value}"))
                        .unwrap_or_default()
                )
            }
            DeclarationKind::Table { keys, rows } => {
                format!("{name} is, by {}: {}.", listed(keys.iter().map(named)), self.value(rows))
            }
            DeclarationKind::Place { keys, owner, kind } => {
                let keys = Some(listed(keys.iter().map(named)))
                    .filter(|keys| !keys.is_empty())
                    .map(|keys| format!(", for each {keys},"));
                let owner = owner.as_ref().map(|owner| {
                    if owner.text == "Party" {
                        " Each party owns its own.".into()
                    } else {
                        format!(" {} owns it.", named(owner))
                    }
                });
                format!(
                    "{name}{} {}.{}{enforced}",
                    keys.unwrap_or_default(),
                    self.place(kind),
                    owner.unwrap_or_default()
                )
            }
            DeclarationKind::Register { members, capacity } => {
                let capacity =
                    capacity.as_ref().map(|capacity| format!(", of at most {}", self.value(capacity)));
                format!(
                    "{name} is a record of each {} that is entered in it{}.",
                    named(members),
                    capacity.unwrap_or_default()
                )
            }
            DeclarationKind::Calendar(calendar) => business_days(&name, calendar),
            DeclarationKind::Linking(linking) => self.linking(&name, linking),
        };
        vec![text.into()]
    }

    fn event(&self, name: &str, parameters: &[Parameter], senders: &[Name], body: &Block) -> Vec<Sentence> {
        let who = if senders.is_empty() { "Any party".into() } else { either(senders.iter().map(named)) };
        let [conditions, effects] = self.conditions_and_effects(body);
        let stating = if parameters.is_empty() { "." } else { ", and states:" };
        let conditions = Some(conditions)
            .filter(|each| !each.is_empty())
            .map(|each| Sentence::over("It is accepted only if:", each));
        let effects = Sentence::over(
            if effects.is_empty() { "By itself, it changes nothing." } else { "Then:" },
            effects,
        );
        [Sentence::over(format!("{who} may send {name}{stating}"), self.parameters(parameters))]
            .into_iter()
            .chain(conditions)
            .chain([effects])
            .collect()
    }

    fn parameters(&self, parameters: &[Parameter]) -> Vec<Sentence> {
        parameters
            .iter()
            .map(|each| format!("{}, {}.", named(&each.name), self.kind_of(&each.ty)).into())
            .collect()
    }

    fn taking(&self, parameters: &[Parameter]) -> String {
        let each = listed(
            parameters.iter().map(|each| format!("{} ({})", named(&each.name), self.kind_of(&each.ty))),
        );
        if each.is_empty() { each } else { format!(" for {each}") }
    }

    fn kind_of(&self, ty: &Type) -> String {
        let (name, per, decimals, range) = match &ty.kind {
            TypeKind::List { record, max } => {
                return format!(
                    "a list of {}{}",
                    max.map(|max| format!("at most {} of ", digits(max.text))).unwrap_or_default(),
                    named(record)
                );
            }
            TypeKind::Named { name, per, decimals, range, .. } => (name, per, decimals, range),
        };
        let is_a_unit = self.contract.units.iter().any(|unit| unit.heading.name == name.text);
        let kind = match (&*name.text, per) {
            (unit, Some(per)) => {
                format!("a price in {unit} per {}", if per.text == "days" { "day" } else { &per.text })
            }
            ("int", _) => "a whole number".into(),
            ("percent", _) => "a percentage".into(),
            ("days", _) => "a number of days".into(),
            ("date", _) => "a date".into(),
            ("bool", _) => "yes or no".into(),
            ("Party", _) => "a party".into(),
            (unit, _) if is_a_unit => format!("an amount in {unit}"),
            _ => format!("of the kind {}", named(name)),
        };
        let range = range.as_ref().map(|range| {
            match [&range.low, &range.high].map(|end| end.as_ref().map(|end| self.operand(end))) {
                [Some(low), Some(high)] => format!(" from {low} to {high}"),
                [Some(low), None] => format!(" of at least {low}"),
                [None, high] => high.map(|high| format!(" of at most {high}")).unwrap_or_default(),
            }
        });
        let decimals = decimals.map(|decimals| format!(", with {} decimals", digits(decimals.text)));
        format!(
            "{}{}{}",
            if decimals.is_some() && name.text == "int" { "a number" } else { &kind },
            range.unwrap_or_default(),
            decimals.unwrap_or_default()
        )
    }

    fn place(&self, kind: &PlaceKind) -> String {
        match kind {
            PlaceKind::Account { unit } => format!(
                "is an account in {}. It starts at 0, and is below 0 once it has paid more than it has received",
                unit.text
            ),
            PlaceKind::Pool { unit, first, capacity } => format!(
                "is a fund in {}. It starts {}, and is to hold no less than 0{}",
                unit.text,
                first.as_ref().map_or("empty".into(), |first| format!("with {}", self.part(first))),
                capacity
                    .as_ref()
                    .map(|capacity| format!(" and no more than {}", self.part(capacity)))
                    .unwrap_or_default()
            ),
            PlaceKind::Bucket { capacity, refill, period, .. } => {
                format!(
                    "is an allowance of {}. It starts full, and every {} gains {}, up to that",
                    self.part(capacity),
                    every(*period),
                    self.part(refill)
                )
            }
            PlaceKind::Window { capacity, length, .. } => {
                format!("is an allowance of {} in any {}", self.part(capacity), every(*length))
            }
            PlaceKind::Variable { ty, first } => {
                format!("is {}. It starts as {}", self.kind_of(ty), self.part(first))
            }
        }
    }

    fn due(&self, due: &Due) -> String {
        match due {
            Due::Every { period, from, month_ends, until } => format!(
                "Every {}{}, {}{}",
                every(*period),
                if month_ends.is_some() { " on a month's last day" } else { "" },
                match (from, month_ends) {
                    (Some(from), None) => format!("first on {}", self.operand(from)),
                    (Some(from), _) => format!("first in the month of {}", self.operand(from)),
                    (None, _) => "first when one such period of the term is over".into(),
                },
                until
                    .as_ref()
                    .map(|until| format!(", and not after {}", self.operand(until)))
                    .unwrap_or_default()
            ),
            Due::On(date) => format!("On {}", long_date(date.day)),
            Due::OnVariable(name) => self.constant(&name.text).map_or_else(
                || format!("When the day comes that {} names", named(name)),
                |day| format!("On {day}"),
            ),
            Due::ForEachId(ids, date) => {
                format!("{}when the day comes that {} names", each(Some(ids)), self.entry(date))
            }
            Due::Shifted { due, shift, calendar } => format!(
                "{}, moved to a business day in {} by the rule {}",
                self.due(due),
                named(calendar),
                named(shift)
            ),
        }
    }

    fn duty(&self, duty: &Duty) -> Vec<Sentence> {
        let after = duty.after.as_ref().map(|event| format!("after {}, ", named(event))).unwrap_or_default();
        let as_of = duty
            .after
            .as_ref()
            .map(|event| format!(", as worked out when {} is accepted", named(event)))
            .unwrap_or_default();
        let owed = format!(
            "{}{after}{} must send {} by {}{as_of}.",
            each(duty.each.as_ref()),
            named(&duty.party),
            named(&duty.event),
            self.part(&duty.deadline)
        );
        vec![owed.into(), self.block("If it has not, then once, on the day after".into(), &duty.consequence)]
    }

    fn way_out(&self, way_out: &WayOut) -> Sentence {
        let when = way_out.condition.as_ref().map_or("at any time".into(), |condition| {
            format!("whenever {}", self.inner_condition(condition))
        });
        let bare = |expression: &proof_manifest_dsl::syntax::tree::Expr| {
            self.value(expression).trim_start_matches("the balance of ").to_owned()
        };
        let claim = format!(
            "{}{when}, these steps pay all of {} to {}, if their senders take them and nobody else acts in between:",
            each(way_out.each.as_ref()),
            bare(&way_out.pool),
            bare(&way_out.receiver)
        );
        Sentence::over(claim, way_out.steps.iter().map(|step| self.step(step)).collect())
    }

    fn step(&self, step: &Step) -> Sentence {
        let text = match &step.kind {
            StepKind::Line { date: Some(date), call: None } => {
                format!("Time passes to {}", long_date(date.day))
            }
            StepKind::Line { date, call } => {
                date.map(|date| format!("On {}, ", long_date(date.day))).unwrap_or_default()
                    + &call.as_ref().map(|call| self.sending(call)).unwrap_or_default()
            }
            StepKind::Expect(condition) => format!("Now {}", self.condition(condition)),
            StepKind::NoBreach => "No promise has been broken".into(),
            StepKind::Wait { until, during } => {
                format!(
                    "Wait until {}{}",
                    self.part(until),
                    during
                        .as_ref()
                        .map(|during| format!(", provided that {}", self.condition(during)))
                        .unwrap_or_default()
                )
            }
        };
        (text + ".").into()
    }

    fn sending(&self, Call { sender, event, arguments, repeat, condition, refused }: &Call) -> String {
        let parts = [
            (!arguments.is_empty()).then(|| format!(" with {}", self.fields(arguments))),
            repeat.map(|times| format!(", {} times", digits(times.text))),
            condition.as_ref().map(|condition| format!(", if {}", self.condition(condition))),
            refused.map(|_| ", which is refused".into()),
        ];
        format!(
            "{} sends {}{}",
            self.operand(sender),
            named(event),
            String::from_iter(parts.into_iter().flatten())
        )
    }

    fn fields(&self, fields: &[(Name, Given)]) -> String {
        listed(fields.iter().map(|(name, given)| format!("{} as {}", self.given(given), named(name))))
    }

    fn given(&self, given: &Given) -> String {
        match given {
            Given::Value(value) => self.part(value),
            Given::Record(fields, _) => format!("({})", self.fields(fields)),
            Given::List(items, _) if items.is_empty() => "an empty list".into(),
            Given::List(items, _) => {
                format!("the list {}", Vec::from_iter(items.iter().map(|item| self.given(item))).join(", "))
            }
        }
    }

    fn linking(&self, name: &str, linking: &Linking) -> String {
        let with = |arguments: &[Argument]| {
            let each = arguments.iter().map(|each| {
                format!(
                    "{} as {}",
                    self.part(&each.value).trim_start_matches("the balance of "),
                    named(&each.label)
                )
            });
            Some(listed(each))
                .filter(|given| !given.is_empty())
                .map(|given| format!(", with {given}"))
                .unwrap_or_default()
        };
        match linking {
            Linking::Clause(_) => format!(
                "{name} is a form of clause. It has effect only where it is used, and is written out there."
            ),
            Linking::Use(usage) => format!(
                "The clause {} applies as {name}{}. Its parts, whose names begin so, are written out below.",
                named(&usage.clause),
                with(&usage.arguments)
            ),
            Linking::Side(side) => format!(
                "The contract in {} stands here as {name}. Its parts, whose names begin so, are written out below.",
                quoted(&side.path.text)
            ),
            Linking::Same(accounts) => format!(
                "{name} is one account, the sum of {}.",
                listed(accounts.iter().map(|each| self.value(each)))
            ),
            Linking::Link(link) => format!(
                "It is taken for granted that {} brings about {}{}{}{}{}.",
                named(&link.source),
                named(&link.target),
                link.sender.as_ref().map(|sender| format!(", sent by {}", named(sender))).unwrap_or_default(),
                with(&link.arguments),
                link.condition
                    .as_ref()
                    .map(|condition| format!(", if {}", self.inner_condition(condition)))
                    .unwrap_or_default(),
                if link.is_only { ", and that it is never sent by itself" } else { "" }
            ),
        }
    }
}

fn business_days(name: &str, calendar: &Calendar) -> String {
    let weekend = WEEKDAYS
        .iter()
        .zip(calendar.is_weekend)
        .filter(|(_, is_off)| *is_off)
        .map(|(day, _)| format!("{}{}s", day[..1].to_uppercase(), &day[1..]));
    let off = listed(weekend.chain(calendar.holidays.iter().map(|date| long_date(date.day))));
    let ends = [("from", calendar.first), ("until", calendar.last)]
        .into_iter()
        .filter_map(|(word, date)| Some(format!(" {word} {}", long_date(date?.day))));
    format!(
        "In {name}, each day{} is a business day{}.",
        String::from_iter(ends),
        if off.is_empty() { off } else { format!(", except {off}") }
    )
}
