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
}

impl Cost {
    pub fn megabytes(&self) -> f64 {
        self.resident_bytes / 1e6
    }
}

pub fn manifest(folder: &Path, arguments: &str) -> Command {
    command(folder, env!("CARGO_BIN_EXE_manifest"), arguments)
}

pub fn command(folder: &Path, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

/// Fails unless the command succeeds.
pub fn once(command: &mut Command) -> Outcome<Cost> {
    let start = Instant::now();
    let mut child =
        command.stdout(Stdio::piped()).spawn().map_err(|error| format!("{command:?}: {error}"))?;
    let (mut pipe, mut tail) = (child.stdout.take().ok_or("no pipe")?, Vec::new());
    while pipe.by_ref().take(1 << 16).read_to_end(&mut tail)? > 0 {
        tail.drain(..tail.len().saturating_sub(1 << 16));
    }
    let (used, output) = (child.wait4()?, String::from_utf8_lossy(&tail).into());
    if !used.status.success() {
        return Err(format!("{command:?}: {}: {output}", used.status).into());
    }
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        resident_bytes: used.rusage.maxrss as f64,
        output,
    })
}

/// The median cost of each command. They take turns, so that a busy machine slows them all alike.
pub fn side_by_side(commands: impl IntoIterator<Item = Command>) -> Outcome<Vec<Cost>> {
    let mut runs: Vec<(Command, Vec<Cost>)> = commands.into_iter().map(|each| (each, Vec::new())).collect();
    for _ in 0..ROUNDS {
        for (command, costs) in &mut runs {
            costs.push(once(command)?);
        }
    }
    Ok(runs.iter().map(|(_, costs)| median(costs)).collect())
}

fn median(costs: &[Cost]) -> Cost {
    let middle = |figure: fn(&Cost) -> f64| {
        let mut figures: Vec<f64> = costs.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    Cost {
        seconds: middle(|cost| cost.seconds),
        cpu_seconds: middle(|cost| cost.cpu_seconds),
        resident_bytes: middle(|cost| cost.resident_bytes),
        output: costs[0].output.clone(),
    }
}

pub fn table_head(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
