//! Versions of a contract, each of which names the one before it.

use std::collections::BTreeSet;

use crate::error::BrokenChain;

/// Where a manifest stands in its chain.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    pub sequence: u64,
    pub previous: Option<String>,
    pub accepted: BTreeSet<String>,
}

impl Lineage {
    pub fn proven_from(&self, has_opening: bool) -> &'static str {
        match self.sequence {
            0 => "the declared first state",
            _ if has_opening => "the opening",
            _ => "the declared first state only",
        }
    }
}

/// What a chain needs to know of a manifest that has been verified.
#[derive(Clone, Copy)]
pub struct Link<'m> {
    pub contract: &'m str,
    pub format: u32,
    pub sha256: &'m str,
    pub lineage: &'m Lineage,
}

impl Link<'_> {
    /// Checks that this is the version after `previous`.
    pub fn follows(self, previous: Self) -> Result<(), BrokenChain> {
        let (sequence, before) = (self.lineage.sequence, previous.lineage.sequence);
        if sequence == before {
            Err(BrokenChain::Fork { sequence })
        } else if before.checked_add(1) != Some(sequence) {
            Err(BrokenChain::Gap { sequence, before })
        } else if self.lineage.previous.as_deref() != Some(previous.sha256) {
            Err(BrokenChain::ForeignLink { sequence, before })
        } else if self.format < previous.format {
            Err(BrokenChain::OlderFormat { sequence, format: self.format })
        } else {
            Ok(())
        }
    }

    /// Checks that it accepts each of the `regressions`, and nothing but what is `acceptable`. The reader answers
    /// for the ids that are `excused`.
    pub fn records(
        self,
        regressions: &BTreeSet<String>,
        acceptable: &BTreeSet<String>,
        excused: &BTreeSet<String>,
    ) -> Result<(), BrokenChain> {
        let Lineage { sequence, ref accepted, .. } = *self.lineage;
        let [unrecorded, baseless] = [regressions.difference(accepted), accepted.difference(acceptable)]
            .map(|ids| Vec::from_iter(ids.filter(|id| !excused.contains(*id)).cloned()));
        if !unrecorded.is_empty() {
            return Err(BrokenChain::Unrecorded { sequence, ids: unrecorded });
        }
        if baseless.is_empty() { Ok(()) } else { Err(BrokenChain::Baseless { sequence, ids: baseless }) }
    }
}

/// Sorts links into chains, and returns the positions of each chain's members by sequence.
///
/// Unless each contract among them has a genesis of its own, they are taken as one chain, so that
/// [`Link::follows`] names what is wrong with it.
pub fn chains(links: &[Link]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..links.len()).collect();
    order.sort_by_key(|position| links[*position].lineage.sequence);
    let mut seen = BTreeSet::new();
    order.retain(|position| seen.insert(links[*position].sha256));
    let (mut chains, mut names) = (Vec::<Vec<usize>>::new(), BTreeSet::new());
    for &position in &order {
        let Link { contract, lineage, .. } = links[position];
        let ends_in_previous = |chain: &&mut Vec<usize>| {
            chain.last().map(|last| links[*last].sha256) == lineage.previous.as_deref()
        };
        match chains.iter_mut().find(ends_in_previous) {
            Some(chain) => chain.push(position),
            None if lineage.sequence == 0 && names.insert(contract) => chains.push(vec![position]),
            None => return vec![order],
        }
    }
    chains
}
