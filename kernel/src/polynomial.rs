//! Polynomial terms, inequalities and clauses over integer variables.

use std::ops::{Add, Neg, Sub};

use dashu_int::ops::{DivEuclid, Gcd, UnsignedAbs};

/// An integer of any size.
pub type Int = dashu_int::IBig;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

/// `a·x + b·y + … + constant`. The variables ascend and no coefficient is zero, so equal terms look equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polynomial {
    terms: Vec<(Var, Int)>,
    constant: Int,
}

impl Polynomial {
    pub fn new(mut terms: Vec<(Var, Int)>, constant: Int) -> Self {
        terms.sort_by_key(|(variable, _)| *variable);
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += &later.1;
            }
            same
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Self { terms, constant }
    }

    pub fn number(constant: impl Into<Int>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    /// The sum of each term times its weight.
    pub fn weighted_sum<'a>(parts: impl IntoIterator<Item = (&'a Int, &'a Polynomial)>) -> Self {
        let (mut terms, mut constant) = (Vec::new(), Int::ZERO);
        for (weight, part) in parts {
            terms.extend(part.terms.iter().map(|(variable, coefficient)| (*variable, coefficient * weight)));
            constant += &part.constant * weight;
        }
        Self::new(terms, constant)
    }

    pub fn terms(&self) -> &[(Var, Int)] {
        &self.terms
    }

    pub fn constant(&self) -> &Int {
        &self.constant
    }

    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.terms.iter().map(|(variable, _)| *variable)
    }

    pub fn coefficient(&self, variable: Var) -> Option<&Int> {
        let position = self.terms.binary_search_by_key(&variable, |(known, _)| *known).ok()?;
        Some(&self.terms[position].1)
    }

    /// The value, if it depends on no variable.
    pub fn as_number(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn times(&self, factor: &Int) -> Self {
        Self::weighted_sum([(factor, self)])
    }

    pub fn plus(mut self, constant: impl Into<Int>) -> Self {
        self.constant += constant.into();
        self
    }

    /// Replaces, all at once, each variable for which `replacement` has a term.
    pub fn substitute<'a>(&self, replacement: impl Fn(Var) -> Option<&'a Polynomial>) -> Self {
        let (mut terms, mut constant) = (Vec::with_capacity(self.terms.len()), self.constant.clone());
        for (variable, weight) in &self.terms {
            match replacement(*variable) {
                None => terms.push((*variable, weight.clone())),
                Some(term) => {
                    terms
                        .extend(term.terms.iter().map(|(inner, coefficient)| (*inner, coefficient * weight)));
                    constant += &term.constant * weight;
                }
            }
        }
        Self::new(terms, constant)
    }

    pub fn evaluate<'a>(&self, value: impl Fn(Var) -> &'a Int) -> Int {
        let products = self.terms.iter().map(|(variable, coefficient)| coefficient * value(*variable));
        products.fold(self.constant.clone(), |sum, product| sum + product)
    }

    /// The greatest common divisor of the coefficients, or zero if there are none.
    pub fn common_divisor(&self) -> Int {
        let Some(((_, first), rest)) = self.terms.split_first() else { return Int::ZERO };
        rest.iter().fold(first.unsigned_abs(), |divisor, (_, next)| divisor.gcd(next.unsigned_abs())).into()
    }
}

impl From<Var> for Polynomial {
    fn from(variable: Var) -> Self {
        Self { terms: vec![(variable, Int::ONE)], constant: Int::ZERO }
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;
    fn add(self, other: Self) -> Polynomial {
        Polynomial::weighted_sum([(&Int::ONE, self), (&Int::ONE, other)])
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;
    fn sub(self, other: Self) -> Polynomial {
        Polynomial::weighted_sum([(&Int::ONE, self), (&Int::NEG_ONE, other)])
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;
    fn neg(self) -> Polynomial {
        self.times(&Int::NEG_ONE)
    }
}

/// `term >= 0`, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inequality(Polynomial);

impl Inequality {
    /// Divides by the coefficients' common divisor and rounds the constant down. The integer solutions stay
    /// the same: `2x - 1 >= 0` is `x - 1 >= 0`.
    pub fn non_negative(mut term: Polynomial) -> Self {
        let divisor = term.common_divisor();
        if divisor > Int::ONE {
            term.terms.iter_mut().for_each(|(_, coefficient)| *coefficient /= &divisor);
            term.constant = term.constant.div_euclid(divisor);
        }
        Self(term)
    }

    pub fn at_most(left: &Polynomial, right: &Polynomial) -> Self {
        Self::non_negative(right - left)
    }

    pub fn term(&self) -> &Polynomial {
        &self.0
    }

    /// Among integers, `t >= 0` is false exactly where `-t - 1 >= 0`.
    pub fn negated(&self) -> Self {
        Self((-&self.0).plus(-1))
    }

    pub fn substitute<'a>(&self, replacement: impl Fn(Var) -> Option<&'a Polynomial>) -> Self {
        Self::non_negative(self.0.substitute(replacement))
    }

    pub fn holds<'a>(&self, value: impl Fn(Var) -> &'a Int) -> bool {
        self.0.evaluate(value) >= Int::ZERO
    }
}

/// At least one of the inequalities holds. So the empty clause is false.
pub type Clause = Vec<Inequality>;

pub fn variables_of(clause: &Clause) -> impl Iterator<Item = Var> {
    clause.iter().flat_map(|literal| literal.term().variables())
}

/// The clause is false: so is each of its inequalities.
pub fn denial(clause: &Clause) -> Vec<Clause> {
    clause.iter().map(|literal| vec![literal.negated()]).collect()
}
