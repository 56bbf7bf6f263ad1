//! Evidence as a manifest holds it: written from a judge's rulings, and put before a judge again.

use std::collections::BTreeMap;

use crate::model::MODEL_VERSION;
use proof_manifest_checker::{Answer, Limits};
use proof_manifest_dsl::contract::Contract as Checked;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel as kernel;
use serde::{Deserialize, Serialize};

use crate::error::{ErrorKind, Result};
use crate::judge::{Judge, Ruling, Rulings};
use crate::log::{JsonReader, write_line};
use crate::text::sha256;
use proof_manifest_seal::finding::{Finding, Start};
use proof_manifest_seal::limits::CERTIFICATE_BYTES;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Evidence {
    model_version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    searches: Vec<Search>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    witnesses: Vec<Witness>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    certificates: Vec<Certificate>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Certificate {
    from: Start,
    model_sha256: String,
    steps: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Witness {
    obligation: String,
    log: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Search {
    /// Absent if the search ran out of states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u64>,
    enforcement: bool,
    obligations: Vec<String>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            model_version: MODEL_VERSION,
            searches: Vec::new(),
            witnesses: Vec::new(),
            certificates: Vec::new(),
        }
    }
}

impl Evidence {
    pub fn record(&mut self, contract: &Checked, from: Start, rulings: &Rulings, obligations: &[Finding]) {
        let mut searches = BTreeMap::<_, Vec<String>>::new();
        for each in obligations {
            let claim = match each.owed.goal.and_then(|goal| rulings.of(goal)) {
                Some(Ruling::Hit(trace)) => {
                    let log = trace.iter().map(|line| write_line(contract, line)).collect();
                    self.witnesses.push(Witness { obligation: each.owed.id.clone(), log });
                    continue;
                }
                Some(Ruling::Exhausted { enforcement, .. }) => (None, *enforcement),
                Some(Ruling::Bounded { depth, enforcement, .. }) => (Some(*depth), *enforcement),
                Some(Ruling::Certified { .. }) | None => continue,
            };
            searches.entry(claim).or_default().push(each.owed.id.clone());
        }
        let searches = searches.into_iter();
        self.searches.extend(searches.map(|((depth, enforcement), obligations)| Search {
            depth,
            enforcement,
            obligations,
        }));
        if let Some((lowered, certificate)) = rulings.certified() {
            let model_sha256 = sha256(crate::text::model_text(&lowered.model));
            self.certificates.push(Certificate {
                from,
                model_sha256,
                steps: kernel::text::write(certificate),
            });
        }
    }

    pub fn refuse_if_oversized(&self) -> Result<()> {
        let bytes: usize = self.certificates.iter().flat_map(|each| &each.steps).map(String::len).sum();
        if bytes > CERTIFICATE_BYTES {
            return Err(ErrorKind::Limit
                .because(format!("its certificates are past the limit of {CERTIFICATE_BYTES} bytes")));
        }
        Ok(())
    }

    /// The certificate from this start, as the manifest spells it.
    pub fn certificate(&self, from: Start) -> Option<&[String]> {
        self.certificates.iter().find(|each| each.from == from).map(|each| each.steps.as_slice())
    }

    /// Puts before the judge all that concerns its goals. `sealed_depth` is the depth that the drafter asked for.
    pub fn offer(
        &self,
        from: Start,
        judge: &mut Judge,
        obligations: &[Finding],
        sealed_depth: u64,
        budget: u64,
    ) -> Result<()> {
        if self.model_version != MODEL_VERSION {
            let version = self.model_version;
            return Err(ErrorKind::Unverified
                .because(format!("it has model version {version}, which this release does not know")));
        }
        self.refuse_if_oversized()?;
        if let Some(steps) = self.certificate(from) {
            judge
                .certify(kernel::text::read(steps).map_err(|error| ErrorKind::Unverified.because(error))?)?;
        }

        let goal_of: BTreeMap<&str, Goal> =
            obligations.iter().filter_map(|each| Some((&*each.owed.id, each.owed.goal?))).collect();
        let mut own = judge.goals().to_vec();
        own.sort_unstable();
        let own_goal = |id: &str| match goal_of.get(id) {
            Some(goal) => Ok(own.binary_search(goal).is_ok().then_some(*goal)),
            None => Err(ErrorKind::Unverified
                .because(format!("it has evidence for {id}, which is no obligation of its source"))),
        };
        let reader = JsonReader::new(judge.contract());
        for Witness { obligation, log } in &self.witnesses {
            let Some(goal) = own_goal(obligation)? else { continue };
            let trace: Result<Trace, String> = log.iter().map(|line| reader.line(line)).collect();
            let trace = trace.map_err(|cause| ErrorKind::Unverified.because(cause));
            trace
                .and_then(|trace| judge.replay(goal, trace))
                .map_err(|error| error.within(format!("the witness of {obligation}")))?;
        }
        // Each search of an honest manifest had a budget of its own, and one start has at most two.
        let mut work_left = budget.saturating_mul(2);
        for search in &self.searches {
            let goals = search
                .obligations
                .iter()
                .filter_map(|id| own_goal(id).transpose())
                .collect::<Result<Vec<Goal>>>()?;
            if !goals.is_empty() {
                let work = search.repeat(judge, &goals, sealed_depth, budget.min(work_left))?;
                work_left = work_left.saturating_sub(work);
            }
        }
        if own.iter().any(|goal| judge.ruling(*goal).is_none()) {
            // Whether there is a model tells UNKNOWN from UNSUPPORTED.
            let _ = judge.model();
        }
        Ok(())
    }
}

impl Search {
    /// Returns the work that it took.
    fn repeat(&self, judge: &mut Judge, goals: &[Goal], sealed_depth: u64, budget: u64) -> Result<u64> {
        let depth = self.depth.unwrap_or(sealed_depth);
        if !(1..=sealed_depth).contains(&depth) {
            return Err(ErrorKind::Unverified
                .because(format!("it claims depth {depth}, but its options say {sealed_depth}")));
        }
        let report = judge.search(
            goals,
            &Limits { depth, work: budget, enforcement: self.enforcement, ..Limits::default() },
        )?;
        for ((goal, id), answer) in goals.iter().zip(&self.obligations).zip(&report.answers) {
            let (kind, cause) = match (answer, self.depth) {
                (Answer::Exhausted { .. }, None) => continue,
                (Answer::Exhausted { .. }, Some(depth)) => {
                    judge.narrow(*goal, depth);
                    continue;
                }
                (Answer::Hit(_), _) => {
                    (ErrorKind::Unverified, "finds a run that the manifest says does not exist")
                }
                (Answer::Complete { depth: reached }, Some(_)) if *reached >= depth => continue,
                (Answer::Complete { depth: reached }, None) if *reached >= depth => {
                    (ErrorKind::Unverified, "does not run out of states, as the manifest says it does")
                }
                _ => (ErrorKind::Limit, "needs more than the budget"),
            };
            return Err(kind.because(format!("the search for {id} {cause}")));
        }
        Ok(report.work)
    }
}
