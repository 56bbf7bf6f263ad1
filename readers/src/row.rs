//! One row of a sheet, from CSV or a workbook.

/// What is known of a cell beside its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Someone has spelt it, in whatever way.
    Typed,
    /// A plain decimal, with the currency's sign or code if it has one.
    Number { currency: Option<Box<str>> },
    /// A plain decimal, in points.
    Percentage,
    /// `2027-01-31`, or with a time after it.
    Date,
    /// The text is what the spreadsheet shows in place of a value.
    Error,
    /// A formula that was never worked out. The text is the cell's address.
    Uncomputed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell<'r> {
    pub text: &'r str,
    pub kind: &'r Kind,
}

impl<'r> Cell<'r> {
    pub const EMPTY: Self = Self::typed("");

    pub const fn typed(text: &'r str) -> Self {
        Self { text, kind: &Kind::Typed }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// In CSV, a quoted cell may spread it over several lines.
#[derive(Clone, Default)]
pub struct Row {
    /// Of its first line.
    pub number: u64,
    pub(crate) text: String,
    pub(crate) ends: Vec<usize>,
    /// Empty in CSV.
    kinds: Vec<Kind>,
}

impl Row {
    pub fn numbered(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, text: &str, kind: Kind) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.kinds.push(kind);
    }

    /// Without its quotes and the spaces around it.
    pub fn cell(&self, position: usize) -> Cell<'_> {
        let Some(end) = self.ends.get(position) else { return Cell::EMPTY };
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        Cell { text: self.text[start..*end].trim(), kind: self.kinds.get(position).unwrap_or(&Kind::Typed) }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(|position| self.cell(position))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells().map(|cell| cell.text)
    }

    pub fn is_blank(&self) -> bool {
        self.texts().all(str::is_empty)
    }

    /// The lines after its first, in CSV.
    pub fn further_lines(&self) -> impl Iterator<Item = &str> {
        self.texts().filter(|_| self.kinds.is_empty()).flat_map(|cell| cell.split('\n').skip(1))
    }
}
