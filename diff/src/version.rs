//! What is compared.

use std::sync::Arc;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::policy::Policy;

/// One version of a contract, with what is known of it.
#[derive(Clone, Copy)]
pub struct Version<'v> {
    pub contract: &'v Arc<Contract>,
    pub list_cap: usize,
    pub has_opening: bool,
    /// `None` if nothing was checked.
    pub findings: Option<&'v [Finding]>,
    /// Whether the findings are about all of its obligations.
    pub is_whole: bool,
    /// What its drafter let through.
    pub policy: &'v Policy,
}

impl<'v> Version<'v> {
    pub(crate) fn each(self) -> impl Iterator<Item = &'v Finding> {
        self.findings.into_iter().flatten()
    }
}
