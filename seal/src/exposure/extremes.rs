//! The ends that exposure is about: the least and the most of each entry of each account and pool.

use proof_manifest_dsl::contract::{Contract, Domain, Numeric, PlaceId, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::Int;

use crate::limits::EXPOSED_ENTRIES;

/// Its *heights* count its unit's steps, and are signed so that farther is always greater.
#[derive(Clone, Debug)]
pub struct Extreme {
    pub place: PlaceId,
    /// A variant. In a place that is keyed by id, one end stands for all ids.
    pub key: Option<Value>,
    pub is_most: bool,
    pub numeric: Numeric,
}

impl Extreme {
    /// In source order, each least before its most. `None` past the limit.
    pub fn all_of(contract: &Contract, start: &State) -> Option<Vec<Self>> {
        let mut ends = Vec::new();
        for (place, declared) in
            (0..).map(PlaceId).zip(&contract.places).filter(|(_, each)| each.holds_value())
        {
            let Type::Number(numeric) = &declared.ty else { continue };
            let keys =
                if matches!(declared.key, Some(Domain::Id(_))) { vec![None] } else { start.keys(place) };
            if ends.len() / 2 + keys.len() > EXPOSED_ENTRIES {
                return None;
            }
            for key in keys {
                ends.extend([false, true].map(|is_most| Self {
                    place,
                    key: key.clone(),
                    is_most,
                    numeric: numeric.clone(),
                }));
            }
        }
        Some(ends)
    }

    /// `budget`, `committed[hardware]`, or with a kind of id `pledged[Backer]`.
    pub fn entry(&self, contract: &Contract) -> String {
        let entry = show::entry(contract, self.place, self.key.as_ref());
        match contract[self.place].key {
            Some(Domain::Id(kind)) => format!("{entry}[{}]", contract[kind].heading.name),
            _ => entry,
        }
    }

    /// `the most of budget`.
    pub fn name(&self, contract: &Contract) -> String {
        format!("the {} of {}", if self.is_most { "most" } else { "least" }, self.entry(contract))
    }

    pub fn unit(&self, contract: &Contract) -> String {
        show::measure(contract, self.numeric.measure)
    }

    /// `None` if the balance is no whole number of steps.
    pub fn height(&self, balance: &Number) -> Option<Int> {
        let steps = Some(balance / &self.numeric.step).filter(Number::is_int)?.floor();
        Some(if self.is_most { steps } else { -steps })
    }

    /// The balance at a height, as decimal text.
    pub fn balance(&self, contract: &Contract, height: &Int) -> String {
        self.amount(contract, if self.is_most { height.clone() } else { -height })
    }

    /// So many steps, as decimal text.
    pub fn amount(&self, contract: &Contract, steps: Int) -> String {
        show::logged_number(contract, &(Number::from(steps) * &self.numeric.step), self.numeric.measure)
    }
}
