//! The reader of manifests, and behind it the kernel, the replay of witnesses and the search.

#![no_main]

use proof_manifest::{ErrorKind, Manifest, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.budget = 200_000;
    match Manifest::verify(bytes, &options) {
        Ok(manifest) => {
            assert_eq!(manifest.text(), proof_manifest_dsl::normalise(str::from_utf8(bytes).unwrap()))
        }
        Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}"),
    }
});
