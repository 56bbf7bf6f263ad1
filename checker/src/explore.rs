//! Breadth-first search, level by level.
//!
//! A level is cut into batches, and a batch into tasks, by sizes that owe nothing to the number of threads. Tasks
//! only read the store; their successors are then added in the order of the tasks. So every state gets the same
//! id and parent, and every limit is met at the same batch, on any machine.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::limits::{Limits, Stop};
use crate::store::{Arrivals, Found, SHARDS, StateId, Store, shard_of};
use crate::system::{EFFORT_PER_WORK, Pass, Sink, System, TICK, Trouble, Visit};

const TASKS_PER_BATCH: usize = 64;
const STATES_PER_TASK: usize = 256;
/// Fewer words than this are added sooner than threads would wake.
const PARALLEL_WORDS: usize = 4_096;
/// What a batch costs apart from its moves.
const BATCH_EFFORT: u64 = 256;

pub struct Exploration {
    /// For each wanted goal, the moves that hit it.
    pub paths: Vec<Option<Vec<u64>>>,
    /// The last level that was searched completely.
    pub depth: Option<u64>,
    pub states: u64,
    pub work: u64,
    pub stop: Stop,
    /// A number did not fit a machine word, and the search has to be made again on exact ones.
    pub has_overflowed: bool,
}

pub fn explore<S: System>(system: &mut S, goals: usize, limits: &Limits) -> Exploration {
    let mut search = BreadthFirst {
        store: Store::new(system.width()),
        system,
        limits,
        workers: Mutex::new(Vec::new()),
        outputs: Vec::new(),
        hits: vec![None; goals],
        open: goals,
        effort: 0,
        depth: None,
        has_overflowed: false,
    };
    let stop = search.levels().err().unwrap_or(Stop::Exhausted);
    let mut moves = HashMap::default();
    let hits = search.hits.iter().map(|hit| hit.filter(|_| !search.has_overflowed));
    Exploration {
        paths: hits.map(|hit| search.path_to(hit?, &mut moves)).collect(),
        depth: search.depth,
        states: search.store.states(),
        work: search.effort / EFFORT_PER_WORK,
        stop,
        has_overflowed: search.has_overflowed,
    }
}

/// A state that hits a goal, by a move from it or by itself.
type Encounter = (StateId, Option<u64>);

struct BreadthFirst<'s, S: System> {
    system: &'s mut S,
    limits: &'s Limits,
    store: Store,
    /// Those that no task is using.
    workers: Mutex<Vec<S::Worker>>,
    outputs: Vec<Output>,
    hits: Vec<Option<Encounter>>,
    open: usize,
    effort: u64,
    depth: Option<u64>,
    has_overflowed: bool,
}

/// Some states of a level with all their moves, or one state with some of its moves.
struct Batch {
    states: Range<usize>,
    moves: Range<u64>,
}

struct Output {
    arrivals: Vec<Arrivals>,
    /// The first hit of each goal that was open.
    hits: HashMap<usize, Encounter>,
    trouble: Option<Trouble>,
}

impl<S: System> BreadthFirst<'_, S> {
    fn levels(&mut self) -> Result<(), Stop> {
        let (root, spread) = self.system.root();
        let mut arrivals = vec![Arrivals::new(self.system.width()); SHARDS];
        arrivals[shard_of(spread)].push(StateId::NONE, TICK, &root);
        let mut level = Vec::new();
        self.store.add(&[&arrivals], false, &mut level);
        for depth in 0.. {
            let mut settled = 0;
            while settled < level.len() {
                let later_days = self.pass(&level[settled..], Pass::Settle)?;
                settled = level.len();
                level.extend(later_days);
            }
            self.depth = Some(depth);
            if depth >= self.limits.depth {
                return Err(Stop::Depth);
            }
            level = self.pass(&level, Pass::Advance)?;
            if level.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Returns the states that are new.
    fn pass(&mut self, level: &[Found], pass: Pass) -> Result<Vec<Found>, Stop> {
        let (mut new, mut next) = (Vec::new(), (0, 0));
        while next.0 < level.len() {
            if self.open == 0 && !self.hits.is_empty() {
                return Err(Stop::AllHit);
            }
            if self.limits.stop.load(Ordering::Relaxed) {
                return Err(Stop::Work);
            }
            if self.store.bytes().saturating_add(8 * (level.len() + new.len()) as u64) > self.limits.memory {
                return Err(Stop::Memory);
            }
            let tasks: Vec<Batch> =
                std::iter::from_fn(|| self.next_task(level, pass, &mut next)).take(TASKS_PER_BATCH).collect();
            self.run_batch(level, pass, &tasks)?;
            let outputs = &mut self.outputs[..tasks.len()];
            for (goal, hit) in outputs.iter_mut().flat_map(|output| output.hits.drain()) {
                self.open -= usize::from(self.hits[goal].is_none());
                self.hits[goal].get_or_insert(hit);
            }
            let arrivals: Vec<&[Arrivals]> = outputs.iter().map(|output| &output.arrivals[..]).collect();
            let words: usize = arrivals.iter().copied().flatten().map(Arrivals::words).sum();
            if words > 0 {
                self.store.add(&arrivals, words >= PARALLEL_WORDS, &mut new);
            }
        }
        Ok(new)
    }

    /// `next` is the first state, and its first move, that no task has yet.
    fn next_task(&self, level: &[Found], pass: Pass, next: &mut (usize, u64)) -> Option<Batch> {
        let moves_of = |(state, _): &Found| {
            if pass == Pass::Settle { 1 } else { self.system.moves(self.store.row(*state)) }
        };
        let (first, most) = (next.0, self.system.moves_per_task());
        let moves = moves_of(level.get(first)?);
        if moves > most {
            let slice = next.1..moves.min(next.1.saturating_add(most));
            *next = if slice.end == moves { (first + 1, 0) } else { (first, slice.end) };
            return Some(Batch { states: first..first + 1, moves: slice });
        }
        let mut total = 0_u64;
        let fitting = level[first..].iter().take(STATES_PER_TASK).take_while(|state| {
            total = total.saturating_add(moves_of(state));
            total <= most
        });
        next.0 += fitting.count();
        Some(Batch { states: first..next.0, moves: 0..u64::MAX })
    }

    /// Fills an output for each task. A batch that passes a limit counts for nothing, however far its tasks came.
    fn run_batch(&mut self, level: &[Found], pass: Pass, tasks: &[Batch]) -> Result<(), Stop> {
        let mut outputs = std::mem::take(&mut self.outputs);
        while outputs.len() < tasks.len() {
            outputs.push(Output {
                arrivals: vec![Arrivals::new(self.system.width()); SHARDS],
                hits: HashMap::default(),
                trouble: None,
            });
        }
        loop {
            let most = self.limits.work.saturating_mul(EFFORT_PER_WORK);
            let effort = AtomicU64::new(self.effort + BATCH_EFFORT);
            let run = |(task, output): (&Batch, &mut Output)| {
                self.run_task(&level[task.states.clone()], pass, task, output, &effort, most)
            };
            if tasks.len() > 1 {
                tasks.par_iter().zip(&mut outputs).for_each(run);
            } else {
                tasks.iter().zip(&mut outputs).for_each(run);
            }
            self.effort = effort.into_inner().min(most.saturating_add(1));
            if self.effort > most {
                return Err(Stop::Work);
            }
            match outputs[..tasks.len()].iter().find_map(|output| output.trouble) {
                Some(Trouble::Halt(halt)) => return Err(Stop::Halted(halt)),
                Some(_) => {
                    self.has_overflowed = true;
                    return Err(Stop::Work);
                }
                None => {}
            }
            match self.system.widen(self.workers.get_mut().unwrap_or_else(PoisonError::into_inner)) {
                Some(rewrite) => self.store.repack(rewrite),
                None => break,
            }
            self.effort += self.store.bytes().min(self.limits.memory);
        }
        self.outputs = outputs;
        Ok(())
    }

    fn with_worker<T>(&self, inside: impl FnOnce(&mut S::Worker) -> T) -> T {
        let idle = || self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = idle().pop();
        let mut worker = worker.unwrap_or_else(|| self.system.worker());
        let result = inside(&mut worker);
        idle().push(worker);
        result
    }

    fn run_task(
        &self,
        states: &[Found],
        pass: Pass,
        task: &Batch,
        output: &mut Output,
        effort: &AtomicU64,
        most: u64,
    ) {
        output.arrivals.iter_mut().for_each(Arrivals::clear);
        output.hits.clear();
        let mut sink =
            Collector { output, known: &self.hits, state: StateId::NONE, unreported: 0, effort, most };
        let result = self.with_worker(|worker| {
            states.iter().try_for_each(|(state, came_by)| {
                sink.state = *state;
                let visit = Visit {
                    row: self.store.row(*state),
                    came_by: (*came_by).into(),
                    pass,
                    moves: task.moves.clone(),
                };
                self.system.expand(worker, visit, &mut sink)
            })
        });
        effort.fetch_add(sink.unreported, Ordering::Relaxed);
        output.trouble = result.err();
    }

    /// Only parents are stored, so each move is found again; `moves` keeps those found.
    fn path_to(&self, (mut state, last): Encounter, moves: &mut HashMap<StateId, u64>) -> Option<Vec<u64>> {
        let mut path = Vec::from_iter(last);
        while let Some(parent) = self.store.parent(state) {
            let by = moves.get(&state).copied().or_else(|| {
                let mut finder = Finder { wanted: self.store.row(state), found: None };
                for (pass, moves) in [(Pass::Settle, TICK..TICK + 1), (Pass::Advance, 0..u64::MAX)] {
                    let visit = Visit { row: self.store.row(parent), came_by: TICK, pass, moves };
                    // The finder ends the expansion by pleading that it is out of work.
                    let _ = self.with_worker(|worker| self.system.expand(worker, visit, &mut finder));
                }
                finder.found
            })?;
            moves.insert(state, by);
            path.push(by);
            state = parent;
        }
        path.reverse();
        Some(path)
    }
}

struct Collector<'t> {
    output: &'t mut Output,
    known: &'t [Option<Encounter>],
    state: StateId,
    unreported: u64,
    /// Of the whole search. Tasks share it only to stop early once the batch is lost.
    effort: &'t AtomicU64,
    most: u64,
}

impl Sink for Collector<'_> {
    #[inline(always)]
    fn successor(&mut self, by: u64, row: &[u64], spread: u64) {
        self.output.arrivals[shard_of(spread)].push(self.state, by, row);
    }

    #[inline]
    fn hit(&mut self, by: Option<u64>, goal: usize) {
        if self.known[goal].is_none() {
            self.output.hits.entry(goal).or_insert((self.state, by));
        }
    }

    #[inline]
    fn spend(&mut self, effort: u64) -> Result<(), Trouble> {
        self.unreported += effort;
        if self.unreported < 1 << 16 {
            return Ok(());
        }
        let effort = std::mem::take(&mut self.unreported);
        if self.effort.fetch_add(effort, Ordering::Relaxed) + effort > self.most {
            Err(Trouble::OutOfWork)
        } else {
            Ok(())
        }
    }
}

struct Finder<'s> {
    wanted: &'s [u64],
    found: Option<u64>,
}

impl Sink for Finder<'_> {
    fn successor(&mut self, by: u64, row: &[u64], _: u64) {
        if row == self.wanted {
            self.found.get_or_insert(by);
        }
    }

    fn hit(&mut self, _: Option<u64>, _: usize) {}

    fn spend(&mut self, _: u64) -> Result<(), Trouble> {
        self.found.map_or(Ok(()), |_| Err(Trouble::OutOfWork))
    }
}
