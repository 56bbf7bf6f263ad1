//! One contract that stands for every use of a clause.
//!
//! Its first event chooses the parameters, within their types and the clause's assumptions. After that anyone may call
//! any action with any arguments that it assumes, and others may pay into and out of the places that were given.

mod declaration;

use foldhash::HashSet;
use proof_manifest_dsl::contract::origin::{MustReach, Origin, Traits};
use proof_manifest_dsl::diagnostic::codes;
use proof_manifest_dsl::link::{self, Draft, Flaw, Linked, Passage, Shelf};
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::mentions::{Mentions, Role};
use proof_manifest_dsl::syntax::tree::{Clause, ClauseParameter, DeclarationKind, Takes};
use proof_manifest_dsl::syntax::{normalise, oversized, parse};
use proof_manifest_dsl::{Analysis, analyse, analyse_drafts};

use declaration::{AGREED, FIRST_DAY, Harness, START, placeholder};

/// A constant that depends on parameters is written out wherever it is used, while the clause stays this short.
const MOST_BYTES: usize = 1 << 20;
const MOST_VARYING_CONSTANTS: usize = 200;

/// What a source declares, as far as it can be parsed.
pub struct Contents {
    pub is_library: bool,
    pub clauses: Vec<String>,
    /// Whether it declares anything else.
    pub has_contract: bool,
}

pub fn contents(source: &str) -> Contents {
    let source = if oversized(source).is_some() { "".into() } else { normalise(source) };
    let lexed = lex(&source);
    let (file, _) = parse(&lexed);
    let clauses = file.declarations.iter().filter(|each| each.clause().is_some());
    let clauses = Vec::from_iter(clauses.map(|each| each.name.text.to_string()));
    Contents { is_library: file.is_library, has_contract: clauses.len() < file.declarations.len(), clauses }
}

pub fn analyse_clause(source: &str, name: &str, list_cap: usize, shelf: Shelf) -> Analysis {
    if oversized(source).is_some() {
        return analyse(source, list_cap, shelf);
    }
    let source = normalise(source);
    let lexed = lex(&source);
    let (file, errors) = parse(&lexed);
    if !errors.is_empty() {
        return analyse(&source, list_cap, shelf);
    }
    let mut drafts = link::clause_of(&source, &file, name, shelf);
    if let Some((head, clause)) = file
        .declarations
        .iter()
        .filter(|each| each.name.text == name)
        .find_map(|each| Some((each.name.span, each.clause()?)))
    {
        drafts.each = drafts
            .each
            .and_then(|each| for_every_use(&source, Origin { file: None, span: head }, clause, each));
    }
    analyse_drafts(&source, drafts, false, list_cap)
}

fn for_every_use(source: &str, head: Origin, clause: &Clause, drafts: Vec<Draft>) -> Linked<Vec<Draft>> {
    let names = |is_wanted: fn(&Takes) -> bool| {
        HashSet::from_iter(
            clause
                .parameters
                .iter()
                .filter(|each| is_wanted(&each.takes))
                .map(|each| each.name.text.to_string()),
        )
    };
    let mut harness = Harness {
        values: names(|takes| matches!(takes, Takes::Value { .. })),
        units: names(|takes| matches!(takes, Takes::Unit)),
        places: names(|takes| matches!(takes, Takes::Place { .. })),
        ..Harness::default()
    };
    let mut arguments = Vec::new();
    for parameter in &clause.parameters {
        arguments.extend(harness.parameter(source, parameter)?);
    }
    let drafts = with_constants_written_out(drafts, &harness.values)?;
    drafts.iter().try_for_each(|draft| harness.note_range(draft))?;
    drafts.into_iter().try_for_each(|draft| harness.declaration(draft))?;
    harness.finish(head, arguments)
}

impl Harness {
    /// Declares it. For a value, gives the parameter of the first event that chooses it.
    fn parameter(
        &mut self,
        source: &str,
        ClauseParameter { name, takes, span, .. }: &ClauseParameter,
    ) -> Linked<Option<String>> {
        let (name, origin) = (&name.text, Origin { file: None, span: *span });
        let mut declare = |text: String| self.add(Passage::words(text, origin));
        match takes {
            Takes::Unit => declare(format!("unit {name} decimals 2")),
            Takes::Id => declare(format!("id {name}")),
            Takes::Party => declare(format!("party {name}")),
            Takes::Place { unit, is_pool } => {
                let (unit, outside) = (&unit.text, format!("outside.{name}"));
                let (declaration, guard) = match is_pool {
                    true => (
                        format!("pool {name}: {unit} capacity unlimited"),
                        format!("require amount <= {name}"),
                    ),
                    false => (format!("account {name}: {unit}"), String::new()),
                };
                declare(declaration);
                declare(format!("account {outside}: {unit}"));
                declare(format!(
                    "event others.fill.{name}(amount: {unit}[0 ..]) {{ move amount from {outside} to {name} }}"
                ));
                declare(format!(
                    "event others.draw.{name}(amount: {unit}[0 ..]) {{ {guard} move amount from {name} to {outside} }}"
                ));
            }
            Takes::Value { ty, .. } => {
                let passage = Passage::copy(source, Origin { file: None, span: ty.span });
                if let Some(scaled) = Mentions::in_type(ty)
                    .iter()
                    .find(|each| each.role == Role::Scale && self.units.contains(&*each.name.text))
                {
                    return Err(Self::depends_on_the_step(Origin { file: None, span: scaled.name.span }));
                }
                self.is_timed |= passage.text == "date";
                let first = Passage::words(format!(" = {}", placeholder(source, ty)), origin);
                self.add(Passage::words(format!("var {name}: "), origin).then(&passage).then(&first));
                self.choices.push(Passage::words(format!("set {name} = the.{name}"), origin));
                return Ok(Some(format!("the.{name}: {}", passage.text)));
            }
        }
        Ok(None)
    }

    /// With time, the term starts on any later day, and `begin` comes last of that day's steps.
    fn finish(mut self, head: Origin, mut arguments: Vec<String>) -> Linked<Vec<Draft>> {
        if let Some(origin) = self.promise_about_steps.filter(|_| self.has_actions || !self.places.is_empty())
        {
            let message =
                "one step of a use may run several actions, so no promise with `old` is proven for every use";
            return Err(
                Flaw::at(codes::NOT_ALONE, origin, message).help("say it of each action, with `ensures`")
            );
        }
        if let Some(origin) = self.enforced.filter(|_| self.has_actions || !self.places.is_empty()) {
            let message = "nothing is enforced within a step of a use, nor in its timed steps, so this is not proven for every use";
            return Err(Flaw::at(codes::NOT_ALONE, origin, message)
                .help("guard the actions with `require` or `assume`"));
        }
        if let Some(origin) =
            self.call_that_reads_the_day.filter(|_| self.has_callers && self.has_timed_steps)
        {
            let message = "a use may call the clause before its timed steps of that day, so this is not proven for every use";
            return Err(Flaw::at(codes::NOT_ALONE, origin, message).help("take the day as an argument"));
        }
        let words = |text: &str| Passage::words(text, head);
        if self.has_timed_steps {
            // Promises are judged after a use's own schedule too, which may come first.
            self.add(words("schedule others.step on others.day {}"));
            self.drafts.rotate_right(1);
            self.add(words(&format!("var others.day: date = {FIRST_DAY}")));
            self.add(words("event others.plan(day: date) { set others.day = day }"));
        }
        let block = |opening: String, parts: &[Passage]| {
            parts
                .iter()
                .fold(words(&opening), |whole, part| whole.then(&words("\n  ")).then(part))
                .then(&words("\n}"))
        };
        self.beginning.insert(0, words(&format!("set {AGREED} = true")));
        let mut choices = vec![words("require not the.use.is_chosen set the.use.is_chosen = true")];
        choices.append(&mut self.choices);
        if self.is_timed {
            arguments.push("the.first_day: date".into());
            choices.push(words(&format!("require the.first_day > now set {START} = the.first_day")));
            choices.append(&mut self.conditions);
            self.add(words(&format!("term {FIRST_DAY} ..")));
            self.add(words(&format!("var {START}: date = {FIRST_DAY}")));
            self.add(block(format!("schedule the.use.begins on {START} {{"), &self.beginning.clone()));
        } else {
            choices.extend(self.conditions.drain(..).chain(self.beginning.drain(..)));
        }
        self.add(words("party anyone"));
        self.add(words("var the.use.is_chosen: bool = false"));
        self.add(words(&format!("var {AGREED}: bool = false")));
        self.add(block(format!("event the.use({}) by anyone {{", arguments.join(", ")), &choices));
        Ok(self.drafts)
    }

    fn add(&mut self, passage: Passage) {
        let traits = Traits { must_reach: MustReach::Itself, is_unbounded: true, ..Traits::default() };
        self.drafts.push(Draft::new("", passage, traits));
    }
}

/// A constant that depends on a parameter is none here. They go one at a time, since one may name another.
fn with_constants_written_out(mut drafts: Vec<Draft>, values: &HashSet<String>) -> Linked<Vec<Draft>> {
    let varying_value = |draft: &Draft| {
        draft.read(|declaration| {
            let DeclarationKind::Const { value, .. } = &declaration.kind else { return Ok(None) };
            let varies = Mentions::in_expression(value)
                .iter()
                .any(|each| each.role == Role::Value && values.contains(&*each.name.text));
            let text = draft.passage.part(value.span).text;
            Ok(varies.then(|| if value.name().is_some() { text } else { format!("({text})") }))
        })
    };
    for turn in 0.. {
        let each = drafts.iter().map(varying_value).collect::<Linked<Vec<_>>>()?;
        let Some((position, value)) =
            each.into_iter().enumerate().find_map(|(position, value)| Some((position, value?)))
        else {
            break;
        };
        let (constant, mut bytes) = (drafts.remove(position), 0);
        for draft in &mut drafts {
            let uses = draft.read(|declaration| {
                let all = Mentions::in_declaration(declaration, &[]).into_iter();
                Ok(Vec::from_iter(
                    all.filter(|each| each.role == Role::Value && each.name.text == constant.name)
                        .map(|each| each.name.span),
                ))
            })?;
            bytes += draft.passage.text.len() + uses.len() * value.len();
            if bytes > MOST_BYTES || turn == MOST_VARYING_CONSTANTS {
                return Err(constant.flaw(
                    codes::LIMIT,
                    constant.passage.whole(),
                    "this clause is too large to be checked for every use",
                ));
            }
            draft.passage = draft.passage.edited(uses.into_iter().map(|span| (span, value.clone())));
        }
    }
    Ok(drafts)
}
