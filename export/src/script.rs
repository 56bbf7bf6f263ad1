//! A file in SMT-LIB.

use std::collections::BTreeSet;

use proof_manifest_dsl::text::printable;
use proof_manifest_kernel::Var;

use crate::error::{ExportError, Result, SMT_BYTES};
use crate::terms;

/// A file of commands, which refuses to grow past its limit.
#[derive(Default)]
pub struct Script {
    pub text: String,
    /// The constants in scope.
    pub declared: BTreeSet<String>,
}

impl Script {
    pub fn line(&mut self, line: impl AsRef<str>) -> Result<()> {
        self.text.extend([line.as_ref(), "\n"]);
        if self.text.len() > SMT_BYTES { Err(ExportError::TooLong) } else { Ok(()) }
    }

    pub fn comment(&mut self, text: impl AsRef<str>) -> Result<()> {
        self.line(format!("; {}", printable(text.as_ref())))
    }

    pub fn declare(&mut self, variables: impl Iterator<Item = Var>) -> Result<()> {
        variables.map(terms::variable).try_for_each(|name| self.declare_constant(name))
    }

    pub fn declare_constant(&mut self, name: String) -> Result<()> {
        if self.declared.insert(name.clone()) {
            self.line(format!("(declare-const {name} Int)"))
        } else {
            Ok(())
        }
    }

    /// Asks whether both can be true.
    pub fn query(&mut self, claim: impl AsRef<str>, premises: &str, denial: &str) -> Result<()> {
        self.comment(claim)?;
        self.line(format!("(push 1)\n(assert {premises})\n(assert {denial})\n(check-sat)\n(pop 1)"))
    }

    pub fn implication(&mut self, claim: impl AsRef<str>, premises: &str, conclusion: &str) -> Result<()> {
        self.query(claim, premises, &format!("(not {conclusion})"))
    }
}
