//! What a search must not do, whatever the game: hand out a worse tree, be fooled by invalid scores or by a
//! false claim to be deterministic, or run for ever.

mod confirmation;
mod determinism;
mod ending;
mod invalid;

use std::hash::{DefaultHasher, Hash, Hasher};

use bt_evolve::chromosome::Tree;
use bt_evolve::operators::Random;
use bt_evolve::{
    Axis, Description, Evolution, Experiment, Failure, Outcome, Preset, Role, Search, Summary,
    Trial, World,
};

use crate::common::{finish, tree, weights};

/// A game in which a function gives each agent its points, from its own tree, all trees and the seed.
struct Game<F> {
    agents: usize,
    claims_determinism: bool,
    points: F,
}

fn game<F: Fn(&Tree, &[Tree], &mut Random) -> f64 + Sync>(points: F) -> Game<F> {
    Game { agents: 1, claims_determinism: false, points }
}

impl<F: Fn(&Tree, &[Tree], &mut Random) -> f64 + Sync> World for Game<F> {
    fn describe(&self) -> Description {
        let library = "action dig; action nap; action sing; mapped { sequence; dig; nap; sing }";
        let measures = ["gold"].into_iter().collect();
        let world =
            Description::new(Role::new("miner", self.agents, library.parse().unwrap(), measures));
        if self.claims_determinism { world.deterministic() } else { world }
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (cast, random) = (trial.cast("miner").unwrap(), &mut Random::new(trial.seed()));
        let records = cast.agents().map(|own| [(self.points)(own, cast.trees(), random)]);
        Ok(Outcome::new(10).with_records("miner", records))
    }
}

/// Any change to a tree changes the luck that a seed brings it, as in most games.
fn luck(tree: &Tree, random: &mut Random) -> f64 {
    let mut hasher = DefaultHasher::new();
    (tree, random.bits()).hash(&mut hasher);
    Random::new(hasher.finish()).gaussian()
}

/// A node costs a hundredth of a point. A map has an axis for size.
fn experiment(world: &impl World, start: &str, preset: Preset, trials: u64) -> Experiment {
    let fitness = weights(&[("gold", 1.0), ("size", -0.01)]);
    let mut experiment = Experiment::new(world.describe(), tree(start), fitness);
    let evolution = experiment.evolution_mut();
    *evolution = Evolution::new(preset);
    (evolution.trials, evolution.generations) = (Some(trials), None);
    if preset == Preset::MapElites {
        evolution.axes = vec![Axis::new("size", [0.5, 12.5], 4)];
    }
    experiment
}

fn seeded(mut experiment: Experiment, seed: u64) -> Experiment {
    experiment.evolution_mut().seed = seed;
    experiment
}

fn evolve(experiment: Experiment, world: &impl World) -> Summary {
    let mut search = Search::new(experiment).unwrap();
    finish(&mut search, world);
    search.summary().unwrap()
}

fn found_better(summary: &Summary) -> bool {
    summary.confirmation().unwrap().found_better()
}

const PRESETS: [Preset; 3] = [Preset::Explore, Preset::FineTune, Preset::MapElites];
