//! Statements and expressions. Their parts are evaluated in the order in which the source writes them.

use super::position::{ActionId, BranchId, EnumId, FunctionId, KindId, PlaceId, RegisterId, SiteId, Span};
use crate::value::{Number, Value};

/// A position in the `locals` of the enclosing body or promise. Parameters come first, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub usize);

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub span: Span,
    /// For showing its value, so without a range. `None` for a product of units that no type names.
    pub ty: Option<super::types::Type>,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub locals: Vec<Local>,
    pub statements: Vec<Statement>,
    /// Judged in order at the body's end.
    pub ensures: Vec<Check>,
}

/// An `assert` or `ensures`.
#[derive(Clone, Debug)]
pub struct Check {
    pub condition: Expr,
    pub site: SiteId,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// A statement evaluates all its expressions, then makes its own check, and only then changes anything.
/// An owned value is a local that holds its amount.
#[derive(Clone, Debug)]
pub enum StatementKind {
    Require {
        condition: Expr,
        message: Option<String>,
    },
    Assert(Check),
    Let {
        local: LocalId,
        value: Expr,
    },
    /// `site` is present if the variable has a range.
    Set {
        variable: Entry,
        value: Expr,
        site: Option<SiteId>,
    },
    Append {
        value: Expr,
        register: RegisterId,
    },
    Move {
        amount: Expr,
        from: Entry,
        to: Entry,
        site: SiteId,
    },
    Debit {
        amount: Expr,
        from: Entry,
        site: SiteId,
    },
    Credit {
        amount: Expr,
        to: Entry,
        site: SiteId,
    },
    Take {
        local: LocalId,
        amount: Expr,
        from: Entry,
        site: SiteId,
    },
    Split {
        whole: LocalId,
        at: Expr,
        part: LocalId,
        rest: LocalId,
        site: SiteId,
    },
    Give {
        funds: LocalId,
        to: Entry,
    },
    Spend {
        amount: Expr,
        bucket: Entry,
        site: SiteId,
    },
    /// `else if` is an `otherwise` with no branch of its own, which holds one `If`.
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Match {
        subject: Expr,
        arms: Vec<Arm<Block>>,
    },
    For {
        binder: LocalId,
        over: Collection,
        body: Vec<Statement>,
    },
    Do {
        action: ActionId,
        arguments: Vec<Argument>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Absent if the source wrote no block here, or an empty one.
    pub branch: Option<BranchId>,
    pub statements: Vec<Statement>,
}

/// Each variant stands in exactly one arm of a `match`; `_` lists those that earlier arms left.
#[derive(Clone, Debug)]
pub struct Arm<T> {
    pub variants: Vec<usize>,
    pub body: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List(LocalId),
    Enum(EnumId),
    /// Never in a `for` statement.
    Ids(KindId),
}

/// `budget`, or `committed[lot]`.
#[derive(Clone, Debug)]
pub struct Entry {
    pub place: PlaceId,
    pub key: Option<Box<Expr>>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub value: Expr,
    /// Present if the parameter has a range.
    pub site: Option<SiteId>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// Present if the value is a variant, which holds only its position.
    pub of_enum: Option<EnumId>,
}

/// Chains are flat, so that a sum of thousands of pools is no deeper than a sum of two.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Also a `const`, by its value.
    Literal(Value),
    /// Also `amount_of(funds)` and `result`.
    Local(LocalId),
    Field(LocalId, usize),
    Read(Entry),
    Inflow(Entry),
    Outflow(Entry),
    Now,
    Sender,
    /// The expression with today's locals and `now`, on the state in which the body or step began.
    Old(Box<Expr>),
    Negate(Box<Expr>),
    /// `a - b` is `a` plus the negation of `b`.
    Add(Vec<Expr>),
    Multiply(Box<Expr>, Box<Expr>),
    /// `site` is absent if the divisor is a constant, which is then not zero.
    Divide {
        dividend: Box<Expr>,
        divisor: Box<Expr>,
        site: Option<SiteId>,
    },
    Abs(Box<Expr>),
    Min(Vec<Expr>),
    Max(Vec<Expr>),
    Round {
        mode: Rounding,
        value: Box<Expr>,
        step: Number,
    },
    AddMonths(Box<Expr>, i64),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Implies(Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Match {
        subject: Box<Expr>,
        arms: Vec<Arm<Expr>>,
    },
    Member {
        value: Box<Expr>,
        register: RegisterId,
    },
    CountRegister(RegisterId),
    CountList(LocalId),
    Aggregate(Box<Aggregate>),
    Call {
        function: FunctionId,
        arguments: Vec<Argument>,
    },
}

/// `sum`, `all` or `any`. It evaluates `body` for every element that passes `filter`, and never stops early.
#[derive(Clone, Debug)]
pub struct Aggregate {
    pub fold: Fold,
    pub binder: LocalId,
    pub over: Collection,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    All,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// Toward zero.
    Down,
    /// Away from zero.
    Up,
    /// Ties away from zero.
    HalfUp,
    HalfEven,
}

/// Only numbers are ordered; the others compare with `Equal` and `NotEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}
