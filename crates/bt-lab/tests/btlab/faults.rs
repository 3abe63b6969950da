//! Runs that are killed, interrupted or kept from writing.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Lab, assert_says, files_in, finish};

const EVOLVE: &str = "evolve --seed 5 --set world.map=yard.kdl --set world.trial_seconds=5 \
    --set evolution.final_trials=4 --set evolution.report_trials=2";
const SHORT: &str = "--set evolution.trials=120";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("yard.kdl", "size width=20 height=20; zombies 10; waypoint x=5 y=5");
    lab
}

/// Returns a lab with a finished run in the folder `whole`.
fn lab_with_run() -> Lab {
    let lab = lab();
    lab.run(&format!("{EVOLVE} {SHORT} --out whole"));
    lab
}

/// Every file of a folder, without the two facts that tell how a run went and not what it found.
fn contents(lab: &Lab, folder: &str) -> BTreeMap<String, String> {
    let is_about_the_process = ["\"seconds\"", "\"resumed_from\""];
    let read = |file: &PathBuf| {
        let name = file.display().to_string();
        let text = lab.read(&format!("{folder}/{name}"));
        let is_kept = |line: &&str| {
            name != "summary.json" || !is_about_the_process.iter().any(|key| line.contains(key))
        };
        (name.clone(), Vec::from_iter(text.lines().filter(is_kept)).join("\n"))
    };
    files_in(&lab.path(folder)).iter().map(read).collect()
}

#[track_caller]
fn assert_same(lab: &Lab, folder: &str, whole: &str) {
    let [files, whole] = [folder, whole].map(|folder| contents(lab, folder));
    let differs = |name: &&String| files.get(*name) != whole.get(*name);
    let different = Vec::from_iter(files.keys().chain(whole.keys()).filter(differs));
    assert!(different.is_empty(), "in {folder}: {different:?}");
}

/// Goes on as the messages say: with `--resume`, or with the same command if no run has begun.
#[track_caller]
fn go_on(lab: &Lab, folder: &str, command: &str) {
    if lab.has(&format!("{folder}/checkpoint.json")) {
        lab.run(&format!("evolve --out {folder} --resume"));
    } else {
        lab.fails(&format!("evolve --out {folder} --resume"), &["no run to resume"]);
        lab.run(command);
    }
}

fn start(lab: &Lab, arguments: &str) -> Child {
    lab.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_until(child: &mut Child, condition: impl Fn() -> bool) {
    while !condition() {
        assert!(child.try_wait().unwrap().is_none(), "the command ended too early");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Presses Ctrl-C, and returns the words of the command that the program says to go on with.
fn interrupt(child: Child) -> Vec<String> {
    let press = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &press]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(130), "{said}");
    assert_says(&said, &["Stopped and saved"]);
    shlex::split(said.lines().last().unwrap()).unwrap()
}

#[test]
fn a_run_that_is_killed_at_any_of_many_moments_resumes_to_the_same_folder() {
    const MOMENTS: u32 = 16;
    let (began, lab) = (Instant::now(), lab_with_run());
    let length = began.elapsed();
    for moment in 0..MOMENTS {
        let command = format!("{EVOLVE} {SHORT} --out {moment}");
        let mut child = start(&lab, &command);
        // Close together at the start, where most files are written.
        std::thread::sleep(length * moment.pow(2) / MOMENTS.pow(2));
        child.kill().unwrap();
        child.wait().unwrap();
        go_on(&lab, &moment.to_string(), &command);
        assert_same(&lab, &moment.to_string(), "whole");
    }
}

/// The budget is endless, so the kill is certain to come in the middle of the search.
#[test]
fn a_run_that_is_killed_in_mid_search_resumes_from_its_last_save_to_the_same_folder() {
    let lab = lab();
    for preset in ["explore", "paper"] {
        let evolve =
            format!("{EVOLVE} --set evolution.preset={preset} --set evolution.generations");
        let mut child = start(&lab, &format!("{evolve}=1000000 --out {preset}"));

        let saved = || fs::read_to_string(lab.path(preset).join("checkpoint.json"));
        wait_until(&mut child, || saved().is_ok_and(|text| text.contains("\"history\":[{")));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(!lab.has(&format!("{preset}/summary.json")));

        let in_table = lab.read(&format!("{preset}/generations.csv")).lines().count() - 1;
        let budget = in_table + 20;
        let resume = format!("evolve --out {preset} --resume --set evolution.generations={budget}");
        let resumed_from = lab.json(&resume)["resumed_from"].as_u64().unwrap() as usize;
        assert!((1..=in_table).contains(&resumed_from), "{resumed_from} of {in_table}");
        lab.run(&format!("{evolve}={budget} --out whole-{preset}"));
        assert_same(&lab, preset, &format!("whole-{preset}"));
    }
}

#[test]
fn a_run_that_is_cut_off_at_each_of_its_files_in_turn_resumes_to_the_same_folder() {
    let lab = lab_with_run();
    let names = Vec::from_iter(contents(&lab, "whole").into_keys().filter(|name| name != ".lock"));
    assert!(names.len() > 12, "{names:?}");
    for (folder, name) in names.iter().enumerate() {
        let command = format!("{EVOLVE} {SHORT} --out {folder}");
        let draft = lab.path(format!("{folder}/{name}.part"));
        // A folder in the place of a file's draft stops the run when it comes to that file.
        fs::create_dir_all(&draft).unwrap();
        lab.fails(&command, &[name]);
        fs::remove_dir(&draft).unwrap();
        fs::write(&draft, "half a fi").unwrap();
        go_on(&lab, &folder.to_string(), &command);
        assert_same(&lab, &folder.to_string(), "whole");
    }
}

#[test]
fn a_replacement_that_is_cut_off_can_be_repeated() {
    let lab = lab_with_run();
    lab.run(&format!("{EVOLVE} --set evolution.trials=40 --set world.humans=2 --out run"));
    let command = format!("{EVOLVE} {SHORT} --out run --force");
    let draft = lab.path("run/experiment.toml.part");
    fs::create_dir(&draft).unwrap();
    lab.fails(&command, &["experiment.toml"]);
    fs::remove_dir(&draft).unwrap();
    go_on(&lab, "run", &command);
    assert_same(&lab, "run", "whole");
}

#[test]
fn ctrl_c_saves_and_says_how_to_go_on_and_a_second_run_is_kept_out() {
    let lab = lab();
    let endless =
        format!("{EVOLVE} --set evolution.preset=paper --set evolution.generations=1000000");
    let mut command = lab.command(&endless);
    let mut child = command.args(["--out", "été's run"]).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(&mut child, || lab.has("été's run/best.kdl"));
    for flag in ["--resume", "--force"] {
        let [_, said] = finish(lab.command(&endless).args([flag, "--out", "été's run"]), 1);
        assert_says(&said, &["another run is using"]);
    }
    let words = interrupt(child);

    let reached = lab.read("été's run/generations.csv").lines().count() - 1;
    let budget = format!("--set=evolution.generations={}", reached + 5);
    let mut resume = Command::new(&words[0]);
    let [_, said] = finish(resume.args(&words[1..]).arg(&budget).current_dir(&lab.0), 0);
    assert_says(&said, &[&format!("resuming after generation {reached} ")]);
    lab.run(&format!("{endless} {budget} --out whole"));
    assert_same(&lab, "été's run", "whole");
}

#[test]
fn ctrl_c_ends_a_sweep_and_a_study_too() {
    let lab = lab();
    let endless = "--set evolution.generations=1000000 --out";
    let sweep = format!("sweep --vary world.humans=1,2 --set evolution.preset=paper {endless} a");
    let mut child = start(&lab, &sweep);
    wait_until(&mut child, || lab.has("a/runs/1-1/best.kdl"));
    assert_eq!(interrupt(child)[1..], ["sweep", "--out", "a", "--resume"]);

    let mut child = start(&lab, &format!("paper {endless} b"));
    let mut said = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().starts_with("the study is in")));
    lab.fails("paper --out b --resume", &["another run is using `b`"]);
    assert_eq!(interrupt(child)[1..], ["paper", "--out", "b", "--resume"]);
}

/// A limit on the size of files fails a write half way, as a full disk does.
#[test]
fn a_full_disk_is_named_and_damages_nothing() {
    let lab = lab_with_run();
    for blocks in [0, 2, 8, 64] {
        let command = format!("{EVOLVE} {SHORT} --out {blocks}");
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {command}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_btlab")]).current_dir(&lab.0);
        let [_, said] = finish(&mut shell, 1);
        assert_says(&said, &[&format!("cannot use `{blocks}/"), "too large"]);
        go_on(&lab, &blocks.to_string(), &command);
        assert_same(&lab, &blocks.to_string(), "whole");
    }
}

#[test]
fn a_read_only_folder_is_named_and_left_as_it_is() {
    const NOBODY: u32 = 65534;
    let lab = lab_with_run();
    // The checkout may lie where nobody else can look.
    fs::copy(env!("CARGO_BIN_EXE_btlab"), lab.path("btlab")).unwrap();
    let before = contents(&lab, "whole");
    let allow = |mode| {
        let set = |folder| fs::set_permissions(lab.path(folder), PermissionsExt::from_mode(mode));
        set("").and(set("whole")).unwrap();
    };
    allow(0o555);
    let outputs = ["--out whole --resume", "--out whole --force", "--out new"].map(|flags| {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("./btlab evolve {flags}")]).current_dir(&lab.0);
        // Root may write anywhere.
        if fs::metadata(&lab.0).unwrap().uid() == 0 {
            command.uid(NOBODY);
        }
        command.output().unwrap()
    });
    allow(0o755);
    for output in outputs {
        let said = String::from_utf8_lossy(&output.stderr);
        assert_says(&said, &["cannot use `", "ermission denied"]);
        assert_eq!(output.status.code(), Some(1));
    }
    assert_eq!(contents(&lab, "whole"), before);
}

#[test]
fn a_cut_off_checkpoint_is_named_and_the_results_stay() {
    let lab = lab_with_run();
    let whole = lab.read("whole/checkpoint.json");
    for length in [0, 5, whole.len() / 2, whole.len() - 2] {
        lab.write("whole/checkpoint.json", &whole[..length]);
        let before = contents(&lab, "whole");
        let cause = ["checkpoint is damaged", "whole/checkpoint.json"];
        lab.fails("evolve --out whole --resume", &cause);
        assert_eq!(contents(&lab, "whole"), before);
    }
}

#[test]
fn ctrl_c_leaves_a_confirmed_winner_and_the_run_can_still_go_on() {
    let lab = lab();
    let mut child = start(&lab, &format!("{EVOLVE} --set evolution.generations=1000000 --out run"));
    wait_until(&mut child, || lab.has("run/best.kdl"));
    assert_says(&lab.read("run/best.kdl"), &["has not confirmed"]);
    interrupt(child);
    assert_eq!(lab.read("run/best.kdl"), lab.read("run/top/1.kdl"));

    let reached = lab.read("run/generations.csv").lines().count() - 1;
    let budget = format!("--set evolution.generations={}", reached + 2);
    lab.run(&format!("evolve --out run --resume {budget}"));
    lab.run(&format!("{EVOLVE} {budget} --out whole"));
    assert_same(&lab, "run", "whole");
}
