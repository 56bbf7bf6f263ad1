//! `manifest keygen`.

use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::SigningKey;

use crate::arguments::name;
use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::files::{self, Secrecy};
use crate::status::Status;
use crate::terminal;

#[derive(Args)]
#[command(after_help = "Example:\n  manifest keygen --as buyer -o buyer.key >> allowed_signers")]
pub struct Keygen {
    /// The party's name in the contract
    #[arg(long = "as", value_name = "PARTY", value_parser = name)]
    party: String,
    /// The private key; the public one is written beside it, with `.pub`
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,
}

impl Keygen {
    pub fn run(self) -> Done {
        // Anything else could be a pattern or a second principal in `allowed_signers`.
        if self.party.contains(|each: char| {
            each.is_whitespace() || (each.is_ascii() && !each.is_alphanumeric() && !"_.".contains(each))
        }) {
            return Err(Failure::new(format!(
                "`{}` cannot be a party's name; use the word after `party` in the contract",
                self.party
            )));
        }
        terminal::say(signers_line(&create(&self.output, &self.party)?, &self.party, &self.output)?);
        Ok(Status::AllIsWell)
    }
}

pub fn create(path: &Path, party: &str) -> Done<SigningKey> {
    let public = files::with_ending(path, ".pub");
    if let Some(taken) = [path, &public].into_iter().find(|each| files::is_taken(each)) {
        return Err(Failure::at(taken, "it exists, and a key is never overwritten"));
    }
    let key = desk().new_key(party).about(path)?;
    let (private, line) =
        (key.to_openssh().about(path)?, format!("{} {party}\n", key.public_key().about(path)?));
    // The public half goes first, so that not even a kill leaves a key without it.
    files::create_all(&[
        (&public, line.as_bytes(), Secrecy::Public),
        (path, private.as_ref(), Secrecy::Private),
    ])?;
    drop(private);
    Ok(key)
}

pub fn signers_line(key: &SigningKey, party: &str, path: &Path) -> Done<String> {
    Ok(format!("{party} {}", key.public_key().about(path)?))
}
