//! One declaration of a clause, where the parameters are variables and the term starts on any day.

use foldhash::{HashMap, HashSet};
use proof_manifest_dsl::contract::origin::{MustReach, Origin, Traits};
use proof_manifest_dsl::contract::{Period, PromiseKind, Span};
use proof_manifest_dsl::diagnostic::codes;
use proof_manifest_dsl::link::{Draft, Flaw, Linked, Passage};
use proof_manifest_dsl::syntax::mentions::{Mention, Mentions, Role};
use proof_manifest_dsl::syntax::tree::*;

pub const FIRST_DAY: &str = "1900-01-01";
/// Whether the use has begun.
pub const AGREED: &str = "the.use.has_begun";
pub const START: &str = "the.use.first_day";

#[derive(Default)]
pub struct Harness {
    /// The names of the parameters of these sorts.
    pub values: HashSet<String>,
    pub units: HashSet<String>,
    pub places: HashSet<String>,
    /// For each variable with a parameter in its range, the ends that vary, each after its relation.
    pub ranges: HashMap<String, Vec<String>>,
    pub drafts: Vec<Draft>,
    /// The statements that choose the parameters, that hold them to the assumptions, and that make the first state.
    pub choices: Vec<Passage>,
    pub conditions: Vec<Passage>,
    pub beginning: Vec<Passage>,
    pub is_timed: bool,
    pub has_actions: bool,
    /// Whether it has an action or a function.
    pub has_callers: bool,
    pub has_timed_steps: bool,
    /// One of each, if there is any.
    pub promise_about_steps: Option<Origin>,
    pub enforced: Option<Origin>,
    pub call_that_reads_the_day: Option<Origin>,
}

/// Some value of the type, for until the use begins.
pub fn placeholder(text: &str, ty: &Type) -> String {
    let TypeKind::Named { name, per, range, .. } = &ty.kind else { return "0".into() };
    let end = range.as_ref().and_then(|range| range.low.as_ref().or(range.high.as_ref()));
    match (
        &*name.text,
        end.map(|end| (&text[end.span.start..end.span.end], Mentions::in_expression(end).is_empty())),
    ) {
        ("bool", _) => "false".into(),
        ("date", end) => end.map_or(FIRST_DAY, |(end, _)| end).into(),
        (_, None) => "0".into(),
        ("int", Some((end, _))) | (_, Some((end @ "0", _) | (end, false))) => end.into(),
        (_, Some((end, _))) if end.ends_with('%') => end.into(),
        ("percent", Some((end, _))) => format!("{end}%"),
        (unit, Some((end, _))) => format!(
            "{end} {unit}{}",
            per.as_ref().map(|per| format!(" per {}", per.text)).unwrap_or_default()
        ),
    }
}

fn said_of(subject: &str, ends: &[String]) -> String {
    Vec::from_iter(ends.iter().map(|end| format!("{subject} {end}"))).join(" and ")
}

/// The changes to one draft, and the drafts that come with it.
struct Rewrite<'r> {
    harness: &'r mut Harness,
    draft: &'r Draft,
    edits: Vec<(Span, String)>,
    more: Vec<String>,
    is_kept: bool,
}

impl Harness {
    pub fn depends_on_the_step(origin: Origin) -> Flaw {
        let flaw = Flaw::at(
            codes::NOT_ALONE,
            origin,
            "this depends on the unit's step, which differs from use to use",
        );
        flaw.help(
            "write no amount of a unit parameter but 0, and no price per it; take the amount as a parameter",
        )
    }

    /// Comes before any [`Self::declaration`], since a `set` may stand before its variable.
    pub fn note_range(&mut self, draft: &Draft) -> Linked<()> {
        let mut rewrite =
            Rewrite { harness: self, draft, edits: Vec::new(), more: Vec::new(), is_kept: true };
        let ends = draft.read(|declaration| match &declaration.kind {
            DeclarationKind::Place { kind, .. } if let PlaceKind::Variable { ty, .. } = &**kind => {
                Ok(rewrite.varying_ends(ty))
            }
            _ => Ok(Vec::new()),
        })?;
        if !ends.is_empty() {
            self.ranges.insert(draft.name.clone(), ends);
        }
        Ok(())
    }

    pub fn declaration(&mut self, draft: Draft) -> Linked<()> {
        let mut rewrite =
            Rewrite { harness: self, draft: &draft, edits: Vec::new(), more: Vec::new(), is_kept: true };
        draft.read(|declaration| rewrite.declaration(declaration))?;
        let Rewrite { edits, more, is_kept, .. } = rewrite;
        let traits = Traits { must_reach: MustReach::Itself, is_unbounded: true, ..Traits::default() };
        let more = Vec::from_iter(more.into_iter().map(|text| {
            let mut more =
                Draft::new("", Passage::words(text, draft.passage.origin(draft.passage.whole())), traits);
            more.brought_by = draft.brought_by;
            more
        }));
        let mut draft = draft;
        (draft.passage, draft.traits.is_unbounded) = (draft.passage.edited(edits), true);
        self.drafts.extend(is_kept.then_some(draft).into_iter().chain(more));
        Ok(())
    }
}

impl Rewrite<'_> {
    fn text(&self, span: Span) -> &str {
        &self.draft.passage.text[span.start..span.end]
    }

    fn words(&self, text: String) -> Passage {
        Passage::words(text, self.draft.passage.origin(self.draft.passage.whole()))
    }

    fn varies(&self, mentions: &[Mention]) -> bool {
        mentions.iter().any(|each| each.role == Role::Value && self.harness.values.contains(&*each.name.text))
    }

    fn refuse(&self, span: Span, what: &str) -> Linked<()> {
        let flaw = self.draft.flaw(codes::NOT_ALONE, span, format!("{what} cannot be checked for every use"));
        Err(flaw.help("each contract that uses the clause is still proven whole"))
    }

    fn declaration(&mut self, declaration: &Declaration) -> Linked<()> {
        use DeclarationKind::*;
        let mentions = Mentions::in_declaration(declaration, &[]);
        if let Some(scaled) = mentions
            .iter()
            .find(|each| each.role == Role::Scale && self.harness.units.contains(&*each.name.text))
        {
            return Err(Harness::depends_on_the_step(self.draft.passage.origin(scaled.name.span)));
        }
        let is_of_time = |each: &Mention| {
            matches!((each.role, &*each.name.text), (Role::Value, "now") | (Role::Type, "date"))
        };
        // The run time cannot refuse a first state, and so must not refuse the event that chooses one.
        self.harness.is_timed |= declaration.enforced || mentions.iter().any(is_of_time);
        let is_a_total = |pair: &&[Mention]| {
            pair[0].role == Role::Called
                && matches!(&*pair[0].name.text, "inflow" | "outflow")
                && self.harness.places.contains(&*pair[1].name.text)
        };
        if let Some(total) = mentions.windows(2).find(is_a_total) {
            return self.refuse(total[0].name.span, "a gross total of a place that is given");
        }
        self.note(declaration, &mentions);
        match &declaration.kind {
            WayOut(way_out)
                if way_out.steps.iter().any(|step| matches!(step.kind, StepKind::Wait { .. })) =>
            {
                self.refuse(declaration.name.span, "a wait, which may outlast the term,")?
            }
            Promise { kind, condition } => self.promise(declaration, *kind, condition, &mentions),
            Place { keys, kind, .. } => self.place(declaration, keys, kind)?,
            Event { parameters, body, .. } => {
                let guards = self.ranges_as_guards(parameters);
                self.edits.push((Span::at(body.span.start + 1), format!(" require {AGREED} {guards} ")));
            }
            Action { .. } | Function { .. }
                if self.draft.brought_by.is_none()
                    && let Some(exact) = declaration
                        .parameters()
                        .iter()
                        .find(|each| matches!(each.ty.kind, TypeKind::Named { exact: true, .. })) =>
            {
                self.refuse(exact.ty.span, "an `exact` parameter")?
            }
            Action { parameters, body } | Function { parameters, body, .. } => {
                self.caller(declaration, parameters, body)
            }
            Schedule { due, body } => self.schedule(declaration, due, body)?,
            Duty(duty) if duty.after.is_none() => {
                self.refuse(declaration.name.span, "a duty without `after`")?
            }
            Duty(_) => self.harness.is_timed = true,
            WayOut(way_out) => self.edits.push(match &way_out.condition {
                Some(condition) => (condition.span, format!("{AGREED} and ({})", self.text(condition.span))),
                None => (Span::at(way_out.receiver.span.end), format!(" when {AGREED}")),
            }),
            _ => {}
        }
        declaration.body().into_iter().for_each(|body| self.claim_ranges(body));
        Ok(())
    }

    /// What is harmless alone, and not beside an action.
    fn note(&mut self, declaration: &Declaration, mentions: &[Mention]) {
        use DeclarationKind::*;
        let origin = Some(self.draft.passage.origin(declaration.name.span));
        let is_rolling =
            matches!(&declaration.kind, Place { kind, .. } if matches!(**kind, PlaceKind::Window { .. }));
        let reads_now = mentions.iter().any(|each| each.role == Role::Value && each.name.text == "now");
        self.harness.has_timed_steps |= is_rolling || matches!(declaration.kind, Schedule { .. } | Duty(_));
        if declaration.enforced {
            self.harness.enforced = origin;
        }
        if is_rolling || reads_now && matches!(declaration.kind, Action { .. } | Function { .. }) {
            self.harness.call_that_reads_the_day = origin;
        }
    }

    fn promise(
        &mut self,
        declaration: &Declaration,
        kind: PromiseKind,
        condition: &Expr,
        mentions: &[Mention],
    ) {
        if self.draft.brought_by.is_none() && self.text(declaration.span).starts_with("assume") {
            let condition = self.words("require ".into()).then(&self.draft.passage.part(condition.span));
            self.harness.conditions.push(condition);
            self.is_kept = false;
            return;
        }
        if kind == PromiseKind::Ceiling {
            let keyword = if declaration.enforced { "enforced invariant " } else { "invariant " };
            self.edits.push((Span { end: declaration.name.span.start, ..declaration.span }, keyword.into()));
        }
        let reads_old = mentions.iter().any(|each| each.role == Role::Called && each.name.text == "old");
        if reads_old {
            self.harness.promise_about_steps = Some(self.draft.passage.origin(condition.span));
        }
        let (guard, fold) = match kind {
            PromiseKind::Possible => (format!("{AGREED} and ("), "any"),
            _ if reads_old => (format!("old({AGREED}) implies ("), "all"),
            _ => (format!("{AGREED} implies ("), "all"),
        };
        let guarded = match &condition.without_parentheses().kind {
            ExprKind::Aggregate(whole) if whole.function.text == fold => whole.body.span,
            _ => condition.span,
        };
        self.edits.extend([(Span::at(guarded.start), guard), (Span::at(guarded.end), ")".into())]);
    }

    /// Drops each end of the type's range that has a parameter in it, and gives it after its relation.
    fn varying_ends(&mut self, ty: &Type) -> Vec<String> {
        let TypeKind::Named { range: Some(range), .. } = &ty.kind else { return Vec::new() };
        let mut ends = Vec::new();
        for (end, relation) in [(&range.low, ">="), (&range.high, "<=")] {
            if let Some(end) = end.as_ref().filter(|end| self.varies(&Mentions::in_expression(end))) {
                ends.push(format!("{relation} {}", self.text(end.span)));
                self.edits.push((end.span, String::new()));
            }
        }
        ends
    }

    fn without_range(&mut self, ty: &Type, subject: &str) -> Option<String> {
        Some(said_of(subject, &self.varying_ends(ty))).filter(|claim| !claim.is_empty())
    }

    /// A `set` faults outside its variable's range.
    fn claim_ranges(&mut self, body: &Block) {
        for statement in body.all_statements() {
            if let StatementKind::Set { variable, value } = &statement.kind
                && let Some(ends) = self.harness.ranges.get(&*variable.name.text)
            {
                let claim = said_of(&format!("({})", self.text(value.span)), ends);
                self.edits.push((Span::at(statement.span.start), format!("assert {claim} ")));
            }
        }
    }

    fn ranges_as_guards(&mut self, parameters: &[Parameter]) -> String {
        let ranges = parameters.iter().filter_map(|each| self.without_range(&each.ty, &each.name.text));
        ranges.map(|range| format!("require {range} ")).collect()
    }

    fn place(&mut self, declaration: &Declaration, keys: &[Name], kind: &PlaceKind) -> Linked<()> {
        let name = &declaration.name.text;
        let entry = if keys.is_empty() { name.to_string() } else { format!("{name}[the.key]") };
        let always = |claim: String| match keys {
            [key] => format!("all({AGREED} implies {claim} for the.key in {})", key.text),
            _ => format!("{AGREED} implies {claim}"),
        };
        match kind {
            PlaceKind::Bucket { .. } => self.refuse(declaration.name.span, "a bucket that is refilled")?,
            PlaceKind::Window { .. } => self.harness.is_timed = true,
            PlaceKind::Pool { capacity: Some(capacity), .. }
                if keys.len() < 2 && self.varies(&Mentions::in_expression(capacity)) =>
            {
                let (enforced, claim) = (
                    if declaration.enforced { "enforced " } else { "" },
                    format!("{entry} <= {}", self.text(capacity.span)),
                );
                self.more.push(format!("{enforced}invariant {name}.within_capacity: {}", always(claim)));
                self.edits.push((capacity.span, "unlimited".into()));
            }
            PlaceKind::Variable { ty, first } if keys.len() < 2 => {
                let range = self.without_range(ty, &entry);
                let is_date = self.text(ty.span).starts_with("date");
                if keys.is_empty()
                    && (is_date || range.is_some() || self.varies(&Mentions::in_expression(first)))
                {
                    let assignment =
                        self.words(format!("set {name} = ")).then(&self.draft.passage.part(first.span));
                    self.harness.beginning.push(assignment);
                    let has_a_fixed_low_end = matches!(&ty.kind, TypeKind::Named { range: Some(range), .. } if range.low.as_ref().is_some_and(|low| !self.varies(&Mentions::in_expression(low))));
                    let value = match range.is_none() || has_a_fixed_low_end {
                        true => placeholder(&self.draft.passage.text, ty),
                        false => if is_date { FIRST_DAY } else { "0" }.into(),
                    };
                    self.edits.push((first.span, value));
                }
                self.more
                    .extend(range.map(|range| format!("invariant {name}.within_range: {}", always(range))));
            }
            _ => {}
        }
        Ok(())
    }

    /// An event that calls it with anything that it assumes.
    fn caller(&mut self, declaration: &Declaration, parameters: &[Parameter], body: &Block) {
        if self.draft.brought_by.is_some() {
            return;
        }
        let name = &declaration.name.text;
        let written =
            Vec::from_iter(parameters.iter().map(|each| self.text(each.name.span.to(each.ty.span))))
                .join(", ");
        let arguments = Vec::from_iter(parameters.iter().map(|each| &*each.name.text)).join(", ");
        let assumed = body.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Assume(condition) => Some(format!("require {}\n", self.text(condition.span))),
            _ => None,
        });
        let is_action = matches!(declaration.kind, DeclarationKind::Action { .. });
        let (event, run) = if is_action { ("run", "do") } else { ("ask", "let the.answer =") };
        let assumed: String = assumed.collect();
        self.more.push(format!(
            "event {event}.{name}({written}) {{ require {AGREED} {assumed} {run} {name}({arguments}) }}"
        ));
        self.harness.has_actions |= is_action;
        self.harness.has_callers = true;
    }

    /// None is due on the term's first day.
    fn schedule(&mut self, declaration: &Declaration, due: &Due, body: &Block) -> Linked<()> {
        self.harness.is_timed = true;
        let (name, dates) =
            (&declaration.name.text, Span { start: declaration.name.span.end, end: body.span.start });
        let first = match due {
            Due::On(date) => self.text(date.span).to_owned(),
            Due::OnVariable(date) if self.harness.values.contains(&*date.text) => date.text.to_string(),
            Due::OnVariable(_) | Due::ForEachId(..) => return Ok(()),
            Due::Every { period, from, month_ends: None, until } => {
                let (anchor, skipped) = from.as_ref().map_or((START, 1), |from| (self.text(from.span), 0));
                let day = match period {
                    Period::Days(days) => format!("({anchor}) + ({name}.turns + {skipped}) * {days} days"),
                    Period::Months(months) | Period::MonthEnds(months) => {
                        format!("add_months({anchor}, ({name}.turns + {skipped}) * {months})")
                    }
                };
                let next = match until {
                    Some(until) => format!(
                        "set {name}.next = if {day} <= {} then {day} else {FIRST_DAY}",
                        self.text(until.span)
                    ),
                    None => format!("set {name}.next = {day}"),
                };
                let first = from.as_ref().map(|from| self.text(from.span).to_owned());
                self.more.extend([
                    format!("var {name}.turns: int[0 ..] = 0"),
                    format!("var {name}.next: date = {FIRST_DAY}"),
                ]);
                self.edits.push((dates, format!(" on {name}.next ")));
                self.edits.push((
                    Span::at(body.span.end - 1),
                    format!(" set {name}.turns = {name}.turns + 1 {next} "),
                ));
                self.harness.beginning.push(self.words(next));
                let Some(first) = first else { return Ok(()) };
                first
            }
            _ => return self.refuse(declaration.name.span, "a schedule that is shifted, or on month ends,"),
        };
        self.harness.conditions.push(self.words(format!("require {START} < {first}")));
        Ok(())
    }
}
