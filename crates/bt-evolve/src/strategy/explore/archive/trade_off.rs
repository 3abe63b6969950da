//! Sends the search along the Pareto front of the objectives.
//!
//! For a while it improves one objective of one tree of the front, and lets the others get worse only halfway to the next tree
//! (the epsilon-constraint method). That fills hollows of the front too, which no weighted sum can reach.

use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::{Known, View};
use crate::stats::{Moments, pareto};
use crate::strategy::Setup;
use crate::strategy::explore::aim::Charge;
use crate::strategy::explore::screening::is_crowd;

/// A course lasts until the end of the generation in which it has had this many trials. Screening takes longer.
const COURSE_TRIALS: u64 = 40;
const COURSE_TRIALS_IN_CROWD: u64 = 100;

/// The share of courses that push an end of the front outward.
const END_SHARE: f64 = 0.4;

/// The weight of the other objectives, so that a tree that is better in one of them alone still wins.
const SIDE_WEIGHT: f64 = 0.1;

/// The penalty on another objective is such that the next tree of the front would lose this many times what it gains, but
/// it stays within this range.
const DETERRENCE: f64 = 2.0;
const PENALTIES: (f64, f64) = (1.5, 6.0);

/// A tree breaks new ground if it is ahead of each tree of the front in some objective, by this share of the range.
const NEW_GROUND: f64 = 0.08;

/// The most candidates for the front.
const CANDIDATES: usize = 14;

/// A tree is on the front only if it has this chance of keeping each limit.
const LEAST_CHANCE: f64 = 0.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Course {
    /// For each objective: the slope, the penalty and the kink of its charge.
    charges: Vec<[f64; 3]>,
    /// The trials of the search when it began.
    began: u64,
}

impl Course {
    pub(super) fn fits(&self, setup: &Setup) -> bool {
        self.charges.len() == setup.criteria.objectives().len()
    }

    pub(super) fn is_over(&self, setup: &Setup, trials: u64) -> bool {
        let length = if is_crowd(setup) { COURSE_TRIALS_IN_CROWD } else { COURSE_TRIALS };
        // A deterministic search may have run out of new trees here, and then plays no trials.
        setup.is_exact() || trials.saturating_sub(self.began) >= length.min(self.began / 2)
    }
}

impl View<'_> {
    fn objective_indices(&self) -> std::ops::Range<usize> {
        self.setup.criteria.bounds.len()..self.setup.criteria.all.len()
    }

    /// A tree's cost in each objective, with a discount for its luck.
    pub(super) fn objectives(&self, known: &Known) -> Vec<f64> {
        self.objective_indices().map(|index| self.high_cost(known, index)).collect()
    }

    /// The point of each tree. It is not finite if the tree is unlikely to keep the limits.
    fn points(&self) -> Vec<Vec<f64>> {
        let point = |known: &Known| match self
            .excesses(known)
            .iter()
            .all(|one| one.chance() >= LEAST_CHANCE)
        {
            true => self.objectives(known),
            false => vec![f64::NAN; self.objective_indices().len()],
        };
        self.archive.known.iter().map(point).collect()
    }

    /// The indices of the candidates for the front, evenly spread over it.
    pub(super) fn front(&self) -> Vec<usize> {
        if self.objective_indices().is_empty() {
            return Vec::new();
        }
        pareto::best_spread(&self.points(), CANDIDATES)
    }

    /// Whether some agents' costs are so far from every tree of the front, and so good, that their tree may belong to it.
    pub(super) fn is_new_ground(&self, costs: &[Moments]) -> bool {
        let high = |index: usize| Some(costs[index].mean()? + costs[index].standard_error()?);
        let Some(point) = self.objective_indices().map(high).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let points = self.points();
        let front = pareto::front(&points);
        let units = self.units(&points, &front);
        let is_ahead_of = |other: &[f64]| {
            (0..point.len()).any(|axis| other[axis] - point[axis] > NEW_GROUND * units[axis])
        };
        !point.is_empty() && front.iter().all(|&member| is_ahead_of(&points[member]))
    }

    /// What counts as the whole range of each objective. While the front is narrow, that is the spread of all trials.
    fn units(&self, points: &[Vec<f64>], front: &[usize]) -> Vec<f64> {
        let unit = |(axis, index): (usize, usize)| {
            let range = pareto::range(front.iter().map(|&member| points[member][axis]));
            let spread = self.archive.all.costs.of(index).deviation().unwrap_or(0.0);
            Some(range.max(spread)).filter(|unit| unit.is_normal()).unwrap_or(1.0)
        };
        self.objective_indices().enumerate().map(unit).collect()
    }

    /// Draws the index of a tree to go on from, and the course for it. A wide gap of the front is drawn more often.
    pub(super) fn new_course(&self, random: &mut Random) -> Option<(usize, Course)> {
        let points = self.points();
        let front = pareto::front(&points);
        let (units, axis) =
            (self.units(&points, &front), random.index(self.objective_indices().len())?);
        // Each member, with the nearest one that is better on the axis and the distance to it.
        let gaps = Vec::from_iter(front.iter().filter_map(|&from| {
            let better = front.iter().filter(|&&other| points[other][axis] < points[from][axis]);
            let gap =
                |&to: &usize| (from, to, pareto::distance(&points[from], &points[to], &units));
            better.map(gap).min_by(|a, b| a.2.total_cmp(&b.2))
        }));
        let gap = random.weighted(gaps.iter().map(|gap| gap.2)).map(|index| &gaps[index]);
        let gap = gap.filter(|_| !random.chance(END_SHARE));
        let end = front.iter().min_by(|&&a, &&b| points[a][axis].total_cmp(&points[b][axis]));
        let charge = |other: usize| match gap {
            _ if other == axis => [1.0 / units[axis], 0.0, 0.0],
            None => [SIDE_WEIGHT / units[other], 0.0, 0.0],
            Some(&(from, to, _)) => {
                let gain = (points[from][axis] - points[to][axis]) / units[axis];
                let allowed = (points[to][other] - points[from][other]).max(0.0) / 2.0;
                let penalty = (DETERRENCE * gain / (allowed / units[other]))
                    .max(PENALTIES.0)
                    .min(PENALTIES.1);
                [SIDE_WEIGHT / units[other], penalty / units[other], points[from][other] + allowed]
            }
        };
        let course =
            Course { charges: (0..units.len()).map(charge).collect(), began: self.archive.trials };
        // Without a tree that keeps the limits, the search goes on from the nearest.
        let from = gap.map(|gap| gap.0).or(end.copied()).or(self.archive.best().map(|_| 0))?;
        Some((from, course))
    }

    /// Before the first course, all objectives count alike.
    pub(super) fn objective_charges(&self, incumbent: Option<&Known>) -> Vec<Charge> {
        let even =
            || Vec::from_iter(self.units(&[], &[]).iter().map(|unit| [1.0 / unit, 0.0, 0.0]));
        let charges =
            self.archive.course.as_ref().map_or_else(even, |course| course.charges.clone());
        let charge = |(index, [slope, penalty, kink]): (usize, [f64; 3])| {
            let costs = incumbent.map(|known| known.results.costs.of(index)).unwrap_or_default();
            let error = self.noise[index] / costs.weight().max(1.0).sqrt();
            Charge { slope, penalty, kink, level: costs.mean().unwrap_or(kink), error }
        };
        self.objective_indices().zip(charges).map(charge).collect()
    }
}
