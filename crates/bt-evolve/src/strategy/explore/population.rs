//! Breeding: a population of different trees, whose scores are pooled for as long as they last.

use std::collections::{HashMap, HashSet};

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::front::Front;
use crate::eval::{Request, ScoreSheet};
use crate::experiment::Technique;
use crate::stats::{Moments, mean};
use crate::strategy::Setup;
use crate::strategy::mutation::{Mutation, attempts};
use crate::strategy::parents::Parents;

/// The weight that a score keeps from one generation to the next, as its rivals get better.
const MEMORY: f64 = 0.9;

/// What a node costs in selection, in standard deviations of the elite's scores. Junk that hides in the
/// noise is cheap to keep out here, and dear to race out later.
const TOLL: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Population {
    /// The elite, best first, and then the children.
    members: Vec<Member>,
    elites: usize,
    /// The highest mean score that the elite has had, and the generations since.
    record: Option<f64>,
    stalled: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Member {
    tree: Tree,
    pool: Pool,
}

/// A tree's past scores in each case, each less the elite's mean in that generation. That takes out
/// the luck of the seed, and what the tree owes to weak rivals.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pool {
    sums: Vec<f64>,
    weight: f64,
}

impl Pool {
    /// Adds a score for each case, and gives the means. One `usual` score counts too, so that a single
    /// lucky play does not outrank many good ones.
    fn add(&mut self, scores: impl ExactSizeIterator<Item = f64>, usual: f64) -> Vec<f64> {
        self.sums.resize(scores.len(), 0.0);
        self.sums.iter_mut().zip(scores).for_each(|(sum, score)| *sum = MEMORY * *sum + score);
        self.weight = MEMORY * self.weight + 1.0;
        let means = Vec::from_iter(self.sums.iter().map(|sum| (sum + usual) / (self.weight + 1.0)));
        if !means.iter().all(|mean| mean.is_finite()) {
            *self = Self::default();
        }
        means
    }
}

impl Population {
    /// The start trees and their descendants.
    pub(super) fn new(mutation: &Mutation<'_>, random: &mut Random) -> Self {
        let member = |tree: &Tree| Member { tree: tree.clone(), pool: Pool::default() };
        let members = Vec::from_iter(
            mutation.starts.iter().take(mutation.setup.experiment.population()).map(member),
        );
        let mut population = Self { elites: members.len(), members, record: None, stalled: 0 };
        population.fill(mutation.setup, &HashMap::new(), || mutation.descendant(random));
        population
    }

    /// Pooled scores are relative to the elite's, and so still hold.
    pub(super) fn forget_scores(&mut self) {
        self.record = None;
    }

    /// Makes the next generation its last.
    pub(super) fn wind_up(&mut self) {
        (self.record, self.stalled) = (Some(f64::MAX), u32::MAX as usize);
    }

    pub(super) fn request(&self, setup: &Setup) -> Request {
        Request::even(self.trees().cloned().collect(), setup.evolution().plays)
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.members.iter().map(|member| &member.tree)
    }

    pub(super) fn elites(&self) -> impl Iterator<Item = &Tree> {
        self.trees().take(self.elites)
    }

    pub(super) fn is_sound(&self, setup: &Setup) -> bool {
        self.members.len() == setup.experiment.population()
            && (1..=self.members.len()).contains(&self.elites)
    }

    /// Breeds the next generation, and returns whether breeding has stalled.
    pub(super) fn advance(
        &mut self,
        mutation: &Mutation<'_>,
        sheet: &ScoreSheet,
        front: &mut Front,
        random: &mut Random,
    ) -> bool {
        let (setup, scores) = (mutation.setup, sheet.scores());
        let evolution = setup.evolution();
        if setup.is_exact() {
            self.trees().zip(&scores).for_each(|(tree, &score)| front.offer(tree, score));
        }
        let elite: Moments =
            scores[..self.elites].iter().copied().filter(|s| s.is_finite()).collect();
        let level = elite.mean().unwrap_or(f64::NAN);
        self.stalled = self.stalled.saturating_add(1);
        if level.is_finite() && self.record.is_none_or(|record| level > record) {
            (self.record, self.stalled) = (Some(level), 0);
        }

        let ratings = self.rate(setup, sheet, elite);
        let (old, parents) = (std::mem::take(&mut self.members), Parents::new(evolution, &ratings));
        let elites = parents.elites(evolution.elite_share.max(f64::MIN_POSITIVE));
        self.members = elites.into_iter().map(|index| old[index].clone()).collect();
        if self.members.is_empty() {
            self.members.push(old[0].clone());
        }
        self.elites = self.members.len();
        let pools = old.iter().map(|member| (&member.tree, &member.pool)).collect();
        self.fill(setup, &pools, || {
            let (parent, mate) = (parents.pick(random), parents.pick(random));
            mutation.child(&old[parent].tree, &old[mate].tree, 1.0, random)
        });
        self.stalled >= evolution.patience
    }

    /// Each member's rating in each case.
    fn rate(&mut self, setup: &Setup, sheet: &ScoreSheet, elite: Moments) -> Vec<Vec<f64>> {
        let mut ratings = sheet.rows();
        if setup.is_exact() {
            return ratings;
        }
        let finite =
            |figure: Option<f64>| figure.filter(|figure| figure.is_finite()).unwrap_or(0.0);
        let (level, noise) = (finite(elite.mean()), finite(elite.deviation()));
        let usual = mean(sheet.scores().into_iter().filter(|score| score.is_finite())) - level;
        for (member, ratings) in self.members.iter_mut().zip(&mut ratings) {
            if setup.evolution().uses(Technique::Pooling) {
                *ratings = member.pool.add(ratings.iter().map(|score| score - level), usual);
            }
            if setup.evolution().uses(Technique::Parsimony) {
                let toll = TOLL * noise * setup.size(&member.tree) as f64;
                ratings.iter_mut().for_each(|rating| *rating -= toll);
            }
        }
        ratings
    }

    /// Adds new trees until it is full. Where none can be found, it repeats those that it has.
    fn fill(
        &mut self,
        setup: &Setup,
        pools: &HashMap<&Tree, &Pool>,
        mut make: impl FnMut() -> Option<Tree>,
    ) {
        let mut present: HashSet<Tree> = self.trees().cloned().collect();
        for place in self.members.len()..setup.experiment.population() {
            let member = match attempts(|| make().filter(|tree| present.insert(tree.clone()))) {
                Some(tree) => {
                    Member { pool: pools.get(&tree).copied().cloned().unwrap_or_default(), tree }
                }
                None => self.members[place / 2].clone(),
            };
            self.members.push(member);
        }
    }
}
