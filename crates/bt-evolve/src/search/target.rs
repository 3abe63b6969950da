//! Finds out whether the best tree has reached `evolution.target`.
//!
//! A generation's estimate of the best score rests on few trials, and in some presets it is the luckiest of many. So
//! whenever it is at the target, the best tree plays a batch of new seeds, and only those scores count.

use serde::{Deserialize, Serialize};

use super::assignment::Assignment;
use super::state::State;
use crate::eval::{Request, SeedGroup};
use crate::stats::{Fingerprint, Moments};

/// The trials of one batch, unless there are more cases than that.
const BATCH_TRIALS: usize = 20;

/// Between two batches, the search plays at least this many times their trials.
const TRIALS_BETWEEN_BATCHES: u64 = 3;

/// The mean must be this many standard errors above the target. That allows for the many looks of a long run.
const PROOF: f64 = 3.0;

/// A standard error from fewer seeds than this is too uncertain for that.
const LEAST_SEEDS: usize = 10;

/// The scores of the tree that was last tested against the target.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TargetTest {
    tree: Fingerprint,
    scores: Moments,
    /// The trials of the search when the last batch had been played.
    trials: u64,
}

impl State {
    /// The main role's best tree, with its scores in the batches so far.
    fn tested_leader(&self) -> Option<(Fingerprint, Moments)> {
        let tree = Fingerprint::of(self.progress.roles[0].best_trees().next()?);
        let test = self.progress.target_test.as_ref().filter(|test| test.tree == tree);
        Some((tree, test.map(|test| test.scores).unwrap_or_default()))
    }

    /// The last generation's estimate of the best score, if it was one of the main role.
    fn estimate(&self) -> Option<f64> {
        self.progress.history.last().filter(|row| row.role == 0).map(|row| row.best)
    }

    pub(super) fn has_reached_target(&self) -> bool {
        let Some(target) = self.main().evolution().target else { return false };
        let low =
            |(_, scores): (_, Moments)| Some(scores.mean()? - PROOF * scores.standard_error()?);
        let known = if self.main().is_exact() {
            self.estimate()
        } else {
            self.tested_leader().filter(|(_, scores)| scores.count() >= LEAST_SEEDS).and_then(low)
        };
        let keeps_limits = || {
            let excesses = self.findings(0).excesses;
            excesses.first().into_iter().flatten().all(|excess| excess.safety() >= PROOF)
        };
        known.is_some_and(|known| known >= target) && keeps_limits()
    }

    /// The next batch, if one is due.
    pub(super) fn target_batch(&self, first_id: u64) -> Option<Assignment> {
        let (main, trials) = (self.main(), self.cost().trials);
        let target =
            main.evolution().target.filter(|_| !main.is_exact() && self.progress.era.0 == 0)?;
        let (estimate, (_, scores)) = (self.estimate()?, self.tested_leader()?);
        let seeds = BATCH_TRIALS.div_ceil(main.cases()).max(2);
        let wait = TRIALS_BETWEEN_BATCHES * (seeds * main.cases()) as u64;
        let has_waited = self
            .progress
            .target_test
            .as_ref()
            .is_none_or(|test| trials.saturating_sub(test.trials) >= wait);
        let may_reach = estimate >= target || scores.mean().is_some_and(|mean| mean >= target);
        if !has_waited || !may_reach || self.has_reached_target() {
            return None;
        }
        let trees = Vec::from_iter(self.progress.roles[0].best_trees().take(1).cloned());
        let groups = vec![SeedGroup { trees: vec![0], is_unmixed: true }; seeds];
        // No generation uses seeds with such high numbers.
        Some(self.assign(Request { trees, groups }, u64::MAX / 4 + trials, first_id))
    }

    /// Counts a batch whose cost has been added to the last generation.
    pub(super) fn count_target_batch(&mut self, batch: &Assignment) {
        let (sheet, trials) = (batch.sheet(), self.cost().trials);
        let Some((tree, earlier)) = self.tested_leader() else { return };
        let new =
            (0..sheet.seeds()).filter_map(|seed| sheet.on_seed(0, seed)).map(|(score, _)| score);
        let scores =
            Some(earlier.with(new.collect())).filter(|all| all.is_finite()).unwrap_or_default();
        self.progress.target_test = Some(TargetTest { tree, scores, trials });
    }
}
