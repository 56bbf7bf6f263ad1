//! Where a result goes: to the terminal, or to a file whose ending may name its format.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use proof_manifest_report::table::Table;

use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::{files, terminal};

pub struct Output<'a> {
    pub path: Option<&'a PathBuf>,
    pub inputs: Vec<&'a Path>,
}

impl Output<'_> {
    /// The one that was named, or that the file's ending names, or else the usual one.
    pub fn format<F: ValueEnum>(&self, named: Option<F>, usual: F) -> F {
        named.or_else(|| F::from_str(self.path?.extension()?.to_str()?, true).ok()).unwrap_or(usual)
    }

    pub fn text(&self, text: &str) -> Done<()> {
        match self.path {
            Some(path) => self.write(path, text.as_bytes()),
            None => {
                terminal::print(text);
                Ok(())
            }
        }
    }

    /// Text that may have colours.
    pub fn styled(&self, text: &str) -> Done<()> {
        if self.path.is_some() {
            self.text(&anstream::adapter::strip_str(text).to_string())
        } else {
            self.text(text)
        }
    }

    pub fn workbook(&self, tables: &[Table]) -> Done<()> {
        let path =
            self.path.ok_or_else(|| Failure::new("a workbook is written to a file; pass -o FILE.xlsx"))?;
        let bytes = desk().workbook(tables).about(path)?;
        self.write(path, &bytes)
    }

    /// A file that ends as a log does may be someone's ledger, and so is never replaced.
    fn write(&self, path: &Path, bytes: &[u8]) -> Done<()> {
        let is_a_log = path
            .extension()
            .is_some_and(|ending| ["xlsx", "jsonl"].iter().any(|each| ending.eq_ignore_ascii_case(each)));
        if is_a_log && !files::is_stream(path) {
            files::create(path, bytes, files::Secrecy::Public)?;
        } else {
            files::write(path, bytes, &self.inputs)?;
        }
        terminal::note(format!("wrote {}", path.display()));
        Ok(())
    }
}
