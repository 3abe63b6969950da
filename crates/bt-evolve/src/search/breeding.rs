//! How the paper makes one population from the last.

use bt_chromosome::{Diagnostic, Tree};
use gp_ops::{PointMutator, Random, Variation};

use crate::seeds::{self, Purpose};
use crate::{Experiment, Preset};

#[derive(Debug)]
pub(super) struct Breeder {
    /// For the rounds that make the first population.
    early: Variation,
    usual: Variation,
}

impl Breeder {
    pub(super) fn new(experiment: &Experiment) -> Result<Self, Diagnostic> {
        let evolution = experiment.evolution();
        let bare = Variation::new(experiment.offer()?, evolution.limits())?;
        let with_rates = |crossover, mutation| {
            let papers = bare
                .clone()
                .with(evolution.crossover, crossover)
                .with_each(PointMutator::all(evolution.deviation()), mutation);
            experiment.operators().fold(papers, |all, (own, chance)| all.with_shared(own, chance))
        };
        Ok(Self {
            early: with_rates(evolution.first_crossover_rate, evolution.first_mutation_rate),
            usual: with_rates(evolution.crossover_rate, evolution.mutation_rate),
        })
    }

    /// Copies of the start tree, after some rounds of variation without selection.
    pub(super) fn first(&self, experiment: &Experiment) -> Vec<Tree> {
        let mut random = seeds::stream(experiment.evolution().seed, Purpose::Breeding, 0);
        let copies = vec![experiment.start().clone().bare(); experiment.population()];
        (0..experiment.evolution().first_rounds)
            .fold(copies, |trees, _| drift(&self.early, &trees, &mut random))
    }

    /// The population that follows the generation of a number.
    pub(super) fn next(
        &self,
        experiment: &Experiment,
        trees: &[Tree],
        scores: &[f64],
        number: usize,
    ) -> Vec<Tree> {
        let evolution = experiment.evolution();
        let random = &mut seeds::stream(evolution.seed, Purpose::Breeding, number as u64);
        if evolution.preset == Preset::Random {
            return drift(&self.usual, trees, random);
        }
        let elites = (evolution.elite_share * trees.len() as f64).round() as usize;
        // A small population must not round its elite away.
        let elites = elites.max(usize::from(evolution.elite_share > 0.0 && trees.len() > 1));
        let mut next: Vec<Tree> =
            gp_ops::elites(scores, elites).iter().map(|&i| trees[i].clone()).collect();
        next.resize_with(trees.len(), || {
            let mut parent =
                || &trees[gp_ops::tournament(scores, evolution.tournament, random).unwrap_or(0)];
            let (parent, mate) = (parent(), parent());
            self.usual.vary(parent, mate, random)
        });
        next
    }
}

/// Every tree has one child, with a random mate.
fn drift(variation: &Variation, trees: &[Tree], random: &mut Random) -> Vec<Tree> {
    let child = |parent| {
        let mate = random.pick(trees).unwrap_or(parent);
        variation.vary(parent, mate, random)
    };
    trees.iter().map(child).collect()
}
