//! `manifest completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use proof_manifest_commands::status::Status;
use proof_manifest_commands::terminal;

/// Print a script that completes commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(manifest completions bash)")]
pub struct Completions {
    /// Your shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut commands: Command) -> Status {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "manifest", &mut script);
        terminal::print(&String::from_utf8_lossy(&script));
        Status::AllIsWell
    }
}
