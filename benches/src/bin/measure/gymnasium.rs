//! `measure gymnasium`: evolves new trees with `examples/gymnasium`, in a separate virtual
//! environment.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Result;
use crate::figure::Figure;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (system, scripts) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let python = Path::new(ROOT).join("target/python").join(scripts).join("python");
    run(system, "-m venv target/python")?;
    run(&python, "-m pip install --quiet ./crates/bt-python[gymnasium]")?;
    let tasks: serde_json::Map<_, _> =
        serde_json::from_slice(&run(&python, "examples/gymnasium/control.py --json")?)?;
    let mut figures = Vec::new();
    for (name, task) in &tasks {
        let threshold = task["threshold"].as_f64().ok_or("a task has no threshold")?;
        figures.push(Figure::new(name, task["reward"].as_f64()).at_least(threshold));
    }
    let nodes = tasks.values().filter_map(|task| task["nodes"].as_f64());
    figures.push(Figure::new("most_nodes", nodes.reduce(f64::max)).at_most(25.0));
    Ok(figures)
}

fn run(program: impl AsRef<OsStr>, words: &str) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(words.split(' ')).current_dir(ROOT).stderr(Stdio::inherit());
    let output = command.output().map_err(|cause| format!("cannot run Python: {cause}"))?;
    if !output.status.success() {
        return Err(format!("`python {words}` failed").into());
    }
    Ok(output.stdout)
}
