//! Why a certificate was rejected.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unproven {
    pub part: Part,
    pub flaw: Flaw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    Given(usize),
    /// By its variable.
    Modulus(usize),
    Each(usize),
    Lemma(usize),
    Kept {
        lemma: usize,
        rule: usize,
    },
    Target(usize),
    Hit {
        target: usize,
        hit: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    NoSuchLoop,
    NoSuchTarget,
    NoSuchList,
    NoFirstOfAMonth,
    ChangeIsNoMultiple,
    VariableOutOfScope,
    TwoKindsOfId,
    FalseAtTheStart,
    MissingRefutation,
    ExtraRefutation,
    MissingBranch,
    ExtraBranch,
    NoSuchPremise,
    PremiseAfterTheHit,
    LemmaOfAnotherLoop,
    EntryNotReceived,
    CannotBeSummed,
    ReceivedIdsNotApart,
    NotOneInequality,
    MultiplierNotPositive,
    VariablesDoNotCancel,
    SumIsNotNegative,
    TooLarge,
    OutOfWork,
}

impl fmt::Display for Unproven {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.part {
            Part::Given(given) => write!(out, "given {given}: "),
            Part::Modulus(variable) => write!(out, "modulus x{variable}: "),
            Part::Each(each) => write!(out, "each {each}: "),
            Part::Lemma(lemma) => write!(out, "lemma {lemma}: "),
            Part::Kept { lemma, rule } => write!(out, "lemma {lemma}, rule {rule}: "),
            Part::Target(target) => write!(out, "target {target}: "),
            Part::Hit { target, hit } => write!(out, "target {target}, hit {hit}: "),
        }?;
        out.write_str(match self.flaw {
            Flaw::NoSuchLoop => "the model has no such loop",
            Flaw::NoSuchTarget => "the model has no such target",
            Flaw::NoSuchList => "the model has no such list",
            Flaw::NoFirstOfAMonth => "the refutation takes a variable for the first day of a month",
            Flaw::ChangeIsNoMultiple => {
                "a rule may change the variable by an amount that is no multiple of it"
            }
            Flaw::VariableOutOfScope => "it speaks of a variable that a run does not hold there",
            Flaw::TwoKindsOfId => "it speaks of ids of two kinds",
            Flaw::FalseAtTheStart => "it is false in the first state",
            Flaw::MissingRefutation => "the refutation is missing",
            Flaw::ExtraRefutation => "it has a refutation that is not owed",
            Flaw::MissingBranch => "the refutation leaves a branch open",
            Flaw::ExtraBranch => "the refutation goes on after its last branch",
            Flaw::NoSuchPremise => "the refutation names a premise that does not exist",
            Flaw::PremiseAfterTheHit => {
                "the refutation assumes something that only happens later in the step"
            }
            Flaw::LemmaOfAnotherLoop => "the refutation uses a lemma that holds elsewhere",
            Flaw::EntryNotReceived => "the refutation needs an entry that this id does not have",
            Flaw::CannotBeSummed => "the refutation sums a clause that says nothing about the totals",
            Flaw::ReceivedIdsNotApart => "the refutation counts ids that it cannot tell apart",
            Flaw::NotOneInequality => "a leaf adds up a premise that is not one inequality",
            Flaw::MultiplierNotPositive => "a leaf has a multiplier that is not positive",
            Flaw::VariablesDoNotCancel => "a leaf's variables do not cancel",
            Flaw::SumIsNotNegative => "a leaf's sum is no contradiction",
            Flaw::TooLarge => "the refutation is past the limit on the terms that it may hold at once",
            Flaw::OutOfWork => "the budget ran out",
        })
    }
}

impl std::error::Error for Unproven {}
