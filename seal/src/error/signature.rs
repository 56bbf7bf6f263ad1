//! Why a key, a signature or a line of `allowed_signers` does not count.

use proof_manifest_dsl::text::{Undecodable, excerpt};
use ssh_key::Algorithm;

use crate::key_time::KeyTime;
use crate::limits::MOST_RSA_BITS;

#[derive(Clone, Debug, thiserror::Error)]
pub enum BadKey {
    #[error(transparent)]
    Text(#[from] Undecodable),
    #[error("it needs a type and a key")]
    Incomplete,
    #[error("it has a character outside ASCII")]
    NotAscii,
    #[error(transparent)]
    Damaged(ssh_key::Error),
    #[error("it is no key in OpenSSH's format ({0})")]
    NoKey(Box<BadKey>),
    #[error("it is a public key; signing needs the private one")]
    Public,
    #[error("it is no OpenSSH private key ({0})")]
    NoPrivateKey(ssh_key::Error),
    #[error("it is an {0} key, and only Ed25519 keys sign manifests")]
    OtherType(Algorithm),
    #[error("it needs a passphrase: {cause}")]
    NoPassphrase { cause: String },
    #[error("the passphrase is wrong")]
    WrongPassphrase,
}

/// It reads on from the words `the signature`.
#[derive(Debug, thiserror::Error)]
pub enum BadSignature {
    #[error("cannot be read ({0})")]
    Text(#[from] Undecodable),
    #[error("cannot be read ({0})")]
    Damaged(#[from] ssh_key::Error),
    #[error("is an empty file; its party must sign again")]
    Empty,
    #[error("is cut short; ask for it again")]
    CutShort,
    #[error("was made for the namespace `{}`, not `{wanted}`", excerpt(.found))]
    OtherNamespace { found: String, wanted: &'static str },
    #[error("has the algorithm {0}, which does not count for its key")]
    OtherAlgorithm(Algorithm),
    #[error("does not fit this manifest: one of them has changed")]
    Mismatch,
    #[error("does not fit this line: it or a line before it has changed")]
    OtherLine,
    #[error("was made with another key, {fingerprint}")]
    OtherKey { fingerprint: String },
    #[error("was made with a damaged key")]
    DamagedKey,
    #[error("was made with an RSA key past the limit of {MOST_RSA_BITS} bits")]
    LongKey,
    #[error("was made with a certificate; sign with the key itself")]
    Certificate,
    #[error("was made with a key of the unknown type {0}")]
    UnknownKeyType(Algorithm),
    #[error("was made with a weak key")]
    WeakKey,
}

/// It reads on from the words `line 3`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BadSignersLine {
    #[error("goes on after a CR; save the file with LF line ends")]
    CarriageReturn,
    #[error("should be a party's name, a key's type and the key, as in `buyer ssh-ed25519 AAAA…`")]
    NoKey,
    #[error("has a quote that is never closed")]
    OpenQuote,
    #[error("has a damaged key ({0})")]
    DamagedKey(BadKey),
    #[error("has `{option}` with no time of the form YYYYMMDD[HHMM[SS]][Z]")]
    NoTime { option: String },
    #[error("needs straight double quotes around the value of `{option}`")]
    Unquoted { option: String },
    #[error("has the unknown option `{}`", excerpt(.option))]
    UnknownOption { option: String },
    #[error("has `{option}` twice")]
    RepeatedOption { option: String },
    #[error("needs one comma between its options, and none after them")]
    Comma,
    #[error("has a `valid-before` that is not later than its `valid-after`")]
    NeverValid,
}

#[derive(Debug, thiserror::Error)]
pub enum BadSigners {
    #[error(transparent)]
    Text(#[from] Undecodable),
    #[error("line {line} {cause}")]
    Line { line: u64, cause: BadSignersLine },
}

/// Why a line gives a party's key no trust. It reads on from the words `line 3`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Distrust {
    #[error(transparent)]
    Unread(BadSignersLine),
    #[error("lists it as a certificate authority")]
    Authority,
    #[error("limits it to other namespaces than `{0}`")]
    OtherNamespaces(&'static str),
    #[error("trusts it only from {0}")]
    NotYet(KeyTime),
    #[error("trusts it only until {0}")]
    Expired(KeyTime),
    #[error("excludes that party with `{}`", excerpt(.listed))]
    Excluded { listed: String },
    #[error("lists it for `{}`, in other letter case than the contract's `{party}`", excerpt(.listed))]
    LetterCase { listed: String, party: String },
    #[error("lists it for the pattern `{}`, and only a party's own name counts", excerpt(.listed))]
    Pattern { listed: String },
    #[error("has a curly quote; use a straight one")]
    CurlyQuote,
    #[error("lists it for `{}`", excerpt(.listed))]
    OtherParty { listed: String },
}

#[derive(Debug, thiserror::Error)]
pub enum BadRevocationList {
    #[error(transparent)]
    Text(#[from] Undecodable),
    #[error("line {line} should be a key as in a .pub file, with nothing before it ({cause})")]
    NoKey { line: u64, cause: BadKey },
    #[error("the revocation list has an unknown version")]
    Version,
    #[error("the revocation list has a damaged hash")]
    Hash,
    #[error("the revocation list has a critical extension that is unknown")]
    Extension,
    #[error("the revocation list has a section of an unknown type")]
    Section,
    #[error("the revocation list is cut short")]
    CutShort,
}
