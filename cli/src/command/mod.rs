//! One module for each command: its options, and what it does.

pub mod check;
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
pub mod render;
pub mod replay;
pub mod seal;
pub mod sign;
pub mod verify;

use crate::arguments::Command;
use crate::failure::Done;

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
        Command::Replay(command) => command.run(),
        Command::Exposure(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Completions(command) => Ok(command.run()),
    }
}
