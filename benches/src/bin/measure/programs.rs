//! Builds and runs the other programs that some measurements need.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Result;

pub(crate) const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs a program in the checkout, and returns what it prints. `words` are split at spaces.
pub(crate) fn run(program: impl AsRef<OsStr>, words: &str) -> Result<Vec<u8>> {
    let name = program.as_ref().display().to_string();
    let mut command = Command::new(program);
    command.args(words.split(' ')).current_dir(ROOT).stderr(Stdio::inherit());
    let output = command.output().map_err(|cause| format!("cannot run {name}: {cause}"))?;
    if !output.status.success() {
        return Err(format!("`{name} {words}` failed").into());
    }
    Ok(output.stdout)
}

/// Installs btlab and another package into the virtual environment `target/python`, and returns its Python.
pub(crate) fn python_with(package: &str) -> Result<PathBuf> {
    let (system, scripts) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let python = Path::new(ROOT).join("target/python").join(scripts).join("python");
    run(system, "-m venv target/python")?;
    run(&python, &format!("-m pip install --quiet ./crates/bt-python {package}"))?;
    Ok(python)
}

/// Builds the `btlab` command of a commit, or else of the checkout, and returns its path.
pub(crate) fn btlab(commit: Option<&str>) -> Result<PathBuf> {
    let folder = commit.map_or(".".to_owned(), |commit| format!("target/at-{commit}"));
    if let Some(commit) = commit.filter(|_| !Path::new(ROOT).join(&folder).exists()) {
        run("git", &format!("clone --quiet --no-checkout . {folder}"))?;
        run("git", &format!("-C {folder} checkout --quiet {commit}"))?;
    }
    let places = format!("--manifest-path {folder}/Cargo.toml --target-dir {folder}/target");
    run("cargo", &format!("build --quiet --release --package bt-lab --bin btlab {places}"))?;
    Ok(Path::new(ROOT).join(folder).join("target/release/btlab"))
}
