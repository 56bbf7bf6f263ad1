//! A source as the grammar sees it.

use std::borrow::Cow;

use crate::calendar::Day;
use crate::contract::origin::Traits;
use crate::contract::{Comparison, Period, PromiseKind, Span};

#[derive(Clone, Debug)]
pub struct Name<'a> {
    /// In NFC.
    pub text: Cow<'a, str>,
    pub span: Span,
}

/// A NUMBER, as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Digits<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Date {
    pub day: Day,
    pub span: Span,
}

#[derive(Debug)]
pub struct File<'a> {
    pub name: Name<'a>,
    pub prose: Option<String>,
    /// Of `contract NAME`.
    pub span: Span,
    /// Whether it begins with `library`, and not with `contract`.
    pub is_library: bool,
    pub declarations: Vec<Declaration<'a>>,
}

#[derive(Debug)]
pub struct Declaration<'a> {
    /// For a term or an opening, its keyword.
    pub name: Name<'a>,
    pub prose: Option<String>,
    pub span: Span,
    pub enforced: bool,
    /// Set where a `use` brings it in.
    pub traits: Option<Box<Traits>>,
    pub kind: DeclarationKind<'a>,
}

#[derive(Debug)]
pub enum DeclarationKind<'a> {
    Term {
        first: Date,
        last: Option<Date>,
    },
    Party {
        legal_name: Option<String>,
    },
    Unit {
        decimals: Option<Digits<'a>>,
    },
    Id {
        pattern: Option<(String, Span)>,
    },
    Enum {
        variants: Vec<Name<'a>>,
    },
    Record {
        fields: Vec<Parameter<'a>>,
    },
    Alias(Box<Type<'a>>),
    Const {
        ty: Option<Box<Type<'a>>>,
        value: Expr<'a>,
    },
    Table {
        keys: Vec<Name<'a>>,
        rows: Box<Expr<'a>>,
    },
    Place {
        keys: Vec<Name<'a>>,
        owner: Option<Box<Name<'a>>>,
        kind: Box<PlaceKind<'a>>,
    },
    Register {
        members: Name<'a>,
        capacity: Option<Expr<'a>>,
    },
    Promise {
        kind: PromiseKind,
        condition: Expr<'a>,
    },
    Function {
        parameters: Vec<Parameter<'a>>,
        result: Box<Type<'a>>,
        body: Block<'a>,
    },
    Action {
        parameters: Vec<Parameter<'a>>,
        body: Block<'a>,
    },
    Event {
        parameters: Vec<Parameter<'a>>,
        senders: Vec<Name<'a>>,
        body: Block<'a>,
    },
    /// `needed` is absent for `all`.
    Join {
        needed: Option<Digits<'a>>,
        events: Vec<Name<'a>>,
        body: Block<'a>,
    },
    Schedule {
        due: Box<Due<'a>>,
        body: Block<'a>,
    },
    Calendar(Box<Calendar>),
    Duty(Box<Duty<'a>>),
    Example(Vec<Step<'a>>),
    WayOut(Box<WayOut<'a>>),
    Opening {
        sequence: Digits<'a>,
        body: Block<'a>,
    },
    Linking(Box<Linking<'a>>),
}

/// A declaration that is written out as others before the static checks.
#[derive(Debug)]
pub enum Linking<'a> {
    Clause(Clause<'a>),
    Use(Use<'a>),
    Side(Side),
    Same(Vec<Expr<'a>>),
    Link(Link<'a>),
}

#[derive(Debug)]
pub struct Clause<'a> {
    pub parameters: Vec<ClauseParameter<'a>>,
    pub declarations: Vec<Declaration<'a>>,
    /// With its braces.
    pub body: Span,
}

#[derive(Debug)]
pub struct ClauseParameter<'a> {
    /// What a `use` calls it.
    pub label: Name<'a>,
    pub name: Name<'a>,
    pub takes: Takes<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Takes<'a> {
    Unit,
    Id,
    Party,
    /// A pool, or unless `is_pool` an account.
    Place {
        unit: Name<'a>,
        is_pool: bool,
    },
    Value {
        ty: Type<'a>,
        default: Option<Expr<'a>>,
    },
}

#[derive(Debug)]
pub struct Use<'a> {
    pub clause: Name<'a>,
    pub arguments: Vec<Argument<'a>>,
    pub path: Option<Quoted>,
}

#[derive(Debug)]
pub struct Argument<'a> {
    pub label: Name<'a>,
    pub value: Expr<'a>,
}

#[derive(Debug)]
pub struct Quoted {
    pub text: String,
    pub span: Span,
}

/// `use contract`.
#[derive(Debug)]
pub struct Side {
    pub path: Quoted,
    /// The hash of the manifest that `path` names.
    pub sealed: Option<Quoted>,
}

#[derive(Debug)]
pub struct Link<'a> {
    pub is_only: bool,
    pub source: Name<'a>,
    pub target: Name<'a>,
    pub arguments: Vec<Argument<'a>>,
    pub sender: Option<Name<'a>>,
    pub condition: Option<Expr<'a>>,
}

impl<'a> Declaration<'a> {
    pub fn linking(&self) -> Option<&Linking<'a>> {
        if let DeclarationKind::Linking(linking) = &self.kind { Some(linking) } else { None }
    }

    pub fn clause(&self) -> Option<&Clause<'a>> {
        if let Linking::Clause(clause) = self.linking()? { Some(clause) } else { None }
    }

    pub fn parameters(&self) -> &[Parameter<'a>] {
        use DeclarationKind::*;
        match &self.kind {
            Function { parameters, .. } | Action { parameters, .. } | Event { parameters, .. } => parameters,
            _ => &[],
        }
    }

    pub fn body(&self) -> Option<&Block<'a>> {
        use DeclarationKind::*;
        match &self.kind {
            Function { body, .. }
            | Action { body, .. }
            | Event { body, .. }
            | Join { body, .. }
            | Schedule { body, .. }
            | Opening { body, .. } => Some(body),
            Duty(duty) => Some(&duty.consequence),
            _ => None,
        }
    }
}

impl<'a> Block<'a> {
    /// Its statements, and those inside them.
    pub fn all_statements(&self) -> Vec<&Statement<'a>> {
        let (mut all, mut next) = (Vec::from_iter(&self.statements), 0);
        while let Some(statement) = all.get(next) {
            let blocks = match &statement.kind {
                StatementKind::If { cases, otherwise } => {
                    cases.iter().map(|case| &case.then).chain(otherwise).collect()
                }
                StatementKind::Match { arms, .. } => arms.iter().map(|arm| &arm.body).collect(),
                StatementKind::For { body, .. } => vec![body],
                _ => Vec::new(),
            };
            all.extend(blocks.into_iter().flat_map(|block| &block.statements));
            next += 1;
        }
        all
    }
}

#[derive(Debug)]
pub enum PlaceKind<'a> {
    Account { unit: Name<'a> },
    Pool { unit: Name<'a>, first: Option<Expr<'a>>, capacity: Option<Expr<'a>> },
    Bucket { unit: Name<'a>, capacity: Expr<'a>, refill: Expr<'a>, period: Period },
    Window { unit: Name<'a>, capacity: Expr<'a>, length: Period },
    Variable { ty: Type<'a>, first: Expr<'a> },
}

#[derive(Debug)]
pub enum Due<'a> {
    Every { period: Period, from: Option<Expr<'a>>, month_ends: Option<Span>, until: Option<Expr<'a>> },
    On(Date),
    OnVariable(Name<'a>),
    ForEachId(Each<'a>, Place<'a>),
    Shifted { due: Box<Due<'a>>, shift: Name<'a>, calendar: Name<'a> },
}

/// `for no in Invoice`.
#[derive(Debug)]
pub struct Each<'a> {
    pub binder: Name<'a>,
    pub over: Name<'a>,
}

#[derive(Debug, Default)]
pub struct Calendar {
    /// From Monday on.
    pub is_weekend: [bool; 7],
    pub holidays: Vec<Date>,
    pub first: Option<Date>,
    pub last: Option<Date>,
}

#[derive(Debug)]
pub struct Duty<'a> {
    pub each: Option<Each<'a>>,
    pub after: Option<Name<'a>>,
    pub party: Name<'a>,
    pub event: Name<'a>,
    pub deadline: Expr<'a>,
    pub consequence: Block<'a>,
    /// The names of its two variables.
    pub open: Name<'a>,
    pub lapses: Name<'a>,
}

#[derive(Debug)]
pub struct WayOut<'a> {
    pub each: Option<Each<'a>>,
    pub pool: Expr<'a>,
    pub receiver: Expr<'a>,
    pub condition: Option<Expr<'a>>,
    pub steps: Vec<Step<'a>>,
    /// All that follows its name.
    pub span: Span,
}

/// Of an example or a way out.
#[derive(Debug)]
pub struct Step<'a> {
    pub kind: StepKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StepKind<'a> {
    Line { date: Option<Date>, call: Option<Box<Call<'a>>> },
    Expect(Expr<'a>),
    NoBreach,
    Wait { until: Expr<'a>, during: Option<Expr<'a>> },
}

#[derive(Debug)]
pub struct Call<'a> {
    pub sender: Expr<'a>,
    pub event: Name<'a>,
    pub arguments: Vec<(Name<'a>, Given<'a>)>,
    pub repeat: Option<Digits<'a>>,
    pub condition: Option<Expr<'a>>,
    pub refused: Option<Span>,
}

/// An argument of an event.
#[derive(Debug)]
pub enum Given<'a> {
    Value(Expr<'a>),
    Record(Vec<(Name<'a>, Given<'a>)>, Span),
    List(Vec<Given<'a>>, Span),
}

#[derive(Debug)]
pub struct Parameter<'a> {
    pub name: Name<'a>,
    pub ty: Type<'a>,
}

#[derive(Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind<'a> {
    Named {
        exact: bool,
        name: Name<'a>,
        per: Option<Name<'a>>,
        decimals: Option<Digits<'a>>,
        range: Option<Box<Range<'a>>>,
    },
    List {
        record: Name<'a>,
        max: Option<Digits<'a>>,
    },
}

#[derive(Debug)]
pub struct Range<'a> {
    pub low: Option<Expr<'a>>,
    pub high: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct Block<'a> {
    pub statements: Vec<Statement<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Require { condition: Expr<'a>, message: Option<String> },
    Assert(Expr<'a>),
    Assume(Expr<'a>),
    Ensures(Expr<'a>),
    Return(Expr<'a>),
    Let { name: Name<'a>, value: Expr<'a> },
    Set { variable: Place<'a>, value: Expr<'a> },
    Append { value: Expr<'a>, register: Name<'a> },
    Move { amount: Expr<'a>, from: Place<'a>, to: Place<'a> },
    Debit { amount: Expr<'a>, from: Place<'a> },
    Credit { amount: Expr<'a>, to: Place<'a> },
    Take { name: Name<'a>, amount: Expr<'a>, from: Place<'a> },
    Split { part: Name<'a>, rest: Name<'a>, whole: Name<'a>, at: Box<Expr<'a>> },
    Give { funds: Name<'a>, to: Place<'a> },
    Spend { amount: Expr<'a>, bucket: Place<'a> },
    If { cases: Vec<Case<'a, Block<'a>>>, otherwise: Option<Block<'a>> },
    Match { subject: Expr<'a>, arms: Vec<Arm<'a, Block<'a>>> },
    For { binder: Name<'a>, over: Over<'a>, share: Option<Box<Share<'a>>>, body: Block<'a> },
    Do { action: Name<'a>, arguments: Vec<Expr<'a>> },
    Carry { old: Name<'a>, new: Name<'a> },
    Keep(Name<'a>),
    Drop(Name<'a>),
}

/// An `if`, or an `else if`.
#[derive(Debug)]
pub struct Case<'a, T> {
    pub keyword: Span,
    pub condition: Expr<'a>,
    pub then: T,
}

#[derive(Debug)]
pub enum Over<'a> {
    Named(Name<'a>),
    Range(Box<[Expr<'a>; 2]>),
}

/// `share AMOUNT as PART by WEIGHT`.
#[derive(Debug)]
pub struct Share<'a> {
    pub amount: Expr<'a>,
    pub part: Name<'a>,
    pub weight: Expr<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Row<'a> {
    /// With no variants, if the row is a band.
    pub arm: Arm<'a, Expr<'a>>,
    /// `up to` or `below`.
    pub band: Option<(Comparison, Expr<'a>)>,
}

#[derive(Debug)]
pub struct Arm<'a, T> {
    /// Empty for `_`.
    pub variants: Vec<Name<'a>>,
    pub pattern: Span,
    pub body: T,
}

/// A name, with keys or without.
#[derive(Debug)]
pub struct Place<'a> {
    pub name: Name<'a>,
    pub keys: Vec<Expr<'a>>,
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind<'a> {
    /// Its digits, and its unit.
    Number(&'a str, Option<Name<'a>>),
    Percent(&'a str),
    Price(Box<Price<'a>>),
    Date(Day),
    Bool(bool),
    Place(Place<'a>),
    Parenthesised(Box<Expr<'a>>),
    Negate(Box<Expr<'a>>),
    Not(Box<Expr<'a>>),
    /// Operators of one precedence, each with the operand after it.
    Chain(Box<Expr<'a>>, Vec<(Operator, Expr<'a>)>),
    Implies(Box<Expr<'a>>, Box<Expr<'a>>),
    Compare(Comparison, Box<Expr<'a>>, Box<Expr<'a>>),
    Member {
        value: Box<Expr<'a>>,
        register: Name<'a>,
        negated: bool,
    },
    Among {
        value: Box<Expr<'a>>,
        variants: Vec<Name<'a>>,
        negated: bool,
    },
    If {
        cases: Vec<Case<'a, Expr<'a>>>,
        otherwise: Box<Expr<'a>>,
    },
    Match {
        subject: Box<Expr<'a>>,
        arms: Vec<Arm<'a, Expr<'a>>>,
    },
    Call {
        function: Name<'a>,
        arguments: Vec<Expr<'a>>,
    },
    Aggregate(Box<Aggregate<'a>>),
    /// Only in a declaration.
    Rows(Vec<Row<'a>>),
    /// An id, only in an example.
    Text(String),
}

#[derive(Debug)]
pub struct Price<'a> {
    pub digits: &'a str,
    pub unit: Name<'a>,
    pub per: Name<'a>,
}

#[derive(Debug)]
pub struct Aggregate<'a> {
    pub function: Name<'a>,
    pub body: Expr<'a>,
    pub binder: Name<'a>,
    pub over: Over<'a>,
    pub filter: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Plus,
    Minus,
    /// Also `of`.
    Times,
    Over,
}

impl<'a> Expr<'a> {
    /// If it is a name and no more.
    pub fn name(&self) -> Option<&Name<'a>> {
        match &self.without_parentheses().kind {
            ExprKind::Place(place) if place.keys.is_empty() => Some(&place.name),
            _ => None,
        }
    }

    pub fn without_parentheses(&self) -> &Self {
        match &self.kind {
            ExprKind::Parenthesised(inner) => inner.without_parentheses(),
            _ => self,
        }
    }
}
