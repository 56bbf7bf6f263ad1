//! What a `use` gives each parameter of its clause.

use foldhash::{HashMap, HashSet};

use super::draft::{Flaw, Linked};
use super::scope::{Meaning, Scope, Space};
use crate::contract::Span;
use crate::diagnostic::codes;
use crate::syntax::mentions::Mentions;
use crate::syntax::tree::*;

/// By label. No label may come twice, or be none of `labels`.
pub fn by_label<'a>(
    caller: &Scope,
    arguments: &'a [Argument<'a>],
    (callee, labels): (&str, &[&str]),
) -> Linked<HashMap<&'a str, &'a Expr<'a>>> {
    let (mut given, known) = (HashMap::default(), HashSet::from_iter(labels));
    for Argument { label, value } in arguments {
        if !known.contains(&&*label.text) {
            let flaw = caller.flaw(
                codes::BAD_USE,
                label.span,
                format!("`{callee}` has no parameter `{}`", label.text),
            );
            return Err(if labels.is_empty() {
                flaw
            } else {
                flaw.help(format!("it has `{}`", labels.join("`, `")))
            });
        }
        if given.insert(&*label.text, value).is_some() {
            return Err(caller.flaw(codes::BAD_USE, label.span, format!("`{}` is given twice", label.text)));
        }
    }
    Ok(given)
}

fn wanted_by(takes: &Takes) -> &'static str {
    match takes {
        Takes::Unit => "a unit",
        Takes::Id => "a kind of id",
        Takes::Party => "a party",
        Takes::Place { is_pool: true, .. } => "a pool that is declared here",
        Takes::Place { .. } => "a pool or an account that is declared here",
        Takes::Value { .. } => "a constant",
    }
}

pub struct Call<'c, 'a> {
    pub caller: &'c Scope<'a>,
    pub outermost: &'c Scope<'a>,
    pub line: Span,
    pub clause: &'a str,
    pub parameters: &'a [ClauseParameter<'a>],
    pub given: HashMap<&'a str, &'a Expr<'a>>,
}

impl<'a> Call<'_, 'a> {
    /// Declares the parameters in the clause's scope.
    pub fn bind(&self, scope: &mut Scope<'a>) -> Linked<()> {
        let (units, others): (Vec<_>, Vec<_>) =
            self.parameters.iter().partition(|each| matches!(each.takes, Takes::Unit));
        let mut taken = HashSet::default();
        for parameter in units.into_iter().chain(others) {
            let (takes, value) = (&parameter.takes, self.given.get(&*parameter.label.text).copied());
            let (linked, meaning) = match (takes, value) {
                (Takes::Value { ty, default }, _) if value.or(default.as_ref()).is_some() => {
                    let unit = Mentions::in_type(ty).first().and_then(|first| scope.unit_named(first.name));
                    (scope.prefixed(&parameter.name.text), Meaning::Given(takes, unit, false))
                }
                (Takes::Unit, None) if let Some(unit) = self.unit_of_others(&parameter.name) => {
                    (unit, Meaning::Given(takes, None, false))
                }
                (_, Some(value)) => {
                    let (linked, meaning) = self.named(takes, value)?;
                    if !taken.insert((matches!(takes, Takes::Unit | Takes::Id), linked.clone()))
                        && !matches!(takes, Takes::Unit)
                    {
                        let message = format!(
                            "`{linked}` is given for two parameters, which `{}` takes to be different",
                            self.clause
                        );
                        return Err(self.caller.flaw(codes::BAD_USE, value.span, message));
                    }
                    (linked, meaning)
                }
                (_, None) => (String::new(), Meaning::Missing(self.lack(parameter))),
            };
            let space = if matches!(takes, Takes::Unit | Takes::Id) { Space::Types } else { Space::Values };
            if scope.names.insert((space, &parameter.name.text), (linked, meaning)).is_some() {
                return Err(scope.repeated(&parameter.name));
            }
        }
        Ok(())
    }

    fn lack(&self, parameter: &ClauseParameter) -> Flaw {
        let message = format!("`{}` needs `{}`", self.clause, parameter.label.text);
        self.caller.flaw(codes::BAD_USE, self.line, message).help(format!(
            "add `{}: …`, with {}",
            parameter.label.text,
            wanted_by(&parameter.takes)
        ))
    }

    /// The unit of a place that is given in it, or else of an amount.
    fn unit_of_others(&self, unit: &Name) -> Option<String> {
        let of = |wants_a_place: bool| {
            self.parameters.iter().find_map(|parameter| {
                let name = match &parameter.takes {
                    Takes::Place { unit, .. } if wants_a_place => unit,
                    Takes::Value { ty: Type { kind: TypeKind::Named { name, .. }, .. }, .. }
                        if !wants_a_place =>
                    {
                        name
                    }
                    _ => return None,
                };
                self.caller
                    .unit_of(self.given.get(&*parameter.label.text).filter(|_| name.text == unit.text)?)
            })
        };
        of(true).or_else(|| of(false))
    }

    /// An argument that is no value: a unit, a kind of id, a party or a place.
    fn named(&self, takes: &'a Takes<'a>, value: &'a Expr<'a>) -> Linked<(String, Meaning<'a>)> {
        let space = if matches!(takes, Takes::Unit | Takes::Id) { Space::Types } else { Space::Values };
        let wanted = wanted_by(takes);
        let misfit = || self.caller.flaw(codes::BAD_USE, value.span, format!("expected {wanted}"));
        let ExprKind::Place(Place { name, keys }) = &value.kind else { return Err(misfit()) };
        let (linked, meaning) = self.caller.meaning(space, &name.text).ok_or_else(misfit)?;
        if let Meaning::Declared(Declaration { kind: DeclarationKind::Place { keys: declared, .. }, .. }) =
            meaning
            && declared.len() != keys.len()
        {
            let message = format!(
                "`{}` has {}, and a clause is given one entry",
                name.text,
                crate::show::counted(declared.len(), "key")
            );
            return Err(self
                .caller
                .flaw(codes::BAD_USE, value.span, message)
                .help("use the clause once for each entry, or call its functions and move the money here"));
        }
        let is_pool = match (takes, meaning) {
            (_, Meaning::Missing(_)) => return Ok((String::new(), meaning.clone())),
            (Takes::Place { .. }, Meaning::Given(Takes::Place { .. }, _, is_pool)) => *is_pool,
            (Takes::Unit, Meaning::Given(Takes::Unit, ..))
            | (Takes::Id, Meaning::Given(Takes::Id, ..))
            | (Takes::Party, Meaning::Given(Takes::Party, ..)) => false,
            (_, Meaning::Declared(declaration)) => match (takes, &declaration.kind) {
                (Takes::Place { .. }, DeclarationKind::Place { kind, .. })
                    if matches!(**kind, PlaceKind::Pool { .. } | PlaceKind::Account { .. }) =>
                {
                    matches!(**kind, PlaceKind::Pool { .. })
                }
                (Takes::Unit, DeclarationKind::Unit { .. })
                | (Takes::Id, DeclarationKind::Id { .. })
                | (Takes::Party, DeclarationKind::Party { .. }) => false,
                _ => return Err(misfit()),
            },
            _ => return Err(misfit()),
        };
        if matches!(takes, Takes::Place { is_pool: true, .. }) && !is_pool {
            return Err(misfit());
        }
        let Takes::Place { .. } = takes else {
            return if keys.is_empty() {
                Ok((linked.clone(), Meaning::Given(takes, None, false)))
            } else {
                Err(misfit())
            };
        };
        let keys = keys.iter().map(|key| self.key(key)).collect::<Linked<Vec<_>>>()?;
        let entry = if keys.is_empty() { linked.clone() } else { format!("{linked}[{}]", keys.join(", ")) };
        Ok((entry, Meaning::Given(takes, self.caller.unit_of(value), is_pool)))
    }

    /// One spelling for each entry, so that the same entry is known when it comes twice.
    fn key(&self, key: &'a Expr<'a>) -> Linked<String> {
        match key.name().and_then(|name| self.caller.meaning(Space::Values, &name.text)) {
            Some((
                linked,
                Meaning::Variant
                | Meaning::Given(Takes::Party, ..)
                | Meaning::Declared(Declaration { kind: DeclarationKind::Party { .. }, .. }),
            )) => Ok(linked.clone()),
            _ => Err(self.caller.flaw(
                codes::BAD_USE,
                key.span,
                "expected a variant or a party, by its own name",
            )),
        }
    }
}
