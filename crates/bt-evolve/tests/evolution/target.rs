//! `evolution.target` ends a search once the best tree is known to reach it.

use bt_evolve::{Experiment, Search};

use crate::common::*;

/// The best tree of the mine scores 26, and the next best 17.
fn search(settings: &[&str], target: f64) -> Search {
    let target = format!("evolution.target={target}");
    let (experiment, mine) = load(&[settings, &[&target, "evolution.trials=3000"]].concat());
    searched(experiment, &mine).0
}

#[test]
fn a_target_within_reach_ends_any_preset_early_with_a_winner_that_has_it() {
    let map =
        ["evolution.preset=map-elites", "evolution.axes=[{measure='size', range=[0, 9], cells=3}]"];
    for settings in
        [&["world.agents=1"][..], &["world.agents=8"], &["world.noise=0"], &[PAPER], &map]
    {
        let search = search(settings, 20.0);
        let summary = search.summary().unwrap();
        assert!(summary.reached_target() && summary.trials() < 2000, "{settings:?}");
        assert!(count(summary.best().tree(), "dig") >= 3, "{settings:?}");
    }
}

#[test]
fn one_unlucky_batch_does_not_keep_a_tree_from_its_target() {
    for seed in 1..=12 {
        let seed = format!("evolution.seed={seed}");
        assert!(search(&["world.agents=1", &seed], 24.0).has_reached_target(), "{seed}");
    }
}

#[test]
fn a_lucky_score_does_not_reach_a_target() {
    for preset in ["evolution.preset=explore", PAPER] {
        let search = search(&[preset, "world.agents=1"], 27.0);
        assert!(search.history().iter().any(|row| row.best > 27.0));
        assert!(!search.has_reached_target() && search.summary().unwrap().trials() > 2500);
    }
}

#[test]
fn a_start_tree_that_has_the_target_needs_one_generation_and_a_higher_target_extends_the_run() {
    let short = search(&[], -100.0);
    assert!(short.has_reached_target() && short.history().len() == 1);
    let (experiment, mine) = load(&["evolution.target=20", "evolution.trials=3000"]);
    let mut longer = Search::resume(experiment, stored(&short)).unwrap();
    finish(&mut longer, &mine);
    assert!(longer.has_reached_target() && count(&longer.top()[0], "dig") >= 3);
}

#[test]
fn a_resume_after_every_generation_ends_at_the_same_target() {
    let (experiment, mine) =
        load(&["evolution.target=24", "world.agents=1", "evolution.trials=3000"]);
    assert_eq!(
        result(&finish_with_stops(&experiment, &mine)),
        result(&searched(experiment, &mine).0)
    );
}

#[test]
fn a_target_must_be_a_number() {
    let error = Experiment::load::<Mine>(None, &["evolution.target=nan".to_owned()]).unwrap_err();
    assert_mentions(error, &["`evolution.target` must be a finite number"]);
}
