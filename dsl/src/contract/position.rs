//! Where a declaration stands: in the source, and in the contract's tables.

/// Byte offsets into [`Contract::source`](super::Contract::source).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn at(offset: usize) -> Self {
        Self { start: offset, end: offset }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// What every declaration has.
#[derive(Clone, Debug, Default)]
pub struct Heading {
    /// In NFC.
    pub name: String,
    /// The `///` lines before the declaration.
    pub prose: Option<String>,
    pub name_span: Span,
    /// The whole declaration, without its prose.
    pub span: Span,
}

macro_rules! ids {
    ($($id:ident),*) => {$(
        /// A position in one of the contract's tables.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);
    )*};
}

ids!(
    UnitId, KindId, EnumId, RecordId, PlaceId, RegisterId, PromiseId, FunctionId, ActionId, EventId, JoinId,
    TimerId, SiteId, BranchId
);

impl EnumId {
    /// The enum whose variants are the parties, in the order of [`Contract::parties`](super::Contract::parties).
    pub const PARTY: Self = Self(0);
}
