//! Samples the fitness functions that fit the choices, by the Metropolis method.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::features::Feature;
use crate::{Better, Choice};

/// The chance that an answer names the worse behavior, however large the difference is.
const SLIP: f64 = 0.08;

/// The prior expects this many terms, and this share of them to be bands.
const EXPECTED_TERMS: f64 = 3.0;
const BAND_SHARE: f64 = 0.25;

/// The scale of the logistic prior of a weight. A weight is the log-odds that one standard deviation gives.
const WEIGHT_SCALE: f64 = 3.0;

/// Several functions may fit a few choices and have little in common, so there are many short chains.
const CHAINS: u64 = 24;
const SAMPLES_PER_CHAIN: usize = 12;

/// The steps for each measure before a chain's first sample, and between two samples.
const STEPS: (usize, usize) = (100, 20);

/// One measure's part in a function: the index of one of its features, and the weight of that.
pub(crate) type Part = Option<(usize, f64)>;

/// The chance that a behavior with this lead is chosen.
pub(crate) fn chance(lead: f64) -> f64 {
    SLIP + (1.0 - 2.0 * SLIP) / (1.0 + libm::exp(-lead))
}

/// Returns functions that are drawn from the posterior. Each has one part for each measure.
pub(crate) fn samples(features: &[Vec<Feature>], choices: &[Choice]) -> Vec<Vec<Part>> {
    let mut samples = Vec::new();
    for seed in (0..CHAINS).filter(|_| !features.is_empty()) {
        let mut chain = Chain::new(features, choices, seed);
        chain.walk(STEPS.0 * features.len());
        for _ in 0..SAMPLES_PER_CHAIN {
            chain.walk(STEPS.1 * features.len());
            samples.push(chain.parts.clone());
        }
    }
    samples
}

struct Chain<'a> {
    features: &'a [Vec<Feature>],
    choices: &'a [Choice],
    random: Pcg64Mcg,
    parts: Vec<Part>,
    /// The left behavior's lead in each choice, and the logarithm of the likelihood of all choices.
    leads: Vec<f64>,
    fit: f64,
}

impl<'a> Chain<'a> {
    fn new(features: &'a [Vec<Feature>], choices: &'a [Choice], seed: u64) -> Self {
        let (parts, leads) = (vec![None; features.len()], vec![0.0; choices.len()]);
        let fit = log_likelihood(choices, &leads);
        Self { features, choices, random: Pcg64Mcg::seed_from_u64(seed), parts, leads, fit }
    }

    fn walk(&mut self, steps: usize) {
        for _ in 0..steps {
            let measure = self.random.random_range(0..self.features.len());
            let other = self.random.random_range(0..self.features.len());
            match (self.parts[measure], self.random.random_range(0..4)) {
                (Some((feature, weight)), 0 | 1) => self.nudge(measure, feature, weight),
                // This lets a term pass to a measure that goes with its own.
                (Some(_), 2) if self.parts[other].is_none() => {
                    let part = self.draw_term(other);
                    self.propose(&[(measure, None), (other, part)], 0.0);
                }
                (_, 3) => {
                    let chance = (EXPECTED_TERMS / self.features.len() as f64).min(0.6);
                    let part = self.draw_term(measure).filter(|_| self.random.random_bool(chance));
                    self.propose(&[(measure, part)], 0.0);
                }
                _ => {}
            }
        }
    }

    fn logistic(&mut self) -> f64 {
        let share = self.random.random_range(f64::EPSILON..1.0);
        libm::log(share / (1.0 - share))
    }

    /// Draws a term for a measure from the prior. A band's weight is its penalty, and is never negative.
    fn draw_term(&mut self, measure: usize) -> Part {
        let (weight, count) = (WEIGHT_SCALE * self.logistic(), self.features[measure].len());
        Some(match count > 1 && self.random.random_bool(BAND_SHARE) {
            true => (self.random.random_range(1..count), weight.abs()),
            false => (0, weight),
        })
    }

    fn nudge(&mut self, measure: usize, feature: usize, old: f64) {
        let new = old + 0.4 * WEIGHT_SCALE * self.logistic();
        let new = if self.features[measure][feature].is_band() { new.abs() } else { new };
        let log_prior = |weight: f64| -2.0 * libm::log(libm::cosh(weight / (2.0 * WEIGHT_SCALE)));
        self.propose(&[(measure, Some((feature, new)))], log_prior(new) - log_prior(old));
    }

    /// Takes some new parts, with the chance that their likelihood and `log_odds` give them.
    fn propose(&mut self, changes: &[(usize, Part)], log_odds: f64) {
        if changes.iter().all(|&(measure, part)| self.parts[measure] == part) {
            return;
        }
        let mut leads = self.leads.clone();
        for &(measure, new) in changes {
            let old = self.parts[measure].map(|(feature, weight)| (feature, -weight));
            for (feature, weight) in old.into_iter().chain(new) {
                let values = &self.features[measure][feature].values;
                for (lead, choice) in leads.iter_mut().zip(self.choices) {
                    *lead += weight * (values[choice.left] - values[choice.right]);
                }
            }
        }
        let fit = log_likelihood(self.choices, &leads);
        if self.random.random::<f64>() < libm::exp(fit - self.fit + log_odds) {
            changes.iter().for_each(|&(measure, part)| self.parts[measure] = part);
            (self.leads, self.fit) = (leads, fit);
        }
    }
}

/// A tie counts as half a choice of each side.
fn log_likelihood(choices: &[Choice], leads: &[f64]) -> f64 {
    let likelihood = |(choice, &lead): (&Choice, &f64)| match (choice.better, chance(lead)) {
        (Better::Left, left) => left,
        (Better::Right, left) => 1.0 - left,
        (Better::Neither, left) => (left * (1.0 - left)).sqrt(),
    };
    // Each factor is at least the chance of a slip, so this many cannot underflow.
    let chunks = choices.chunks(200).zip(leads.chunks(200));
    chunks
        .map(|(choices, leads)| libm::log(choices.iter().zip(leads).map(likelihood).product()))
        .sum()
}
