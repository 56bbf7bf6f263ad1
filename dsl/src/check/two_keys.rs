//! A place with two keys. It is one place for each variant of a key that is an enum, named as in `stock.north`.

use super::checker::{Checker, each};
use super::symbols::{Family, Space};
use super::term::Term;
use super::ty::{Ty, Typed};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};
use crate::value::Value;

impl<'a> Checker<'a> {
    /// The place holds its figures for both keys until now.
    pub(super) fn split_place(&mut self, id: PlaceId, keys: [Domain; 2], name: &Name) -> Option<()> {
        self.is_later(name.span);
        let position = usize::from(matches!(keys[0], Domain::Id(_)));
        let (Domain::Enum(of), key) = (keys[position], keys[1 - position]) else { return None };
        let (whole, width, mut parts) = (self.contract[id].clone(), self.contract.size_of(key), Vec::new());
        self.expand(self.contract[of].variants.len().saturating_mul(16), name.span)
            .filter(|()| !self.has_given_up)?;
        for variant in 0..self.contract[of].variants.len() {
            let part = if variant == 0 { id } else { self.new_place(Heading::default()) };
            let heading = self.part_of(&whole.heading, &self.contract[of].variants[variant].clone())?;
            let kind = match &whole.kind {
                PlaceKind::Pool { capacity, enforced } => PlaceKind::Pool {
                    capacity: capacity.as_ref().map(|capacity| row(capacity, variant, width)),
                    enforced: *enforced,
                },
                other => other.clone(),
            };
            let owner = whole.owner.map(|owner| {
                if owner == Ownership::Key && of == EnumId::PARTY { Ownership::Party(variant) } else { owner }
            });
            let (first, ty) = (row(&whole.first, variant, width), whole.ty.clone());
            self.contract.places[part.0] = Place { heading, kind, key: Some(key), ty, first, owner, ..whole };
            parts.push(part);
        }
        self.names.families.insert(id, Family { position, of, parts: parts.into() });
        Some(())
    }

    /// The heading of a place that a declaration brings with it. Its name has to be free.
    pub(super) fn part_of(&mut self, whole: &Heading, part: &str) -> Option<Heading> {
        let name = format!("{}.{part}", whole.name);
        let declared = self.names.get(Space::Values, &name).map(|symbol| symbol.span);
        if let Some(other) = declared.or_else(|| self.names.parts.insert(name.clone(), whole.name_span)) {
            let error = codes::REPEATED_NAME
                .at(other, format!("`{name}` is also the name of a part of `{}`", whole.name));
            return self.fail(error.label(whole.name_span, "declared here").help("rename one of them"));
        }
        Some(Heading { name, ..whole.clone() })
    }

    pub(super) fn parts_of(&self, place: PlaceId) -> Vec<PlaceId> {
        self.names.families.get(&place).map_or(vec![place], |family| family.parts.to_vec())
    }

    /// The entry of the first part. [`Self::read`] or [`Self::spread`] then chooses the right one.
    pub(super) fn entry_with_two_keys(
        &mut self,
        place: PlaceId,
        written: &'a tree::Place<'a>,
    ) -> Option<Entry> {
        let (Family { position, of, .. }, name) = (self.names.families.get(&place)?.clone(), &written.name);
        let mut types = [Type::Enum(of), self.contract[place].key?.ty()];
        types.rotate_left(position);
        if written.keys.len() != 2 {
            let [first, second] = types.map(|ty| self.type_name(&Ty::of(&ty)));
            return self.fail(
                codes::WRONG_KIND
                    .at(name.span, format!("`{0}` has two keys: `{0}[{first}, {second}]`", name.text)),
            );
        }
        let mut keys = each(written.keys.iter().zip(&types).map(|(key, ty)| self.expression_of(key, ty)))?;
        self.frame.choosers.push(keys.remove(position));
        Some(Entry { place, key: keys.pop().map(Box::new) })
    }

    pub(super) fn read(&mut self, entry: Entry, reading: fn(Entry) -> ExprKind, span: Span) -> Option<Typed> {
        self.note_read(self.contract[entry.place].key, span);
        let ty = Ty::of(&self.contract[entry.place].ty);
        let Some(Family { parts, .. }) = self.names.families.get(&entry.place).cloned() else {
            return Some(Typed::new(reading(entry), span, ty));
        };
        let subject = self.frame.choosers.pop()?;
        if let ExprKind::Literal(Value::Variant(variant)) = subject.kind {
            return Some(Typed::new(reading(Entry { place: parts[variant], ..entry }), span, ty));
        }
        // A plain key is copied, so that a promise about each id still reads only that id's entries.
        let mut writer = self.writer(span);
        let (subject, key) = (writer.argument(subject), *entry.key?);
        let key = if key.parts().is_empty() { key } else { writer.argument(key).0 };
        let arms = parts.iter().enumerate().map(|(variant, &place)| {
            let body =
                Typed::new(reading(Entry { place, key: Some(key.clone().into()) }), span, ty.clone()).expr;
            Arm { variants: vec![variant], body }
        });
        let value =
            Typed::new(ExprKind::Match { subject: subject.0.into(), arms: arms.collect() }, span, ty.clone());
        self.written_out(writer, Term(value.expr), SiteKind::Domain, ty)
    }

    /// The statement, on the parts that the `choosers` name: one for each entry with two keys that it writes.
    pub(super) fn spread(&mut self, mut statement: Statement, choosers: Vec<Expr>) -> Option<StatementKind> {
        let span = statement.span;
        let families = statement
            .written()
            .enumerate()
            .filter_map(|(leg, entry)| Some((leg, self.names.families.get(&entry.place)?.clone())));
        for ((leg, family), subject) in Vec::from_iter(families).into_iter().zip(choosers) {
            let on_part = |mut statement: Statement, variant: usize| {
                statement.edit(&mut |each| {
                    if let Some(entry) = each.written_mut().get_mut(leg) {
                        entry.place = family.parts[variant];
                    }
                });
                statement
            };
            if let ExprKind::Literal(Value::Variant(variant)) = subject.kind {
                statement = on_part(statement, variant);
                continue;
            }
            if let StatementKind::Take { .. } = statement.kind {
                let error =
                    codes::NOT_CONSTANT.at(subject.span, "`take` needs a constant for this one of two keys");
                return self.fail(error.help("write a `move` for each share"));
            }
            let mut copied = super::scope::Effects::default();
            statement.visit(&mut |each| {
                each.expressions().into_iter().for_each(|part| part.visit(&mut |_| copied.size += 1))
            });
            self.write_out(copied, family.parts.len(), span)?;
            let arms = (0..family.parts.len()).map(|variant| Arm {
                variants: vec![variant],
                body: Block { branch: None, statements: vec![on_part(statement.clone(), variant)] },
            });
            statement = Statement { kind: StatementKind::Match { subject, arms: arms.collect() }, span };
        }
        Some(statement.kind)
    }
}

fn row<T: Clone + PartialEq>(figures: &ByKey<T>, variant: usize, width: usize) -> ByKey<T> {
    ByKey::of((0..width).map(|column| figures.of_variant(variant * width + column).clone()).collect())
}
