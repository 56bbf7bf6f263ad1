//! Normal forms, shared by both versions of a contract, so that equal meanings are one and the same [`Form`].

use std::collections::BTreeMap;

use dashu_int::ops::BitTest;
use foldhash::HashMap;
use proof_manifest_dsl::interpret::MOST_BITS;
use proof_manifest_dsl::value::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    Truth(bool),
    Variant(String),
    /// A weighted sum and a constant. A part that can fault stays even if its weight is zero.
    Polynomial(Vec<(Form, Number)>, Number),
    /// `form <= bound`, or `<` if strict. The form's first weight has size 1.
    AtMost {
        form: Form,
        bound: Number,
        is_strict: bool,
    },
    And(Vec<Form>),
    Or(Vec<Form>),
    Implies(Form, Form),
    /// `all` or `any` over a kind of id, or a list: the stronger its body, the stronger it is.
    Quantified(String, Form),
    Other(String, Vec<Form>),
}

#[derive(Default)]
pub struct Forms {
    /// Each with whether evaluating it can fault.
    nodes: Vec<(Node, bool)>,
    known: HashMap<Node, Form>,
}

impl Forms {
    fn intern(&mut self, node: Node, can_fault: bool) -> Form {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push((node.clone(), can_fault));
            Form(self.nodes.len() - 1)
        })
    }

    fn node(&self, term: Form) -> &Node {
        &self.nodes[term.0].0
    }

    pub fn can_fault(&self, term: Form) -> bool {
        self.nodes[term.0].1
    }

    fn any_can_fault(&self, forms: &[Form]) -> bool {
        forms.iter().any(|term| self.can_fault(*term))
    }

    pub fn other(&mut self, name: impl Into<String>, parts: impl Into<Vec<Form>>) -> Form {
        let parts = parts.into();
        let can_fault = self.any_can_fault(&parts);
        self.intern(Node::Other(name.into(), parts), can_fault)
    }

    /// Like [`Forms::other`], where the order of the parts means nothing.
    pub fn unordered(&mut self, name: impl Into<String>, parts: impl Into<Vec<Form>>) -> Form {
        let mut parts = parts.into();
        parts.sort_unstable();
        self.other(name, parts)
    }

    pub fn faulting(&mut self, name: &str, parts: impl Into<Vec<Form>>) -> Form {
        self.intern(Node::Other(name.into(), parts.into()), true)
    }

    pub fn truth(&mut self, truth: bool) -> Form {
        self.intern(Node::Truth(truth), false)
    }

    pub fn variant(&mut self, name: &str) -> Form {
        self.intern(Node::Variant(name.into()), false)
    }

    pub fn number(&mut self, number: Number) -> Form {
        self.intern(Node::Polynomial(Vec::new(), number), false)
    }

    pub fn quantified(&mut self, name: String, body: Form) -> Form {
        self.intern(Node::Quantified(name, body), self.can_fault(body))
    }

    pub fn as_truth(&self, term: Form) -> Option<bool> {
        if let Node::Truth(truth) = self.node(term) { Some(*truth) } else { None }
    }

    pub fn as_variant(&self, term: Form) -> Option<&str> {
        if let Node::Variant(name) = self.node(term) { Some(name) } else { None }
    }

    pub fn as_number(&self, term: Form) -> Option<Number> {
        match self.node(term) {
            Node::Polynomial(parts, constant) if parts.is_empty() => Some(constant.clone()),
            _ => None,
        }
    }

    fn parts_of_sum(&self, weighted: &[(Form, Number)]) -> (Vec<(Form, Number)>, Number) {
        let (mut parts, mut constant) = (BTreeMap::<Form, Number>::new(), Number::ZERO);
        for (term, weight) in weighted {
            match self.node(*term) {
                Node::Polynomial(inner, offset)
                    if is_small(offset) && inner.iter().all(|(_, by)| is_small(by)) =>
                {
                    inner.iter().for_each(|(part, by)| *parts.entry(*part).or_default() += by * weight);
                    constant += offset * weight;
                }
                _ => *parts.entry(*term).or_default() += weight,
            }
        }
        parts.retain(|part, weight| !weight.is_zero() || self.can_fault(*part));
        (parts.into_iter().collect(), constant)
    }

    pub fn sum(&mut self, weighted: &[(Form, Number)]) -> Form {
        let (parts, constant) = self.parts_of_sum(weighted);
        if let [(only, weight)] = &parts[..]
            && weight.is_one()
            && constant.is_zero()
        {
            return *only;
        }
        let can_fault = parts.iter().any(|(part, _)| self.can_fault(*part));
        self.intern(Node::Polynomial(parts, constant), can_fault)
    }

    pub fn product(&mut self, left: Form, right: Form) -> Form {
        match (self.as_number(left).filter(is_small), self.as_number(right).filter(is_small)) {
            (Some(factor), _) => self.sum(&[(right, factor)]),
            (_, Some(factor)) => self.sum(&[(left, factor)]),
            _ => self.unordered("*", [left, right]),
        }
    }

    pub fn at_most(&mut self, left: Form, right: Form, is_strict: bool) -> Form {
        let (parts, constant) = self.parts_of_sum(&[(left, Number::ONE), (right, Number::NEG_ONE)]);
        if parts.is_empty() {
            return self.truth(constant < Number::ZERO || (constant.is_zero() && !is_strict));
        }
        let size = parts.iter().map(|(_, weight)| weight.clone().abs()).find(|size| !size.is_zero());
        let size = size.unwrap_or(Number::ONE);
        let scaled: Vec<_> = parts.into_iter().map(|(part, weight)| (part, weight / &size)).collect();
        let form = self.sum(&scaled);
        self.intern(Node::AtMost { form, bound: -constant / size, is_strict }, self.can_fault(form))
    }

    pub fn not(&mut self, term: Form) -> Form {
        match self.node(term).clone() {
            Node::Truth(truth) => self.truth(!truth),
            Node::AtMost { form, bound, is_strict } => {
                let bound = self.number(bound);
                self.at_most(bound, form, !is_strict)
            }
            Node::Other(name, parts) if name == "not" => parts[0],
            _ => self.other("not", [term]),
        }
    }

    pub fn and(&mut self, parts: Vec<Form>) -> Form {
        self.junction(true, parts)
    }

    pub fn or(&mut self, parts: Vec<Form>) -> Form {
        self.junction(false, parts)
    }

    /// The order of the parts matters only if one can fault.
    fn junction(&mut self, is_and: bool, parts: Vec<Form>) -> Form {
        let mut flat = Vec::new();
        for part in parts {
            match (self.node(part), is_and) {
                (Node::And(inner), true) | (Node::Or(inner), false) => flat.extend(inner),
                (Node::Truth(truth), _) if *truth == is_and => {}
                _ => flat.push(part),
            }
        }
        let can_fault = self.any_can_fault(&flat);
        if !can_fault {
            flat.sort_unstable();
            flat.dedup();
        }
        match flat[..] {
            [] => self.truth(is_and),
            [only] => only,
            _ => self.intern(if is_and { Node::And(flat) } else { Node::Or(flat) }, can_fault),
        }
    }

    pub fn implies(&mut self, premise: Form, conclusion: Form) -> Form {
        match self.as_truth(premise) {
            Some(true) => conclusion,
            Some(false) => self.truth(true),
            None => {
                self.intern(Node::Implies(premise, conclusion), self.any_can_fault(&[premise, conclusion]))
            }
        }
    }

    fn conjuncts(&self, term: Form) -> Vec<Form> {
        match self.node(term) {
            Node::And(parts) => parts.clone(),
            Node::Truth(true) => Vec::new(),
            _ => vec![term],
        }
    }

    /// Whether `strong` has each conjunct of `weak`, or the same form with a tighter constant. There is no search.
    pub fn entails(&self, strong: Form, weak: Form) -> bool {
        self.all_entail(self.conjuncts(strong), weak)
    }

    fn all_entail(&self, strong: Vec<Form>, weak: Form) -> bool {
        let mut tightest = HashMap::<Form, (&Number, bool)>::default();
        let mut under = HashMap::<Result<Form, &str>, Vec<Form>>::default();
        for part in &strong {
            match self.node(*part) {
                Node::AtMost { form, bound, is_strict } => {
                    let own = (bound, !is_strict);
                    tightest.entry(*form).and_modify(|known| *known = own.min(*known)).or_insert(own);
                }
                Node::Implies(premise, body) => under.entry(Ok(*premise)).or_default().push(*body),
                Node::Quantified(name, body) => under.entry(Err(name)).or_default().push(*body),
                _ => {}
            }
        }
        let inside = |context, body| {
            under.get(&context).is_some_and(|own| own.iter().any(|own| self.entails(*own, body)))
        };
        let has: foldhash::HashSet<&Form> = strong.iter().collect();
        self.conjuncts(weak).iter().filter(|part| !has.contains(part)).all(|part| match self.node(*part) {
            Node::AtMost { form, bound, is_strict } => {
                tightest.get(form).is_some_and(|own| *own <= (bound, !is_strict))
            }
            Node::Implies(premise, body) => inside(Ok(*premise), *body),
            Node::Quantified(name, body) => inside(Err(name), *body),
            _ => false,
        })
    }
}

/// Larger numbers are not multiplied out, since a function could square them again and again.
fn is_small(number: &Number) -> bool {
    number.numerator().bit_len().max(number.denominator().bit_len()) <= MOST_BITS / 8
}
