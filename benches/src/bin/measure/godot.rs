//! `measure godot`: the addon in examples/godot. It needs `godot` on the path, and for the export a release template in
//! `GODOT_TEMPLATE`.

use std::env::consts::{ARCH, OS};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::Result;
use crate::common::mean;
use crate::figure::Figure;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const HEADLESS: &str = "--headless --fixed-fps 20";

/// The game and its experiment were designed with lower seeds.
const SEEDS: std::ops::Range<u64> = 10_005..10_010;

/// A copy of the example, with the addon and the scripts of benches/godot.
struct Project(PathBuf);

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let folder = tempfile::tempdir()?;
    let project = Project::new(folder.path())?;
    let tick = project.run("godot", &format!("{HEADLESS} --script tick.gd"))?;
    let (machine, tree) = (printed(&tick, "machine")?, printed(&tick, "tree")?);
    let plain =
        printed(&project.run("godot", &format!("{HEADLESS} --script plain.gd"))?, "seconds")?;
    // The difference leaves out the start of Godot.
    let scored = (project.seconds("eval guard.kdl --threads 1 --trials 60")?
        - project.seconds("eval guard.kdl --threads 1 --trials 10")?)
        / 50.0;

    let evolve = |seed: u64| {
        Ok(serde_json::from_str(&project.btlab(&format!(
            "evolve --seed {seed} --out runs/{seed} --json --set evolution.report_trials=0"
        ))?)?)
    };
    let runs: Vec<Value> = SEEDS.map(evolve).collect::<Result<_>>()?;
    let of = |run: &Value, tree: &str, figure: &str| run[tree][figure].as_f64().unwrap_or(f64::NAN);
    let wins = runs.iter().filter(|run| {
        of(run, "best", "mean") - of(run, "start", "mean")
            > 2.0 * of(run, "best", "stderr").hypot(of(run, "start", "stderr"))
    });
    Ok(vec![
        Figure::new("wins", wins.count() as f64).at_least(4.0),
        Figure::new("hand_made_score", mean(runs.iter().map(|run| of(run, "start", "mean")))),
        Figure::new("evolved_score", mean(runs.iter().map(|run| of(run, "best", "mean")))),
        Figure::new(
            "same_on_two_processes",
            f64::from(project.short_run(1)? == project.short_run(2)?),
        )
        .at_least(1.0),
        Figure::new("same_in_export", project.export_plays_alike(SEEDS.start)?.map(f64::from))
            .at_least(1.0),
        Figure::new("tick_vs_hand", tree / machine).at_most(1.5),
        Figure::new("tick_microseconds", tree),
        Figure::new("trials_vs_plain", plain / scored).at_least(0.8),
        Figure::new("trial_seconds", scored),
        Figure::new("glue_lines", glue_lines()? as f64).at_most(40.0),
    ])
}

/// The number that a script has printed after a word.
fn printed(output: &str, word: &str) -> Result<f64> {
    Ok(output
        .lines()
        .find_map(|line| line.strip_prefix(word))
        .ok_or_else(|| format!("`{word}` is missing from:\n{output}"))?
        .trim()
        .parse()?)
}

/// Counts the trial's script, the experiment and the guard's constants for btlab, without blank lines and comments.
fn glue_lines() -> Result<usize> {
    let read = |name| fs::read_to_string(Path::new(ROOT).join("examples/godot").join(name));
    let guard = read("guard.gd")?;
    let constants = guard.split("\n\n").filter(|block| block.contains("const BT_"));
    let text = [read("heist.gd")?, read("experiment.toml")?, constants.collect()].concat();
    Ok(text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .count())
}

impl Project {
    fn new(folder: &Path) -> Result<Self> {
        for from in ["examples/godot", "benches/godot"] {
            for entry in fs::read_dir(Path::new(ROOT).join(from))? {
                let entry = entry?;
                if entry.path().is_file() {
                    fs::copy(entry.path(), folder.join(entry.file_name()))?;
                }
            }
        }
        fs::create_dir(folder.join("runs"))?;
        fs::write(folder.join("runs/.gdignore"), "")?;
        if !Command::new("cargo")
            .args(["xtask", "godot", "--into"])
            .arg(folder)
            .current_dir(ROOT)
            .stdout(std::io::stderr())
            .status()?
            .success()
        {
            return Err("the addon does not build".into());
        }
        let project = Self(folder.to_owned());
        project.run("godot", "--headless --import")?;
        Ok(project)
    }

    fn run(&self, program: impl AsRef<OsStr>, words: &str) -> Result<String> {
        let output = Command::new(&program)
            .args(words.split(' '))
            .current_dir(&self.0)
            .env("BTLAB_SEED", "1")
            .output();
        let output = output
            .map_err(|cause| format!("cannot run {}: {cause}", program.as_ref().display()))?;
        if !output.status.success() {
            return Err(format!(
                "`{words}` has failed: {}",
                String::from_utf8_lossy(&output.stderr)
            )
            .into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    fn btlab(&self, words: &str) -> Result<String> {
        self.run(self.0.join(format!("addons/btlab/bin/{OS}-{ARCH}/btlab")), words)
    }

    fn seconds(&self, words: &str) -> Result<f64> {
        let began = Instant::now();
        self.btlab(words).map(|_| began.elapsed().as_secs_f64())
    }

    /// The search's best tree and its whole history.
    fn short_run(&self, processes: usize) -> Result<[String; 2]> {
        let settings = "--set evolution.trials=150 --set evolution.final_trials=2 --set evolution.report_trials=0";
        self.btlab(&format!("evolve --threads {processes} --out runs/on-{processes} {settings}"))?;
        let read = |name| fs::read_to_string(self.0.join(format!("runs/on-{processes}/{name}")));
        Ok([read("top/1.kdl")?, read("generations.csv")?])
    }

    /// Ships the winner of a run, and compares what its guards do there and in the editor's binary.
    fn export_plays_alike(&self, seed: u64) -> Result<Option<bool>> {
        let Ok(template) = std::env::var("GODOT_TEMPLATE") else { return Ok(None) };
        fs::copy(self.0.join(format!("runs/{seed}/best.kdl")), self.0.join("guard.kdl"))?;
        let settings = fs::read_to_string(self.0.join("project.godot"))?;
        fs::write(
            self.0.join("project.godot"),
            settings + "\n[autoload]\nTrace=\"*res://trace.gd\"\n",
        )?;
        let preset = "[preset.0]\nname=\"Linux\"\nplatform=\"Linux\"\nrunnable=true\nexport_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"";
        fs::write(
            self.0.join("export_presets.cfg"),
            format!("{preset}\n[preset.0.options]\ncustom_template/release={template:?}\n"),
        )?;
        let shipped = Self(self.0.join("runs"));
        self.run("godot", "--headless --export-release Linux runs/heist.x86_64")?;
        let outputs =
            [self.run("godot", HEADLESS)?, shipped.run(shipped.0.join("heist.x86_64"), HEADLESS)?];
        let [editor, export] = outputs
            .each_ref()
            .map(|output| Vec::from_iter(output.lines().filter(|line| line.starts_with("trace"))));
        Ok(Some(editor.len() > 20 && editor == export))
    }
}
