//! `cargo xtask fuzz`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::{USAGE, cargo, finish};

/// An input that takes longer, or asks for more at once, is a find.
const LIMITS: [&str; 2] = ["-timeout=20", "-malloc_limit_mb=200"];

pub(crate) fn run(mut arguments: impl Iterator<Item = String>) -> Result<ExitCode, String> {
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("fuzz");
    let files = list(&home.join("fuzz_targets"))?;
    let known = Vec::from_iter(files.iter().filter_map(|file| file.file_stem()?.to_str()));
    let (mut targets, mut seconds, mut is_replay) = (Vec::new(), 60u32, false);
    while let Some(word) = arguments.next() {
        match (word.as_str(), known.iter().find(|target| **target == word)) {
            ("--help" | "-h", _) => {
                println!("{USAGE}\nThe targets: {}", known.join(", "));
                return Ok(ExitCode::SUCCESS);
            }
            ("--replay", _) => is_replay = true,
            ("--seconds", _) => {
                let given = arguments.next().and_then(|text| text.parse().ok()).filter(|&n| n > 0);
                seconds = given.ok_or("--seconds takes a whole number from 1 up")?;
            }
            (_, Some(&target)) => targets.push(target),
            _ => return Err(format!("`{word}` is none of the targets: {}", known.join(", "))),
        }
    }
    if !is_replay
        && !cargo().args(["fuzz", "--version"]).output().is_ok_and(|output| output.status.success())
    {
        return Err("cargo-fuzz is missing\nhelp: cargo install cargo-fuzz".to_owned());
    }
    let mut failed = Vec::new();
    for target in if targets.is_empty() { known } else { targets } {
        let mut command =
            if is_replay { replay(&home, target) } else { fuzz(&home, target, seconds) }?;
        if finish(command.args(LIMITS).current_dir(&home))? != ExitCode::SUCCESS {
            failed.push(target);
        }
    }
    if failed.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    eprintln!("error: these targets failed: {}", failed.join(", "));
    Ok(ExitCode::FAILURE)
}

/// Sanitizers need nightly Rust, and the crates under test have no unsafe code.
fn fuzz(home: &Path, target: &str, seconds: u32) -> Result<Command, String> {
    let corpus = home.join("corpus").join(target);
    fs::create_dir_all(&corpus)
        .map_err(|cause| format!("cannot make `{}`: {cause}", corpus.display()))?;
    let mut command = cargo();
    command.args(["fuzz", "run", "--sanitizer", "none", target]);
    command.args([corpus, home.join("seeds").join(target)]);
    command.args(["--", "-dict=words.dict", "-print_final_stats=1"]);
    command.arg(format!("-max_total_time={seconds}"));
    Ok(command)
}

fn replay(home: &Path, target: &str) -> Result<Command, String> {
    let mut command = cargo();
    command.args(["run", "--quiet", "--locked", "--bin", target, "--"]);
    command.args(list(&home.join("seeds").join(target))?);
    Ok(command)
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let entries = fs::read_dir(folder)
        .map_err(|cause| format!("cannot read `{}`: {cause}", folder.display()))?;
    let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    files.sort();
    Ok(files)
}
