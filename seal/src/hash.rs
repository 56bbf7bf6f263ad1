//! SHA-256, as a manifest spells it.

use std::fmt::Write;

use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// The SHA-256 of a file's bytes. A BOM and CRLF line ends do not change it.
pub fn file_sha256(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let kept = (0..bytes.len()).filter(|position| !bytes[*position..].starts_with(b"\r\n"));
    sha256(kept.map(|position| bytes[position]).collect::<Vec<u8>>())
}
