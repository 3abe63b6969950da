//! Plain genetic programming, as a baseline for the suite: generations, tournaments, subtree crossover and mutation.

use std::collections::BTreeMap;

use bt_chromosome::Tree;
use bt_evolve::{Cast, Error, Trial};
use btlab_suite::{BUDGETS, Curve, HELD_BACK, RUN_SEEDS, Scale, TUNED, Task};
use gp_ops::{
    BranchMutator, Crossover, Deviation, KeyMutator, Limits, PointMutator, Random, Variation,
};

use crate::Result;
use crate::common::mean;
use crate::figure::Figure;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/suite/plain-gp.json");

const POPULATIONS: [usize; 4] = [10, 25, 60, 150];
const TOURNAMENT: usize = 4;
const CROSSOVER_RATE: f64 = 0.5;
const FIRST_MUTATIONS: usize = 3;

/// The last tenth of a budget goes to comparing this many of the last generation's best trees.
const FINALISTS: usize = 5;

/// The curves of one game, one for each population size.
pub(super) fn recorded(game: &str) -> Result<Vec<Curve>> {
    let mut games: BTreeMap<String, BTreeMap<usize, Curve>> =
        serde_json::from_slice(&std::fs::read(FILE)?)?;
    Ok(games.remove(game).unwrap_or_default().into_values().collect())
}

/// `measure suite-plain-gp`: writes the curves that `measure suite` compares with.
pub(crate) fn record() -> Result<Vec<Figure>> {
    let (mut games, mut figures) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
    for make_task in TUNED.into_iter().chain(HELD_BACK) {
        let (name, scale) = (make_task().name, Scale::new(make_task)?);
        for population in POPULATIONS {
            let curve =
                Curve::new(&scale, RUN_SEEDS, |task, seed| winners(&task, population, seed))?;
            figures.push(Figure::new(
                format!("{name}_{population}"),
                curve.at(super::FULL_BUDGET).share,
            ));
            games.entry(name).or_default().insert(population, curve);
        }
    }
    std::fs::write(FILE, serde_json::to_string(&games)? + "\n")?;
    Ok(figures)
}

fn winners(task: &Task, size: usize, seed: u64) -> Result<Vec<Tree>, Error> {
    let (experiment, random) = (&task.experiment, &mut Random::new(seed));
    let limits = Limits::new(experiment.evolution().max_nodes, experiment.evolution().max_depth);
    let gate = Variation::new(experiment.primitive_set()?, limits)?;
    let crossover = gate.clone().with(Crossover::Koza, 1.0);
    let mutation = gate
        .with_each(PointMutator::all(Deviation::OfRange(0.1)), 1.0)
        .with_each(BranchMutator::all(), 2.0)
        .with_each(KeyMutator::all(), 2.0);
    let mutate =
        |tree: Tree, random: &mut Random| mutation.vary_once(&tree, &tree, random).unwrap_or(tree);
    let first = |_| (0..FIRST_MUTATIONS).fold(Tree::default(), |tree, _| mutate(tree, random));
    let mut population = Vec::from_iter((0..size).map(first));
    let (mut finalists, mut played, mut winners) = (vec![Tree::default()], 0, Vec::new());
    for budget in BUDGETS.map(|budget| budget as usize) {
        while played + size <= budget - budget / 10 {
            let scores = scores(task, &population, &[random.bits() >> 11]);
            finalists = gp_ops::elites(&scores, FINALISTS)
                .into_iter()
                .map(|best| population[best].clone())
                .collect();
            let child = |_| {
                let [parent, mate] = [(); 2].map(|()| {
                    &population[gp_ops::tournament(&scores, TOURNAMENT, random).unwrap_or(0)]
                });
                let crossed = if random.chance(CROSSOVER_RATE) {
                    crossover.vary_once(parent, mate, random)
                } else {
                    None
                };
                crossed.unwrap_or_else(|| mutate(parent.clone(), random))
            };
            population = finalists.iter().take(1).cloned().chain((1..size).map(child)).collect();
            played += size;
        }
        // Each budget stands for a run of its own, so these trials do not count toward the next.
        let seeds =
            Vec::from_iter((0..budget / 10 / FINALISTS).map(|number| (seed << 20) + number as u64));
        let best = gp_ops::elites(&scores(task, &finalists, &seeds), 1);
        winners.push(best.first().map(|&best| finalists[best].clone()).unwrap_or_default());
    }
    Ok(winners)
}

/// Each tree's mean score on some seeds.
fn scores(task: &Task, trees: &[Tree], seeds: &[u64]) -> Vec<f64> {
    let (role, case) =
        (task.experiment.description().role(), &task.experiment.description().cases()[0]);
    let scorer = task
        .experiment
        .fitness()
        .scorer(role.measures())
        .expect("the suite's fitness functions are valid");
    let play = |tree: &Tree, seed: u64| {
        let trial = Trial::new(0.into(), seed, case.name(), [Cast::uniform(role, case, tree)]);
        let outcome = task.world.play(&trial).expect("no trial of the suite's games fails");
        mean(outcome.records(role.name()).map(|record| scorer.score(record, tree.size())))
    };
    trees.iter().map(|tree| mean(seeds.iter().map(|&seed| play(tree, seed)))).collect()
}
