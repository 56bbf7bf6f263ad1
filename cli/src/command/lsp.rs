//! `manifest lsp`.

use clap::Args;

use crate::arguments::Rigour;
use crate::failure::{Done, Failure};
use crate::lsp;
use crate::status::Status;

/// Serve an editor over the Language Server Protocol, on standard input and output
#[derive(Args)]
#[command(after_help = "Example:\n  manifest lsp --profile strict.yaml")]
pub struct Lsp {
    #[command(flatten)]
    rigour: Rigour,
    /// Some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
    /// Be the process that proves one text for the server
    #[arg(long, hide = true)]
    prover: bool,
}

impl Lsp {
    pub fn run(self) -> Done {
        let options = self.rigour.options()?;
        let ended =
            if self.prover { lsp::prove(&options).map(|()| Status::AllIsWell) } else { lsp::serve(options) };
        ended.map_err(|error| Failure::new(format!("the language server: {error}")))
    }
}
