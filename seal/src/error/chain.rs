//! Why one manifest is not the version after another.

use proof_manifest_dsl::text::listed;

#[derive(Debug, thiserror::Error)]
pub enum BrokenChain {
    #[error("the chain forks: two manifests have sequence {sequence}")]
    Fork { sequence: u64 },
    #[error("the chain has a gap: sequence {sequence} does not follow sequence {before}")]
    Gap { sequence: u64, before: u64 },
    #[error(
        "the chain has a foreign link: sequence {sequence} amends another manifest than this sequence {before}"
    )]
    ForeignLink { sequence: u64, before: u64 },
    #[error("the chain goes back to format {format} at sequence {sequence}")]
    OlderFormat { sequence: u64, format: u32 },
    #[error(
        "sequence {sequence}: it calls {id} no longer possible, but that is new or changed, and can never run"
    )]
    NeverPossible { sequence: u64, id: String },
    #[error("sequence {sequence} has a regression that it does not record as accepted: {}", listed(.ids))]
    Unrecorded { sequence: u64, ids: Vec<String> },
    #[error("sequence {sequence} accepts what is no regression: {}", listed(.ids))]
    Baseless { sequence: u64, ids: Vec<String> },
}
