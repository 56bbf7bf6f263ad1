//! The unit that a term is spoken in.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Measure, Per, UnitId};
use proof_manifest_dsl::value::Number;

/// A measure, and the step in which the model counts it.
pub(super) type Scale = (Measure, Number);

pub(super) const PLAIN: Scale = (Measure::Int, Number::ONE);

/// A product of units, and the step in which the model counts it.
pub(super) struct Dimension {
    /// `None` stands for days.
    pub(super) powers: BTreeMap<Option<UnitId>, i32>,
    pub(super) step: Number,
}

impl Dimension {
    pub(super) fn of(scale: &Scale) -> Self {
        Self::of_product([scale.clone()])
    }

    pub(super) fn of_product(scales: impl IntoIterator<Item = Scale>) -> Self {
        let mut product = Self { powers: BTreeMap::new(), step: Number::ONE };
        for (measure, step) in scales {
            let powers = match measure {
                Measure::Int | Measure::Percent => vec![],
                Measure::Days | Measure::Date => vec![(None, 1)],
                Measure::Unit(unit) => vec![(Some(unit), 1)],
                Measure::Price(unit, Per::Days) => vec![(Some(unit), 1), (None, -1)],
                Measure::Price(unit, Per::Unit(per)) => vec![(Some(unit), 1), (Some(per), -1)],
            };
            powers.into_iter().for_each(|(unit, power)| *product.powers.entry(unit).or_default() += power);
            product.step *= step;
        }
        product
    }
}
