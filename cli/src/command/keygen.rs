//! `manifest keygen`, and the keys that other commands sign with.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::SigningKey;
use proof_manifest::limits::SMALL_FILE_BYTES;

use crate::arguments::name;
use crate::failure::{About, Failure, Outcome, Status};
use crate::files::{self, Secrecy};
use crate::terminal;

/// Write an OpenSSH Ed25519 key pair, and print its line for `allowed_signers`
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
    pub fn run(self) -> Outcome {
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

pub fn create(path: &Path, party: &str) -> Outcome<SigningKey> {
    let public = files::with_ending(path, ".pub");
    if let Some(taken) = [path, &public].into_iter().find(|each| each.symlink_metadata().is_ok()) {
        return Err(Failure::at(taken, "it exists, and a key is never overwritten"));
    }
    let key = SigningKey::generate(party).about(path)?;
    files::create(path, key.to_openssh().about(path)?.as_ref(), Secrecy::Private)?;
    files::create(
        &public,
        format!("{} {party}\n", key.public_key().about(path)?).as_bytes(),
        Secrecy::Public,
    )?;
    Ok(key)
}

pub fn signers_line(key: &SigningKey, party: &str, path: &Path) -> Outcome<String> {
    Ok(format!("{party} {}", key.public_key().about(path)?))
}

/// A passphrase is asked for on a terminal, and is otherwise the first line of standard input.
pub fn read(path: &Path) -> Outcome<SigningKey> {
    let passphrase = || {
        if io::stdin().is_terminal() {
            return rpassword::prompt_password(format!(
                "Passphrase for {}: ",
                terminal::printable(&path.to_string_lossy())
            ));
        }
        io::stdin()
            .lines()
            .next()
            .unwrap_or_else(|| Err(io::Error::other("type it on a terminal, or give it on standard input")))
    };
    SigningKey::from_openssh(files::read(path, SMALL_FILE_BYTES)?, passphrase).about(path)
}
