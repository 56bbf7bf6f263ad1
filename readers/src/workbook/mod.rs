//! The rows of one sheet of an `.xlsx` or `.ods` file.

mod archive;
mod grid;
mod ods;
mod xlsx;

use crate::error::LogFault;
use crate::row::Row;

/// Without its empty rows. `sheet` may be absent if only one holds anything.
pub fn rows(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<Row>, LogFault> {
    let rows =
        archive::Archive::within_limits(bytes).and_then(|mut archive| match archive.part("content.xml")? {
            Some(content) => ods::rows(bytes, content, sheet),
            None => xlsx::rows(bytes, &mut archive, sheet),
        });
    rows.map_err(|cause| LogFault::at(0, cause))
}
