//! Takes the outcome of a trial in which all agents ran one tree.

use std::sync::Arc;

use bt_chromosome::Tree;
use bt_world::Outcome;

use super::{Generation, Pending, Purpose};
use crate::stats::{Fingerprint, Moments, is_same};
use crate::strategy::Setup;
use crate::strategy::explore::traces::{Encoded, Trace, Tracing};
use crate::strategy::explore::trust::Use;
use crate::strategy::explore::window::Sample;

impl Generation {
    pub(super) fn take_own(
        &mut self,
        setup: &Setup,
        outcome: &Outcome,
        (tree, seed): (&Tree, u64),
        purpose: Purpose,
        tracing: Option<Tracing>,
    ) {
        let trace = tracing.and_then(|tracing| self.read_trace(setup, &tracing, outcome));
        let (records, id) = (outcome.records(setup.role()), trace.as_ref().map(|trace| trace.id));
        let sample = Sample::new(setup, records, setup.size(tree), id);
        self.counts.add_score(tree, sample.score);
        if !matches!(purpose, Purpose::Audit(_)) {
            self.explorer.archive.count(setup, tree, &sample, matches!(purpose, Purpose::Retest));
            self.explorer.renew_aim(setup);
        }
        match purpose {
            Purpose::Audit(expected) => {
                let [score, expected] =
                    [sample.score, expected].map(|score| score.unwrap_or(f64::NAN));
                if !is_same(score, expected) && self.explorer.window.holds(seed) {
                    self.distrust_traces(setup);
                }
            }
            Purpose::Retest => {}
            Purpose::Estimate => {
                self.fresh_scores.push(sample.score);
                self.store(setup, (tree, seed), sample, trace);
            }
            Purpose::Race(foretold) => {
                if let Some(((known, words), trace)) = foretold.zip(trace.as_ref())
                    && self.explorer.window.holds(seed)
                    && !self.explorer.trust.count_check(trace.begins_like(&known, words))
                {
                    self.distrust_traces(setup);
                }
                self.store(setup, (tree, seed), sample, trace);
            }
        }
    }

    fn read_trace(
        &mut self,
        setup: &Setup,
        tracing: &Tracing,
        outcome: &Outcome,
    ) -> Option<Arc<Trace>> {
        self.has_got_trace |= outcome.trace().is_some();
        let trust = &mut self.explorer.trust;
        match tracing.encode(outcome, setup.role()) {
            Encoded::Trace(trace) => return Some(trace.into()),
            Encoded::Missing => {}
            Encoded::OtherTree if tracing.adds_branch => trust.probes_all = false,
            Encoded::OtherTree => trust.level = Use::Nothing,
            Encoded::Unstable(name) => {
                if trust.unstable.insert(name) {
                    self.conditions = self.explorer.observed_conditions(setup, &mut self.random);
                    self.start_new_window(setup);
                }
            }
        }
        None
    }

    fn distrust_traces(&mut self, setup: &Setup) {
        if self.explorer.trust.level == Use::Scores {
            self.explorer.trust.level = Use::Nothing;
            self.explorer.incumbent.fresh = Moments::default();
            self.start_new_window(setup);
        }
    }

    /// Gives up all seeds, because probes may have changed their scores.
    fn start_new_window(&mut self, setup: &Setup) {
        if self.explorer.trust.level == Use::Untested {
            return;
        }
        self.explorer.clear_window();
        self.explorer.window.extend_to(setup, self.lengths.least);
        self.fresh_seeds.clear();
        self.pending.iter_mut().for_each(|pending| {
            if let Pending::Own { tracing, .. } = pending {
                *tracing = None;
            }
        });
        self.judge_all(setup);
    }

    /// Gives a result to its seed and to its tree.
    fn store(
        &mut self,
        setup: &Setup,
        (tree, number): (&Tree, u64),
        sample: Sample,
        trace: Option<Arc<Trace>>,
    ) {
        let explorer = &mut self.explorer;
        let fresh =
            self.fresh_seeds.iter_mut().find(|seed| seed.number == number).map(|seed| (seed, true));
        let mut challengers = explorer.race.challengers.iter_mut();
        let index = challengers.position(|challenger| {
            challenger.child.tree == *tree && challenger.pending.remove(&number)
        });
        if let Some((seed, keeps_traces)) = explorer.window.seed_mut(number).or(fresh) {
            seed.remember(Fingerprint::of(tree), sample.clone());
            let incumbents = [&mut explorer.incumbent].into_iter().chain(&mut explorer.former);
            incumbents
                .filter(|known| known.tree == *tree)
                .for_each(|known| _ = known.samples.insert(number, sample.clone()));
            if let Some((trace, score)) = trace.zip(sample.score).filter(|_| keeps_traces) {
                seed.traces.add(
                    trace,
                    (score, sample.costs.clone()),
                    explorer.incumbent.samples.get(&number).and_then(|held| held.trace),
                );
            }
            index.iter().for_each(|&index| {
                _ = explorer.race.challengers[index].samples.insert(number, sample.clone())
            });
        }
        match index {
            Some(index) => self.judge(setup, index),
            None if *tree == explorer.incumbent.tree => self.judge_all(setup),
            None => {}
        }
    }
}
