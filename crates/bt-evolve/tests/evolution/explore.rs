//! The default search: what it finds, what it spends, and what it returns.

use std::collections::{HashMap, HashSet};

use bt_evolve::chromosome::{Diff, Tree};
use bt_evolve::fitness::{Curve, Term};
use bt_evolve::operators::Random;
use bt_evolve::{Ask, AskTell, Evolution, Experiment, Outcome, Preset, Search, Trial, World};

use crate::common::*;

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
        let (search, _) = finished(load(&[world, "evolution.generations=20"]));
        assert_eq!(search.top()[0], "sequence { dig; dig; dig }".parse().unwrap(), "{world}");
    }
}

#[test]
fn a_resume_after_every_generation_changes_nothing() {
    for world in ["world.agents=8", "world.agents=1", "world.noise=0"] {
        let settings = [world, "evolution.generations=25"];
        let (whole, _) = finished(load(&settings));
        let (experiment, mine) = load(&settings);
        assert_eq!(result(&finish_with_stops(&experiment, &mine)), result(&whole));
    }
}

#[test]
fn a_budget_of_trials_is_never_passed_and_raising_it_extends_the_run() {
    let (short, trials) = finished(load(&["evolution.trials=101"]));
    // Up to a quarter is kept back for the confirmation, and at least an eighth.
    assert!((66..=89).contains(&trials.len()), "{}", trials.len());
    assert!(short.summary().unwrap().trials() <= 101);
    let (experiment, mine) = load(&["evolution.trials=300"]);
    let mut extended = Search::resume(experiment.clone(), stored(&short)).unwrap();
    finish(&mut extended, &mine);
    assert_eq!(result(&extended), result(&finished((experiment, mine)).0));

    let error = Search::new(load(&["evolution.trials=1"]).0).unwrap_err();
    assert_mentions(error, &["too low for even one generation, which takes 2"]);
}

#[test]
fn a_budget_holds_even_if_a_great_lead_turns_out_smaller_at_the_end() {
    for seed in 1..=40 {
        let seed = format!("evolution.seed={seed}");
        let (experiment, mine) = load(&["world.agents=1", "evolution.trials=200", &seed]);
        assert!(searched(experiment, &mine).0.summary().unwrap().trials() <= 200, "{seed}");
    }
}

#[test]
fn a_search_that_is_stopped_or_out_of_time_scores_its_best_so_far() {
    let (experiment, mine) = load(&[]);
    let mut search = Search::new(experiment).unwrap();
    search.stop();
    finish(&mut search, &mine);
    assert_eq!(search.summary().unwrap().generations(), 1);
}

#[test]
fn a_budget_of_minutes_ends_the_search_once_they_have_passed_and_no_sooner() {
    let (experiment, mine) = load(&["evolution.minutes=0.001", "evolution.generations=20"]);
    let mut late = Search::new(experiment).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(60));
    finish(&mut late, &mine);
    let summary = late.summary().unwrap();
    assert_eq!(summary.generations(), 1);
    assert!(summary.confirmation().unwrap().trials() > 0);

    let (early, _) = finished(load(&["evolution.minutes=1000", "evolution.generations=20"]));
    assert_eq!(early.history().len(), 20);
}

/// No tree is better than the start tree `dig 0`, and there is no end of worse ones.
fn quarry(agents: usize) -> (Experiment, impl World) {
    let nodes = "action dig { float depth min=0 max=9 positional=#true }
        mapped { sequence }; generated { dig { float depth min=0 max=9 } }";
    let quarry = world(mining(agents, nodes, &["gold"]), move |trial| {
        let mut random = Random::new(trial.seed());
        let depth = |tree: &Tree| -> f64 {
            tree.walk().filter_map(|visit| visit.node.arguments().first()?.as_float()).sum()
        };
        let gold = cast(trial).agents().map(|tree| [random.gaussian() - depth(tree)]);
        Ok(Outcome::new(1).with_records("miner", gold))
    });
    let mut experiment =
        Experiment::new(quarry.describe(), tree("dig 0"), weights(&[("gold", 1.0)]));
    experiment.evolution_mut().trials = Some(600);
    (experiment, quarry)
}

#[test]
fn children_meet_the_incumbents_seeds_and_most_play_only_one() {
    let (_, trials) = finished(quarry(1));
    let mut seeds: HashMap<&Tree, Vec<u64>> = HashMap::new();
    trials.iter().for_each(|trial| seeds.entry(&trees(trial)[0]).or_default().push(trial.seed()));
    assert!(HashSet::<u64>::from_iter(trials.iter().map(Trial::seed)).len() < trials.len() / 5);
    assert!(seeds.values().filter(|seeds| seeds.len() == 1).count() > seeds.len() / 2);
}

#[test]
fn eight_workers_stay_busy_and_change_no_result() {
    for agents in ["world.agents=1", "world.agents=20"] {
        let (experiment, mine) = load(&[agents, "evolution.trials=1500"]);
        let mut search = Search::new(experiment.clone()).unwrap();
        // A simulated clock. Each trial takes from 0.5 to 1.5 units of time.
        let (mut now, mut work, mut playing) = (0.0, 0.0, Vec::<(f64, Trial)>::new());
        while search.progress() < 1.0 {
            while playing.len() < 8
                && let Ask::Trial(trial) = search.ask()
            {
                let time = 0.5 + Random::new(trial.id().into()).unit();
                work += time;
                playing.push((now + time, trial));
            }
            playing.sort_by(|a, b| b.0.total_cmp(&a.0));
            let trial;
            (now, trial) = playing.pop().unwrap();
            search.tell(trial.id(), mine.play(&trial)).unwrap();
        }
        assert!(work / now > 6.5, "{agents}: {}", work / now);
        assert_eq!(search.history(), searched(experiment, &mine).0.history());
    }
}

#[test]
fn the_best_score_of_a_generation_is_not_a_lucky_one() {
    // No tree is better than another, and every mean is 0.
    let lottery = || {
        world(mining(1, NODES, &["gold"]), |trial| {
            let size = trees(trial)[0].size() as u64;
            let digs = count(&trees(trial)[0], "dig") as u64;
            let gold = Random::stream(trial.seed(), &[size, digs]).gaussian();
            Ok(Outcome::new(1).with_records("miner", [[gold]]))
        })
    };
    let experiment = Experiment::new(lottery().describe(), tree("nap"), weights(&[("gold", 1.0)]));
    let (search, _) = finished((experiment, lottery()));
    let history = search.history();
    let mean = history.iter().map(|row| row.best).sum::<f64>() / history.len() as f64;
    assert!(history.len() > 30 && mean.abs() < 0.25, "{mean}");
}

#[test]
fn a_trial_of_many_agents_tests_many_trees() {
    let (_, trials) = finished(quarry(40));
    let played = HashSet::<&Tree>::from_iter(trials.iter().flat_map(trees));
    assert!(played.len() > trials.len(), "{} in {}", played.len(), trials.len());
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
    let few_trees = ["world.noise=0", "evolution.max_nodes=3"];
    let settings = [&few_trees[..], &["evolution.trials=1000000"]].concat();
    assert!(finished(load(&settings)).1.len() < 100);
}

#[test]
fn without_mixing_every_agent_runs_the_same_tree() {
    let (_, trials) = finished(load(&["evolution.mixed=false", "evolution.generations=30"]));
    assert!(trials.iter().all(|trial| trees(trial).len() == 1));
}

#[test]
fn held_out_cases_are_played_only_in_the_final_scoring() {
    let settings = ["world.noise=0", "world.held_out=['deep']", "evolution.generations=40"];
    let (search, trials) = finished(load(&settings));
    assert!(trials.iter().all(|trial| trial.case() == "shallow"));
    let summary = search.summary().unwrap();
    assert_eq!((summary.best().mean(), summary.best().held_out().unwrap().mean()), (26.0, 86.0));
}

#[test]
fn smaller_trees_are_offered_with_their_scores() {
    let (search, _) = finished(load(&["world.noise=0", "evolution.generations=60"]));
    let summary = search.summary().unwrap();
    let choice = Vec::from_iter(summary.smaller().map(|score| (score.tree().size(), score.mean())));
    assert_eq!(choice, [(1, 9.0), (3, 17.0)]);
}

#[test]
fn a_winner_is_padded_where_the_fitness_pays_for_that_and_says_so() {
    let (mut experiment, mine) = load(&["world.noise=0", "evolution.generations=60"]);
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
    (close.evolution_mut().max_changes, close.evolution_mut().generations) = (Some(1), Some(20));
    let summary = finished((close, mine)).0.summary().unwrap();
    assert_eq!(summary.padding().len(), count(summary.best().tree(), "sequence") - 1);
}

#[test]
fn scores_that_are_not_finite_never_win_and_never_reach_a_checkpoint() {
    let (experiment, mine) = load(&["evolution.generations=20"]);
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
fn trials_of_a_childs_own_find_what_pays_only_when_every_agent_does_it() {
    for seed in 1..=5 {
        let fitness = weights(&[("gold", 1.0), ("songs", -1.1), ("size", -0.1)]);
        let mut experiment = Experiment::new(choir().describe(), tree("dig"), fitness);
        (experiment.evolution_mut().trials, experiment.evolution_mut().seed) = (Some(1500), seed);
        assert!(count(&finished((experiment, choir())).0.top()[0], "sing") > 0, "{seed}");
    }
}
