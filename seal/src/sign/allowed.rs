//! One line of `allowed_signers`, read as `ssh-keygen -Y verify` reads it: `PRINCIPALS [OPTIONS] TYPE KEY [COMMENT]`.

use wildmatch::WildMatch;

use super::public::SshPublicKey;
use crate::error::{BadSignersLine, Distrust};
use crate::key_time::KeyTime;
use jiff::tz::TimeZone;
use proof_manifest_dsl::text::nfc;

const BLANKS: [char; 2] = [' ', '\t'];
const BLANKS_AND_RETURN: [char; 3] = [' ', '\t', '\r'];
/// With a pattern this long, OpenSSH matches nothing in its list.
const PATTERN_BYTES: usize = 1023;

#[derive(Clone, Debug)]
pub struct AllowedLine {
    principals: String,
    pub key: SshPublicKey,
    options: KeyOptions,
}

#[derive(Clone, Debug, Default)]
struct KeyOptions {
    is_authority: bool,
    namespaces: Option<String>,
    valid_after: Option<KeyTime>,
    valid_before: Option<KeyTime>,
}

impl AllowedLine {
    /// None for a blank line or a comment.
    pub fn read(line: &str, local: &TimeZone) -> Option<Result<Self, BadSignersLine>> {
        let line = line.split('\0').next().unwrap_or_default().trim_start_matches(BLANKS_AND_RETURN);
        (!line.is_empty() && !line.starts_with('#')).then(|| Self::read_filled(line, local))
    }

    fn read_filled(line: &str, local: &TimeZone) -> Result<Self, BadSignersLine> {
        let (start, rest) = line.split_at(line.find([' ', '\t', '\r', '"']).ok_or(BadSignersLine::NoKey)?);
        let (quoted, rest) = match rest.strip_prefix('"') {
            Some(inner) => inner.split_once('"').ok_or(BadSignersLine::OpenQuote)?,
            None => ("", rest),
        };
        let (principals, rest) =
            (nfc(&[start, quoted].concat()).into_owned(), rest.trim_start_matches(BLANKS_AND_RETURN));
        let damage = match SshPublicKey::starting(rest) {
            Ok(key) => return Ok(Self { principals, key, options: KeyOptions::default() }),
            Err(cause) => cause,
        };
        let (options, key) = rest.split_at(end_of_options(rest).ok_or(BadSignersLine::OpenQuote)?);
        let is_key_type =
            |text: &str| ["ssh-", "sk-", "ecdsa-"].iter().any(|start| text.trim_start().starts_with(start));
        let key = SshPublicKey::starting(key).map_err(|cause| match () {
            () if is_key_type(rest) => BadSignersLine::DamagedKey(damage),
            () if is_key_type(key) => BadSignersLine::DamagedKey(cause),
            () => BadSignersLine::NoKey,
        })?;
        Ok(Self { principals, key, options: KeyOptions::read(options, local)? })
    }

    /// Whether the party's own name stands among its principals.
    fn names(&self, party: &str) -> bool {
        self.principals.split(',').any(|principal| principal == party)
    }

    /// Why it gives this party no trust, if it does not.
    pub fn objection(&self, party: &str, namespace: &'static str, time: KeyTime) -> Option<Distrust> {
        let KeyOptions { is_authority, namespaces, valid_after, valid_before } = &self.options;
        if !self.names(party) || !is_in_list(party, &self.principals) {
            return Some(self.why_not_for(party));
        }
        if *is_authority {
            return Some(Distrust::Authority);
        }
        if namespaces.as_ref().is_some_and(|list| !is_in_list(namespace, list)) {
            return Some(Distrust::OtherNamespaces(namespace));
        }
        let early = valid_after.filter(|first| time < *first).map(Distrust::NotYet);
        early.or(valid_before.filter(|last| *last < time).map(Distrust::Expired))
    }

    fn why_not_for(&self, party: &str) -> Distrust {
        let listed = self.principals.clone();
        if self.names(party) {
            Distrust::Excluded { listed }
        } else if self.principals.split(',').any(|principal| principal.to_lowercase() == party.to_lowercase())
        {
            Distrust::LetterCase { listed, party: party.into() }
        } else if is_in_list(party, &self.principals) {
            Distrust::Pattern { listed }
        } else if listed.contains(['“', '”', '‘', '’']) {
            Distrust::CurlyQuote
        } else {
            Distrust::OtherParty { listed }
        }
    }
}

impl KeyOptions {
    fn read(mut rest: &str, local: &TimeZone) -> Result<Self, BadSignersLine> {
        let mut options = Self::default();
        loop {
            let (written, after) = rest.split_at(rest.find([',', '=']).unwrap_or(rest.len()));
            let name = written.to_ascii_lowercase();
            rest = after;
            let time = |value: String| {
                KeyTime::read(&value, local).ok_or_else(|| BadSignersLine::NoTime { option: name.clone() })
            };
            let mut value =
                || take_value(&mut rest).ok_or_else(|| BadSignersLine::Unquoted { option: name.clone() });
            let is_repeated = match &*name {
                "" => false,
                "cert-authority" => {
                    options.is_authority = true;
                    false
                }
                "namespaces" => options.namespaces.replace(value()?).is_some(),
                "valid-after" => options.valid_after.replace(time(value()?)?).is_some(),
                "valid-before" => options.valid_before.replace(time(value()?)?).is_some(),
                _ => return Err(BadSignersLine::UnknownOption { option: written.into() }),
            };
            if is_repeated {
                return Err(BadSignersLine::RepeatedOption { option: name });
            }
            if rest.is_empty() {
                break;
            }
            rest = rest.strip_prefix(',').filter(|next| !next.is_empty()).ok_or(BadSignersLine::Comma)?;
        }
        if options.valid_after.zip(options.valid_before).is_some_and(|(first, last)| last <= first) {
            return Err(BadSignersLine::NeverValid);
        }
        Ok(options)
    }
}

/// The offsets of the quotes that no backslash escapes.
fn quotes(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('"').map(|(offset, _)| offset).filter(|offset| !text[..*offset].ends_with('\\'))
}

/// The first blank outside quotes.
fn end_of_options(text: &str) -> Option<usize> {
    let (mut quotes, mut start) = (quotes(text), 0);
    loop {
        let opening = quotes.next();
        if let Some(blank) = text[start..opening.unwrap_or(text.len())].find(BLANKS) {
            return Some(start + blank);
        }
        if opening.is_none() {
            return Some(text.len());
        }
        start = quotes.next()?;
    }
}

/// Takes `="VALUE"` from the front.
fn take_value(rest: &mut &str) -> Option<String> {
    let inner = rest.strip_prefix("=\"")?;
    let end = quotes(inner).next()?;
    *rest = &inner[end + 1..];
    Some(inner[..end].replace("\\\"", "\""))
}

/// OpenSSH's lists of patterns, with `*`, `?` for one byte, and `!` for an exception.
fn is_in_list(name: &str, list: &str) -> bool {
    let bytes = |text: &str| text.bytes().map(char::from).collect::<String>();
    let fits = |pattern: &str| WildMatch::new(&bytes(pattern)).matches(&bytes(name));
    let excludes = |entry: &str| {
        let exception = entry.strip_prefix('!');
        exception.unwrap_or(entry).len() >= PATTERN_BYTES || exception.is_some_and(fits)
    };
    !list.split(',').any(excludes) && list.split(',').any(fits)
}
