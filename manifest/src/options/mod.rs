//! How hard to try, and how much to demand. A caller sets one struct, and each part gets only what concerns it.

mod profile;
mod watch;

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_authoring::lint::LintLevels;
use proof_manifest_dsl::DEFAULT_LIST_CAP;
use proof_manifest_dsl::obligation::Property;
use proof_manifest_seal::policy::Policy;
use proof_manifest_seal::verdict::Verdict;

use crate::error::Result;
pub use watch::{Progress, Watch};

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
    /// Hears how far the prover has come, and can stop it.
    pub watch: Watch,
    pub(crate) lints: LintLevels,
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

/// How hard to try.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    pub depth: u64,
    pub budget: u64,
}

impl Effort {
    pub const DEFAULT: Self = Self { depth: 10_000, budget: 50_000_000 };

    /// A small budget is for a short try, and should not keep what is found from being checked.
    pub fn for_checking(self) -> u64 {
        self.budget.max(Self::DEFAULT.budget)
    }
}

/// What to try. The default is all obligations, by all engines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope<'o> {
    pub only: Option<&'o str>,
    pub engine: Option<Engine>,
}

impl Scope<'_> {
    pub fn has_all_of(self, property: Property) -> bool {
        format!("{}/", property.name()).starts_with(self.only.unwrap_or(""))
    }
}

/// What a report was asked for, and a manifest seals or is sealed under.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub effort: Effort,
    pub watch: Watch,
    pub policy: Policy,
    pub accept: BTreeSet<String>,
}

impl Default for Options {
    fn default() -> Self {
        let Effort { depth, budget } = Effort::DEFAULT;
        let (list_cap, strict, least, allow, accept, only, engine, watch, lints) = Default::default();
        Self { depth, budget, list_cap, strict, least, allow, accept, only, engine, watch, lints }
    }
}

impl Options {
    /// The budget that never runs out.
    pub const UNLIMITED: u64 = u64::MAX;

    /// Reads a profile: YAML with any of `depth`, `budget`, `list-cap`, `strict`, `least`, `allow` and `lints`.
    pub fn from_profile(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let profile::Profile { depth, budget, list_cap, policy: Policy { strict, least, allow }, lints } =
            profile::read(bytes.as_ref())?;
        let defaults = Self::default();
        let (depth, budget) = (depth.unwrap_or(defaults.depth), budget.unwrap_or(defaults.budget));
        Ok(Self { depth, budget, list_cap, strict, least, allow, lints, ..defaults })
    }

    /// The one setting of the language.
    pub(crate) fn list_cap(&self) -> usize {
        self.list_cap.unwrap_or(DEFAULT_LIST_CAP)
    }

    pub(crate) fn effort(&self) -> Effort {
        Effort { depth: self.depth, budget: self.budget }
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope { only: self.only.as_deref(), engine: self.engine }
    }

    pub(crate) fn policy(&self) -> Policy {
        Policy { strict: self.strict, least: self.least.clone(), allow: self.allow.clone() }
    }

    pub(crate) fn terms(&self) -> Terms {
        Terms {
            effort: self.effort(),
            watch: self.watch.clone(),
            policy: self.policy(),
            accept: self.accept.clone(),
        }
    }
}
