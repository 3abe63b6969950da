//! MAP-Elites.

use std::collections::HashSet;
use std::sync::Mutex;

use bt_evolve::chromosome::Tree;
use bt_evolve::operators::Random;
use bt_evolve::{
    Axis, Description, Evolution, Experiment, Failure, Outcome, Preset, Role, Run, Search, Trial,
    World,
};

use crate::common::{Mine, count, finish, finish_with_stops, result, tree, weights};

/// It counts digs and naps, with so much noise.
struct Census(f64);

impl World for Census {
    fn describe(&self) -> Description {
        let library = Mine::default().describe().role().library().clone();
        let world = Description::new(Role::new(
            "miner",
            1,
            library,
            ["dig", "nap", "luck"].into_iter().collect(),
        ));
        if self.0 == 0.0 { world.deterministic() } else { world }
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (tree, mut random) =
            (&trial.cast("miner").unwrap().trees()[0], Random::new(trial.seed()));
        let record = ["dig", "nap", "luck"]
            .map(|name| count(tree, name) as f64 + self.0 * random.gaussian());
        Ok(Outcome::new(1).with_records("miner", [record]))
    }
}

fn mapping(world: &Census, generations: usize) -> Experiment {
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
    for world in [Census(0.0), Census(0.5)] {
        let mut search = Search::new(mapping(&world, 200)).unwrap();
        finish(&mut search, &world);
        let summary = search.summary().unwrap();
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

/// A tree's first trial gives it a windfall, if it has a `nap`.
struct Beginners(Mutex<HashSet<Tree>>);

impl World for Beginners {
    fn describe(&self) -> Description {
        Census(1.0).describe()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let tree = &trial.cast("miner").unwrap().trees()[0];
        let is_new = self.0.lock().unwrap().insert(tree.clone());
        let is_lucky = is_new && count(tree, "nap") > 0 && u64::from(trial.id()) > 500;
        Ok(Outcome::new(1).with_records("miner", [[0.0, 0.0, 6.0 * f64::from(is_lucky)]]))
    }
}

#[test]
fn one_lucky_trial_takes_no_cell() {
    let (world, mut search) =
        (Beginners(Mutex::default()), Search::new(mapping(&Census(1.0), 40)).unwrap());
    finish(&mut search, &world);
    assert_eq!(search.top()[0].size(), 1);
}

#[test]
fn a_resume_changes_nothing_and_a_new_run_leaves_no_old_cell_behind() {
    let (world, folder) = (Census(0.5), tempfile::tempdir().unwrap());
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
