//! Which declaration of one version stands for which of another. A name counts only among things of its kind.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Domain, EnumId, Heading, KindId, Measure, Per, Type, UnitId};
use proof_manifest_dsl::value::Value;

/// For each position in a table of the earlier version, the position in the later one's.
pub type Table = Vec<Option<usize>>;

pub struct Renaming<'c> {
    pub places: Table,
    pub registers: Table,
    pub joins: Table,
    pub events: Table,
    units: Table,
    id_kinds: Table,
    enums: Table,
    /// For each enum of the earlier version.
    variants: Vec<Table>,
    /// The pairs that lead from no name which is gone to one which is new.
    pub idle: BTreeSet<(&'c str, &'c str)>,
}

impl<'c> Renaming<'c> {
    pub fn between(from: &Contract, to: &Contract, pairs: &[(&'c str, &'c str)]) -> Self {
        let mut idle = pairs.iter().copied().collect();
        let mut by_heading = |headings: fn(&Contract) -> Vec<&Heading>| {
            let [before, after] =
                [from, to].map(|each| Vec::from_iter(headings(each).iter().map(|each| &each.name)));
            table(&before, &after, pairs, &mut idle)
        };
        let places = by_heading(|contract| contract.places.iter().map(|each| &each.heading).collect());
        let registers = by_heading(|contract| contract.registers.iter().map(|each| &each.heading).collect());
        let joins = by_heading(|contract| contract.joins.iter().map(|each| &each.heading).collect());
        let events = by_heading(|contract| contract.events.iter().map(|each| &each.heading).collect());
        let id_kinds = by_heading(|contract| contract.id_kinds.iter().map(|each| &each.heading).collect());
        let enums = by_heading(|contract| contract.enums.iter().map(|each| &each.heading).collect());
        let [before, after] =
            [from, to].map(|each| Vec::from_iter(each.units.iter().map(|unit| &unit.heading.name)));
        // An amount under another unit's name would be another amount.
        let units = table(&before, &after, &[], &mut idle);
        let variants = from.enums.iter().zip(&enums).map(|(before, after)| {
            let after = after.iter().flat_map(|after| &to.enums[*after].variants);
            table(&Vec::from_iter(&before.variants), &Vec::from_iter(after), pairs, &mut idle)
        });
        let variants = variants.collect();
        Self { places, registers, joins, events, units, id_kinds, enums, variants, idle }
    }

    /// Whether each place, register, join and variant has one that stands for it.
    pub fn loses_no_state(&self) -> bool {
        [&self.places, &self.registers, &self.joins]
            .into_iter()
            .chain(&self.variants)
            .flatten()
            .all(Option::is_some)
    }

    pub fn domain(&self, domain: Domain) -> Option<Domain> {
        match domain {
            Domain::Enum(id) => self.enums[id.0].map(EnumId).map(Domain::Enum),
            Domain::Id(kind) => self.id_kinds[kind.0].map(KindId).map(Domain::Id),
        }
    }

    /// Whether both hold the same sort of value. Ranges and decimals may differ.
    pub fn is_same_type(&self, before: &Type, after: &Type) -> bool {
        match (before, after) {
            (Type::Number(before), Type::Number(after)) => {
                self.measure(before.measure) == Some(after.measure)
            }
            (Type::Enum(before), Type::Enum(after)) => self.enums[before.0] == Some(after.0),
            _ => (before, after) == (&Type::Bool, &Type::Bool),
        }
    }

    fn measure(&self, measure: Measure) -> Option<Measure> {
        let unit = |unit: UnitId| self.units[unit.0].map(UnitId);
        Some(match measure {
            Measure::Unit(own) => Measure::Unit(unit(own)?),
            Measure::Price(own, Per::Days) => Measure::Price(unit(own)?, Per::Days),
            Measure::Price(own, Per::Unit(per)) => Measure::Price(unit(own)?, Per::Unit(unit(per)?)),
            Measure::Int | Measure::Percent | Measure::Days | Measure::Date => measure,
        })
    }

    /// `None` for a variant that is gone.
    pub fn value(&self, value: &Value, ty: &Type) -> Option<Value> {
        match (value, ty) {
            (Value::Variant(position), Type::Enum(id)) => self.variants[id.0][*position].map(Value::Variant),
            _ => Some(value.clone()),
        }
    }
}

/// Each name that is gone and each that is new is in at most one pair that counts.
fn table<'c>(
    before: &[&String],
    after: &[&String],
    pairs: &[(&'c str, &'c str)],
    idle: &mut BTreeSet<(&'c str, &'c str)>,
) -> Table {
    let mut untaken: HashMap<&str, usize> = after.iter().map(|name| name.as_str()).zip(0..).collect();
    let mut table: Table = before.iter().map(|name| untaken.remove(name.as_str())).collect();
    let gone = before.iter().zip(0..).filter(|(_, position)| table[*position].is_none());
    let mut gone: HashMap<&str, usize> = gone.map(|(name, position)| (name.as_str(), position)).collect();
    for pair @ (old, new) in pairs {
        if untaken.contains_key(new)
            && let Some(position) = gone.remove(old)
        {
            table[position] = untaken.remove(new);
            idle.remove(pair);
        }
    }
    table
}
