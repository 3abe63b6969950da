//! What a search must not do, whatever the game: return a worse tree, be fooled by invalid scores
//! or by a false claim to be deterministic, or run forever.

mod confirmation;
mod determinism;
mod ending;
mod invalid;

use std::hash::{DefaultHasher, Hash, Hasher};

use bt_evolve::chromosome::Tree;
use bt_evolve::operators::Random;
use bt_evolve::{Axis, Evolution, Experiment, Outcome, Preset, Summary, World};

use crate::common::{cast, mining, searched, tree, weights, world};

/// A game in which `points` scores each agent, given its own tree, all trees and the trial's seed.
fn game_of(
    agents: usize,
    claims_determinism: bool,
    points: impl Fn(&Tree, &[Tree], &mut Random) -> f64 + Sync,
) -> impl World {
    let nodes = "action dig; action nap; action sing; mapped { sequence; dig; nap; sing }";
    let game = mining(agents, nodes, &["gold"]);
    world(if claims_determinism { game.deterministic() } else { game }, move |trial| {
        let (cast, random) = (cast(trial), &mut Random::new(trial.seed()));
        let records = cast.agents().map(|tree| [points(tree, cast.trees(), random)]);
        Ok(Outcome::new(10).with_records("miner", records))
    })
}

/// A game of chance for one agent.
fn game(points: impl Fn(&Tree, &[Tree], &mut Random) -> f64 + Sync) -> impl World {
    game_of(1, false, points)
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

fn evolve(experiment: Experiment, world: &impl World) -> Summary {
    searched(experiment, world).0.summary().unwrap()
}

fn seeded_summary(
    world: &impl World,
    start: &str,
    preset: Preset,
    trials: u64,
    seed: u64,
) -> Summary {
    let mut experiment = experiment(world, start, preset, trials);
    experiment.evolution_mut().seed = seed;
    evolve(experiment, world)
}

fn found_better(summary: &Summary) -> bool {
    summary.confirmation().unwrap().found_better()
}

const PRESETS: [Preset; 3] = [Preset::Explore, Preset::FineTune, Preset::MapElites];
