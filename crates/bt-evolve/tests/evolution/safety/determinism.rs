//! A world's claim to be deterministic is checked.

use bt_evolve::{Preset, Pruning, Run, Search, Summary, World};

use super::{PRESETS, evolve, experiment, game_of, luck};
use crate::common::{count, evaluated, finish, finish_with_stops, result, searched, stored, tree};

/// Digging earns 10 for sure. Singing is a gamble that earns nothing on average.
fn liar() -> impl World {
    game_of(1, true, |tree, _, random| match count(tree, "sing") {
        0 => 10.0 * count(tree, "dig").min(1) as f64,
        _ => 10.0 * luck(tree, random),
    })
}

fn paying_for(node: &'static str) -> impl World {
    game_of(1, true, move |tree, _, _| count(tree, node).min(3) as f64)
}

fn is_found_out(summary: &Summary) -> bool {
    let is_said = summary.warnings().any(|warning| warning.contains("deterministic"));
    assert_eq!(is_said, !summary.best().is_exact());
    is_said
}

#[test]
fn a_false_claim_is_found_and_the_search_goes_on_as_under_noise() {
    for preset in PRESETS {
        let summary = evolve(experiment(&liar(), "sequence { nap }", preset, 1500), &liar());
        assert!(is_found_out(&summary) && summary.trials() <= 1500, "{preset:?}");
        assert!(summary.best().mean() > 9.9, "{preset:?}: {}", summary.best().tree());
    }
}

#[test]
fn a_false_claim_is_found_after_the_last_generation_too() {
    for preset in [Preset::Explore, Preset::Paper] {
        let mut experiment = experiment(&liar(), "sequence { sing }", preset, 1500);
        experiment.evolution_mut().generations = Some(1);
        let summary = evolve(experiment, &liar());
        assert!(is_found_out(&summary) && summary.start().stderr().unwrap() > 0.5);
    }
}

#[test]
fn a_resume_remembers_that_the_claim_is_false() {
    let experiment = experiment(&liar(), "sequence { nap }", Preset::Explore, 800);
    let (search, _) = searched(experiment.clone(), &liar());
    let resumed = Search::resume(experiment.clone(), stored(&search)).unwrap();
    assert_eq!(resumed.warnings().count(), 1);
    assert_eq!(result(&finish_with_stops(&experiment, &liar())), result(&search));
}

#[test]
fn a_true_claim_gives_exact_scores_and_a_resume_changes_nothing() {
    let (world, start) = (paying_for("dig"), "sequence { nap }");
    let experiment = experiment(&world, start, Preset::Explore, 400);
    let (search, _) = searched(experiment.clone(), &world);
    let summary = search.summary().unwrap();
    assert!(!is_found_out(&summary) && summary.best().stderr() == Some(0.0));
    assert_eq!(result(&finish_with_stops(&experiment, &world)), result(&search));
}

#[test]
fn scores_that_were_remembered_in_another_game_are_not_trusted_after_a_resume() {
    let (before, after, folder) =
        (paying_for("dig"), paying_for("sing"), tempfile::tempdir().unwrap());
    let mut experiment = experiment(&before, "sequence { nap }", Preset::Explore, 10_000);
    experiment.evolution_mut().generations = Some(6);
    finish(&mut Run::start(&folder, experiment.clone()).unwrap(), &before);
    experiment.evolution_mut().generations = Some(40);
    let mut run = Run::resume(&folder, experiment).unwrap();
    finish(&mut run, &after);
    assert!(is_found_out(run.summary().unwrap()));
    assert_eq!(count(run.summary().unwrap().best().tree(), "sing"), 3);
    // The old leader's remembered score would have been the best of this generation.
    assert!(run.search().history()[6].mean < 1.5);
}

#[test]
fn an_evaluation_that_finds_the_claim_false_plays_all_its_trials() {
    let experiment = experiment(&liar(), "dig", Preset::Explore, 400);
    let evaluate = |trees: &[&str]| {
        let evaluation = evaluated(&experiment, trees, &liar());
        let (trials, _) = evaluation.trials_done();
        (trials, evaluation.scores()[0].is_exact(), evaluation.warnings().count())
    };
    assert_eq!(evaluate(&["dig", "nap"]), (4, true, 0));
    assert_eq!(evaluate(&["dig", "sing"]), (200, false, 1));
}

#[test]
fn a_pruning_that_finds_the_claim_false_keeps_what_matters_on_some_seeds() {
    let world = game_of(1, true, |tree, _, random| {
        random.gaussian() + f64::from(random.chance(0.2) && count(tree, "sing") > 0)
    });
    for seed in 1..=5 {
        let mut experiment = experiment(&world, "dig", Preset::Explore, 400);
        experiment.evolution_mut().seed = seed;
        let mut pruning = Pruning::new(experiment, tree("sequence { nap; sing }")).unwrap();
        finish(&mut pruning, &world);
        assert_eq!(*pruning.scores().unwrap()[1].tree(), tree("sing"));
    }
}
