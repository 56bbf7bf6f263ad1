//! Random clauses over a small box, where every point can be tried. The kernel checks each refutation.

use fastrand::Rng;
use proof_manifest_kernel::{Certificate, Hit, Model, Premise, Refutation, Rule, Target, check};
use proof_manifest_model::Interval;
use proof_manifest_testkit::seeds;

use super::*;

const VARIABLES: usize = 3;
const REACH: i32 = 4;

fn random_clause(random: &mut Rng) -> Clause {
    let literal = |_| {
        let terms = (0..VARIABLES).map(|variable| (Var(variable), Int::from(random.i32(-5..=5)))).collect();
        Inequality::non_negative(Polynomial::new(terms, random.i32(-12..=8).into()))
    };
    let mut literals: Clause = (0..3).map(literal).collect();
    literals.truncate(random.usize(1..=3));
    literals
}

/// As in a contract, one literal multiplies two variables.
fn random_clause_with_a_product(random: &mut Rng) -> Clause {
    let mut clause = random_clause(random);
    let factors = (0..2).map(|_| Var(random.usize(..VARIABLES))).collect();
    let product = Polynomial::of_monomials([(factors, Int::from(random.i32(-3..=3)))]);
    clause[0] = Inequality::non_negative(clause[0].term() + &product);
    clause
}

/// Each literal has one or two products, of up to three factors.
fn random_clause_with_products(random: &mut Rng) -> Clause {
    let mut clause = random_clause(random);
    for literal in &mut clause {
        let count = random.usize(1..=2);
        let product = |_| {
            let degree = [2, 2, 2, 3][random.usize(..4)];
            ((0..degree).map(|_| Var(random.usize(..VARIABLES))).collect(), Int::from(random.i32(-3..=3)))
        };
        *literal =
            Inequality::non_negative(literal.term() + &Polynomial::of_monomials((0..count).map(product)));
    }
    clause
}

fn walls() -> Vec<Clause> {
    let each = (0..VARIABLES).map(|variable| Polynomial::from(Var(variable)));
    each.flat_map(|term| [-&term, term])
        .map(|term| vec![Inequality::non_negative(term.plus(REACH))])
        .collect()
}

fn is_solution(clauses: &[Clause], point: &[Int]) -> bool {
    clauses.iter().all(|clause| clause.iter().any(|literal| literal.holds(|variable| &point[variable.0])))
}

fn has_solution(clauses: &[Clause]) -> bool {
    let side = 2 * REACH + 1;
    let point = |number: i32| (0..VARIABLES as u32).map(move |axis| number / side.pow(axis) % side - REACH);
    (0..side.pow(VARIABLES as u32))
        .any(|number| is_solution(clauses, &Vec::from_iter(point(number).map(Int::from))))
}

fn is_accepted(added: &[Clause], assumed: &[Clause], refutation: Refutation) -> bool {
    let model = Model {
        rules: vec![Rule { clauses: added.to_vec(), ..Rule::default() }],
        targets: vec![Target { hits: vec![Hit { rule: 0, prefix: None, condition: assumed.to_vec() }] }],
        ..Model::default()
    };
    check(&model, &Certificate { targets: [(0, [(0, refutation)].into())].into(), ..Certificate::default() })
        .is_ok()
}

/// Checks each answer as clauses come and go. Gives how many were solved, refuted and left without an answer.
fn ask(usual: u64, work: u64, random_clause: fn(&mut Rng) -> Clause) -> [usize; 3] {
    let (mut solved, mut refuted, mut unsure) = (0, 0, 0);
    for seed in seeds(usual) {
        let (mut random, mut solver, mut added) = (Rng::with_seed(seed), Solver::default(), walls());
        solver.expect_within(vec![Interval::between(-REACH, REACH); VARIABLES]);
        added.iter().for_each(|wall| _ = solver.add(wall));
        for _ in 0..8 {
            added.push(random_clause(&mut random));
            solver.add(&added[added.len() - 1]);
            let assumed: Vec<Clause> = (0..random.usize(..5)).map(|_| random_clause(&mut random)).collect();
            let all = [added.clone(), assumed.clone()].concat();
            match solver.solve(&assumed, &Budget::of(work)).unwrap_or(Answer::Unsure) {
                Answer::Unsure => unsure += 1,
                Answer::Solved => {
                    let point =
                        Vec::from_iter((0..VARIABLES).map(|variable| solver.value(Var(variable)).unwrap()));
                    assert!(is_solution(&all, &point), "seed {seed}");
                    solved += 1;
                }
                Answer::Refuted(proof) => {
                    assert!(!has_solution(&all), "seed {seed}");
                    assert!(is_accepted(&added, &assumed, proof.refutation(&Premise::Rule)), "seed {seed}");
                    refuted += 1;
                }
            }
        }
    }
    println!("{solved} solved, {refuted} refuted, {unsure} with no answer");
    [solved, refuted, unsure]
}

#[test]
fn every_linear_question_gets_the_right_answer() {
    let [solved, refuted, unsure] = ask(150, 1_000_000, random_clause);
    assert!(unsure == 0 && 10 * solved.min(refuted) > solved + refuted);
}

#[test]
fn with_products_no_answer_is_wrong_and_seven_in_eight_are_there() {
    let [solved, refuted, unsure] = ask(60, 100_000, random_clause_with_a_product);
    assert!(7 * unsure <= solved + refuted && 10 * solved.min(refuted) > solved + refuted);
}

#[test]
fn with_cubes_in_every_literal_no_answer_is_wrong() {
    let [solved, refuted, _] = ask(30, 50_000, random_clause_with_products);
    assert!(solved > 0 && refuted > 0);
}

#[test]
fn an_even_number_is_not_odd_however_wide_the_range() {
    let difference =
        Polynomial::new(vec![(Var(0), 2.into()), (Var(1), (-2).into()), (Var(2), Int::ONE)], Int::ZERO);
    let one = Polynomial::from(Var(2)).plus(-1);
    let assumed = [-&difference, difference, -&one, one].map(|term| vec![Inequality::non_negative(term)]);
    let mut solver = Solver::default();
    let Ok(Answer::Refuted(proof)) = solver.solve(&assumed, &Budget::of(1_000)) else { unreachable!() };
    assert!(is_accepted(&[], &assumed, proof.refutation(&Premise::Rule)));
}
