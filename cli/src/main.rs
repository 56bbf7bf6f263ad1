//! The `manifest` command: files in, text out. How anything is proven is the library's business.

mod arguments;
mod command;
mod failure;
mod files;
mod html;
mod key;
mod lsp;
mod predecessor;
mod private_ids;
mod subject;
mod terminal;
mod trust;
mod view;

use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;
use failure::Status;

/// Enough for the deepest nesting that the limits allow.
const STACK_BYTES: usize = 16 << 20;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.color.apply();
    std::panic::set_hook(Box::new(|fault| {
        terminal::complain(&format!(
            "this is a fault in manifest, and says nothing about your files: {fault}"
        ));
    }));
    let run = || command::run(arguments.command).unwrap_or_else(failure::Failure::report);
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| match pool {
        Ok(pool) => pool.install(run),
        Err(error) => failure::Failure::new(format!("cannot start a thread: {error}")).report(),
    }));
    ExitCode::from(status.unwrap_or(Status::CouldNotRun).max(terminal::status()) as u8)
}
