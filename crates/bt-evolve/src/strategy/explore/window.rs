//! The window: the latest seeds, on which children are compared with the incumbent (common random numbers).

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::screening::is_crowd;
use super::traces::{TraceId, Traces};
use crate::stats::Fingerprint;
use crate::strategy::Setup;

/// How many trees a seed remembers the scores of.
const REMEMBERED_TREES: usize = 4096;

/// Only this many of the newest seeds keep their traces.
pub(super) const TRACED_SEEDS: usize = 24;

/// The window starts with this many seeds. Its lengths grow by these multiples of the square root of the trials.
const FIRST_LENGTH: usize = 6;
const GROWTH_OF_LEAST: f64 = 0.15;
const GROWTH_OF_MOST: f64 = 0.6;

/// A trial of a crowd says more. Few of its children get as far as the race, so a close one can go on for longer.
pub(super) const FIRST_LENGTH_IN_CROWD: usize = 3;
const GROWTH_OF_MOST_IN_CROWD: f64 = 1.8;

/// A tree's results, by the numbers of the seeds.
pub(super) type Samples = BTreeMap<u64, Sample>;

/// A tree's result on one seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sample {
    /// `None` stands for a score that is NaN or infinite.
    pub score: Option<f64>,
    pub trace: Option<TraceId>,
    /// The cost in each limit and objective.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<f64>,
}

impl Sample {
    /// The result of a trial in which all agents ran a tree that is scored at this size.
    pub(super) fn new(
        setup: &Setup,
        records: impl Iterator<Item: AsRef<[f64]>> + Clone,
        size: usize,
        trace: Option<TraceId>,
    ) -> Self {
        let costs = setup.criteria.of_trial(records.clone(), size);
        let is_complete = costs.len() == setup.criteria.all.len();
        Self { score: setup.trial_score(records, size).filter(|_| is_complete), trace, costs }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Window {
    /// The newest first.
    pub seeds: VecDeque<Seed>,
    next_number: u64,
    /// The case of the next seed.
    next_case: usize,
}

/// A seed in one case, with all that has been played on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Seed {
    pub number: u64,
    pub case: usize,
    pub traces: Traces,
    /// The latest trees that have played it.
    played: VecDeque<(Fingerprint, Sample)>,
}

impl Seed {
    fn new(number: u64, case: usize) -> Self {
        Self { number, case, traces: Traces::default(), played: VecDeque::new() }
    }

    pub(super) fn recall(&self, tree: Fingerprint) -> Option<Sample> {
        self.played.iter().find(|(known, _)| *known == tree).map(|(_, sample)| sample.clone())
    }

    pub(super) fn remember(&mut self, tree: Fingerprint, sample: Sample) {
        self.played.push_front((tree, sample));
        self.played.truncate(REMEMBERED_TREES);
    }
}

/// How many seeds a comparison takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lengths {
    /// A child replaces the incumbent after this many at the earliest.
    pub least: usize,
    /// A close race goes on for up to this many.
    pub most: usize,
}

impl Lengths {
    /// Gains get smaller as a search goes on, so the lengths grow with the `trials` so far.
    pub(super) fn new(setup: &Setup, trials: u64) -> Self {
        let (cases, root) = (setup.cases(), (trials.min(1 << 24) as f64).sqrt());
        if setup.is_exact() {
            return Self { least: cases, most: cases };
        }
        let (first, most) = if is_crowd(setup) {
            (FIRST_LENGTH_IN_CROWD, GROWTH_OF_MOST_IN_CROWD)
        } else {
            (FIRST_LENGTH, GROWTH_OF_MOST)
        };
        let seeds = |growth: f64| (first + (growth * root) as usize).next_multiple_of(cases);
        Self { least: seeds(GROWTH_OF_LEAST), most: seeds(most) }
    }
}

impl Window {
    /// Returns a seed number that has not been used, for a trial outside the window.
    pub(super) fn fresh_number(&mut self) -> u64 {
        self.next_number = self.next_number.wrapping_add(1);
        self.next_number
    }

    /// Returns a new seed, which is not in the window yet. The cases take turns.
    pub(super) fn fresh_seed(&mut self, setup: &Setup) -> Seed {
        let case = self.next_case;
        self.next_case = (case + 1) % setup.cases();
        Seed::new(self.fresh_number(), case)
    }

    /// Adds new seeds at the old end, until there are `length`.
    pub(super) fn extend_to(&mut self, setup: &Setup, length: usize) {
        while self.seeds.len() < length {
            let later_case = self.seeds.back().map_or(self.next_case, |oldest| oldest.case);
            let seed =
                Seed::new(self.fresh_number(), (later_case + setup.cases() - 1) % setup.cases());
            self.seeds.push_back(seed);
        }
    }

    /// Adds seeds at the new end, and drops the oldest beyond `length`.
    pub(super) fn rotate(&mut self, fresh: Vec<Seed>, length: usize) {
        fresh.into_iter().for_each(|seed| self.seeds.push_front(seed));
        self.seeds.truncate(length);
        self.seeds.iter_mut().skip(TRACED_SEEDS).for_each(|seed| seed.traces = Traces::default());
    }

    pub(super) fn skip_seeds(&mut self, count: u64) {
        self.next_number = self.next_number.wrapping_add(count);
    }

    pub(super) fn clear(&mut self) {
        self.seeds.clear();
    }

    pub(super) fn holds(&self, number: u64) -> bool {
        self.seeds.iter().any(|seed| seed.number == number)
    }

    /// Returns a seed, and whether it keeps traces.
    pub(super) fn seed_mut(&mut self, number: u64) -> Option<(&mut Seed, bool)> {
        let mut seeds = self.seeds.iter_mut().enumerate();
        seeds
            .find(|(_, seed)| seed.number == number)
            .map(|(place, seed)| (seed, place < TRACED_SEEDS))
    }

    pub(super) fn fits(&self, setup: &Setup) -> bool {
        self.seeds
            .iter()
            .map(|seed| seed.case)
            .chain([self.next_case])
            .all(|case| case < setup.cases())
    }
}
