//! Evidence as a file holds it: written from a judge's rulings, and put before a judge again.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proof_manifest_checker::{Answer, Limits};
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::obligation::obligations;
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel as kernel;
use proof_manifest_model::MODEL_VERSION;
use serde::{Deserialize, Serialize};

use crate::error::{BadEvidence, PastLimit, Result, Within};
use crate::exposure::{Exposed, Extreme, Offer};
use crate::finding::{Finding, Run, Start};
use crate::hash::sha256;
use crate::judge::{Judge, Ruling, Rulings};
use crate::judged::Judged;
use crate::limits::CERTIFICATE_BYTES;
use crate::line::{JsonReader, write_line, write_run};
use crate::opening::Opening;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Evidence {
    model_version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    searches: Vec<SealedSearch>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    witnesses: Vec<SealedWitness>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    certificates: Vec<SealedCertificate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) exposure: Option<OfExposure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OfExposure {
    runs: Vec<SealedRun>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    certificate: Option<OfBounds>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SealedRun {
    log: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct OfBounds {
    model_sha256: String,
    steps: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct SealedCertificate {
    from: Start,
    model_sha256: String,
    steps: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SealedWitness {
    obligations: Vec<String>,
    log: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SealedSearch {
    /// Absent if the search ran out of states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u64>,
    enforcement: bool,
    obligations: Vec<String>,
}

impl Evidence {
    /// What earns the verdicts of the findings that are `wanted`.
    pub fn of(
        contract: &Contract,
        opening: Option<&Opening>,
        judged: &Judged,
        wanted: impl Fn(&Finding) -> bool,
    ) -> Result<Self> {
        let (searches, witnesses, certificates) = Default::default();
        let mut evidence =
            Self { model_version: MODEL_VERSION, searches, witnesses, certificates, exposure: None };
        let wanted = judged.findings().each.iter().filter(|each| wanted(each));
        let wanted: Vec<(Goal, &str)> =
            wanted.filter_map(|each| Some((each.owed.goal?, &*each.owed.id))).collect();
        evidence.record(contract, opening, judged.rulings(), &wanted);
        evidence.refuse_if_oversized()?;
        Ok(evidence)
    }

    pub(crate) fn with_exposure(
        mut self,
        contract: &Contract,
        opening: Option<&Opening>,
        exposed: Option<&Exposed>,
    ) -> Result<Self> {
        self.exposure = exposed.map(|exposed| OfExposure {
            runs: exposed
                .runs
                .iter()
                .map(|run| SealedRun { log: write_run(contract, opening, run) })
                .collect(),
            certificate: exposed.certified.as_ref().map(|(translation, certificate)| OfBounds {
                model_sha256: sha256(translation.model.to_string()),
                steps: kernel::text::write(certificate),
            }),
        });
        self.refuse_if_oversized()?;
        Ok(self)
    }

    fn record(
        &mut self,
        contract: &Contract,
        opening: Option<&Opening>,
        rulings: &Rulings,
        wanted: &[(Goal, &str)],
    ) {
        let (mut searches, mut runs, mut is_certified) =
            (BTreeMap::<_, Vec<String>>::new(), Vec::new(), false);
        for &(goal, id) in wanted {
            match rulings.of(goal) {
                Some(Ruling::Hit { run, reaches }) => runs.push((goal, run, reaches)),
                Some(Ruling::Exhausted { enforcement, .. }) => {
                    searches.entry((None, *enforcement)).or_default().push(id.into())
                }
                Some(Ruling::Bounded { depth, enforcement, .. }) => {
                    searches.entry((Some(*depth), *enforcement)).or_default().push(id.into())
                }
                Some(Ruling::Certified { .. }) => is_certified = true,
                None => {}
            }
        }
        let searches = searches.into_iter();
        self.searches.extend(searches.map(|((depth, enforcement), obligations)| SealedSearch {
            depth,
            enforcement,
            obligations,
        }));

        // A run stands for all that it reaches on its way, so the ones that reach most come first.
        let is_hit = |goal| matches!(rulings.of(goal), Some(Ruling::Hit { .. }));
        let mut waiting: BTreeMap<Goal, &str> =
            wanted.iter().copied().filter(|(goal, _)| is_hit(*goal)).collect();
        runs.sort_by_key(|(_, run, reaches)| (Reverse(reaches.len()), run.len()));
        for (goal, run, reaches) in runs {
            if waiting.contains_key(&goal) {
                let ids = reaches.iter().chain([&goal]).filter_map(|goal| waiting.remove(goal));
                let obligations = ids.map(String::from).collect();
                self.witnesses.push(SealedWitness { obligations, log: write_run(contract, opening, run) });
            }
        }

        if let Some((translation, certificate)) = rulings.certified().filter(|_| is_certified) {
            let (model_sha256, steps) =
                (sha256(translation.model.to_string()), kernel::text::write(certificate));
            self.certificates.push(SealedCertificate {
                from: Start::of(opening.is_some()),
                model_sha256,
                steps,
            });
        }
    }

    fn refuse_if_oversized(&self) -> Result<()> {
        let of_bounds = self.exposure.iter().flat_map(|each| &each.certificate).flat_map(|each| &each.steps);
        let bytes: usize =
            self.certificates.iter().flat_map(|each| &each.steps).chain(of_bounds).map(String::len).sum();
        if bytes > CERTIFICATE_BYTES {
            return Err(PastLimit::CertificateBytes.into());
        }
        Ok(())
    }

    /// Lists the obligations afresh, and checks all of the evidence. Each search is one of `chosen_depth`.
    pub fn judge(
        &self,
        contract: &Contract,
        opening: Option<&Opening>,
        chosen_depth: u64,
        budget: u64,
    ) -> Result<Judged> {
        if self.model_version != MODEL_VERSION {
            return Err(BadEvidence::ModelVersion(self.model_version).into());
        }
        self.refuse_if_oversized()?;
        if self.certificates.len() > 1
            || self.certificates.iter().any(|each| each.from != Start::of(opening.is_some()))
        {
            return Err(BadEvidence::OtherCertificate.into());
        }
        Judged::of(contract, opening, obligations(contract), budget, |judge, owed| {
            let goal_of = owed.iter().filter_map(|each| Some((&*each.id, each.goal?))).collect();
            self.offer(judge, &goal_of, chosen_depth, budget)
        })
    }

    fn offer(
        &self,
        judge: &mut Judge,
        goal_of: &BTreeMap<&str, Goal>,
        chosen_depth: u64,
        budget: u64,
    ) -> Result<()> {
        if let Some(SealedCertificate { model_sha256, steps, .. }) = self.certificates.first() {
            judge.certify(kernel::text::read(steps).map_err(BadEvidence::Misspelt)?)?;
            if !judge.model().is_ok_and(|translation| sha256(translation.model.to_string()) == *model_sha256)
            {
                return Err(BadEvidence::ModelHash.into());
            }
        }
        let reader = JsonReader::new(judge.contract());
        for SealedWitness { obligations, log } in &self.witnesses {
            let goals = goals_of(goal_of, obligations)?;
            read_log(judge.contract(), &reader, log)
                .and_then(|trace| judge.replay_for_all(&goals, trace))
                .map_err(|error| error.within(Within::Witness(obligations.clone())))?;
        }
        // Each search of an honest manifest had a budget of its own, and there are at most two.
        let mut work_left = budget.saturating_mul(2);
        for search in &self.searches {
            let goals = goals_of(goal_of, &search.obligations)?;
            work_left = work_left.saturating_sub(search.repeat(
                judge,
                &goals,
                chosen_depth,
                budget.min(work_left),
            )?);
        }
        if judge.goals().iter().any(|goal| judge.ruling(*goal).is_none()) {
            // Whether there is a model tells UNKNOWN from UNSUPPORTED.
            let _ = judge.model();
        }
        Ok(())
    }
}

impl OfExposure {
    /// Checks the runs, and the bounds that are claimed for the ends.
    pub(crate) fn judge(
        &self,
        contract: &Contract,
        start: &State,
        judged: &Judged,
        ends: Vec<Extreme>,
        bounds: Vec<Option<kernel::Int>>,
        budget: u64,
    ) -> Result<Exposed> {
        let reader = JsonReader::new(contract);
        let runs = self.runs.iter().map(|run| read_log(contract, &reader, &run.log).map(Run::from));
        let certificate = self.certificate.as_ref().map(|each| kernel::text::read(&each.steps)).transpose();
        let certificate = certificate.map_err(BadEvidence::Misspelt)?;
        let offer = Offer { bounds, certificate, runs: runs.collect::<Result<_>>()? };
        let exposed = Exposed::judge(contract, start, judged, ends, offer, budget)?;
        let model_sha256 =
            exposed.certified.as_ref().map(|(translation, _)| sha256(translation.model.to_string()));
        if model_sha256.as_ref() != self.certificate.as_ref().map(|each| &each.model_sha256) {
            return Err(BadEvidence::BoundsModelHash.into());
        }
        Ok(exposed)
    }
}

fn goals_of(goal_of: &BTreeMap<&str, Goal>, ids: &[String]) -> Result<Vec<Goal>, BadEvidence> {
    let goal = |id: &String| {
        goal_of.get(&**id).copied().ok_or_else(|| BadEvidence::UnknownObligation { id: id.clone() })
    };
    if ids.is_empty() { Err(BadEvidence::NoObligation) } else { ids.iter().map(goal).collect() }
}

/// A line has one spelling, so that it holds nothing which the run does not use.
fn read_log(contract: &Contract, reader: &JsonReader, log: &[String]) -> Result<Trace> {
    let lines = log.iter().map(|text| match reader.line(text) {
        Ok(line) if write_line(contract, &line) == *text => Ok(line),
        Ok(_) => Err(BadEvidence::LineSpelling { line: text.clone() }.into()),
        Err(cause) => Err(BadEvidence::Line(cause).into()),
    });
    lines.collect()
}

impl SealedSearch {
    /// Returns the work that it took.
    fn repeat(&self, judge: &mut Judge, goals: &[Goal], chosen_depth: u64, budget: u64) -> Result<u64> {
        let depth = self.depth.unwrap_or(chosen_depth);
        if depth != chosen_depth || depth == 0 {
            return Err(BadEvidence::Depth { claimed: depth, chosen: chosen_depth }.into());
        }
        let report = judge.search(
            goals,
            &Limits { depth, work: budget, enforcement: self.enforcement, ..Limits::default() },
        )?;
        for ((goal, id), answer) in goals.iter().zip(&self.obligations).zip(&report.answers) {
            let id = id.clone();
            match (answer, self.depth) {
                (Answer::Exhausted { .. }, None) => {}
                (Answer::Exhausted { .. }, Some(depth)) => judge.narrow(*goal, depth),
                (Answer::Hit(_), _) => return Err(BadEvidence::SearchHits { id }.into()),
                (Answer::Complete { depth: reached }, Some(_)) if *reached >= depth => {}
                (Answer::Complete { depth: reached }, None) if *reached >= depth => {
                    return Err(BadEvidence::NotExhausted { id }.into());
                }
                _ => return Err(PastLimit::SearchBudget { id }.into()),
            }
        }
        Ok(report.work)
    }
}
