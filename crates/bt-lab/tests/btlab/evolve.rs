//! `btlab new`, `evolve` and `eval`, as a user runs them.

use crate::{Lab, assert_says};

const SHORT: &str =
    "--set evolution.generations=6 --set evolution.final_trials=2 --set evolution.report_trials=1";

fn results(lab: &Lab, folder: &str) -> [String; 2] {
    ["best.kdl", "generations.csv"].map(|name| lab.read(&format!("{folder}/{name}")))
}

fn zombies_in_a_trial(summary: &serde_json::Value) -> f64 {
    summary["agent_steps"].as_f64().unwrap() / summary["trials"].as_f64().unwrap() / 900.0
}

#[test]
fn the_default_experiment_teaches_zombies_to_patrol_and_chase() {
    let lab = Lab::new();
    let scoring = "--set evolution.final_trials=10 --set evolution.report_trials=0";
    let summary = lab.json(&format!("evolve --set evolution.trials=400 {scoring}"));
    let (best, start) = (&summary["best"], &summary["start"]);
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!(number(&summary["agent_steps"]) <= 400.0 * 50.0 * 900.0);
    assert!(number(&best["nodes"]) <= 12.0);
    assert!(number(&best["mean"]) > 1200.0 && number(&best["terms"]["chasing"]) > 300.0, "{best}");
    assert!(number(&best["terms"]["standing_still"]) > -900.0, "{best}");
    assert!((number(&start["mean"]) + 2450.0).abs() < 60.0, "{start}");
    assert_eq!(summary, lab.read_json("runs/1/summary.json"));
}

#[test]
fn a_new_project_evolves_as_the_default_does_and_eval_repeats_its_score() {
    let lab = Lab::with_project("zombies");
    lab.run("check zombies/experiment.toml zombies/start.kdl zombies/manual/r1.kdl");
    lab.run("fmt --check zombies/start.kdl zombies/manual/r1.kdl zombies/manual/r2.kdl zombies/manual/r3.kdl");
    lab.fails("new zombies", &["already exists"]);

    let [out, progress] = lab.ends(0, &format!("evolve zombies/experiment.toml --seed 3 {SHORT}"));
    assert_says(&out, &["report.html", "The winner", "start", "r3", "chasing", "best.kdl"]);
    assert_says(&progress, &["100%  generation    6  racing"]);
    let summary = lab.json(&format!("evolve --seed 3 {SHORT}"));
    assert_eq!(results(&lab, "runs/1"), results(&lab, "runs/2"));

    let scores = lab.json("eval runs/1/best.kdl zombies/manual/r2.kdl --trials 2 --seed 3");
    assert_eq!(scores["trees"][0]["mean"], summary["best"]["mean"]);
    assert_eq!(scores["trees"][1]["terms"], summary["references"][1]["terms"]);
    assert_eq!(scores["agent_steps"], 2 * 2 * 50 * 900);
}

#[test]
fn a_run_that_finds_nothing_better_hands_back_the_start_tree_and_says_so() {
    let lab = Lab::new();
    let chase = "guard has_enemy abort=both { move_to target=enemy }";
    let patrol = "move_to target=waypoint radius=0.1";
    lab.write(
        "good.kdl",
        &format!("sequence {{ pick_waypoint; selector {{ {chase}; {patrol} }} }}"),
    );
    let good = "--set evolution.start=good.kdl --set evolution.final_trials=2";
    let budget = "--set evolution.trials=30 --set evolution.report_trials=0";
    let out = lab.run(&format!("evolve --out run {good} {budget}"));
    assert_says(&out, &["found nothing better than the start tree"]);
    assert_eq!(lab.read("run/best.kdl"), lab.read("run/start.kdl"));
    assert_says(&lab.read("run/report.html"), &["\"found_better\":false"]);
}

/// If the hash changes, so has the search or the game, and with it every figure in the docs.
#[test]
fn any_number_of_threads_on_any_machine_gives_the_same_bytes() {
    let lab = Lab::new();
    for threads in [1, 2, 8] {
        let budget = "--set evolution.trials=150 --set evolution.final_trials=2 --set evolution.report_trials=0";
        lab.run(&format!("evolve --out {threads} --threads {threads} {budget}"));
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = results(&lab, &threads.to_string()).concat().bytes().fold(0, step);
        assert_eq!(format!("{hash:016x}"), "e25a67bab092d51b", "{threads} threads");
    }
}

#[test]
fn a_folder_with_a_run_in_it_is_not_reused_unasked() {
    let lab = Lab::new();
    lab.fails("evolve --resume", &["no run to resume"]);
    lab.run(&format!("evolve --out run {SHORT}"));
    lab.fails("evolve --out run", &["already holds a run", "--resume", "--force"]);
    let resume = "evolve --out run --resume --set";
    lab.fails(&format!("{resume} world.humans=3"), &["`world.humans` differs", "it is 6"]);
    lab.fails(&format!("{resume} world.map=small"), &["`world.map` differs"]);
    assert_eq!(lab.json(&format!("evolve --out run --force --seed 2 {SHORT}"))["seed"], 2);
}

#[test]
fn a_map_of_ones_own_is_played_and_copied_into_the_run() {
    let lab = Lab::new();
    lab.write("yard.kdl", "size width=20 height=20; zombies 25; waypoint x=5 y=5");
    let summary = lab.json(&format!("evolve --set world.map=yard.kdl {SHORT}"));
    assert_eq!(zombies_in_a_trial(&summary), 25.0);
    assert_eq!(lab.read("runs/1/world/map/yard.kdl"), lab.read("yard.kdl"));
}

#[test]
fn several_maps_and_a_held_out_one_repeat_from_the_run_folder() {
    let lab = Lab::new();
    lab.write("yard.kdl", "size width=20 height=20; zombies 25; waypoint x=5 y=5");
    let maps = "--set world.map=['small','yard.kdl'] --set world.held_out=large";
    let out = lab.run(&format!("evolve --out a {maps} {SHORT}"));
    assert_says(&out, &["score in small", "score in yard.kdl", "held-out score"]);
    let summary = lab.json("evolve a --out b");
    assert_eq!(results(&lab, "a"), results(&lab, "b"));
    // The two maps have 20 and 25.
    assert!((21.0..24.0).contains(&zombies_in_a_trial(&summary)));
    assert!(summary["best"]["held_out"]["cases"]["large"].is_number());
    lab.fails("evolve --set world.held_out=medium", &["the case `medium` twice"]);
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let lab = Lab::new();
    lab.write("typo.kdl", "selector {\n    mvoe_to target=enemy\n}");
    let obstacle = "obstacle x=0 y=0 width=5 height=5";
    lab.write(
        "full.kdl",
        &format!("zombies 1\nsize width=5 height=5\n{obstacle}\nwaypoint x=1 y=1"),
    );
    lab.write("fast.toml", "[world.zombie]\nwalk_speed = -1");
    lab.fails("evolve --set evolution.start=typo.kdl", &["typo.kdl:2:5", "`move_to`?"]);
    lab.fails("eval typo.kdl", &["typo.kdl:2:5"]);
    lab.fails("evolve --set world.map=full.kdl", &["full.kdl:2:1", "no free space"]);
    lab.fails("evolve fast.toml", &["fast.toml:2:1", "`world.zombie.walk_speed` must be from 0"]);
    lab.fails("evolve --set world.map=meduim", &["`medium`?"]);
    lab.fails("evolve --set world.humnas=3", &["--set world.humnas=3", "`humans`?"]);
    lab.fails("evolve missing.toml", &["cannot read `missing.toml`"]);
    lab.write("idle.kdl", "wait 1");
    lab.fails("eval idle.kdl --trials 1 --set fitness.alive=1e308", &["no finite score"]);
    assert!(!lab.has("runs"));
}
