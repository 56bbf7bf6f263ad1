//! Keys and signatures as they come out of a mail.

/// A key or signature without the spaces and empty lines that it gains when it is pasted into a mail.
pub(super) fn tidied(pem: &str) -> String {
    pem.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
