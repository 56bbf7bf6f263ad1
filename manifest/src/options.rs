//! How hard to try, and how much to demand.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::obligation::Property;
use proof_manifest_dsl::{DEFAULT_LIST_CAP, source_limits};
use serde::Deserialize;
use serde_yaml::Value;

use crate::error::{ErrorKind, Result};
use crate::verdict::{Verdict, least_for};
use crate::{limits, settings, text};

/// The options of whatever proves or verifies. Start from [`Options::default`] or [`Options::from_profile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most events in a run that the bounded search looks at.
    pub depth: u64,
    /// The work that each engine may do. [`Options::UNLIMITED`] sets no limit.
    pub budget: u64,
    /// The length of a list that has no `max`. A manifest is read with its own cap, which may not be smaller.
    pub list_cap: Option<usize>,
    /// Whether BOUNDED and ENFORCED block too.
    pub strict: bool,
    /// The least verdict that a property needs, by the property's name. It only ever tightens.
    pub least: BTreeMap<String, Verdict>,
    /// The ids of the obligations that may pass with a verdict that would block.
    pub allow: BTreeSet<String>,
    /// The ids of the regressions that an amendment may have.
    pub accept: BTreeSet<String>,
    /// Check only the obligations whose ids start with this. Such a report cannot be sealed.
    pub only: Option<String>,
    /// Use this engine alone. Such a report cannot be sealed.
    pub engine: Option<Engine>,
    /// What to make of each lint, by its code or name.
    pub(crate) lints: BTreeMap<String, LintLevel>,
}

/// A way to find evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Invariants and symbolic traces, on the linear model.
    Invariants,
    /// The explicit-state checker.
    Search,
}

/// What a profile makes of a lint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LintLevel {
    /// Say nothing.
    Allow,
    /// Warn.
    Warn,
    /// Treat it as an error.
    Deny,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            depth: 10_000,
            budget: 50_000_000,
            list_cap: None,
            strict: false,
            least: BTreeMap::new(),
            allow: BTreeSet::new(),
            accept: BTreeSet::new(),
            only: None,
            engine: None,
            lints: BTreeMap::new(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Profile {
    depth: Option<Value>,
    budget: Option<Value>,
    #[serde(alias = "list_cap")]
    list_cap: Option<Value>,
    strict: bool,
    least: BTreeMap<String, Verdict>,
    allow: BTreeSet<String>,
    lints: BTreeMap<String, LintLevel>,
}

impl Options {
    /// The budget that never runs out.
    pub const UNLIMITED: u64 = u64::MAX;

    /// Reads a profile: YAML with any of `depth`, `budget`, `list-cap`, `strict`, `least`, `allow` and `lints`.
    pub fn from_profile(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let profile: Profile = settings::read(&text::decode(bytes.as_ref(), limits::SMALL_FILE_BYTES)?)?;
        let defaults = Self::default();
        let budget = match profile.budget {
            Some(value) if value == "unlimited" => Some(Self::UNLIMITED),
            budget => whole("budget", budget, u64::MAX)?,
        };
        if let Some(name) =
            profile.least.keys().find(|name| Property::ALL.iter().all(|each| each.name() != *name))
        {
            let known = Property::ALL.map(Property::name).join(", ");
            return Err(
                ErrorKind::Malformed.because(format!("`least` names `{name}`, which is none of {known}"))
            );
        }
        crate::lint::refuse_unknown(profile.lints.keys())?;
        Ok(Self {
            depth: whole("depth", profile.depth, u64::MAX)?.unwrap_or(defaults.depth),
            budget: budget.unwrap_or(defaults.budget),
            list_cap: whole("list-cap", profile.list_cap, source_limits::LIST_LENGTH as u64)?
                .map(|cap| cap as usize),
            strict: profile.strict,
            least: profile.least,
            allow: profile.allow.iter().map(|id| text::nfc(id).into()).collect(),
            lints: profile.lints,
            ..defaults
        })
    }

    pub(crate) fn list_cap(&self) -> usize {
        self.list_cap.unwrap_or(DEFAULT_LIST_CAP)
    }

    /// Whether `only` leaves out no obligation of the property.
    pub(crate) fn selects_all_of(&self, property: Property) -> bool {
        format!("{}/", property.name()).starts_with(self.only.as_deref().unwrap_or(""))
    }

    /// The worst verdict that passes without an allowance.
    pub(crate) fn least_for(&self, property: &str) -> Verdict {
        least_for(property, self.strict, &self.least)
    }
}

/// YAML 1.2 reads `10_000` as text.
fn whole(key: &str, value: Option<Value>, most: u64) -> Result<Option<u64>> {
    let Some(value) = value else { return Ok(None) };
    match value.as_u64().or_else(|| value.as_str()?.replace('_', "").parse().ok()) {
        Some(number) if (1..=most).contains(&number) => Ok(Some(number)),
        _ => Err(ErrorKind::Malformed.because(format!("`{key}` needs a whole number from 1 to {most}"))),
    }
}
