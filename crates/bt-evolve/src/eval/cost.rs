//! The cost of playing trials.

use std::ops::Add;

use serde::Serialize;

/// A number of trials, and the agent-steps that they took.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Cost {
    pub trials: u64,
    pub agent_steps: u64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            trials: self.trials + other.trials,
            agent_steps: self.agent_steps.saturating_add(other.agent_steps),
        }
    }
}
