//! Proving in a process of its own, so that the next edit can end it at any point and gets its memory back.
//!
//! The server writes one [`Job`] and keeps the pipe open. The prover answers with a line of [`Annotations`] each time
//! it knows more, and leaves as soon as the pipe is closed, also if the server has died.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};

use crossbeam_channel::Sender;
use proof_manifest::authoring::{evidence_of, judge_again};
use proof_manifest::{Contract, Options};
use serde::{Deserialize, Serialize};

use proof_manifest_commands::annotations::Annotations;
use proof_manifest_commands::folders::Folders;
use proof_manifest_commands::remedies::FLAGS;
use proof_manifest_commands::subject::Subject;
use proof_manifest_report::checked::Checked;

pub type Ended<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub source: String,
    pub path: Option<PathBuf>,
    /// From an earlier text with the same tokens.
    pub evidence: Option<String>,
}

/// Dropping it ends the process.
pub struct ProverProcess {
    _lifeline: ChildStdin,
}

fn send(mut pipe: impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    pipe.flush()
}

impl ProverProcess {
    pub fn start(job: &Job, number: u64, results: Sender<(u64, Annotations)>) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).arg("--prover");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        std::thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            // A server that has ended wants no results.
            lines
                .flat_map(|line| serde_json::from_str(&line))
                .for_each(|findings| _ = results.send((number, findings)));
            if let Some(status) = child.wait().ok().filter(|status| !status.success()) {
                _ = results.send((
                    number,
                    Annotations::failure(format!("the prover failed ({status}), so there are no verdicts")),
                ));
            }
        });
        send(&mut input, job)?;
        Ok(Self { _lifeline: input })
    }
}

/// The prover's side.
pub fn prove(options: &Options) -> Ended {
    let job: Job = serde_json::from_str(&io::stdin().lines().next().ok_or("there is no job")??)?;
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(0)
    });
    let alone = Annotations::of_clauses(&job.source, job.path.as_deref(), options)?;
    let contract = Contract::parse_with(&job.source, options, &mut Folders::of(job.path.as_deref()))?;
    let path = Path::new("this contract");
    let kept = job.evidence.and_then(|evidence| judge_again(&contract, options, &evidence).ok());
    let is_new = kept.is_none();
    let report = match kept.map_or_else(|| Subject::Draft(contract).report_if_possible(path, options), Ok) {
        Ok(report) => report,
        Err(failure) => return Ok(send(io::stdout(), &Annotations::failure(failure.message))?),
    };
    let evidence = evidence_of(&report).filter(|_| is_new);
    let checked = Checked::of(path.display(), report, options, &FLAGS);
    send(io::stdout(), &Annotations { evidence, ..alone.clone().and(Annotations::of(&checked, options)) })?;
    Ok(send(io::stdout(), &alone.and(Annotations::of(&checked.with_advice(&FLAGS), options)))?)
}
