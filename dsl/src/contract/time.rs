//! The term, what is due in it, and calendars.

use super::body::Body;
use super::position::{Heading, PlaceId, Span};
use crate::calendar::Day;

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub first: Day,
    pub last: Option<Day>,
    pub span: Span,
}

/// A schedule or a bucket's refill. Those due on one day run in the order of their table.
#[derive(Clone, Debug)]
pub struct Timer {
    /// A refill has its bucket's heading.
    pub heading: Heading,
    pub due: Due,
    pub work: TimedWork,
}

#[derive(Clone, Debug)]
pub enum TimedWork {
    /// If it is due for each id, that id is its first local.
    Schedule(Body),
    Refill(PlaceId),
    /// Gives a rolling bucket back what was spent on one day. For each of its entries, a variable in `spent` holds that.
    Restore {
        bucket: PlaceId,
        spent: Vec<PlaceId>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Due {
    /// On `anchor` plus `skipped`, `skipped + 1`, … periods: `skipped` is 0 after `from`, and otherwise 1.
    Every {
        period: Period,
        anchor: Day,
        skipped: i64,
        until: Option<Day>,
    },
    On(Day),
    /// They ascend, and there is at least one.
    Listed(Vec<Day>),
    /// On each day but the term's first, if this date variable equals that day when its turn comes.
    OnVariable(PlaceId),
    /// Likewise, once for each id whose entry equals that day, in the order of the ids' text.
    ForEachId(PlaceId),
}

impl Due {
    pub fn variable(&self) -> Option<PlaceId> {
        if let Self::OnVariable(variable) | Self::ForEachId(variable) = *self { Some(variable) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Days(i64),
    Months(i64),
    /// The day before each of so many months from the first of a month.
    MonthEnds(i64),
}

#[derive(Clone, Debug, Default)]
pub struct Calendar {
    pub heading: Heading,
    /// From Monday on. At least one day is a business day.
    pub is_weekend: [bool; 7],
    /// They ascend.
    pub holidays: Vec<Day>,
    /// The days that it covers.
    pub first: Option<Day>,
    pub last: Option<Day>,
}
