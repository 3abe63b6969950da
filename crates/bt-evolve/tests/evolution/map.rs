//! MAP-Elites.

use std::collections::HashSet;
use std::sync::Mutex;

use bt_evolve::operators::Random;
use bt_evolve::{Axis, Evolution, Experiment, Outcome, Preset, Run, World};

use crate::common::*;

const MEASURES: [&str; 3] = ["dig", "nap", "luck"];

/// A world that counts a tree's digs and naps, with this much noise.
fn counting(noise: f64) -> impl World {
    let game = mining(1, NODES, &MEASURES);
    world(if noise == 0.0 { game.deterministic() } else { game }, move |trial| {
        let (tree, mut random) = (&cast(trial).trees()[0], Random::new(trial.seed()));
        let record = MEASURES.map(|name| count(tree, name) as f64 + noise * random.gaussian());
        Ok(Outcome::new(1).with_records("miner", [record]))
    })
}

fn mapping(world: &impl World, generations: usize) -> Experiment {
    let fitness = weights(&[("luck", 1.0), ("size", -1.0)]);
    let mut experiment = Experiment::new(world.describe(), tree("sequence { nap }"), fitness);
    let evolution = experiment.evolution_mut();
    *evolution = Evolution::new(Preset::MapElites);
    evolution.axes = ["dig", "nap"].map(|measure| Axis::new(measure, [-0.5, 3.5], 4)).into();
    (evolution.generations, evolution.trials) = (Some(generations), None);
    experiment
}

#[test]
fn every_cell_ends_with_the_best_tree_that_truly_belongs_there() {
    // With that much noise, a single trial puts half of all trees in a wrong cell.
    for world in [counting(0.0), counting(0.5)] {
        let summary = searched(mapping(&world, 200), &world).0.summary().unwrap();
        assert_eq!(summary.cells().len(), 16);
        for cell in summary.cells() {
            let tree = cell.score().tree();
            assert_eq!(cell.place(), [count(tree, "dig"), count(tree, "nap")], "{tree}");
            assert_eq!(cell.fresh_place(), Some(cell.place()));
            let leaves: usize = cell.place().iter().sum();
            assert_eq!(tree.size(), leaves + usize::from(leaves != 1), "{tree}");
        }
    }
}

#[test]
fn one_lucky_trial_takes_no_cell() {
    // A tree's first trial gives it a windfall, if it has a `nap`.
    let seen = Mutex::new(HashSet::new());
    let world = world(mining(1, NODES, &MEASURES), |trial| {
        let tree = &cast(trial).trees()[0];
        let is_new = seen.lock().unwrap().insert(tree.clone());
        let is_lucky = is_new && count(tree, "nap") > 0 && u64::from(trial.id()) > 500;
        Ok(Outcome::new(1).with_records("miner", [[0.0, 0.0, 6.0 * f64::from(is_lucky)]]))
    });
    assert_eq!(searched(mapping(&world, 40), &world).0.top()[0].size(), 1);
}

#[test]
fn a_resume_changes_nothing_and_a_new_run_leaves_no_old_cell_behind() {
    let (world, folder) = (counting(0.5), tempfile::tempdir().unwrap());
    let files = || std::fs::read_dir(folder.path().join("map")).unwrap().count();
    let mut run = Run::start(&folder, mapping(&world, 30)).unwrap();
    finish(&mut run, &world);
    assert_eq!(result(run.search()), result(&finish_with_stops(&mapping(&world, 30), &world)));
    assert_eq!(files(), run.summary().unwrap().cells().len());
    drop(run);

    std::fs::write(folder.path().join("map/favorite.kdl"), "dig").unwrap();
    Run::replace(&folder, mapping(&world, 1)).unwrap();
    assert_eq!(files(), 1);
}
