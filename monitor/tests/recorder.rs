//! Event by event from a snapshot, against one run of the interpreter over the whole log.

#![expect(clippy::unwrap_used, reason = "a test stops at its first surprise")]

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::LogEntry;
use proof_manifest_ledger::error::RunError;
use proof_manifest_ledger::replay::{Fate, Replayer};
use proof_manifest_ledger::start::{Outset, Stage};
use proof_manifest_monitor::recorder::{Decision, Gate, Rebuild};
use proof_manifest_monitor::snapshot::Snapshot;
use proof_manifest_readers::chain::LogEnd;
use proof_manifest_readers::{LogFormat, ReadLine, Reader, Reading};
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, compiled, corpus, random_contract, seeds};

const MANIFEST: &str = "0000000000000000000000000000000000000000000000000000000000000000";

fn lines_of(contract: &Contract, log: &str) -> (Vec<ReadLine>, LogEnd) {
    let format = LogFormat::default();
    let reading = Reading::new(contract, &[], &format).unwrap();
    let mut reader = Reader::open(&reading, &State::first(contract), vec![Box::new(log.as_bytes())]).unwrap();
    (std::iter::from_fn(|| reader.next_line().unwrap()).collect(), reader.finish().unwrap().unwrap())
}

fn rebuilt(outset: &Outset, log: &str) -> BTreeMap<String, String> {
    let ((lines, end), mut rebuild, mut snapshot) =
        (lines_of(outset.contract, log), Rebuild::default(), BTreeMap::new());
    let stage = Stage { position: 0, outset, is_dated: false, ends_on: None, is_last: true };
    rebuild.run(&stage, &mut lines.into_iter().map(Ok::<_, RunError>)).unwrap();
    snapshot.apply(rebuild.finish(MANIFEST, &end, false)).unwrap();
    snapshot
}

/// Returns how many events were accepted, and how many were not.
fn agree(contract: &Contract, seed: u64) -> [usize; 2] {
    let outset = Outset::new(contract, State::first(contract), false, None);
    let (gate, mut snapshot, mut log, mut counts) =
        (Gate::new(contract, MANIFEST, |_| false), rebuilt(&outset, ""), String::new(), [0; 2]);
    // Each of two runs refuses some lines of the other.
    let mut tries = [seed, !seed].map(|seed| wander(contract, &outset.state, seed, 16)).concat();
    tries.sort_by_key(|line| line.date);
    for (position, line) in
        tries.into_iter().enumerate().filter(|(_, line)| line.call.is_some() || line.date.is_some())
    {
        let entry = LogEntry { file: 0, number: 1, line, expects_refusal: false };
        let mut whole = Replayer::new(&outset, None).unwrap();
        lines_of(contract, &log)
            .0
            .into_iter()
            .for_each(|line| assert_eq!(whole.take(line.entry).unwrap(), Fate::Accepted));
        let Ok(fate) = whole.take(entry.clone()) else { break };
        let event = ReadLine {
            day: entry.line.date,
            entry,
            key: (position % 3 == 0).then(|| position.to_string()),
            stamp: None,
        };
        match (gate.judge(&snapshot, event, 0, false, None).unwrap(), fate) {
            (Decision::Accepted(line), Fate::Accepted) => {
                log += &line.text(None);
                line.commit(&mut snapshot).unwrap();
            }
            (decision, fate) => assert!(
                matches!(
                    (&decision, fate),
                    (Decision::Refused, Fate::Refused) | (Decision::Harmful, Fate::Harmful)
                ),
                "{decision:?} and {fate:?} after\n{log}in\n{}",
                contract.source
            ),
        }
        counts[usize::from(fate != Fate::Accepted)] += 1;
    }
    assert_eq!(snapshot, rebuilt(&outset, &log), "after\n{log}in\n{}", contract.source);
    counts
}

#[test]
fn a_snapshot_decides_as_the_whole_log_does_and_ends_as_one_that_is_rebuilt() {
    let random = seeds(150).flat_map(|seed| {
        [Forms::KeysAndDeadlines, Forms::Clauses].map(|forms| (random_contract(seed, forms), seed))
    });
    let real =
        ["cookbook", "real-size", "ledgers"].into_iter().flat_map(corpus).map(|path| (compiled(&path, 3), 1));
    let counts = Vec::from_iter(random.chain(real).map(|(contract, seed)| agree(&contract, seed)));
    let [accepted, others] = [0, 1].map(|side| counts.iter().map(|each| each[side]).sum::<usize>());
    assert!(accepted > 1_000 && others > 300, "{accepted} and {others}");
}
