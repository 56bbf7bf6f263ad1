//! The time and memory of whole processes.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Outcome;

const ROUNDS: usize = 5;

#[derive(Clone, Default)]
pub struct Cost {
    pub seconds: f64,
    /// Of all threads together.
    pub cpu_seconds: f64,
    /// The peak. It is never below this process's own, so large inputs are written in pieces.
    pub resident_bytes: f64,
    /// The end of what it printed.
    pub output: String,
    /// `None` if a signal ended it.
    pub status: Option<i32>,
}

impl Cost {
    pub fn megabytes(&self) -> f64 {
        self.resident_bytes / 1e6
    }
}

pub fn manifest(folder: &Path, arguments: &str) -> Command {
    command(folder, env!("CARGO_BIN_EXE_manifest"), arguments)
}

/// The binary that `RELEASED` names, or else this one.
pub fn released() -> std::ffi::OsString {
    std::env::var_os("RELEASED").unwrap_or(env!("CARGO_BIN_EXE_manifest").into())
}

pub fn command(folder: &Path, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

/// Fails unless the command succeeds.
pub fn once(command: &mut Command) -> Outcome<Cost> {
    let cost = attempt(command)?;
    match cost.status {
        Some(0) => Ok(cost),
        status => Err(format!("{command:?} ended with {status:?}: {}", cost.output).into()),
    }
}

pub fn attempt(command: &mut Command) -> Outcome<Cost> {
    let start = Instant::now();
    let mut child =
        command.stdout(Stdio::piped()).spawn().map_err(|error| format!("{command:?}: {error}"))?;
    let (mut pipe, mut tail) = (child.stdout.take().ok_or("no pipe")?, Vec::new());
    while pipe.by_ref().take(1 << 16).read_to_end(&mut tail)? > 0 {
        tail.drain(..tail.len().saturating_sub(1 << 16));
    }
    let (used, output) = (child.wait4()?, String::from_utf8_lossy(&tail).into());
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        resident_bytes: used.rusage.maxrss as f64,
        output,
        status: used.status.code(),
    })
}

/// The median cost of each command. They take turns, so that a busy machine slows them all alike.
pub fn side_by_side(commands: impl IntoIterator<Item = Command>) -> Outcome<Vec<Cost>> {
    in_turns(commands, once)
}

pub fn in_turns(
    commands: impl IntoIterator<Item = Command>,
    run: fn(&mut Command) -> Outcome<Cost>,
) -> Outcome<Vec<Cost>> {
    let mut runs: Vec<(Command, Vec<Cost>)> = commands.into_iter().map(|each| (each, Vec::new())).collect();
    for _ in 0..ROUNDS {
        for (command, costs) in &mut runs {
            costs.push(run(command)?);
        }
    }
    Ok(runs.iter().map(|(_, costs)| typical(costs)).collect())
}

pub fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[(figures.len() - 1) / 2].midpoint(figures[figures.len() / 2])
}

fn typical(costs: &[Cost]) -> Cost {
    let middle = |figure: fn(&Cost) -> f64| median(costs.iter().map(figure));
    Cost {
        seconds: middle(|cost| cost.seconds),
        cpu_seconds: middle(|cost| cost.cpu_seconds),
        resident_bytes: middle(|cost| cost.resident_bytes),
        ..costs[0].clone()
    }
}

pub fn table_head(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
