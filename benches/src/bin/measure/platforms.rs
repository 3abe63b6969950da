//! `measure platforms`: whether Windows, Arm and WebAssembly give the bytes that this machine gives.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;
use crate::figure::Figure;
use crate::programs::{ROOT, btlab, run};

const SETTINGS: [&str; 5] = [
    "world.map=small",
    "world.trial_seconds=30",
    "evolution.trials=600",
    "evolution.final_trials=10",
    "evolution.report_trials=0",
];
const WASM_SEEDS: u32 = 10;

/// Prints the hash for each seed. It takes the module's file and the number of seeds.
const HOST: &str = "const [, file, seeds] = process.argv;
    const { trial_hash } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(file))).exports;
    console.log(JSON.stringify(Array.from({ length: Number(seeds) }, (_, seed) => trial_hash(seed) >>> 0)));";

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (root, here) = (Path::new(ROOT), short_run(Command::new(btlab(None)?))?);
    let is_same = |target: &str, name: &str| {
        run(
            "bash",
            &format!(".ci/cross {target} build --quiet --release --package bt-lab --bin btlab"),
        )?;
        let mut command = Command::new(root.join(".ci/emulate"));
        command.arg(root.join("target").join(target).join("release").join(name));
        Result::<_>::Ok(f64::from(short_run(command)? == here))
    };
    Ok(vec![
        Figure::new("windows_same", is_same("x86_64-pc-windows-gnu", "btlab.exe")?).at_least(1.0),
        Figure::new("aarch64_same", is_same("aarch64-unknown-linux-gnu", "btlab")?).at_least(1.0),
        Figure::new("wasm32_same", f64::from(is_same_as_wasm()?)).at_least(1.0),
    ])
}

/// Returns the winner and the history of a run as bytes, and its final scores.
fn short_run(mut btlab: Command) -> Result<(Vec<u8>, Vec<u8>, Value)> {
    let folder = tempfile::tempdir()?;
    btlab.args(["evolve", "--out", "run"]).args(SETTINGS.map(|setting| format!("--set={setting}")));
    if !btlab.current_dir(&folder).stdout(Stdio::null()).status()?.success() {
        return Err(format!("{btlab:?} has failed").into());
    }
    let read = |name| fs::read(folder.path().join("run").join(name));
    let summary: Value = serde_json::from_slice(&read("summary.json")?)?;
    let scores = ["best", "start", "references"].map(|key| summary[key].clone());
    Ok((read("best.kdl")?, read("generations.csv")?, scores.into()))
}

fn is_same_as_wasm() -> Result<bool> {
    run(
        "bash",
        ".ci/cross wasm32-unknown-unknown rustc --quiet --release --package btlab-wasm --crate-type cdylib",
    )?;
    let module = Path::new(ROOT).join("target/wasm32-unknown-unknown/release/btlab_wasm.wasm");
    let mut node = Command::new("node");
    node.args(["--eval", HOST]).arg(module).arg(WASM_SEEDS.to_string()).stderr(Stdio::inherit());
    let hashes: Vec<u32> = serde_json::from_slice(&node.output()?.stdout)?;
    Ok(hashes.into_iter().eq((0..WASM_SEEDS).map(|seed| btlab_wasm::trial_hash(seed))))
}
