//! All that the library takes from the system: the clock, the time zone and randomness.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use proof_manifest_dsl::calendar::{Day, day_of};
use proof_manifest_seal::key_time::KeyTime;
use proof_manifest_seal::sign::AllowedSigners;

use crate::error::{Cause, Result};
use crate::sign::{Clock, Signers, SigningKey};

/// Reads `YYYYMMDD[HHMM[SS]]` as OpenSSH does: in local time, unless it ends in `Z`.
pub fn key_time(text: &str) -> Result<KeyTime> {
    Ok(KeyTime::read(text, &TimeZone::system()).ok_or(Cause::NoTime)?)
}

impl SigningKey {
    /// A new key from the operating system's randomness, with the party's name as its comment.
    pub fn generate(party: &str) -> Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|error| Cause::NoRandomness(error.to_string()))?;
        Ok(Self::from_seed(party, &seed))
    }
}

impl Signers {
    /// Reads OpenSSH's `allowed_signers`. Its principals are party names, matched exactly.
    ///
    /// As in OpenSSH, a line that cannot be read counts for nobody. It is an error if there are only such lines.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let clock = Clock::Running(|| KeyTime::from_unix_seconds(Timestamp::now().as_second()));
        Ok(Self { allowed: AllowedSigners::parse(bytes.as_ref(), &TimeZone::system())?, clock })
    }
}

/// The day that it is in the system's time zone.
pub fn today() -> Day {
    day_of(jiff::Zoned::now().date())
}
