//! Statements and expressions. Their parts are evaluated in the order in which the source writes them.

use super::position::{
    ActionId, BranchId, EnumId, EventId, FunctionId, KindId, PlaceId, RegisterId, SiteId, Span,
};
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
    /// Empties a register that [holds one id](super::Register::holds_one).
    Clear(RegisterId),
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
        /// Numbers that the body binds again for the next round to read, each with its step. Only a share has any.
        carried: Vec<(LocalId, Number)>,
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
    /// A date, and a whole number of months.
    AddMonths(Box<Expr>, Box<Expr>),
    /// The months from January 1970 to that of a date.
    MonthOf(Box<Expr>),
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
    Expansion(Box<Expansion>),
    /// The id in a register that [holds one](super::Register::holds_one). An empty one is a fault.
    Held {
        register: RegisterId,
        site: SiteId,
    },
    /// An id that stands for today, under which a rolling bucket keeps what is spent.
    Today(KindId),
    Trial(Box<Trial>),
    /// In a promise with `old`: whether the step was a timed one.
    IsTimed,
}

/// What is written out in core forms, such as a date function. It binds, then checks, and then has its value.
#[derive(Clone, Debug)]
pub struct Expansion {
    /// In order. A local may be bound more than once.
    pub bindings: Vec<(LocalId, Expr)>,
    pub check: Option<Check>,
    pub value: Expr,
    /// As for a [`Local`].
    pub ty: Option<super::types::Type>,
}

/// Whether the body of an event and its joins would now run to their end, and leave `then` true. It changes nothing.
#[derive(Clone, Debug)]
pub struct Trial {
    pub event: EventId,
    pub sender: Expr,
    pub arguments: Vec<Expr>,
    /// Its `old` is the state before the event.
    pub then: Expr,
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
    /// Over a list only. It is 0 if no element passes.
    Max,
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
    /// To the step at or below.
    Floor,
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
