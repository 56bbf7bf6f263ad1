//! What is known inside one body: its locals, its effects and what it owns.

use foldhash::HashMap;

use super::ty::{Grain, Ty, Typed};
use crate::contract::{Arm, Body, Comparison, Expr, Field, Local, LocalId, Owner, SiteId, Span, Type};
use crate::value::{Number, Value};

#[derive(Default)]
pub struct Frame<'a> {
    /// `None` in a declaration that holds only constants.
    pub owner: Option<Owner>,
    pub declaration: Span,
    /// If a `use` brings the declaration in.
    pub traits: Option<&'a crate::contract::origin::Traits>,
    pub locals: Vec<Local>,
    pub bindings: HashMap<&'a str, Binding>,
    /// The bound names, innermost last.
    pub scope: Vec<&'a str>,
    pub ownership: OwnedValues,
    pub effects: Effects,
    pub allows_old: bool,
    /// The one place where `all` or `any` may range over a kind of id.
    pub whole_promise: Option<Span>,
    pub depth: usize,
    /// The terms checked so far, as they are written.
    pub written: usize,
    pub is_example: bool,
    /// What is known of the whole numbers that locals hold.
    pub bounds: HashMap<LocalId, Bounds>,
    /// For each entry with two keys that is not spread yet, the key that chooses its part.
    pub choosers: Vec<Expr>,
}

/// The least and the most.
pub type Bounds = (Option<Number>, Option<Number>);

#[derive(Clone)]
pub struct Binding {
    pub local: LocalId,
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    Value(Ty),
    Constant(Value, Ty),
    /// A position in the frame's [`OwnedValues`].
    Owned(usize),
    /// Its definition has an error.
    Broken,
}

impl Meaning {
    pub fn of(value: &Typed) -> Self {
        match &value.expr.kind {
            crate::contract::ExprKind::Literal(constant) => {
                Self::Constant(constant.clone(), value.ty.clone())
            }
            _ => Self::Value(value.ty.clone()),
        }
    }
}

/// What a piece of source does, with all that it calls. Each span is the first place to do so.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub now: Option<Span>,
    pub sender: Option<Span>,
    pub old: Option<Span>,
    pub require: Option<Span>,
    pub fault: Option<Span>,
    /// Touches an id that it was not given: that in a variable, or a rolling bucket's day.
    pub implicit_id: Option<Span>,
    /// Reads an id's own entry, or its membership of a register.
    pub keyed_read: Option<Span>,
    /// Reads any other state.
    pub shared_read: Option<Span>,
    /// The outermost local that it reads.
    pub local: Option<(LocalId, Span)>,
    /// Its terms, when calls and loops over enums are written out.
    pub size: usize,
    pub depth: usize,
}

impl Effects {
    pub fn absorb(&mut self, other: Self) {
        *self = Self {
            now: self.now.or(other.now),
            sender: self.sender.or(other.sender),
            old: self.old.or(other.old),
            require: self.require.or(other.require),
            fault: self.fault.or(other.fault),
            implicit_id: self.implicit_id.or(other.implicit_id),
            keyed_read: self.keyed_read.or(other.keyed_read),
            shared_read: self.shared_read.or(other.shared_read),
            local: self.local.into_iter().chain(other.local).min(),
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
        };
    }

    /// Where it reads something other than constants, ids' entries and the locals from `first_own` on.
    pub fn outside_read(&self, first_own: usize) -> Option<Span> {
        let local = self.local.filter(|(local, _)| local.0 < first_own).map(|(_, span)| span);
        self.now.or(self.sender).or(self.old).or(self.shared_read).or(local)
    }
}

#[derive(Default)]
pub struct OwnedValues {
    /// Those in scope, innermost last.
    pub(super) values: Vec<Owned>,
    /// Positions in `values`, in the order in which the current path consumed them.
    pub(super) consumed: Vec<usize>,
    /// How many values were made outside the innermost loop.
    pub(super) outside_loop: usize,
}

pub(super) struct Owned {
    pub(super) name: Span,
    pub(super) ty: Type,
    pub(super) consumed_at: Option<Span>,
    /// Another error is about it, so that its being dropped is no news.
    pub(super) is_excused: bool,
}

impl OwnedValues {
    pub fn ty(&self, owned: usize) -> &Type {
        &self.values[owned].ty
    }

    pub fn excuse(&mut self, owned: usize) {
        self.values[owned].is_excused = true;
    }
}

/// A table, or what it has left once its first keys are known.
#[derive(Clone)]
pub enum Cells {
    Value(Value),
    ByVariant(Vec<Arm<Cells>>),
    /// Each band with its upper end, and then what lies above them all.
    Bands(Vec<(Comparison, Number, Cells)>, Box<Cells>),
}

pub struct CheckedTable {
    pub keys: Vec<Type>,
    pub cells: Cells,
    pub ty: Ty,
}

pub struct Callee {
    pub(super) effects: Effects,
    /// The type of a call, by the grains of its `exact` arguments. An action's is `bool`.
    pub(super) instances: HashMap<Vec<Grain>, Option<Ty>>,
}

pub(super) struct Checked {
    pub(super) parameters: Vec<Field>,
    pub(super) body: Body,
    pub(super) result: Option<Returned>,
}

pub(super) struct Returned {
    pub(super) value: Expr,
    pub(super) declared: Type,
    pub(super) site: Option<SiteId>,
    pub(super) local: LocalId,
    pub(super) ty: Ty,
}
