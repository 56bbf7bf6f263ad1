//! The sources that a manifest holds: the contract's own, and each that it uses.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::contract::origin::File;
use proof_manifest_dsl::link::{Shelf, Wanted};
use proof_manifest_dsl::source_limits::LIST_LENGTH;
use proof_manifest_dsl::text::Positions;
use proof_manifest_dsl::{Analysis, normalise};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::error::FalseClaim;
use crate::hash::sha256;
use crate::yaml;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SealedSource {
    name: String,
    sha256: String,
    lines: Vec<String>,
}

impl SealedSource {
    pub fn all_of(contract: &Contract) -> Vec<Self> {
        let each = contract.origins.embedded.iter().map(|File { name, text }| Self {
            name: name.clone(),
            sha256: sha256(text),
            lines: text.split('\n').map(String::from).collect(),
        });
        each.collect()
    }
}

/// Runs the static checks with no source but these, and names the first error.
pub(crate) fn compile_with(
    source: &str,
    others: &[SealedSource],
    list_cap: usize,
) -> Result<Contract, FalseClaim> {
    if list_cap > LIST_LENGTH {
        return Err(FalseClaim::ListCap);
    }
    let mut read = |wanted: Wanted| {
        let held = others.iter().find(|each| each.name == wanted.name);
        held.map(|held| held.lines.join("\n"))
            .ok_or_else(|| format!("the manifest does not hold `{}`", wanted.name))
    };
    let analysis =
        with_sides(list_cap, &mut read, |shelf| proof_manifest_dsl::analyse(source, list_cap, shelf));
    let contract = analysis.contract.map_err(|rejected| {
        let first = rejected.errors.into_iter().next();
        let (span, code, message) =
            first.map(|first| (first.span, first.code, first.message)).unwrap_or_default();
        let (line, column) =
            Positions::new(&rejected.text).of(rejected.origins.home(&rejected.text, span).start);
        FalseClaim::RejectedSource { line, column, code, message }
    })?;
    if contract.origins.is_library { Err(FalseClaim::Library) } else { Ok(contract) }
}

/// For a source that uses no other.
pub fn compile(source: &str, list_cap: usize) -> Result<Contract, FalseClaim> {
    compile_with(source, &[], list_cap)
}

/// Lends `analyse` a shelf that opens the manifests of sides too, and notes in the contract all that `read` gave.
pub fn with_sides(list_cap: usize, read: Shelf, analyse: impl FnOnce(Shelf) -> Analysis) -> Analysis {
    let (mut embedded, mut within_sides) = (BTreeMap::new(), BTreeMap::new());
    let mut analysis = analyse(&mut |wanted| {
        if wanted.name.contains('!') {
            let held = within_sides.get(wanted.name).cloned();
            return held.ok_or_else(|| format!("the side's manifest does not hold `{}`", wanted.path));
        }
        let text = normalise(&read(wanted)?).into_owned();
        let source = match wanted.sealed {
            Some(hash) => {
                let side = side_in(&text, hash, list_cap)?;
                let others = side.sources.into_iter();
                within_sides.extend(
                    others.map(|each| (format!("{}!{}", wanted.name, each.name), each.lines.join("\n"))),
                );
                side.source
            }
            None => text.clone(),
        };
        embedded.insert(wanted.name.to_owned(), text);
        Ok(source)
    });
    if let Ok(contract) = &mut analysis.contract {
        contract.origins.embedded = embedded.into_iter().map(|(name, text)| File { name, text }).collect();
    }
    analysis
}

#[derive(Deserialize)]
struct SideFile {
    #[serde(rename = "proof-manifest")]
    side: Side,
}

/// What a pair takes from a side's manifest, in either format. It proves all afresh.
#[derive(Deserialize)]
struct Side {
    source: String,
    #[serde(default)]
    sources: Vec<SealedSource>,
    opening: Option<IgnoredAny>,
    options: SideOptions,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct SideOptions {
    list_cap: usize,
}

fn side_in(manifest: &str, hash: &str, list_cap: usize) -> Result<Side, String> {
    if !sha256(manifest).eq_ignore_ascii_case(hash) {
        return Err(format!("that file has the SHA-256 {}, and not the one that is named", sha256(manifest)));
    }
    let SideFile { side } =
        yaml::parse(manifest).map_err(|why| format!("that file is no manifest: {why}"))?;
    if side.opening.is_some() {
        return Err(
            "that manifest runs from an opening, and a side runs from its declared first state".into()
        );
    }
    if side.options.list_cap > list_cap {
        return Err(format!(
            "that manifest has a list cap of {}, so this contract needs as much",
            side.options.list_cap
        ));
    }
    Ok(side)
}
