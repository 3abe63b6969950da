//! The commands work with a game that behaves, and start it only if they need trials.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{LISTED, boat};
use crate::{Lab, assert_says};

#[test]
fn evolve_keeps_a_copy_of_the_game_for_each_thread_and_their_number_changes_nothing() {
    let lab = boat("");
    lab.notes(
        "evolve boat --threads 1 --out one",
        &["starting the game with `", "processes::game::main"],
    );
    assert_eq!(lab.processes().len(), 1);
    let summary = lab.json("evolve boat --threads 3 --out three");
    assert!((3..=4).contains(&lab.processes().len()) && lab.survivors().is_empty());
    assert_eq!(lab.results("one"), lab.results("three"));
    assert_eq!(summary["failed_trials"], 0);
    assert!(
        summary["best"]["mean"].as_f64()
            > summary["start"]["mean"].as_f64().map(|start| start + 0.5)
    );
    assert_says(&lab.read("three/game.log"), &["[1] the rower is in the mood", "[2] the rower"]);
}

#[test]
fn two_runs_work_side_by_side() {
    let lab = boat(LISTED);
    std::thread::scope(|scope| {
        ["a", "b"]
            .map(|out| {
                scope.spawn({
                    let lab = &lab;
                    move || lab.run(&format!("evolve boat --out {out}"))
                })
            })
            .map(|run| run.join().unwrap())
    });
    assert_eq!(lab.results("a"), lab.results("b"));
}

#[test]
fn a_rust_game_declares_its_role_and_sends_traces_and_its_measures_go_by_name() {
    let lab = boat("");
    let declared = lab.json_in_mood("rust", "evolve boat --out declared");
    assert_says(&lab.read("declared/experiment.toml"), &["role = \"rower\"", "agents = 2"]);
    assert_says(&lab.read("declared/checkpoint.json"), &["\"level\":\"scores\""]);
    let listed =
        lab.json_in_mood("rust", "eval declared/best.kdl --set world.measures=['strokes','fish']");
    assert_eq!(listed["trees"][0]["measures"], declared["best"]["measures"]);

    let error =
        lab.error_in_mood("rust", "eval declared/best.kdl --set world.measures=['strokes','fsh']");
    assert_says(&error, &["`fsh`, which the game lacks", "did you mean `fish`"]);
    assert_says(
        &boat(LISTED).error_in_mood("rust", "evolve boat"),
        &["no role `agent`", "`rower`"],
    );
}

#[test]
fn a_project_can_be_moved_with_its_runs_and_resumed_with_other_time_limits() {
    let lab = boat("");
    lab.ends_in("boat", 0, "evolve --set evolution.trials=80");
    lab.run("evolve boat --out whole");
    fs::rename(lab.path("boat"), lab.path("raft")).unwrap();
    lab.run("evolve --out raft/runs/1 --resume --set evolution.trials=150 --set world.timeout_seconds=99");
    assert_eq!(lab.results("raft/runs/1"), lab.results("whole"));
}

#[test]
fn eval_simplify_and_sweep_play_the_game() {
    let lab = boat("game = { current = 0 }");
    lab.write("boat/long.kdl", "sequence { row; nap; row }");
    let means = lab.json("eval boat/start.kdl boat/long.kdl")["trees"].clone();
    let gain = means[1]["mean"].as_f64().unwrap() - means[0]["mean"].as_f64().unwrap();
    assert!((gain - 0.8).abs() < 1e-9, "{means}");
    assert_eq!(lab.json("simplify boat/long.kdl")["nodes"], 3);

    fs::create_dir(lab.path("empty")).unwrap();
    for out in ["runs/new", "empty"] {
        lab.run(&format!("sweep boat --out {out} --vary world.game.current=0,100 --repeats 1 --set evolution.trials=40"));
        let start = |run: &str| {
            lab.read_json(&format!("{out}/runs/{run}/summary.json"))["start"]["mean"]
                .as_f64()
                .unwrap()
        };
        assert!((start("2-1") - start("1-1") - 100.0).abs() < 1e-9);
        assert!(lab.has(&format!("{out}/runs/2-1/game.log")));
    }
    assert!(lab.survivors().is_empty());
}

#[test]
fn commands_that_only_read_or_check_never_start_the_game() {
    let (declared, listed) = (boat(""), boat(LISTED));
    declared.run("evolve boat --threads 1 --set evolution.trials=40");
    for command in [
        "report runs/1",
        "check runs/1 runs/1/best.kdl",
        "compile runs/1/best.kdl",
        "simplify --exact runs/1/best.kdl",
    ] {
        declared.run(command);
    }
    declared.notes("check boat", &["`check` starts no game"]);
    declared.fails("check boat/start.kdl", &["does not list the game's nodes", "run folder"]);
    assert_eq!(declared.processes().len(), 1);

    assert_says(&listed.run("check boat boat/start.kdl"), &["a valid experiment", "2 nodes"]);
    boat("nodes = 'nodes.kdl'").run("check boat/start.kdl");
    assert!(listed.processes().is_empty());
}

#[test]
fn without_a_command_the_commands_that_need_trials_say_so() {
    let lab = Lab::new();
    lab.copy("../../examples/cpp", "robots");
    lab.run("check robots robots/start.kdl");
    lab.notes("simplify robots/start.kdl", &["no `world.command`", "only exact"]);
    for command in [
        "evolve robots",
        "eval robots/start.kdl",
        "doctor robots",
        "sweep robots --vary evolution.plays=1,2",
    ] {
        lab.fails(command, &["has no `world.command`"]);
    }
    assert!(!lab.has("runs"));
}

#[test]
fn a_command_in_a_folder_that_everybody_shares_runs_only_if_its_experiment_is_named() {
    let lab = boat(LISTED);
    fs::set_permissions(lab.path("boat"), fs::Permissions::from_mode(0o1777)).unwrap();
    lab.fails("eval boat/start.kdl", &["anybody could have put it"]);
    assert!(lab.processes().is_empty());
    lab.run("eval boat/start.kdl --experiment boat");
}

#[test]
fn each_new_game_has_a_valid_experiment_that_names_its_program() {
    for (language, source) in [("python", "game.py"), ("rust", "Cargo.toml"), ("cpp", "Makefile")] {
        let lab = Lab::new();
        assert_says(&lab.run(&format!("new sea --game {language}")), &[source, "doctor"]);
        // Only the running game knows the nodes that the one in Rust declares.
        lab.run(if language == "rust" { "check sea" } else { "check --strict sea sea/start.kdl" });
        assert!(
            !(lab.read("sea/experiment.toml") + &lab.read(&format!("sea/{source}")))
                .contains("@BTLAB@")
        );
    }
    Lab::new().fails("new sea --game rust --btlab .", &["is no checkout of btlab"]);
}

#[test]
fn a_new_game_in_cpp_takes_the_library_of_a_download_and_needs_no_cargo() {
    let lab = Lab::new();
    lab.write("download/include/btlab.h", "");
    lab.run("new sea --game cpp --btlab download");
    let makefile = lab.read("sea/Makefile");
    assert_says(&makefile, &["/download\n", "-I\"$(BTLAB)/include\"", "cp \"$(BTLAB)/lib/$@\" ."]);
    assert!(!makefile.contains("cargo"));
    lab.fails("new other --game rust --btlab download", &["is no checkout of btlab"]);
}
