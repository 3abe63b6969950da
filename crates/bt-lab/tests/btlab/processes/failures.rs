//! A game that cannot start, crashes, hangs or answers nonsense.

use std::process::Stdio;
use std::time::Duration;

use super::{LISTED, boat};
use crate::{assert_says, files_in, finish};

#[test]
fn workers_that_are_killed_at_random_change_nothing() {
    let lab = boat(LISTED);
    lab.run("evolve boat --out calm --threads 1");
    let summary = lab.json_in_mood("mortal", "evolve boat --out stormy --threads 2");
    assert!(lab.processes().len() > 10);
    assert_eq!(summary["failed_trials"], 0);
    assert_eq!(lab.results("calm"), lab.results("stormy"));
    assert_says(&lab.read("stormy/game.log"), &["has failed in trial", "SIGKILL"]);
}

#[test]
fn a_tree_that_always_breaks_the_game_ranks_last_and_is_saved_and_the_run_goes_on() {
    let lab = boat("retries = 1\ntimeout_seconds = 60");
    let evolve = |mood: &str, flags: &str| {
        let summary = lab.json_in_mood(
            mood,
            &format!("evolve boat --out {mood} --set evolution.trials=80 {flags}"),
        );
        assert!(!lab.read(&format!("{mood}/best.kdl")).contains("splash"));
        assert!(
            summary["failed_trials"].as_u64() > Some(0)
                && summary["confirmation"]["found_better"] == true
        );
        let report =
            format!("{mood}/failed/{}", files_in(&lab.path(mood).join("failed"))[0].display());
        lab.run(&format!("check {report}"));
        (lab.read(&report), summary["failed_trials"].clone())
    };
    let (report, count) = evolve("crashes", "--threads 1");
    assert_says(
        &report,
        &["splash", "// The seed was ", "(exit status: 9)", "//   | man overboard"],
    );
    for (mood, flags, cause) in [
        ("hangs", "--threads 8 --set world.timeout_seconds=1.5", "longer than 1.5 s"),
        ("babbles", "", "\"{\\\"outcome\\\": glub\" is invalid at column 13"),
        ("refuses", "", "too wet"),
    ] {
        let (report, same_count) = evolve(mood, flags);
        assert_says(&report, &[cause]);
        assert_eq!((lab.results(mood), same_count), (lab.results("crashes"), count.clone()));
    }

    // Such a tree does not block a resume either, which still knows the count.
    let resumed =
        lab.json_in_mood("crashes", "evolve --out crashes --resume --set evolution.trials=120");
    let whole = lab.json_in_mood("crashes", "evolve boat --out whole --set evolution.trials=120");
    assert_eq!(resumed["failed_trials"], whole["failed_trials"]);
    assert_eq!(lab.results("crashes"), lab.results("whole"));
    assert!(lab.survivors().is_empty());
}

#[test]
fn a_game_that_fails_on_the_start_tree_ends_the_run_with_that_trial_and_its_last_output() {
    let lab = boat(LISTED);
    let error = lab.error_in_mood("broken", "evolve boat --threads 1");
    assert_says(
        &error,
        &["error: trial 0 (seed ", "(exit status: 9)", "| man overboard in trial 0", "row"],
    );
    assert!(!error.contains('\u{1b}') && !lab.has("runs/1/failed"));
    assert_eq!(lab.processes().len(), 4);
    assert_says(
        &lab.error_in_mood("misspells", "eval boat/start.kdl"),
        &["unknown measure `stokes`", "`strokes`"],
    );
    assert_says(
        &lab.error_in_mood("miscounts", "eval boat/start.kdl"),
        &["0 records for the 1 agents"],
    );
    assert_says(&lab.error_in_mood("miscovers", "eval boat/start.kdl"), &["coverage", "[2]"]);
    assert_says(&lab.error_in_mood("rewinds", "eval boat/start.kdl"), &["`frame_seconds`"]);
}

#[test]
fn eval_plays_the_seed_of_a_bug_report_again() {
    let lab = boat(LISTED);
    assert_eq!(lab.json_in_mood("jinxed", "eval boat/start.kdl --trial-seed 12")["trials"], 1);
    let error = lab.error_in_mood("jinxed", "eval boat/start.kdl --trial-seed 13");
    assert_says(&error, &["(seed 13", "exit status: 13"]);
}

#[test]
fn an_experiment_that_overlooks_what_the_game_declares_gets_a_warning() {
    let lab = boat(&format!("{LISTED}\nrole = 'rower'"));
    let [_, notes] = finish(&mut lab.in_mood("rust", "eval boat/start.kdl"), 0);
    assert_says(&notes, &["the game has 2 agents of `rower`"]);
    lab.write("boat/nodes.kdl", &format!("{}; action sail", super::game::NODES));
    let [_, notes] = finish(&mut lab.command("eval boat/start.kdl --set world.role=agent"), 0);
    assert_says(&notes, &["the node `sail`"]);
}

#[test]
fn a_game_that_does_not_say_hello_gets_a_time_limit_and_leaves_no_run() {
    let lab = boat(&format!("{LISTED}\nstartup_seconds = 2"));
    for mood in ["absent", "mute"] {
        let error = lab.error_in_mood(mood, "evolve boat");
        assert_says(
            &error,
            &[
                "processes::game::main",
                "within 2 s",
                &format!("| the rower is in the mood `{mood}`"),
            ],
        );
    }
    assert!(!lab.has("runs") && lab.processes().len() == 2 && lab.survivors().is_empty());
}

#[test]
fn a_command_that_is_wrong_gets_advice() {
    let lab = boat(LISTED);
    lab.fails(
        "evolve boat --set world.command=['no-such-game']",
        &["`no-such-game`", "first word"],
    );
    lab.fails("evolve boat --set world.command=['nodes.kdl']", &["\"./nodes.kdl\""]);
    lab.fails(
        "evolve boat --set world.command=['true']",
        &["has ended before its hello", "printed nothing"],
    );
    lab.fails("evolve boat --set world.folder=pond", &["there is no folder", "pond"]);
    let [_, error] =
        finish(lab.command("evolve boat --set").arg("world.command=python game.py"), 1);
    assert_says(&error, &["as a list of words"]);
}

#[test]
fn a_game_of_another_version_is_refused_with_both_versions() {
    let error = boat("").error_in_mood("future", "evolve boat");
    assert_says(&error, &["the game speaks version 7", "btlab speaks version 1"]);
}

#[test]
fn a_game_that_cannot_run_twice_at_once_plays_every_trial_in_one_copy() {
    let lab = boat(LISTED);
    let [summary, notes] = finish(&mut lab.in_mood("single", "evolve boat --threads 3 --json"), 0);
    assert_says(&summary, &["\"failed_trials\": 0"]);
    assert_says(&notes, &["fewer copies", "exit status: 3"]);
    lab.json_in_mood("single", "sweep boat --threads 2 --repeats 2 --vary evolution.trials=30,40");
}

#[test]
fn a_replay_of_20_mb_arrives_whole_and_one_past_the_limit_is_refused() {
    let lab = boat(&format!("{LISTED}\nretries = 0"));
    finish(&mut lab.in_mood("films 20", "eval boat/start.kdl --report page.html"), 0);
    assert!(lab.read("page.html").contains(&("w".repeat(20_000_000) + "!")));
    let error = lab.error_in_mood("films 68", "eval boat/start.kdl --report large.html");
    assert_says(&error, &["more than 64 MiB"]);
}

#[test]
fn no_process_outlives_a_run_that_is_killed_or_has_timed_out() {
    let lab = boat(LISTED);
    let wait_until = |holds: &dyn Fn() -> bool| {
        assert!(
            (0..3000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1)
        );
    };
    let mut run =
        lab.in_mood("parent", "evolve boat --threads 1").stderr(Stdio::null()).spawn().unwrap();
    wait_until(&|| lab.has("boat/hanging"));
    assert_eq!(lab.survivors().len(), 2);
    run.kill().and_then(|()| run.wait()).unwrap();
    wait_until(&|| lab.survivors().is_empty());

    lab.error_in_mood(
        "parent",
        "evolve boat --threads 1 --set world.timeout_seconds=1 --set world.retries=0",
    );
    wait_until(&|| lab.survivors().is_empty());
}
