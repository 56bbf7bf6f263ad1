//! SHA-256, as a manifest spells it.

use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hexadecimal(Sha256::new_with_prefix(bytes))
}

/// The hash of all that it has been given.
pub fn hexadecimal(hasher: Sha256) -> String {
    let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
    let mut text = String::with_capacity(64);
    text.extend(hasher.finalize().iter().flat_map(|byte| [byte >> 4, byte & 15].map(digit)));
    text
}

/// The SHA-256 of a file's bytes. A BOM and CRLF line ends do not change it.
pub fn file_sha256(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let kept = (0..bytes.len()).filter(|position| !bytes[*position..].starts_with(b"\r\n"));
    sha256(kept.map(|position| bytes[position]).collect::<Vec<u8>>())
}

/// How many of a file's first lines have this [`file_sha256`], with or without the end of the last.
pub fn lines_with_sha256(bytes: &[u8], wanted: &str) -> Option<u64> {
    let (bytes, mut hasher) = (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), Sha256::new());
    let lines = (1..).zip(bytes.split(|byte| *byte == b'\n'));
    for (number, line) in lines {
        for part in [line.strip_suffix(b"\r").unwrap_or(line), b"\n"] {
            hasher.update(part);
            if hexadecimal(hasher.clone()) == wanted {
                return Some(number);
            }
        }
    }
    None
}
