//! The readers of `allowed_signers`, revocation lists, signatures and keys.

#![no_main]

use std::sync::LazyLock;

use proof_manifest::{Contract, Manifest, Options, PublicKey, RevokedKeys, Signers, SigningKey, prove};

/// Nobody has signed it.
static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    let options = Options::default();
    let contract = Contract::parse("contract unsigned party buyer party supplier", &options).unwrap();
    Manifest::seal(prove(&contract, &options).unwrap()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = SigningKey::from_openssh(bytes, || Err(std::io::ErrorKind::NotFound.into()));
    let _ = (PublicKey::from_openssh(bytes), RevokedKeys::parse(bytes));
    // A list of signers, and then a signature.
    let (signers, signature) =
        bytes.split_at(bytes.windows(5).position(|run| run == b"-----").unwrap_or(bytes.len()));
    let signers = Signers::parse(signers).or_else(|_| Signers::parse("")).unwrap();
    for checked in signers.check(&MANIFEST, None, |_| Some(signature.to_vec())) {
        assert!(!checked.status.is_valid());
    }
});
