//! What a caller could do about an error. Each front end has its own words for that.

use proof_manifest_format1::Unsettled;
use proof_manifest_ledger::error::RunError;
use proof_manifest_readers::Unreadable;
use proof_manifest_seal::error as seal;

use super::cause::{Blocked, Cause, FalseHistory, FalseOpening, NoAmendment};

/// What to set or supply, to get past an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// A larger [`Options::budget`](crate::Options::budget).
    Budget,
    /// This id in [`Options::allow`](crate::Options::allow).
    Allow(String),
    /// The id of each obligation that the error names in [`Options::allow`](crate::Options::allow).
    AllowEach,
    /// These ids in [`Options::accept`](crate::Options::accept).
    Accept(Vec<String>),
    /// A build with the feature `prove`.
    Prover,
    /// [`Manifest::opens_as_after`](crate::Manifest::opens_as_after), which takes any log with the same end.
    BalancesOnly,
    /// The file that [`Manifest::with_private_ids`](crate::Manifest::with_private_ids) reads.
    PrivateIds,
    /// That file, made anew from the log.
    NewPrivateIds,
    /// This line, and any like it, in [`LogFormat::refused_lines`](crate::LogFormat::refused_lines).
    RefusedLine(u64),
    /// [`LogFormat::encoding`](crate::LogFormat::encoding).
    Encoding,
    /// [`LogFormat::decimal`](crate::LogFormat::decimal).
    DecimalMark,
    /// [`LogFormat::dates`](crate::LogFormat::dates).
    DateOrder,
    /// [`LogFormat::time_zone`](crate::LogFormat::time_zone).
    TimeZone,
    /// `as-written` as [`LogFormat::time_zone`](crate::LogFormat::time_zone).
    DaysAsWritten,
    /// [`LogFormat::ignored_columns`](crate::LogFormat::ignored_columns).
    IgnoredColumn,
    /// [`LogFormat::sheet`](crate::LogFormat::sheet).
    Sheet,
    /// [`LogFormat::mapping`](crate::LogFormat::mapping), for which this YAML is a start.
    Mapping(String),
    /// This party among those whom [`Signers::demand_of`](crate::Signers::demand_of) excuses.
    Unsigned(String),
    /// One log for the chain that [`Manifest::with_earlier`](crate::Manifest::with_earlier) makes, or else
    /// [`LogFormat::from_opening`](crate::LogFormat::from_opening).
    WholeChain,
}

impl Remedy {
    /// What `allow` names to pass a list cap below the reader's own.
    pub(crate) const LIST_CAP: &str = "list-cap";

    pub(super) fn of(cause: &Cause) -> Option<Self> {
        Some(match cause {
            Cause::NoProver => Self::Prover,
            Cause::Seal(error) if matches!(&*error.cause, seal::Cause::Limit(limit) if limit.is_budget()) => {
                Self::Budget
            }
            Cause::Format1(error) => match error.unsettled()? {
                Unsettled::Budget => Self::Budget,
                Unsettled::Encoding => Self::Encoding,
                Unsettled::DecimalMark => Self::DecimalMark,
                Unsettled::DateOrder => Self::DateOrder,
                Unsettled::IgnoredColumn => Self::IgnoredColumn,
            },
            Cause::Blocked(Blocked::ForReader(_)) => Self::AllowEach,
            Cause::Blocked(Blocked::ListCap { .. }) => Self::Allow(Self::LIST_CAP.into()),
            Cause::Blocked(Blocked::Depth { id, .. }) => Self::Allow(id.clone()),
            Cause::Amendment(NoAmendment::Unaccepted { ids }) => Self::Accept(ids.clone()),
            Cause::Opening { cause: FalseOpening::OtherLog, .. } => Self::BalancesOnly,
            Cause::NeedsIds | Cause::Run(RunError::NeedsIds { .. }) => Self::PrivateIds,
            Cause::PrivateIds(_) => Self::NewPrivateIds,
            Cause::Run(RunError::UnnamedRefusals { lines }) => Self::RefusedLine(*lines.first()?),
            Cause::History(FalseHistory::Unsigned { party, .. }) => Self::Unsigned(party.clone()),
            Cause::History(FalseHistory::InTheOpening { .. }) => Self::WholeChain,
            Cause::Log(fault) => match fault.cause.innermost() {
                Unreadable::KeyAfterAnOpening => Self::WholeChain,
                Unreadable::SeveralSheets(_) => Self::Sheet,
                Unreadable::NoHeader { proposal: Some(proposal) }
                | Unreadable::UnmappedInvoice { proposal } => Self::Mapping(proposal.clone()),
                Unreadable::NotIn(_) => Self::Encoding,
                Unreadable::TwoNumbers(_) | Unreadable::LaterComma { .. } | Unreadable::OtherMark(_) => {
                    Self::DecimalMark
                }
                Unreadable::TwoDates { .. } | Unreadable::NotInNamedOrder(_) => Self::DateOrder,
                Unreadable::HasZone(_) => Self::TimeZone,
                Unreadable::NoOffset(_) => Self::DaysAsWritten,
                Unreadable::UnusedColumn { .. } => Self::IgnoredColumn,
                _ => return None,
            },
            _ => return None,
        })
    }
}
