//! The cache of outcomes behind an editor.

use bt_evolve::chromosome::Tree;
use bt_evolve::{Ask, AskTell, Evaluation, Failure, Outcome, Scoreboard, Trial, World};

use crate::common::{Mine, ask_all, count, finish, load, tree};

fn trees() -> [Tree; 2] {
    [tree("sequence { dig; dig }"), tree("nap")]
}

fn board(settings: &[&str]) -> (Scoreboard, Mine) {
    let (experiment, mine) = load(settings);
    let mut board = Scoreboard::new(experiment);
    board.set_trees(trees());
    (board, mine)
}

fn means(board: &Scoreboard) -> Vec<f64> {
    trees().iter().map(|tree| board.get(tree).unwrap().unwrap().scores()[0].mean()).collect()
}

fn play_all(source: &mut impl AskTell, play: impl Fn(&Trial) -> Result<Outcome, Failure>) {
    while let Ask::Trial(trial) = source.ask() {
        source.tell(trial.id(), play(&trial)).unwrap();
    }
}

/// The means that one evaluation of both trees gives.
fn evaluated(settings: &[&str], play: impl Fn(&Trial) -> Result<Outcome, Failure>) -> Vec<f64> {
    let mut evaluation = Evaluation::new(&load(settings).0, trees().into()).unwrap();
    play_all(&mut evaluation, play);
    evaluation.scores().iter().map(|score| score.mean()).collect()
}

fn naps(trial: &Trial) -> bool {
    count(&trial.casts()[0].trees()[0], "nap") > 0
}

#[test]
fn only_a_change_to_the_trials_costs_trials() {
    let (mut board, mine) = board(&[]);
    assert_eq!(finish(&mut board, &mine).len(), 10);
    board.set_trees([]);
    board.set_trees(trees());
    for (setting, trials) in
        [("fitness.gold=3", 0), ("evolution.final_trials=7", 4), ("world.noise=2", 10)]
    {
        let (experiment, mine) = load(&[setting]);
        board.set_experiment(experiment);
        assert_eq!(finish(&mut board, &mine).len(), trials, "{setting}");
        assert_eq!(means(&board), evaluated(&[setting], |trial| mine.play(trial)));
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
    assert_eq!(means(&board), evaluated(&["world.noise=9"], |trial| new.play(trial)));
}

#[test]
fn a_failure_ends_the_scoring_of_its_own_tree_alone() {
    let (mut board, mine) = board(&[]);
    play_all(
        &mut board,
        |trial| if naps(trial) { Err(Failure::new("cave-in")) } else { mine.play(trial) },
    );
    let [digger, napper] = trees().map(|tree| board.get(&tree).unwrap());
    assert_eq!(digger.unwrap().trials_done(), (5, 5));
    assert!(napper.unwrap_err().to_string().contains("cave-in") && board.is_complete());
}

#[test]
fn an_invalid_score_counts_as_it_does_in_one_evaluation_of_all_trees() {
    let (mut board, mine) = board(&["world.agents=1"]);
    let first_seed = ask_all(&mut self::board(&[]).0)[0].seed();
    let play = |trial: &Trial| match naps(trial) && trial.seed() == first_seed {
        true => Ok(Outcome::new(1).with_records("miner", [[f64::NAN]])),
        false => mine.play(trial),
    };
    play_all(&mut board, play);
    assert_eq!(means(&board), evaluated(&["world.agents=1"], play));
}
