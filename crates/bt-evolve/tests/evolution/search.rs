//! Asking and telling, and what a search makes of it.

use std::collections::HashSet;

use bt_evolve::chromosome::{Document, Node, Tree};
use bt_evolve::operators::{Context, Operator};
use bt_evolve::{Ask, AskTell, Error, Failure, Outcome, Search, Trial, World};

use crate::common::*;

fn start(settings: &[&str]) -> (Search, Mine) {
    let (experiment, mine) = load(settings);
    (Search::new(experiment).unwrap(), mine)
}

fn finished(settings: &[&str]) -> Search {
    let (experiment, mine) = load(settings);
    searched(experiment, &mine).0
}

#[test]
fn selection_finds_what_the_random_baseline_does_not() {
    let last_mean = |preset| finished(&[preset, "evolution.generations=60"]).history()[59].mean;
    let (selected, drifted) =
        (last_mean("evolution.preset=paper"), last_mean("evolution.preset=random"));
    assert!(selected > 15.0 && selected > drifted + 10.0, "{selected} {drifted}");
}

#[test]
fn outcomes_may_come_in_any_order_and_from_another_process() {
    let settings = ["evolution.plays=3"];
    let (mut search, mine) = start(&settings);
    while search.summary().is_none() {
        let trials = ask_all(&mut search);
        assert_eq!(search.ask(), Ask::Wait);
        for trial in trials.iter().rev() {
            let sent: Trial = serde_json::from_str(&serde_json::to_string(trial).unwrap()).unwrap();
            let answer = serde_json::to_string(&mine.play(&sent).unwrap()).unwrap();
            search.tell(sent.id(), Ok(serde_json::from_str(&answer).unwrap())).unwrap();
        }
    }
    assert_eq!(search.ask(), Ask::Done);
    assert_eq!(result(&search), result(&finished(&settings)));
}

#[test]
fn every_tree_plays_every_case_whatever_the_size_of_the_population() {
    for (population, trials) in [(3, 4), (8, 4), (20, 12)] {
        let population = format!("evolution.population={population}");
        let (mut search, _) =
            start(&[PAPER, &population, "evolution.plays=2", "world.cases=['shallow', 'deep']"]);
        let asked = ask_all(&mut search);
        assert_eq!(asked.len(), trials);
        assert!(asked.iter().all(|trial| cast(trial).agents().len() == 8));
        let trees_in = |case| -> HashSet<&Tree> {
            let in_case = asked.iter().filter(|trial| trial.case() == case);
            in_case.flat_map(|trial| cast(trial).trees()).collect()
        };
        assert_eq!(trees_in("shallow"), trees_in("deep"));
    }
}

#[test]
fn a_score_is_the_mean_over_the_cases() {
    let (experiment, mine) = load(&["world.noise=0", "world.cases=['shallow', 'deep']"]);
    let evaluation = evaluated(&experiment, &["sequence { dig }"], &mine);
    // A deterministic world needs one trial for each case, and another to check it.
    assert_eq!(evaluation.trials_done(), (4, 4));
    let score = &evaluation.scores()[0];
    assert_eq!((score.mean(), score.stderr()), (18.0, Some(0.0)));
    assert_eq!(Vec::from_iter(score.terms()), [("gold", 20.0), ("size", -2.0)]);
}

#[test]
fn the_standard_error_is_that_of_the_trials() {
    let (experiment, mine) = load(&["evolution.final_trials=800"]);
    let evaluation = evaluated(&experiment, &[""], &mine);
    // A deviation of 10 points for each of 8 agents in 800 trials.
    assert!((evaluation.scores()[0].stderr().unwrap() / 0.125 - 1.0).abs() < 0.1);
}

#[test]
fn the_final_scores_share_seeds_that_the_search_never_saw() {
    let (mut search, mine) = start(&[PAPER]);
    let trials = finish(&mut search, &mine);
    let (searching, scoring) = trials.split_at(search.history()[9].trials as usize);
    let seeds = |trials: &[Trial]| HashSet::<u64>::from_iter(trials.iter().map(Trial::seed));
    assert_eq!((seeds(searching).len(), scoring.len(), seeds(scoring).len()), (10, 10, 5));
    assert!(seeds(searching).is_disjoint(&seeds(scoring)));
}

#[test]
fn the_winner_is_the_best_tree_of_the_generation_with_the_best_mean() {
    let search = finished(&[PAPER, "evolution.generations=40"]);
    let best = search.history().iter().max_by(|a, b| a.mean.total_cmp(&b.mean)).unwrap();
    let summary = search.summary().unwrap();
    let then = finished(&[PAPER, &format!("evolution.generations={}", best.number)]);
    assert_eq!((summary.best().tree(), best.best_nodes), (&then.top()[0], then.top()[0].size()));
    assert!(summary.best_generation() <= best.number);
}

#[test]
fn with_a_deterministic_fitness_the_best_never_worsens_and_the_winner_loads_to_its_score() {
    let settings = [PAPER, "world.noise=0", "evolution.generations=40"];
    let search = finished(&settings);
    assert!(search.history().is_sorted_by(|a, b| a.best <= b.best));
    let written = Document::from(search.top()[0].clone()).to_string();
    let (experiment, mine) = load(&settings);
    let evaluation = evaluated(&experiment, &[&written], &mine);
    assert_eq!(evaluation.scores()[0].mean(), search.history()[39].best);
}

#[test]
fn a_score_that_is_not_finite_is_counted_and_never_best() {
    let (mut search, mine) = start(&[PAPER, "evolution.population=80"]);
    let mut wrong = [f64::NAN, f64::INFINITY].into_iter().cycle();
    while let Ask::Trial(trial) = search.ask() {
        let mut records =
            Vec::from_iter(mine.play(&trial).unwrap().records("miner").map(|record| [record[0]]));
        records[0] = [wrong.next().unwrap()];
        let outcome =
            serde_json::to_string(&Outcome::new(1).with_records("miner", records)).unwrap();
        search.tell(trial.id(), Ok(serde_json::from_str(&outcome).unwrap())).unwrap();
    }
    for row in search.history() {
        assert!(row.invalid == 10 && row.best < 100.0 && row.mean.is_finite());
    }
    let summary = search.summary().unwrap();
    assert!(summary.best().invalid() == 5 && summary.best().mean().is_finite());
}

#[test]
fn a_generation_without_a_finite_score_is_an_error_that_loses_nothing() {
    let settings = [PAPER, "evolution.population=8"];
    let (mut search, mine) = start(&settings);
    let mut attempts = std::iter::repeat_with(|| {
        let id = ask_all(&mut search)[0].id();
        search.tell(id, Ok(Outcome::new(1).with_records("miner", [[f64::NAN]; 8])))
    });
    assert!(attempts.by_ref().take(29).all(|told| told.is_ok()));
    let error = attempts.next().unwrap().unwrap_err().to_string();
    assert!(error.starts_with("error: every score in generation 1 is NaN or infinite"), "{error}");
    finish(&mut search, &mine);
    assert_eq!(result(&search), result(&finished(&settings)));
}

#[test]
fn a_failed_or_misshapen_trial_is_an_error_and_is_asked_for_again() {
    let (mut search, mine) = start(&[]);
    let told =
        |record: &[f64], agents| Ok(Outcome::new(1).with_records("miner", vec![record; agents]));
    let bad_outcomes = [
        (Err(Failure::new("cave-in")), "cave-in"),
        (told(&[1.0], 7), "7 records for the 8 agents"),
        (told(&[1.0, 2.0], 8), "2 numbers for the 1 measures"),
    ];
    for (outcome, cause) in bad_outcomes {
        let trial = next_trial(&mut search);
        let error = search.tell(trial.id(), outcome).unwrap_err();
        assert_mentions(error, &[cause, &format!("trial 0 (seed {}", trial.seed())]);
        assert!(matches!(search.tell(trial.id(), mine.play(&trial)), Err(Error::UnknownTrial(_))));
    }
    finish(&mut search, &mine);
    assert_eq!(result(&search), result(&finished(&[])));
}

#[test]
fn ten_generations_equal_four_and_then_six() {
    let (experiment, mine) = load(&[]);
    let mut resumed =
        Search::resume(experiment, stored(&finished(&["evolution.generations=4"]))).unwrap();
    finish(&mut resumed, &mine);
    assert_eq!(result(&resumed), result(&finished(&[])));
}

#[test]
fn a_search_that_is_stopped_after_every_trial_ends_the_same() {
    let (mut search, mine) = start(&[]);
    for played in [1, 2, 3].into_iter().cycle().take(14) {
        for _ in 0..played {
            play_one(&mut search, &mine).unwrap();
        }
        search = Search::resume(load(&[]).0, stored(&search)).unwrap();
    }
    finish(&mut search, &mine);
    assert_eq!(result(&search), result(&finished(&[])));
}

#[test]
fn a_changed_experiment_is_refused_by_its_key() {
    let checkpoint = stored(&finished(&[]));
    for setting in
        ["evolution.seed=2", "world.agents=9", "fitness.gold.weight=9", "library.exclude=['nap']"]
    {
        let error = Search::resume(load(&[setting]).0, checkpoint.clone()).unwrap_err();
        let Error::Changed { key, .. } = &error else { panic!("{error}") };
        assert!(setting.starts_with(&format!("{key}=")), "{error}");
    }
    let error = Search::resume(load(&["evolution.generations=9"]).0, checkpoint).unwrap_err();
    assert!(error.to_string().contains("past that, at 10"));
}

struct Serenade;

impl Operator for Serenade {
    fn name(&self) -> String {
        "serenade".to_owned()
    }

    fn apply(&self, tree: &mut Tree, _: &mut Context<'_>) -> bool {
        tree.root_mut().children_mut().push(Node::new("sing"));
        true
    }
}

#[test]
fn a_users_operator_takes_part_within_the_limits() {
    for (preset, most_songs) in [(PAPER, 3), ("evolution.preset=explore", 1)] {
        let (mut experiment, mine) = load(&[preset, "evolution.max_nodes=6"]);
        experiment.add_operator(Serenade, 1.0);
        let (_, trials) = searched(experiment, &mine);
        let mut trees = trials.iter().flat_map(|trial| cast(trial).trees());
        assert!(trees.clone().all(|tree| tree.size() <= 6));
        assert!(trees.any(|tree| count(tree, "sing") >= most_songs));
    }
}

#[test]
fn the_library_table_decides_what_is_added() {
    let (mut search, mine) = start(&[
        "library.exclude=['dig']",
        "library.mapped=['sing']",
        "library.generated=['wait { float seconds min=1 max=2 }']",
    ]);
    let trials = finish(&mut search, &mine);
    let trees = trials.iter().flat_map(|trial| cast(trial).trees());
    let total = |name| trees.clone().map(|tree| count(tree, name)).sum::<usize>();
    assert!(total("dig") == 0 && total("sing") > 0 && total("wait") > 0);
}
