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

#[derive(Subcommand)]
pub enum Command {
    Check(check::Check),
    Genesis(seal::Genesis),
    Keygen(keygen::Keygen),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Prove(prove::Prove),
    Amend(seal::Amend),
    Diff(diff::Compare),
    Replay(replay::Replay),
    Status(status::Standing),
    Reconcile(reconcile::Reconcile),
    Exposure(exposure::Exposure),
    Render(render::Render),
    Export(export::Export),
    Fmt(fmt::Fmt),
    Explain(explain::Explain),
    Init(init::Init),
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
