//! The sources that a contract can use: the standard library, and the caller's files.

use proof_manifest_dsl::link::{STANDARD, Shelf};
use proof_manifest_dsl::source_limits::SOURCE_BYTES;
use proof_manifest_dsl::{Analysis, text};
use proof_manifest_seal::source::with_sides;

macro_rules! built_in {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!($folder, "/", $name, ".contract")))),*]
    };
}

/// Each clause that a `use` needs no file for, with the library that declares it.
pub const STANDARD_LIBRARY: &[(&str, &str)] = built_in!("library": "advance_recovery", "annuity_repayment", "capped_indexation", "late_interest",
    "liquidated_damages", "pro_rata_share", "retention", "service_credits", "vat", "volume_bands");

/// Contracts of real size to start from, which are built on the standard library.
pub const TEMPLATES: &[(&str, &str)] = built_in!("templates": "construction", "framework", "grant", "loan");

/// The files that a `use` may name.
pub trait Files {
    /// The bytes of one, or why there are none.
    ///
    /// `name` is its path from the contract's folder, and `path` is as the `use` writes it, which differs in a file of
    /// another folder. Both have `/` between their parts, and no part is empty or begins with a dot.
    fn read(&mut self, name: &str, path: &str) -> Result<Vec<u8>, String>;
}

/// For a contract that uses the standard library at most.
#[derive(Clone, Copy)]
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&mut self, name: &str, _: &str) -> Result<Vec<u8>, String> {
        Err(format!("`{name}` cannot be read, since this source has no folder"))
    }
}

pub(crate) fn analysed(
    files: &mut dyn Files,
    list_cap: usize,
    analyse: impl FnOnce(Shelf) -> Analysis,
) -> Analysis {
    let mut read = |wanted: proof_manifest_dsl::link::Wanted| match wanted.name.strip_prefix(STANDARD) {
        Some(clause) => STANDARD_LIBRARY
            .iter()
            .find(|(name, _)| *name == clause)
            .map(|(_, text)| (*text).to_owned())
            .ok_or_else(|| {
                let known = Vec::from_iter(STANDARD_LIBRARY.iter().map(|(name, _)| *name)).join(", ");
                format!("this file has no clause `{clause}`, nor has the standard library, which has {known}")
            }),
        None => text::decode(&files.read(wanted.name, wanted.path)?, SOURCE_BYTES)
            .map_err(|why| format!("`{}`: {why}", wanted.name)),
    };
    with_sides(list_cap, &mut read, analyse)
}
