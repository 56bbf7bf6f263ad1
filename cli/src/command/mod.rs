//! One module for each command: its options, and what it does.

pub mod check;
pub mod clauses;
pub mod completions;
pub mod diff;
pub mod explain;
pub mod export;
pub mod exposure;
pub mod fmt;
pub mod init;
pub mod keygen;
pub mod lsp;
pub mod prove;
pub mod reconcile;
pub mod record;
pub mod render;
pub mod replay;
pub mod seal;
pub mod sign;
pub mod status;
pub mod verify;

use clap::{CommandFactory, Parser, Subcommand};

use crate::arguments::Colour;
use crate::failure::Done;

/// Proves that a money contract cannot mint money, overdraw a pool or pass a ceiling, and seals the proofs in a
/// manifest that the parties sign.
#[derive(Parser)]
#[command(name = "manifest", version)]
#[command(
    after_help = "Exit status: 0 all is well, 1 a finding, 2 could not run.\n\nExample:\n  manifest init lease\n  manifest check lease.contract"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Colour,
    /// A folder whose files a `use` may read, beside the contract's own
    #[arg(long, global = true, value_name = "DIR")]
    pub library: Vec<std::path::PathBuf>,
}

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
    Record(record::Record),
    Replay(replay::Replay),
    Status(status::Standing),
    Reconcile(reconcile::Reconcile),
    Exposure(exposure::Exposure),
    Render(render::Render),
    Export(export::Export),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Explain(explain::Explain),
    Init(init::Init),
    Clauses(clauses::Clauses),
    Completions(completions::Completions),
}

pub fn run(command: Command) -> Done {
    match command {
        Command::Check(command) => command.run(),
        Command::Genesis(command) => command.run(),
        Command::Keygen(command) => command.run(),
        Command::Sign(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Prove(command) => command.run(),
        Command::Amend(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Record(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Status(command) => command.run(),
        Command::Reconcile(command) => command.run(),
        Command::Exposure(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Clauses(command) => command.run(),
        Command::Completions(command) => Ok(command.run(Arguments::command())),
    }
}
