//! Values for all the variables of a rule, and how they look to other ids than the fixed one.

use proof_manifest_kernel::{Clause, Int, Model, Polynomial, Rule, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Point(pub Vec<Int>);

/// Whether the clause reads so many variables that their bounds are best taken all at once. Solutions would break
/// them one by one.
pub fn is_wide(clause: &Clause) -> bool {
    let reads = |term: &Polynomial| term.terms().len() + term.factors().count();
    clause.iter().map(|literal| reads(literal.term())).sum::<usize>() > 24
}

/// As [`Polynomial::evaluate`], but quick where all fits in machine words.
pub fn value_of<'a>(term: &Polynomial, value: impl Fn(Var) -> &'a Int) -> Int {
    in_words(term, &value).map_or_else(|| term.evaluate(&value), Int::from)
}

fn in_words<'a>(term: &Polynomial, value: impl Fn(Var) -> &'a Int) -> Option<i64> {
    let word = |number: &Int| i64::try_from(number).ok();
    let mut sum = word(term.constant()).filter(|_| term.products().is_empty())?;
    for (variable, weight) in term.terms() {
        sum = sum.checked_add(word(weight)?.checked_mul(word(value(*variable))?)?)?;
    }
    Some(sum)
}

impl Point {
    pub fn value(&self, term: &Polynomial) -> Int {
        value_of(term, |variable| &self.0[variable.0])
    }

    pub fn satisfies(&self, clause: &Clause) -> bool {
        clause.iter().any(|literal| {
            in_words(literal.term(), |variable| &self.0[variable.0])
                .map_or_else(|| literal.holds(|variable| &self.0[variable.0]), |value| value >= 0)
        })
    }

    pub fn after(&self, rule: &Rule) -> Self {
        let mut after = self.clone();
        rule.changes.iter().for_each(|(variable, change)| after.0[variable.0] += self.value(change));
        after
    }

    /// The same moment, had this received id been the fixed one.
    pub fn for_received_id(&self, rule: &Rule, received_id: usize) -> Self {
        let mut view = self.clone();
        rule.received_ids[received_id]
            .entries
            .iter()
            .for_each(|(entry, own)| view.0[entry.0] = self.value(own));
        view
    }

    /// The received ids that differ from the fixed id and from each other.
    pub fn distinct_received_ids(&self, rule: &Rule) -> Vec<usize> {
        let holds = |claim: &proof_manifest_kernel::Inequality| self.value(claim.term()) >= Int::ZERO;
        let is_distinct = |received_id: &usize| {
            !holds(&rule.received_ids[*received_id].is_fixed)
                && !rule.received_ids[*received_id].is_same.values().any(holds)
        };
        (0..rule.received_ids.len()).filter(is_distinct).collect()
    }

    /// Each entry that has a total, as if one id held all that is neither fixed nor received.
    pub fn for_the_rest(&self, model: &Model, rule: &Rule) -> Self {
        let (mut view, received_ids) = (self.clone(), self.distinct_received_ids(rule));
        let in_loop = rule.from.iter().flat_map(|head| &model.loops[*head].entries);
        for (variable, entry) in model.entries.iter().chain(in_loop) {
            let Some(total) = &entry.total else { continue };
            let received = received_ids
                .iter()
                .filter_map(|received_id| rule.received_ids[*received_id].entries.get(variable));
            let held = received.map(|own| self.value(own)).chain([self.0[variable.0].clone()]);
            let rest = held.fold(self.0[total.variable.0].clone(), |rest, own| rest - own + &total.first);
            view.0[variable.0] = rest + &total.first;
        }
        view
    }
}

/// A loop's head, or `None` for everywhere.
pub type Location = Option<usize>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_big_numbers_give_one_value_at_the_edges() {
        let ends = [i64::MIN, -3, 0, 1, i64::MAX].map(Int::from);
        for (a, b) in ends.iter().flat_map(|a| ends.iter().map(move |b| (a, b))) {
            let term = Polynomial::new(vec![(Var(0), a.clone()), (Var(1), Int::ONE)], b.clone());
            assert_eq!(Point(vec![b.clone(), a * 2]).value(&term), a * b + a * 2 + b);
        }
    }
}
