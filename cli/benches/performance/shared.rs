//! Contracts whose parts share state, and many manifests at once.

use std::fs;
use std::path::Path;

use proof_manifest_testkit::shapes::{SHAPES, instalments};

use crate::Outcome;
use crate::measure::{command, manifest, once, table_head};

const MANIFESTS: usize = 1_000;

/// Each runs once, and fails unless all is decided.
pub fn growth(folder: &Path) -> Outcome {
    table_head(&["Contract", "Size", "`check`, CPU ms", "MB", "`genesis`, CPU ms", "MB", "Manifest, KB"]);
    for (name, usual, source) in SHAPES {
        for size in [usual, 10 * usual, 100 * usual] {
            fs::write(folder.join(name), source(size))?;
            let mut cells = String::new();
            for arguments in [format!("check {name}"), format!("genesis {name} -o sealed.yaml")] {
                let cost = once(&mut manifest(folder, &arguments))?;
                cells += &format!("{:.0} | {:.0} | ", cost.cpu_seconds * 1e3, cost.megabytes());
            }
            println!(
                "| {name} | {size} | {cells}{} |",
                fs::metadata(folder.join("sealed.yaml"))?.len() / 1_000
            );
        }
    }
    Ok(())
}

pub fn many_manifests(folder: &Path) -> Outcome {
    fs::create_dir(folder.join("all"))?;
    for number in 0..MANIFESTS {
        fs::write(
            folder.join("own"),
            instalments(2 + number % 9).replace("contract instalments", &format!("contract grant{number}")),
        )?;
        once(&mut manifest(folder, &format!("genesis own -o all/{number}.manifest.yaml")))?;
    }
    let mut each = command(folder, "sh", "-ec");
    each.args([
        "for file in all/*; do \"$0\" verify \"$file\" --proofs-only; done",
        env!("CARGO_BIN_EXE_manifest"),
    ]);
    let [apart, together] = [once(&mut each)?, once(&mut manifest(folder, "verify all --proofs-only"))?];
    if !together.output.contains("1_000 passed") {
        return Err(format!("not all passed: {}", together.output).into());
    }
    table_head(&["`verify`", "Seconds", "CPU seconds", "MB", "× the first"]);
    for (name, cost) in [("a command for each", &apart), ("one command", &together)] {
        println!(
            "| {name} | {:.2} | {:.2} | {:.0} | {:.2} |",
            cost.seconds,
            cost.cpu_seconds,
            cost.megabytes(),
            cost.seconds / apart.seconds
        );
    }
    Ok(())
}
