//! When a search ends.

use std::time::{Duration, Instant};

use super::Generation;
use crate::Evolution;

/// After this many generations in a row without a new tree, a deterministic search has run dry.
const IDLE_GENERATIONS: usize = 1000;

#[derive(Debug)]
pub(super) struct Budget {
    generations: Option<usize>,
    trials: Option<u64>,
    agent_steps: Option<u64>,
    /// When the search began, and how long it may take. Only this makes it read the clock.
    time: Option<(Instant, Duration)>,
    pub is_stopped: bool,
}

impl Budget {
    pub(super) fn new(evolution: &Evolution) -> Self {
        let time =
            evolution.minutes.map(|all| (Instant::now(), Duration::from_secs_f64(60.0 * all)));
        Self {
            generations: evolution.generations,
            trials: evolution.trials,
            agent_steps: evolution.agent_steps,
            time,
            is_stopped: false,
        }
    }

    /// Whether there is room for another generation of so many trials.
    pub(super) fn allows(&self, history: &[Generation], trials: u64) -> bool {
        let played = history.last().map_or(0, |last| last.trials);
        let is_dry = history.iter().nth_back(IDLE_GENERATIONS).is_some_and(|g| g.trials == played);
        let is_due =
            self.is_stopped || self.share_of_steps(history).max(self.share_of_time()) >= 1.0;
        self.generations.map_or(!is_dry, |most| history.len() < most)
            && self.trials.is_none_or(|most| played + trials <= most)
            && (history.is_empty() || !is_due)
    }

    /// The share that is used of whichever limit is nearest.
    pub(super) fn share(&self, history: &[Generation]) -> f64 {
        let played = history.last().map_or(0, |last| last.trials);
        let generations = self.generations.map_or(0.0, |most| history.len() as f64 / most as f64);
        let trials = self.trials.map_or(0.0, |most| played as f64 / most as f64);
        generations.max(trials).max(self.share_of_steps(history)).max(self.share_of_time()).min(1.0)
    }

    fn share_of_steps(&self, history: &[Generation]) -> f64 {
        let played = history.last().map_or(0, |last| last.agent_steps);
        self.agent_steps.map_or(0.0, |most| played as f64 / most as f64)
    }

    fn share_of_time(&self) -> f64 {
        self.time.map_or(0.0, |(start, all)| start.elapsed().div_duration_f64(all))
    }
}
