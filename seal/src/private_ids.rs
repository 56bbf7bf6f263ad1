//! The private file that says which id is which row of an opening.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::rows::Ids;
use proof_manifest_dsl::text::decode;
use proof_manifest_dsl::value::Value;
use serde::{Deserialize, Serialize};

use crate::error::BadPrivateIds;
use crate::format::FORMAT;
use crate::limits::OPENING_LOG_BYTES;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct IdsFile {
    private_ids: u32,
    manifest_sha256: String,
    /// By the name of their kind, in the order of their rows.
    ids: BTreeMap<String, Vec<String>>,
}

pub fn write(contract: &Contract, manifest_sha256: &str, known: &Ids) -> Option<String> {
    let texts = |ids: &Vec<Value>| {
        ids.iter().filter_map(|id| if let Value::Id(id) = id { Some(id.to_string()) } else { None }).collect()
    };
    let kinds = contract.id_kinds.iter().map(|kind| kind.heading.name.clone());
    let ids = kinds.zip(known.0.iter().map(texts)).collect();
    let file = IdsFile { private_ids: FORMAT, manifest_sha256: manifest_sha256.into(), ids };
    serde_json::to_string_pretty(&file).ok().map(|text| text + "\n")
}

/// The opening has so many `rows` of each kind of id.
pub fn read(
    bytes: &[u8],
    contract: &Contract,
    manifest_sha256: &str,
    rows: &[usize],
) -> Result<Ids, BadPrivateIds> {
    let mut file: IdsFile = serde_json::from_str(&decode(bytes, OPENING_LOG_BYTES)?)?;
    if file.private_ids != FORMAT {
        return Err(BadPrivateIds::UnknownFormat(file.private_ids));
    }
    if file.manifest_sha256 != manifest_sha256 {
        return Err(BadPrivateIds::OtherManifest);
    }
    let ids = contract.id_kinds.iter().zip(rows).map(|(kind, &rows)| {
        let ids = Vec::from_iter(
            file.ids.remove(&kind.heading.name).iter().flatten().filter_map(|id| Value::id(id)),
        );
        let fits = ids.len() == rows && BTreeSet::from_iter(&ids).len() == rows;
        if fits { Ok(ids) } else { Err(BadPrivateIds::Rows { kind: kind.heading.name.clone(), rows }) }
    });
    ids.collect::<Result<_, _>>().map(Ids)
}
