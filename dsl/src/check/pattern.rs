//! The arms of a `match`: each variant stands in exactly one.

use super::checker::{Checker, each};
use super::reading::Reading;
use super::ty::Ty;
use crate::contract::{EnumId, Expr, Span};
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};

impl<'a> Checker<'a> {
    /// A `match`'s subject, and the variants of each of its arms.
    pub(super) fn patterns<T>(
        &mut self,
        subject: &'a tree::Expr<'a>,
        arms: &[tree::Arm<T>],
        span: Span,
    ) -> Option<(Expr, Vec<Vec<usize>>)> {
        let subject = self.expression(subject)?;
        let Ty::Enum(id) = subject.ty else {
            let message = format!("`match` takes an enum or a party, not `{}`", self.type_name(&subject.ty));
            return self.fail(codes::TYPE_MISMATCH.at(subject.expr.span, message).help("use `if`"));
        };
        let count = self.contract[id].variants.len();
        let mut covered_at = vec![None; count];
        let patterns = each(arms.iter().map(|arm| {
            if arm.variants.is_empty() {
                self.expand(count / 8, arm.pattern)?;
                return Some(
                    (0..count)
                        .filter(|variant| *covered_at[*variant].get_or_insert(arm.pattern) == arm.pattern)
                        .collect(),
                );
            }
            each(arm.variants.iter().map(|name| {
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
            let error = codes::MISSING_ARM
                .at(span.to(subject.expr.span), format!("this `match` has no arm for {listed}"));
            return self.fail(error.help("add one, or a last arm `_ =>` for all that are left"));
        }
        Some((subject.expr, patterns))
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
