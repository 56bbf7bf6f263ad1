//! Whether a mapping says one thing, and fits the contract.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, Field, Type};
use proof_manifest_dsl::text::{Undecodable, decode, excerpt, nfc};
use proof_manifest_seal::limits::SMALL_FILE_BYTES;

use super::file::{Mapping, Origin, Rule, Short};
use crate::handwritten::{self, BadYaml};
use crate::invoice::terms;
use crate::names::meant;

/// Why a mapping is not used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadMapping {
    #[error(transparent)]
    Text(#[from] Undecodable),
    #[error(transparent)]
    Yaml(#[from] BadYaml),
    #[error("the rule for `{}`: {cause}", excerpt(.event))]
    InRule { event: String, cause: Box<BadMapping> },
    #[error("`{}`: {cause}", excerpt(.name))]
    InField { name: String, cause: Box<BadMapping> },
    #[error("the contract has no such event")]
    UnknownEvent,
    #[error("the event has no such parameter or field")]
    UnknownField,
    #[error("it is not mapped")]
    Unmapped,
    #[error("it needs one `column`, or a `value`, or for a list or a record its `fields`")]
    NoOrigin,
    #[error(
        "only a list or a record has `fields`, and only an invoice's list has `each`, as in `each: BG-25`"
    )]
    Shape,
    #[error("only a number has a `sign`, or can be negated")]
    NoNumber,
    #[error("`{}` is no business term that is read", excerpt(.0))]
    UnknownTerm(String),
    #[error("a condition needs a value, `is` or `contains`")]
    EmptyCondition,
}

impl Mapping {
    /// Reads the YAML. Whether it fits a contract shows when a log is read.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, BadMapping> {
        Ok(handwritten::parse(&decode(bytes.as_ref(), SMALL_FILE_BYTES)?)?.unwrap_or_default())
    }

    /// Each rule must fit some version of the contract.
    pub(crate) fn fit(&self, versions: &[&Contract]) -> Result<(), BadMapping> {
        let conditions = self.skip.iter().chain(self.events.iter().map(|rule| &rule.when));
        let is_empty =
            |test: &Short<_>| matches!(test, Short::Long(super::file::Test { is: None, contains: None }));
        if self.skip.iter().any(BTreeMap::is_empty) || conditions.flat_map(BTreeMap::values).any(is_empty) {
            return Err(BadMapping::EmptyCondition);
        }
        self.events.iter().try_for_each(|rule| {
            let fit = versions
                .iter()
                .rev()
                .map(|contract| rule.fit(contract))
                .reduce(|latest, earlier| latest.or_else(|cause| earlier.or(Err(cause))));
            fit.unwrap_or(Ok(()))
                .map_err(|cause| BadMapping::InRule { event: rule.event.clone(), cause: cause.into() })
        })
    }
}

impl Rule {
    fn fit(&self, contract: &Contract) -> Result<(), BadMapping> {
        let name = meant(&self.event, contract.events.iter().map(|event| &*event.heading.name));
        let event = contract
            .events
            .iter()
            .find(|event| event.heading.name == name)
            .ok_or(BadMapping::UnknownEvent)?;
        let mut columns =
            self.columns().into_iter().chain(self.when.keys().chain(&self.date).map(String::as_str));
        if let Some(unknown) = columns
            .find(|name| self.is_for_invoices() && terms::named(name).is_none() && *name != terms::DOCUMENT)
        {
            return Err(BadMapping::UnknownTerm(unknown.into()));
        }
        self.origin_fits(contract, &self.by, &Type::Bool).map_err(|cause| in_field("by", cause))?;
        self.fields_fit(contract, &self.args, &event.parameters)
    }

    fn fields_fit(
        &self,
        contract: &Contract,
        origins: &BTreeMap<String, Short<Origin>>,
        fields: &[Field],
    ) -> Result<(), BadMapping> {
        if let Some(name) = origins.keys().find(|name| fields.iter().all(|field| field.name != nfc(name))) {
            return Err(in_field(name, BadMapping::UnknownField));
        }
        fields.iter().try_for_each(|field| {
            let origin = origin_of(origins, field).ok_or(BadMapping::Unmapped);
            origin
                .and_then(|origin| self.origin_fits(contract, origin, &field.ty))
                .map_err(|cause| in_field(&field.name, cause))
        })
    }

    fn origin_fits(&self, contract: &Contract, origin: &Short<Origin>, ty: &Type) -> Result<(), BadMapping> {
        let Origin { column, value, sign, negate, each, fields, .. } = match origin {
            Short::Texts(names) => return if names.len() == 1 { Ok(()) } else { Err(BadMapping::NoOrigin) },
            Short::Long(origin) => origin,
        };
        let needs_each = self.is_for_invoices() && fields.is_some() && matches!(ty, Type::List { .. });
        match (fields, ty) {
            _ if [column.is_some(), value.is_some(), fields.is_some()]
                .into_iter()
                .filter(|has| *has)
                .count()
                != 1 =>
            {
                Err(BadMapping::NoOrigin)
            }
            _ if (sign.is_some() || *negate) && !matches!(ty, Type::Number(_)) => Err(BadMapping::NoNumber),
            _ if each.is_some() != needs_each => Err(BadMapping::Shape),
            (Some(fields), Type::Record(record) | Type::List { record, .. }) => {
                self.fields_fit(contract, fields, &contract[*record].fields)
            }
            (Some(_), _) => Err(BadMapping::Shape),
            (None, _) => Ok(()),
        }
    }
}

pub fn origin_of<'m>(
    origins: &'m BTreeMap<String, Short<Origin>>,
    field: &Field,
) -> Option<&'m Short<Origin>> {
    origins.iter().find(|(name, _)| field.name == nfc(name)).map(|(_, origin)| origin)
}

fn in_field(name: &str, cause: BadMapping) -> BadMapping {
    BadMapping::InField { name: name.into(), cause: cause.into() }
}
