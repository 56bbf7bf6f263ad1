//! Checked exposure as decimal text.

use proof_manifest_dsl::contract::Contract;

use super::exposed::{Exposed, Extent};
use crate::line::write_log;
use crate::opening::Opening;

/// What one account or pool can hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exposure {
    /// `budget` or `committed[hardware]`. With a kind of id, as in `pledged[Backer]`, it is any one id's entry.
    pub place: String,
    /// The name of its unit.
    pub unit: String,
    /// How low it can go.
    pub least: End,
    /// How high it can go.
    pub most: End,
}

/// The truth lies between `reached` and `bound`, and is exact where they meet. Figures are decimal text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct End {
    /// No run gets past it, by a certificate that passed the kernel. `None` if none was found.
    pub bound: Option<String>,
    /// Where `log` ends.
    pub reached: String,
    /// How far `bound` is from `reached`.
    pub gap: Option<String>,
    /// A run in JSON Lines, which the interpreter has replayed.
    pub log: String,
    /// The ids of the `enforced` promises whose refusals the bound leans on.
    pub assumptions: Vec<String>,
}

impl Exposed {
    /// For each account and pool, in source order.
    pub fn places(&self, contract: &Contract, opening: Option<&Opening>) -> Vec<Exposure> {
        let end = |extent: &Extent| {
            let (bound, reached, gap) = extent.figures(contract);
            let log = write_log(contract, opening, &extent.run);
            End { bound, reached, gap, log, assumptions: extent.assumptions.clone() }
        };
        let pairs = self.extents.as_chunks().0.iter();
        pairs
            .map(|[least, most]| Exposure {
                place: most.end.entry(contract),
                unit: most.end.unit(contract),
                least: end(least),
                most: end(most),
            })
            .collect()
    }
}
