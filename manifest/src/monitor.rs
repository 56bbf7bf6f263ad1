//! Where a running contract stands, and where two logs of it differ.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_monitor::book::Book;
use proof_manifest_monitor::reconcile::{self, Reconciliation};
use proof_manifest_monitor::status::{Status, Survey};
use proof_manifest_readers::LogFormat;
use proof_manifest_seal::spelling::iso_date;

use crate::contract::Contract;
use crate::error::{Cause, Result};
use crate::history::{self, Logs};
use crate::replay::with_ending;

/// The day that `2027-01-31` names.
pub fn day(text: &str) -> Result<Day> {
    Ok(iso_date(text).map_err(Cause::NoDay)?)
}

/// Where the contract stands at the end of a day. The lines after that day are read, and do not count.
pub fn status<'r>(
    contract: &Contract,
    log: impl Into<Logs<'r>>,
    format: &LogFormat,
    on: Day,
) -> Result<Status> {
    if let Some(opens) = contract.versions()[0]
        .opening()
        .and_then(|opening| opening.carried.date())
        .filter(|opens| on < *opens)
    {
        return Err(Cause::BeforeTheOpening { opens }.into());
    }
    let mut survey = Survey::new(on);
    let ending = history::run(contract, log.into(), format, None, |stage, lines| survey.run(stage, lines))?;
    let mut status = survey.finish();
    status.replay = with_ending(status.replay, ending);
    Ok(status)
}

/// Runs one party's log, for [`reconcile()`].
pub fn book<'r>(contract: &Contract, log: impl Into<Logs<'r>>, format: &LogFormat) -> Result<Book> {
    let mut book = Book::default();
    history::run(contract, log.into(), format, None, |stage, lines| book.run(stage, lines))?;
    Ok(book)
}

/// How two books of this contract differ. The shorter is run on to the last day of the longer.
pub fn reconcile(contract: &Contract, ours: Book, theirs: Book) -> Result<Reconciliation> {
    Ok(reconcile::reconcile(contract.checked(), [ours, theirs])?)
}
