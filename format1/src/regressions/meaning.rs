//! What expressions and bodies mean, with constants and functions expanded and with names in place of positions.

use foldhash::HashMap;
use proof_manifest_dsl::contract::{
    ActionId, Aggregate, Arm, Body, Check, Collection, Comparison, Contract, Entry, Expr, ExprKind, Fold,
    FunctionId, Local, LocalId, SiteId, Span, Statement, StatementKind, Type,
};
use proof_manifest_dsl::interpret::round;
use proof_manifest_dsl::value::{Number, Value};

use super::term::{Term, Terms};
use crate::opening::shape;

/// Reads one declaration.
pub struct Reader<'a> {
    contract: &'a Contract,
    pub terms: &'a mut Terms,
    locals: &'a [Local],
    bound: HashMap<LocalId, Term>,
    /// How many loops and aggregates enclose what is being read.
    binders: usize,
    is_in_function: bool,
    /// How many locals have had each definition.
    definitions: HashMap<Term, usize>,
    /// The tests of the branches that enclose what is being read.
    path: Vec<Term>,
    /// Each `assert` and `ensures`, under its path.
    pub claims: Vec<(SiteId, Term)>,
    /// Each `do`, with its path as a term.
    pub actions: Vec<(ActionId, Span, Term)>,
}

impl<'a> Reader<'a> {
    pub fn new(
        contract: &'a Contract,
        terms: &'a mut Terms,
        locals: &'a [Local],
        parameters: Vec<Term>,
    ) -> Self {
        Self {
            contract,
            terms,
            locals,
            bound: (0..).map(LocalId).zip(parameters).collect(),
            binders: 0,
            is_in_function: false,
            definitions: HashMap::default(),
            path: Vec::new(),
            claims: Vec::new(),
            actions: Vec::new(),
        }
    }

    fn each(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Term> {
        expressions.into_iter().map(|each| self.expression(each)).collect()
    }

    fn local(&mut self, local: LocalId) -> Term {
        self.bound.get(&local).copied().unwrap_or_else(|| self.terms.other(format!("local {}", local.0), []))
    }

    fn entry(&mut self, what: &str, entry: &'a Entry) -> Term {
        let (place, key) = (&self.contract[entry.place], self.each(entry.key.as_deref()));
        self.terms.other(format!("{what} {}, {}", place.heading.name, shape(self.contract, place)), key)
    }

    pub fn expression(&mut self, expression: &'a Expr) -> Term {
        use ExprKind::*;
        let contract = self.contract;
        match &expression.kind {
            Literal(Value::Number(number)) => return self.terms.number(number.clone()),
            Literal(Value::Bool(truth)) => return self.terms.truth(*truth),
            Literal(Value::Variant(position)) => {
                return self.terms.variant(variant_name(contract, expression, *position));
            }
            Literal(value) => return self.terms.other(format!("{value:?}"), []),
            Local(local) => return self.local(*local),
            Read(entry) => return self.entry("read", entry),
            Inflow(entry) => return self.entry("inflow", entry),
            Outflow(entry) => return self.entry("outflow", entry),
            Match { subject, arms } => return self.arms(subject, arms, Self::expression),
            Aggregate(aggregate) => return self.aggregate(aggregate),
            _ => {}
        }
        let parts = self.each(expression.parts());
        let constants: Option<Vec<Number>> = parts.iter().map(|part| self.terms.as_number(*part)).collect();
        match (&expression.kind, constants.as_deref()) {
            (Field(local, field), _) => {
                let name = match &self.locals[local.0].ty {
                    Some(Type::Record(record)) => contract[*record].fields[*field].name.clone(),
                    _ => field.to_string(),
                };
                let record = self.local(*local);
                self.terms.other(format!("field {name}"), [record])
            }
            (Now, _) => self.terms.other("now", []),
            (Sender, _) => self.terms.other("sender", []),
            // A function changes nothing, so all is as it was when it began.
            (Old(_), _) if self.is_in_function || constants.is_some() => parts[0],
            (Old(_), _) => self.terms.other("old", parts),
            (Negate(_), _) => self.terms.sum(&[(parts[0], Number::NEG_ONE)]),
            (Add(_), _) => self.total(parts),
            (Multiply(..), _) => self.terms.product(parts[0], parts[1]),
            (Divide { .. }, _) => match self.terms.as_number(parts[1]).filter(|divisor| !divisor.is_zero()) {
                Some(divisor) => {
                    let inverse = self.terms.number(Number::ONE / divisor);
                    self.terms.product(parts[0], inverse)
                }
                None => self.terms.faulting("/", parts),
            },
            (Abs(_), _) => self.terms.other("abs", parts),
            (Min(_), Some(all)) => self.terms.number(all.iter().min().cloned().unwrap_or_default()),
            (Max(_), Some(all)) => self.terms.number(all.iter().max().cloned().unwrap_or_default()),
            (Min(_), None) => self.terms.unordered("min", parts),
            (Max(_), None) => self.terms.unordered("max", parts),
            (Round { mode, step, .. }, Some([number])) => self.terms.number(round(*mode, number, step)),
            (Round { mode, step, .. }, _) => self.terms.other(format!("round {mode:?} {step}"), parts),
            (AddMonths(..), _) => self.terms.other("add_months", parts),
            (Compare(comparison, ..), _) => self.comparison(*comparison, parts[0], parts[1]),
            (Not(_), _) => self.terms.not(parts[0]),
            (And(_), _) => self.terms.and(parts),
            (Or(_), _) => self.terms.or(parts),
            (Implies(..), _) => self.terms.implies(parts[0], parts[1]),
            (If { .. }, _) => self.choice(parts[0], parts[1], parts[2]),
            (Member { register, .. }, _) => {
                self.terms.other(format!("in {}", contract[*register].heading.name), parts)
            }
            (CountRegister(register), _) => {
                self.terms.other(format!("count {}", contract[*register].heading.name), [])
            }
            (CountList(list), _) => {
                let list = self.local(*list);
                self.terms.other("count", [list])
            }
            (Call { function, .. }, _) => self.call(*function, parts).0,
            _ => self.terms.other("unknown to format 1", parts),
        }
    }

    fn total(&mut self, parts: Vec<Term>) -> Term {
        self.terms.sum(&parts.into_iter().map(|part| (part, Number::ONE)).collect::<Vec<_>>())
    }

    fn choice(&mut self, test: Term, then: Term, otherwise: Term) -> Term {
        match self.terms.as_truth(test) {
            Some(truth) => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            None => self.terms.other("if", [test, then, otherwise]),
        }
    }

    /// `==` is two bounds, also between values that have no order: all that matters is that it is one form.
    fn comparison(&mut self, comparison: Comparison, left: Term, right: Term) -> Term {
        match comparison {
            Comparison::AtMost => self.terms.at_most(left, right, false),
            Comparison::Less => self.terms.at_most(left, right, true),
            Comparison::AtLeast => self.terms.at_most(right, left, false),
            Comparison::Greater => self.terms.at_most(right, left, true),
            Comparison::Equal if self.terms.as_variant(left).and(self.terms.as_variant(right)).is_some() => {
                self.terms.truth(left == right)
            }
            Comparison::Equal => {
                let bounds =
                    vec![self.terms.at_most(left, right, false), self.terms.at_most(right, left, false)];
                self.terms.and(bounds)
            }
            Comparison::NotEqual => {
                let equal = self.comparison(Comparison::Equal, left, right);
                self.terms.not(equal)
            }
        }
    }

    /// One case for each variant, so that neither the order of the arms nor their grouping shows.
    fn arms<T>(&mut self, subject: &'a Expr, arms: &'a [Arm<T>], read: fn(&mut Self, &'a T) -> Term) -> Term {
        let chosen = self.expression(subject);
        let name_of = |variant: usize| variant_name(self.contract, subject, variant).to_owned();
        let arms: Vec<(Vec<String>, &T)> =
            arms.iter().map(|arm| (arm.variants.iter().copied().map(name_of).collect(), &arm.body)).collect();
        let is_chosen = |name: &String| Some(name.as_str()) == self.terms.as_variant(chosen);
        if let Some((_, body)) = arms.iter().find(|(names, _)| names.iter().any(is_chosen)) {
            return read(self, body);
        }
        let mut cases = Vec::new();
        for (names, body) in arms {
            let mut variants: Vec<Term> = names.iter().map(|name| self.terms.variant(name)).collect();
            let pattern = self.terms.unordered("one of", variants.clone());
            let test = self.terms.other("is", [chosen, pattern]);
            let body = self.under(test, |reader| read(reader, body));
            cases.extend(variants.drain(..).map(|variant| self.terms.other("case", [variant, body])));
        }
        let cases = self.terms.unordered("cases", cases);
        self.terms.other("match", [chosen, cases])
    }

    fn under<T>(&mut self, test: Term, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(test);
        let result = inside(self);
        self.path.pop();
        result
    }

    fn on_this_path(&mut self, condition: Term) -> Term {
        self.path.iter().rev().fold(condition, |inner, test| self.terms.implies(*test, inner))
    }

    /// Names the elements of a collection by how deeply it is nested.
    fn element_of(&mut self, over: Collection) -> (String, Term) {
        let (name, parts) = match over {
            Collection::List(list) => ("a list".to_owned(), vec![self.local(list)]),
            Collection::Enum(id) => (self.contract[id].variants.join(", "), Vec::new()),
            Collection::Ids(kind) => (self.contract[kind].heading.name.clone(), Vec::new()),
        };
        let element = self.terms.other(format!("element {} of {name}", self.binders), parts);
        (format!("{element:?}"), element)
    }

    fn aggregate(&mut self, aggregate: &'a Aggregate) -> Term {
        let Collection::Enum(id) = aggregate.over else {
            let (name, element) = self.element_of(aggregate.over);
            self.binders += 1;
            let body = self.contribution(aggregate, element);
            self.binders -= 1;
            return self.terms.quantified(format!("{:?} {name}", aggregate.fold), body);
        };
        let mut parts = Vec::new();
        for variant in &self.contract[id].variants {
            let element = self.terms.variant(variant);
            parts.push(self.contribution(aggregate, element));
        }
        match aggregate.fold {
            Fold::Sum => self.total(parts),
            // Unlike `and` and `or`, they evaluate every part.
            _ if parts.iter().any(|part| self.terms.can_fault(*part)) => {
                self.terms.unordered(format!("{:?}", aggregate.fold), parts)
            }
            Fold::All => self.terms.and(parts),
            Fold::Any | Fold::Max => self.terms.or(parts),
        }
    }

    fn contribution(&mut self, aggregate: &'a Aggregate, element: Term) -> Term {
        self.bound.insert(aggregate.binder, element);
        let body = self.expression(&aggregate.body);
        let Some(filter) = aggregate.filter.as_ref().map(|filter| self.expression(filter)) else {
            return body;
        };
        match aggregate.fold {
            Fold::Sum => {
                let nothing = self.terms.number(Number::ZERO);
                self.choice(filter, body, nothing)
            }
            Fold::All => self.terms.implies(filter, body),
            Fold::Any | Fold::Max => self.terms.and(vec![filter, body]),
        }
    }

    /// The result, which faults unless the function's checks pass, and the function's claims.
    pub fn call(&mut self, function: FunctionId, arguments: Vec<Term>) -> (Term, Vec<(SiteId, Term)>) {
        let function = &self.contract[function];
        let mut callee = Reader::new(self.contract, self.terms, &function.body.locals, arguments.clone());
        (callee.binders, callee.is_in_function) = (self.binders, true);
        let mut checks = Vec::new();
        for (argument, parameter) in arguments.into_iter().zip(&function.parameters) {
            checks.extend(callee.fits(argument, &parameter.ty));
        }
        for statement in &function.body.statements {
            match &statement.kind {
                StatementKind::Let { local, value } => {
                    let value = callee.expression(value);
                    callee.bound.insert(*local, value);
                    checks.extend(callee.fits(value, &Type::Bool));
                }
                StatementKind::Assert(check) => checks.push(callee.claim(check)),
                _ => {}
            }
        }
        let result = callee.expression(&function.returns);
        callee.bound.insert(function.result, result);
        checks.extend(callee.fits(result, &function.result_type));
        checks.extend(function.body.ensures.iter().map(|check| callee.claim(check)));
        // A claim about `result` is the same claim whatever the function returns.
        let named = callee.terms.other("result", []);
        callee.bound.insert(function.result, named);
        callee.claims.truncate(callee.claims.len() - function.body.ensures.len());
        function.body.ensures.iter().for_each(|check| _ = callee.claim(check));
        let claims = callee.claims;

        let checks = self.terms.and(checks);
        if self.terms.as_truth(checks) == Some(true) {
            return (result, claims);
        }
        let checked = self.terms.faulting("checked", [checks]);
        let result = match function.result_type {
            Type::Number(_) => self.terms.sum(&[(result, Number::ONE), (checked, Number::ZERO)]),
            Type::Bool => self.terms.and(vec![checked, result]),
            _ => self.terms.other("provided", [checked, result]),
        };
        (result, claims)
    }

    /// What must be true for a value to be computed, and to lie in a type's range.
    fn fits(&mut self, value: Term, ty: &Type) -> Vec<Term> {
        let mut checks =
            Vec::from_iter(self.terms.can_fault(value).then(|| self.terms.other("defined", [value])));
        if let Type::Number(numeric) = ty {
            let [low, high] =
                [&numeric.low, &numeric.high].map(|end| end.clone().map(|end| self.terms.number(end)));
            checks.extend(low.map(|low| self.terms.at_most(low, value, false)));
            checks.extend(high.map(|high| self.terms.at_most(value, high, false)));
        }
        checks
    }

    fn claim(&mut self, check: &'a Check) -> Term {
        let condition = self.expression(&check.condition);
        let claim = self.on_this_path(condition);
        self.claims.push((check.site, claim));
        condition
    }

    pub fn body(&mut self, body: &'a Body) -> Term {
        let statements = self.statements(&body.statements);
        let ensures: Vec<Term> = body.ensures.iter().map(|check| self.claim(check)).collect();
        let ensures = self.terms.unordered("ensures", ensures);
        self.terms.other("body", [statements, ensures])
    }

    /// Among neighbouring guards that cannot fault, order means nothing.
    fn statements(&mut self, statements: &'a [Statement]) -> Term {
        let mut read: Vec<(bool, Term)> = Vec::new();
        for statement in statements {
            let term = self.statement(statement);
            read.push((
                matches!(statement.kind, StatementKind::Require { .. }) && !self.terms.can_fault(term),
                term,
            ));
        }
        read.chunk_by_mut(|one, next| one.0 && next.0).for_each(<[_]>::sort_unstable);
        self.terms.other("block", read.into_iter().map(|(_, term)| term).collect::<Vec<_>>())
    }

    /// A local is named by its definition, so that renaming it changes nothing.
    fn define(&mut self, local: LocalId, what: &str, parts: Vec<Term>) -> Term {
        let (mut context, what) = (self.path.clone(), format!("let {what}"));
        context.extend(parts);
        let definition = self.terms.other(what, context);
        let earlier = self.definitions.entry(definition).and_modify(|count| *count += 1).or_default();
        let name = self.terms.other(format!("local {definition:?} {earlier}"), []);
        self.bound.insert(local, name);
        definition
    }

    fn statement(&mut self, statement: &'a Statement) -> Term {
        use StatementKind::*;
        let (what, mut parts) = match &statement.kind {
            Require { condition, message } => {
                let condition = self.expression(condition);
                (format!("require {message:?}"), vec![condition])
            }
            Assert(check) => ("assert".into(), vec![self.claim(check)]),
            Let { local, value } => {
                let parts = self.each([value]);
                return self.define(*local, "value", parts);
            }
            Take { local, amount, from, .. } => {
                let parts = vec![self.expression(amount), self.entry("write", from)];
                return self.define(*local, "take", parts);
            }
            Split { whole, at, part, rest, .. } => {
                let parts = vec![self.local(*whole), self.expression(at)];
                self.define(*rest, "rest", parts.clone());
                return self.define(*part, "part", parts);
            }
            Set { value, .. } => ("set".into(), self.each([value])),
            Append { value, register } => {
                (format!("append {}", self.contract[*register].heading.name), self.each([value]))
            }
            Clear(_) => ("unknown to format 1".into(), Vec::new()),
            Move { amount, .. } => ("move".into(), self.each([amount])),
            Debit { amount, .. } => ("debit".into(), self.each([amount])),
            Credit { amount, .. } => ("credit".into(), self.each([amount])),
            Spend { amount, .. } => ("spend".into(), self.each([amount])),
            Give { funds, .. } => ("give".into(), vec![self.local(*funds)]),
            If { condition, then, otherwise } => {
                let test = self.expression(condition);
                let denial = self.terms.not(test);
                let then = self.under(test, |reader| reader.statements(&then.statements));
                (
                    "if".into(),
                    vec![test, then, self.under(denial, |reader| reader.statements(&otherwise.statements))],
                )
            }
            Match { subject, arms } => {
                return self.arms(subject, arms, |reader, block| reader.statements(&block.statements));
            }
            For { binder, over, body, .. } => {
                let (_, element) = self.element_of(*over);
                self.bound.insert(*binder, element);
                self.binders += 1;
                let body = self.under(element, |reader| reader.statements(body));
                self.binders -= 1;
                ("for".into(), vec![element, body])
            }
            Do { action, .. } => {
                self.actions.push((*action, statement.span, self.terms.other("path", self.path.clone())));
                (format!("do {}", self.contract[*action].heading.name), self.each(statement.expressions()))
            }
        };
        parts.extend(statement.written().map(|entry| self.entry("write", entry)));
        self.terms.other(what, parts)
    }
}

fn variant_name<'c>(contract: &'c Contract, of: &Expr, position: usize) -> &'c str {
    of.of_enum.map_or("", |id| &contract[id].variants[position])
}
