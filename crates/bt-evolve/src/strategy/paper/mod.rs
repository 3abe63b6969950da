//! The algorithm of the EvolvingBehavior paper, and its random baseline.

use bt_chromosome::Tree;
use gp_ops::{Operator, PointMutator, Random, Variation};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::eval::{Request, ScoreSheet};
use crate::experiment::{Preset, refuse_limits};
use crate::protocol::Error;
use crate::strategy::mutation::check_operator_weights;
use crate::strategy::parents::Parents;
use crate::strategy::{
    Ending, Findings, Kind, Setup, Sizing, Stage, Strategy, Work, from_json, to_json, top_trees,
};

pub(super) const KIND: Kind = Kind {
    state: ("paper", 1),
    check: |experiment| {
        refuse_limits(experiment)?;
        check_operator_weights(experiment, vec![experiment.evolution().crossover.name()])
    },
    start: |setup, starts, random| {
        setup.require_unlocked_starts()?;
        Ok(Box::new(Paper::new(setup, starts, random)))
    },
    restore: |setup, source| {
        Ok(Box::new(from_json(setup, source, |paper: &Paper| {
            (paper.population.len() == setup.experiment.population()).then(|| paper.trees())
        })?))
    },
    sizing: Sizing::Actual,
    ending: Ending::Unconfirmed,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Paper {
    /// The trees of the next generation.
    population: Vec<Tree>,
    /// The best different trees of the best generation, best first.
    top: Vec<Tree>,
    /// That generation's mean score, or its best score in a deterministic world.
    merit: Option<f64>,
}

impl Paper {
    /// Copies of the start trees, after some rounds of variation without selection.
    fn new(setup: &Setup, starts: &[Tree], random: &mut Random) -> Self {
        let (experiment, evolution) = (&setup.experiment, setup.evolution());
        let early = variation(setup, evolution.first_crossover_rate, evolution.first_mutation_rate);
        let copies = starts.iter().map(|start| start.clone().bare()).cycle();
        let copies = Vec::from_iter(copies.take(experiment.population()));
        let population =
            (0..evolution.first_rounds).fold(copies, |trees, _| drift(&early, &trees, random));
        Self { population, top: Vec::new(), merit: None }
    }

    fn trees(&self) -> Vec<&Tree> {
        self.top.iter().chain(&self.population).collect()
    }
}

impl Strategy for Paper {
    fn work(&self, setup: &Setup, _: Random, _: u64) -> Work {
        Work::Batch(Request::even(self.population.clone(), setup.evolution().plays))
    }

    fn stage(&self) -> Stage {
        Stage::Breeding
    }

    fn best(&self, _: &Setup) -> Vec<&Tree> {
        self.top.iter().collect()
    }

    fn findings(&self, setup: &Setup) -> Findings<'_> {
        Findings { candidates: self.best(setup), notable: self.trees(), ..Findings::default() }
    }

    fn forget_scores(&mut self, _: &Setup) {
        self.merit = None;
    }

    fn save(&self) -> Box<RawValue> {
        to_json(self)
    }

    fn advance(
        &mut self,
        setup: &Setup,
        sheet: &ScoreSheet,
        random: &mut Random,
    ) -> Result<(), Error> {
        let (evolution, trees) = (setup.evolution(), &self.population);
        let parents = Parents::new(evolution, &sheet.rows());
        let merit = sheet.best_and_moments().and_then(|(best, moments)| {
            if setup.is_exact() { Some(sheet.scores()[best]) } else { moments.mean() }
        });
        let merit = merit.filter(|merit| merit.is_finite()).unwrap_or(f64::MIN);
        if self.merit.is_none_or(|best| merit > best) {
            let ranked = parents.elites(1.0).into_iter().map(|index| &trees[index]);
            (self.top, self.merit) =
                (top_trees(ranked).into_iter().cloned().collect(), Some(merit));
        }
        let usual = variation(setup, evolution.crossover_rate, evolution.mutation_rate);
        if evolution.preset == Preset::Random {
            self.population = drift(&usual, trees, random);
            return Ok(());
        }
        let elites = parents.elites(evolution.elite_share).into_iter();
        let mut next = Vec::from_iter(elites.map(|index| trees[index].clone()));
        next.resize_with(trees.len(), || {
            let (parent, mate) = (parents.pick(random), parents.pick(random));
            usual.vary(&trees[parent], &trees[mate], random)
        });
        self.population = next;
        Ok(())
    }
}

fn variation(setup: &Setup, crossover: f64, mutation: f64) -> Variation {
    let evolution = setup.evolution();
    let papers = (setup.gate.clone())
        .with(evolution.crossover, crossover)
        .with_each(PointMutator::all(evolution.deviation(1.0)), mutation);
    setup.steered(setup.with_users_operators(papers))
}

/// Makes one child of every tree, with a random mate and without any selection.
fn drift(variation: &Variation, trees: &[Tree], random: &mut Random) -> Vec<Tree> {
    let child = |parent| {
        let mate = random.pick(trees).unwrap_or(parent);
        variation.vary(parent, mate, random)
    };
    trees.iter().map(child).collect()
}
