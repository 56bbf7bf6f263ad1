//! The hashes that chain the lines of a recorded log. `docs/records.md` defines them.

use std::sync::Arc;

use proof_manifest_seal::hash::hexadecimal;
use sha2::{Digest, Sha256};

use crate::error::Unreadable;
use crate::written::Stamp;

const START: &str = r#"{"manifest": ""#;
const HASH: &str = r#", "hash": ""#;
const SIGNATURE: &str = r#"", "signature": ""#;
const HASH_DIGITS: usize = 64;

/// Where a log ends, so that a line can follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEnd {
    /// Of its last line, or of all its lines if none is recorded.
    pub hash: String,
    /// The SHA-256 of the manifest that its last line is recorded under.
    pub manifest: Option<Arc<str>>,
    /// A last line that its writer never finished.
    pub unfinished_line: Option<u64>,
}

/// A JSON object without its closing brace, and the hash that ties it to the line before.
#[derive(Clone, Debug)]
pub struct ChainedLine {
    body: String,
    pub hash: String,
}

impl ChainedLine {
    /// `object` is one line of JSON, with at least one member.
    pub fn after(previous_hash: &str, object: &str) -> Self {
        let body = object.strip_suffix('}').unwrap_or(object);
        Self { hash: hash_of(previous_hash, body), body: body.into() }
    }

    /// The line after which all are recorded under this manifest.
    pub fn start(previous_hash: &str, manifest: &str) -> Self {
        Self::after(previous_hash, &format!("{START}{manifest}\"}}"))
    }

    /// With its line end.
    pub fn text(&self, signature: Option<&str>) -> String {
        let signature = signature.map(|signature| format!("{SIGNATURE}{signature}")).unwrap_or_default();
        format!("{}{HASH}{}{signature}\"}}\n", self.body, self.hash)
    }
}

fn hash_of(previous_hash: &str, body: &str) -> String {
    hexadecimal(Sha256::new_with_prefix(previous_hash).chain_update(body))
}

/// The manifest that a log names in its first line, if it is recorded from there on.
pub fn first_manifest(log: &[u8]) -> Option<&str> {
    let log = log.strip_prefix("\u{feff}".as_bytes()).unwrap_or(log);
    str::from_utf8(log.strip_prefix(START.as_bytes())?.get(..HASH_DIGITS)?).ok()
}

pub enum Link<'t> {
    /// No line is recorded yet.
    Plain,
    Start,
    /// With the line's body, which lacks its closing brace.
    Recorded(&'t str, Stamp),
}

/// Follows the lines of one file.
#[derive(Default)]
pub struct Chain {
    plain_lines: Sha256,
    /// The manifest, and the hash of the last line.
    last: Option<(Arc<str>, String)>,
}

impl Chain {
    pub fn is_recorded(&self) -> bool {
        self.last.is_some()
    }

    pub fn last_hash(&self) -> Option<&str> {
        self.last.as_ref().map(|(_, hash)| &**hash)
    }

    pub fn end(&self, unfinished_line: Option<u64>) -> LogEnd {
        let hash = self.last_hash().map_or_else(|| hexadecimal(self.plain_lines.clone()), String::from);
        LogEnd { hash, manifest: self.last.as_ref().map(|(manifest, _)| manifest.clone()), unfinished_line }
    }

    /// Whether a writer that was stopped could have left this as the last line.
    pub fn may_be_unfinished(&self, text: &str) -> bool {
        (self.is_recorded() || text.starts_with(START) || START.starts_with(text))
            && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err_and(|error| error.is_eof())
    }

    pub fn follow<'t>(&mut self, text: &'t str) -> Result<Link<'t>, Unreadable> {
        let named = text.strip_prefix(START);
        if named.is_none() && self.last.is_none() {
            self.plain_lines.update(text);
            self.plain_lines.update("\n");
            return Ok(Link::Plain);
        }
        let (body, hash, signature) = parts(text.trim_end()).ok_or(Unreadable::NoHash)?;
        let due = match self.last_hash() {
            Some(previous) => hash_of(previous, body),
            None => hash_of(&self.end(None).hash, body),
        };
        let manifest = match (named, self.last.take()) {
            (None, Some((manifest, _))) => manifest,
            _ => body[START.len().min(body.len())..].trim_end_matches('"').into(),
        };
        self.last = Some((manifest.clone(), hash.into()));
        if hash != due {
            return Err(Unreadable::BrokenChain);
        }
        let stamp = || Stamp { manifest, hash: due, signature: signature.map(String::from) };
        Ok(if named.is_some() { Link::Start } else { Link::Recorded(body, stamp()) })
    }
}

/// Whether it ends as a recorded line does.
pub fn has_hash(text: &str) -> bool {
    parts(text.trim_end()).is_some()
}

/// The body, the hash and the signature.
fn parts(text: &str) -> Option<(&str, &str, Option<&str>)> {
    let text = text.strip_suffix("\"}")?;
    let quote = memchr::memrchr(b'"', text.as_bytes())? + 1;
    let (rest, signature) = match text[..quote].strip_suffix(SIGNATURE) {
        Some(rest) => (rest, Some(&text[quote..])),
        None => (text, None),
    };
    let (rest, hash) = rest.split_at_checked(rest.len().checked_sub(HASH_DIGITS)?)?;
    Some((rest.strip_suffix(HASH)?, hash, signature))
}
