//! Writes out each clause and side that is used, under the name of its use.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::arguments::{Call, by_label};
use super::draft::{Draft, Flaw, Linked};
use super::files::{Files, Source};
use super::passage::Passage;
use super::scope::{Meaning, Scope, Space, Within};
use crate::contract::origin::{self, MustReach, Traits};
use crate::contract::{PromiseKind, Span, Term};
use crate::diagnostic::codes;
use crate::source_limits::{SOURCE_BYTES, USE_DEPTH, USES};
use crate::syntax::mentions::{Mentions, Role};
use crate::syntax::tree::*;

pub struct Expansion<'a, 's> {
    pub files: Files<'a, 's>,
    pub uses: Vec<origin::Use>,
    pub drafts: Vec<Draft>,
    /// What each party or kind of id that a `same` lists is called.
    pub joint_names: HashMap<&'a str, &'a str>,
    /// The clauses that are being written out, each by its file and its place there.
    open: Vec<origin::Origin>,
    /// By file and name.
    clauses: HashMap<Option<usize>, HashMap<&'a str, &'a Declaration<'a>>>,
    bytes: usize,
}

impl<'a, 's> Expansion<'a, 's> {
    pub fn new(files: Files<'a, 's>) -> Self {
        let (uses, drafts, joint_names, open, clauses) = Default::default();
        Self { files, uses, drafts, joint_names, open, clauses, bytes: 0 }
    }

    /// Notes a `use`, `link` or `same`, and gives its position.
    pub fn note(&mut self, caller: &Scope, line: &Declaration) -> Linked<usize> {
        if self.uses.len() == USES {
            return Err(caller.flaw(
                codes::LIMIT,
                line.span,
                format!("a contract has at most {} uses", crate::show::count(USES)),
            ));
        }
        self.uses.push(origin::Use {
            name: caller.prefixed(&line.name.text),
            of: None,
            is_side: false,
            file: None,
            line: caller.source.origin(line.span),
            within: caller.usage,
            home: caller.usage.map_or(line.span, |outer| self.uses[outer].home),
            prose: line.prose.clone(),
            own_prose: None,
            is_idle: false,
        });
        Ok(self.uses.len() - 1)
    }

    pub fn clause_in(&mut self, source: Source<'a>, name: &str) -> Linked<Option<&'a Declaration<'a>>> {
        let clauses = match self.clauses.entry(source.file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut clauses = HashMap::default();
                for each in source.tree.declarations.iter().filter(|each| each.clause().is_some()) {
                    if clauses.insert(&*each.name.text, each).is_some() {
                        return Err(Scope::new(source, &[], String::new()).repeated(&each.name));
                    }
                }
                new.insert(clauses)
            }
        };
        Ok(clauses.get(name).copied())
    }

    pub fn clause(
        &mut self,
        line: &'a Declaration<'a>,
        usage: &'a Use<'a>,
        caller: &Scope<'a>,
        outermost: &Scope<'a>,
    ) -> Linked<()> {
        let (name, asker) = (&*usage.clause.text, caller.source.origin(usage.clause.span));
        let source = match &usage.path {
            Some(path) => self.files.at_path(caller.source, path, None),
            None if self.clause_in(caller.source, name)?.is_some() => Ok(caller.source),
            None => self.files.standard(asker, name),
        };
        let source = source.map_err(|flaw| Flaw { brought_by: caller.usage, ..flaw })?;
        let found =
            self.clause_in(source, name)?.and_then(|declaration| Some((declaration, declaration.clause()?)));
        let Some((declaration, clause)) = found else {
            return Err(caller.flaw(
                codes::NO_SOURCE,
                asker.span,
                format!("that file has no clause `{name}`"),
            ));
        };
        if self.open.contains(&source.origin(declaration.span)) {
            return Err(caller.flaw(
                codes::RECURSION,
                line.span,
                format!("`{name}` uses itself, directly or through others"),
            ));
        }
        if self.open.len() == USE_DEPTH {
            return Err(caller.flaw(
                codes::LIMIT,
                line.span,
                format!("uses are nested deeper than the limit of {USE_DEPTH}"),
            ));
        }
        let position = self.note(caller, line)?;
        let noted = &mut self.uses[position];
        (noted.of, noted.file, noted.own_prose) = (Some(name.into()), source.file, declaration.prose.clone());

        let mut scope = Scope::new(source, &clause.declarations, noted.name.clone());
        (scope.usage, scope.side) = (Some(position), caller.side.clone());
        let labels = Vec::from_iter(clause.parameters.iter().map(|each| &*each.label.text));
        let given = by_label(caller, &usage.arguments, (name, &labels))?;
        let call =
            Call { caller, outermost, line: line.span, clause: name, parameters: &clause.parameters, given };
        call.bind(&mut scope)?;
        scope.declare_all(|scope, each| (each.name.text == name).then(|| scope.prefix.clone()))?;
        self.constants(&call, &scope)?;
        self.open.push(source.origin(declaration.span));
        self.contents_of_a_clause(&scope, outermost)?;
        self.open.pop();
        Ok(())
    }

    /// Each value that is given becomes a constant of its parameter's type.
    fn constants(&mut self, call: &Call<'_, 'a>, scope: &Scope<'a>) -> Linked<()> {
        for ClauseParameter { label, name, takes, span } in call.parameters {
            let Takes::Value { ty, default } = takes else { continue };
            let given = call.given.get(&*label.text).map(|value| (call.caller, *value));
            let Some((writer, value)) = given.or(default.as_ref().map(|value| (scope, value))) else {
                continue;
            };
            let (value, lack) = writer.written_out(
                value.span,
                &Mentions::in_expression(value),
                Vec::new(),
                call.outermost,
            )?;
            let (ty, other_lack) =
                scope.written_out(ty.span, &Mentions::in_type(ty), Vec::new(), call.outermost)?;
            let (name, origin) = (scope.prefixed(&name.text), scope.source.origin(*span));
            let head = Passage::words(format!("const {name}: "), origin).then(&ty);
            let passage = head.then(&Passage::words(" = ", origin)).then(&value);
            // A default is dropped where nothing needs it, and what was given never is.
            let must_reach = if given.is_some() { MustReach::Itself } else { MustReach::Nothing };
            let traits = Traits { must_reach, ..Traits::default() };
            self.add(Draft { lack: lack.or(other_lack), ..Draft::new(name, passage, traits) }, scope)?;
        }
        Ok(())
    }

    pub fn contents_of_a_clause(&mut self, scope: &Scope<'a>, outermost: &Scope<'a>) -> Linked<()> {
        for declaration in scope.declarations {
            use DeclarationKind::*;
            match (&declaration.kind, declaration.linking()) {
                (_, Some(self::Linking::Use(usage))) => self.clause(declaration, usage, scope, outermost)?,
                (Term { .. } | Party { .. } | Opening { .. } | Example(_) | Linking(_), _) => {
                    let flaw = scope.flaw(codes::BAD_USE, declaration.span, "a clause cannot hold this");
                    return Err(flaw.help(
                        "a party is a parameter, and the rest belongs to the contract that uses the clause",
                    ));
                }
                _ => {
                    refuse_late_assumptions(declaration, scope)?;
                    self.declaration(declaration, scope, outermost)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the side's term.
    pub fn side(
        &mut self,
        line: &'a Declaration<'a>,
        side: &Side,
        outermost: &Scope<'a>,
    ) -> Linked<Option<Term>> {
        let source = self.files.at_path(outermost.source, &side.path, side.sealed.as_ref())?;
        let position = self.note(outermost, line)?;
        let noted = &mut self.uses[position];
        (noted.of, noted.file) = (Some(source.tree.name.text.to_string()), source.file);
        (noted.own_prose, noted.is_side) = (source.tree.prose.clone(), true);

        let mut scope = Scope::new(source, &source.tree.declarations, noted.name.clone());
        let term = scope.declarations.iter().find_map(|each| match each.kind {
            DeclarationKind::Term { first, last } => {
                Some(Term { first: first.day, last: last.map(|last| last.day), span: line.span })
            }
            _ => None,
        });
        scope.usage = Some(position);
        scope.declare_all(|scope, each| match each.kind {
            DeclarationKind::Unit { .. } => Some(each.name.text.to_string()),
            DeclarationKind::Party { .. } | DeclarationKind::Id { .. } => {
                self.joint_names.get(&*scope.prefixed(&each.name.text)).map(|name| (*name).to_owned())
            }
            _ => None,
        })?;
        let parties =
            scope.declarations.iter().filter(|each| matches!(each.kind, DeclarationKind::Party { .. }));
        let parties = Vec::from_iter(parties.filter_map(|party| scope.linked(&party.name.text, Role::Value)));
        scope.side = Some(Within { term, parties: parties.join(", ").into() });
        for declaration in scope.declarations {
            use DeclarationKind::*;
            match (&declaration.kind, declaration.linking()) {
                (_, Some(self::Linking::Use(usage))) => self.clause(declaration, usage, &scope, outermost)?,
                (Term { .. } | Opening { .. } | Example(_), _) | (_, Some(self::Linking::Clause(_))) => {}
                (Linking(_), _) => {
                    return Err(scope.flaw(
                        codes::BAD_LINK,
                        declaration.span,
                        "a side cannot have sides of its own",
                    ));
                }
                _ => self.declaration(declaration, &scope, outermost)?,
            }
        }
        Ok(term)
    }

    fn declaration(
        &mut self,
        declaration: &'a Declaration<'a>,
        scope: &Scope<'a>,
        outermost: &Scope<'a>,
    ) -> Linked<()> {
        use DeclarationKind::*;
        let is_alone = std::ptr::eq(scope, outermost);
        match declaration.kind {
            Promise { kind: PromiseKind::Possible, .. } if !is_alone => return Ok(()),
            WayOut(_) if scope.side.is_some() => return Ok(()),
            _ => {}
        }
        let own = Space::of(declaration).and_then(|space| scope.meaning(space, &declaration.name.text));
        let name = own.map(|(linked, _)| linked.clone()).unwrap_or_default();
        let mentions = scope.mentions_in(declaration);
        scope.refuse_trespass(&mentions)?;
        let mut edits = vec![(declaration.name.span, name.clone())];
        if let (Event { senders, body, .. }, Some(side)) = (&declaration.kind, &scope.side)
            && senders.is_empty()
        {
            edits.push((Span::at(body.span.start), format!(" by {} ", side.parties)));
        }
        // Within a step a pool may be below zero, and the clause takes it that it is not.
        if let Action { body, .. } | Function { body, .. } = &declaration.kind {
            let pools = mentions.iter().filter(|each| Space::of_role(each.role) == Some(Space::Values));
            let pools = pools.filter_map(|each| match scope.meaning(Space::Values, &each.name.text)? {
                (pool, Meaning::Given(Takes::Place { is_pool: true, .. }, ..)) => {
                    Some(format!(" assume {pool} >= 0"))
                }
                _ => None,
            });
            edits.extend(
                BTreeSet::from_iter(pools)
                    .into_iter()
                    .map(|claim| (Span::at(body.span.start + 1), claim + "\n")),
            );
        }
        let (passage, lack) = scope.written_out(declaration.span, &mentions, edits, outermost)?;
        let must_reach = match declaration.kind {
            _ if is_alone => MustReach::ItsBranchesToo,
            Action { .. } | Function { .. } | Const { .. } | Table { .. } | Alias(_) => MustReach::Nothing,
            _ => MustReach::Itself,
        };
        let term = scope.side.as_ref().map(|side| side.term);
        let traits = Traits {
            must_reach,
            term: term.flatten(),
            lacks_a_term: matches!(term, Some(None)),
            ..Traits::default()
        };
        self.add(Draft { prose: declaration.prose.clone(), lack, ..Draft::new(name, passage, traits) }, scope)
    }

    pub fn add(&mut self, draft: Draft, scope: &Scope) -> Linked<()> {
        self.bytes += draft.passage.text.len() + draft.prose.as_ref().map_or(0, String::len);
        if self.bytes > SOURCE_BYTES {
            let message =
                format!("written out, its uses are larger than the limit of {} MiB", SOURCE_BYTES >> 20);
            let home = scope.usage.map_or_else(Span::default, |usage| self.uses[usage].home);
            return Err(Flaw::at(codes::LIMIT, origin::Origin { file: None, span: home }, message));
        }
        let brought_by = draft.brought_by.or(scope.usage);
        self.drafts.push(Draft { brought_by, is_of_a_side: scope.side.is_some(), ..draft });
        Ok(())
    }
}

/// The scope of a clause that stands for any use of it: each parameter is called by its own name.
pub fn scope_alone<'a>(source: Source<'a>, clause: &'a Clause<'a>) -> Linked<Scope<'a>> {
    let mut scope = Scope::new(source, &clause.declarations, String::new());
    for ClauseParameter { name, takes, .. } in &clause.parameters {
        let (space, unit) = match takes {
            Takes::Unit | Takes::Id => (Space::Types, None),
            Takes::Party => (Space::Values, None),
            Takes::Place { unit, .. } => (Space::Values, scope.unit_named(unit)),
            Takes::Value { ty, .. } => {
                (Space::Values, Mentions::in_type(ty).first().and_then(|first| scope.unit_named(first.name)))
            }
        };
        let meaning = Meaning::Given(takes, unit, matches!(takes, Takes::Place { is_pool: true, .. }));
        if scope.names.insert((space, &name.text), (name.text.to_string(), meaning)).is_some() {
            return Err(scope.repeated(name));
        }
    }
    scope.declare_all(|_, _| None)?;
    Ok(scope)
}

/// An assumption about callers is judged as they call.
fn refuse_late_assumptions(declaration: &Declaration, scope: &Scope) -> Linked<()> {
    let Some(body) = declaration.body() else { return Ok(()) };
    let is_assumption = |statement: &&Statement| matches!(statement.kind, StatementKind::Assume(_));
    let has_callers =
        matches!(declaration.kind, DeclarationKind::Action { .. } | DeclarationKind::Function { .. });
    let early = body.statements.iter().take_while(|each| has_callers && is_assumption(each)).count();
    match body.all_statements().into_iter().skip(early).find(is_assumption) {
        Some(late) => Err(scope.flaw(
            codes::MISPLACED_STATEMENT,
            late.span,
            "`assume` stands first in an action or a function",
        )),
        None => Ok(()),
    }
}
