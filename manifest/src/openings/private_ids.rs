//! The private file that says which id is which row of an opening.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::rows::{Ids, replace_ids};
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Value;
use serde::{Deserialize, Serialize};

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::manifest::Manifest;
use crate::{limits, text};

pub const NEEDED: &str = "needs the private file that says which id is which row of the opening; \
    `amend` and `sign --log` write it beside the manifest, as MANIFEST.ids";

const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    private_ids: u32,
    manifest_sha256: String,
    /// By the name of their kind, in the order of their rows.
    ids: BTreeMap<String, Vec<String>>,
}

impl Manifest {
    /// The private file, in JSON. `None` if the opening has no rows, or the ids behind them are not known.
    ///
    /// It may hold personal data, and is for the parties alone.
    pub fn private_ids(&self) -> Option<String> {
        let contract = self.contract();
        let known = contract.ids.as_ref().filter(|_| contract.has_rows())?;
        let texts = |ids: &Vec<Value>| {
            ids.iter()
                .filter_map(|id| if let Value::Id(id) = id { Some(id.to_string()) } else { None })
                .collect()
        };
        let kinds = contract.checked().id_kinds.iter().map(|kind| kind.name.clone());
        let ids = kinds.zip(known.0.iter().map(texts)).collect();
        let file = File { private_ids: FORMAT, manifest_sha256: self.sha256().into(), ids };
        serde_json::to_string_pretty(&file).ok().map(|text| text + "\n")
    }

    /// The same manifest, whose contract now runs logs that name ids.
    pub fn with_private_ids(&self, bytes: impl AsRef<[u8]>) -> Result<Self> {
        let refuse =
            |cause: &str| ErrorKind::Malformed.because(format!("{cause}; `sign --log` writes it again"));
        let mut file: File = serde_json::from_str(&text::decode(bytes.as_ref(), limits::OPENING_LOG_BYTES)?)
            .map_err(|error| {
                refuse(&format!("it is no private file of ids: {}", text::excerpt(&error.to_string())))
            })?;
        if file.private_ids != FORMAT {
            return Err(refuse(&format!(
                "it has format {}, which this release does not know",
                file.private_ids
            )));
        }
        if file.manifest_sha256 != self.sha256() {
            return Err(refuse("it holds the ids of another manifest"));
        }
        let contract = self.contract();
        let rows = contract.opening.iter().flat_map(|opening| &opening.rows);
        let ids = contract.checked().id_kinds.iter().zip(rows).map(|(kind, rows)| {
            let ids =
                Vec::from_iter(file.ids.remove(&kind.name).iter().flatten().filter_map(|id| Value::id(id)));
            if ids.len() == *rows && BTreeSet::from_iter(&ids).len() == *rows {
                return Ok(ids);
            }
            Err(refuse(&format!(
                "it does not have one id for each of the {} of `{}`",
                text::counted(*rows, "row"),
                kind.name
            )))
        });
        let ids = Some(Arc::new(Ids(ids.collect::<Result<_>>()?)));
        Ok(self.with_contract(Contract { ids, ..contract.clone() }))
    }
}

impl Contract {
    /// Whether its opening has anonymous rows, so that a log which names an id needs the private file.
    pub fn has_rows(&self) -> bool {
        self.opening.iter().flat_map(|opening| &opening.rows).any(|rows| *rows > 0)
    }

    /// The state that a log runs from.
    pub(crate) fn start_with_ids(&self) -> State {
        match self.ids.as_ref().filter(|_| self.has_rows()) {
            Some(ids) => self.start().with_ids(|kind, row| Some(ids.behind(kind, row))),
            None => self.start(),
        }
    }

    /// Makes the line name what [`Self::start_with_ids`] does, so that an old id is never taken for a new one.
    pub(crate) fn resolve_ids(&self, number: u64, line: &mut Line) -> Result<()> {
        let mut is_unknown = false;
        if self.has_rows() {
            replace_ids(self.checked(), line, &mut |kind, id| {
                is_unknown |= self.ids.is_none() && id.as_row().is_none();
                self.ids.as_ref().map_or_else(|| id.clone(), |ids| ids.behind(kind, id))
            });
        }
        if is_unknown {
            return Err(
                ErrorKind::Malformed.because(format!("line {number}: it names an id, which {NEEDED}"))
            );
        }
        Ok(())
    }
}
