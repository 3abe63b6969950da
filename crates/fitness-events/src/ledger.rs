//! Collects the measures of every agent during a trial.

use crate::{MeasureKey, Measures};

/// Collects the measures of a trial. Agents are numbered from 0, and each has a record with one
/// number for each measure. All numbers start at zero. The [crate's front page](crate) has an
/// example.
///
/// Like indexing a slice, the methods panic if an agent or a key is out of range.
#[derive(Clone, Debug, PartialEq)]
pub struct Ledger {
    agents: usize,
    measures: usize,
    values: Vec<f64>,
}

impl Ledger {
    /// Creates a ledger for a number of agents. No other method allocates.
    pub fn new(measures: &Measures, agents: usize) -> Self {
        let measures = measures.names().len();
        Self { agents, measures, values: vec![0.0; agents * measures] }
    }

    /// Adds to an agent's measure.
    #[inline]
    pub fn add(&mut self, agent: usize, key: MeasureKey, amount: f64) {
        *self.value(agent, key) += amount;
    }

    /// Replaces an agent's measure.
    #[inline]
    pub fn set(&mut self, agent: usize, key: MeasureKey, value: f64) {
        *self.value(agent, key) = value;
    }

    /// Adds to a measure of the whole trial, in every agent's record.
    pub fn add_for_trial(&mut self, key: MeasureKey, amount: f64) {
        (0..self.agents).for_each(|agent| self.add(agent, key, amount));
    }

    /// Replaces a measure of the whole trial, in every agent's record.
    pub fn set_for_trial(&mut self, key: MeasureKey, value: f64) {
        (0..self.agents).for_each(|agent| self.set(agent, key, value));
    }

    /// Returns the current value of an agent's measure.
    #[inline]
    pub fn get(&self, agent: usize, key: MeasureKey) -> f64 {
        self.record(agent)[key.0]
    }

    /// Returns an agent's record: all its measures, in the order in which they were registered.
    #[inline]
    pub fn record(&self, agent: usize) -> &[f64] {
        &self.values[agent * self.measures..][..self.measures]
    }

    /// Lists every agent's record, in order.
    pub fn records(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.agents).map(|agent| self.record(agent))
    }

    /// Resets every measure to zero, ready for the next trial.
    pub fn clear(&mut self) {
        self.values.fill(0.0);
    }

    #[inline]
    fn value(&mut self, agent: usize, key: MeasureKey) -> &mut f64 {
        &mut self.values[agent * self.measures..][..self.measures][key.0]
    }
}
