//! Tables: a constant for each variant of a key or for each band, and a place's figures for each of its keys.

use std::rc::Rc;

use super::analysis::DefinitionKind as Kind;
use super::checker::{Checker, each};
use super::scope::{Cells, CheckedTable};
use super::symbols::{Space, Symbol};
use super::term::Term;
use super::ty::{Dimension, Grain, Quantity, Ty, Typed};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::show;
use crate::source_limits::BANDS;
use crate::syntax::tree::{self, Name, Row};
use crate::value::{Number, Value};

const MOST_KEYS: usize = 4;

impl Cells {
    fn term(&self, keys: &[Term], of_enum: Option<EnumId>) -> Term {
        let inner = |cells: &Self| cells.term(&keys[1..], of_enum);
        let kind = match self {
            Self::Value(value) => ExprKind::Literal(value.clone()),
            Self::ByVariant(arms) => {
                let arms =
                    arms.iter().map(|arm| Arm { variants: arm.variants.clone(), body: inner(&arm.body).0 });
                ExprKind::Match { subject: keys[0].0.clone().into(), arms: arms.collect() }
            }
            Self::Bands(bands, above) => {
                let values =
                    Vec::from_iter(bands.iter().map(|(.., cells)| cells).chain([&**above]).map(inner));
                return Term::search(&values, 0, &|band| {
                    keys[0].compare(bands[band].0, bands[band].1.clone())
                });
            }
        };
        Term(Expr { of_enum, ..Term::of(kind).0 })
    }

    /// The value for each variant of the first of the keys, and within that of the next.
    fn list(&self, sizes: &[usize], values: &mut Vec<Value>) {
        match self {
            Self::Value(value) => values.extend(std::iter::repeat_n(value.clone(), sizes.iter().product())),
            Self::ByVariant(arms) => {
                let mut rows = Vec::from_iter(
                    arms.iter().flat_map(|arm| arm.variants.iter().map(|variant| (variant, &arm.body))),
                );
                rows.sort_by_key(|(variant, _)| **variant);
                rows.into_iter().for_each(|(_, cells)| cells.list(&sizes[1..], values));
            }
            Self::Bands(..) => {}
        }
    }

    fn text(&self, contract: &Contract, keys: &[Type], ty: &Type) -> String {
        let row = |key: String, cells: &Self| format!("{key} => {}", cells.text(contract, &keys[1..], ty));
        let key = |value| show::value(contract, &value, &keys[0]);
        let rows: Vec<String> = match self {
            Self::Value(value) => return show::value(contract, value, ty),
            Self::ByVariant(arms) => {
                let names = |arm: &Arm<Self>| {
                    Vec::from_iter(arm.variants.iter().map(|variant| key(Value::Variant(*variant))))
                };
                arms.iter().map(|arm| row(names(arm).join(" | "), &arm.body)).collect()
            }
            Self::Bands(bands, above) => {
                let bands = bands.iter().map(|(comparison, end, cells)| {
                    let word = if *comparison == Comparison::Less { "below" } else { "up to" };
                    row(format!("{word} {}", key(Value::Number(end.clone()))), cells)
                });
                bands.chain([row("_".into(), above)]).collect()
            }
        };
        format!("{{ {} }}", rows.join(", "))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn table(&mut self, index: usize, names: &[Name], rows: &'a tree::Expr<'a>) -> Option<()> {
        self.is_later(rows.span);
        if let Some(key) = names.get(MOST_KEYS) {
            return self.fail(
                codes::LIMIT.at(key.span, format!("a table has at most the limit of {MOST_KEYS} keys")),
            );
        }
        let keys = each(names.iter().map(|name| {
            match self.named_type(name)? {
                Type::Number(numeric) => {
                    Some(Type::Number(Numeric { exact: true, low: None, high: None, ..numeric }))
                }
                key @ Type::Enum(_) => Some(key),
                _ => self.fail(
                    codes::WRONG_KIND
                        .at(name.span, "a table's key is an enum, `Party`, a date or a kind of number"),
                ),
            }
        }))?;
        let mut shared = None;
        let cells = self.cells(rows, &keys, &mut |checker, written| {
            let (value, ty) = checker.constant(written, "a table's value")?;
            let found = Typed::new(ExprKind::Literal(value.clone()), written.span, ty);
            let (ty, first) = shared.get_or_insert((found.ty.clone(), written.span));
            *ty = checker.agreeing(ty, *first, &found, "choose between")?;
            Some(value)
        })?;
        let (ty, _) = shared?;
        let text = cells.text(&self.contract, &keys, &self.type_to_show(&ty).unwrap_or(Type::Bool));
        let names = Vec::from_iter(keys.iter().map(|key| show::type_name(&self.contract, key)));
        self.contract.tables[index].text = format!("[{}] = {text}", names.join(", "));
        self.tables.insert(index, Rc::new(CheckedTable { keys, cells, ty }));
        Some(())
    }

    fn cells(
        &mut self,
        written: &'a tree::Expr<'a>,
        keys: &[Type],
        value: &mut impl FnMut(&mut Self, &'a tree::Expr<'a>) -> Option<Value>,
    ) -> Option<Cells> {
        let (tree::ExprKind::Rows(rows), [key, others @ ..]) = (&written.kind, keys) else {
            return value(self, written).map(Cells::Value);
        };
        let bodies = each(rows.iter().map(|row| self.cells(&row.arm.body, others, value)));
        let Type::Enum(id) = key else { return self.bands(rows, key, bodies?, written.span) };
        if let Some(row) = rows.iter().find(|row| row.band.is_some()) {
            return self
                .fail(codes::TYPE_MISMATCH.at(row.arm.pattern, "expected a variant: an enum has no bands"));
        }
        let arms = rows.iter().map(|row| (&row.arm.variants[..], row.arm.pattern));
        let arms = self.covering(*id, arms, "table has no row", written.span)?.into_iter().zip(bodies?);
        let arms = arms.filter(|(variants, _)| !variants.is_empty());
        Some(Cells::ByVariant(arms.map(|(variants, body)| Arm { variants, body }).collect()))
    }

    fn bands(
        &mut self,
        rows: &'a [Row<'a>],
        key: &Type,
        mut bodies: Vec<Cells>,
        span: Span,
    ) -> Option<Cells> {
        let ((last, rows), above) = (rows.split_last()?, bodies.pop()?);
        if last.band.is_some() || !last.arm.variants.is_empty() {
            let error = codes::MISSING_ARM.at(span, "this table has no row for what lies above its bands");
            return self.fail(error.help("end it with `_ => …`"));
        }
        if rows.len() >= BANDS {
            return self
                .fail(codes::LIMIT.at(span, format!("this table has more than the limit of {BANDS} bands")));
        }
        let mut bands = Vec::<(Comparison, Number, Cells)>::new();
        for (row, cells) in rows.iter().zip(bodies) {
            let Some((comparison, written)) = &row.band else {
                return self.fail(
                    codes::TYPE_MISMATCH.at(row.arm.pattern, "expected a band: `up to …` or `below …`"),
                );
            };
            let end = self.amount(written, key, "the end of a band")?;
            let reach = |comparison, end| (end, comparison == Comparison::AtMost);
            if bands.last().is_some_and(|before| reach(before.0, &before.1) >= reach(*comparison, &end)) {
                return self.fail(
                    codes::OUT_OF_RANGE
                        .at(row.arm.pattern, "this band is empty: each has to end above the one before"),
                );
            }
            bands.push((*comparison, end, cells));
        }
        Some(Cells::Bands(bands, above.into()))
    }

    fn checked_table(&mut self, symbol: Symbol, name: &Name) -> Option<Rc<CheckedTable>> {
        self.ready(symbol, name)?;
        self.tables.get(&symbol.index).cloned()
    }

    pub(super) fn look_up(
        &mut self,
        symbol: Symbol,
        written: &'a tree::Place<'a>,
        span: Span,
    ) -> Option<Typed> {
        let table = self.checked_table(symbol, &written.name)?;
        if written.keys.len() != table.keys.len() {
            let keys =
                Vec::from_iter(table.keys.iter().map(|key| show::type_name(&self.contract, key))).join(", ");
            let error = codes::WRONG_KIND
                .at(span, format!("the table `{0}` is read by its keys: `{0}[{keys}]`", written.name.text));
            return self.fail(error.label(symbol.span, "declared here"));
        }
        self.settled(span, |checker| {
            let keys =
                each(written.keys.iter().zip(&table.keys).map(|(key, ty)| checker.expression_of(key, ty)))?;
            let (mut writer, mut cells) = (checker.writer(span), &table.cells);
            let mut keys = &Vec::from_iter(keys.into_iter().map(|key| writer.argument(key)))[..];
            while let (
                Cells::ByVariant(arms),
                [Term(Expr { kind: ExprKind::Literal(Value::Variant(variant)), .. }), others @ ..],
            ) = (cells, keys)
            {
                (cells, keys) = (&arms.iter().find(|arm| arm.variants.contains(variant))?.body, others);
            }
            let value = cells.term(keys, if let Ty::Enum(id) = table.ty { Some(id) } else { None });
            checker.written_out(writer, value, SiteKind::Domain, table.ty.clone())
        })
    }

    /// Each band's rate, on the part of the value above zero that lies in it.
    pub(super) fn graduated(
        &mut self,
        value: &'a tree::Expr<'a>,
        written: &tree::Expr,
        span: Span,
    ) -> Option<Typed> {
        let misfit = || {
            codes::WRONG_KIND
                .at(written.span, "expected the name of a table of bands, with a number for each")
        };
        let Some(name) = written.name() else { return self.fail(misfit()) };
        let table =
            self.find(name, &[Kind::Table], "a table").and_then(|symbol| self.checked_table(symbol, name))?;
        let (Cells::Bands(bands, above), [key @ Type::Number(numeric)], Ty::Number(rate)) =
            (&table.cells, &table.keys[..], &table.ty)
        else {
            return self.fail(misfit());
        };
        let (value, quantity) = self.magnitude(value)?;
        let dimension = Dimension::of(numeric.measure)
            .times(&rate.dimension, 1)
            .filter(|_| rate.dimension != Dimension::Date);
        let Some(dimension) = dimension else { return self.fail(misfit()) };
        let value = self.fit(value, key)?;
        let (mut writer, mut grain) = (self.writer(span), quantity.grain);
        let (value, mut start, mut parts) = (writer.argument(value), Number::ZERO, Vec::new());
        for (end, cells) in bands.iter().map(|(_, end, cells)| (Some(end), cells)).chain([(None, &**above)]) {
            let reached = end.map_or(value.clone(), |end| value.min(end.clone()));
            parts.push((reached - start.clone()).max(0) * cells.term(&[], None));
            start = start.max(end.cloned().unwrap_or_default());
            grain = grain.common(&Grain::of(&start));
        }
        let ty = Ty::Number(Quantity { dimension, grain: grain.times(&rate.grain), is_percent: false });
        self.written_out(writer, Term::sum(parts), SiteKind::Domain, ty)
    }

    /// A constant, rows of them, or the name of a table. With two keys, the second changes fastest.
    pub(super) fn by_key(
        &mut self,
        written: &'a tree::Expr<'a>,
        keys: &[Domain],
        wanted: &Type,
        what: &str,
    ) -> Option<ByKey<Value>> {
        let enums = Vec::from_iter(keys.iter().filter(|key| matches!(key, Domain::Enum(_))));
        let (types, mut values) = (Vec::from_iter(enums.iter().map(|key| key.ty())), Vec::new());
        let named = written.name().and_then(|name| Some((name, self.names.get(Space::Values, &name.text)?)));
        let cells = match named.filter(|(_, symbol)| symbol.kind == Kind::Table) {
            None => self
                .cells(written, &types, &mut |checker, written| checker.constant_of(written, wanted, what))?,
            Some((name, symbol)) => {
                self.refer(name.span, symbol.span);
                let table = self.checked_table(symbol, name)?;
                if table.keys != types {
                    return self.fail(
                        codes::TYPE_MISMATCH.at(
                            name.span,
                            format!("the table `{}` has other keys than this place", name.text),
                        ),
                    );
                }
                self.fit(Typed::new(ExprKind::Now, name.span, table.ty.clone()), wanted)?;
                table.cells.clone()
            }
        };
        if let Cells::Value(value) = cells {
            return Some(ByKey::Same(value));
        }
        self.is_later(written.span);
        cells.list(&Vec::from_iter(enums.into_iter().map(|key| self.contract.size_of(*key))), &mut values);
        Some(ByKey::of(values))
    }
}
