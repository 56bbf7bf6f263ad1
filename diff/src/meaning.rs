//! What expressions and bodies mean, with constants and functions expanded and with names in place of positions.

use foldhash::HashMap;
use proof_manifest_dsl::contract::{
    ActionId, Aggregate, Arm, Body, Check, Collection, Comparison, Contract, Entry, Expansion, Expr,
    ExprKind, Fold, FunctionId, Local, LocalId, SiteId, Span, Statement, StatementKind, Type,
};
use proof_manifest_dsl::interpret::round;
use proof_manifest_dsl::value::{Number, Value};

use crate::form::{Form, Forms};
use proof_manifest_ledger::handover::shape;

/// Reads one declaration.
pub struct Normaliser<'a> {
    contract: &'a Contract,
    pub forms: &'a mut Forms,
    locals: &'a [Local],
    bound: HashMap<LocalId, Form>,
    /// How many loops and aggregates enclose what is being read.
    binders: usize,
    is_in_function: bool,
    /// How many locals have had each definition.
    definitions: HashMap<Form, usize>,
    /// The tests of the branches that enclose what is being read.
    path: Vec<Form>,
    /// Each `assert` and `ensures`, under its path.
    pub claims: Vec<(SiteId, Form)>,
    /// Each `do`, with its path as a term.
    pub actions: Vec<(ActionId, Span, Form)>,
    /// Each `require`, under its path.
    pub guards: Vec<Form>,
}

impl<'a> Normaliser<'a> {
    pub fn new(
        contract: &'a Contract,
        forms: &'a mut Forms,
        locals: &'a [Local],
        parameters: Vec<Form>,
    ) -> Self {
        Self {
            contract,
            forms,
            locals,
            bound: (0..).map(LocalId).zip(parameters).collect(),
            binders: 0,
            is_in_function: false,
            definitions: HashMap::default(),
            path: Vec::new(),
            claims: Vec::new(),
            actions: Vec::new(),
            guards: Vec::new(),
        }
    }

    fn each(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Form> {
        expressions.into_iter().map(|each| self.expression(each)).collect()
    }

    fn local(&mut self, local: LocalId) -> Form {
        self.bound.get(&local).copied().unwrap_or_else(|| self.forms.other(format!("local {}", local.0), []))
    }

    fn entry(&mut self, what: &str, entry: &'a Entry) -> Form {
        let (place, key) = (&self.contract[entry.place], self.each(entry.key.as_deref()));
        self.forms.other(format!("{what} {}, {}", place.heading.name, shape(self.contract, place)), key)
    }

    pub fn expression(&mut self, expression: &'a Expr) -> Form {
        use ExprKind::*;
        let contract = self.contract;
        match &expression.kind {
            Literal(Value::Number(number)) => return self.forms.number(number.clone()),
            Literal(Value::Bool(truth)) => return self.forms.truth(*truth),
            Literal(Value::Variant(position)) => {
                return self.forms.variant(&variant_name(contract, expression, *position));
            }
            Literal(value) => return self.forms.other(format!("{value:?}"), []),
            Local(local) => return self.local(*local),
            Read(entry) => return self.entry("read", entry),
            Inflow(entry) => return self.entry("inflow", entry),
            Outflow(entry) => return self.entry("outflow", entry),
            Match { subject, arms } => return self.arms(subject, arms, Self::expression),
            Aggregate(aggregate) => return self.aggregate(aggregate),
            Expansion(expansion) => return self.expansion(expansion),
            _ => {}
        }
        let parts = self.each(expression.parts());
        let constants: Option<Vec<Number>> = parts.iter().map(|part| self.forms.as_number(*part)).collect();
        match (&expression.kind, constants.as_deref()) {
            (Field(local, field), _) => {
                let name = match &self.locals[local.0].ty {
                    Some(Type::Record(record)) => contract[*record].fields[*field].name.clone(),
                    _ => field.to_string(),
                };
                let record = self.local(*local);
                self.forms.other(format!("field {name}"), [record])
            }
            (Now, _) => self.forms.other("now", []),
            (Sender, _) => self.forms.other("sender", []),
            // A function changes nothing, so all is as it was when it began.
            (Old(_), _) if self.is_in_function || constants.is_some() => parts[0],
            (Old(_), _) => self.forms.other("old", parts),
            (Negate(_), _) => self.forms.sum(&[(parts[0], Number::NEG_ONE)]),
            (Add(_), _) => self.total(parts),
            (Multiply(..), _) => self.forms.product(parts[0], parts[1]),
            (Divide { .. }, _) => match self.forms.as_number(parts[1]).filter(|divisor| !divisor.is_zero()) {
                Some(divisor) => {
                    let inverse = self.forms.number(Number::ONE / divisor);
                    self.forms.product(parts[0], inverse)
                }
                None => self.forms.faulting("/", parts),
            },
            (Abs(_), _) => self.forms.other("abs", parts),
            (Min(_), Some(all)) => self.forms.number(all.iter().min().cloned().unwrap_or_default()),
            (Max(_), Some(all)) => self.forms.number(all.iter().max().cloned().unwrap_or_default()),
            (Min(_), None) => self.forms.unordered("min", parts),
            (Max(_), None) => self.forms.unordered("max", parts),
            (Round { mode, step, .. }, Some([number])) => self.forms.number(round(*mode, number, step)),
            (Round { mode, step, .. }, _) => self.forms.other(format!("round {mode:?} {step}"), parts),
            (AddMonths(..), _) => self.forms.other("add_months", parts),
            (MonthOf(_), _) => self.forms.other("month of", parts),
            (Held { register, .. }, _) => {
                self.forms.faulting(&format!("held in {}", contract[*register].heading.name), [])
            }
            (Today(_), _) => self.forms.other("today", []),
            (IsTimed, _) => self.forms.other("is timed", []),
            (Trial(trial), _) => {
                self.forms.other(format!("trial of {}", contract[trial.event].heading.name), parts)
            }
            (Compare(comparison, ..), _) => self.comparison(*comparison, parts[0], parts[1]),
            (Not(_), _) => self.forms.not(parts[0]),
            (And(_), _) => self.forms.and(parts),
            (Or(_), _) => self.forms.or(parts),
            (Implies(..), _) => self.forms.implies(parts[0], parts[1]),
            (If { .. }, _) => self.choice(parts[0], parts[1], parts[2]),
            (Member { register, .. }, _) => {
                self.forms.other(format!("in {}", contract[*register].heading.name), parts)
            }
            (CountRegister(register), _) => {
                self.forms.other(format!("count {}", contract[*register].heading.name), [])
            }
            (CountList(list), _) => {
                let list = self.local(*list);
                self.forms.other("count", [list])
            }
            (Call { function, .. }, _) => self.call(*function, parts).0,
            (
                Literal(_)
                | Local(_)
                | Read(_)
                | Inflow(_)
                | Outflow(_)
                | Match { .. }
                | Aggregate(_)
                | Expansion(_),
                _,
            ) => parts[0],
        }
    }

    /// What it binds stays closed, unless that is a constant or an argument, so that no power is multiplied out.
    fn expansion(&mut self, expansion: &'a Expansion) -> Form {
        let mut checks = Vec::new();
        for (local, written) in &expansion.bindings {
            let value = self.expression(written);
            let is_plain = written.parts().is_empty() || self.forms.as_number(value).is_some();
            let named = if is_plain { value } else { self.forms.other("bound", [value]) };
            self.bound.insert(*local, named);
            checks.extend(self.fits(value, &Type::Bool));
        }
        checks.extend(self.each(expansion.check.iter().map(|check| &check.condition)));
        let value = self.expression(&expansion.value);
        self.provided(checks, value, expansion.ty.as_ref())
    }

    /// The result, which faults unless the checks pass.
    fn provided(&mut self, checks: Vec<Form>, result: Form, ty: Option<&Type>) -> Form {
        let checks = self.forms.and(checks);
        if self.forms.as_truth(checks) == Some(true) {
            return result;
        }
        let checked = self.forms.faulting("checked", [checks]);
        match ty {
            Some(Type::Number(_)) => self.forms.sum(&[(result, Number::ONE), (checked, Number::ZERO)]),
            Some(Type::Bool) if self.forms.as_variant(result).is_none() => {
                self.forms.and(vec![checked, result])
            }
            _ => self.forms.other("provided", [checked, result]),
        }
    }

    fn total(&mut self, parts: Vec<Form>) -> Form {
        self.forms.sum(&parts.into_iter().map(|part| (part, Number::ONE)).collect::<Vec<_>>())
    }

    fn choice(&mut self, test: Form, then: Form, otherwise: Form) -> Form {
        match self.forms.as_truth(test) {
            Some(truth) => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            None => self.forms.other("if", [test, then, otherwise]),
        }
    }

    /// `==` is two bounds, also between values that have no order: all that matters is that it is one form.
    fn comparison(&mut self, comparison: Comparison, left: Form, right: Form) -> Form {
        match comparison {
            Comparison::AtMost => self.forms.at_most(left, right, false),
            Comparison::Less => self.forms.at_most(left, right, true),
            Comparison::AtLeast => self.forms.at_most(right, left, false),
            Comparison::Greater => self.forms.at_most(right, left, true),
            Comparison::Equal if self.forms.as_variant(left).and(self.forms.as_variant(right)).is_some() => {
                self.forms.truth(left == right)
            }
            Comparison::Equal => {
                let bounds =
                    vec![self.forms.at_most(left, right, false), self.forms.at_most(right, left, false)];
                self.forms.and(bounds)
            }
            Comparison::NotEqual => {
                let equal = self.comparison(Comparison::Equal, left, right);
                self.forms.not(equal)
            }
        }
    }

    /// One case for each variant, so that neither the order of the arms nor their grouping shows.
    fn arms<T>(&mut self, subject: &'a Expr, arms: &'a [Arm<T>], read: fn(&mut Self, &'a T) -> Form) -> Form {
        let chosen = self.expression(subject);
        let name_of = |variant: usize| variant_name(self.contract, subject, variant);
        let arms: Vec<(Vec<String>, &T)> =
            arms.iter().map(|arm| (arm.variants.iter().copied().map(name_of).collect(), &arm.body)).collect();
        let is_chosen = |name: &String| Some(name.as_str()) == self.forms.as_variant(chosen);
        if let Some((_, body)) = arms.iter().find(|(names, _)| names.iter().any(is_chosen)) {
            return read(self, body);
        }
        let mut cases = Vec::new();
        for (names, body) in arms {
            let mut variants: Vec<Form> = names.iter().map(|name| self.forms.variant(name)).collect();
            let pattern = self.forms.unordered("one of", variants.clone());
            let test = self.forms.other("is", [chosen, pattern]);
            let body = self.under(test, |reader| read(reader, body));
            cases.extend(variants.drain(..).map(|variant| self.forms.other("case", [variant, body])));
        }
        let cases = self.forms.unordered("cases", cases);
        self.forms.other("match", [chosen, cases])
    }

    fn under<T>(&mut self, test: Form, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(test);
        let result = inside(self);
        self.path.pop();
        result
    }

    fn on_this_path(&mut self, condition: Form) -> Form {
        self.path.iter().rev().fold(condition, |inner, test| self.forms.implies(*test, inner))
    }

    /// Names the elements of a collection by how deeply it is nested.
    fn element_of(&mut self, over: Collection) -> (String, Form) {
        let (name, parts) = match over {
            Collection::List(list) => ("a list".to_owned(), vec![self.local(list)]),
            Collection::Enum(id) => (self.contract[id].variants.join(", "), Vec::new()),
            Collection::Ids(kind) => (self.contract[kind].heading.name.clone(), Vec::new()),
        };
        let element = self.forms.other(format!("element {} of {name}", self.binders), parts);
        (format!("{element:?}"), element)
    }

    fn aggregate(&mut self, aggregate: &'a Aggregate) -> Form {
        let Collection::Enum(id) = aggregate.over else {
            let (name, element) = self.element_of(aggregate.over);
            self.binders += 1;
            let body = self.contribution(aggregate, element);
            self.binders -= 1;
            return self.forms.quantified(format!("{:?} {name}", aggregate.fold), body);
        };
        let mut parts = Vec::new();
        for variant in &self.contract[id].variants {
            let element = self.forms.variant(variant);
            parts.push(self.contribution(aggregate, element));
        }
        match aggregate.fold {
            Fold::Sum => self.total(parts),
            // Unlike `and` and `or`, they evaluate every part.
            _ if parts.iter().any(|part| self.forms.can_fault(*part)) => {
                self.forms.unordered(format!("{:?}", aggregate.fold), parts)
            }
            Fold::All => self.forms.and(parts),
            Fold::Any => self.forms.or(parts),
            Fold::Max => self.forms.unordered("max", parts),
        }
    }

    fn contribution(&mut self, aggregate: &'a Aggregate, element: Form) -> Form {
        self.bound.insert(aggregate.binder, element);
        let body = self.expression(&aggregate.body);
        let Some(filter) = aggregate.filter.as_ref().map(|filter| self.expression(filter)) else {
            return body;
        };
        match aggregate.fold {
            Fold::Sum => {
                let nothing = self.forms.number(Number::ZERO);
                self.choice(filter, body, nothing)
            }
            Fold::All => self.forms.implies(filter, body),
            Fold::Any => self.forms.and(vec![filter, body]),
            Fold::Max => self.forms.other("where", [filter, body]),
        }
    }

    /// The result, which faults unless the function's checks pass, and the function's claims.
    pub fn call(&mut self, function: FunctionId, arguments: Vec<Form>) -> (Form, Vec<(SiteId, Form)>) {
        let function = &self.contract[function];
        let mut callee = Normaliser::new(self.contract, self.forms, &function.body.locals, arguments.clone());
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
        let named = callee.forms.other("result", []);
        callee.bound.insert(function.result, named);
        callee.claims.truncate(callee.claims.len() - function.body.ensures.len());
        function.body.ensures.iter().for_each(|check| _ = callee.claim(check));
        let claims = callee.claims;

        (self.provided(checks, result, Some(&function.result_type)), claims)
    }

    /// What must be true for a value to be computed, and to lie in a type's range.
    fn fits(&mut self, value: Form, ty: &Type) -> Vec<Form> {
        let mut checks =
            Vec::from_iter(self.forms.can_fault(value).then(|| self.forms.other("defined", [value])));
        if let Type::Number(numeric) = ty {
            let [low, high] =
                [&numeric.low, &numeric.high].map(|end| end.clone().map(|end| self.forms.number(end)));
            checks.extend(low.map(|low| self.forms.at_most(low, value, false)));
            checks.extend(high.map(|high| self.forms.at_most(value, high, false)));
        }
        checks
    }

    fn claim(&mut self, check: &'a Check) -> Form {
        let condition = self.expression(&check.condition);
        let claim = self.on_this_path(condition);
        self.claims.push((check.site, claim));
        condition
    }

    pub fn body(&mut self, body: &'a Body) -> Form {
        let statements = self.statements(&body.statements);
        let ensures: Vec<Form> = body.ensures.iter().map(|check| self.claim(check)).collect();
        let ensures = self.forms.unordered("ensures", ensures);
        self.forms.other("body", [statements, ensures])
    }

    /// Among neighbouring guards that cannot fault, order means nothing.
    fn statements(&mut self, statements: &'a [Statement]) -> Form {
        let mut read: Vec<(bool, Form)> = Vec::new();
        for statement in statements {
            let term = self.statement(statement);
            read.push((
                matches!(statement.kind, StatementKind::Require { .. }) && !self.forms.can_fault(term),
                term,
            ));
        }
        read.chunk_by_mut(|one, next| one.0 && next.0).for_each(<[_]>::sort_unstable);
        self.forms.other("block", read.into_iter().map(|(_, term)| term).collect::<Vec<_>>())
    }

    /// A local is named by its definition, so that renaming it changes nothing.
    fn define(&mut self, local: LocalId, what: &str, parts: Vec<Form>) -> Form {
        let (mut context, what) = (self.path.clone(), format!("let {what}"));
        context.extend(parts);
        let definition = self.forms.other(what, context);
        let earlier = self.definitions.entry(definition).and_modify(|count| *count += 1).or_default();
        let name = self.forms.other(format!("local {definition:?} {earlier}"), []);
        self.bound.insert(local, name);
        definition
    }

    fn statement(&mut self, statement: &'a Statement) -> Form {
        use StatementKind::*;
        let (what, mut parts) = match &statement.kind {
            Require { condition, message } => {
                let condition = self.expression(condition);
                let guard = self.on_this_path(condition);
                self.guards.push(guard);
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
            Clear(register) => (format!("clear {}", self.contract[*register].heading.name), Vec::new()),
            Move { amount, .. } => ("move".into(), self.each([amount])),
            Debit { amount, .. } => ("debit".into(), self.each([amount])),
            Credit { amount, .. } => ("credit".into(), self.each([amount])),
            Spend { amount, .. } => ("spend".into(), self.each([amount])),
            Give { funds, .. } => ("give".into(), vec![self.local(*funds)]),
            If { condition, then, otherwise } => {
                let test = self.expression(condition);
                let denial = self.forms.not(test);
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
                self.actions.push((*action, statement.span, self.forms.other("path", self.path.clone())));
                (format!("do {}", self.contract[*action].heading.name), self.each(statement.expressions()))
            }
        };
        parts.extend(statement.written().map(|entry| self.entry("write", entry)));
        self.forms.other(what, parts)
    }
}

/// A flat chain of `else if` chooses among variants of no enum.
fn variant_name(contract: &Contract, of: &Expr, position: usize) -> String {
    of.of_enum.map_or_else(|| position.to_string(), |id| contract[id].variants[position].clone())
}
