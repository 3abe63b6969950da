//! Measures time and memory on a machine that is never completely idle.

use std::env;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

/// The environment variable that passes its arguments to a process started by [`apart`].
pub(crate) const ORDER: &str = "BTLAB_MEASURE_ORDER";

pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Returns the peak resident memory of this process. Only Linux reports it.
pub(crate) fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(line.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// Runs a hidden measurement in a new process and returns its figures. Peak memory can only be read
/// for a whole process.
pub(crate) fn apart(name: &str, order: &Value) -> crate::Result<Value> {
    let mut command = Command::new(env::current_exe()?);
    let output = command.args([name, "--json"]).env(ORDER, order.to_string()).output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned().into())
}

/// The times of several implementations. They take turns in each round, so that background load
/// affects them all alike.
pub(crate) struct Rounds<const N: usize>(Vec<[f64; N]>);

impl<const N: usize> Rounds<N> {
    /// Runs the rounds. `round` gets the round's number, and returns each implementation's time.
    pub(crate) fn new(rounds: u64, round: impl FnMut(u64) -> [f64; N]) -> Self {
        Self((0..rounds).map(round).collect())
    }

    /// The median over the rounds of some figure, such as the ratio of two times.
    pub(crate) fn median(&self, figure: impl Fn([f64; N]) -> f64) -> f64 {
        crate::common::median(self.0.iter().copied().map(figure))
            .expect("there is at least one round")
    }
}
