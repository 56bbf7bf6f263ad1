//! The `manifest` command: files in, text out.
//!
//! **No verdict trusts it.** It uses the library's face and the report, as any other program could, and must never
//! know another crate here, or how anything is proven. It alone touches files, and names flags.

mod arguments;
mod command;
mod failure;
mod files;
mod folders;
mod history;
mod key;
mod lsp;
mod output;
mod predecessor;
mod private_ids;
mod recording;
mod remedies;
mod sarif;
mod snapshot;
mod status;
mod subject;
mod terminal;
mod trust;

use std::process::ExitCode;

use clap::Parser;

use command::Arguments;
use status::Status;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.color.apply();
    folders::name_libraries(arguments.library);
    std::panic::set_hook(Box::new(|fault| {
        terminal::complain(&format!(
            "this is a fault in manifest, and says nothing about your files: {fault}"
        ));
    }));
    let run = || command::run(arguments.command).unwrap_or_else(failure::Failure::report);
    let pool = rayon::ThreadPoolBuilder::new().build();
    let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| match pool {
        Ok(pool) => pool.install(run),
        Err(error) => failure::Failure::new(format!("cannot start a thread: {error}")).report(),
    }));
    ExitCode::from(status.unwrap_or(Status::CouldNotRun).max(terminal::status()) as u8)
}
