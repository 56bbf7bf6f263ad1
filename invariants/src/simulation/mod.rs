//! Tests that the model allows whatever the interpreter does, which every certificate takes for granted.
//!
//! For each turn of a random run and each choice of the fixed id, the solver must find rules that lead from the
//! state before to the state after, with real ids in their hands, and a hit for each goal that the turn hit. Its
//! solutions are checked by evaluating the clauses. The test stands in this crate only because it needs a solver.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Machine, Observer, State, StepEnd, Turn};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Rule, Var};
use proof_manifest_model::{Lowered, Narrowing, Origin, PROBE, Stored, TurnKind, lower};
use proof_manifest_testkit::wander::{IDS, id, wander};
use proof_manifest_testkit::{Forms, corpus, every_goal, random_contract, seeds};

use crate::budget::Budget;
use crate::solver::{Answer, Solver};

/// Enough for a few loops, one inside another, over the short lists of a random run.
const MOST_RULES: usize = 40;

/// The model's state, for each choice of the fixed id. The last of those ids is never touched.
type Views = Vec<Vec<Int>>;

/// Some rules taken one after another, on unknowns.
#[derive(Clone)]
struct Path {
    /// The value of each variable that the run holds or the last rule chose.
    values: BTreeMap<Var, Polynomial>,
    clauses: Vec<Clause>,
    unknowns: usize,
}

impl Path {
    fn from(state: &[Int]) -> Self {
        let values = (0..).map(Var).zip(state.iter().cloned().map(Polynomial::number)).collect();
        Self { values, clauses: Vec::new(), unknowns: 0 }
    }

    fn unknown(&mut self) -> Polynomial {
        self.unknowns += 1;
        Var(self.unknowns).into()
    }

    fn value(&mut self, term: &Polynomial) -> Polynomial {
        for variable in term.variables() {
            if !self.values.contains_key(&variable) {
                let unknown = self.unknown();
                self.values.insert(variable, unknown);
            }
        }
        term.substitute(|variable| self.values.get(&variable))
    }

    fn literal(&mut self, inequality: &Inequality) -> Inequality {
        Inequality::non_negative(self.value(inequality.term()))
    }

    fn assume<'a>(&mut self, clauses: impl IntoIterator<Item = &'a Clause>) {
        for clause in clauses {
            let clause = clause.iter().map(|literal| self.literal(literal)).collect();
            self.clauses.push(clause);
        }
    }

    fn equate(&mut self, term: &Polynomial, number: impl Into<Int>, unless: &[Inequality]) {
        let gap = self.value(term).plus(-number.into());
        self.clauses.extend([-&gap, gap].map(|side| [unless, &[Inequality::non_negative(side)]].concat()));
    }

    /// What the kernel takes for granted of hands: each is a real id, and the rule knows which ids are one.
    fn fill_hands(&mut self, rule: &Rule, views: &Views, fixed: usize) {
        let differ = |a: &Polynomial, b: &Polynomial| {
            [Inequality::at_most(a, b).negated(), Inequality::at_most(b, a).negated()]
        };
        let ids: Vec<Polynomial> = rule.hands.iter().map(|_| self.unknown()).collect();
        for (hand, which) in rule.hands.iter().zip(&ids) {
            let ends = [which.clone(), (-which).plus(IDS)];
            self.clauses.extend(ends.map(|end| vec![Inequality::non_negative(end)]));
            for (choice, view) in views.iter().enumerate() {
                for (entry, own) in hand.entries.range(..Var(view.len())) {
                    self.equate(own, view[entry.0].clone(), &differ(which, &Polynomial::number(choice)));
                }
            }
            let others = hand.is_same.iter().map(|(earlier, is_same)| (ids[*earlier].clone(), is_same));
            for (other, is_same) in others.chain([(Polynomial::number(fixed), &hand.is_fixed)]) {
                let clause = differ(which, &other).into_iter().chain([self.literal(is_same)]).collect();
                self.clauses.push(clause);
            }
        }
    }

    fn assume_all_of(&mut self, rule: &Rule) {
        self.assume(rule.clauses.iter().chain(rule.refusals.iter().map(|(_, clause)| clause)));
    }

    fn take(&mut self, rule: &Rule) {
        self.assume_all_of(rule);
        let after = rule
            .changes
            .iter()
            .map(|(variable, by)| (*variable, self.value(&(&Polynomial::from(*variable) + by))));
        let after: Vec<_> = after.collect();
        self.values.extend(after);
    }

    fn is_possible(&self) -> bool {
        let mut solver = Solver::default();
        let answer = solver.solve(&self.clauses, &Budget::of(100_000_000)).expect("the solver gave up");
        if let Answer::Refuted(_) = answer {
            return false;
        }
        let values: Vec<Int> =
            (0..=self.unknowns).map(|each| solver.value(Var(each)).unwrap_or_default()).collect();
        assert!(self.clauses.iter().all(|clause| clause.iter().any(|each| each.holds(|of| &values[of.0]))));
        true
    }
}

/// Follows the interpreter in the model.
struct Follower<'c> {
    contract: &'c Contract,
    lowered: &'c Lowered,
    /// For each choice of the fixed id, what encodes a state with it.
    encoders: Vec<Lowered>,
    before: Views,
    now: Views,
    /// The model's turn for the interpreter's latest, and its day.
    turn: Option<(usize, Option<i64>)>,
    turns_followed: usize,
    objections: Vec<String>,
}

impl Follower<'_> {
    fn encode(&self, state: &State) -> Views {
        self.encoders.iter().map(|each| each.encode(self.contract, state).unwrap().0).collect()
    }

    /// The turn's day, if the model keeps it.
    fn dated(&self) -> Option<(&Polynomial, i64)> {
        let (turn, day) = self.turn?;
        let date = self.lowered.turns[turn].date.as_ref()?;
        let is_now =
            |each: Var| matches!(self.lowered.variable(turn, each).origin, Origin::Stored(Stored::Now));
        (!date.variables().any(is_now)).then_some((date, day?))
    }

    /// Whether the turn can get to the start of a rule where `is_wanted` accepts the path.
    fn reaches(&self, fixed: usize, is_wanted: &impl Fn(usize, Path) -> bool) -> bool {
        let (model, mut first) = (&self.lowered.model, Path::from(&self.before[fixed]));
        self.dated().into_iter().for_each(|(date, day)| first.equate(date, day, &[]));
        let mut paths = std::collections::VecDeque::from([(None, first, 0)]);
        while let Some((location, path, length)) = paths.pop_front() {
            for (number, rule) in model.rules.iter().enumerate() {
                if rule.from != location
                    || Some(self.lowered.turn_of_rule[number]) != self.turn.map(|turn| turn.0)
                {
                    continue;
                }
                let mut path = path.clone();
                path.fill_hands(rule, &self.before, fixed);
                if is_wanted(number, path.clone()) {
                    return true;
                }
                if let Some(head) = rule.to.filter(|_| length < MOST_RULES) {
                    path.take(rule);
                    path.values
                        .retain(|held, _| model.is_state(*held) || model.loops[head].frame.contains(held));
                    paths.extend(path.is_possible().then_some((rule.to, path, length + 1)));
                }
            }
        }
        false
    }

    fn begin(&mut self, turn: Turn, day: Option<i64>) {
        let position = self.lowered.turns.iter().position(|each| match (&each.kind, turn) {
            (TurnKind::Event(sending), Turn::Event(call)) => sending.event == call.event,
            (TurnKind::Timer(own), Turn::Timed(timer)) => *own == timer,
            (kind, turn) => matches!((kind, turn), (TurnKind::Day, Turn::Day)),
        });
        (self.turn, self.before) = (position.map(|position| (position, day)), self.now.clone());
    }

    /// The model keeps its own clock, since the interpreter's also moves between turns.
    fn set_clock(&self, view: &mut [Int], turn: Turn) {
        let timer = if let Turn::Timed(timer) = turn { Some(timer) } else { None };
        for (position, variable) in self.lowered.state.iter().enumerate() {
            let before = &self.before[0][position];
            view[position] = match &variable.origin {
                Origin::Stored(Stored::Now) => self.dated().map_or(before.clone(), |(_, day)| day.into()),
                Origin::Stored(Stored::Turns(own)) => before + u8::from(timer == Some(*own)),
                Origin::Stored(Stored::TurnsToday) => {
                    timer.map_or(self.contract.timers.len(), |own| own.0 + 1).into()
                }
                Origin::Defined(definition) => definition.evaluate(&|read| &view[read.0]),
                _ => continue,
            };
        }
    }

    /// Whether all is as before, apart from how many timers have been passed over today.
    fn is_where_it_was(&self, after: &Views) -> bool {
        after.iter().zip(&self.before).all(|(after, before)| {
            let mut each = self.lowered.state.iter().zip(after.iter().zip(before));
            each.all(|(of, (after, before))| {
                after == before || matches!(of.origin, Origin::Stored(Stored::TurnsToday))
            })
        })
    }

    fn follow(&mut self, turn: Turn, mut after: Views) {
        after.iter_mut().for_each(|view| self.set_clock(view, turn));
        // After a faulted schedule the interpreter judges the day again, where the model already is.
        if matches!(turn, Turn::Day) && (self.turn.is_none() || self.is_where_it_was(&after)) {
            return;
        }
        for (fixed, view) in
            after.iter().enumerate().filter(|(fixed, _)| *fixed == 0 || !self.contract.id_kinds.is_empty())
        {
            let ends_there = |number: usize, mut path: Path| {
                let rule = &self.lowered.model.rules[number];
                path.take(rule);
                view.iter()
                    .enumerate()
                    .for_each(|(held, value)| path.equate(&Var(held).into(), value.clone(), &[]));
                rule.to.is_none() && path.is_possible()
            };
            let holds = |given: &Clause| given.iter().any(|literal| literal.holds(|of| &view[of.0]));
            if !self.lowered.model.givens.iter().all(holds) {
                self.objections.push(format!("a given is false after {turn:?}, in {view:?}"));
            } else if !self.reaches(fixed, &ends_there) {
                self.objections
                    .push(format!("no rule for {turn:?} leads from {:?} to {view:?}", self.before[fixed]));
            }
        }
        self.now = after;
        self.turns_followed += 1;
    }
}

impl Observer for Follower<'_> {
    fn step(&mut self, end: &StepEnd) {
        self.begin(end.turn, end.state.now());
        self.follow(end.turn, self.encode(end.state));
    }

    fn fault(&mut self, fault: &Fault) {
        self.begin(fault.turn, fault.date);
        if let Turn::Timed(_) = fault.turn {
            self.follow(fault.turn, self.before.clone());
        }
    }

    fn hit(&mut self, goal: Goal) {
        let model = &self.lowered.model;
        let hits = &model.targets[self.lowered.goals.iter().position(|each| *each == goal).unwrap()].hits;
        let is_hit = |number: usize, path: Path| {
            hits.iter().filter(|hit| hit.rule == number).any(|hit| {
                let (mut path, rule) = (path.clone(), &model.rules[number]);
                match hit.prefix {
                    Some(prefix) => path.assume(&rule.clauses[..prefix]),
                    None => path.assume_all_of(rule),
                }
                path.assume(&hit.condition);
                path.is_possible()
            })
        };
        if !(0..=IDS).any(|fixed| is_hit(PROBE, Path::from(&self.now[fixed])) || self.reaches(fixed, &is_hit))
        {
            self.objections.push(format!("the model has no hit for {goal:?}, in {:?}", self.now));
        }
    }
}

/// Runs the trace on the contract, and follows it in the model. Gives the number of turns, or the first objection.
fn simulate(contract: &Contract, lowered: &Lowered, trace: &Trace) -> Result<usize, String> {
    let encoder = |fixed| {
        let narrowing = Narrowing { ids: vec![vec![id(fixed)]; contract.id_kinds.len()], longest_list: 0 };
        Lowered { narrowing: Some(narrowing), state: lowered.state.clone(), ..Lowered::default() }
    };
    let mut machine = Machine::new(contract, State::first(contract));
    let first = vec![lowered.model.start.clone(); IDS + 1];
    let mut follower = Follower {
        contract,
        lowered,
        encoders: (0..=IDS).map(encoder).collect(),
        before: first.clone(),
        now: first,
        turn: None,
        turns_followed: 0,
        objections: Vec::new(),
    };
    machine.judge_first_state(&mut follower);
    for (number, line) in trace.iter().enumerate() {
        machine.run(line, &mut follower);
        if let Some(objection) = follower.objections.first() {
            return Err(format!("{}\n{:?}\n{objection}", contract.source, &trace[..=number]));
        }
    }
    follower.objections.pop().map_or(Ok(follower.turns_followed), Err)
}

fn model_of(contract: &Contract) -> Option<Lowered> {
    lower(contract, &State::first(contract), &every_goal(contract)).ok()
}

fn assert_allowed(contracts: impl Iterator<Item = (u64, Contract)>, tries: usize) {
    let (mut count, mut turns, mut wrong) = (0, 0, Vec::new());
    for (seed, contract) in contracts {
        count += 1;
        let Some(lowered) = model_of(&contract) else { continue };
        match simulate(&contract, &lowered, &wander(&contract, &State::first(&contract), seed, tries)) {
            Ok(followed) => turns += followed,
            Err(objection) => {
                println!("seed {seed}:\n{objection}");
                wrong.push(seed);
            }
        }
    }
    println!("followed {turns} turns of {count} contracts");
    assert_eq!(wrong, [0; 0]);
    assert!(turns > 2 * count);
}

#[test]
fn the_model_allows_the_runs_of_random_contracts() {
    for forms in [Forms::Basic, Forms::All, Forms::KeysAndDeadlines] {
        assert_allowed(seeds(100).map(|seed| (seed, random_contract(seed, forms))), 16);
    }
}

#[test]
fn the_model_allows_the_runs_of_the_corpus() {
    let paths = ["", "extensions", "flawed"].map(corpus).concat();
    let compiled = |path| proof_manifest_dsl::compile(&std::fs::read_to_string(path).unwrap(), 100).unwrap();
    assert_allowed((seeds(1).start..).zip(paths.into_iter().map(compiled)), 40);
}

#[test]
fn the_model_of_a_slightly_different_contract_does_not() {
    let source = "contract c party p id K var n[K]: int = 0 invariant low: all(n[k] <= 2 for k in K)
        event e(k: K, m: int[0 .. 2]) { set n[k] = n[k] + m }";
    let contract = proof_manifest_dsl::compile(source, 2).unwrap();
    let trace = wander(&contract, &State::first(&contract), 0, 30);
    assert_eq!(simulate(&contract, &model_of(&contract).unwrap(), &trace), Ok(30));
    for (old, new, objection) in [("0 .. 2", "0 .. 1", "no rule for"), ("<= 2", "<= 9", "no hit for")] {
        let other = proof_manifest_dsl::compile(&source.replace(old, new), 2).unwrap();
        assert!(simulate(&contract, &model_of(&other).unwrap(), &trace).unwrap_err().contains(objection));
    }
}
