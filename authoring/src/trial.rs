//! Questions about a changed copy of a contract, and who answers them.

use proof_manifest_dsl::contract::{Body, Contract, Heading, Owner, Site, SiteId, SiteKind, Span};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::ObligationSpec;
use proof_manifest_seal::exposure::Exposure;
use proof_manifest_seal::finding::{Findings, Start};

/// A larger contract gets no question, since each is proven anew.
const MOST_SOURCE_BYTES: usize = 100_000;

/// Gives checked verdicts. A copy has the state of the contract that it was made from.
pub trait Oracle {
    /// What a short search for invariants and runs finds.
    fn briefly(&self, copy: &Contract, from: Start, owed: Vec<ObligationSpec>) -> Option<Findings>;
    /// Verdicts for the goals that are `wanted` and have a plain proof. It seeks no run, and costs little.
    fn plainly(
        &self,
        copy: &Contract,
        owed: Vec<ObligationSpec>,
        wanted: &dyn Fn(Goal) -> bool,
    ) -> Option<Findings>;
    /// That of the contract itself.
    fn exposure(&self) -> Vec<Exposure>;
}

/// A contract, with what is known of it.
#[derive(Clone, Copy)]
pub struct Subject<'s> {
    pub contract: &'s Contract,
    pub list_cap: usize,
    pub start: Start,
    pub findings: &'s Findings,
    /// `None` where there is no prover, or nothing was checked.
    pub oracle: Option<&'s dyn Oracle>,
}

impl<'s> Subject<'s> {
    pub(crate) fn oracle_for_copies(self) -> Option<&'s dyn Oracle> {
        self.oracle.filter(|_| self.contract.source.len() <= MOST_SOURCE_BYTES)
    }
}

/// The name of all that a copy adds. No source can spell it.
pub(crate) const ADDED: &str = "?";

pub(crate) fn added_heading() -> Heading {
    Heading { name: ADDED.into(), ..Heading::default() }
}

pub(crate) fn add_site(sites: &mut Vec<Site>, kind: SiteKind, span: Span, owner: Owner) -> SiteId {
    sites.push(Site { kind, span, owner });
    SiteId(sites.len() - 1)
}

/// The bodies that may `require`, and the sites, which an edit may add to.
pub(crate) fn body_to_edit(copy: &mut Contract, owner: Owner) -> Option<(&mut Body, &mut Vec<Site>)> {
    let body = match owner {
        Owner::Event(id) => &mut copy.events[id.0].body,
        Owner::Action(id) => &mut copy.actions[id.0].body,
        _ => return None,
    };
    Some((body, &mut copy.sites))
}
