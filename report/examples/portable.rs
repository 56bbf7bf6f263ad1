//! Does the library's work with no file, clock or thread, and on a stack of 1 MiB, and hashes all that comes of it.
//!
//! `.ci/wasm` runs it natively for the hash, and then as WebAssembly, which must get the same.

use proof_manifest::{Contract, Manifest, Options, Result, SigningKey, authoring, compare, prove, sha256};
use proof_manifest_report::checked::Checked;
use proof_manifest_report::{Controls, changes, verdicts};
use proof_manifest_testkit::deepest_sources;

const CONTROLS: Controls =
    Controls { allow: "", budget: "", depth: "", log: "", signers: "", verify_time: "" };

const SOURCES: [&str; 4] = [
    include_str!("../../corpus/escrow.contract"),
    include_str!("../../corpus/share_vesting.contract"),
    include_str!("../../corpus/amendments/lifts.0.contract"),
    include_str!("../../corpus/amendments/lifts.1.contract"),
];

const MANIFESTS: [&str; 2] = [
    include_str!("../../corpus/sealed/escrow.manifest.yaml"),
    include_str!("../../corpus/format2/lottery.manifest.yaml"),
];

fn results() -> Result<String> {
    let (mut options, mut text) = (Options::default(), String::new());
    let mut earlier = Manifest::verify(MANIFESTS[0], &options)?.report().clone();
    text += &format!("{:?}", Manifest::verify(MANIFESTS[1], &options)?.report().properties());
    options.budget = 2_000_000;
    for source in SOURCES.map(String::from).into_iter().chain(deepest_sources()) {
        let report = prove(&Contract::parse(authoring::format(source)?, &options)?, &options)?;
        let checked = Checked::of("", report.clone(), &options, &CONTROLS).with_advice(&CONTROLS);
        text += &verdicts::full(&checked, &options);
        text += &changes::with_source(&compare(&earlier, &report, &options)?, &Default::default());
        if !checked.is_blocked(&options) {
            let manifest = Manifest::verify(Manifest::seal(report.clone())?.text(), &Options::default())?;
            text += &SigningKey::from_seed("p", &[7; 32]).sign(&manifest)?;
        }
        earlier = report;
    }
    Ok(text)
}

fn main() -> Result<()> {
    let hash = sha256(results()?);
    match option_env!("NATIVE_SHA256") {
        Some(native) => assert_eq!(hash, native),
        None => println!("{hash}"),
    }
    Ok(())
}
