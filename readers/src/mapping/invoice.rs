//! An e-invoice through a mapping: one event.

use proof_manifest_dsl::contract::Contract;

use super::apply::{Mapper, Record};
use super::file::{Mapping, Rule};
use crate::dates::DayAndTime;
use crate::error::{LogFault, Unreadable};
use crate::invoice::{Invoice, Part, terms};
use crate::row::{Cell, Kind};
use crate::values::Values;
use crate::written::WrittenLine;

const ISSUE_DATE: &str = "BT-2";

impl Record for Part<'_> {
    const SCALE: Option<super::file::Scale> = Some(super::file::Scale::Points);

    fn line(&self) -> u64 {
        Part::line(self)
    }

    fn cell(&self, column: &str) -> Result<(String, Kind), Unreadable> {
        self.value(column)
    }

    fn items(&self, each: Option<&str>) -> Result<Vec<Self>, Unreadable> {
        Part::items(self, each.unwrap_or_default())
    }
}

pub struct MappedInvoice<'c> {
    mapping: &'c Mapping,
    values: Values<'c>,
    /// Until it is taken, unless it is skipped.
    head: Option<(Invoice, &'c Rule)>,
}

impl Mapping {
    pub(crate) fn reads_invoices(&self) -> bool {
        self.events.iter().any(Rule::is_for_invoices)
    }

    fn rule_for_invoice(&self, whole: &Part) -> Result<Option<&Rule>, Unreadable> {
        let is_term = |name: &String| terms::looks_like_one(name) || name == terms::DOCUMENT;
        for conditions in self.skip.iter().filter(|conditions| conditions.keys().all(is_term)) {
            if self.holds(conditions, whole)? {
                return Ok(None);
            }
        }
        for rule in self.events.iter().filter(|rule| rule.is_for_invoices()) {
            if self.holds(&rule.when, whole)? {
                return Ok(Some(rule));
            }
        }
        Err(Unreadable::NoRule(format!(
            "a document of the type {} ({})",
            whole.value("BT-3")?.0,
            whole.value(terms::DOCUMENT)?.0
        )))
    }
}

impl<'c> MappedInvoice<'c> {
    pub fn new(invoice: Invoice, mapping: &'c Mapping, values: Values<'c>) -> Result<Self, LogFault> {
        let rule = mapping.rule_for_invoice(&invoice.whole()).map_err(|cause| LogFault::at(0, cause))?;
        Ok(Self { mapping, values, head: rule.map(|rule| (invoice, rule)) })
    }

    pub fn turn_to(&mut self, contract: &'c Contract) {
        self.values.turn_to(contract);
    }

    pub fn is_left(&self) -> bool {
        self.head.is_some()
    }

    pub fn next_moment(&mut self) -> Option<DayAndTime> {
        let (invoice, rule) = self.head.as_ref()?;
        let (text, kind) = invoice.whole().value(rule.date.as_deref().unwrap_or(ISSUE_DATE)).ok()?;
        self.values.moment(Cell { text: &text, kind: &kind }).ok()
    }

    pub fn take(&mut self) -> Result<Option<WrittenLine>, LogFault> {
        let Some((invoice, rule)) = self.head.take() else { return Ok(None) };
        let mut mapper = Mapper { mapping: self.mapping, values: &mut self.values };
        let line = mapper.line(rule, Some(rule.date.as_deref().unwrap_or(ISSUE_DATE)), &invoice.whole())?;
        Ok(Some(WrittenLine { number: 1, ..line }))
    }
}
