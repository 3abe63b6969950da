//! `btlab sweep`

use crate::{Lab, assert_says};

const SHORT: &str =
    "--set evolution.generations=3 --set evolution.final_trials=1 --set world.trial_seconds=5";

#[test]
fn every_combination_runs_as_evolve_would_and_a_resume_does_only_what_is_missing() {
    let lab = Lab::new();
    let grid =
        "--vary world.humans=2,5 --vary world.map=small,['small','large'] --repeats 2 --seed 7";
    let json = lab.json(&format!("sweep --out s {grid} {SHORT}"));
    let alone = |seed| {
        let world = "--set world.humans=5 --set world.map=small";
        lab.json(&format!("evolve --seed {seed} {world} {SHORT}"))["best"]["mean"].as_f64().unwrap()
    };
    let (point, [one, other]) = (&json["points"][2], [7, 8].map(alone));
    assert_eq!(point["settings"], serde_json::json!({"world.humans": "5", "world.map": "small"}));
    assert!((point["mean"].as_f64().unwrap() - (one + other) / 2.0).abs() < 1e-6);
    assert!((point["stderr"].as_f64().unwrap() - (one - other).abs() / 2.0).abs() < 1e-6);
    let csv = lab.read("s/sweep.csv");
    assert_eq!(csv.lines().count(), 9);
    assert_says(&csv, &["world.humans,world.map,run,seed", "5,\"['small','large']\",runs"]);
    assert!(lab.has("s/runs/4-2/report.html"));

    lab.fails(&format!("sweep --out s {grid} {SHORT}"), &["already holds a sweep", "--resume"]);
    std::fs::remove_file(lab.path("s/runs/2-1/summary.json")).unwrap();
    lab.notes("sweep --out s --resume --threads 1", &["7 of 8 jobs are done"]);
    assert_eq!(lab.read("s/sweep.csv"), csv);

    let annotated = format!("{csv}my own remark\n");
    lab.write("s/sweep.csv", &annotated);
    lab.fails("sweep --out s --resume", &["`s/sweep.csv` has been changed", "move it away"]);
    assert_eq!(lab.read("s/sweep.csv"), annotated);
}

#[test]
fn values_stay_text_in_the_plot_and_the_table() {
    let lab = Lab::new();
    lab.write("=a&<b>.kdl", "wait 1");
    lab.run(&format!("sweep --out s --vary evolution.start==a&<b>.kdl --repeats 1 {SHORT}"));
    let plot = lab.read("s/sweep.svg");
    let plot = roxmltree::Document::parse(&plot).unwrap();
    assert!(plot.descendants().any(|node| node.text().map(str::trim) == Some("=a&<b>.kdl")));
    assert_says(&lab.read("s/sweep.csv"), &["\n'=a&<b>.kdl,"]);
}

#[test]
fn a_bad_combination_is_refused_before_any_work() {
    let lab = Lab::new();
    lab.fails("sweep --vary world.humans=3,many", &["world.humans=many"]);
    lab.fails("sweep --vary world.humnas=3", &["`humans`?"]);
    lab.fails("sweep --vary world.humans", &["--vary world.humans", "VALUE,VALUE"]);
    lab.fails("sweep --vary evolution.seed=1,2", &["--repeats"]);
    lab.fails("sweep --resume", &["no sweep to resume"]);
    assert!(!lab.has("runs"));
}
