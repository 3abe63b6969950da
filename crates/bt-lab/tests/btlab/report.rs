//! The report's files. The page itself is tested in `browser/`.

use crate::{Lab, assert_says};

const SHORT: &str =
    "--set evolution.generations=4 --set evolution.final_trials=2 --set world.trial_seconds=10";

#[test]
fn a_runs_page_is_rebuilt_from_its_folder_alone() {
    let lab = Lab::new();
    lab.run(&format!("evolve --out run {SHORT}"));
    let (page, data) = (lab.read("run/report.html"), lab.read("run/report.json"));

    lab.write("copy/report.json", &data);
    lab.run("report copy");
    assert!(lab.read("copy/report.html") == page);

    lab.write("copy/report.json", &data[..data.len() / 2]);
    lab.fails("report copy", &["the report is damaged", "report.json:1:"]);
    lab.write("copy/report.json", &data.replacen("\"version\":1", "\"version\":2", 1));
    lab.fails("report copy", &["version 2", "upgrade"]);
    lab.fails("report nowhere", &["holds no run"]);
    std::fs::remove_file(lab.path("run/report.json")).unwrap();
    lab.fails("report run", &["is not over", "--resume"]);
    lab.run("evolve --out run --resume");
    assert!(lab.read("run/report.html") == page);
}

#[test]
fn eval_replaces_its_own_page_and_no_other_file() {
    let lab = Lab::with_project("z");
    lab.fails("eval z/start.kdl --report z/human.kdl", &["is not a report"]);
    for _ in 0..2 {
        let out = lab.run(&format!("eval z/manual/r3.kdl --report r3.html --measures {SHORT}"));
        assert_says(&out, &["near_misses", "r3.html"]);
    }
    assert_says(&lab.read("r3.html"), &["z/manual/r3.kdl", "\"worth\""]);
}

#[test]
fn a_humans_tree_is_checked_and_scored_as_one() {
    let lab = Lab::with_project("z");
    lab.write("wary.kdl", "selector { guard sees_zombie abort=both { flee sprint=#true }; roam }");
    lab.run("check wary.kdl z/human.kdl");
    let eval =
        "eval wary.kdl z/human.kdl --role human --trials 3 --set evolution.start=z/manual/r3.kdl";
    lab.fails(eval, &["roles.human.mode"]);
    let scores = lab.json(&format!("{eval} --set roles.human.mode=fixed"));
    let deaths = |tree: usize| scores["trees"][tree]["measures"]["deaths"].as_f64().unwrap();
    assert!(deaths(0) < deaths(1), "{scores}");
}

#[test]
fn each_role_goes_on_from_its_own_winners_and_settings_for_one_that_is_off_are_refused() {
    let lab = Lab::new();
    let both = format!("--set roles.human.mode=evolve --set evolution.era_trials=2 {SHORT}");
    lab.run(&format!("evolve --out a {both}"));
    lab.run(&format!("evolve --out b --set evolution.start=a --set roles.human.start=a {both}"));
    assert_eq!(lab.read("b/roles/human/start.kdl"), lab.read("a/roles/human/best.kdl"));
    lab.fails("evolve --set roles.human.start=a", &["--set roles.human.start", "no effect"]);
    lab.run(&format!("evolve --out a --force {SHORT}"));
    assert!(!lab.has("a/hall/0.kdl") && !lab.has("a/roles/human/best.kdl"));
}
