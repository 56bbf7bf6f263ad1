//! Lists of any length, by one *sample* element and sums.
//!
//! An aggregate's body is evaluated once, on the sample. The sample may be any element, so whatever is known of
//! it holds of each: it can be said of another element, and a linear fact can be added up over all of them.
//! From `0 <= l.amount <= 90` follows `0 <= sum(l.amount) <= 90 * count(lines)`.

use proof_manifest_dsl::contract::{Aggregate, Body, Collection, ExprKind, Fold, LocalId, RecordId, Type};
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var, variables_of};

use crate::model::builder::{Builder, List, Sample, Values};
use crate::model::formula::Formula;
use crate::model::fraction::Fraction;
use crate::model::interval::Interval;
use crate::model::symbol::Symbol;
use crate::model::variable::{Dependence, Origin};

impl<'c> Builder<'c> {
    pub(crate) fn new_sample(&mut self, name: &str, record: RecordId) -> Sample {
        let mark = self.run.latest_dependence.unwrap_or(Dependence::FIXED_ID).next().unwrap_or_else(|| {
            self.give_up("too many aggregates over lists stand inside one another".into());
            Dependence::NONE
        });
        self.run.latest_dependence = Some(mark);
        let fields =
            self.field_inputs(name, &self.contract[record].fields, mark.with(self.run.within_aggregates));
        Sample { mark, fields, ..Sample::default() }
    }

    pub(crate) fn aggregate_of_list(&mut self, aggregate: &'c Aggregate, position: usize) -> Symbol {
        let mut list = self.run.lists[position].clone();
        let outer = self.run.within_aggregates;
        // Inside another aggregate, the body may read that one's element too.
        if outer != Dependence::NONE {
            list.sample = self.new_sample(&list.name, list.record);
        }
        let element = self.record_of_inputs(&list.sample.fields, &self.contract[list.record].fields, true);
        self.bind(aggregate.binder, element);
        let has_elements = self.terms.is_set(&list.length.into());

        self.run.within_aggregates = outer.with(list.sample.mark);
        let value = if aggregate.fold == Fold::Sum {
            let term = self.under(has_elements, |builder| builder.summand(aggregate));
            self.run.within_aggregates = outer;
            Symbol::Number(self.sum_of(&mut list, term))
        } else {
            let holds = self.under(has_elements.clone(), |builder| builder.is_unremarkable(aggregate));
            self.run.within_aggregates = outer;
            let always = self.holds_of_all(&list, has_elements, holds);
            Symbol::Bool(if aggregate.fold == Fold::All { always } else { always.negated() })
        };
        self.add_up_facts(&mut list);
        if outer == Dependence::NONE {
            self.run.lists[position] = list;
        }
        value
    }

    fn sum_of(&mut self, list: &mut List, term: Fraction) -> Fraction {
        if self.terms.depends(&term.denominator).touches(list.sample.mark) {
            self.give_up(
                "a sum of unrounded quotients by a list's fields has no model: round each term".into(),
            );
        }
        let (varying, same) = self.parts(&term.numerator, list.sample.mark);
        let sums = varying.into_iter().map(|(variable, weight)| (self.sum_variable(list, variable), weight));
        let sums = Polynomial::new(sums.collect(), Int::ZERO);
        Fraction { numerator: &sums + &self.terms.product(&list.length.into(), &same), ..term }
    }

    /// The part of a term that differs from element to element, and the rest.
    fn parts(&self, term: &Polynomial, mark: Dependence) -> (Vec<(Var, Int)>, Polynomial) {
        let (varying, same) =
            term.terms().iter().cloned().partition(|(variable, _)| self.varies(*variable, mark));
        (varying, Polynomial::new(same, term.constant().clone()))
    }

    fn varies(&self, variable: Var, mark: Dependence) -> bool {
        self.terms.variables[variable.0].depends.touches(mark)
    }

    fn sum_variable(&mut self, list: &mut List, of: Var) -> Var {
        if let Some(known) = list.sample.sums.get(&of) {
            return *known;
        }
        let variable = &self.terms.variables[of.0];
        let depends = variable.depends.without(list.sample.mark).with(self.run.within_aggregates);
        let bounds = variable.bounds.times(&self.terms.bounds(&list.length.into()));
        let bounds =
            if variable.bounds.is_non_negative() { bounds.max(Interval::between(0, 0)) } else { bounds };
        let sum = self.terms.choose(
            Origin::ListSum { of, list: list.name.clone(), unvisited: false },
            bounds,
            depends,
        );
        list.sample.sums.insert(of, sum);
        self.nothing_sums_to_zero(&list.length.into(), &sum.into());
        sum
    }

    fn nothing_sums_to_zero(&mut self, count: &Polynomial, sum: &Polynomial) {
        self.terms
            .assume(&Formula::any([self.terms.is_set(count), self.terms.equal(sum, &Polynomial::default())]));
    }

    /// Where the answer is yes it holds of the sample, and where it is no some element shows that.
    fn holds_of_all(&mut self, list: &List, has_elements: Formula, holds: Formula) -> Formula {
        let (outer, name) = (self.run.within_aggregates, format!("one of {}", list.name));
        let fields = self.field_inputs(&name, &self.contract[list.record].fields, outer);
        let witness = self.say_of_another(&list.sample, &fields);
        let fails = self.terms.substitute(&holds, &|variable| witness.get(&variable)).negated();

        let answer = self.input(format!("all of {}", list.name), &Type::Bool, outer);
        let answer = self.terms.is_set(&answer.into());
        self.terms.assume(&Formula::all([answer.clone(), has_elements.clone()]).implies(holds));
        self.terms.assume(&Formula::any([answer.clone(), Formula::all([has_elements, fails])]));
        answer
    }

    /// States all that is known of the sample for the element with these fields, and gives that element's values.
    pub(crate) fn say_of_another(&mut self, sample: &Sample, fields: &[Var]) -> Values {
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

    /// Adds up, over the whole list, each fact in which one linear inequality speaks of the sample.
    pub(crate) fn add_up_facts(&mut self, list: &mut List) {
        let mark = list.sample.mark;
        let is_amount = |variable: Var| match &self.terms.variables[variable.0].origin {
            Origin::Input { ty, .. } => matches!(ty, Type::Number(_)),
            origin => !matches!(origin, Origin::Identity { .. }),
        };
        let is_summed = |variable: Var| is_amount(variable) || list.sample.sums.contains_key(&variable);
        let mut fresh = Vec::new();
        for fact in &self.terms.facts {
            let (own, others): (Clause, Clause) = fact
                .clause
                .iter()
                .cloned()
                .partition(|literal| self.terms.depends(literal.term()).touches(mark));
            if let [literal] = own.as_slice()
                && literal
                    .term()
                    .variables()
                    .all(|variable| self.varies(variable, mark) && is_summed(variable))
            {
                fresh.push((others, literal.clone()));
            }
        }
        self.spend(self.terms.facts.len() + fresh.len() * list.sample.summable.len() / 16);
        for summable in fresh {
            if !list.sample.summable.contains(&summable) {
                let sums = summable
                    .1
                    .term()
                    .variables()
                    .map(|of| (of, self.sum_variable(list, of).into()))
                    .collect();
                self.add_up(&summable, &list.length.into(), &sums);
                list.sample.summable.push(summable);
            }
        }
    }

    fn add_up(&mut self, (others, each): &(Clause, Inequality), count: &Polynomial, sums: &Values) {
        let constant = each.term().constant();
        let sum =
            &each.term().substitute(|variable| sums.get(&variable)).plus(-constant) + &count.times(constant);
        let others = others.iter().cloned().map(Formula::Atom);
        self.terms.assume(&Formula::any(others.chain([self.terms.non_negative(sum)])));
    }

    /// What holds of the sums over any `count` of the list's elements.
    pub(crate) fn describe_part(&mut self, sample: &Sample, count: &Polynomial, sums: &Values) {
        self.terms.assume(&self.terms.non_negative(count.clone()));
        sums.values().for_each(|sum| self.nothing_sums_to_zero(count, sum));
        sample.summable.iter().for_each(|summable| self.add_up(summable, count, sums));
    }

    /// A loop counts down only the sums that exist when it begins. So those that need no more than the
    /// parameters are made first, wherever they stand.
    pub(crate) fn anticipate_sums(&mut self, body: &'c Body, parameters: usize) {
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
                    let mut is_known = list < parameters;
                    part.visit(&mut |inner| {
                        if let ExprKind::Local(local) | ExprKind::Field(local, _) | ExprKind::CountList(local) = inner.kind {
                            is_known &= local.0 < parameters || local == aggregate.binder;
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
