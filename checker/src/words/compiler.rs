//! What the compiler holds while it works on one rule.

use foldhash::HashMap;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Step;

use super::builder::{Builder, Label, Word};
use super::program::Register;
use super::slots::{Column, Slots};
use crate::system::Wanted;

/// What a local holds.
#[derive(Clone)]
pub enum Bound {
    Word(Word),
    Record(Vec<Word>),
    List { length: Register, elements: Vec<Vec<Word>> },
}

/// Where a fault leads.
#[derive(Clone, Copy)]
pub enum Faults {
    Of(Step),
    /// A promise that cannot be evaluated goes on here.
    To(Label),
}

pub struct Compiler<'s> {
    pub contract: &'s Contract,
    pub wanted: &'s Wanted,
    pub builder: Builder,
    pub slots: Slots,
    pub sender: Register,
    pub locals: Vec<Option<Bound>>,
    pub faults: Faults,
    /// Where the copies that `old` reads are, for the innermost body.
    pub copies: HashMap<Column, Register>,
    pub is_in_old: bool,
    /// For each unit whose conservation is wanted, what the step has added to it.
    pub minted: Vec<Option<Register>>,
}
