//! The `manifest` binary: the commands on a real machine, and the three that only a machine has.
//!
//! **No verdict trusts it.** It must never know how anything is proven, nor any crate here but the commands, the
//! library's face and the report. It alone touches a disk.

mod completions;
mod lsp;
mod machine;
mod record;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use proof_manifest_commands::failure::{Done, Failure};
use proof_manifest_commands::status::Status;
use proof_manifest_commands::{command, desk, folders, terminal};

use machine::Machine;

static MACHINE: Machine = Machine::new();

/// Proves that a money contract cannot mint money, overdraw a pool or pass a ceiling, and seals the proofs in a
/// manifest that the parties sign.
#[derive(Parser)]
#[command(name = "manifest", version)]
#[command(
    after_help = "Exit status: 0 all is well, 1 a finding, 2 could not run.\n\nExample:\n  manifest init lease\n  manifest check lease.contract"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
    /// A folder whose files a `use` may read, beside the contract's own
    #[arg(long, global = true, value_name = "DIR")]
    library: Vec<std::path::PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Anywhere(command::Command),
    Record(record::Record),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

impl Command {
    fn run(self) -> Done {
        if !matches!(self, Self::Lsp(_)) {
            MACHINE.begin_progress();
        }
        match self {
            Self::Anywhere(command) => command.run(),
            Self::Record(command) => command.run(),
            Self::Lsp(command) => command.run(),
            Self::Completions(command) => Ok(command.run(Arguments::command())),
        }
    }
}

fn main() -> ExitCode {
    desk::install(&MACHINE);
    let arguments = Arguments::parse();
    match arguments.color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    folders::name_libraries(arguments.library);
    std::panic::set_hook(Box::new(|fault| {
        terminal::complain(&format!(
            "this is a fault in manifest, and says nothing about your files: {fault}"
        ));
    }));
    let run = || arguments.command.run().unwrap_or_else(Failure::report);
    let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    MACHINE.end_progress();
    ExitCode::from(status.unwrap_or(Status::CouldNotRun).max(machine::terminal::status()) as u8)
}
