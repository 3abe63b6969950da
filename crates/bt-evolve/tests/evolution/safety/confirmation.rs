//! A start tree stays the winner unless it is beaten.

use std::collections::HashSet;

use bt_evolve::chromosome::Tree;
use bt_evolve::operators::Random;
use bt_evolve::{Preset, Search, Trial, World};

use super::{PRESETS, evolve, experiment, found_better, game, game_of, luck, seeded_summary};
use crate::common::{ask_all, cast, count, finish, play_one, searched, tree, weights};

const GOOD: &str = "// Mine\nsequence { dig; dig; dig }";

/// Three digs are best, and any other leaf costs a little.
fn merit(tree: &Tree) -> f64 {
    let others = count(tree, "nap") + count(tree, "sing");
    3.0 - count(tree, "dig").abs_diff(3) as f64 - 0.2 * others as f64
}

fn noisy(deviation: f64) -> impl World {
    game(move |tree, _, random| merit(tree) + deviation * luck(tree, random))
}

#[test]
fn from_a_good_start_at_most_one_run_in_twenty_returns_a_worse_tree() {
    for (preset, deviation) in
        PRESETS.into_iter().flat_map(|preset| [(preset, 1.0), (preset, 10.0)])
    {
        let world = noisy(deviation);
        let is_worse = |seed: &u64| {
            let summary = seeded_summary(&world, GOOD, preset, 400, *seed);
            assert!(summary.trials() <= 400);
            let winner = summary.best().tree();
            assert_eq!(found_better(&summary), *winner != tree(GOOD));
            merit(winner) < 3.0 || winner.size() > 4
        };
        let worse = (1..=60).filter(is_worse).count();
        assert!(worse <= 3, "{preset:?} at {deviation}: {worse} of 60");
    }
}

#[test]
fn from_a_poor_start_nearly_every_run_returns_a_better_tree() {
    for preset in PRESETS {
        let world = noisy(0.5);
        let is_better = |seed: &u64| {
            let summary = seeded_summary(&world, "sequence { nap }", preset, 400, *seed);
            merit(summary.best().tree()) > 0.0 && found_better(&summary)
        };
        let better = (1..=20).filter(is_better).count();
        assert!(better >= 18, "{preset:?}: {better} of 20");
    }
}

#[test]
fn a_start_tree_that_stays_comes_back_as_it_was_given() {
    let world = noisy(1.0);
    let summary = evolve(experiment(&world, GOOD, Preset::Explore, 400), &world);
    assert_eq!(summary.best().tree().to_string(), tree(GOOD).to_string());
    assert_eq!((summary.best_generation(), summary.best().mean()), (0, summary.start().mean()));
}

#[test]
fn the_best_of_several_start_trees_is_the_one_to_beat() {
    let world = noisy(1.0);
    let is_worse = |seed: &u64| {
        let mut experiment = experiment(&world, "sequence { dig; dig }", Preset::Explore, 400);
        experiment.add_start(tree(GOOD));
        experiment.evolution_mut().seed = *seed;
        *evolve(experiment, &world).best().tree() != tree(GOOD)
    };
    assert!((1..=20).filter(is_worse).count() <= 1);
}

#[test]
fn in_a_game_that_is_seldom_won_or_seldom_lost_no_tree_wins_by_its_size_alone() {
    for chance in [0.02, 0.05, 0.97] {
        let world = game(move |tree, _, random| {
            let odds = if merit(tree) < 3.0 { chance - 0.02 } else { chance };
            100.0 * f64::from(Random::new(luck(tree, random).to_bits()).chance(odds))
        });
        let is_worse = |seed: &u64| {
            merit(seeded_summary(&world, GOOD, Preset::Explore, 400, *seed).best().tree()) < 3.0
        };
        assert!((1..=20).filter(is_worse).count() <= 1, "{chance}");
    }
}

#[test]
fn a_tree_wins_by_its_size_alone_if_it_is_the_same_tree_or_the_gain_is_large() {
    let world = game(|tree, _, random| count(tree, "dig").min(1) as f64 + 0.1 * random.gaussian());
    let winner = |start, points| {
        let mut experiment = experiment(&world, start, Preset::Explore, 1000);
        experiment.set_fitness(weights(&[("gold", 1.0), ("size", points)]));
        evolve(experiment, &world).best().tree().size()
    };
    let padded = "sequence { nap; nap; nap; dig; nap; nap; nap }";
    assert_eq!([winner("sequence { dig }", -0.001), winner(padded, -0.001)], [1, 8]);
    assert!(winner(padded, -0.1) < 8);
}

#[test]
fn a_modest_lead_is_tested_for_long_enough_to_show_a_rare_large_loss() {
    let world = game(|tree, _, random| {
        let gamble = if luck(tree, random) < -1.645 { -60.0 } else { 1.3 };
        merit(tree) + luck(tree, random) + if count(tree, "sing") > 0 { gamble } else { 0.0 }
    });
    for seed in 1..=5 {
        let summary = seeded_summary(&world, GOOD, Preset::Explore, 3500, seed);
        assert_eq!(count(summary.best().tree(), "sing"), 0);
    }
}

#[test]
fn the_confirmation_has_seeds_of_its_own_and_every_agent_runs_the_tree() {
    let world = game_of(8, false, |tree, _, random| merit(tree) + random.gaussian());
    let (search, trials) = searched(experiment(&world, "nap", Preset::Explore, 400), &world);
    let summary = search.summary().unwrap();
    let (searching, rest) = trials.split_at(search.history().last().unwrap().trials as usize);
    let (confirming, scoring) = rest.split_at(summary.confirmation().unwrap().trials() as usize);
    assert_eq!(searching.len() + confirming.len(), summary.trials() as usize);
    assert_eq!(scoring.len(), search.scoring().unwrap().1);
    assert!(!confirming.is_empty() && summary.trials() <= 400);
    assert!(confirming.iter().all(|trial| cast(trial).trees().len() == 1));
    let seeds = |trials: &[Trial]| HashSet::<u64>::from_iter(trials.iter().map(Trial::seed));
    assert!(seeds(confirming).is_disjoint(&(&seeds(searching) | &seeds(scoring))));
    assert_eq!(HashSet::<_>::from_iter(trials.iter().map(Trial::id)).len(), trials.len());
}

#[test]
fn a_search_that_is_stopped_early_confirms_too() {
    let world = noisy(3.0);
    let leads_and_wins = |seed| {
        let mut experiment = experiment(&world, GOOD, Preset::Explore, 3500);
        experiment.evolution_mut().seed = seed;
        let mut search = Search::new(experiment).unwrap();
        while search.history().len() < 5 {
            play_one(&mut search, &world).unwrap();
        }
        search.stop();
        while search.history().len() < 6 && search.progress() < 1.0 {
            play_one(&mut search, &world).unwrap();
        }
        let leader = search.top().remove(0);
        finish(&mut search, &world);
        assert!(search.summary().unwrap().trials() < 200);
        [leader, search.top().remove(0)].map(|tree| merit(&tree) < 3.0)
    };
    let runs = Vec::from_iter((1..=20).map(leads_and_wins));
    let worse = |place: usize| runs.iter().filter(|run| run[place]).count();
    assert!(worse(0) >= 5 && worse(1) <= 1, "{runs:?}");
}

#[test]
fn a_tree_that_only_wins_among_others_does_not_win() {
    // A singer lives off the diggers, and gets nothing where all sing.
    let sponging = |tree: &Tree, all: &[Tree], _: &mut Random| match count(tree, "sing") {
        0 => merit(tree),
        _ => 10.0 * f64::from(all.iter().any(|other| count(other, "sing") == 0)),
    };
    for claims_determinism in [false, true] {
        let world = game_of(20, claims_determinism, sponging);
        let summary = evolve(experiment(&world, GOOD, Preset::Explore, 60), &world);
        assert_eq!(*summary.best().tree(), tree(GOOD));
    }
}

#[test]
fn a_smaller_tree_that_has_only_played_alike_does_not_win() {
    // One time in 200 the roof falls in, unless the miner sings.
    let world = game(|tree, _, random| {
        let is_buried = random.chance(0.005) && count(tree, "sing") == 0;
        count(tree, "dig").min(1) as f64 * 20.0 + random.gaussian() - 100.0 * f64::from(is_buried)
    });
    for seed in 1..=10 {
        let summary = seeded_summary(&world, "sequence { dig; sing }", Preset::Explore, 400, seed);
        assert_eq!(count(summary.best().tree(), "sing"), 1);
    }
}

#[test]
fn a_start_tree_keeps_its_cell_of_a_map_unless_it_is_beaten() {
    let world = noisy(3.0);
    let has_lost_its_cell = |seed: &u64| {
        let summary = seeded_summary(&world, GOOD, Preset::MapElites, 400, *seed);
        let cell = summary.cells().iter().find(|cell| cell.place() == [1]).unwrap();
        *cell.score().tree() != tree(GOOD)
    };
    assert!((1..=40).filter(has_lost_its_cell).count() <= 2);
}

#[test]
fn a_budget_that_leaves_no_trials_to_confirm_keeps_the_start_tree_and_says_so() {
    let world = noisy(0.1);
    let with_budget = |trials| experiment(&world, "nap", Preset::MapElites, trials);
    let budget = ask_all(&mut Search::new(with_budget(1000)).unwrap()).len() as u64 + 2;
    let summary = evolve(with_budget(budget), &world);
    assert!(!found_better(&summary) && summary.trials() <= budget);
    assert!(summary.warnings().any(|warning| warning.contains("too few trials")));
}

#[test]
fn the_papers_presets_have_no_confirmation() {
    for preset in [Preset::Paper, Preset::Random] {
        let world = noisy(1.0);
        let summary = evolve(experiment(&world, GOOD, preset, 50), &world);
        assert!(summary.confirmation().is_none() && summary.generations() == 50);
    }
}
