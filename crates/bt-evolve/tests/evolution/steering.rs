//! Locks, several starts, weights, bands and measures of the whole trial.

use std::fs;

use bt_evolve::chromosome::{Lock, Tree};
use bt_evolve::fitness::{Measures, Term};
use bt_evolve::{
    Axis, Description, Evolution, Experiment, Outcome, Preset, Pruning, Role, Run, Search, World,
};

use crate::common::*;

const PRESETS: [Preset; 4] = [Preset::Explore, Preset::FineTune, Preset::Paper, Preset::MapElites];

fn experiment(preset: Preset, start: &str) -> Experiment {
    let fitness = weights(&[("gold", 10.0), ("size", -1.0)]);
    let mut experiment = Experiment::new(Mine::default().describe(), tree(start), fitness);
    let evolution = experiment.evolution_mut();
    *evolution = Evolution::new(preset);
    (evolution.generations, evolution.trials, evolution.population) = (Some(40), None, Some(16));
    evolution.final_trials = 4;
    evolution.mutation_rate = 0.2;
    evolution.axes.extend((preset == Preset::MapElites).then(|| Axis::new("gold", [0.0, 4.0], 4)));
    experiment
}

/// The finished search, and every tree that played before its final scoring.
fn played(experiment: Experiment) -> (Search, Vec<Tree>) {
    let (search, mut trials) = searched(experiment, &Mine::default());
    trials.truncate(search.summary().unwrap().trials() as usize);
    (search, trials.iter().flat_map(|trial| cast(trial).trees().to_vec()).collect())
}

#[test]
fn a_useless_locked_branch_stays_first_in_every_preset_and_in_pruning() {
    let start = "sequence { sequence _lock=branch { nap; succeed }; nap }";
    let holds = |found: &Tree| {
        found.node(1).is_some_and(|node| {
            node.lock() == Some(Lock::Branch) && Some(node) == tree(start).node(1)
        })
    };
    for preset in PRESETS {
        let mut experiment = experiment(preset, start);
        experiment.add_start(tree("sequence { sequence { nap; succeed }; dig }"));
        let (search, trees) = played(experiment);
        assert!(trees.iter().chain(&search.top()).all(holds), "{preset:?}");
        assert!(count(&search.top()[0], "dig") > 1, "{preset:?}");
    }
    let mut pruning = Pruning::new(experiment(Preset::Explore, "dig"), tree(start)).unwrap();
    finish(&mut pruning, &Mine::default());
    let pruned = pruning.scores().unwrap()[1].tree();
    assert!(holds(pruned) && pruned.size() == 4, "{pruned}");
}

#[test]
fn a_start_tree_without_anothers_locked_part_is_refused() {
    let mut experiment = experiment(Preset::Explore, "sequence { nap _lock=node }");
    experiment.add_start(tree("sequence { dig; nap }"));
    let refusal = Search::new(experiment).unwrap_err();
    assert_mentions(refusal, &["2 lacks a part that start tree 1 locks"]);
}

#[test]
fn a_start_tree_that_is_locked_whole_is_refused() {
    let refusal = Search::new(experiment(Preset::Explore, "sequence _lock=branch { nap }"));
    assert!(refusal.unwrap_err().to_string().contains("nothing can evolve"));
}

#[test]
fn every_start_tree_has_descendants_and_the_empty_one_grows() {
    for preset in PRESETS {
        let mut both = experiment(preset, "");
        both.add_start(tree("sequence { sing; dig }"));
        let (search, trees) = played(both);
        let descends = |tree: &Tree| count(tree, "sing") > 0 && count(tree, "dig") > 1;
        assert!(trees.iter().any(descends), "{preset:?}");
        assert_eq!(search.summary().unwrap().starts().count(), 2);
        assert!(count(&played(experiment(preset, "")).0.top()[0], "dig") > 0, "{preset:?}");
    }
}

#[test]
fn a_run_folder_as_a_start_stands_for_its_winners() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (experiment, mine) = load(&[]);
    let mut run = Run::start(&first, experiment).unwrap();
    finish(&mut run, &mine);
    let (experiment, _) = load(&[&format!("evolution.start=['{}']", first.path().display())]);
    assert_eq!(experiment.starts(), run.search().top());

    drop(Run::start(&second, experiment.clone()).unwrap());
    fs::remove_dir_all(first.path().join("top")).unwrap();
    let (again, _) = Experiment::load::<Mine>(Some(second.path()), &[]).unwrap();
    assert!(again.starts().len() > 1 && again.starts() == experiment.starts());
}

#[test]
fn a_node_or_a_mutator_of_weight_zero_is_never_used() {
    for preset in PRESETS {
        let mut unlisted = experiment(preset, "sequence { nap }");
        unlisted.set_node_weight("dig", 0.0);
        assert!(played(unlisted).1.iter().all(|tree| count(tree, "dig") == 0), "{preset:?}");
    }
    let mut stuck = experiment(Preset::Paper, "sequence { nap }");
    let banned = ["add_action", "replace_action"].map(|name| (name.into(), 0.0));
    stuck.evolution_mut().mutators.extend(banned);
    let (_, trees) = played(stuck);
    assert!(trees.iter().all(|tree| count(tree, "dig") == 0) && trees.iter().any(|t| t.size() > 2));
}

/// A mine in which the digging of all agents is a measure of the whole trial.
fn village() -> impl World {
    let mut measures = Measures::new();
    measures.register_for_trial("noise");
    world(Description::new(Role::new("miner", 4, NODES.parse().unwrap(), measures)), |trial| {
        let noise: usize = cast(trial).agents().map(|tree| count(tree, "dig")).sum();
        Ok(Outcome::new(4).with_records("miner", [[noise as f64]; 4]))
    })
}

#[test]
fn a_band_on_a_measure_of_the_trial_is_met_in_trials_of_one_tree() {
    let fitness = weights(&[("size", -1.0)])
        .with_term("lively", Term::within("noise", [15.0, 17.0]).unwrap());
    let mut experiment = Experiment::new(village().describe(), tree("nap"), fitness);
    let (search, trials) = searched(experiment.clone(), &village());
    assert!(trials.iter().all(|trial| cast(trial).trees().len() == 1));
    assert_eq!(search.top()[0], tree("sequence { dig; dig; dig; dig }"));

    experiment.set_fitness(weights(&[("size", -1.0), ("noise", 0.0)]));
    assert!(experiment.mixes_trees());
}
