//! Runs a process and says what it cost.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// The cost of a process, with the children that it waited for. Times are in seconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu: f64,
    pub elapsed: f64,
    pub megabytes: f64,
}

impl Cost {
    /// Other work on the machine only ever adds time, so the least is the best estimate.
    fn best(self, other: Cost) -> Cost {
        Cost {
            cpu: self.cpu.min(other.cpu),
            elapsed: self.elapsed.min(other.elapsed),
            megabytes: self.megabytes.max(other.megabytes),
        }
    }
}

/// Returns the cost and the standard output of a command, which must succeed.
pub fn run(command: &mut Command) -> Result<(Cost, Vec<u8>)> {
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))?;
    let mut output = Vec::new();
    child.stdout.take().expect("standard output is piped").read_to_end(&mut output)?;
    let ended = child.wait4()?;
    let elapsed = start.elapsed().as_secs_f64();
    ensure!(ended.status.success(), "{command:?} failed ({})", ended.status);
    let usage = ended.rusage;
    let cost = Cost {
        cpu: (usage.utime + usage.stime).as_secs_f64(),
        elapsed,
        megabytes: usage.maxrss as f64 / 1e6,
    };
    Ok((cost, output))
}

pub fn cost_of(command: &mut Command) -> Result<Cost> {
    Ok(run(command)?.0)
}

/// The best cost of each rival. They take turns, so that a busy moment does not fall on one alone.
pub fn interleaved<Rival: Copy>(
    runs: u32,
    rivals: &[Rival],
    mut run: impl FnMut(Rival) -> Result<Cost>,
) -> Result<Vec<(Rival, Cost)>> {
    let mut costs =
        rivals.iter().map(|&rival| Ok((rival, run(rival)?))).collect::<Result<Vec<_>>>()?;
    for _ in 1..runs {
        for (rival, cost) in &mut costs {
            *cost = cost.best(run(*rival)?);
        }
    }
    Ok(costs)
}

pub fn show_progress(section: &str, index: usize, total: usize, name: &str) {
    eprintln!("[{section} {}/{total}] {name}", index + 1);
}
