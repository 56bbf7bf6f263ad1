//! The private file that says which id is which row of an opening.

use std::sync::Arc;

use proof_manifest_seal::private_ids;

use crate::contract::Contract;
use crate::error::Result;
use crate::manifest::Manifest;

impl Manifest {
    /// The private file, in JSON. `None` if the opening has no rows, or the ids behind them are not known.
    ///
    /// It may hold personal data, and is for the parties alone.
    pub fn private_ids(&self) -> Option<String> {
        let contract = self.contract();
        private_ids::write(
            contract.checked(),
            self.sha256(),
            contract.ids.as_ref().filter(|_| contract.has_rows())?,
        )
    }

    /// The same manifest, whose contract now runs logs that name ids.
    pub fn with_private_ids(&self, bytes: impl AsRef<[u8]>) -> Result<Self> {
        let contract = self.contract();
        let ids = private_ids::read(bytes.as_ref(), contract.checked(), self.sha256(), contract.rows())?;
        Ok(self.with_contract(Contract { ids: Some(Arc::new(ids)), ..contract.clone() }))
    }
}
