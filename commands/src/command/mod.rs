//! One module for each command: its options, and what it does.

pub mod check;
pub mod clauses;
pub mod diff;
pub mod explain;
pub mod export;
pub mod exposure;
pub mod fmt;
pub mod init;
pub mod keygen;
pub mod prove;
pub mod reconcile;
pub mod render;
pub mod replay;
pub mod seal;
pub mod sign;
pub mod status;
pub mod verify;

use clap::Subcommand;

use crate::failure::Done;

// Only the command that is named has its options built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run the static checks, then find a verdict for every obligation
    Check(check::Check),
    /// Check a contract, and seal its first manifest
    Genesis(seal::Genesis),
    /// Write an OpenSSH Ed25519 key pair, and print its line for `allowed_signers`
    Keygen(keygen::Keygen),
    /// Verify a manifest's proofs, show what it says, and sign it
    Sign(sign::Sign),
    /// Check a manifest again, or a chain of amendments in any order
    Verify(verify::Verify),
    /// Try again what a manifest leaves open, and keep the new evidence beside it
    Prove(prove::Prove),
    /// Check the next version of a contract, and seal it as an amendment
    Amend(seal::Amend),
    /// Show what a counterparty must notice in a new version
    Diff(diff::Compare),
    /// Run a log of events against a contract, a manifest or a chain
    Replay(replay::Replay),
    /// Show where a contract stands: balances, the room under each limit, what is overdue and what comes next
    Status(status::Standing),
    /// Compare two parties' logs: the lines that differ, when the balances part, and what each difference is worth
    Reconcile(reconcile::Reconcile),
    /// Show the least and the most that each account and pool can ever hold
    Exposure(exposure::Exposure),
    /// Write a report for people, as one HTML file
    Render(render::Render),
    /// Write a contract or its proofs in a form that other tools read
    Export(export::Export),
    /// Put contracts in the standard layout, keeping every comment and the meaning
    Fmt(fmt::Fmt),
    /// Explain an error or a lint, with a wrong and a right example
    Explain(explain::Explain),
    /// Write a small, commented contract that proves
    Init(init::Init),
    /// List the clauses of the standard library, or print one with its worked examples
    Clauses(clauses::Clauses),
}

impl Command {
    pub fn run(self) -> Done {
        match self {
            Self::Check(command) => command.run(),
            Self::Genesis(command) => command.run(),
            Self::Keygen(command) => command.run(),
            Self::Sign(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Prove(command) => command.run(),
            Self::Amend(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Status(command) => command.run(),
            Self::Reconcile(command) => command.run(),
            Self::Exposure(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Fmt(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Init(command) => command.run(),
            Self::Clauses(command) => command.run(),
        }
    }
}
