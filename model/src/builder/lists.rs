//! Lists of any length, by one *sample* element and sums.
//!
//! An aggregate's body is evaluated once, on the sample. The sample may be any element, so whatever is known of
//! it holds of each: it can be said of another element, and the kernel can add it up over all of them.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Aggregate, Body, Collection, ExprKind, Fold, LocalId, RecordId, Type};
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{self as kernel, Clause, ListPart, Monomial, Polynomial, Var, variables_of};

use super::state::{Builder, List, Sample, Values};
use super::symbol::Symbol;
use crate::formula::Formula;
use crate::interval::Interval;
use crate::terms::Fraction;
use crate::variable::{Dependence, Origin};

impl<'c> Builder<'c> {
    pub(super) fn new_sample(&mut self, name: &str, record: RecordId) -> Sample {
        let mark = self.step.latest_dependence.unwrap_or(Dependence::FIXED_ID).next().unwrap_or_else(|| {
            self.give_up("too many aggregates over lists stand inside one another".into());
            Dependence::NONE
        });
        self.step.latest_dependence = Some(mark);
        let fields =
            self.field_inputs(name, &self.contract[record].fields, mark.with(self.step.within_aggregates));
        Sample { mark, fields, ..Sample::default() }
    }

    pub(super) fn aggregate_of_list(&mut self, aggregate: &'c Aggregate, position: usize) -> Symbol {
        let mut list = self.step.lists[position].clone();
        let outer = self.step.within_aggregates;
        // Inside another aggregate, the body may read that one's element too.
        if outer != Dependence::NONE {
            list.sample = self.new_sample(&list.name, list.record);
        }
        let element = self.record_of_inputs(&list.sample.fields, &self.contract[list.record].fields, true);
        self.bind(aggregate.binder, element);
        let has_elements = self.terms.is_set(&list.length.into());

        self.step.within_aggregates = outer.with(list.sample.mark);
        let value = if aggregate.fold == Fold::Sum {
            let term = self.under(has_elements, |builder| builder.summand(aggregate));
            self.step.within_aggregates = outer;
            self.assume_what_all_have_passed();
            Symbol::Number(self.sum_of(&mut list, term))
        } else if aggregate.fold == Fold::Max {
            let passes = self.under(has_elements.clone(), |builder| builder.filter(aggregate));
            let counts = Formula::all([has_elements, passes]);
            let term = self.under(counts.clone(), |builder| builder.number(&aggregate.body));
            self.step.within_aggregates = outer;
            self.assume_what_all_have_passed();
            Symbol::Number(self.greatest_of(&mut list, counts, term))
        } else {
            let holds = self.under(has_elements.clone(), |builder| builder.is_unremarkable(aggregate));
            self.step.within_aggregates = outer;
            self.assume_what_all_have_passed();
            let always = self.holds_of_all(&mut list, has_elements, holds);
            Symbol::Bool(if aggregate.fold == Fold::All { always } else { always.negated() })
        };
        self.name_sums(&mut list);
        if outer == Dependence::NONE {
            self.step.lists[position] = list;
        } else {
            self.step.lists.push(list);
        }
        value
    }

    fn sum_of(&mut self, list: &mut List, term: Fraction) -> Fraction {
        if self.terms.depends(&term.denominator).touches(list.sample.mark) {
            self.give_up(
                "a sum of unrounded quotients by a list's fields has no model: round each term".into(),
            );
        }
        let mut monomials = Vec::new();
        for (monomial, weight) in term.numerator.summands() {
            let (varying, mut same): (Monomial, Monomial) =
                monomial.iter().partition(|read| self.varies(**read, list.sample.mark));
            same.push(if varying.is_empty() { list.length } else { self.sum_variable(list, varying) });
            monomials.push((same, weight.clone()));
        }
        Fraction { numerator: Polynomial::of_monomials(monomials), ..term }
    }

    fn varies(&self, variable: Var, mark: Dependence) -> bool {
        self.terms.variables[variable.0].depends.touches(mark)
    }

    fn sum_variable(&mut self, list: &mut List, of: Monomial) -> Var {
        if let Some(known) = list.sample.sums.get(&of) {
            return *known;
        }
        let depends =
            of.iter().fold(Dependence::NONE, |all, read| all.with(self.terms.variables[read.0].depends));
        let depends = depends.without(list.sample.mark).with(self.step.within_aggregates);
        let origin = Origin::ListSum { of: of.clone(), list: list.name.clone(), unvisited: false };
        let sum = self.terms.choose(origin, Interval::default(), depends);
        list.sample.sums.insert(of, sum);
        self.nothing_sums_to_zero(&list.length.into(), &sum.into());
        sum
    }

    fn nothing_sums_to_zero(&mut self, count: &Polynomial, sum: &Polynomial) {
        self.terms
            .assume(&Formula::any([self.terms.is_set(count), self.terms.equal(sum, &Polynomial::default())]));
    }

    /// Where the answer is yes it holds of the sample, and where it is no some element shows that.
    fn holds_of_all(&mut self, list: &mut List, has_elements: Formula, holds: Formula) -> Formula {
        let outer = self.step.within_aggregates;
        let witness = self.new_witness(list);
        let fails = self.terms.substitute(&holds, &|variable| witness.get(&variable)).negated();

        let answer = self.input(format!("all of {}", list.name), &Type::Bool, outer);
        let answer = self.terms.is_set(&answer.into());
        self.terms.assume(&Formula::all([answer.clone(), has_elements.clone()]).implies(holds));
        self.terms.assume(&Formula::any([answer.clone(), Formula::all([has_elements, fails])]));
        answer
    }

    /// The sample's term is no greater, nor any earlier witness's, and a new one's is as great, unless none counts.
    fn greatest_of(&mut self, list: &mut List, counts: Formula, term: Fraction) -> Fraction {
        if self.terms.depends(&term.denominator).touches(list.sample.mark) {
            self.give_up(
                "the extreme of unrounded quotients by a list's fields has no model: round each term".into(),
            );
        }
        let (outer, name) = (self.step.within_aggregates, &list.name);
        let greatest = Polynomial::from(self.any_number(format!("max of {name}"), &Number::ONE));
        let some = self.input(format!("any of {name}"), &Type::Bool, outer);
        let some = self.terms.is_set(&some.into());
        self.terms.assume(
            &counts.implies(Formula::all([some.clone(), self.terms.at_most(&term.numerator, &greatest)])),
        );
        list.sample.witnesses.iter().for_each(|earlier| drop(self.say_of_another(&list.sample, earlier)));
        let witness = self.new_witness(list);
        let is_reached = Formula::all([counts, self.terms.at_most(&greatest, &term.numerator)]);
        self.terms
            .assume(&some.implies(self.terms.substitute(&is_reached, &|variable| witness.get(&variable))));
        self.terms.assume(&Formula::any([some, self.terms.equal(&greatest, &Polynomial::default())]));
        Fraction { numerator: greatest, ..term }
    }

    fn new_witness(&mut self, list: &mut List) -> Values {
        let (name, fields) = (format!("one of {}", list.name), &self.contract[list.record].fields);
        let fields = self.field_inputs(&name, fields, self.step.within_aggregates);
        list.sample.witnesses.push(fields.clone());
        self.say_of_another(&list.sample, &fields)
    }

    /// States all that is known of the sample for the element with these fields, and gives that element's values.
    pub(super) fn say_of_another(&mut self, sample: &Sample, fields: &[Var]) -> Values {
        let about_sample =
            |clause: &Clause| variables_of(clause).any(|variable| self.varies(variable, sample.mark));
        let assumed =
            self.terms.facts.iter().filter(|fact| !fact.is_definition && about_sample(&fact.clause));
        let assumed: Vec<Clause> = assumed.map(|fact| fact.clause.clone()).collect();
        self.spend(self.terms.facts.len());

        let mut values: Values =
            sample.fields.iter().zip(fields).map(|(own, other)| (*own, (*other).into())).collect();
        for variable in self.terms.live.clone() {
            if !self.varies(variable, sample.mark) || values.contains_key(&variable) {
                continue;
            }
            let own = self.terms.variables[variable.0].clone();
            if let Origin::Defined(_) = own.origin {
                self.rederive(&[variable], &mut values);
            } else {
                let copy = self.terms.choose_like(own.origin, variable, own.depends.without(sample.mark));
                values.insert(variable, copy.into());
            }
        }
        for clause in assumed {
            let formula = Formula::any(clause.into_iter().map(Formula::Atom));
            self.terms.assume(&self.terms.substitute(&formula, &|variable| values.get(&variable)));
        }
        values
    }

    /// Gives a sum to each monomial of the sample's amounts that some clause holds.
    pub(super) fn name_sums(&mut self, list: &mut List) {
        let is_amount = |variable: &Var| match &self.terms.variables[variable.0].origin {
            Origin::Input { ty, .. } => matches!(ty, Type::Number(_)),
            origin => !matches!(origin, Origin::Identity { .. }),
        };
        let literals = self.terms.facts.iter().flat_map(|fact| &fact.clause);
        let varying = literals.flat_map(|literal| literal.term().monomials()).map(|(monomial, _)| {
            monomial.iter().copied().filter(|read| self.varies(*read, list.sample.mark)).collect::<Monomial>()
        });
        let amounts: BTreeSet<Monomial> =
            varying.filter(|own| !own.is_empty() && own.iter().all(is_amount)).collect();
        self.spend(self.terms.facts.len());
        amounts.into_iter().for_each(|monomial| _ = self.sum_variable(list, monomial));
    }

    /// From here on, so many of the elements of the list at this position have these sums.
    pub(super) fn add_part(&mut self, position: usize, part: ListPart) {
        self.terms.assume(&self.terms.non_negative(part.count.clone()));
        part.sums.values().for_each(|sum| self.nothing_sums_to_zero(&part.count, sum));
        self.step.lists[position].sample.parts.push(part);
    }

    /// The first part of each is the whole list.
    pub(super) fn lists_for_the_kernel(&self) -> Vec<kernel::List> {
        let each = self.step.lists.iter().filter(|list| !list.sample.sums.is_empty()).map(
            |List { length, sample, .. }| {
                let sums = sample.sums.iter().map(|(of, sum)| (of.clone(), (*sum).into())).collect();
                kernel::List {
                    sample: self
                        .terms
                        .live
                        .iter()
                        .copied()
                        .filter(|variable| self.varies(*variable, sample.mark))
                        .collect(),
                    parts: [ListPart { count: (*length).into(), sums }]
                        .into_iter()
                        .chain(sample.parts.clone())
                        .collect(),
                }
            },
        );
        each.collect()
    }

    /// A loop counts down only the sums that exist when it begins. So those that need no more than the
    /// parameters are made first, wherever they stand.
    pub(super) fn anticipate_sums(&mut self, body: &'c Body, parameters: usize) {
        let mut sums = Vec::new();
        let mut expressions: Vec<_> = body.ensures.iter().map(|check| &check.condition).collect();
        body.statements
            .iter()
            .for_each(|each| each.visit(&mut |statement| expressions.extend(statement.expressions())));
        for expression in expressions {
            expression.visit(&mut |part| {
                if let ExprKind::Aggregate(aggregate) = &part.kind
                    && let (Fold::Sum, Collection::List(LocalId(list))) = (aggregate.fold, aggregate.over)
                {
                    let (mut is_known, mut own) = (list < parameters, BTreeSet::from([aggregate.binder]));
                    part.visit(&mut |inner| {
                        if let ExprKind::Expansion(expansion) = &inner.kind {
                            own.extend(expansion.bindings.iter().map(|(local, _)| *local));
                        }
                        if let ExprKind::Local(local) | ExprKind::Field(local, _) | ExprKind::CountList(local) = inner.kind {
                            is_known &= local.0 < parameters || own.contains(&local);
                        }
                        is_known &= !matches!(&inner.kind, ExprKind::Aggregate(other) if other.binder != aggregate.binder);
                    });
                    sums.extend(is_known.then_some(part));
                }
            });
        }
        self.apart_from_faults(|builder| sums.into_iter().for_each(|sum| drop(builder.evaluate(sum))));
    }
}
