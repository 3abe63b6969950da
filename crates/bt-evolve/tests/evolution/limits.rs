//! Limits on the mean of a measure.

use bt_evolve::fitness::{Bound, Term};
use bt_evolve::{Axis, Evolution, Experiment, Preset, Search, Summary, World};

use crate::common::*;

/// Asks for the most gold within some limits.
fn experiment(world: &impl World, start: &str, limits: &[Term]) -> Experiment {
    let add = |all: bt_evolve::fitness::Fitness, term: &Term| {
        all.with_term(&format!("{} limit", term.measure()), term.clone())
    };
    let fitness = limits.iter().fold(weights(&[("gold", 1.0)]), add);
    let mut experiment = Experiment::new(world.describe(), tree(start), fitness);
    experiment.evolution_mut().trials = Some(1000);
    experiment
}

fn evolved(world: &impl World, start: &str, limits: &[Term]) -> Summary {
    searched(experiment(world, start, limits), world).0.summary().unwrap()
}

fn digs(summary: &Summary) -> usize {
    count(summary.best().tree(), "dig")
}

fn cave_ins(at_most: impl Into<Bound>) -> Term {
    Term::at_most("cave_ins", at_most).unwrap()
}

#[test]
fn the_winner_goes_up_to_a_limit_that_no_weight_could_find() {
    // One noisy agent may have too few trials to show that a risk of 0.3 is within the limit.
    for (agents, is_noisy, least) in [(1, false, 3), (1, true, 2), (12, true, 3)] {
        let summary = evolved(&risky_mine(agents, is_noisy), "sequence { nap }", &[cave_ins(0.38)]);
        assert!(
            (least..=3).contains(&digs(&summary)),
            "{agents} agents: {}",
            summary.best().tree()
        );
    }
}

#[test]
fn a_tree_that_keeps_the_limit_beats_a_start_tree_that_scores_higher() {
    let summary = evolved(
        &risky_mine(1, true),
        &format!("sequence {{ {} }}", "dig; ".repeat(8)),
        &[cave_ins(0.28)],
    );
    assert!(summary.best().mean() < summary.start().mean() && digs(&summary) <= 2);
    assert!(summary.confirmation().unwrap().found_better() && summary.limits()[0].is_kept);
    assert!(!summary.start().limits(None)[0].is_kept);
    assert!(summary.smaller().all(|score| score.limits(None)[0].is_kept));
}

#[test]
fn start_stands_for_the_start_trees_mean_on_the_same_seeds() {
    let limit = Term::at_least("rest", Bound::Start).unwrap();
    let summary = evolved(&risky_mine(1, true), "sequence { nap; nap; nap }", &[limit]);
    let check = &summary.limits()[0];
    assert_eq!((digs(&summary), check.bound, check.mean, check.is_sure), (5, 3.0, 3.0, true));
    assert!(summary.best().limits(None).is_empty());
}

#[test]
fn the_start_tree_stays_where_every_gain_breaks_its_own_level() {
    let summary = evolved(&risky_mine(1, true), "sequence { dig; dig }", &[cave_ins(Bound::Start)]);
    assert_eq!(digs(&summary), 2);
}

#[test]
fn a_limit_of_zero_and_a_limit_on_size_can_be_kept() {
    let world = risky_mine(1, true);
    let none = evolved(&world, "sequence { dig; dig }", &[cave_ins(0.0)]);
    assert!(digs(&none) == 0 && none.limits()[0].is_sure);
    let small = evolved(&world, "sequence { nap }", &[Term::at_most("size", 5.0).unwrap()]);
    assert_eq!((digs(&small), small.best().tree().size()), (4, 5));
}

#[test]
fn limits_that_exclude_each_other_are_named_and_a_harmless_one_is_not() {
    let at_least = |measure, bound| Term::at_least(measure, bound).unwrap();
    let limits = [at_least("gold", 4.5), cave_ins(0.25), Term::at_most("rest", 9.0).unwrap()];
    for seed in 0..6 {
        let (world, trials) = (risky_mine(1, seed > 0), 500 + 400 * seed);
        let mut experiment = experiment(&world, "sequence { nap }", &limits);
        (experiment.evolution_mut().seed, experiment.evolution_mut().trials) = (seed, Some(trials));
        let summary = searched(experiment, &world).0.summary().unwrap();
        assert_eq!(
            summary.conflicts(),
            [["gold limit", "cave_ins limit"].map(str::to_owned)],
            "seed {seed}"
        );
    }
    let hopeless = evolved(&risky_mine(1, true), "sequence { nap }", &[at_least("gold", 20.0)]);
    assert_eq!(
        (hopeless.never_kept(), digs(&hopeless).min(8)),
        (&["gold limit".to_owned()][..], 8)
    );
}

#[test]
fn a_target_is_not_reached_by_a_tree_that_breaks_a_limit() {
    let world = risky_mine(1, false);
    let mut experiment =
        experiment(&world, "sequence { dig; dig; dig; dig; dig }", &[cave_ins(0.2)]);
    experiment.evolution_mut().target = Some(4.0);
    let summary = searched(experiment, &world).0.summary().unwrap();
    assert_eq!((summary.reached_target(), digs(&summary)), (false, 2));
}

#[test]
fn a_map_has_a_winner_within_the_limit_and_presets_of_single_plays_refuse_one() {
    let world = risky_mine(1, false);
    let mut experiment =
        experiment(&world, "sequence { dig; dig; dig }", &[cave_ins(Bound::Start)]);
    *experiment.evolution_mut() = Evolution::new(Preset::MapElites);
    experiment.evolution_mut().trials = Some(600);
    experiment.evolution_mut().axes = vec![Axis::new("rest", [0.0, 4.0], 2)];
    let summary = searched(experiment.clone(), &world).0.summary().unwrap();
    assert!(
        summary.cells().len() == 2
            && summary.cells().iter().all(|cell| count(cell.score().tree(), "dig") == 3)
    );
    *experiment.evolution_mut() = Evolution::new(Preset::Paper);
    assert_mentions(
        Search::new(experiment).unwrap_err(),
        &["`fitness.cave_ins limit` is a limit", "`explore`"],
    );
}

#[test]
fn a_search_with_limits_goes_the_same_way_across_checkpoints() {
    for (agents, is_noisy) in [(1, false), (1, true), (12, true)] {
        let world = risky_mine(agents, is_noisy);
        let mut experiment = experiment(
            &world,
            "sequence { dig; dig; nap }",
            &[cave_ins(0.5), Term::at_least("rest", Bound::Start).unwrap()],
        );
        experiment.evolution_mut().trials = Some(400);
        assert_eq!(
            result(&finish_with_stops(&experiment, &world)),
            result(&searched(experiment, &world).0)
        );
    }
}
