//! The arms of a `match`: each variant stands in exactly one.

use super::checker::{Checker, each};
use super::reading::Reading;
use super::term::Term;
use super::ty::{Ty, Typed};
use crate::contract::{Arm, EnumId, Expr, ExprKind, Span};
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};
use crate::value::Value;

impl<'a> Checker<'a> {
    /// A `match`'s subject, and the variants of each of its arms.
    pub(super) fn patterns<T>(
        &mut self,
        subject: &'a tree::Expr<'a>,
        arms: &[tree::Arm<T>],
        span: Span,
    ) -> Option<(Expr, Vec<Vec<usize>>)> {
        let (subject, id) = self.variant(subject, "`match`")?;
        let arms = arms.iter().map(|arm| (&arm.variants[..], arm.pattern));
        let patterns = self.covering(id, arms, "`match` has no arm", span.to(subject.span))?;
        Some((subject, patterns))
    }

    fn variant(&mut self, written: &'a tree::Expr<'a>, user: &str) -> Option<(Expr, EnumId)> {
        let value = self.expression(written)?;
        let Ty::Enum(id) = value.ty else {
            let message = format!("{user} takes an enum or a party, not `{}`", self.type_name(&value.ty));
            return self.fail(codes::TYPE_MISMATCH.at(value.expr.span, message).help("use `if`"));
        };
        Some((value.expr, id))
    }

    /// `stage in {a, b}`.
    pub(super) fn among(
        &mut self,
        value: &'a tree::Expr<'a>,
        variants: &[Name],
        negated: bool,
        span: Span,
    ) -> Option<Typed> {
        self.is_later(span);
        let (subject, id) = self.variant(value, "`in {…}`")?;
        let sides = self.covering(id, [(variants, span), (&[], Span::default())].into_iter(), "", span)?;
        // The prover does best with what an author would write by hand.
        if subject.parts().is_empty() {
            let each =
                sides[0].iter().map(|variant| Term(subject.clone()).equals(Term::variant(id, *variant)).0);
            let any = Term::of(ExprKind::Or(each.collect()));
            return Some(Typed { expr: if negated { !any } else { any }.at(span), ty: Ty::Bool });
        }
        let arms = sides.into_iter().zip([!negated, negated]).filter(|(variants, _)| !variants.is_empty());
        let arms = arms
            .map(|(variants, truth)| Arm { variants, body: Expr::literal(Value::Bool(truth), span) })
            .collect();
        Some(Typed::new(ExprKind::Match { subject: subject.into(), arms }, span, Ty::Bool))
    }

    /// The variants of each arm. One that names none has all that are left.
    pub(super) fn covering<'n>(
        &mut self,
        id: EnumId,
        arms: impl Iterator<Item = (&'n [Name<'n>], Span)>,
        lack: &str,
        span: Span,
    ) -> Option<Vec<Vec<usize>>> {
        let count = self.contract[id].variants.len();
        let mut covered_at = vec![None; count];
        let patterns = each(arms.map(|(variants, pattern)| {
            if variants.is_empty() {
                self.expand(count / 8, pattern)?;
                return Some(
                    (0..count)
                        .filter(|variant| *covered_at[*variant].get_or_insert(pattern) == pattern)
                        .collect(),
                );
            }
            each(variants.iter().map(|name| {
                let variant = self.pattern(id, name)?;
                let Some(first) = covered_at[variant].replace(name.span) else { return Some(variant) };
                let error = codes::REPEATED_NAME.at(name.span, format!("`{}` already has an arm", name.text));
                self.fail(error.label(first, "covered here"))
            }))
        }))?;
        let missing = self.contract[id].variants.iter().zip(covered_at).filter(|(_, arm)| arm.is_none());
        let missing: Vec<String> = missing.take(9).map(|(name, _)| format!("`{name}`")).collect();
        if !missing.is_empty() {
            let listed =
                if missing.len() > 8 { missing[..8].join(", ") + " and more" } else { missing.join(", ") };
            let error = codes::MISSING_ARM.at(span, format!("this {lack} for {listed}"));
            return self.fail(error.help("add one, or a last arm `_ =>` for all that are left"));
        }
        Some(patterns)
    }

    fn pattern(&mut self, id: EnumId, name: &Name) -> Option<usize> {
        let bare = self
            .names
            .variant_in
            .get(&(id, &*name.text))
            .map(|variant| Reading::Variant(*variant, None, name.span));
        let qualified = || {
            self.qualified_readings(name)
                .into_iter()
                .find(|reading| matches!(reading, Reading::Variant(variant, ..) if variant.of == id))
        };
        if let Some(Reading::Variant(variant, qualifier, member)) = bare.or_else(qualified) {
            self.refer_to_variant(variant, qualifier, member);
            return Some(variant.position);
        }
        let declared = &self.contract[id];
        let code = if self.readings(name).is_empty() { codes::UNKNOWN_NAME } else { codes::TYPE_MISMATCH };
        let error =
            code.at(name.span, format!("`{}` is no variant of `{}`", name.text, declared.heading.name));
        self.fail(error.did_you_mean(&name.text, declared.variants.iter().map(String::as_str)))
    }
}
