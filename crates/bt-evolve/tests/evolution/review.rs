//! What a report says.

use bt_evolve::fitness::Fitness;
use bt_evolve::operators::Random;
use bt_evolve::{Ask, AskTell, Experiment, Failure, Outcome, Review, Run, World};
use serde_json::{Value, json};

use crate::common::*;

/// Each `dig` gives 3 gold, unless it is under `invert`. A `sing` gives a song. Node `n` is entered `n` times.
fn pit() -> impl World {
    let nodes = "action dig; action sing; action nap; mapped { sequence; dig; sing; nap }";
    world(mining(5, nodes, &["gold", "songs", "alive", "cave_ins"]), |trial| {
        let (cast, luck) = (cast(trial), Random::new(trial.seed()).gaussian());
        let record = |tree| {
            let digs = count(tree, "dig").min(2).saturating_sub(count(tree, "invert"));
            [3.0 * digs as f64 + 0.1 * luck, count(tree, "sing").min(1) as f64, 1.0, 0.0]
        };
        let entries =
            cast.trees().iter().map(|tree| Vec::from_iter((0..tree.size() as u64).map(|n| 5 * n)));
        let outcome = Outcome::new(5).with_records("miner", cast.agents().map(record));
        Ok(outcome.with_coverage("miner", entries.collect()))
    })
}

fn review(fitness: Fitness, trees: &[&str]) -> Review {
    let experiment =
        Experiment::new(pit().describe(), tree("sequence { nap; sing; dig }"), fitness);
    let evaluation = evaluated(&experiment, trees, &pit());
    Review::new(&experiment, trees.iter().copied().zip(evaluation.scores())).unwrap()
}

fn report(mut review: Review) -> Value {
    finish(&mut review, &pit());
    json!(review.report().unwrap())
}

fn column(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned()).collect()
}

#[test]
fn each_node_has_its_runs_its_changes_and_its_ablation_without_the_size_terms() {
    let fitness = weights(&[("gold", 10.0), ("size", -1.0)]);
    let report = report(review(fitness, &["sequence { nap; dig; invert { dig } }"]));
    let drawing = &report["trees"][0]["drawing"];
    let losses = column(&drawing["nodes"], "/worth/mean");
    let losses = losses.as_array().unwrap().iter().map(|loss| loss.as_f64().unwrap().round());
    assert_eq!(Vec::from_iter(losses), [30.0, 0.0, 30.0, -30.0, 0.0]);
    assert_eq!(column(&drawing["nodes"], "/entries"), json!([0.0, 1.0, 2.0, 3.0, 4.0]));
    assert_eq!(column(&drawing["nodes"], "/marks/0"), json!([null, null, null, "added", "added"]));
    assert_eq!(drawing["origin"], json!({ "name": "start", "removed": ["sing"] }));
}

#[test]
fn terms_that_cannot_steer_get_a_warning() {
    let warnings = |gold| {
        let terms =
            [("gold", gold), ("songs", 5.0), ("alive", 1e6), ("cave_ins", -9.0), ("size", 0.0)];
        column(&report(review(weights(&terms), &["dig", "sing"]))["terms"], "/warning")
    };
    assert_eq!(warnings(2.0), json!([null, null, "never_varies", "never_fires", null]));
    assert_eq!(warnings(20.0)[0], "drowns");
}

#[test]
fn a_run_has_its_results_before_the_review_and_can_do_without_one() {
    let [folder, bare] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (experiment, mine) = load(&[]);
    let mut run = Run::start(&folder, experiment).unwrap();
    while run.review().is_none() {
        play_one(&mut run, &mine).unwrap();
    }
    assert!(folder.path().join("summary.json").exists() && run.report().is_none());

    let mut run = Run::start(&bare, load(&["evolution.report_trials=0"]).0).unwrap();
    finish(&mut run, &mine);
    assert!(run.review().unwrap().trials_done() == (0, 0) && Run::report_file(&bare).exists());
}

#[test]
fn a_trial_that_fails_is_asked_for_again() {
    let mut review = review(weights(&[("gold", 1.0)]), &["dig"]);
    let trials = ask_all(&mut review);
    assert!(review.tell(trials[0].id(), Err(Failure::new("flooded"))).is_err());
    trials[1..].iter().for_each(|trial| review.tell(trial.id(), pit().play(trial)).unwrap());
    assert!(review.report().is_none());
    assert_eq!(review.ask(), Ask::Trial(trials[0].clone()));
    review.tell(trials[0].id(), pit().play(&trials[0])).unwrap();
    assert!(review.report().is_some());
}

#[test]
fn the_trees_beside_the_winner_each_behave_in_a_way_of_their_own() {
    let fitness = weights(&[("gold", 10.0), ("songs", 2.0), ("size", -1.0)]);
    let (search, _) = searched(Experiment::new(pit().describe(), tree("nap"), fitness), &pit());
    let report = report(Review::of_search(&search).unwrap());
    let shown = report["trees"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["kind"] != "start" && entry["kind"] != "smaller");
    let mut ways = Vec::from_iter(shown.map(|entry| {
        let tree = tree(entry["drawing"]["text"].as_str().unwrap());
        (count(&tree, "dig").min(2), count(&tree, "sing").min(1))
    }));
    let all = ways.len();
    ways.sort_unstable();
    ways.dedup();
    assert!(all > 1 && ways.len() == all, "{ways:?} of {all}");
}
