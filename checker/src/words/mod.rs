//! The system that runs compiled rules on machine words, and packs each state into a few of them.

mod builder;
mod compile;
mod compiler;
mod expression;
mod layout;
mod program;
mod rule;
mod slots;
mod statement;
mod swaps;
mod watch;

use std::ops::Range;

use foldhash::HashMap;
use proof_manifest_dsl::calendar::Day;

use crate::choices::Choices;
use crate::clock::Tick;
use crate::space::Space;
use crate::system::{Pass, Sink, System, TICK, Trouble, Visit, Wanted};
use layout::Layout;
use program::{Processor, Stop};
use rule::{Rule, Rules, Shift};
use swaps::Swaps;
use watch::Watch;

/// What storing a successor costs, in operations.
const SUCCESSOR_EFFORT: u64 = 12;

/// So many are sooner unpacked than compared with the state before.
const FEW_SLOTS: usize = 32;

pub struct Words<'s> {
    space: &'s Space<'s>,
    choices: &'s Choices,
    rules: Rules,
    layout: Layout,
    watch: Watch,
    swaps: Swaps,
    /// No event has ids, but choices are counted by them.
    no_ids: Vec<u64>,
}

pub struct Worker {
    processor: Processor,
    /// The row that the processor's slots hold between steps, if any, and its spread.
    loaded: (Vec<u64>, u64),
    candidates: Vec<u32>,
    digits: Vec<u64>,
    successor: Vec<u64>,
    ticks: HashMap<Day, Option<Tick>>,
    /// The least and the most of each slot's values that did not fit the layout.
    misfits: HashMap<usize, (i64, i64)>,
}

/// The state whose moves are being taken.
#[derive(Clone, Copy)]
struct Origin<'r> {
    row: &'r [u64],
    spread: u64,
}

impl<'s> Words<'s> {
    /// `None` if the contract needs ids, fractions, or constants that a word cannot hold.
    pub fn compile(space: &'s Space<'s>, choices: &'s Choices, wanted: &Wanted) -> Option<Self> {
        let mut rules = compile::compile(space, choices, wanted)?;
        let root = &rules.registers[..rules.slots];
        let mut ranges: Vec<(i64, i64)> = root.iter().map(|value| (0.min(*value), *value)).collect();
        // Accounts wander both ways, and to widen them late is to rewrite every state.
        for slot in rules.accounts.iter().cloned().flatten() {
            ranges[slot] = (root[slot].saturating_sub(128), root[slot].saturating_add(127));
        }
        if let Some(now) = rules.now.map(|now| now as usize) {
            ranges[now] = (root[now], space.contract.term?.last.unwrap_or(root[now]));
        }
        // A shift cannot mint, and its event needs no more than its body.
        let judges_steps =
            !rules.refuse.is_empty() || space.contract.promises.iter().any(|promise| promise.reads_old);
        for rule in &mut rules.events {
            rule.shift.take_if(|_| judges_steps || !rule.joins.is_empty());
        }
        let (layout, no_ids) = (Layout::new(ranges), vec![0; space.contract.id_kinds.len()]);
        Some(Self {
            space,
            choices,
            watch: Watch::new(&rules, &layout),
            swaps: Swaps::new(&rules),
            rules,
            layout,
            no_ids,
        })
    }

    #[inline(always)]
    fn try_event(
        &self,
        worker: &mut Worker,
        event: usize,
        origin: Origin,
        moves: &Range<u64>,
        sink: &mut impl Sink,
    ) -> Result<(), Trouble> {
        let rule = &self.rules.events[event];
        if let Some(shift) = &rule.shift {
            return if moves.contains(&rule.moves.start) {
                self.take_shift(worker, shift, origin, rule.moves.start, sink)
            } else {
                Ok(())
            };
        }
        for by in rule.moves.start.max(moves.start)..rule.moves.end.min(moves.end) {
            self.choices.events[event].digits(by - rule.moves.start, &self.no_ids, &mut worker.digits);
            let digits = worker.processor.registers[rule.first_digit..].iter_mut().zip(&worker.digits);
            digits.for_each(|(register, digit)| *register = digit.cast_signed());
            let result = self.run_event(&mut worker.processor, rule);
            if conclude(&mut worker.processor, result, 0, Some(by), sink)? {
                self.hand_over(worker, origin, by, sink);
            }
            sink.spend(std::mem::take(&mut worker.processor.effort) + 4 * worker.digits.len() as u64)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn take_shift(
        &self,
        worker: &mut Worker,
        shift: &Shift,
        origin: Origin,
        by: u64,
        sink: &mut impl Sink,
    ) -> Result<(), Trouble> {
        shift.hits.iter().for_each(|goal| sink.hit(Some(by), *goal as usize));
        let (mut spread, mut fits) = (origin.spread, true);
        copy_row(&mut worker.successor, origin.row);
        for &(slot, gain) in &shift.gains {
            let (field, value) = (
                &self.layout.fields[slot],
                worker.processor.registers[slot].checked_add(gain).ok_or(Trouble::Overflow)?,
            );
            if field.bits(value).is_none() {
                note_misfit(&mut worker.misfits, slot, value);
                fits = false;
            }
            let word = &mut worker.successor[field.word as usize];
            *word = word.wrapping_add(gain.cast_unsigned() << field.shift);
            spread = spread.wrapping_add(field.weight.wrapping_mul(gain.cast_unsigned()));
        }
        if fits && !shift.gains.is_empty() {
            sink.successor(by, &worker.successor, spread);
        }
        worker.processor.effort += SUCCESSOR_EFFORT + (shift.gains.len() + origin.row.len()) as u64;
        Ok(())
    }

    fn run_event(&self, processor: &mut Processor, rule: &Rule) -> Result<(), Stop> {
        processor.run(&self.rules.before_step)?;
        processor.run(&rule.body)?;
        for &(join, memory) in &rule.joins {
            let join = &self.rules.joins[join];
            processor.write(memory, 1);
            if processor.registers[join.memory.clone()].iter().filter(|seen| **seen == 1).count()
                >= join.needed
            {
                join.memory.clone().for_each(|memory| processor.write(memory, 0));
                processor.run(&join.body)?;
            }
        }
        processor.run(&self.rules.refuse)?;
        processor.run(&self.rules.judge_step)
    }

    fn try_tick(
        &self,
        worker: &mut Worker,
        origin: Origin,
        pass: Pass,
        sink: &mut impl Sink,
    ) -> Result<(), Trouble> {
        let Some(now) = self.rules.now.map(|now| now as usize) else { return Ok(()) };
        let processor = &mut worker.processor;
        let today = processor.registers[now];
        let tick = worker.ticks.entry(today).or_insert_with(|| self.space.clock.tick_after(today));
        let Some(tick) = tick.as_ref().filter(|tick| tick.is_free == (pass == Pass::Settle)) else {
            return Ok(());
        };
        processor.write(now, tick.day);
        for timer in tick.timers.iter().map(|timer| &self.rules.timers[timer.0]) {
            if timer.deadline.is_none_or(|deadline| processor.registers[deadline] == tick.day) {
                let (rules, kept) = (&self.rules, processor.journal.len());
                let programs = [&rules.before_step, &timer.body, &rules.judge_step, &rules.judge_state];
                let result = programs.into_iter().try_for_each(|program| processor.run(program));
                conclude(processor, result, kept, Some(TICK), sink)?;
            }
        }
        self.hand_over(worker, origin, TICK, sink);
        Ok(())
    }

    /// Gives the sink the state that the journal leads to, and undoes it.
    fn hand_over(&self, worker: &mut Worker, origin: Origin, by: u64, sink: &mut impl Sink) {
        let Worker { processor, successor, misfits, .. } = worker;
        let (mut spread, mut fits) = (origin.spread, true);
        copy_row(successor, origin.row);
        for &(slot, _) in &processor.journal {
            let (field, value) = (&self.layout.fields[slot], processor.registers[slot]);
            let Some(bits) = field.bits(value) else {
                note_misfit(misfits, slot, value);
                fits = false;
                continue;
            };
            let word = &mut successor[field.word as usize];
            let gain = bits.wrapping_sub(*word >> field.shift & field.mask);
            *word = word.wrapping_add(gain << field.shift);
            spread = spread.wrapping_add(field.weight.wrapping_mul(gain));
        }
        if fits && !successor.iter().eq(origin.row) {
            sink.successor(by, successor, spread);
        }
        processor.effort += SUCCESSOR_EFFORT + (processor.journal.len() + origin.row.len()) as u64;
        processor.roll_back(0);
    }

    fn expand_state(&self, worker: &mut Worker, visit: Visit, sink: &mut impl Sink) -> Result<(), Trouble> {
        let Visit { row, came_by, pass, moves } = visit;
        let ((loaded, spread), slots) = (&mut worker.loaded, &mut worker.processor.registers);
        if loaded.is_empty() || self.rules.slots <= FEW_SLOTS {
            copy_row(loaded, row);
            *spread = self.layout.unpack(row, slots);
        } else {
            *spread = spread.wrapping_add(self.layout.update(loaded, row, slots));
        }
        let origin = Origin { row, spread: *spread };
        worker.processor.effort += 8 + self.rules.slots as u64 / 8;
        if pass == Pass::Settle {
            let result = worker.processor.run(&self.rules.judge_state);
            conclude(&mut worker.processor, result, 0, None, sink)?;
        }
        if moves.contains(&TICK) {
            self.try_tick(worker, origin, pass, sink)?;
        }
        if pass == Pass::Advance {
            let slots = &worker.processor.registers;
            worker.processor.effort += self.watch.enabled(&self.layout, row, slots, &mut worker.candidates);
            let last = self.swaps.of_move(came_by);
            for candidate in 0..worker.candidates.len() {
                let event = worker.candidates[candidate] as usize;
                if !self.swaps.could_have_come_first(event, last) {
                    self.try_event(worker, event, origin, &moves, sink)?;
                }
            }
        }
        sink.spend(std::mem::take(&mut worker.processor.effort))
    }
}

#[inline]
fn copy_row(to: &mut Vec<u64>, row: &[u64]) {
    match (&mut to[..], row) {
        ([to], [word]) => *to = *word,
        _ => row.clone_into(to),
    }
}

#[cold]
fn note_misfit(misfits: &mut HashMap<usize, (i64, i64)>, slot: usize, value: i64) {
    let (least, most) = misfits.entry(slot).or_insert((value, value));
    (*least, *most) = (value.min(*least), value.max(*most));
}

/// Reports what a step hit, undoes it if it did not take effect, and says whether it did.
#[inline]
fn conclude(
    processor: &mut Processor,
    result: Result<(), Stop>,
    kept: usize,
    by: Option<u64>,
    sink: &mut impl Sink,
) -> Result<bool, Trouble> {
    match result {
        Ok(()) => {
            processor.hits.drain(..).for_each(|goal| sink.hit(by, goal as usize));
            return Ok(true);
        }
        Err(Stop::Overflow) => return Err(Trouble::Overflow),
        Err(Stop::Fault(Some(goal))) => sink.hit(by, goal as usize),
        Err(_) => {}
    }
    processor.hits.clear();
    processor.roll_back(kept);
    Ok(false)
}

impl System for Words<'_> {
    type Worker = Worker;

    fn worker(&self) -> Worker {
        let processor = Processor {
            registers: self.rules.registers.clone(),
            journal: Vec::new(),
            hits: Vec::new(),
            effort: 0,
        };
        Worker {
            processor,
            loaded: (Vec::new(), 0),
            candidates: Vec::new(),
            digits: Vec::new(),
            successor: Vec::new(),
            ticks: HashMap::default(),
            misfits: HashMap::default(),
        }
    }

    fn root(&self) -> (Vec<u64>, u64) {
        let (mut row, mut slots) = (Vec::new(), self.rules.registers[..self.rules.slots].to_vec());
        self.layout.pack(slots.iter().copied(), &mut row);
        let spread = self.layout.unpack(&row, &mut slots);
        (row, spread)
    }

    fn width(&self) -> Option<usize> {
        Some(self.layout.width)
    }

    fn moves(&self, _: &[u64]) -> u64 {
        self.rules.events.last().map_or(TICK + 1, |rule| rule.moves.end)
    }

    fn moves_per_task(&self) -> u64 {
        // A state's events are never divided, only their choices.
        ((1 << 16) / (self.layout.width as u64 + 1)).max(self.rules.events.len() as u64 + 1)
    }

    fn expand(&self, worker: &mut Worker, visit: Visit, sink: &mut impl Sink) -> Result<(), Trouble> {
        self.expand_state(worker, visit, sink).inspect_err(|_| {
            // The next task must find the worker as any other would be.
            let Processor { journal, hits, effort, .. } = &mut worker.processor;
            journal.clear();
            hits.clear();
            *effort = 0;
            worker.loaded.0.clear();
        })
    }

    fn widen(&mut self, workers: &mut [Worker]) -> Option<impl Fn(&[u64], &mut Vec<u64>) + Sync> {
        if workers.iter().all(|worker| worker.misfits.is_empty()) {
            return None;
        }
        workers.iter_mut().for_each(|worker| worker.loaded.0.clear());
        let misfits = workers.iter_mut().flat_map(|worker| worker.misfits.drain());
        let wider =
            self.layout.widened(misfits.flat_map(|(slot, (least, most))| [(slot, least), (slot, most)]));
        self.watch = Watch::new(&self.rules, &wider);
        let (old, new) = (std::mem::replace(&mut self.layout, wider), &self.layout);
        Some(old.rewriter(new))
    }
}
