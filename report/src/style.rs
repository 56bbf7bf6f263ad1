//! Colours on a terminal. A front end strips them where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use proof_manifest_dsl::text::printable;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const STRONG: Style = Style::new().bold();

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}
