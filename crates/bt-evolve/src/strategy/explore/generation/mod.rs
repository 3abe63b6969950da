//! One generation: a stream of trials, of which a fixed number are pending at any time.
//!
//! Outcomes are taken in the order of their trials, and each makes room for one more trial. So the result does not
//! depend on the workers. A generation ends with a few trials of the incumbent on new seeds. They give an unbiased
//! estimate of its score, and then replace the oldest seeds of the window.

mod breed;
mod counts;
mod judge;
mod plan;
mod schedule;
mod shared;
mod take;

use std::collections::VecDeque;
use std::sync::Arc;

use bt_chromosome::Tree;
use bt_world::Outcome;
use gp_ops::Random;

use super::Explorer;
use super::children::Breeder;
use super::traces::{Conditions, Trace, Tracing};
use super::trust::Use;
use super::window::{Lengths, Seed, TRACED_SEEDS};
use crate::experiment::Technique;
use crate::stats::Moments;
use crate::strategy::{Figures, Play, Setup, Strategy, Stream};
use counts::Counts;
use schedule::Schedule;

#[derive(Debug)]
pub(super) struct Generation {
    explorer: Explorer,
    random: Random,
    conditions: Conditions,
    breeder: Breeder,
    lengths: Lengths,
    /// Whether the incumbent has no score yet. Its trials then come first, and it keeps its place.
    is_opening: bool,
    /// The most trials of the whole generation, and those that are still to be planned.
    trials: usize,
    left: Schedule,
    pending: VecDeque<Pending>,
    /// The trees of the archive that are still to play, each with its case.
    retests: Vec<(Tree, usize)>,
    /// The seeds of the estimate.
    fresh_seeds: Vec<Seed>,
    /// The incumbent's scores on them. `None` stands for one that is not finite.
    fresh_scores: Vec<Option<f64>>,
    has_got_trace: bool,
    /// Whether replays can score a tree on the whole window, so that deletions need no trials.
    can_prune: bool,
    counts: Counts,
}

/// A trial whose outcome has not been taken yet.
#[derive(Debug)]
enum Pending {
    /// All agents run one tree.
    Own { tree: Tree, seed: u64, purpose: Purpose, tracing: Option<Tracing> },
    /// Each agent runs the tree at its index in `trees`. The first is the incumbent with the number `parent`.
    Shared { trees: Vec<Tree>, agents: Vec<usize>, parent: u64 },
}

#[derive(Debug)]
enum Purpose {
    /// A comparison on a seed of the window. A replay may have foretold the first words of its trace.
    Race(Option<(Arc<Trace>, usize)>),
    Estimate,
    /// For the means of a tree in the archive.
    Retest,
    /// To see whether a trial without probes gives this score too.
    Audit(Option<f64>),
}

impl Generation {
    /// `wasted` is the number of trials of earlier attempts at it that gave no finite score.
    pub(super) fn new(
        mut explorer: Explorer,
        setup: &Setup,
        mut random: Random,
        wasted: u64,
    ) -> Self {
        let evolution = setup.evolution();
        let may_restart = setup.is_exact()
            && evolution.uses(Technique::Restarts)
            && !setup.stays_close()
            && setup.criteria.objectives().is_empty();
        if may_restart && explorer.stalled > evolution.patience {
            explorer.restart(setup);
        }
        explorer.steer(setup, &mut random);
        let is_opening =
            explorer.leader().samples.is_empty() && explorer.leader().fresh.count() == 0;
        let (schedule, lengths) = if is_opening {
            Schedule::opening(setup, wasted)
        } else {
            Schedule::next(setup, &explorer)
        };
        explorer.window.skip_seeds(wasted);
        explorer.window.extend_to(setup, lengths.least);
        let conditions = explorer.observed_conditions(setup, &mut random);
        let can_prune =
            lengths.least <= TRACED_SEEDS && !explorer.incumbents_traces().any(Trace::is_cut_off);
        let mut this = Self {
            can_prune,
            breeder: Breeder::new(setup, &conditions.inform(setup.gate.clone())),
            explorer,
            random,
            conditions,
            lengths,
            is_opening,
            trials: schedule.trials(),
            left: schedule,
            pending: VecDeque::new(),
            retests: Vec::new(),
            fresh_seeds: Vec::new(),
            fresh_scores: Vec::new(),
            has_got_trace: false,
            counts: Counts::default(),
        };
        this.judge_all(setup);
        this
    }

    /// Whether the incumbent must stay, because its estimate is being played.
    fn is_frozen(&self, setup: &Setup) -> bool {
        !setup.is_exact() && (self.is_opening || self.left.racing == 0)
    }

    /// Updates the incumbent's estimate. The start tree was not chosen for any score, and an exact one is no luck.
    fn estimate(&mut self, setup: &Setup) {
        let incumbent = &mut self.explorer.incumbent;
        if self.is_opening || setup.is_exact() {
            self.fresh_scores = incumbent.samples.values().map(|sample| sample.score).collect();
            incumbent.fresh = Moments::default();
        }
        let invalid = self.counts.totals.stand_in();
        let scores = self.fresh_scores.iter().map(|score| score.unwrap_or(invalid));
        let scores = Moments::from_iter(scores.filter(|score| score.is_finite()));
        let scores = if setup.is_exact() { scores.mean().into_iter().collect() } else { scores };
        incumbent.fresh = Some(incumbent.fresh.with(scores))
            .filter(|all| all.is_finite())
            .unwrap_or(incumbent.fresh);
        self.explorer.archive.enter(setup, &incumbent.tree, &incumbent.samples);
        if let Some(level) = incumbent.fresh.mean().filter(|_| setup.criteria.is_empty()) {
            let error = incumbent.fresh.standard_error().unwrap_or(0.0);
            self.explorer.front.offer(&incumbent.tree, level - 2.0 * error);
        }
        if self.is_opening {
            self.explorer.start_scores = incumbent.fresh;
        }
    }
}

impl Explorer {
    fn incumbents_traces(&self) -> impl Iterator<Item = &Trace> {
        self.window.seeds.iter().filter_map(|seed| {
            let id = self.incumbent.samples.get(&seed.number)?.trace?;
            Some(&**seed.traces.get(seed.traces.find(id)?)?)
        })
    }

    /// The conditions of the primitive set, with thresholds from the incumbent's traces.
    fn observed_conditions(&self, setup: &Setup, random: &mut Random) -> Conditions {
        let mut conditions = Conditions::new(&setup.gate, &self.trust.unstable);
        if setup.evolution().uses(Technique::ObservedThresholds) {
            conditions.observe(&Vec::from_iter(self.incumbents_traces()), random);
        }
        conditions
    }
}

impl Stream for Generation {
    fn trials(&self) -> u64 {
        self.trials as u64
    }

    fn next(&mut self, setup: &Setup) -> Option<Play> {
        if self.pending.len() < setup.evolution().parallel_trials { self.plan(setup) } else { None }
    }

    fn take(&mut self, setup: &Setup, outcome: &Outcome) {
        self.explorer.trials = self.explorer.trials.saturating_add(1);
        match self.pending.pop_front() {
            Some(Pending::Own { tree, seed, purpose, tracing }) => {
                self.take_own(setup, outcome, (&tree, seed), purpose, tracing)
            }
            Some(Pending::Shared { trees, agents, parent }) => {
                self.take_shared(setup, outcome, &trees, &agents, parent)
            }
            None => {}
        }
    }

    fn finish(mut self: Box<Self>, setup: &Setup) -> (Box<dyn Strategy>, Option<Figures>) {
        self.estimate(setup);
        let Self { mut explorer, counts, fresh_seeds, lengths, has_got_trace, .. } = *self;
        explorer.archive.end_generation(setup, &explorer.incumbent.tree, explorer.trials);
        let figures = counts.into_figures(setup, &explorer);
        explorer.generations = explorer.generations.saturating_add(1);
        explorer.stalled = explorer.stalled.saturating_add(1);
        explorer.window.rotate(fresh_seeds, lengths.most);
        let challengers =
            explorer.race.challengers.iter_mut().map(|challenger| &mut challenger.samples);
        for samples in challengers.chain([&mut explorer.incumbent.samples]) {
            samples.retain(|&seed, _| explorer.window.holds(seed));
        }
        // A checkpoint does not hold these, so no generation may start with them.
        explorer.race.challengers.iter_mut().for_each(|challenger| challenger.departure = None);
        if explorer.trust.level == Use::Untested {
            explorer.trust.level = if has_got_trace { Use::Scores } else { Use::Nothing };
            explorer.trust.probes_all = setup.evolution().uses(Technique::Probes);
            if has_got_trace {
                // Its traces have too few answers.
                explorer.clear_window();
            }
        }
        (Box::new(explorer), figures)
    }
}
