//! Tournaments and elites.

use gp_ops::{Random, elites, tournament};

fn winners(scores: &[f64], size: usize) -> Vec<usize> {
    let mut random = Random::new(1);
    (0..4000).map(|_| tournament(scores, size, &mut random).unwrap()).collect()
}

#[test]
fn the_best_wins_whenever_it_is_drawn() {
    let wins = winners(&[1.0, 4.0, 2.0, 3.0], 2).into_iter().filter(|&winner| winner == 1).count();
    assert!((wins as f64 / 4000.0 - (1.0 - 0.75 * 0.75)).abs() < 0.03);
}

#[test]
fn adding_a_constant_to_every_score_changes_no_selection() {
    let scores = [5.0, 1.0, 3.0, 3.0, 9.0];
    let negative = scores.map(|score| score - 10_000.0);
    assert_eq!(winners(&scores, 4), winners(&negative, 4));
    assert_eq!(elites(&scores, 4), [4, 0, 2, 3]);
    assert_eq!(elites(&negative, 4), [4, 0, 2, 3]);
}

#[test]
fn scores_that_are_not_finite_rank_last() {
    let scores = [f64::NAN, f64::INFINITY, -7.0, f64::NEG_INFINITY, -f64::NAN];
    assert_eq!(elites(&scores, 3), [2]);
    assert!(winners(&scores, 100).iter().all(|&winner| winner == 2));
}

#[test]
fn nothing_is_picked_from_nothing() {
    assert_eq!(tournament(&[], 4, &mut Random::new(1)), None);
}

#[test]
fn lexicase_picks_specialists_and_never_a_tree_that_is_beaten_everywhere_or_broken() {
    let scores = [[9.0, 0.0], [0.0, 9.0], [5.0, 5.0], [4.0, 4.0], [4.5, 4.5], [f64::NAN, 99.0]];
    let (lexicase, mut random) = (gp_ops::Lexicase::new(&scores), Random::new(1));
    let picked =
        std::collections::BTreeSet::from_iter((0..200).filter_map(|_| lexicase.pick(&mut random)));
    assert_eq!(Vec::from_iter(picked), [0, 1]);
    assert_eq!(gp_ops::Lexicase::new(&[[f64::NAN]]).pick(&mut random), None);
}
