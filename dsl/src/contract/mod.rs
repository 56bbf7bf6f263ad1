//! A contract that has passed the static checks: names are resolved, and units and grain are right.
//!
//! The interpreter, the translation and the explicit-state checker all read this one form.

mod body;
mod by_key;
mod example;
pub mod origin;
mod position;
mod time;
pub mod trace;
mod types;

use crate::pattern::Pattern;
use crate::value::{Number, Value};
pub use body::*;
pub use by_key::ByKey;
pub use example::*;
pub use position::*;
pub use time::*;
pub use types::*;

/// Lets the contract be indexed by a position in one of its tables.
macro_rules! tables {
    ($($id:ident: $table:ident of $item:ty,)*) => {$(
        impl std::ops::Index<$id> for Contract {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0]
            }
        }
    )*};
}

tables! {
    UnitId: units of Unit,
    KindId: id_kinds of IdKind,
    EnumId: enums of Enum,
    RecordId: records of Record,
    PlaceId: places of Place,
    RegisterId: registers of Register,
    PromiseId: promises of Promise,
    FunctionId: functions of Function,
    ActionId: actions of Action,
    EventId: events of Event,
    JoinId: joins of Join,
    TimerId: timers of Timer,
    SiteId: sites of Site,
    BranchId: branches of Branch,
}

/// Every table is in source order. The places that a construct brings with it come after those declared.
#[derive(Clone, Debug, Default)]
pub struct Contract {
    /// Without a BOM, and with LF line ends. What its uses bring in follows the own source.
    pub source: String,
    pub origins: origin::Origins,
    pub heading: Heading,
    pub term: Option<Term>,
    pub parties: Vec<Party>,
    pub units: Vec<Unit>,
    pub id_kinds: Vec<IdKind>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub aliases: Vec<Alias>,
    pub constants: Vec<Constant>,
    pub places: Vec<Place>,
    pub registers: Vec<Register>,
    pub promises: Vec<Promise>,
    pub functions: Vec<Function>,
    pub actions: Vec<Action>,
    pub events: Vec<Event>,
    pub joins: Vec<Join>,
    pub timers: Vec<Timer>,
    pub sites: Vec<Site>,
    pub branches: Vec<Branch>,
    pub exits: Vec<Exit>,
    pub opening_step: Option<OpeningStep>,
    pub examples: Vec<Example>,
    /// These four are written out wherever they are used, so they serve only to show and to compare a contract.
    pub tables: Vec<Table>,
    pub calendars: Vec<Calendar>,
    pub duties: Vec<Duty>,
    pub ways_out: Vec<WayOut>,
    /// The enums that a share or an `annuity_factor` is written out over, where the order of the variants matters.
    pub written_out_in_order: std::collections::BTreeSet<EnumId>,
    /// A construct that the release of format 1 did not know, if there is one.
    pub later_construct: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct IdKind {
    pub heading: Heading,
    pub pattern: Option<Pattern>,
}

impl IdKind {
    /// That of the days under which rolling buckets keep what is spent. No name in a source has a hyphen.
    pub const DAYS: &str = "spending-day";

    pub fn is_of_days(&self) -> bool {
        self.heading.name == Self::DAYS
    }
}

/// A constant for each key, or for each band.
#[derive(Clone, Debug)]
pub struct Table {
    pub heading: Heading,
    /// With every constant worked out.
    pub text: String,
}

/// Its state is two variables, and its consequence a schedule.
#[derive(Clone, Debug)]
pub struct Duty {
    pub heading: Heading,
    pub party: usize,
    pub event: EventId,
    /// Without one, the duty is owed from the start.
    pub after: Option<EventId>,
    pub for_each: Option<KindId>,
    pub deadline: Span,
    pub consequence: Span,
    pub timer: TimerId,
}

#[derive(Clone, Debug)]
pub struct WayOut {
    pub promise: PromiseId,
    /// That no timed step spoils a wait, if one could.
    pub while_waiting: Option<PromiseId>,
    pub pool: Span,
    pub receiver: Span,
    pub condition: Option<Span>,
    pub steps: Vec<Span>,
}

/// `opening N { … }`: what one amendment does to the state that it takes over.
#[derive(Clone, Debug)]
pub struct OpeningStep {
    /// The amendment that it is written for, so that the next one cannot repeat it by accident.
    pub sequence: u64,
    /// The name in the previous version, and the name in this one.
    pub carried: Vec<(String, String)>,
    /// Places that keep what they hold, though their first values have changed.
    pub kept: Vec<PlaceId>,
    /// Names of the previous version whose state is given up.
    pub dropped: Vec<String>,
    /// Holds its statements. Nothing can `do` it.
    pub action: ActionId,
}

impl Contract {
    /// The text of its own file.
    pub fn own_source(&self) -> &str {
        self.origins.own(&self.source)
    }

    /// Whether some list has no `max` of its own.
    pub fn uses_list_cap(&self) -> bool {
        let mut parameters = self.events.iter().flat_map(|event| &event.parameters);
        parameters.any(|parameter| matches!(parameter.ty, Type::List { has_max: false, .. }))
    }

    /// How many variants there are. Ids count as one.
    pub fn size_of(&self, domain: Domain) -> usize {
        if let Domain::Enum(id) = domain { self[id].variants.len() } else { 1 }
    }

    pub fn duty_of(&self, timer: TimerId) -> Option<&Duty> {
        self.duties
            .binary_search_by_key(&timer, |duty| duty.timer)
            .ok()
            .map(|position| &self.duties[position])
    }

    pub fn way_out_of(&self, promise: PromiseId) -> Option<&WayOut> {
        self.ways_out.iter().find(|each| each.promise == promise || each.while_waiting == Some(promise))
    }

    pub fn is_opening_step(&self, owner: Owner) -> bool {
        self.opening_step.as_ref().is_some_and(|step| owner == Owner::Action(step.action))
    }
}

#[derive(Clone, Debug)]
pub struct Party {
    pub heading: Heading,
    pub legal_name: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub heading: Heading,
    pub value: Value,
    /// As for a [`Local`].
    pub ty: Option<Type>,
}

/// A pool, account, bucket or variable: one entry, or one for each key.
#[derive(Clone, Debug)]
pub struct Place {
    pub heading: Heading,
    pub kind: PlaceKind,
    pub key: Option<Domain>,
    /// Only a variable's type has a range.
    pub ty: Type,
    /// A bucket's is its capacity.
    pub first: ByKey<Value>,
    pub owner: Option<Ownership>,
    /// Whether some expression reads `inflow` of it. Totals that nothing reads are no part of a model's state.
    pub inflow_is_read: bool,
    pub outflow_is_read: bool,
}

/// Whose a pool or an account is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    Party(usize),
    /// It is keyed by `Party`, and each entry is its key's.
    Key,
}

impl Place {
    pub fn owner_of(&self, key: Option<&Value>) -> Option<usize> {
        match (self.owner?, key) {
            (Ownership::Party(party), _) | (Ownership::Key, Some(&Value::Variant(party))) => Some(party),
            (Ownership::Key, _) => None,
        }
    }

    /// Whether it is a pool or an account.
    pub fn holds_value(&self) -> bool {
        matches!(self.kind, PlaceKind::Pool { .. } | PlaceKind::Account)
    }
}

#[derive(Clone, Debug)]
pub enum PlaceKind {
    Account,
    Pool {
        capacity: Option<ByKey<Number>>,
        enforced: bool,
    },
    /// One with a `window` has no refill: what is spent comes back after that time.
    Bucket {
        capacity: ByKey<Number>,
        refill: ByKey<Number>,
        window: Option<Period>,
        enforced: bool,
    },
    Variable,
}

/// What a place is keyed by, or a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    Enum(EnumId),
    Id(KindId),
}

#[derive(Clone, Debug)]
pub struct Register {
    pub heading: Heading,
    pub members: Domain,
    pub capacity: Option<dashu_int::IBig>,
    /// It is a variable that holds an id, so it never has two members.
    pub holds_one: bool,
}

#[derive(Clone, Debug)]
pub struct Promise {
    pub heading: Heading,
    pub kind: PromiseKind,
    pub enforced: bool,
    pub condition: Expr,
    pub locals: Vec<Local>,
    /// Also through a function. Such a promise is judged on every day of the term.
    pub reads_now: bool,
    /// Such a promise is judged only after a step that took effect.
    pub reads_old: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseKind {
    Ceiling,
    Invariant,
    Possible,
}

/// A call checks each argument's range as it is evaluated, runs the body's statements, evaluates `returns`,
/// checks its range, and last judges the body's `ensures`.
#[derive(Clone, Debug)]
pub struct Function {
    pub heading: Heading,
    pub parameters: Vec<Field>,
    /// Its statements are only `let` and `assert`.
    pub body: Body,
    pub returns: Expr,
    pub result_type: Type,
    /// Present if the result's type has a range.
    pub result_site: Option<SiteId>,
    /// What `result` names in the `ensures`.
    pub result: LocalId,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub heading: Heading,
    pub parameters: Vec<Field>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub heading: Heading,
    pub parameters: Vec<Field>,
    /// Positions among the parties, ascending: all of them for an event without `by`.
    pub senders: Vec<usize>,
    pub has_by: bool,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Join {
    pub heading: Heading,
    /// Distinct.
    pub events: Vec<EventId>,
    /// From 1 to the number of events.
    pub needed: usize,
    pub body: Body,
}

/// A place in the source where a step can fault.
#[derive(Clone, Debug)]
pub struct Site {
    pub kind: SiteKind,
    /// The statement; for an argument, a result or a division, that expression.
    pub span: Span,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteKind {
    NegativeAmount,
    Split,
    VariableRange,
    ArgumentRange,
    ResultRange,
    Division,
    Assert,
    Ensures,
    /// A day that the calendar does not cover.
    Calendar,
    /// Arguments for which a built-in function or a share has no value.
    Domain,
    NoId,
}

/// A non-empty block of an `if` or `match` statement.
#[derive(Clone, Debug)]
pub struct Branch {
    pub kind: BranchKind,
    /// The `if`'s condition or the arm's pattern.
    pub test: Span,
    pub span: Span,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchKind {
    Then,
    Else,
    Arm,
    /// What follows if a duty is not done.
    Lapse,
}

/// The declaration in whose text something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Event(EventId),
    Join(JoinId),
    Schedule(TimerId),
    Action(ActionId),
    Function(FunctionId),
    Promise(PromiseId),
}

/// A place where the contract leaves the bounded linear fragment.
#[derive(Clone, Debug)]
pub struct Exit {
    pub kind: ExitKind,
    /// The name to blame.
    pub subject: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExitKind {
    UnlimitedPool,
    UnboundedRegister,
    EndlessTerm,
    UnboundedVariable,
    Product,
    Quotient,
    KeyedById,
}
