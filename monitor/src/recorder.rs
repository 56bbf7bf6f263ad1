//! Whether one more event may join a log, and the line that records it.

use std::collections::BTreeSet;
use std::io;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{
    Collection, Contract, Domain, ExprKind, KindId, Promise, PromiseId, PromiseKind,
};
use proof_manifest_dsl::interpret::Machine;
use proof_manifest_dsl::rows::replace_ids;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Value;
use proof_manifest_dsl::walk::Stored;
use proof_manifest_ledger::error::RunError;
use proof_manifest_ledger::replay::{Fate, Listener, Replay, Replayer};
use proof_manifest_ledger::start::{Outset, Stage};
use proof_manifest_readers::chain::{ChainedLine, LogEnd};
use proof_manifest_readers::ids::IdSpellings;
use proof_manifest_readers::{LogFault, ReadLine, Unreadable};
use proof_manifest_seal::hash::sha256;
use serde::{Deserialize, Serialize};

use crate::Lines;
use crate::snapshot::{Changes, LoadedIds, Loader, SharedState, Snapshot, damaged, get, put};

const HEAD: &str = "head";

#[derive(Serialize, Deserialize)]
struct Head {
    /// The SHA-256 of the manifest that the state is for.
    manifest: String,
    /// Whether a line of the log names that manifest.
    is_started: bool,
    last_hash: String,
    /// Whether a promise is broken, perhaps for an id that the next event does not name.
    is_broken: bool,
    /// Whether events came before the log's first line.
    lacks_earlier_keys: bool,
    state: SharedState,
}

/// What a key was recorded with.
#[derive(Serialize, Deserialize)]
struct Keyed {
    day: Option<Day>,
    content_sha256: String,
    hash: Option<String>,
}

fn key_name(key: &str) -> String {
    format!("key {key}")
}

fn note_ids(contract: &Contract, line: &Line, mut each: impl FnMut(KindId, &Value)) {
    replace_ids(contract, &mut line.clone(), &mut |kind, id| {
        each(kind, id);
        id.clone()
    });
}

fn is_broken(machine: &Machine) -> bool {
    machine.standing().any(|goal| !goal.is_reachability())
}

/// A snapshot in the making, from a whole log.
#[derive(Default)]
pub struct Rebuild {
    changes: Changes,
    ending: Option<(SharedState, bool)>,
}

impl Rebuild {
    pub fn run<E: From<RunError>>(&mut self, stage: &Stage, lines: Lines<E>) -> Result<(), E> {
        let (contract, mut replayer) = (stage.outset.contract, Replayer::new(stage.outset, None)?);
        let (spellings, mut ids) = (
            IdSpellings::new(contract, &proof_manifest_dsl::interpret::State::first(contract)),
            LoadedIds::default(),
        );
        let mut is_dated = stage.is_dated;
        for line in lines {
            let line = line?;
            if let Some(key) = &line.key_of_sender(contract).filter(|_| !line.entry.expects_refusal) {
                let hash = line.stamp.as_ref().map(|stamp| stamp.hash.clone());
                put(
                    &mut self.changes,
                    key_name(key),
                    &Keyed { day: line.day, content_sha256: sha256(line.content(contract)), hash },
                );
            }
            note_ids(contract, &line.entry.line, |kind, id| {
                if stage.is_last && spellings.remembers(kind) {
                    ids.add(kind, id);
                }
            });
            is_dated |= contract.term.is_some_and(|term| {
                line.day >= Some(term.first) && term.last.is_none_or(|last| line.day <= Some(last))
            });
            replayer.take(line.entry)?;
        }
        if stage.is_last {
            let machine = replayer.machine();
            for kind in (0..contract.id_kinds.len()).map(KindId) {
                machine.state().touched_ids(kind).iter().for_each(|id| ids.add(kind, id));
            }
            ids.save(contract, machine.state(), &mut self.changes);
            self.ending = Some((
                SharedState::of(contract, machine.state(), is_dated, machine.totals()),
                is_broken(machine),
            ));
        }
        match replayer.finish()? {
            Replay { unexpectedly_refused: lines, .. } if !lines.is_empty() => {
                Err(RunError::Refused { lines }.into())
            }
            Replay { unexpectedly_accepted: lines, .. } if !lines.is_empty() => {
                Err(RunError::NotRefused { lines }.into())
            }
            _ => Ok(()),
        }
    }

    /// `manifest` is the SHA-256 of the last version.
    pub fn finish(mut self, manifest: &str, end: &LogEnd, lacks_earlier_keys: bool) -> Changes {
        if let Some((state, is_broken)) = self.ending {
            let is_started = end.manifest.as_deref() == Some(manifest);
            put(
                &mut self.changes,
                HEAD.into(),
                &Head {
                    manifest: manifest.into(),
                    is_started,
                    last_hash: end.hash.clone(),
                    is_broken,
                    lacks_earlier_keys,
                    state,
                },
            );
        }
        self.changes
    }
}

/// What becomes of an event.
#[derive(Debug)]
#[non_exhaustive]
pub enum Decision {
    /// It may be appended.
    Accepted(Box<NewLine>),
    /// Its key is recorded already, with the same content, and with this hash unless that line has none.
    Repeated { hash: Option<String> },
    /// Its key is recorded already, with other content.
    OtherContent,
    /// The contract refuses it.
    Refused,
    /// It would fault, or break a promise.
    Harmful,
}

/// An event that may be appended to the log that it was judged against, and to no later state of that.
#[derive(Debug)]
pub struct NewLine {
    start: Option<ChainedLine>,
    line: ChainedLine,
    sender: Option<String>,
    changes: Changes,
    /// The hash of the line that it follows.
    after: String,
    /// The ids of the promises that timed steps before it have broken, or that were broken already.
    pub violations: Vec<String>,
}

impl NewLine {
    /// What its sender signs, and what vouches for the whole log once it is appended.
    pub fn hash(&self) -> &str {
        &self.line.hash
    }

    /// A line that only lets time pass has none.
    pub fn sender(&self) -> Option<&str> {
        self.sender.as_deref()
    }

    /// What to append. The signature is one without its armour.
    pub fn text(&self, signature: Option<&str>) -> String {
        self.start.iter().map(|start| start.text(None)).chain([self.line.text(signature)]).collect()
    }

    /// Fails if another line has been committed since this one was judged.
    pub fn commit(self, snapshot: &mut impl Snapshot) -> io::Result<()> {
        if get::<Head>(snapshot, HEAD)?.is_none_or(|head| head.last_hash != self.after) {
            return Err(io::Error::other("another event has been recorded since this one was judged"));
        }
        snapshot.apply(self.changes)
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NotJudged {
    #[error(transparent)]
    Snapshot(#[from] io::Error),
    #[error(transparent)]
    Id(#[from] LogFault),
    #[error(transparent)]
    Run(#[from] RunError),
}

/// Judges events under one manifest.
pub struct Gate<'c> {
    contract: &'c Contract,
    manifest: &'c str,
    /// The kinds of which any step may need every id.
    whole_kinds: BTreeSet<KindId>,
}

impl<'c> Gate<'c> {
    /// `always_holds` says whether a promise is proven, so that it need not be judged for the ids that a step leaves alone.
    pub fn new(contract: &'c Contract, manifest: &'c str, always_holds: impl Fn(PromiseId) -> bool) -> Self {
        let promises = (0..).map(PromiseId).zip(&contract.promises);
        let open = promises.filter(|(id, promise)| {
            promise.kind != PromiseKind::Possible && (promise.enforced || !always_holds(*id))
        });
        let days = (0..contract.id_kinds.len()).map(KindId).filter(|kind| contract[*kind].is_of_days());
        Self {
            contract,
            manifest,
            whole_kinds: open
                .filter_map(|(_, promise)| kind_judged_together(contract, promise))
                .chain(days)
                .collect(),
        }
    }

    /// An event that states no day is of `today`.
    pub fn judge(
        &self,
        snapshot: &impl Snapshot,
        mut event: ReadLine,
        today: Day,
        is_new_to_the_opening: bool,
        listener: Option<&mut dyn Listener>,
    ) -> Result<Decision, NotJudged> {
        let contract = self.contract;
        let head =
            get::<Head>(snapshot, HEAD)?.filter(|head| head.manifest == self.manifest).ok_or_else(damaged)?;
        let (state, totals) = head.state.read(contract)?;
        let mut loader = Loader { snapshot, contract, state, loaded: LoadedIds::default() };
        self.load(&mut loader, &head, &event)?;
        let Loader { state, mut loaded, .. } = loader;

        let mut spellings = IdSpellings::new(contract, &state);
        for (kind, id) in loaded.ids.values().flatten() {
            if let Value::Id(id) = id {
                spellings.know(*kind, id);
            }
        }
        event
            .entry
            .line
            .call
            .iter_mut()
            .try_for_each(|call| spellings.settle(call))
            .map_err(|cause| LogFault::at(0, cause))?;
        let (key, content_sha256) = (event.key_of_sender(contract), sha256(event.content(contract)));
        if let Some(earlier) =
            key.as_ref().map(|key| get::<Keyed>(snapshot, &key_name(key))).transpose()?.flatten()
        {
            let is_same =
                earlier.content_sha256 == content_sha256 && (event.day.is_none() || event.day == earlier.day);
            return Ok(if is_same {
                Decision::Repeated { hash: earlier.hash }
            } else {
                Decision::OtherContent
            });
        }

        if event.key.is_some() && head.lacks_earlier_keys && !is_new_to_the_opening {
            return Err(LogFault::at(0, Unreadable::KeyAfterAnOpening).into());
        }

        let outset = Outset::new(contract, state, false, None);
        let mut replayer =
            Replayer::resumed(&outset, &totals, listener.map(|listener| listener as &mut dyn Listener))?;
        match replayer.take(event.entry.clone())? {
            Fate::Accepted => {}
            Fate::Refused => return Ok(Decision::Refused),
            Fate::Harmful => return Ok(Decision::Harmful),
        }

        let (day, machine, mut changes) =
            (Some(event.day.unwrap_or(today)), replayer.machine(), Changes::new());
        let sender =
            event.entry.line.call.as_ref().map(|call| contract.parties[call.sender].heading.name.clone());
        let start = (!head.is_started).then(|| ChainedLine::start(&head.last_hash, self.manifest));
        let text = ReadLine { day, ..event.clone() }.as_json(contract);
        let line = ChainedLine::after(start.as_ref().map_or(&head.last_hash, |start| &start.hash), &text);
        if let Some(key) = &key {
            put(&mut changes, key_name(key), &Keyed { day, content_sha256, hash: Some(line.hash.clone()) });
        }
        note_ids(contract, &event.entry.line, |kind, id| {
            if spellings.remembers(kind) {
                loaded.add(kind, id);
            }
        });
        for kind in self.whole_kinds.iter().filter(|kind| contract[**kind].is_of_days()) {
            machine.state().touched_ids(*kind).iter().for_each(|id| loaded.add(*kind, id));
        }
        loaded.save(contract, machine.state(), &mut changes);
        let state = SharedState::of(contract, machine.state(), true, machine.totals());
        let next = Head {
            manifest: head.manifest,
            is_started: true,
            last_hash: line.hash.clone(),
            is_broken: is_broken(machine),
            lacks_earlier_keys: head.lacks_earlier_keys,
            state,
        };
        put(&mut changes, HEAD.into(), &next);
        let violations = replayer.finish()?.violations.into_iter().map(|violation| violation.id).collect();
        Ok(Decision::Accepted(
            NewLine { start, line, sender, changes, after: head.last_hash, violations }.into(),
        ))
    }

    /// All the ids that the event, and the steps that are due before it, can read or write.
    fn load(&self, loader: &mut Loader<impl Snapshot>, head: &Head, event: &ReadLine) -> io::Result<()> {
        let kinds = (0..self.contract.id_kinds.len()).map(KindId);
        kinds
            .filter(|kind| head.is_broken || self.whole_kinds.contains(kind))
            .try_for_each(|kind| loader.all(kind))?;
        let mut named = Vec::from_iter(head.state.held.iter().map(|(kind, id)| (KindId(*kind), id.clone())));
        note_ids(self.contract, &event.entry.line, |kind, id| {
            if let Value::Id(id) = id {
                named.push((kind, id.to_string()));
            }
        });
        named.iter().try_for_each(|(kind, id)| loader.id(*kind, id))?;
        event.entry.line.date.map_or(Ok(()), |day| loader.due_until(day))
    }
}

/// The kind of id that a promise is about each of, if a step can break it for an id that the step leaves alone.
fn kind_judged_together(contract: &Contract, promise: &Promise) -> Option<KindId> {
    let ExprKind::Aggregate(all) = &promise.condition.kind else { return None };
    let Collection::Ids(kind) = all.over else { return None };
    let mut reads_more = promise.reads_now || promise.reads_old;
    for part in promise.condition.parts() {
        contract.visit_through_calls(part, &mut |inner| {
            reads_more |= match (&inner.kind, Stored::read_by(inner)) {
                (ExprKind::Aggregate(sum), _) => matches!(sum.over, Collection::Ids(_)),
                (ExprKind::Trial(_) | ExprKind::CountRegister(_) | ExprKind::Held { .. }, _) => true,
                (_, Some(Stored::Place(place))) => contract[place].key != Some(Domain::Id(kind)),
                (_, Some(Stored::Register(register))) => contract[register].members != Domain::Id(kind),
                _ => false,
            };
        });
    }
    reads_more.then_some(kind)
}
