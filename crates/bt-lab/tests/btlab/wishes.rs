//! Limits, fronts and choices on the command line.

use crate::{Lab, assert_says};

const SHORT: &str = "--set evolution.trials=200 --set evolution.final_trials=4 --set evolution.report_trials=0 \
    --set world.map=small --set world.trial_seconds=30";

#[test]
fn a_run_says_which_limits_the_winner_keeps_and_eval_adds_the_start_tree_that_they_refer_to() {
    let lab = Lab::with_project(".");
    let limits = "--set fitness.distance.at_least=start --set fitness.kills.at_least=50";
    let text = lab.run(&format!("evolve --out run {SHORT} {limits}"));
    let verdicts = [
        "The winner keeps `distance` at least the start tree's",
        "does NOT keep `kills` at least 50",
    ];
    assert_says(&text, &verdicts);
    assert_says(&text, &["BROKEN", "No tree was found that surely keeps the limit on `kills`"]);
    let scores = lab.json("eval manual/r3.kdl --experiment run");
    let [own, start] = [0, 1].map(|index| &scores["trees"][index]);
    assert_eq!(own["limits"][0]["bound"], start["measures"]["distance"]);
    assert_eq!(own["limits"][0]["is_kept"], true);
}

#[test]
fn a_front_is_listed_with_its_files_and_the_run_can_be_extended() {
    let lab = Lab::with_project(".");
    let objectives =
        "--set evolution.objectives.distance=more --set evolution.objectives.damage=less";
    let text =
        lab.run(&format!("evolve --out run {SHORT} --set evolution.preset=pareto {objectives}"));
    assert_says(&text, &["The Pareto front", "front/2.kdl"]);
    let summary = lab.json("evolve --out run --resume --set evolution.trials=300");
    let points = summary["front"].as_array().unwrap().len();
    assert!(
        lab.has(&format!("run/front/{points}.kdl"))
            && !lab.has(&format!("run/front/{}.kdl", points + 1))
    );
}

#[test]
fn the_frozen_choices_give_a_table_that_an_experiment_takes() {
    let lab = Lab::with_project(".");
    lab.fails("choices", &["choices.json"]);
    lab.write("choices.json", include_str!("../data/v1/choices.json"));
    let table = lab.run("choices");
    assert_says(
        &table,
        &["# From 12 choices.", "# More `distance` is better.", "[fitness]\ndistance = "],
    );
    lab.write("experiment.toml", &format!("{table}kills = {{ at_most = 1 }}\n"));
    assert_says(&lab.run("choices"), &["[fitness]\nkills = { at_most = 1 }\ndistance = "]);
    assert_says(&lab.run("eval --trials 1"), &["  distance"]);
}
