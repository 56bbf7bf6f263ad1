//! Polynomials with integer coefficients, in one normal form.

use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::ops::{DivEuclid, Gcd, UnsignedAbs};

/// An integer of any size.
pub type Int = dashu_int::IBig;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

/// Variables that are multiplied together. They ascend, and one that is squared stands twice.
pub type Monomial = Vec<Var>;

/// `a·x + b·y + … + c·x·y + … + constant`. Both lists ascend and no coefficient is zero, so equal polynomials look
/// equal. The products are kept apart because nearly all polynomials have none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polynomial {
    terms: Vec<(Var, Int)>,
    products: Vec<(Monomial, Int)>,
    constant: Int,
}

impl Polynomial {
    /// One without products.
    pub fn new(terms: Vec<(Var, Int)>, constant: Int) -> Self {
        Self { terms, products: Vec::new(), constant }.normalised()
    }

    pub fn number(constant: impl Into<Int>) -> Self {
        Self { constant: constant.into(), ..Self::default() }
    }

    /// The sum of these monomials, of any degree and in any order, each times its weight.
    pub fn of_monomials(monomials: impl IntoIterator<Item = (Monomial, Int)>) -> Self {
        let mut sum = Self::default();
        for (mut monomial, weight) in monomials {
            monomial.sort_unstable();
            match monomial[..] {
                [] => sum.constant += weight,
                [variable] => sum.terms.push((variable, weight)),
                _ => sum.products.push((monomial, weight)),
            }
        }
        sum.normalised()
    }

    /// The sum of each polynomial times its weight.
    pub fn weighted_sum<'a>(parts: impl IntoIterator<Item = (&'a Int, &'a Self)>) -> Self {
        let mut sum = Self::default();
        parts.into_iter().for_each(|(weight, part)| sum.gather(weight, part));
        sum.normalised()
    }

    /// Adds without keeping the normal form.
    fn gather(&mut self, weight: &Int, part: &Self) {
        let weighted = |own: &Int| if weight.is_one() { own.clone() } else { own * weight };
        self.terms.extend(part.terms.iter().map(|(variable, own)| (*variable, weighted(own))));
        self.products.extend(part.products.iter().map(|(monomial, own)| (monomial.clone(), weighted(own))));
        self.constant += weighted(&part.constant);
    }

    fn normalised(mut self) -> Self {
        merge(&mut self.terms);
        merge(&mut self.products);
        self
    }

    /// The monomials of one variable.
    pub fn terms(&self) -> &[(Var, Int)] {
        &self.terms
    }

    /// The monomials of several.
    pub fn products(&self) -> &[(Monomial, Int)] {
        &self.products
    }

    pub fn constant(&self) -> &Int {
        &self.constant
    }

    /// The terms and then the products.
    pub fn monomials(&self) -> impl Iterator<Item = (&[Var], &Int)> + Clone {
        let terms = self.terms.iter().map(|(variable, weight)| (std::slice::from_ref(variable), weight));
        terms.chain(self.products.iter().map(|(monomial, weight)| (&monomial[..], weight)))
    }

    /// The monomials, and then the constant as the monomial of no variable.
    pub fn summands(&self) -> impl Iterator<Item = (&[Var], &Int)> + Clone {
        self.monomials().chain([(&[][..], &self.constant)])
    }

    /// Each variable, once for each place where it stands.
    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.terms.iter().map(|(variable, _)| *variable).chain(self.factors())
    }

    /// The variables that stand in products.
    pub fn factors(&self) -> impl Iterator<Item = Var> {
        self.products.iter().flat_map(|(monomial, _)| monomial).copied()
    }

    /// Of the variable where it stands alone.
    pub fn coefficient(&self, variable: Var) -> Option<&Int> {
        let position = self.terms.binary_search_by_key(&variable, |(known, _)| *known).ok()?;
        Some(&self.terms[position].1)
    }

    /// The value, if it depends on no variable.
    pub fn as_number(&self) -> Option<&Int> {
        (self.terms.is_empty() && self.products.is_empty()).then_some(&self.constant)
    }

    pub fn times(&self, factor: &Int) -> Self {
        Self::weighted_sum([(factor, self)])
    }

    pub fn plus(mut self, constant: impl Into<Int>) -> Self {
        self.constant += constant.into();
        self
    }

    /// The divisor must divide every coefficient. The constant is rounded down.
    pub fn divided_by(mut self, divisor: &Int) -> Self {
        self.terms.iter_mut().for_each(|(_, weight)| *weight /= divisor);
        self.products.iter_mut().for_each(|(_, weight)| *weight /= divisor);
        self.constant = self.constant.div_euclid(divisor);
        self
    }

    /// Replaces, all at once, each variable for which `replacement` has a polynomial, and multiplies out.
    pub fn substitute<'a>(&self, replacement: impl Fn(Var) -> Option<&'a Self>) -> Self {
        let mut sum = Self::number(self.constant.clone());
        for (variable, weight) in &self.terms {
            match replacement(*variable) {
                None => sum.terms.push((*variable, weight.clone())),
                Some(value) => sum.gather(weight, value),
            }
        }
        for (monomial, weight) in &self.products {
            let product = monomial.iter().fold(Self::number(1), |product, factor| {
                &product * replacement(*factor).unwrap_or(&Self::from(*factor))
            });
            sum.gather(weight, &product);
        }
        sum.normalised()
    }

    pub fn evaluate<'a>(&self, value: impl Fn(Var) -> &'a Int) -> Int {
        let mut sum = self.constant.clone();
        self.terms.iter().for_each(|(variable, weight)| sum += weight * value(*variable));
        for (monomial, weight) in &self.products {
            sum += monomial.iter().fold(weight.clone(), |product, factor| product * value(*factor));
        }
        sum
    }

    /// The greatest common divisor of the coefficients, or zero if there are none.
    pub fn common_divisor(&self) -> Int {
        if self.terms.iter().any(|(_, weight)| weight.is_one() || *weight == Int::NEG_ONE) {
            return Int::ONE;
        }
        self.monomials().map(|(_, weight)| weight.unsigned_abs()).reduce(Gcd::gcd).unwrap_or_default().into()
    }
}

/// Sorts by key, adds up the weights of equal keys, and drops the zeros.
fn merge<K: Ord>(parts: &mut Vec<(K, Int)>) {
    parts.sort_by(|a, b| a.0.cmp(&b.0));
    parts.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1 += &later.1;
        }
        same
    });
    parts.retain(|(_, weight)| !weight.is_zero());
}

impl From<Var> for Polynomial {
    fn from(variable: Var) -> Self {
        Self { terms: vec![(variable, Int::ONE)], ..Self::default() }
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
        Polynomial {
            terms: self.terms.iter().map(|(variable, weight)| (*variable, -weight)).collect(),
            products: self.products.iter().map(|(monomial, weight)| (monomial.clone(), -weight)).collect(),
            constant: -&self.constant,
        }
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;
    fn mul(self, other: Self) -> Polynomial {
        let pairs = self.summands().flat_map(|left| other.summands().map(move |right| (left, right)));
        Polynomial::of_monomials(pairs.map(|((a, x), (b, y))| ([a, b].concat(), x * y)))
    }
}
