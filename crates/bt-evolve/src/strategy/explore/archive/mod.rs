//! Where there are limits or objectives: the trees that are worth coming back to, and their means.
//!
//! A race is too short to tell whether a mean is within a limit, so the incumbent strays across it now and then. The
//! archive keeps the best trees on both sides, plays the promising ones again, and gives the search its [aim](super::aim).

mod limits;
mod trade_off;

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::front::Front;
use super::screening::is_crowd;
use super::window::{Sample, Samples};
use crate::stats::{Excess, Moments, Profile, Prospect, pareto, pooled_deviation, rank_prospects};
use crate::strategy::{Setup, TOP_TREES};
use trade_off::Course;

/// The most trees that it keeps from one generation to the next, besides its best few.
const CAPACITY: usize = 32;

/// A child that has lost its race is considered if it has played this many seeds, or all that a race takes. In a crowd one will do.
const LEAST_SEEDS: usize = 3;

/// A tree is played again until it has had this many times the square root of the search's trials.
const RETESTS: f64 = 4.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Archive {
    /// Between two generations, the most promising one is first.
    known: Vec<Known>,
    /// The results of all trees in all trials, which give the scale of each figure.
    all: Results,
    /// For each limit, the factor on its usual penalty.
    pressures: Vec<f64>,
    course: Option<Course>,
    /// The trials of the search at the end of the last generation.
    trials: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Known {
    pub tree: Tree,
    pub results: Results,
    is_start: bool,
    /// Whether it is from before a restart, so that the search does not go back to it.
    is_set_aside: bool,
}

/// The scores and the costs of some trials.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Results {
    pub scores: Moments,
    costs: Profile,
    invalid: usize,
}

impl Results {
    fn add(&mut self, sample: &Sample) {
        let scores = sample.score.map(|score| self.scores.with(Moments::from_iter([score])));
        match scores.filter(|scores| scores.is_finite()) {
            Some(scores) => {
                self.scores = scores;
                self.costs.add(&sample.costs);
            }
            None => self.invalid = self.invalid.saturating_add(1),
        }
    }

    fn count(&self) -> usize {
        self.scores.count().saturating_add(self.invalid)
    }
}

/// An archive with what follows from its figures.
struct View<'a> {
    archive: &'a Archive,
    setup: &'a Setup,
    /// The standard deviation of one trial's score, and that of each of its costs.
    score_noise: f64,
    noise: Vec<f64>,
}

impl View<'_> {
    /// A score that the tree probably reaches. Invalid scores count as far below the usual ones.
    fn low_score(&self, Known { results, .. }: &Known) -> f64 {
        let far_below = 4.0 * self.archive.all.scores.deviation().unwrap_or(0.0);
        let faults = far_below * results.invalid as f64 / results.count() as f64;
        let error = self.score_noise / results.scores.weight().sqrt();
        results.scores.mean().map_or(f64::NAN, |mean| mean - error - faults)
    }

    /// A cost that the tree probably stays below.
    fn high_cost(&self, known: &Known, criterion: usize) -> f64 {
        let costs = known.results.costs.of(criterion);
        costs.mean().map_or(f64::NAN, |mean| mean + self.noise[criterion] / costs.weight().sqrt())
    }

    /// All that a tree is judged by, as a point of a Pareto front.
    fn point(&self, known: &Known) -> Vec<f64> {
        let mut point = self.objectives(known);
        if point.is_empty() {
            point.push(-self.low_score(known));
        }
        point.extend(self.outlook(known).iter().map(|one| (one.mean + one.error).max(0.0)));
        point
    }

    fn prospects(&self) -> Vec<Prospect> {
        let prospect =
            |known| Prospect { score: self.low_score(known), excesses: self.outlook(known) };
        self.archive.known.iter().map(prospect).collect()
    }
}

impl Archive {
    pub(super) fn new(setup: &Setup) -> Self {
        let start =
            |tree| Known { tree, results: Results::default(), is_start: true, is_set_aside: false };
        let needs_start = setup.criteria.bounds.contains(&None);
        Self {
            known: Vec::from_iter(needs_start.then(|| start(setup.tidy_start()))),
            pressures: vec![1.0; setup.criteria.bounds.len()],
            ..Self::default()
        }
    }

    pub(super) fn is_unused(&self) -> bool {
        self.known.is_empty() && self.pressures.is_empty()
    }

    pub(super) fn fits(&self, setup: &Setup) -> bool {
        self.pressures.len() == setup.criteria.bounds.len()
            && (self.known.is_empty() || !setup.criteria.is_empty())
            && self.course.as_ref().is_none_or(|course| course.fits(setup))
    }

    fn view<'a>(&'a self, setup: &'a Setup) -> View<'a> {
        let noise = |figure: &dyn Fn(&Results) -> Moments| match setup.is_exact() {
            true => 0.0,
            false => pooled_deviation(self.known.iter().map(|known| figure(&known.results))),
        };
        let criteria = 0..setup.criteria.all.len();
        View {
            archive: self,
            setup,
            score_noise: noise(&|results| results.scores),
            noise: criteria.map(|index| noise(&|results| results.costs.of(index))).collect(),
        }
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.known.iter().map(|known| &known.tree)
    }

    /// The most promising tree, once any has a score.
    pub(super) fn best(&self) -> Option<&Known> {
        self.known.first().filter(|known| known.results.scores.count() > 0)
    }

    fn find(&self, tree: &Tree) -> Option<&Known> {
        self.known.iter().find(|known| known.tree == *tree)
    }

    /// Counts a trial. A deterministic world's scores come complete with [`enter`](Self::enter), unless this is a retest.
    pub(super) fn count(&mut self, setup: &Setup, tree: &Tree, sample: &Sample, is_retest: bool) {
        if setup.criteria.is_empty() {
            return;
        }
        self.all.add(sample);
        let is_due = |known: &&mut Known| {
            !setup.is_exact() || is_retest && known.results.count() < setup.cases()
        };
        let known = self.known.iter_mut().find(|known| known.tree == *tree).filter(is_due);
        known.into_iter().for_each(|known| known.results.add(sample));
    }

    /// Adds a tree with the results of its race, unless more is known about it.
    pub(super) fn enter(&mut self, setup: &Setup, tree: &Tree, samples: &Samples) {
        let Some(new) = Self::candidate(setup, tree, samples) else { return };
        match self.known.iter_mut().find(|known| known.tree == *tree) {
            Some(known) if known.results.count() < new.results.count() => {
                known.results = new.results
            }
            Some(_) => {}
            None => self.known.push(new),
        }
    }

    /// Adds a child that has lost its race, if it may serve another aim.
    pub(super) fn offer(&mut self, setup: &Setup, tree: &Tree, samples: &Samples, least: usize) {
        let new = Self::candidate(setup, tree, samples);
        let least = if is_crowd(setup) { 1 } else { LEAST_SEEDS.min(least) };
        let Some(new) = new.filter(|_| samples.len() >= least) else { return };
        let view = self.view(setup);
        let point = view.point(&new);
        let is_as_good = |known: &Known| view.point(known).iter().zip(&point).all(|(a, b)| a <= b);
        if self.known.len() < 4 * CAPACITY && !self.known.iter().any(is_as_good) {
            self.enter(setup, tree, samples);
        }
    }

    /// Whether a child that has lost the screening should race all the same, because it may fill a gap of the front.
    pub(super) fn is_new_ground(&self, setup: &Setup, tree: &Tree, profile: &Profile) -> bool {
        !setup.criteria.objectives().is_empty()
            && self.view(setup).is_new_ground(&setup.criteria.of_profile(profile, setup.size(tree)))
    }

    fn candidate(setup: &Setup, tree: &Tree, samples: &Samples) -> Option<Known> {
        if setup.criteria.is_empty() || setup.is_exact() && samples.len() < setup.cases() {
            return None;
        }
        let mut results = Results::default();
        samples.values().for_each(|sample| results.add(sample));
        Some(Known { tree: tree.clone(), results, is_start: false, is_set_aside: false })
    }

    pub(super) fn set_all_aside(&mut self) {
        self.known.iter_mut().for_each(|known| known.is_set_aside = true);
    }

    /// Adapts the penalties, ranks the trees, and drops those that are no longer needed.
    pub(super) fn end_generation(&mut self, setup: &Setup, incumbent: &Tree, trials: u64) {
        if setup.criteria.is_empty() {
            return;
        }
        self.trials = trials;
        self.pressures = self.view(setup).adapted_pressures(incumbent);
        let view = self.view(setup);
        let ranked = rank_prospects(&view.prospects());
        let points = Vec::from_iter(self.known.iter().map(|known| view.point(known)));
        let varied = pareto::best_spread(&points, CAPACITY);
        let is_needed = |&(rank, index): &(usize, usize)| {
            let Known { tree, is_start, .. } = &self.known[index];
            rank < TOP_TREES || varied.contains(&index) || *is_start || tree == incumbent
        };
        let needed = ranked.into_iter().enumerate().filter(is_needed);
        self.known = needed.map(|(_, index)| self.known[index].clone()).collect();
    }

    /// Before a generation, returns the tree that the search should go on from, if that is not the incumbent.
    pub(super) fn steer(
        &mut self,
        setup: &Setup,
        incumbent: &Tree,
        random: &mut Random,
    ) -> Option<&Known> {
        let index = if setup.criteria.objectives().is_empty() {
            self.view(setup).refuge(incumbent)?
        } else if self.course.as_ref().is_none_or(|course| course.is_over(setup, self.trials)) {
            let (index, course) = self.view(setup).new_course(random)?;
            self.course = Some(course);
            index
        } else {
            return None;
        };
        Some(&self.known[index]).filter(|known| known.tree != *incumbent)
    }

    pub(super) fn aim(&self, setup: &Setup, incumbent: &Tree) -> Aim {
        if setup.criteria.is_empty() {
            return Aim::default();
        }
        let (view, known) = (self.view(setup), self.find(incumbent));
        let mut charges = view.limit_charges(known);
        charges.extend(view.objective_charges(known));
        Aim { ignores_score: !setup.criteria.objectives().is_empty(), charges }
    }

    /// Plans up to `most` trials for the trees whose means matter most. Each is a tree with the index of a case.
    pub(super) fn retests(&self, setup: &Setup, most: usize) -> Vec<(Tree, usize)> {
        let enough = match setup.is_exact() {
            true => setup.cases(),
            false => (RETESTS * (self.trials as f64).sqrt()) as usize,
        };
        let leaders = match setup.criteria.objectives().is_empty() {
            true => Vec::from_iter(0..self.known.len().min(TOP_TREES - 1)),
            false => self.view(setup).front(),
        };
        let due = self.known.iter().enumerate();
        let due = due.filter(|(index, known)| known.is_start || leaders.contains(index));
        let mut due = Vec::from_iter(due.map(|(_, known)| (known.results.count(), &known.tree)));
        let next = || {
            let (count, tree) =
                due.iter_mut().filter(|one| one.0 < enough).min_by_key(|one| one.0)?;
            *count += 1;
            Some((Tree::clone(tree), (*count - 1) % setup.cases()))
        };
        std::iter::from_fn(next).take(most).collect()
    }

    /// Each tree's excess over each limit, the most promising tree first.
    pub(super) fn excesses(&self, setup: &Setup) -> Vec<Vec<Excess>> {
        let view = self.view(setup);
        self.known.iter().map(|known| view.excesses(known)).collect()
    }

    /// The candidates for the Pareto front of the objectives.
    pub(super) fn front(&self, setup: &Setup) -> Vec<&Tree> {
        self.view(setup).front().into_iter().map(|index| &self.known[index].tree).collect()
    }

    /// The Pareto front of score against size, among the trees that keep the limits.
    pub(super) fn smaller(&self, setup: &Setup, size: usize) -> Vec<&Tree> {
        let (view, mut front) = (self.view(setup), Front::default());
        let keeps = |known: &&Known| view.excesses(known).into_iter().all(Excess::is_kept);
        self.known
            .iter()
            .filter(keeps)
            .for_each(|known| front.offer(&known.tree, view.low_score(known)));
        front.below(size).into_iter().filter_map(|tree| Some(&self.find(tree)?.tree)).collect()
    }
}
