//! How far the search relies on traces.
//!
//! A replay is sound only if a seed repeats its trial, and probes change nothing. Neither can be known in advance, so
//! the search keeps checking both.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::screening;
use super::traces::MAX_AGENTS;
use crate::experiment::Technique;
use crate::strategy::Setup;

/// Traces are no longer trusted once this many have contradicted a replay, and more than this share of all.
const TOLERATED_SURPRISES: (u64, f64) = (3, 0.03);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Use {
    /// It is not known yet whether the game sends traces. Until it has, the trees that it gets stay as they are.
    Untested,
    /// Every trial is traced, and a replay stands in for a trial.
    Scores,
    /// The game sends no traces, or they have failed a check.
    Nothing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trust {
    pub level: Use,
    /// Whether trials probe all conditions of the primitive set, and not only those of their own tree.
    pub probes_all: bool,
    /// The names of the conditions that cannot be probed.
    pub unstable: BTreeSet<String>,
    /// The traces that were compared with a replay, and those of them that contradicted it.
    checks: (u64, u64),
}

impl Trust {
    pub(super) fn new(setup: &Setup) -> Self {
        let is_wanted = setup.evolution().uses(Technique::Traces)
            && !screening::is_crowd(setup)
            && setup.most_agents() <= MAX_AGENTS;
        let (unstable, checks) = Default::default();
        let level = if is_wanted { Use::Untested } else { Use::Nothing };
        Self { level, probes_all: false, unstable, checks }
    }

    /// Counts a trace that has been compared with the replay that came before it. Returns whether traces are still
    /// trusted.
    pub(super) fn count_check(&mut self, agrees: bool) -> bool {
        let (all, surprises) = &mut self.checks;
        (*all, *surprises) = (all.saturating_add(1), surprises.saturating_add(u64::from(!agrees)));
        *surprises < TOLERATED_SURPRISES.0
            || (*surprises as f64) < TOLERATED_SURPRISES.1 * *all as f64
    }
}
