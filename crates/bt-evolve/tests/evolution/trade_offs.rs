//! The Pareto front of two or three measures.

use bt_evolve::fitness::Term;
use bt_evolve::{Evolution, Experiment, Objectives, Preset, Run, Summary, Want, World};

use crate::common::*;

fn experiment(world: &impl World, objectives: &[(&str, Want)]) -> Experiment {
    let mut experiment =
        Experiment::new(world.describe(), tree("sequence { nap }"), weights(&[("gold", 1.0)]));
    *experiment.evolution_mut() = Evolution::new(Preset::Pareto);
    experiment.evolution_mut().objectives = Objectives::new(objectives.iter().copied());
    experiment
}

/// The digs and the rest of each tree of the front.
fn front(summary: &Summary) -> Vec<[usize; 2]> {
    let point = |score: &bt_evolve::Score| {
        [count(score.tree(), "dig").min(8), score.measure("rest").unwrap() as usize]
    };
    summary.front().iter().map(|one| point(one.score())).collect()
}

const GOLD_OR_REST: [(&str, Want); 2] = [("gold", Want::More), ("rest", Want::More)];

#[test]
fn a_straight_front_is_filled_between_its_ends() {
    for (agents, is_noisy) in [(1, false), (1, true), (12, true)] {
        let world = risky_mine(agents, is_noisy);
        let summary = searched(experiment(&world, &GOLD_OR_REST), &world).0.summary().unwrap();
        let front = front(&summary);
        assert!(front.len() >= 7 && front.iter().all(|[digs, rest]| digs + rest == 8), "{front:?}");
        assert!(front.is_sorted_by(|a, b| a[0] < b[0]), "{front:?}");
        assert!(
            summary.trials() <= 3500
                && count(summary.best().tree(), "dig").min(8) == front[front.len() - 1][0]
        );
    }
}

#[test]
fn every_tree_of_a_front_keeps_the_limits_and_is_saved_and_reported() {
    let (world, folder) = (risky_mine(1, false), tempfile::tempdir().unwrap());
    let mut experiment =
        experiment(&world, &[("gold", Want::More), ("rest", Want::More), ("size", Want::Less)]);
    experiment
        .set_fitness(weights(&[]).with_term("cave_ins", Term::at_most("cave_ins", 0.2).unwrap()));
    experiment.evolution_mut().trials = Some(800);
    let mut run = Run::start(folder.path(), experiment).unwrap();
    finish(&mut run, &world);
    let summary = run.summary().unwrap();
    assert!(
        summary.front().len() >= 5 && front(summary).iter().all(|[digs, _]| *digs <= 2),
        "{:?}",
        front(summary)
    );
    let report = serde_json::to_value(run.report()).unwrap();
    for (index, point) in summary.front().iter().enumerate() {
        let saved = std::fs::read_to_string(folder.path().join(point.file())).unwrap();
        assert_eq!((&tree(&saved), point.values().len()), (point.score().tree(), 3));
        assert_eq!(report["front"]["trees"][index]["name"], point.file());
    }
}

#[test]
fn a_search_for_a_front_goes_the_same_way_across_checkpoints() {
    for (agents, is_noisy) in [(1, false), (1, true), (12, true)] {
        let world = risky_mine(agents, is_noisy);
        let mut experiment = experiment(&world, &GOLD_OR_REST);
        experiment.evolution_mut().trials = Some(500);
        let [stopped, straight] =
            [finish_with_stops(&experiment, &world), searched(experiment, &world).0];
        assert_eq!(result(&stopped), result(&straight));
        assert_eq!(front(&stopped.summary().unwrap()), front(&straight.summary().unwrap()));
    }
}
