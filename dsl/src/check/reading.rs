//! What a name in an expression stands for. Two possible readings are an error.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::names::splits;
use super::scope::{Binding, Meaning};
use super::symbols::{Space, Symbol, Variant};
use super::ty::{Ty, Typed};
use crate::calendar::WEEKDAYS;
use crate::contract::{EnumId, ExitKind, ExprKind, Measure, Span};
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};
use crate::value::Value;

/// What a name in an expression can stand for.
pub enum Reading {
    Local(Binding),
    Global(Symbol),
    /// With the span of its enum's name, if that is written.
    Variant(Variant, Option<(Span, Span)>, Span),
    Field {
        record: Binding,
        written: Span,
        position: usize,
        declared: Span,
        member: Span,
    },
}

impl<'a> Checker<'a> {
    pub(super) fn refer_to_variant(
        &mut self,
        variant: Variant,
        qualifier: Option<(Span, Span)>,
        member: Span,
    ) {
        qualifier.into_iter().for_each(|(written, declared)| self.refer(written, declared));
        self.refer(member, variant.span);
    }

    pub(super) fn qualified_readings(&self, name: &Name) -> Vec<Reading> {
        let mut readings = Vec::new();
        for ((qualifier, written), (member_name, member)) in splits(name, self.source) {
            let declared = self.names.get(Space::Types, qualifier).filter(|symbol| symbol.kind == Kind::Enum);
            let id = declared
                .map(|symbol| EnumId(symbol.index))
                .or((qualifier == "Party").then_some(EnumId::PARTY));
            if let Some(variant) = id.and_then(|id| self.names.variant_in.get(&(id, member_name))) {
                readings.push(Reading::Variant(
                    *variant,
                    declared.map(|symbol| (written, symbol.span)),
                    member,
                ));
            }
            if let Some(record @ Binding { meaning: Meaning::Value(Ty::Record(id)), .. }) =
                self.frame.bindings.get(qualifier)
                && let Some(&(position, declared)) = self.names.field_in.get(&(*id, member_name))
            {
                readings.push(Reading::Field { record: record.clone(), written, position, declared, member });
            }
        }
        readings
    }

    pub(super) fn readings(&self, name: &Name) -> Vec<Reading> {
        let mut readings = self.qualified_readings(name);
        if let Some(binding) = self.frame.bindings.get(&*name.text) {
            // If it hides another name, that has been reported.
            readings.push(Reading::Local(binding.clone()));
            return readings;
        }
        readings.extend(self.names.get(Space::Values, &name.text).map(Reading::Global));
        let variants = self.names.variants.get(&*name.text).into_iter().flatten().take(2);
        readings.extend(variants.map(|variant| Reading::Variant(*variant, None, name.span)));
        readings
    }

    pub(super) fn named_value(&mut self, written: &'a tree::Place<'a>, span: Span) -> Option<Typed> {
        let name = &written.name;
        let mut readings = self.readings(name);
        if readings.len() > 1 && !written.keys.is_empty() {
            readings.retain(|reading| matches!(reading, Reading::Global(_)));
        }
        if readings.len() > 1 {
            return self.ambiguous(name, &readings);
        }
        let (kind, ty) = match readings.pop() {
            None => self.context_word(name)?,
            Some(Reading::Global(symbol)) => return self.global(symbol, written, span),
            Some(Reading::Local(binding)) => self.local(binding, name)?,
            Some(Reading::Variant(variant, qualifier, member)) => {
                self.refer_to_variant(variant, qualifier, member);
                (ExprKind::Literal(Value::Variant(variant.position)), Ty::Enum(variant.of))
            }
            Some(Reading::Field { record, written, position, declared, member }) => {
                self.refer(written, record.span);
                self.refer(member, declared);
                self.note_local(record.local, span);
                let Meaning::Value(Ty::Record(id)) = record.meaning else { return None };
                (ExprKind::Field(record.local, position), Ty::of(&self.contract[id].fields.get(position)?.ty))
            }
        };
        self.without_key(written).map(|()| Typed::new(kind, span, ty))
    }

    pub(super) fn without_key(&mut self, written: &tree::Place) -> Option<()> {
        let Some(key) = written.keys.first() else { return Some(()) };
        self.fail(codes::WRONG_KIND.at(key.span, format!("`{}` has no key", written.name.text)))
    }

    fn ambiguous<T>(&mut self, name: &Name, readings: &[Reading]) -> Option<T> {
        let mut error =
            codes::AMBIGUOUS_NAME.at(name.span, format!("`{}` can mean more than one thing", name.text));
        error = error.help("rename one of them");
        for reading in readings {
            error = match reading {
                Reading::Local(binding) => error.label(binding.span, "this local name"),
                Reading::Global(symbol) => {
                    error.label(symbol.span, format!("this is {}", symbol.kind.description()))
                }
                Reading::Field { declared, .. } => error.label(*declared, "this field"),
                Reading::Variant(variant, _, member) if *member == name.span => {
                    let help = format!(
                        "name a variant with its enum: `{}.{}`",
                        self.contract[variant.of].heading.name, name.text
                    );
                    error.label(variant.span, "this variant").help(help)
                }
                Reading::Variant(variant, ..) => error.label(variant.span, "this variant"),
            };
        }
        self.fail(error)
    }

    fn local(&mut self, binding: Binding, name: &Name) -> Option<(ExprKind, Ty)> {
        if name.text != "result" {
            self.refer(name.span, binding.span);
        }
        match binding.meaning {
            Meaning::Broken => None,
            Meaning::Constant(value, ty) => Some((ExprKind::Literal(value), ty)),
            Meaning::Value(Ty::List(_)) => {
                let error =
                    codes::WRONG_KIND.at(name.span, format!("the list `{}` is no single value", name.text));
                self.fail(error.help("a list goes in `for`, `count`, `sum`, `all` and `any`"))
            }
            Meaning::Value(ty) => {
                self.note_local(binding.local, name.span);
                Some((ExprKind::Local(binding.local), ty))
            }
            Meaning::Owned(owned) => {
                self.frame.ownership.excuse(owned);
                let message =
                    format!("`{}` is an owned value: only `give` and `split` can use it", name.text);
                self.fail(
                    codes::OWNERSHIP
                        .at(name.span, message)
                        .help(format!("its size is `amount_of({})`", name.text)),
                )
            }
        }
    }

    fn global(&mut self, symbol: Symbol, written: &'a tree::Place<'a>, span: Span) -> Option<Typed> {
        let name = &written.name;
        self.refer(name.span, symbol.span);
        let (value, ty) = match symbol.kind {
            Kind::Party => (Value::Variant(symbol.index), Ty::Enum(EnumId::PARTY)),
            Kind::Constant => {
                self.ready(symbol, name)?;
                (
                    self.contract.constants[symbol.index].value.clone(),
                    self.constant_types.get(&symbol.index)?.clone(),
                )
            }
            Kind::Table => return self.look_up(symbol, written, span),
            Kind::Holder => return self.without_key(written).and_then(|()| self.held(symbol, name)),
            Kind::Function
                if self.file.declarations[symbol.declaration]
                    .traits
                    .as_ref()
                    .is_some_and(|traits| traits.is_joint_account) =>
            {
                return self.without_key(written).and_then(|()| self.call(name, &[], span));
            }
            Kind::Register | Kind::Function | Kind::Calendar => {
                let message = format!("`{}` is {}, and no value", name.text, symbol.kind.description());
                let help = match symbol.kind {
                    Kind::Calendar => format!("ask it about a day: `is_business_day(now, {})`", name.text),
                    Kind::Function => format!("call it: `{}(…)`", name.text),
                    _ => format!("write `… in {0}` or `count({0})`", name.text),
                };
                return self.fail(codes::WRONG_KIND.at(name.span, message).help(help));
            }
            _ => {
                let entry = self.entry_of(symbol, written)?;
                return self.read(entry, ExprKind::Read, span);
            }
        };
        self.without_key(written).map(|()| Typed::new(ExprKind::Literal(value), span, ty))
    }

    fn context_word(&mut self, name: &Name) -> Option<(ExprKind, Ty)> {
        let span = name.span;
        let error = match (&*name.text, self.without_sender()) {
            ("now", _) if self.frame.owner.is_none() && !self.frame.is_example => {
                codes::NOT_AVAILABLE.at(span, "a constant cannot read `now`")
            }
            ("now", _) => {
                if self.need_term("`now`", span)?.last.is_none() {
                    self.exit_here(ExitKind::EndlessTerm, span);
                }
                self.frame.effects.now.get_or_insert(span);
                return Some((ExprKind::Now, Ty::of(&self.numeric(Measure::Date))));
            }
            ("sender", Some(what)) => codes::NOT_AVAILABLE
                .at(span, format!("nobody sends {what}, so it cannot read `sender`"))
                .help("name a party, or let an event keep its sender in a variable"),
            ("sender", None) => {
                self.frame.effects.sender.get_or_insert(span);
                return Some((ExprKind::Sender, Ty::Enum(EnumId::PARTY)));
            }
            ("result", _) => codes::NOT_AVAILABLE.at(span, "only a function's `ensures` can read `result`"),
            (word, _) => {
                let Some(position) = WEEKDAYS.iter().position(|day| *day == word) else {
                    return self.unknown_value(name);
                };
                self.is_later(span);
                return Some((
                    ExprKind::Literal(Value::Number((position + 1).into())),
                    Ty::of(&self.numeric(Measure::Int)),
                ));
            }
        };
        self.fail(error)
    }

    fn unknown_value<T>(&mut self, name: &Name) -> Option<T> {
        let mut members = Vec::new();
        for ((qualifier, _), _) in splits(name, self.source) {
            let id = self.names.get(Space::Types, qualifier).filter(|symbol| symbol.kind == Kind::Enum);
            let variants = id.iter().flat_map(|symbol| &self.contract.enums[symbol.index].variants);
            members.extend(variants.map(|variant| format!("{qualifier}.{variant}")));
            match self.frame.bindings.get(qualifier).map(|binding| &binding.meaning) {
                Some(Meaning::Broken) => return None,
                Some(Meaning::Value(Ty::Record(id))) => {
                    members.extend(
                        self.contract[*id].fields.iter().map(|field| format!("{qualifier}.{}", field.name)),
                    );
                }
                _ => {}
            }
        }
        let globals = self.names.all(Space::Values).map(|(name, _)| name);
        let others =
            self.frame.scope.iter().chain(self.names.variants.keys()).copied().chain(["now", "sender"]);
        let candidates = globals.chain(others).chain(members.iter().map(String::as_str));
        let elsewhere =
            [Space::Types, Space::Clauses].into_iter().find_map(|space| self.names.get(space, &name.text));
        let message = match elsewhere {
            Some(symbol) => format!("`{}` is {}, and no value", name.text, symbol.kind.description()),
            None => format!("nothing is declared as `{}` here", name.text),
        };
        self.fail(codes::UNKNOWN_NAME.at(name.span, message).did_you_mean(&name.text, candidates))
    }
}
