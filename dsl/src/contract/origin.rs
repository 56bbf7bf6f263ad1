//! Where the text of a contract comes from. Its own source stands first, and after it, written out, each
//! declaration that a `use` brings in.

use super::position::{Heading, Span};
use super::time::Term;

#[derive(Clone, Debug, Default)]
pub struct Origins {
    /// Of the own source, if anything follows it.
    pub own_length: Option<usize>,
    /// Whether the pieces are the whole contract, which stands for every use of one clause.
    pub is_clause_alone: bool,
    /// The other sources.
    pub files: Vec<File>,
    /// What a manifest holds of them: each as it was read, and a side's manifest in place of its sources.
    pub embedded: Vec<File>,
    /// Whether the own source begins with `library`.
    pub is_library: bool,
    /// The clauses that the own source declares.
    pub clauses: Vec<Heading>,
    pub uses: Vec<Use>,
    /// In the order of the text.
    pub pieces: Vec<Piece>,
    pub stretches: Stretches,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A path from the contract's folder, or `standard:NAME`. What a manifest holds has that manifest's path and `!` before it.
    pub name: String,
    pub text: String,
}

/// A span of the own source, or of one of the other [`Origins::files`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: Option<usize>,
    pub span: Span,
}

/// A clause or a side under its name, or a `link` or `same`.
#[derive(Clone, Debug)]
pub struct Use {
    pub name: String,
    /// The clause's or the side's own name.
    pub of: Option<String>,
    pub is_side: bool,
    pub file: Option<usize>,
    pub line: Origin,
    /// The use that it stands in.
    pub within: Option<usize>,
    /// The outermost `use` that it comes from, in the own source.
    pub home: Span,
    pub prose: Option<String>,
    /// That of the clause or the side.
    pub own_prose: Option<String>,
    /// Whether it is a clause none of whose steps, actions and functions the contract has.
    pub is_idle: bool,
}

/// One declaration that is written out.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// With its prose.
    pub span: Span,
    /// The position in [`Origins::uses`] of what brings it in.
    pub brought_by: Option<usize>,
    pub traits: Traits,
}

/// How a declaration that is written out differs from one of the own source.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub must_reach: MustReach,
    /// A side's own term.
    pub term: Option<Term>,
    /// It is of a side that has no term.
    pub lacks_a_term: bool,
    /// An action that does what an event would.
    pub is_stand_in: bool,
    /// A function that adds up accounts, and is read like one.
    pub is_joint_account: bool,
    /// An event whose numbers need no range, since it stands for any use of a clause.
    pub is_unbounded: bool,
}

/// What some run has to get to. One use need not take each branch and action of a clause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MustReach {
    #[default]
    Nothing,
    Itself,
    ItsBranchesToo,
}

/// For each offset of a text, where it comes from.
#[derive(Clone, Debug, Default)]
pub struct Stretches(pub Vec<Stretch>);

#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub start: usize,
    pub origin: Origin,
    /// Whether it is its origin's text, byte for byte.
    pub is_copy: bool,
}

impl Stretches {
    pub fn position_of(&self, offset: usize) -> usize {
        self.0.partition_point(|stretch| stretch.start <= offset).saturating_sub(1)
    }

    /// A span that runs from one place into another is known by its first part.
    pub fn origin(&self, span: Span) -> Origin {
        let ends = [span.start, span.end.saturating_sub(1).max(span.start)];
        let [Some(first), Some(last)] = ends.map(|offset| self.0.get(self.position_of(offset))) else {
            return Origin { file: None, span };
        };
        let within = |stretch: &Stretch, offset: usize| {
            (stretch.origin.span.start + offset - stretch.start).min(stretch.origin.span.end)
        };
        let start = if first.is_copy { within(first, span.start) } else { first.origin.span.start };
        let end = if last.is_copy { within(last, span.end) } else { last.origin.span.end };
        let end =
            if last.origin.file == first.origin.file && start <= end { end } else { first.origin.span.end };
        Origin { file: first.origin.file, span: Span { start, end } }
    }
}

impl Origins {
    /// The own source, which `text` begins with.
    pub fn own<'t>(&self, text: &'t str) -> &'t str {
        self.own_length.and_then(|length| text.get(..length)).unwrap_or(text)
    }

    pub fn is_own(&self, span: Span) -> bool {
        self.own_length.is_none_or(|length| span.start <= length)
    }

    pub fn piece_at(&self, span: Span) -> Option<&Piece> {
        let position = self.pieces.partition_point(|piece| piece.span.start <= span.start);
        self.pieces.get(position.checked_sub(1)?)
    }

    pub fn use_at(&self, span: Span) -> Option<&Use> {
        self.uses.get(self.piece_at(span)?.brought_by?)
    }

    pub fn origin(&self, span: Span) -> Origin {
        if self.is_own(span) { Origin { file: None, span } } else { self.stretches.origin(span) }
    }

    /// The `use` that owes what stands here in `text`, if that is an assumption.
    pub fn debtor(&self, text: &str, span: Span) -> Option<&Use> {
        let rest = text.get(span.start..)?.strip_prefix("assume")?;
        self.use_at(span).filter(|_| rest.starts_with([' ', '\t', '\n', '(']))
    }

    /// What stands for this span of `text` in the own source: its origin, or else the `use` that brings it in.
    pub fn home(&self, text: &str, span: Span) -> Span {
        match (self.debtor(text, span), self.origin(span)) {
            (None, Origin { file: None, span }) => span,
            _ => self.use_at(span).map_or_else(Span::default, |each| each.home),
        }
    }

    /// `FILE:LINE`, if the span comes from another file.
    pub fn place_elsewhere(&self, span: Span) -> Option<String> {
        let Origin { file, span } = self.origin(span);
        let File { name, text } = self.files.get(file?)?;
        Some(format!("{name}:{}", text.get(..span.start)?.matches('\n').count() + 1))
    }

    pub fn must_reach(&self, span: Span) -> MustReach {
        self.piece_at(span).map_or(MustReach::ItsBranchesToo, |piece| piece.traits.must_reach)
    }
}
