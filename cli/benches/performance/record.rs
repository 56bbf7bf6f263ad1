//! What `record` costs as its log grows, and eight writers at once, of whom some are killed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::Outcome;
use crate::measure::{manifest, median, once, table_head};

/// Each event has an id of its own, which a register, a sum and a duty keep.
const CLAIMS: &str = "contract claims
term 2027-01-01 .. 2027-12-31
party insurer
party clinic
unit EUR decimals 2
id Claim
account clinic_bank[Claim]: EUR
account insurer_bank: EUR
register paid: Claim
ceiling total: sum(clinic_bank[c] for c in Claim) <= LIMIT EUR
event claim(no: Claim, amount: EUR[1 .. 100]) by clinic {
  require no not in paid and sum(clinic_bank[c] for c in Claim) + amount <= LIMIT EUR
  append no to paid
  move amount from insurer_bank to clinic_bank[no]
}
event audit(no: Claim) by insurer {}
duty review for no in Claim after claim: insurer must audit by now + 30 days else {}";
const ROUNDS: usize = 31;
const WRITERS: u64 = 8;
const EVENTS_EACH: u64 = 1_000;

fn seal(folder: &Path, limit: u64) -> Outcome {
    fs::write(folder.join("claims.contract"), CLAIMS.replace("LIMIT", &limit.to_string()))?;
    once(&mut manifest(folder, "genesis claims.contract -o m.yaml")).map(drop)
}

fn record(folder: &Path, log: &str, id: &str) -> std::process::Command {
    let mut command = manifest(
        folder,
        &format!(
            "record m.yaml {log} --event claim --as clinic --date 2027-01-02 --arg no={id} --arg amount=1 --event-key {id}"
        ),
    );
    command.stderr(Stdio::null());
    command
}

pub fn by_length_of_log(folder: &Path) -> Outcome {
    seal(folder, 1_000_000_000)?;
    let sizes = [1_000, 1_000_000];
    let (mut firsts, mut seconds) = (Vec::new(), [Vec::new(), Vec::new()]);
    for lines in sizes {
        let mut log = BufWriter::new(File::create(folder.join(lines.to_string()))?);
        for id in 0..lines {
            writeln!(
                log,
                r#"{{"event": "claim", "by": "clinic", "date": "2027-01-01", "args": {{"no": "C-{id}", "amount": "9.50"}}, "key": "{id}"}}"#
            )?;
        }
        log.flush()?;
        firsts.push(once(&mut record(folder, &lines.to_string(), "first"))?);
    }
    for round in 0..ROUNDS {
        for (lines, seconds) in sizes.iter().zip(&mut seconds) {
            seconds.push(once(&mut record(folder, &lines.to_string(), &format!("C-{round}1x")))?.seconds);
        }
    }
    let seconds = seconds.map(median);
    table_head(&["Lines", "Making the snapshot, s", "Its MB", "One more event, ms", "Ratio"]);
    for ((lines, first), each) in sizes.iter().zip(firsts).zip(seconds) {
        println!(
            "| {lines} | {:.2} | {:.0} | {:.1} | {:.2} |",
            first.seconds,
            first.megabytes(),
            each * 1e3,
            each / seconds[0]
        );
    }
    Ok(())
}

/// The keys of the events that were acknowledged, and how many runs a kill ended.
fn write(folder: &Path, writer: u64) -> std::io::Result<(Vec<String>, u64)> {
    let (mut acknowledged, mut killed, mut random) = (Vec::new(), 0, fastrand::Rng::with_seed(writer));
    let mut usual = Duration::from_millis(10);
    for key in (0..EVENTS_EACH).map(|count| format!("{writer}-{count}")) {
        let (start, mut child) = (Instant::now(), record(folder, "log", &key).stdout(Stdio::null()).spawn()?);
        if random.u8(..10) == 0 {
            std::thread::sleep(usual.mul_f64(random.f64()));
            child.kill()?;
        }
        match child.wait()?.code() {
            None => killed += 1,
            Some(status @ (0 | 1)) => {
                acknowledged.extend((status == 0).then_some(key));
                usual = start.elapsed();
            }
            Some(status) => return Err(std::io::Error::other(format!("record ended with {status}"))),
        }
    }
    Ok((acknowledged, killed))
}

/// It fails unless the log replays, has each acknowledged event once, and ends at the ceiling.
pub fn writers_at_once(folder: &Path) -> Outcome {
    let ceiling = WRITERS * EVENTS_EACH * 3 / 4;
    seal(folder, ceiling)?;
    let results = std::thread::scope(|scope| {
        let writers = Vec::from_iter((0..WRITERS).map(|writer| scope.spawn(move || write(folder, writer))));
        writers
            .into_iter()
            .map(|writer| Ok(writer.join().map_err(|_| "a writer failed")??))
            .collect::<Outcome<Vec<_>>>()
    })?;
    once(&mut manifest(folder, "replay m.yaml log --format json"))?;
    let log = fs::read_to_string(folder.join("log"))?;
    let mut recorded = HashMap::<&str, u64>::new();
    for key in log.lines().filter_map(|line| line.split_once(r#""key": ""#)?.1.split('"').next()) {
        *recorded.entry(key).or_default() += 1;
    }
    let acknowledged = Vec::from_iter(results.iter().flat_map(|(keys, _)| keys));
    if acknowledged.iter().any(|key| recorded.get(&***key) != Some(&1))
        || recorded.values().sum::<u64>() != ceiling
    {
        return Err("the log does not hold what was acknowledged, up to the ceiling".into());
    }
    table_head(&["Sent", "Killed", "Acknowledged", "In the log", "Ceiling"]);
    let killed: u64 = results.iter().map(|(_, killed)| killed).sum();
    println!(
        "| {} | {killed} | {} | {} | {ceiling} |",
        WRITERS * EVENTS_EACH,
        acknowledged.len(),
        recorded.len()
    );
    Ok(())
}
