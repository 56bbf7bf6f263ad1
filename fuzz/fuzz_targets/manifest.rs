//! The reader of manifests and of later evidence, and behind it the kernel, the replay of witnesses and the search.

#![no_main]

use std::sync::LazyLock;

use proof_manifest::{ErrorKind, LaterEvidence, Manifest, Options};

static LOTTERY: LazyLock<Manifest> = LazyLock::new(|| {
    Manifest::verify(include_str!("../../corpus/format2/lottery.manifest.yaml"), &Options::default()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.budget = 200_000;
    match LaterEvidence::verify(bytes, &LOTTERY, &options) {
        // Its promise is false, but only on a run that is far past the budget.
        Ok(later) => assert!(later.additions().all(|(_, now)| now.depth.is_some())),
        Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}"),
    }
    match Manifest::verify(bytes, &options) {
        Ok(manifest) => {
            assert_eq!(manifest.text(), proof_manifest::text::normalise(str::from_utf8(bytes).unwrap()))
        }
        Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}"),
    }
});
