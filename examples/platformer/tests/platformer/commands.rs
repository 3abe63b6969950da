//! Tests of the command line.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Runs the program, and returns its output or, if it fails, its error messages.
fn run(folder: &Path, words: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_platformer"));
    let output = command.current_dir(folder).args(words.split(' ')).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    if output.status.success() { Ok(out) } else { Err(errors) }
}

#[test]
fn help_for_a_command_of_the_games_own_is_the_real_one() {
    let help = run(Path::new("."), "help compare").unwrap();
    assert!(help.contains("Usage: platformer compare") && help.contains("--seeds"), "{help}");
}

#[test]
fn printed_level_is_learned_from_its_file_and_the_run_repeats_from_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("mine.txt"), run(here, "level 3 77").unwrap()).unwrap();
    let summary = run(here, "evolve --level mine.txt --out first --json").unwrap();
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert_eq!(summary["best"]["measures"]["finished"], 1.0);
    assert!(summary["pruning"]["nodes_before"].as_u64() > summary["best"]["nodes"].as_u64());

    fs::remove_file(here.join("mine.txt")).unwrap();
    assert!(run(here, "evolve first --out second --threads 1").unwrap().contains("pruned from"));
    for file in ["best.kdl", "generations.csv"] {
        let [first, second] = ["first", "second"].map(|run| fs::read(here.join(run).join(file)));
        assert_eq!(first.unwrap(), second.unwrap());
    }
}

#[test]
fn comparison_keeps_every_contender_to_the_budget_and_writes_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let printed = run(folder.path(), "compare --seeds 1 --frames 10000").unwrap();
    let read = |name| fs::read_to_string(folder.path().join("comparison").join(name)).unwrap();
    assert!(printed.starts_with(&read("tables.md")));
    for name in ["GP-BT", "plain GP", "explore", "state machine", "run and jump"] {
        assert!(printed.contains(name) && read("reward.svg").contains(name));
    }
    let comparison: Value = serde_json::from_str(&read("runs.json")).unwrap();
    let rounds = comparison["rounds"].as_array().unwrap();
    assert_eq!(rounds.len(), 6);
    for round in rounds {
        for contender in round["runs"].as_array().unwrap() {
            let curve = contender[1][0]["curve"].as_array().unwrap();
            assert!(curve.last().unwrap()[0].as_u64() <= round["frames"].as_u64(), "{contender}");
        }
    }
    let again = run(folder.path(), "compare --out comparison").unwrap_err();
    assert!(again.contains("`comparison` holds other files"), "{again}");

    fs::write(folder.path().join("experiment.toml"), "[fitness]\nfinished = 7").unwrap();
    let printed = run(folder.path(), "compare --seeds 1 --only run-and-jump --json").unwrap();
    let second = fs::read_to_string(folder.path().join("comparison-2/runs.json")).unwrap();
    assert!(second == printed && second.contains("[[0,7.0]]"), "{second}");
}

#[test]
fn faulty_settings_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (words, cause) in [
        ("evolve --set world.scenario=6", "from 1 to 5"),
        ("evolve --set world.levels=0", "from 1 to 10000"),
        ("evolve --level nowhere.txt", "nowhere.txt"),
        ("compare --only nobody", "state-machine"),
    ] {
        let errors = run(folder.path(), words).unwrap_err();
        assert!(errors.contains(cause), "{errors}");
    }
}

/// The files in `data/v1` are frozen.
#[test]
fn a_level_and_a_run_of_the_first_release_still_open() {
    let (folder, stored) = (tempfile::tempdir().unwrap(), Path::new("tests/data/v1"));
    let here = folder.path();
    for name in ["checkpoint.json", "experiment.toml", "start.kdl"] {
        fs::copy(stored.join("run").join(name), here.join(name)).unwrap();
    }
    let more = "--set evolution.generations=5";
    run(here, &format!("evolve --out . --resume {more}")).unwrap();
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let [before, after] = [&stored.join("run"), here].map(|run| read(&run.join("generations.csv")));
    assert!(after.starts_with(&before) && after.len() > before.len(), "{after}");

    let level = read(&stored.join("level.txt"));
    fs::write(here.join("old.txt"), &level).unwrap();
    run(here, "eval best.kdl --level old.txt").unwrap();
    fs::write(here.join("new.txt"), level.replacen("version 1", "version 2", 1)).unwrap();
    assert!(run(here, "eval best.kdl --level new.txt").unwrap_err().contains("has version 2"));
}
