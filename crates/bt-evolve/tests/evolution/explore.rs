//! The default search: what it finds, what it spends, and what it returns.

use std::collections::{HashMap, HashSet};

use bt_evolve::chromosome::{Diff, Tree};
use bt_evolve::fitness::{Curve, Term};
use bt_evolve::operators::Random;
use bt_evolve::{
    Ask, AskTell, Evolution, Experiment, Outcome, Preset, Search, Stage, Technique, Trial, World,
};

use crate::common::*;

fn explore(settings: &[&str]) -> (Experiment, Mine) {
    load(&[&["evolution.rivals=8", "evolution.patience=3"], settings].concat())
}

/// Runs a whole search, and returns it with the trials of its generations.
fn finished((experiment, world): (Experiment, impl World)) -> (Search, Vec<Trial>) {
    let (search, mut trials) = searched(experiment, &world);
    trials.truncate(search.history().last().unwrap().trials as usize);
    (search, trials)
}

fn trees(trial: &Trial) -> &[Tree] {
    cast(trial).trees()
}

#[test]
fn it_finds_the_smallest_best_tree_with_many_agents_one_agent_or_no_noise() {
    for world in ["world.agents=8", "world.agents=1", "world.noise=0"] {
        let (search, _) = finished(explore(&[world, "evolution.generations=150"]));
        assert_eq!(search.top()[0], "sequence { dig; dig; dig }".parse().unwrap(), "{world}");
    }
}

#[test]
fn it_takes_turns_and_a_resume_after_every_generation_changes_nothing() {
    for noise in ["world.noise=1", "world.noise=0"] {
        let settings = [noise, "evolution.generations=120"];
        let (whole, _) = finished(explore(&settings));
        let mut stages = Vec::from_iter(whole.history().iter().map(|row| row.stage));
        stages.dedup();
        assert_eq!(stages[..3], [Stage::Breeding, Stage::Polishing, Stage::Breeding]);

        let (experiment, mine) = explore(&settings);
        assert_eq!(result(&finish_with_stops(&experiment, &mine)), result(&whole));
    }
}

#[test]
fn a_budget_of_trials_is_never_passed_and_raising_it_extends_the_run() {
    let (short, trials) = finished(explore(&["evolution.trials=101"]));
    // A quarter is kept back for the confirmation.
    assert!((66..=76).contains(&trials.len()), "{}", trials.len());
    assert!(short.summary().unwrap().trials() <= 101);
    let (experiment, mine) = explore(&["evolution.trials=300"]);
    let mut extended = Search::resume(experiment.clone(), stored(&short)).unwrap();
    finish(&mut extended, &mine);
    assert_eq!(result(&extended), result(&finished((experiment, mine)).0));

    let error = Search::new(explore(&["evolution.trials=1"]).0).unwrap_err();
    assert_mentions(error, &["too low for even one generation, which takes 2"]);
}

#[test]
fn a_search_that_is_stopped_or_out_of_time_scores_its_best_so_far() {
    let (experiment, mine) = explore(&[]);
    let mut search = Search::new(experiment).unwrap();
    search.stop();
    finish(&mut search, &mine);
    assert_eq!(search.summary().unwrap().generations(), 1);
}

#[test]
fn a_budget_of_minutes_ends_the_search_once_they_have_passed_and_no_sooner() {
    let (experiment, mine) = explore(&["evolution.minutes=0.001", "evolution.generations=20"]);
    let mut late = Search::new(experiment).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(60));
    finish(&mut late, &mine);
    let summary = late.summary().unwrap();
    assert_eq!(summary.generations(), 1);
    assert!(summary.confirmation().unwrap().trials() > 0);

    let (early, _) = finished(explore(&["evolution.minutes=1000", "evolution.generations=20"]));
    assert_eq!(early.history().len(), 20);
}

#[test]
fn rivals_meet_the_same_seeds() {
    let (search, trials) = finished(explore(&["world.agents=1", "evolution.generations=40"]));
    let mut by_seed: HashMap<u64, Vec<&Tree>> = HashMap::new();
    trials.iter().for_each(|trial| by_seed.entry(trial.seed()).or_default().push(&trees(trial)[0]));
    assert_eq!(search.history()[39].trials as usize, trials.len());
    assert!(by_seed.values().all(|rivals| rivals.len() > 1));
}

#[test]
fn a_deterministic_world_plays_a_tree_twice_only_to_check_it_in_any_preset() {
    for preset in ["explore", "fine-tune", "paper"] {
        let preset = format!("evolution.preset={preset}");
        let settings = [&preset, "world.noise=0", "world.agents=1", "evolution.generations=60"];
        let (_, trials) = finished(load(&settings));
        let different = HashSet::<&Tree>::from_iter(trials.iter().map(|trial| &trees(trial)[0]));
        // Up to two trees play again after the generations 1, 4 and 16.
        let repeats = trials.len() - different.len();
        assert!(trials.len() > 20 && (3..=6).contains(&repeats), "{preset}: {repeats}");
    }
}

#[test]
fn a_deterministic_search_that_has_tried_every_tree_ends() {
    let few_trees = ["world.noise=0", "evolution.max_nodes=3", "evolution.population=4"];
    let settings = [&few_trees[..], &["evolution.trials=1000000"]].concat();
    assert!(finished(explore(&settings)).1.len() < 100);
}

#[test]
fn without_mixing_every_agent_runs_the_same_tree() {
    let (_, trials) = finished(explore(&["evolution.mixed=false", "evolution.generations=30"]));
    assert!(trials.iter().all(|trial| trees(trial).len() == 1));
}

#[test]
fn held_out_cases_are_played_only_in_the_final_scoring() {
    let settings = ["world.noise=0", "world.held_out=['deep']", "evolution.generations=40"];
    let (search, trials) = finished(explore(&settings));
    assert!(trials.iter().all(|trial| trial.case() == "shallow"));
    let summary = search.summary().unwrap();
    assert_eq!((summary.best().mean(), summary.best().held_out().unwrap().mean()), (26.0, 86.0));
}

#[test]
fn smaller_trees_are_offered_with_their_scores() {
    let (search, _) = finished(explore(&["world.noise=0", "evolution.generations=60"]));
    let summary = search.summary().unwrap();
    let choice = Vec::from_iter(summary.smaller().map(|score| (score.tree().size(), score.mean())));
    assert_eq!(choice, [(1, 9.0), (3, 17.0)]);
}

#[test]
fn a_winner_is_padded_where_the_fitness_pays_for_that_and_says_so() {
    let (mut experiment, mine) = explore(&["world.noise=0", "evolution.generations=60"]);
    let too_small =
        Term::new("size", -5.0).with_curve(Curve::new([[0.0, 6.0], [6.0, 0.0]]).unwrap());
    experiment.set_fitness(experiment.fitness().clone().with_term("too_small", too_small));
    let (search, _) = finished((experiment.clone(), mine.clone()));
    let summary = search.summary().unwrap();
    assert_eq!((summary.best().mean(), summary.padding()), (24.0, &[4, 5][..]));
    assert_eq!(search.history().last().unwrap().best, 24.0);

    // Without simplifying, a winner keeps the padding that it has evolved.
    let start = "sequence { sequence { sequence { dig; dig } } }".parse().unwrap();
    let mut close = Experiment::new(mine.describe(), start, experiment.fitness().clone());
    (close.evolution_mut().max_changes, close.evolution_mut().generations) = (Some(1), Some(5));
    assert_eq!(finished((close, mine)).0.summary().unwrap().padding().len(), 2);
}

#[test]
fn scores_that_are_not_finite_never_win_and_never_reach_a_checkpoint() {
    let (experiment, mine) = explore(&["evolution.generations=80"]);
    let mut search = Search::new(experiment.clone()).unwrap();
    while let Ask::Trial(trial) = search.ask() {
        let outcome = mine.play(&trial).unwrap();
        let records = trial.cast("miner").unwrap().agents().zip(outcome.records("miner"));
        let spoilt =
            records.map(|(tree, gold)| [if count(tree, "dig") > 2 { f64::NAN } else { gold[0] }]);
        search.tell(trial.id(), Ok(Outcome::new(1).with_records("miner", spoilt))).unwrap();
        stored(&search);
    }
    assert_eq!(count(&search.top()[0], "dig"), 2);
}

/// The best `wait` is one of 3 s. The seed decides far more than the tree does.
fn kitchen() -> impl World {
    let nodes =
        "action stir; mapped { sequence; stir }; generated { wait { float seconds min=0 max=10 } }";
    world(mining(1, nodes, &["taste"]), |trial| {
        let waits =
            trees(trial)[0].walk().filter_map(|visit| visit.node.arguments().first()?.as_float());
        let taste =
            1000.0 * Random::new(trial.seed()).gaussian() - (waits.sum::<f64>() - 3.0).abs();
        Ok(Outcome::new(1).with_records("miner", [[taste]]))
    })
}

#[test]
fn fine_tuning_sees_through_a_shared_seed_and_stays_close_to_the_start() {
    let start: Tree = "// Soup\nsequence { stir; wait 8; stir; stir }".parse().unwrap();
    let mut experiment =
        Experiment::new(kitchen().describe(), start.clone(), weights(&[("taste", 1.0)]));
    *experiment.evolution_mut() = Evolution::new(Preset::FineTune);
    experiment.evolution_mut().max_changes = Some(1);
    experiment.evolution_mut().trials = Some(3000);
    let (search, trials) = finished((experiment, kitchen()));
    assert!(trials.iter().all(|trial| Diff::new(&start, &trees(trial)[0]).changes().count() <= 1));
    let summary = search.summary().unwrap();
    assert!(summary.best().mean() - summary.start().mean() > 4.5, "{}", summary.best().tree());
    assert!(summary.best().tree().to_string().starts_with("// Soup"));
}

/// A miner that sings gains nothing, unless all do.
fn choir() -> impl World {
    let nodes = "action dig; action sing; mapped { sequence; dig; sing }";
    world(mining(20, nodes, &["gold", "songs"]), |trial| {
        let (cast, mut random) = (cast(trial), Random::new(trial.seed()));
        let has = |tree, name| count(tree, name).min(1) as f64;
        let cheer = 20.0 * cast.agents().map(|tree| has(tree, "sing")).product::<f64>();
        let record =
            |tree| [50.0 * has(tree, "dig") + cheer + 10.0 * random.gaussian(), has(tree, "sing")];
        Ok(Outcome::new(20).with_records("miner", cast.agents().map(record)))
    })
}

#[test]
fn finals_find_what_pays_only_when_every_agent_does_it() {
    let songs = |without: &[Technique], seed| {
        let fitness = weights(&[("gold", 1.0), ("songs", -1.1), ("size", -0.1)]);
        let mut experiment = Experiment::new(choir().describe(), "dig".parse().unwrap(), fitness);
        let evolution = experiment.evolution_mut();
        (evolution.trials, evolution.seed) = (Some(1500), seed);
        evolution.without = [without, &[Technique::Breeding]].concat();
        count(&finished((experiment, choir())).0.top()[0], "sing").min(1)
    };
    let singing = |without| (1..=5).map(|seed| songs(without, seed)).sum::<usize>();
    assert_eq!((singing(&[]), singing(&[Technique::Finals])), (5, 0));
}
