//! `manifest fmt`.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::authoring::format;
use proof_manifest::limits::SOURCE_BYTES;

use crate::desk::desk;
use crate::failure::{About, Done};
use crate::status::Status;
use crate::{files, terminal};

#[derive(Args)]
#[command(after_help = "Example:\n  manifest fmt lease.contract")]
pub struct Fmt {
    /// Contracts to rewrite in place; `-` is standard input and output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and exit 1 if a file is not in the standard layout
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> Done {
        let statuses =
            self.files.iter().map(|path| self.format(path).unwrap_or_else(|failure| failure.report()));
        Ok(statuses.max().unwrap_or_default())
    }

    fn format(&self, path: &Path) -> Done {
        let (is_piped, mut source) = (path == Path::new("-"), Vec::new());
        if is_piped {
            desk().standard_input().take(SOURCE_BYTES as u64 + 1).read_to_end(&mut source).about(path)?;
        } else {
            source = files::read(path, SOURCE_BYTES)?;
        }
        let formatted = format(&source).about(path)?;
        // A checkout with CRLF line ends is in the standard layout too.
        let source = String::from_utf8_lossy(&source);
        let source = proof_manifest::text::normalise(&source);
        let is_tidy = formatted == source;
        if self.check && !is_tidy {
            let line = 1 + source.lines().zip(formatted.lines()).take_while(|(old, new)| old == new).count();
            terminal::say(format!("{}:{line}: not in the standard layout", path.display()));
            return Ok(Status::Finding);
        }
        if is_piped && !self.check {
            terminal::print(&formatted);
        } else if !is_tidy {
            files::replace(path, formatted.as_bytes())?;
            terminal::say(format!("formatted {}", path.display()));
        }
        Ok(Status::AllIsWell)
    }
}
