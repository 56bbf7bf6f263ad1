//! `check`, `genesis` and `verify` on the corpus, and Z3's Spacer on the same contracts. Needs `z3`.
//!
//! How hard Spacer finds a contract turns on its translation. To hold that still, set `RELEASED` to another
//! release's `manifest`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use proof_manifest_testkit::corpus;

use crate::Outcome;
use crate::measure::{
    Cost, attempt, command, in_turns, manifest, median, once, released, side_by_side, table_head,
};

const SPACER_CPU_SECONDS: f64 = 10.0;

/// Copies the contracts into the folder, each under its bare name.
fn copied(paths: Vec<PathBuf>, folder: &Path) -> Outcome<Vec<String>> {
    let each = paths.iter().map(|path| {
        let name = path.file_stem().unwrap_or_default();
        fs::copy(path, folder.join(name))?;
        Ok(name.to_string_lossy().into())
    });
    each.collect()
}

/// A contract with a verdict that blocks sealing exits 1, after the same work.
fn genesis(folder: &Path, names: &[String]) -> Outcome<Vec<Cost>> {
    let costs = in_turns(
        names.iter().map(|name| manifest(folder, &format!("genesis {name} -o {name}.yaml"))),
        attempt,
    )?;
    match names.iter().zip(&costs).find(|(_, cost)| !matches!(cost.status, Some(0 | 1))) {
        Some((name, cost)) => Err(format!("`genesis {name}` could not run: {}", cost.output).into()),
        None => Ok(costs),
    }
}

/// What Spacer says of all the promises together, and its CPU seconds.
fn spacer(folder: &Path, exporter: &OsStr, name: &str) -> Outcome<(&'static str, f64)> {
    once(&mut command(folder, exporter, &format!("export {name} --to horn -o {name}.smt2")))?;
    let script = format!("ulimit -t {SPACER_CPU_SECONDS}; exec z3 {name}.smt2");
    let cost = attempt(command(folder, "sh", "-c").arg(script))?;
    match (cost.output.trim(), cost.status) {
        ("sat", _) => Ok(("proven", cost.cpu_seconds)),
        ("unsat", _) => Ok(("refuted", cost.cpu_seconds)),
        ("unknown", _) => Ok(("gave up", cost.cpu_seconds)),
        ("", None) => Ok(("timed out", SPACER_CPU_SECONDS)),
        (output, status) => Err(format!("z3 ended with {status:?} on {name}: {output}").into()),
    }
}

/// Spacer sees only the model. Where that allows more than the contract does, it may refute what a search bears out.
fn check_agreement(folder: &Path, name: &str, answer: &str) -> Outcome {
    attempt(command(folder, "sh", "-c").args([
        &format!("\"$0\" check {name} --engine invariants --format json > {name}.json"),
        env!("CARGO_BIN_EXE_manifest"),
    ]))?;
    let report: serde_json::Value = serde_json::from_slice(&fs::read(folder.join(format!("{name}.json")))?)?;
    let obligations = report["obligations"].as_array().ok_or("`check` lists no obligations")?;
    let is_broken = obligations.iter().any(|each| each["verdict"] == "VIOLATED" && each["trace"].is_array());
    let is_open = obligations.iter().any(|each| each["method"] == "none");
    if answer == "proven" && is_broken || answer == "refuted" && !is_broken && !is_open {
        return Err(format!("Spacer and `check` disagree on {name}").into());
    }
    Ok(())
}

/// A row's last cells: `genesis`, its memory, `verify` and the manifest's size.
fn sealing(folder: &Path, name: &str) -> Outcome<String> {
    let (seal, verify) =
        (format!("genesis {name} -o {name}.yaml"), format!("verify {name}.yaml --proofs-only"));
    let (mut cost, mut sealed) = (attempt(&mut manifest(folder, &seal))?, "– | –".into());
    if cost.status == Some(0) {
        let costs = side_by_side([seal, verify].map(|arguments| manifest(folder, &arguments)))?;
        let kilobytes = fs::metadata(folder.join(format!("{name}.yaml")))?.len() as f64 / 1e3;
        (cost, sealed) = (costs[0].clone(), format!("{:.1} | {kilobytes:.0}", costs[1].cpu_seconds * 1e3));
    } else {
        cost = genesis(folder, &[name.into()])?.remove(0);
    }
    Ok(format!(
        "{:.0} | {:.0} | {:.0} | {sealed}",
        cost.seconds * 1e3,
        cost.cpu_seconds * 1e3,
        cost.megabytes()
    ))
}

const SEALING: [&str; 5] = ["`genesis`, ms", "CPU ms", "MB", "`verify`, CPU ms", "Manifest, KB"];

pub fn beside_spacer(folder: &Path) -> Outcome {
    println!("{}", once(&mut command(folder, "z3", "--version"))?.output);
    table_head(
        &[&["Contract", "Spacer", "CPU ms", "`check`, CPU ms", "Times faster"][..], &SEALING].concat(),
    );
    // The release cannot read the contracts of real size.
    let groups = [
        ("", "the 18", released()),
        ("real-size", "those of real size", env!("CARGO_BIN_EXE_manifest").into()),
    ];
    for (group, title, exporter) in groups {
        let mut ratios = Vec::new();
        for name in &copied(corpus(group), folder)? {
            let (answer, seconds) = spacer(folder, &exporter, name)?;
            check_agreement(folder, name, answer)?;
            let own = in_turns([manifest(folder, &format!("check {name}"))], attempt)?[0].cpu_seconds;
            let (ratio, theirs, own, sealing) =
                (seconds / own, seconds * 1e3, own * 1e3, sealing(folder, name)?);
            println!("| `{name}` | {answer} | {theirs:.0} | {own:.1} | {ratio:.1} | {sealing} |");
            ratios.push(ratio);
        }
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("| **{title}, by geometric mean** | | | | **{mean:.1}** | | | | | |");
    }
    Ok(())
}

pub fn extensions(folder: &Path) -> Outcome {
    let names = copied([corpus(""), corpus("extensions")].concat(), folder)?;
    let (costs, realistic) = (genesis(folder, &names)?, corpus("").len());
    let usual = median(costs[..realistic].iter().map(|cost| cost.cpu_seconds));
    table_head(&["Contract", "`genesis`, CPU ms", "× the median"]);
    println!("| the median of the {realistic} | {:.1} | 1.0 |", usual * 1e3);
    for (name, cost) in names.iter().zip(&costs).skip(realistic) {
        let note = if cost.status == Some(0) { "" } else { ", which does not seal" };
        println!("| `{name}`{note} | {:.1} | {:.1} |", cost.cpu_seconds * 1e3, cost.cpu_seconds / usual);
    }
    Ok(())
}

/// Each contract of real size beside its twin on the standard library.
pub fn on_the_library(folder: &Path) -> Outcome {
    table_head(&["Contract", "Lines", "On the library", "`genesis` on the library, × the above"]);
    for twin in corpus("library") {
        let name = twin.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let texts = [
            fs::read_to_string(twin.with_file_name("../real-size").join(&name))?,
            fs::read_to_string(&twin)?,
        ];
        ["old", "new"].iter().zip(&texts).try_for_each(|(file, text)| fs::write(folder.join(file), text))?;
        let costs = in_turns(
            ["old", "new"].map(|file| manifest(folder, &format!("genesis {file} -o {file}.yaml"))),
            attempt,
        )?;
        let ([lines, fewer], [before, after]) =
            (texts.map(|text| text.lines().count()), [0, 1].map(|each| costs[each].cpu_seconds * 1e3));
        println!("| `{}` | {lines} | {fewer} | {:.2} |", name.trim_end_matches(".contract"), after / before);
    }
    Ok(())
}
