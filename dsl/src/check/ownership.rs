//! Linearity: each owned value is consumed exactly once on every path, inside the block that made it.

use std::collections::BTreeMap;

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::scope::{Meaning, Owned};
use crate::contract::{LocalId, Span, Type};
use crate::diagnostic::codes;
use crate::syntax::tree::Name;

/// What the paths of one `if` or `match` have consumed: on how many, and where first.
#[derive(Default)]
pub struct Paths {
    count: usize,
    consumed: BTreeMap<usize, (usize, Span)>,
}

impl<'a> Checker<'a> {
    /// `ty` is `None` if the statement that makes the value has an error.
    pub(super) fn own(&mut self, name: &'a Name<'a>, ty: Option<Type>) -> LocalId {
        let values = &mut self.frame.ownership.values;
        let meaning = ty.map_or(Meaning::Broken, |ty| {
            values.push(Owned { name: name.span, ty, consumed_at: None, is_excused: false });
            Meaning::Owned(values.len() - 1)
        });
        self.bind(name, Kind::Local, meaning)
    }

    pub(super) fn owned(&mut self, name: &Name) -> Option<(LocalId, usize)> {
        let binding = self.frame.bindings.get(&*name.text).cloned();
        let error = match &binding {
            Some(binding) => {
                self.refer(name.span, binding.span);
                match binding.meaning {
                    Meaning::Owned(owned) => return Some((binding.local, owned)),
                    Meaning::Broken => return None,
                    _ => codes::WRONG_KIND,
                }
            }
            None if self.names.get(super::symbols::Space::Values, &name.text).is_some() => codes::WRONG_KIND,
            None => {
                let error = codes::UNKNOWN_NAME
                    .at(name.span, format!("no owned value is named `{}` here", name.text));
                return self.fail(error.did_you_mean(&name.text, self.frame.scope.iter().copied()));
            }
        };
        let error = error
            .at(name.span, format!("`{}` is no owned value: only `take` and `split` make one", name.text));
        self.fail(error.help("to pay an amount, write `move … from … to …`"))
    }

    pub(super) fn consume(&mut self, name: &Name) -> Option<(LocalId, Type)> {
        let (local, position) = self.owned(name)?;
        let ownership = &mut self.frame.ownership;
        let owned = &mut ownership.values[position];
        let error = if let Some(first) = owned.consumed_at {
            let error = codes::USED_TWICE.at(
                name.span,
                format!("`{}` is used twice, which would make money out of nothing", name.text),
            );
            error
                .label(first, "first used here")
                .help(format!("divide it first: `let part, rest = split {} at …`", name.text))
        } else if position < ownership.outside_loop {
            owned.is_excused = true;
            let error = codes::USED_TWICE
                .at(name.span, format!("`{}` is made once, but used on each turn of this loop", name.text));
            error.label(owned.name, "made here").help("`take` each turn's share inside the loop")
        } else {
            owned.consumed_at = Some(name.span);
            ownership.consumed.push(position);
            return Some((local, owned.ty.clone()));
        };
        self.fail(error)
    }

    /// Checks a block, in which every value that it makes has to be consumed.
    pub(super) fn owning<T>(&mut self, inside: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (values, consumed) = (self.frame.ownership.values.len(), self.frame.ownership.consumed.len());
        let result = inside(self);
        let ownership = &mut self.frame.ownership;
        let outer: Vec<usize> =
            ownership.consumed.drain(consumed..).filter(|position| *position < values).collect();
        ownership.consumed.extend(outer);
        // A broken statement may be the one that was meant to consume it.
        for owned in ownership.values.split_off(values).into_iter().filter(|_| result.is_some()) {
            if owned.consumed_at.is_none() && !owned.is_excused {
                let message =
                    format!("{} is never given to anyone, so its value would vanish", self.quote(owned.name));
                self.report(
                    codes::DROPPED
                        .at(owned.name, message)
                        .help("`give` it to a pool or an account before its block ends"),
                );
            }
        }
        result
    }

    pub(super) fn in_loop<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let ownership = &mut self.frame.ownership;
        let outer = std::mem::replace(&mut ownership.outside_loop, ownership.values.len());
        let result = inside(self);
        self.frame.ownership.outside_loop = outer;
        result
    }

    /// Checks one path, and gives back what it consumed so that the next may consume it too.
    pub(super) fn path<T>(&mut self, paths: &mut Paths, inside: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.frame.ownership.consumed.len();
        let result = inside(self);
        let ownership = &mut self.frame.ownership;
        for position in ownership.consumed.drain(start..) {
            let at = ownership.values[position].consumed_at.take().unwrap_or_default();
            paths.consumed.entry(position).or_insert((0, at)).0 += 1;
        }
        paths.count += 1;
        result
    }

    pub(super) fn merge(&mut self, paths: Paths, choice: Span) {
        for (position, (count, at)) in paths.consumed {
            let owned = &mut self.frame.ownership.values[position];
            owned.consumed_at = Some(at);
            let (name, is_dropped) = (owned.name, count < paths.count && !owned.is_excused);
            self.frame.ownership.consumed.push(position);
            if is_dropped {
                let message = format!(
                    "{} is used on only some paths, and on the others its value would vanish",
                    self.quote(name)
                );
                let error = codes::DROPPED
                    .at(name, message)
                    .label(choice, "the paths part here")
                    .label(at, "used on this one");
                self.report(error.help("`give` it on every path, if only back to where it came from"));
            }
        }
    }
}
