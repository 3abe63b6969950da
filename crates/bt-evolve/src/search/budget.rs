//! When the generations of a search end, and what is then left for its confirmation.

use std::time::{Duration, Instant};

use super::Generation;
use super::confirmation::Demand;
use super::generation::cost_of;
use super::state::State;

/// A deterministic search has run out of new trees if fewer than `MIN_NOVEL_GENERATIONS` of its last
/// `RECENT_GENERATIONS` had one.
const RECENT_GENERATIONS: usize = 100;
const MIN_NOVEL_GENERATIONS: usize = 20;

/// A game that reports no agent-step in this many trials in a row would never use up a budget of
/// agent-steps.
const TRIALS_WITHOUT_STEPS: u64 = 200;

/// The warning for a search that has ended for that reason.
pub(super) const NO_STEPS: &str = "the search ended early: the game reports no agent-steps, so it \
    would never use up `evolution.agent_steps`; count them, or set `evolution.trials` instead";

#[derive(Debug)]
pub(super) struct Budget {
    generations: Option<usize>,
    trials: Option<u64>,
    agent_steps: Option<u64>,
    /// When the search began, and how long it may take. Without a time limit the clock is never
    /// read.
    time: Option<(Instant, Duration)>,
    /// The trials that had been played when the search was started or resumed.
    trials_before: u64,
    pub demand: Demand,
    pub is_stopped: bool,
}

impl Budget {
    pub(super) fn new(state: &State) -> Self {
        let evolution = state.main().evolution();
        let time =
            evolution.minutes.map(|all| (Instant::now(), Duration::from_secs_f64(60.0 * all)));
        Self {
            generations: evolution.generations,
            trials: evolution.trials,
            agent_steps: evolution.agent_steps,
            time,
            trials_before: state.cost().trials,
            demand: Demand::new(state),
            is_stopped: false,
        }
    }

    /// Whether there is room for another generation of this many trials. The first generation may
    /// also use the trials that are reserved for the confirmation.
    pub(super) fn allows(&self, history: &[Generation], trials: u64) -> bool {
        if history.is_empty() {
            return self.trials.is_none_or(|most| trials <= most);
        }
        let is_due =
            self.share_of_steps(history, trials) > 1.0 || self.share_of_time(history) >= 1.0;
        self.generations.map_or_else(|| !self.lacks_new_trees(history), |most| history.len() < most)
            && self.search_trials().is_none_or(|most| cost_of(history).trials + trials <= most)
            && !(is_due || self.is_stopped || self.lacks_steps(history))
    }

    /// Returns how many trials the confirmation may take, after the search has played `played`
    /// trials.
    pub(super) fn allowance(&self, history: &[Generation], played: u64) -> u64 {
        let Some(most) = self.trials else { return self.demand.after(played) };
        let (left, reserve) = (most.saturating_sub(played), self.demand.within(most));
        // The checkpoint of a finished run may have left none, and its winner must not be lost for that.
        let is_used_up = history.len() > 1 && left < self.demand.least().within(most);
        let left = if is_used_up { reserve } else { left };
        // Beside the reserve, up to one generation's trials are left over. After an early stop far
        // more are, so there is a cap.
        left.min(2 * self.demand.after(played))
    }

    /// The share that has been used of whichever limit is nearest.
    pub(super) fn share(&self, history: &[Generation]) -> f64 {
        let played = cost_of(history).trials;
        let generations = self.generations.map_or(0.0, |most| history.len() as f64 / most as f64);
        let trials = self.search_trials().map_or(0.0, |most| played as f64 / most as f64);
        let others = self.share_of_steps(history, 0).max(self.share_of_time(history));
        generations.max(trials).max(others).min(1.0)
    }

    /// Whether only agent-steps could end the search, and the game has stopped reporting any.
    pub(super) fn lacks_steps(&self, history: &[Generation]) -> bool {
        let now = cost_of(history);
        let last_rise = history.partition_point(|row| row.agent_steps < now.agent_steps);
        let then = if now.agent_steps == 0 { 0 } else { history[last_rise].trials };
        (self.generations.is_none() && self.trials.is_none() && self.time.is_none())
            && now.trials - then >= TRIALS_WITHOUT_STEPS
    }

    /// A generation whose scores are all cached costs no trials, so such generations would never
    /// use up the budget.
    fn lacks_new_trees(&self, history: &[Generation]) -> bool {
        let has_cost = |pair: &&[Generation]| {
            pair[1].trials > pair[0].trials
                || self.agent_steps.is_some() && pair[1].agent_steps > pair[0].agent_steps
        };
        history.len() > RECENT_GENERATIONS
            && history.windows(2).rev().take(RECENT_GENERATIONS).filter(has_cost).count()
                < MIN_NOVEL_GENERATIONS
    }

    /// The most trials that the generations may take.
    fn search_trials(&self) -> Option<u64> {
        self.trials.map(|most| most - self.demand.within(most))
    }

    /// Estimates the share of the agent-steps that would be used after `more` trials and a
    /// confirmation.
    fn share_of_steps(&self, history: &[Generation], more: u64) -> f64 {
        let played = cost_of(history);
        let share = self.agent_steps.map_or(0.0, |most| played.agent_steps as f64 / most as f64);
        let all = played.trials + more;
        share * all as f64 / played.trials.max(1) as f64 * self.with_confirmation(all, all)
    }

    fn share_of_time(&self, history: &[Generation]) -> f64 {
        let played = cost_of(history).trials;
        let share = self.time.map_or(0.0, |(start, all)| start.elapsed().div_duration_f64(all));
        share * self.with_confirmation(played, played - self.trials_before)
    }

    /// The factor by which a confirmation would raise what `measured` of the trials so far have cost.
    fn with_confirmation(&self, played: u64, measured: u64) -> f64 {
        1.0 + (self.demand.after(played) as f64 / measured.max(1) as f64).min(1.0)
    }
}
