//! `genesis` and `verify` on the corpus, and Z3's Spacer on the same models. Needs `z3`.

use std::fs;
use std::path::{Path, PathBuf};

use proof_manifest_testkit::corpus;

use crate::Outcome;
use crate::measure::{Cost, attempt, command, in_turns, manifest, median, once, side_by_side, table_head};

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
fn spacer(folder: &Path, name: &str) -> Outcome<(&'static str, f64)> {
    once(&mut manifest(folder, &format!("export {name} --to horn -o {name}.smt2")))?;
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

pub fn beside_spacer(folder: &Path) -> Outcome {
    println!("{}", once(&mut command(folder, "z3", "--version"))?.output);
    let names = copied(corpus(""), folder)?;
    let (mut ratios, mut sizes) = (Vec::new(), Vec::new());
    table_head(&[
        "Contract",
        "Spacer",
        "CPU ms",
        "`genesis`, CPU ms",
        "Times faster",
        "MB",
        "`verify`, CPU ms",
        "Manifest, KB",
    ]);
    for name in &names {
        let (answer, seconds) = spacer(folder, name)?;
        check_agreement(folder, name, answer)?;
        let (mut cost, mut sealed) = (genesis(folder, std::slice::from_ref(name))?.remove(0), "– | –".into());
        if cost.status == Some(0) {
            let both =
                [format!("genesis {name} -o {name}.yaml"), format!("verify {name}.yaml --proofs-only")];
            let costs = side_by_side(both.map(|arguments| manifest(folder, &arguments)))?;
            let kilobytes = fs::metadata(folder.join(format!("{name}.yaml")))?.len() as f64 / 1e3;
            (cost, sealed) =
                (costs[0].clone(), format!("{:.1} | {kilobytes:.0}", costs[1].cpu_seconds * 1e3));
            sizes.push(kilobytes);
        }
        let (ratio, own) = (seconds / cost.cpu_seconds, cost.cpu_seconds * 1e3);
        let (theirs, megabytes) = (seconds * 1e3, cost.megabytes());
        println!("| `{name}` | {answer} | {theirs:.0} | {own:.1} | {ratio:.1} | {megabytes:.0} | {sealed} |");
        ratios.push(ratio);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("\nGeometric mean: {mean:.1} times faster. Median manifest: {:.0} KB.", median(sizes));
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
