//! The desk of a real machine: its disk, its terminal, its clock and OpenSSH.

pub mod atomic;
mod disk;
pub mod interrupt;
mod openssh;
pub mod progress;
mod stream;
pub mod terminal;
mod workbook;

use std::io;
use std::path::Path;

use proof_manifest::{Day, KeyTime, Signers, SigningKey};
use proof_manifest_commands::desk::System;
use proof_manifest_report::table::Table;

pub use progress::Machine;

impl System for Machine {
    fn today(&self) -> Day {
        proof_manifest::today()
    }

    fn key_time(&self, text: &str) -> proof_manifest::Result<KeyTime> {
        proof_manifest::key_time(text)
    }

    fn signers(&self, allowed_signers: &[u8]) -> proof_manifest::Result<Signers> {
        Signers::parse(allowed_signers)
    }

    fn new_key(&self, party: &str) -> proof_manifest::Result<SigningKey> {
        SigningKey::generate(party)
    }

    fn sign_with_openssh(&self, key: &Path, namespace: &str, text: &str) -> io::Result<Vec<u8>> {
        self.without_progress(|| openssh::sign(key, namespace, text))
    }

    fn workbook(&self, tables: &[Table]) -> io::Result<Vec<u8>> {
        workbook::of(tables)
            .map_err(|error| io::Error::other(format!("a workbook cannot hold the result: {error}")))
    }
}
