//! The explicit-state checker beside SPIN, on the same Kanban net and promise. Needs `spin` and `cc`.

use std::fs;
use std::path::Path;

use proof_manifest_testkit::nets::Net;

use crate::Outcome;
use crate::measure::{command, manifest, once, released, side_by_side, table_head};

const CARDS: u32 = 5;
const STATES: u32 = 2_546_432;
const CHECK: &str = "check net.contract --only claims --engine search --budget unlimited --format json";

pub fn compare(folder: &Path) -> Outcome {
    let net = Net::kanban(CARDS);
    fs::write(folder.join("net.contract"), net.contract())?;
    fs::write(folder.join("net.pml"), net.promela())?;
    once(&mut command(folder, "spin", "-a net.pml"))?;
    once(&mut command(folder, "cc", "-O2 -w -DBFS -DSAFETY -DNOREDUCE -o pan pan.c"))?;
    let mut one_thread = manifest(folder, CHECK);
    one_thread.env("RAYON_NUM_THREADS", "1");
    let costs = side_by_side([
        command(folder, folder.join("pan"), ""),
        manifest(folder, CHECK),
        one_thread,
        command(folder, released(), CHECK),
    ])?;
    table_head(&["Search", "Seconds", "CPU seconds", "Times faster", "Resident bytes a state"]);
    for (name, cost) in ["SPIN", "`manifest`", "`manifest`, one thread", "the release"].iter().zip(&costs) {
        if !cost.output.contains(&STATES.to_string()) {
            return Err(format!("{name} did not count {STATES} states: {}", cost.output).into());
        }
        let (speed, bytes) = (costs[0].seconds / cost.seconds, cost.resident_bytes / f64::from(STATES));
        println!("| {name} | {:.2} | {:.2} | {speed:.1} | {bytes:.1} |", cost.seconds, cost.cpu_seconds);
    }
    Ok(())
}
