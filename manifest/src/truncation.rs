//! Names the cause where a manifest is refused because its end is lost.

use crate::error::{Error, ErrorKind};
use crate::manifest::FIRST_LINE;

/// The last section of every format.
const EVIDENCE: &str = "\n  evidence:";

/// `error` is why `text` does not verify.
pub fn explained(text: &str, error: Error) -> Error {
    let (message, lines) = (error.to_string(), text.lines().count());
    let begins_right = text.starts_with(FIRST_LINE) || FIRST_LINE.starts_with(text);
    if !begins_right || matches!(error.kind(), ErrorKind::Limit | ErrorKind::Internal) {
        return error;
    }
    let place = match text {
        "" => "it is empty".to_owned(),
        _ if !text.contains(EVIDENCE) => format!("it ends at line {lines}, before its evidence"),
        _ if text.ends_with(":\n") => format!("it ends at line {lines}, which begins a part"),
        _ if message.starts_with("white space") && !text.ends_with('\n') => {
            return error
                .kind()
                .because(format!("it lacks its last line end, so it is cut short, or else {message}"));
        }
        _ if !text.ends_with('\n') => format!("it ends in the middle of line {lines}"),
        // Evidence that ends early looks like evidence that was never there.
        _ if ["evidence", "certificate", "witness"].iter().any(|word| message.contains(word)) => {
            return error.kind().because(format!("{message}; it was edited, or it is cut short"));
        }
        _ => return error,
    };
    error.kind().because(format!("it is cut short: {place}; get the whole file as it was sealed"))
}
