//! Settings in YAML that a person wrote.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_authoring::lint::{LintLevel, LintLevels};
use proof_manifest_dsl::obligation::Property;
use proof_manifest_dsl::source_limits::LIST_LENGTH;
use proof_manifest_dsl::text::{decode, nfc};
use proof_manifest_readers::handwritten;
use proof_manifest_seal::limits::SMALL_FILE_BYTES;
use proof_manifest_seal::policy::Policy;
use proof_manifest_seal::verdict::Verdict;
use serde::Deserialize;
use serde_yaml::Value;

use crate::error::{BadProfile, Result};

pub struct Profile {
    pub depth: Option<u64>,
    pub budget: Option<u64>,
    pub list_cap: Option<usize>,
    pub policy: Policy,
    pub lints: LintLevels,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    depth: Option<Value>,
    budget: Option<Value>,
    #[serde(alias = "list_cap")]
    list_cap: Option<Value>,
    strict: bool,
    least: BTreeMap<String, Verdict>,
    allow: BTreeSet<String>,
    lints: BTreeMap<String, LintLevel>,
}

pub fn read(bytes: &[u8]) -> Result<Profile> {
    let written = handwritten::parse(&decode(bytes, SMALL_FILE_BYTES)?).map_err(BadProfile::Yaml)?;
    Ok(meaning(written.unwrap_or_default())?)
}

fn meaning(
    Written { depth, budget, list_cap, strict, least, allow, lints }: Written,
) -> Result<Profile, BadProfile> {
    if let Some(name) = least.keys().find(|name| Property::ALL.iter().all(|each| each.name() != *name)) {
        return Err(BadProfile::UnknownProperty(name.clone()));
    }
    Ok(Profile {
        budget: match budget {
            Some(value) if value == "unlimited" => Some(u64::MAX),
            budget => whole("budget", budget, u64::MAX)?,
        },
        depth: whole("depth", depth, u64::MAX)?,
        list_cap: whole("list-cap", list_cap, LIST_LENGTH as u64)?.map(|cap| cap as usize),
        policy: Policy { strict, least, allow: allow.iter().map(|id| nfc(id).into()).collect() },
        lints: LintLevels::of(lints)?,
    })
}

/// YAML 1.2 reads `10_000` as text.
fn whole(key: &'static str, value: Option<Value>, most: u64) -> Result<Option<u64>, BadProfile> {
    let Some(value) = value else { return Ok(None) };
    match value.as_u64().or_else(|| value.as_str()?.replace('_', "").parse().ok()) {
        Some(number) if (1..=most).contains(&number) => Ok(Some(number)),
        _ => Err(BadProfile::NoWholeNumber { key, most }),
    }
}
