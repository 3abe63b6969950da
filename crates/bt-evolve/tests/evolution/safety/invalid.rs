//! Scores that are NaN or infinite.

use std::sync::Mutex;

use bt_evolve::operators::Random;
use bt_evolve::{AskTell, Preset, Search, World};

use super::{PRESETS, evolve, experiment, game, seeded_summary};
use crate::common::{count, evaluated, next_trial};

/// Digging earns 10. Singing earns 11, but is invalid with some chance.
fn gamble(chance: f64, invalid: f64) -> impl World {
    game(move |tree, _, random| match (count(tree, "sing"), count(tree, "dig")) {
        (0, digs) => 10.0 * digs.min(1) as f64,
        _ if random.chance(chance) => invalid,
        _ => 11.0,
    })
}

#[test]
fn a_tree_gains_nothing_from_its_invalid_scores() {
    for invalid in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let scores = |chance| {
            let world = gamble(chance, invalid);
            let experiment = experiment(&world, "dig", Preset::Explore, 400);
            evaluated(&experiment, &["dig", "sing"], &world).scores().to_vec()
        };
        // The finite scores are 9.99 and 10.99, so an invalid one counts as 8.99.
        let rare = &scores(0.015)[1];
        assert!((1..=3).contains(&rare.invalid()), "{}", rare.invalid());
        assert!((rare.mean() - (10.99 - 0.02 * rare.invalid() as f64)).abs() < 1e-9);
        assert!([0.1, 0.5].into_iter().all(|chance| scores(chance)[1].mean().is_nan()));
    }
}

#[test]
fn a_tree_that_hides_its_losses_behind_nan_never_wins() {
    let world = game(|tree, _, random| match (random.chance(0.15), count(tree, "sing")) {
        (true, 0) => -100.0,
        (true, _) => f64::NAN,
        (false, _) => count(tree, "dig").min(1) as f64 + random.gaussian(),
    });
    for seed in 1..=10 {
        let summary = seeded_summary(&world, "dig", Preset::Explore, 600, seed);
        assert_eq!(count(summary.best().tree(), "sing"), 0);
    }
}

#[test]
fn a_tree_that_is_often_invalid_never_wins() {
    for (preset, seed) in
        PRESETS.into_iter().flat_map(|preset| (1..=5).map(move |seed| (preset, seed)))
    {
        let world = gamble(0.4, f64::NAN);
        let summary = seeded_summary(&world, "sequence { dig }", preset, 600, seed);
        assert_eq!(count(summary.best().tree(), "sing"), 0, "{preset:?} {seed}");
    }
}

#[test]
fn a_rare_invalid_score_neither_ends_a_search_nor_spoils_it() {
    for (preset, is_by_seed) in
        PRESETS.into_iter().flat_map(|preset| [(preset, true), (preset, false)])
    {
        let dice = Mutex::new(Random::new(7));
        let world = game(|tree, _, random| {
            let is_invalid =
                if is_by_seed { random.chance(0.05) } else { dice.lock().unwrap().chance(0.02) };
            if is_invalid {
                f64::NAN
            } else {
                100.0 + count(tree, "dig").min(3) as f64 + 0.3 * random.gaussian()
            }
        });
        let summary = evolve(experiment(&world, "sequence { nap }", preset, 3500), &world);
        let best = summary.best();
        assert!(best.mean() > 102.3, "{preset:?} {is_by_seed}: {}", best.tree());
        assert!(summary.trials() <= 3500 && summary.best().invalid() > 0);
        assert!(summary.warnings().any(|warning| warning.contains("NaN")));
    }
}

#[test]
fn a_game_whose_scores_are_all_invalid_is_an_error_that_names_the_measure_and_a_seed() {
    let world = game(|_, _, _| f64::NAN);
    let mut search = Search::new(experiment(&world, "dig", Preset::Explore, 3500)).unwrap();
    let mut seeds = Vec::new();
    let error = loop {
        let trial = next_trial(&mut search);
        seeds.push(trial.seed());
        if let Err(error) = search.tell(trial.id(), world.play(&trial)) {
            break error.to_string();
        }
    };
    assert!((30..60).contains(&seeds.len()), "{}", seeds.len());
    let is_named = |seed| error.ends_with(&format!("`gold` is not finite with the seed {seed}"));
    assert!(seeds.into_iter().any(is_named), "{error}");
}
