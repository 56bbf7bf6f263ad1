//! The three name spaces, and what a name in them stands for.

use foldhash::HashMap;

use super::analysis::{Definition, DefinitionKind as Kind, Reference};
use super::checker::{Checker, Progress};
use super::symbols::{Space, Symbol, Variant};
use crate::contract::*;
use crate::diagnostic::codes;
pub use crate::syntax::token::BUILT_IN_TYPES;
use crate::syntax::tree::{self, Declaration, DeclarationKind, Name};
use crate::value::Value;

const CONTEXT_WORDS: [&str; 3] = ["now", "sender", "result"];

impl Kind {
    /// As a message names it, with its article.
    pub fn description(self) -> &'static str {
        match self {
            Self::Party => "a party",
            Self::Unit => "a unit",
            Self::Id => "a kind of id",
            Self::Enum => "an enum",
            Self::Variant => "a variant",
            Self::Record => "a record",
            Self::Field => "a field",
            Self::Alias => "a type",
            Self::Constant => "a constant",
            Self::Account => "an account",
            Self::Pool => "a pool",
            Self::Bucket => "a bucket",
            Self::Variable => "a variable",
            Self::Register => "a register",
            Self::Promise => "a promise",
            Self::Function => "a function",
            Self::Action => "an action",
            Self::Event => "an event",
            Self::Join => "a join",
            Self::Schedule => "a schedule",
            Self::Parameter => "a parameter",
            Self::Local => "a local name",
            Self::Holder => "a variable that holds an id",
            Self::Table => "a table",
            Self::Calendar => "a calendar",
            Self::Duty => "a duty",
            Self::Example => "an example",
        }
    }

    fn space(self) -> Space {
        match self {
            Self::Unit | Self::Id | Self::Enum | Self::Record | Self::Alias => Space::Types,
            Self::Promise | Self::Action | Self::Event | Self::Join | Self::Schedule | Self::Duty => {
                Space::Clauses
            }
            Self::Example => Space::Examples,
            _ => Space::Values,
        }
    }
}

fn push<T>(table: &mut Vec<T>, item: T) -> usize {
    table.push(item);
    table.len() - 1
}

impl<'a> Checker<'a> {
    pub(super) fn declare_all(&mut self) {
        let file = self.file;
        let name = file.name.text.to_string();
        self.contract.heading =
            Heading { name, prose: file.prose.clone(), name_span: file.name.span, span: file.span };
        self.contract.enums.push(Enum {
            heading: Heading { name: "Party".into(), ..Heading::default() },
            variants: Vec::new(),
        });
        let id_kinds =
            file.declarations.iter().filter(|each| matches!(each.kind, DeclarationKind::Id { .. }));
        self.names.id_kinds = id_kinds.map(|each| &*each.name.text).collect();
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Some((kind, index)) = self.reserve(declaration) else {
                self.names.indices.push(0);
                continue;
            };
            self.names.indices.push(index);
            let name = &declaration.name;
            self.names.definition_of.insert(position, self.definitions.len());
            self.define(kind, name, declaration);
            self.declare(name, Symbol { kind, index, declaration: position, span: name.span });
            if let DeclarationKind::Duty(duty) = &declaration.kind {
                self.declare_duty(duty, position);
            }
        }
        self.check_parties();
    }

    fn define(&mut self, kind: Kind, name: &Name, declaration: &Declaration) {
        self.definitions.push(Definition {
            kind,
            name_span: name.span,
            declaration: declaration.span,
            type_name: None,
        });
        self.refuse_context_word(name);
    }

    /// Gives the declaration its position in its table, which holds a placeholder until it is checked.
    fn reserve(&mut self, declaration: &'a Declaration<'a>) -> Option<(Kind, usize)> {
        let Declaration { name, prose, span, enforced, kind, .. } = declaration;
        let heading =
            Heading { name: name.text.to_string(), prose: prose.clone(), name_span: name.span, span: *span };
        let is_holder = self.holder_in(kind).is_some();
        let (contract, body) = (&mut self.contract, Body::default());
        let nothing = Expr { kind: ExprKind::Literal(Value::Bool(true)), span: *span, of_enum: None };
        Some(match kind {
            DeclarationKind::Term { first, last } => {
                self.declare_term(Term { first: first.day, last: last.map(|last| last.day), span: *span });
                return None;
            }
            DeclarationKind::Opening { sequence, .. } => {
                self.declare_opening(heading, *sequence);
                return None;
            }
            DeclarationKind::Linking(_) => return None,
            DeclarationKind::Party { legal_name } => {
                let position = push(&mut contract.enums[0].variants, heading.name.clone());
                let variant = Variant { of: EnumId::PARTY, position, span: name.span };
                self.names.variant_in.insert((EnumId::PARTY, &name.text), variant);
                (Kind::Party, push(&mut contract.parties, Party { heading, legal_name: legal_name.clone() }))
            }
            DeclarationKind::Unit { decimals } => {
                let decimals = decimals.and_then(|digits| self.decimals(digits)).unwrap_or(0);
                (Kind::Unit, push(&mut self.contract.units, Unit { heading, decimals }))
            }
            DeclarationKind::Id { .. } => {
                (Kind::Id, push(&mut contract.id_kinds, IdKind { heading, pattern: None }))
            }
            DeclarationKind::Table { .. } => {
                (Kind::Table, push(&mut contract.tables, Table { heading, text: String::new() }))
            }
            DeclarationKind::Calendar(_) => {
                (Kind::Calendar, push(&mut contract.calendars, Calendar { heading, ..Calendar::default() }))
            }
            DeclarationKind::Example(_) => (
                Kind::Example,
                push(&mut contract.examples, Example { heading, steps: Vec::new(), locals: 0 }),
            ),
            DeclarationKind::Duty(_) => {
                let timer =
                    Timer { heading: heading.clone(), due: Due::On(0), work: TimedWork::Schedule(body) };
                let timer = TimerId(push(&mut contract.timers, timer));
                let (event, deadline, consequence) = (EventId(0), *span, *span);
                let duty = Duty {
                    heading,
                    party: 0,
                    event,
                    after: None,
                    for_each: None,
                    deadline,
                    consequence,
                    timer,
                };
                (Kind::Duty, push(&mut contract.duties, duty))
            }
            DeclarationKind::Enum { variants } => {
                let names = variants.iter().map(|variant| variant.text.to_string()).collect();
                let index = push(&mut contract.enums, Enum { heading, variants: names });
                self.declare_variants(EnumId(index), variants, declaration);
                (Kind::Enum, index)
            }
            DeclarationKind::Record { fields } => {
                let index = push(&mut contract.records, Record { heading, fields: Vec::new() });
                for (position, tree::Parameter { name, .. }) in fields.iter().enumerate() {
                    self.define(Kind::Field, name, declaration);
                    if let Some((_, first)) =
                        self.names.field_in.insert((RecordId(index), &name.text), (position, name.span))
                    {
                        self.repeated(name, first);
                    }
                }
                (Kind::Record, index)
            }
            DeclarationKind::Alias(_) => {
                (Kind::Alias, push(&mut contract.aliases, Alias { heading, ty: Type::Bool }))
            }
            DeclarationKind::Const { .. } => (
                Kind::Constant,
                push(&mut contract.constants, Constant { heading, value: Value::Bool(true), ty: None }),
            ),
            DeclarationKind::Place { kind, .. } if !is_holder => self.reserve_place(heading, kind),
            DeclarationKind::Register { .. } | DeclarationKind::Place { .. } => {
                let register = Register {
                    heading,
                    members: Domain::Enum(EnumId::PARTY),
                    capacity: None,
                    holds_one: is_holder,
                };
                (
                    if is_holder { Kind::Holder } else { Kind::Register },
                    push(&mut contract.registers, register),
                )
            }
            DeclarationKind::Promise { .. } | DeclarationKind::WayOut(_) => {
                let kind = if let DeclarationKind::Promise { kind, .. } = *kind {
                    kind
                } else {
                    PromiseKind::Invariant
                };
                let (condition, enforced, locals) = (nothing, *enforced, Vec::new());
                let promise = Promise {
                    heading,
                    kind,
                    enforced,
                    condition,
                    locals,
                    reads_now: false,
                    reads_old: false,
                };
                (Kind::Promise, push(&mut contract.promises, promise))
            }
            DeclarationKind::Function { .. } => {
                let (parameters, result_type, result) = (Vec::new(), Type::Bool, LocalId(0));
                let function = Function {
                    heading,
                    parameters,
                    body,
                    returns: nothing,
                    result_type,
                    result_site: None,
                    result,
                };
                (Kind::Function, push(&mut contract.functions, function))
            }
            DeclarationKind::Action { .. } => {
                (Kind::Action, push(&mut contract.actions, Action { heading, parameters: Vec::new(), body }))
            }
            DeclarationKind::Event { senders, .. } => {
                let event = Event {
                    heading,
                    parameters: Vec::new(),
                    senders: Vec::new(),
                    has_by: !senders.is_empty(),
                    body,
                };
                (Kind::Event, push(&mut contract.events, event))
            }
            DeclarationKind::Join { .. } => {
                (Kind::Join, push(&mut contract.joins, Join { heading, events: Vec::new(), needed: 1, body }))
            }
            DeclarationKind::Schedule { .. } => {
                let timer = Timer { heading, due: Due::On(0), work: TimedWork::Schedule(body) };
                (Kind::Schedule, push(&mut contract.timers, timer))
            }
        })
    }

    fn reserve_place(&mut self, heading: Heading, kind: &tree::PlaceKind) -> (Kind, usize) {
        let id = PlaceId(self.contract.places.len());
        let kind = match kind {
            tree::PlaceKind::Account { .. } => Kind::Account,
            tree::PlaceKind::Pool { .. } => Kind::Pool,
            tree::PlaceKind::Variable { .. } => Kind::Variable,
            tree::PlaceKind::Bucket { .. } | tree::PlaceKind::Window { .. } => {
                let refill = Timer { heading: heading.clone(), due: Due::On(0), work: TimedWork::Refill(id) };
                self.names.refills.insert(id, TimerId(push(&mut self.contract.timers, refill)));
                Kind::Bucket
            }
        };
        (kind, self.new_place(heading).0)
    }

    /// A variable, until it is filled in.
    pub(super) fn new_place(&mut self, heading: Heading) -> PlaceId {
        let place = Place {
            heading,
            kind: PlaceKind::Variable,
            key: None,
            ty: Type::Bool,
            first: ByKey::Same(Value::Bool(false)),
            owner: None,
            inflow_is_read: false,
            outflow_is_read: false,
        };
        PlaceId(push(&mut self.contract.places, place))
    }

    fn declare_term(&mut self, term: Term) {
        if let Some(first) = self.contract.term {
            let error = codes::REPEATED_NAME.at(term.span, "a contract has one `term`");
            return self.report(error.label(first.span, "this is the first"));
        }
        if term.last.is_some_and(|last| last < term.first) {
            self.report(codes::OUT_OF_RANGE.at(term.span, "this term ends before it begins"));
        }
        self.contract.term = Some(term);
    }

    fn declare_variants(&mut self, of: EnumId, variants: &'a [Name<'a>], declaration: &Declaration) {
        for (position, name) in variants.iter().enumerate() {
            self.define(Kind::Variant, name, declaration);
            let variant = Variant { of, position, span: name.span };
            match self.names.variant_in.insert((of, &name.text), variant) {
                Some(first) => self.repeated(name, first.span),
                None => self.names.variants.entry(&name.text).or_default().push(variant),
            }
        }
    }

    pub(super) fn declare(&mut self, name: &'a Name<'a>, symbol: Symbol) {
        let space = symbol.kind.space();
        if space == Space::Types && BUILT_IN_TYPES.contains(&&*name.text) {
            let message = format!("`{}` is a built-in type, and cannot be declared again", name.text);
            self.report(
                codes::REPEATED_NAME
                    .at(name.span, message)
                    .help("use the built-in one, or choose another name"),
            );
        } else if let Some(first) = self.names.get(space, &name.text) {
            self.repeated(name, first.span);
        } else {
            self.names.spaces[space as usize].insert(&name.text, symbol);
        }
    }

    pub(super) fn repeated(&mut self, name: &Name, first: Span) {
        let error = codes::REPEATED_NAME.at(name.span, format!("`{}` is declared twice", name.text));
        self.report(error.label(first, "first declared here").help("rename one of them"));
    }

    fn check_parties(&mut self) {
        if self.contract.parties.is_empty() && !(self.file.is_library && self.file.declarations.is_empty()) {
            let error =
                codes::NO_PARTY.at(self.file.span, "a contract has at least one party, and this has none");
            self.report(error.help("declare who signs it: `party buyer`"));
        }
        let mut seen = HashMap::<String, usize>::default();
        for position in 0..self.contract.parties.len() {
            let party = &self.contract.parties[position].heading;
            let first = *seen.entry(party.name.to_uppercase().to_lowercase()).or_insert(position);
            let first = &self.contract.parties[first].heading;
            if first.name != party.name {
                let message =
                    format!("the parties `{}` and `{}` differ only in letter case", first.name, party.name);
                let error = codes::REPEATED_NAME
                    .at(party.name_span, message)
                    .label(first.name_span, "the other party");
                self.report(
                    error.help("their signature files would have one name on some systems: rename one"),
                );
            }
        }
    }

    fn refuse_context_word(&mut self, name: &Name) {
        if CONTEXT_WORDS.contains(&&*name.text) {
            let message = format!("`{}` has a meaning of its own, and cannot be declared", name.text);
            self.report(codes::SHADOWING.at(name.span, message).help("choose another name"));
        }
    }

    pub(super) fn refuse_shadowing(&mut self, name: &Name) {
        self.refuse_context_word(name);
        let local = self.frame.bindings.get(&*name.text).map(|binding| (Kind::Local, binding.span));
        let global = || self.names.get(Space::Values, &name.text).map(|symbol| (symbol.kind, symbol.span));
        let variant = || Some((Kind::Variant, self.names.variants.get(&*name.text)?.first()?.span));
        // What is written out names nothing of the own source but by the names that it was given.
        let outer = || global().or_else(variant).filter(|_| self.frame.traits.is_none());
        if let Some((kind, span)) = local.or_else(outer) {
            let message = format!(
                "`{}` is already {}, and nothing may hide another name",
                name.text,
                kind.description()
            );
            self.report(
                codes::SHADOWING
                    .at(name.span, message)
                    .label(span, "declared here")
                    .help("rename one of them"),
            );
        }
    }

    pub(super) fn refer(&mut self, mut span: Span, target: Span) {
        // In `payment.open`, only the first word is the duty's name.
        let declared = &self.source[target.start..target.end];
        if self.source[span.start..span.end].strip_prefix(declared).is_some_and(|rest| rest.starts_with('.'))
        {
            span.end = span.start + declared.len();
        }
        self.references.push(Reference { span, target });
    }

    /// The declaration of that name, which has to be of one of the `kinds`, as `wanted` says in words.
    pub(super) fn find(&mut self, name: &Name, kinds: &[Kind], wanted: &str) -> Option<Symbol> {
        let space = kinds[0].space();
        let found = self.names.get(space, &name.text);
        if let Some(symbol) = found {
            self.refer(name.span, symbol.span);
            if kinds.contains(&symbol.kind) {
                return Some(symbol);
            }
        }
        let local = self.frame.bindings.get(&*name.text).filter(|_| space == Space::Values);
        let other =
            found.map(|symbol| (symbol.kind, symbol.span)).or(local.map(|local| (Kind::Local, local.span)));
        let error = match other {
            Some((kind, span)) => {
                let code = if space == Space::Clauses || kinds == [Kind::Party] {
                    codes::UNKNOWN_NAME
                } else {
                    codes::WRONG_KIND
                };
                let message = format!("expected {wanted}, but `{}` is {}", name.text, kind.description());
                let error = code.at(name.span, message).label(span, "declared here");
                match kind {
                    Kind::Bucket => error.help("a bucket is an allowance: draw on it with `spend`"),
                    Kind::Variable => error.help("a variable changes with `set`"),
                    Kind::Pool | Kind::Account => error.help("value comes and goes with `move`"),
                    _ => error,
                }
            }
            None if space == Space::Types && BUILT_IN_TYPES.contains(&&*name.text) => codes::WRONG_KIND
                .at(name.span, format!("expected {wanted}, but `{}` is a built-in type", name.text)),
            None => {
                let declared =
                    self.names.all(space).filter(|(_, kind)| kinds.contains(kind)).map(|(name, _)| name);
                let built_in = BUILT_IN_TYPES.into_iter().filter(|_| space == Space::Types);
                let message = format!("expected {wanted}, but none is declared as `{}`", name.text);
                codes::UNKNOWN_NAME.at(name.span, message).did_you_mean(&name.text, declared.chain(built_in))
            }
        };
        self.fail(error)
    }

    /// Whether the declaration has been checked and is sound. Only a cycle leaves one waiting.
    pub(super) fn ready(&mut self, symbol: Symbol, name: &Name) -> Option<()> {
        let error = match (self.progress[symbol.declaration], symbol.kind) {
            (Progress::Checked, _) => return Some(()),
            (Progress::Failed, _) => return None,
            (_, Kind::Function | Kind::Action) => codes::RECURSION
                .at(name.span, format!("`{}` calls itself, directly or through others", name.text))
                .help("every step has to end, so nothing may recurse: use a formula, or `for` over a list or enum"),
            (_, Kind::Constant | Kind::Table | Kind::Alias | Kind::Record) => {
                codes::RECURSION.at(name.span, format!("`{}` is defined in terms of itself", name.text))
            }
            _ => codes::NOT_CONSTANT.at(name.span, format!("`{}` can change, and a constant depends on it here", name.text)),
        };
        self.fail(error.label(symbol.span, "declared here"))
    }

    /// An enum, `Party`, or a kind of id.
    pub(super) fn domain(&mut self, name: &Name) -> Option<Domain> {
        if name.text == "Party" {
            return Some(Domain::Enum(EnumId::PARTY));
        }
        let wanted = "an enum, `Party` or a kind of id";
        match self.declared_type(name, &[Kind::Enum, Kind::Id, Kind::Alias], wanted)? {
            Type::Enum(id) => Some(Domain::Enum(id)),
            Type::Id(kind) => Some(Domain::Id(kind)),
            _ => self.fail(
                codes::WRONG_KIND
                    .at(name.span, format!("expected {wanted}, but `{}` is another type", name.text)),
            ),
        }
    }
}

/// Each way to read a dotted name as a qualifier and a member, with the spans of both.
pub fn splits<'n>(name: &'n Name, source: &str) -> impl Iterator<Item = ((&'n str, Span), (&'n str, Span))> {
    let written = source[name.span.start..name.span.end].match_indices('.');
    name.text.match_indices('.').zip(written).map(|((dot, _), (written_dot, _))| {
        let at = name.span.start + written_dot;
        (
            (&name.text[..dot], Span { end: at, ..name.span }),
            (&name.text[dot + 1..], Span { start: at + 1, ..name.span }),
        )
    })
}
