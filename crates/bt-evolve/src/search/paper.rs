//! The algorithm of the EvolvingBehavior paper, and its random baseline.

use bt_chromosome::Tree;
use gp_ops::{PointMutator, Random, Variation};
use serde::{Deserialize, Serialize};

use super::parents::Parents;
use super::seating::Lineup;
use super::setup::Setup;
use super::sheet::Sheet;
use super::{Generation, top_trees};
use crate::Preset;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Paper {
    /// The trees of the next generation.
    population: Vec<Tree>,
    /// The best different trees of the best generation, best first.
    top: Vec<Tree>,
    /// What that generation was best by.
    merit: Option<f64>,
}

impl Paper {
    /// Copies of the start trees, after some rounds of variation without selection.
    pub(super) fn new(setup: &Setup, random: &mut Random) -> Self {
        let (experiment, evolution) = (&setup.experiment, setup.evolution());
        let early = variation(setup, evolution.first_crossover_rate, evolution.first_mutation_rate);
        let copies = setup.starts.iter().map(|start| start.clone().bare()).cycle();
        let copies = Vec::from_iter(copies.take(experiment.population()));
        let population =
            (0..evolution.first_rounds).fold(copies, |trees, _| drift(&early, &trees, random));
        Self { population, top: Vec::new(), merit: None }
    }

    pub(super) fn lineup(&self, setup: &Setup) -> Lineup {
        Lineup::even(self.population.clone(), setup.evolution().plays)
    }

    pub(super) fn top(&self) -> Vec<&Tree> {
        self.top.iter().collect()
    }

    pub(super) fn trees(&self) -> Vec<&Tree> {
        self.top.iter().chain(&self.population).collect()
    }

    pub(super) fn forget_scores(&mut self) {
        self.merit = None;
    }

    pub(super) fn is_sound(&self, setup: &Setup) -> bool {
        self.population.len() == setup.experiment.population()
    }

    pub(super) fn advance(
        &mut self,
        setup: &Setup,
        sheet: &Sheet,
        generation: &Generation,
        random: &mut Random,
    ) {
        let (evolution, trees) = (setup.evolution(), &self.population);
        let parents = Parents::new(evolution, &sheet.rows());
        let merit = if setup.is_exact() { generation.best } else { generation.mean };
        if self.merit.is_none_or(|best| merit > best) {
            let ranked = parents.elites(1.0).into_iter().map(|index| &trees[index]);
            (self.top, self.merit) =
                (top_trees(ranked).into_iter().cloned().collect(), Some(merit));
        }
        let usual = variation(setup, evolution.crossover_rate, evolution.mutation_rate);
        if evolution.preset == Preset::Random {
            self.population = drift(&usual, trees, random);
            return;
        }
        let elites = parents.elites(evolution.elite_share).into_iter();
        let mut next = Vec::from_iter(elites.map(|index| trees[index].clone()));
        next.resize_with(trees.len(), || {
            let (parent, mate) = (parents.pick(random), parents.pick(random));
            usual.vary(&trees[parent], &trees[mate], random)
        });
        self.population = next;
    }
}

fn variation(setup: &Setup, crossover: f64, mutation: f64) -> Variation {
    let evolution = setup.evolution();
    let papers = (setup.gate.clone())
        .with(evolution.crossover, crossover)
        .with_each(PointMutator::all(evolution.deviation()), mutation);
    setup.steered(setup.with_users_operators(papers))
}

/// Every tree has one child, with a random mate.
fn drift(variation: &Variation, trees: &[Tree], random: &mut Random) -> Vec<Tree> {
    let child = |parent| {
        let mate = random.pick(trees).unwrap_or(parent);
        variation.vary(parent, mate, random)
    };
    trees.iter().map(child).collect()
}
