//! What an event costs `replay`, where state is kept for each id and every step is judged by promises about all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::Outcome;
use crate::measure::{manifest, side_by_side, table_head};

const CLUB: &str = "contract club
party treasurer
unit EUR decimals 2
id Member
account bank[Member]: EUR
pool saved[Member]: EUR capacity 5_000 EUR
register members: Member
ceiling total: sum(saved[m] for m in Member) <= 1_000_000_000 EUR
invariant refundable: all(bank[m] + saved[m] == 0 for m in Member)
invariant known: all(saved[m] > 0 implies m in members for m in Member)
event deposit(member: Member, amount: EUR[1 .. 100]) {
  require sum(saved[m] for m in Member) + amount <= 1_000_000_000 EUR
  append member to members
  move amount from bank[member] to saved[member]
}";
const EVENTS_FOR_EACH_ID: u64 = 4;
/// A prime, so that the log visits every id, and not in their order.
const STRIDE: u64 = 7_919;

pub fn by_number_of_ids(folder: &Path) -> Outcome {
    fs::write(folder.join("club.contract"), CLUB)?;
    let (sizes, mut commands) = ([10_000, 100_000], Vec::new());
    for ids in sizes {
        let mut log = BufWriter::new(File::create(folder.join(format!("{ids}.jsonl")))?);
        for member in (0..ids * EVENTS_FOR_EACH_ID).map(|event| event * STRIDE % ids) {
            let arguments = format!(r#"{{"member": "M-{member}", "amount": "12.50"}}"#);
            writeln!(log, r#"{{"event": "deposit", "by": "treasurer", "args": {arguments}}}"#)?;
        }
        log.flush()?;
        commands.push(manifest(folder, &format!("replay club.contract {ids}.jsonl --format json")));
    }
    table_head(&["Ids", "Events", "CPU µs an event", "Resident MB"]);
    for (ids, cost) in sizes.iter().zip(side_by_side(commands)?) {
        let events = ids * EVENTS_FOR_EACH_ID;
        println!(
            "| {ids} | {events} | {:.1} | {:.0} |",
            cost.cpu_seconds * 1e6 / events as f64,
            cost.megabytes()
        );
    }
    Ok(())
}
