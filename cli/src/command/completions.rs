//! `manifest completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::failure::Status;
use crate::terminal;

/// Print a script that completes commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(manifest completions bash)")]
pub struct Completions {
    /// Your shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Status {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "manifest", &mut script);
        terminal::print(&String::from_utf8_lossy(&script));
        Status::AllIsWell
    }
}
