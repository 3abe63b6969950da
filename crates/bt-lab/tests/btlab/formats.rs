//! What earlier releases have stored still opens, and what later ones store is refused.
//!
//! The files in `data/v1` and `data/v2` are frozen. A new version of a format gets a folder of its own beside them.

use std::fs;

use crate::{Lab, assert_says};
use bt_lab::evolve::chromosome::runtime::file::LoadError;
use bt_lab::evolve::chromosome::runtime::{Agent, Game, SnapshotError, Status, Tree};
use bt_lab::evolve::chromosome::{Format, Library, Source};

fn samples() -> Lab {
    let lab = Lab::new();
    lab.copy("tests/data/v1", "");
    lab.copy("tests/data/v2", "v2");
    lab
}

#[test]
fn trees_libraries_and_scripts_open_and_agree() {
    let lab = samples();
    lab.run("convert tree.json from-json.kdl --library library.kdl");
    assert_eq!(lab.read("from-json.kdl"), lab.read("tree.kdl"));
    let library = |name: &str, format| Library::parse(&Source::new(name, &lab.read(name)), format);
    let [kdl, json] = [("library.kdl", Format::Kdl), ("library.json", Format::Json)]
        .map(|(name, format)| library(name, format).unwrap().to_string());
    assert_eq!(kdl, json);
    assert_says(&json, &["Is it close?", "choice stance", "clears home", "boolean aim"]);
    let trace = lab.json("trace scripted.kdl --script script.json");
    assert_eq!(trace, lab.read_json("trace.json"));
}

/// A game in which the enemy is near, and every action runs on. It notes what is entered and ticked.
#[derive(Default)]
struct Standoff {
    now: u64,
    calls: Vec<String>,
}

impl Game for Standoff {
    type Node = String;
    type Memory = ();

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, _: &String) -> bool {
        true
    }

    fn enter(&mut self, action: &String, (): &mut ()) {
        self.calls.push(format!("enter {action}"));
    }

    fn tick(&mut self, action: &String, (): &mut ()) -> Status {
        self.calls.push(format!("tick {action}"));
        Status::Running
    }
}

fn compiled(bytes: &[u8]) -> Result<Tree<String>, LoadError> {
    Tree::from_bytes(bytes, |node| Ok(node.name().to_owned()))
}

#[test]
fn a_compiled_tree_opens_and_a_saved_agent_goes_on_in_it() {
    let lab = samples();
    let mut bytes = fs::read(lab.path("tree.btree")).unwrap();
    let tree = compiled(&bytes).unwrap();
    let restore = |text: &str| Agent::restore(&tree, serde_json::from_str(text).unwrap());
    let (text, mut game) = (lab.read("snapshot.json"), Standoff { now: 100_000, calls: vec![] });
    assert_eq!(restore(&text).unwrap().tick(&mut game), Status::Running);
    assert_eq!(game.calls, ["tick shoot"]);

    let newer = restore(&text.replacen("\"version\":1", "\"version\":2", 1));
    assert_eq!(newer.err(), Some(SnapshotError::Newer(2)));
    bytes[4] = 3;
    assert_says(&compiled(&bytes).unwrap_err().to_string(), &["version 3"]);
}

#[test]
fn a_run_of_each_kind_goes_on_from_its_checkpoint() {
    let lab = samples();
    for run in ["explore", "paper", "map", "duel", "v2/explore"] {
        let before = lab.read(&format!("{run}/generations.csv"));
        let done = before.lines().count() - 1;
        let more = format!("--set evolution.generations={}", done + 3);
        assert_eq!(lab.json(&format!("evolve --out {run} --resume {more}"))["resumed_from"], done);
        let after = lab.read(&format!("{run}/generations.csv"));
        assert!(after.starts_with(&before) && after.lines().count() == done + 4, "{after}");
        assert!(!lab.has(&format!("{run}/kept")), "nothing in {run} was edited");
    }
}

#[test]
fn a_run_that_has_used_its_whole_budget_still_has_its_winner_confirmed() {
    let lab = samples();
    let csv = lab.read("explore/generations.csv");
    let played = csv.lines().last().unwrap().split(',').nth(9).unwrap();
    let summary =
        lab.json(&format!("evolve --out explore --resume --set evolution.trials={played}"));
    assert!(summary["confirmation"]["seeds"].as_u64() >= Some(4), "{summary}");
    assert_eq!(lab.read("explore/generations.csv"), csv);
}

#[test]
fn a_runs_manifest_and_an_outputs_record_still_tell_which_files_are_unedited() {
    let lab = samples();
    lab.write("explore/.btlab-run.json", &lab.read("manifest.json"));
    lab.run(
        "evolve --out explore --force --set evolution.generations=1 --set evolution.final_trials=1 \
        --set world.trial_seconds=1 --set evolution.report_trials=0",
    );
    assert!(!lab.has("explore/kept") && !lab.has("explore/world/map/map.kdl"));

    lab.write("scripted.kdl", "wait 2");
    lab.fails("convert scripted.kdl tree.json", &["is not known to be"]);
    fs::create_dir(lab.path(".btlab")).unwrap();
    lab.write(".btlab/tree.json.json", &lab.read("record.json"));
    lab.fails("convert scripted.kdl tree.json", &["was made from `tree.kdl`"]);
}

#[test]
fn a_report_becomes_a_page() {
    let lab = samples();
    lab.run("report explore");
    let report = lab.read_json("explore/report.json");
    let frames = &report["recordings"][0]["replay"]["frames"];
    let expected = format!("\"frames\":{}", frames.as_u64().unwrap());
    assert_says(&lab.read("explore/report.html"), &[&expected]);
}

#[test]
fn a_sweep_and_a_study_keep_their_results() {
    let lab = samples();
    let table = lab.read("sweep/sweep.csv");
    lab.write("sweep/runs/1-1/report.html", "");
    lab.notes("sweep --out sweep --resume", &["1 of 1 jobs are done"]);
    assert_eq!(lab.read("sweep/sweep.csv"), table);
    lab.notes("paper --out study --resume", &["6 of 54 jobs are done"]);
}

#[test]
fn a_newer_version_of_each_format_is_refused_and_left_as_it_is() {
    let commands = [
        ("tree.kdl", "check tree.kdl --library library.kdl"),
        ("tree.json", "check tree.json --library library.kdl"),
        ("library.kdl", "check tree.kdl --library library.kdl"),
        ("library.json", "check tree.kdl --library library.json"),
        ("script.json", "trace scripted.kdl --script script.json"),
        ("map.kdl", "eval --set world.map=map.kdl"),
        ("explore/experiment.toml", "evolve --out explore --resume"),
        ("explore/checkpoint.json", "evolve --out explore --resume"),
        ("explore/report.json", "report explore"),
        ("sweep/sweep.json", "sweep --out sweep --resume"),
        ("study/study.json", "paper --out study --resume"),
    ];
    for (file, command) in commands {
        let lab = samples();
        let text = lab.read(file);
        let (before, rest) = text.split_once("version").unwrap();
        let newest = if file.ends_with("checkpoint.json") { 2 } else { 1 };
        let version = (newest + 1).to_string();
        let newer = format!("{before}version{}", rest.replacen('1', &version, 1));
        lab.write(file, &newer);
        lab.fails(command, &[file, &format!("has version {version}"), &format!("up to {newest}")]);
        assert_eq!(lab.read(file), newer);
    }
}
