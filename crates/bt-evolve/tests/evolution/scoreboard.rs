//! The cache of outcomes behind an editor.

use bt_evolve::{AskTell, Experiment, Failure, Outcome, Score, Scoreboard, Trial, World};

use crate::common::*;

const TREES: [&str; 2] = ["sequence { dig; dig }", "nap"];

fn board(settings: &[&str]) -> (Scoreboard, Mine) {
    let (experiment, mine) = load(settings);
    let mut board = Scoreboard::new(experiment);
    board.set_trees(TREES.map(tree));
    (board, mine)
}

/// Asserts that the board has the means that one evaluation of both trees gives.
fn assert_as_evaluated(board: &Scoreboard, settings: &[&str], world: &impl World) {
    let means = TREES.map(|text| board.get(&tree(text)).unwrap().unwrap().scores()[0].mean());
    let evaluation = evaluated(&load(settings).0, &TREES, world);
    assert_eq!(means[..], Vec::from_iter(evaluation.scores().iter().map(Score::mean)));
}

fn naps(trial: &Trial) -> bool {
    count(&cast(trial).trees()[0], "nap") > 0
}

#[test]
fn only_a_change_to_the_trials_costs_trials() {
    let (mut board, mine) = board(&[]);
    assert_eq!(finish(&mut board, &mine).len(), 10);
    board.set_trees([]);
    board.set_trees(TREES.map(tree));
    for (setting, trials) in
        [("fitness.gold=3", 0), ("evolution.final_trials=7", 4), ("world.noise=2", 10)]
    {
        let (experiment, mine) = load(&[setting]);
        board.set_experiment(experiment);
        assert_eq!(finish(&mut board, &mine).len(), trials, "{setting}");
        assert_as_evaluated(&board, &[setting], &mine);
    }
}

#[test]
fn outcomes_from_a_world_that_has_changed_since_are_dropped() {
    let ((mut board, old), (experiment, new)) = (board(&[]), load(&["world.noise=9"]));
    let late = ask_all(&mut board);
    board.set_experiment(experiment);
    let current = ask_all(&mut board);
    for (trials, mine) in [(late, &old), (current, &new)] {
        trials.iter().for_each(|trial| board.tell(trial.id(), mine.play(trial)).unwrap());
    }
    assert_as_evaluated(&board, &["world.noise=9"], &new);
}

#[test]
fn a_world_that_is_described_in_code_has_other_trials_with_other_agents_or_measures() {
    let of = |agents, measure| {
        Experiment::new(mining(agents, NODES, &[measure]), tree("dig"), weights(&[]))
    };
    let others = [of(2, "gold"), of(3, "gold"), of(2, "iron")];
    assert_eq!(others.map(|other| other.has_same_trials(&of(2, "gold"))), [true, false, false]);
}

#[test]
fn a_failure_ends_the_scoring_of_its_own_tree_alone() {
    let (mut board, mine) = board(&[]);
    let play =
        |trial: &Trial| if naps(trial) { Err(Failure::new("cave-in")) } else { mine.play(trial) };
    finish(&mut board, &world(mine.describe(), play));
    let [digger, napper] = TREES.map(|text| board.get(&tree(text)).unwrap());
    assert_eq!(digger.unwrap().trials_done(), (5, 5));
    assert!(napper.unwrap_err().to_string().contains("cave-in") && board.is_complete());
}

#[test]
fn an_invalid_score_counts_as_it_does_in_one_evaluation_of_all_trees() {
    let (mut board, mine) = board(&["world.agents=1"]);
    let first_seed = ask_all(&mut self::board(&[]).0)[0].seed();
    let world = world(mine.describe(), |trial| match naps(trial) && trial.seed() == first_seed {
        true => Ok(Outcome::new(1).with_records("miner", [[f64::NAN]])),
        false => mine.play(trial),
    });
    finish(&mut board, &world);
    assert_as_evaluated(&board, &["world.agents=1"], &world);
}
