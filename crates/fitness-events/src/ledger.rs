//! The running record of every agent in a trial.

use crate::{MeasureKey, Measures};

/// One record for each agent, numbered from 0, with one number for each measure. All start at zero.
///
/// Methods panic, like a slice, on an agent or a key that the ledger was not made for.
#[derive(Clone, Debug, PartialEq)]
pub struct Ledger {
    agents: usize,
    measures: usize,
    values: Vec<f64>,
}

impl Ledger {
    /// A ledger for a number of agents. It allocates here and never again.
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

    /// Adds to a measure of the whole trial.
    pub fn add_for_trial(&mut self, key: MeasureKey, amount: f64) {
        (0..self.agents).for_each(|agent| self.add(agent, key, amount));
    }

    /// Replaces a measure of the whole trial.
    pub fn set_for_trial(&mut self, key: MeasureKey, value: f64) {
        (0..self.agents).for_each(|agent| self.set(agent, key, value));
    }

    /// One of an agent's measures.
    #[inline]
    pub fn get(&self, agent: usize, key: MeasureKey) -> f64 {
        self.record(agent)[key.0]
    }

    /// All of an agent's measures.
    #[inline]
    pub fn record(&self, agent: usize) -> &[f64] {
        &self.values[agent * self.measures..][..self.measures]
    }

    /// Every agent's record, in order.
    pub fn records(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.agents).map(|agent| self.record(agent))
    }

    /// Sets all to zero for the next trial.
    pub fn clear(&mut self) {
        self.values.fill(0.0);
    }

    #[inline]
    fn value(&mut self, agent: usize, key: MeasureKey) -> &mut f64 {
        &mut self.values[agent * self.measures..][..self.measures][key.0]
    }
}
