//! Functions and actions: their bodies, and calls of them.
//!
//! An `exact` parameter keeps its argument's grain. So a body is first checked as if every such argument were
//! zero, which fits any step, and then again for each set of grains that some call brings.

use super::analysis::DefinitionKind as Kind;
use super::annotation::Position;
use super::checker::{Checker, each};
use super::scope::{Callee, Checked, Effects, Frame, Meaning, Returned};
use super::symbols::{Space, Symbol};
use super::ty::{Grain, Quantity, Ty, Typed};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::syntax::tree::{self, DeclarationKind, Name, StatementKind as Written};
use crate::value::Number;

fn is_exact(ty: &Type) -> bool {
    matches!(ty, Type::Number(Numeric { exact: true, .. }))
}

pub fn has_range(ty: &Type) -> bool {
    matches!(ty, Type::Number(numeric) if numeric.low.is_some() || numeric.high.is_some())
}

fn grain_of(ty: &Ty) -> Grain {
    if let Ty::Number(quantity) = ty { quantity.grain.clone() } else { Grain(None) }
}

fn with_grain(ty: &Type, grain: Grain) -> Ty {
    match Ty::of(ty) {
        Ty::Number(quantity) => Ty::Number(Quantity { grain, ..quantity }),
        other => other,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn callee(&mut self, position: usize) -> Option<()> {
        let Checked { parameters, body, result } = self.callee_body(position, &[])?;
        let grains =
            vec![Grain(Some(Number::ZERO)); parameters.iter().filter(|field| is_exact(&field.ty)).count()];
        let instances = [(grains, Some(result.as_ref().map_or(Ty::Bool, |result| result.ty.clone())))]
            .into_iter()
            .collect();
        self.callees.insert(position, Callee { effects: self.frame.effects, instances });
        let index = self.names.indices[position];
        if let Some(result) = result {
            let function = &mut self.contract.functions[index];
            (function.parameters, function.body, function.returns) = (parameters, body, result.value);
            (function.result_type, function.result_site, function.result) =
                (result.declared, result.site, result.local);
        } else {
            let action = &mut self.contract.actions[index];
            (action.parameters, action.body) = (parameters, body);
        }
        Some(())
    }

    fn callee_body(&mut self, position: usize, grains: &[Grain]) -> Option<Checked> {
        let (written, result, block) = match &self.file.declarations[position].kind {
            DeclarationKind::Function { parameters, result, body } => (parameters, Some(result), body),
            DeclarationKind::Action { parameters, body } => (parameters, None, body),
            _ => return None,
        };
        let is_stand_in = self.frame.traits.is_some_and(|traits| traits.is_stand_in);
        let parameters = self
            .parameters(written, if is_stand_in { Position::EventParameter } else { Position::Parameter });
        let exact = parameters.iter().flatten().filter(|field| is_exact(&field.ty));
        for (field, grain) in
            exact.zip(grains.iter().cloned().chain(std::iter::repeat(Grain(Some(Number::ZERO)))))
        {
            self.frame.bindings.get_mut(&*field.name)?.meaning = Meaning::Value(with_grain(&field.ty, grain));
        }
        let (body, result) = match result {
            Some(result) => self.function_body(block, result).map(|(body, result)| (body, Some(result)))?,
            None => (self.body(block)?, None),
        };
        Some(Checked { parameters: parameters?, body, result })
    }

    fn function_body(
        &mut self,
        block: &'a tree::Block<'a>,
        result: &'a tree::Type<'a>,
    ) -> Option<(Body, Returned)> {
        let declared = self.annotation(result, Position::Result);
        let (last, before) = match block.statements.split_last() {
            Some((tree::Statement { kind: Written::Return(value), .. }, before)) => (Some(value), before),
            _ => (None, &block.statements[..]),
        };
        let statements =
            each(before.iter().filter(|each| !matches!(each.kind, Written::Ensures(_))).map(|statement| {
                if matches!(
                    statement.kind,
                    Written::Let { .. }
                        | Written::Assert(_)
                        | Written::Assume(_)
                        | Written::Require { .. }
                        | Written::Return(_)
                ) {
                    return self.statement(statement);
                }
                let error = codes::MISPLACED_STATEMENT.at(
                    statement.span,
                    "a function holds only `let`, `assert`, `ensures` and a last `return`",
                );
                self.fail(error.help("choose with `if … then … else …`; to change state, write an `action`"))
            }));
        let Some(last) = last else {
            let name = self.contract.heading_of(self.owner()).name_span;
            return statements.and_then(|_| {
                self.fail(codes::MISPLACED_STATEMENT.at(name, "this function does not end with `return`"))
            });
        };
        let (value, declared) = (self.expression(last)?, declared?);
        let ty =
            if is_exact(&declared) { with_grain(&declared, grain_of(&value.ty)) } else { Ty::of(&declared) };
        let value = self.fit(value, &declared)?;
        let site = has_range(&declared).then(|| self.site(SiteKind::ResultRange, last.span));
        let local = self.new_local("result", result.span);
        self.frame.locals[local.0].ty = self.type_to_show(&ty);
        let binding = super::scope::Binding { local, span: result.span, meaning: Meaning::Value(ty.clone()) };
        self.frame.bindings.insert("result", binding);
        let ensures = self.ensures(before)?;
        let body = Body { locals: std::mem::take(&mut self.frame.locals), statements: statements?, ensures };
        Some((body, Returned { value, declared, site, local, ty }))
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &'a [tree::Expr<'a>], span: Span) -> Option<Typed> {
        let Some(symbol) =
            self.names.get(Space::Values, &name.text).filter(|symbol| symbol.kind == Kind::Function)
        else {
            return self.built_in(name, arguments, span);
        };
        self.refer(name.span, symbol.span);
        let (arguments, ty) = self.invoke(symbol, name, arguments, span)?;
        Some(Typed::new(ExprKind::Call { function: FunctionId(symbol.index), arguments }, span, ty))
    }

    pub(super) fn run_action(
        &mut self,
        name: &Name,
        arguments: &'a [tree::Expr<'a>],
        span: Span,
    ) -> Option<StatementKind> {
        let symbol = self.find(name, &[Kind::Action], "an action")?;
        let (arguments, _) = self.invoke(symbol, name, arguments, span)?;
        Some(StatementKind::Do { action: ActionId(symbol.index), arguments })
    }

    fn invoke(
        &mut self,
        symbol: Symbol,
        name: &Name,
        written: &'a [tree::Expr<'a>],
        span: Span,
    ) -> Option<(Vec<Argument>, Ty)> {
        let values = each(written.iter().map(|argument| self.expression(argument)));
        self.ready(symbol, name)?;
        let parameters = match symbol.kind {
            Kind::Function => &self.contract.functions[symbol.index].parameters,
            _ => &self.contract.actions[symbol.index].parameters,
        };
        if parameters.len() != written.len() {
            let plural = if parameters.len() == 1 { "" } else { "s" };
            let message =
                format!("`{}` takes {} argument{plural}, not {}", name.text, parameters.len(), written.len());
            return self.fail(codes::ARGUMENT_COUNT.at(span, message).label(symbol.span, "declared here"));
        }
        let types: Vec<Type> = parameters.iter().map(|field| field.ty.clone()).collect();
        let mut grains = Vec::new();
        let arguments = each(values?.into_iter().zip(&types).map(|(value, ty)| {
            grains.extend(is_exact(ty).then(|| grain_of(&value.ty)));
            let value = self.fit(value, ty)?;
            Some(Argument {
                site: has_range(ty).then(|| self.site(SiteKind::ArgumentRange, value.span)),
                value,
            })
        }))?;
        self.inherit(self.callees.get(&symbol.declaration)?.effects, name, span)?;
        Some((arguments, self.instance(symbol.declaration, grains, span)?))
    }

    /// Makes what the callee does the caller's own, where the caller may do it.
    fn inherit(&mut self, effects: Effects, name: &Name, span: Span) -> Option<()> {
        if let Some((require, what)) = effects.require.zip(self.without_require()) {
            let error = codes::MISPLACED_REQUIRE
                .at(span, format!("`{}` can `require`, but {what} cannot be refused", name.text));
            return self.fail(
                error
                    .label(require, "it requires here")
                    .help("use `if` in the action, or `require` in the events that call it"),
            );
        }
        if let Some((sender, what)) = effects.sender.zip(self.without_sender()) {
            let error = codes::NOT_AVAILABLE
                .at(span, format!("`{}` reads `sender`, but nobody sends {what}", name.text));
            return self.fail(error.label(sender, "it reads it here").help("pass the party as an argument"));
        }
        effects.implicit_id.map_or(Some(()), |_| self.note_implicit_id(span))?;
        self.reach_depth(effects.depth, span)?;
        let here = |effect: Option<Span>| effect.map(|_| span);
        self.frame.effects.absorb(Effects {
            now: here(effects.now),
            sender: here(effects.sender),
            require: here(effects.require),
            fault: here(effects.fault),
            keyed_read: here(effects.keyed_read),
            shared_read: here(effects.shared_read),
            size: effects.size,
            ..Effects::default()
        });
        Some(())
    }

    fn instance(&mut self, position: usize, grains: Vec<Grain>, call: Span) -> Option<Ty> {
        if let Some(known) = self.callees.get(&position)?.instances.get(&grains) {
            return known.clone();
        }
        let traits = self.file.declarations[position].traits.as_deref();
        let frame = Frame { owner: self.owner_of(position), traits, ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, frame);
        let (errors, definitions, references) =
            (self.errors.len(), self.definitions.len(), self.references.len());
        let rounded = self.rounded_percentages.len();
        let checked = self.off_the_record(|checker| checker.callee_body(position, &grains));
        let written = std::mem::replace(&mut self.frame, caller).written;
        self.definitions.truncate(definitions);
        self.references.truncate(references);
        self.rounded_percentages.truncate(rounded);
        for error in &mut self.errors[errors..] {
            error.labels.push(crate::diagnostic::Label {
                span: call,
                message: "with the unrounded argument of this call".into(),
            });
        }
        let ty = checked.map(|checked| checked.result.map_or(Ty::Bool, |result| result.ty));
        self.callees.get_mut(&position)?.instances.insert(grains, ty.clone());
        self.expand(written, call).and(ty)
    }
}
