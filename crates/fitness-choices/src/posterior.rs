//! Samples the fitness functions that fit the choices, by sequential Monte Carlo.
//!
//! Several functions may fit a few choices and have little in common, and a Markov chain would stay with one of them. So many
//! functions are drawn from the prior, and the likelihood is turned up in stages. In each stage those that fit are copied at the
//! cost of the others, and all take some steps by the Metropolis method.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::behavior::mean;
use crate::features::Feature;
use crate::{Better, Choice};

/// The chance that an answer names the worse behavior, however large the difference is.
const SLIP: f64 = 0.08;

/// The prior expects this many terms, and this share of them to be bands.
const EXPECTED_TERMS: f64 = 3.0;
const BAND_SHARE: f64 = 0.25;

/// The scale of the logistic prior of a weight. A weight is the log-odds that one standard deviation gives.
const WEIGHT_SCALE: f64 = 5.0;

const SAMPLES: usize = 400;

/// A stage ends before the effective sample size falls below this share.
const EFFECTIVE_SHARE: f64 = 0.7;

/// The steps of each function in a stage, for each measure.
const STEPS: usize = 10;

/// One measure's part in a function: the index of one of its features, and the weight of that.
pub(crate) type Part = Option<(usize, f64)>;

/// The chance that a behavior with this lead is chosen.
pub(crate) fn chance(lead: f64) -> f64 {
    SLIP + (1.0 - 2.0 * SLIP) / (1.0 + libm::exp(-lead))
}

/// Returns functions that are drawn from the posterior. Each has one part for each measure.
pub(crate) fn samples(features: &[Vec<Feature>], choices: &[Choice]) -> Vec<Vec<Part>> {
    if features.is_empty() {
        return Vec::new();
    }
    let mut sampler = Sampler { features, choices, random: Pcg64Mcg::seed_from_u64(0), power: 0.0 };
    let mut functions = Vec::from_iter((0..SAMPLES).map(|_| sampler.draw_function()));
    while sampler.power < 1.0 {
        functions = sampler.next_stage(&functions);
        functions.iter_mut().for_each(|function| sampler.walk(function, STEPS * features.len()));
    }
    functions.into_iter().map(|function| function.parts).collect()
}

#[derive(Clone)]
struct Function {
    parts: Vec<Part>,
    /// The left behavior's lead in each choice, and the logarithm of the likelihood of all choices.
    leads: Vec<f64>,
    fit: f64,
}

struct Sampler<'a> {
    features: &'a [Vec<Feature>],
    choices: &'a [Choice],
    random: Pcg64Mcg,
    /// The exponent of the likelihood, which rises from 0 to 1.
    power: f64,
}

impl Sampler<'_> {
    fn draw_function(&mut self) -> Function {
        let parts = Vec::from_iter(
            (0..self.features.len()).map(|measure| (measure, self.draw_part(measure))),
        );
        let leads = vec![0.0; self.choices.len()];
        self.changed(&Function { parts: vec![None; parts.len()], leads, fit: 0.0 }, &parts)
    }

    /// Raises the power, and copies each function in proportion to what it gains by that.
    fn next_stage(&mut self, functions: &[Function]) -> Vec<Function> {
        let best = functions.iter().map(|function| function.fit).fold(f64::MIN, f64::max);
        let mut power = 1.0;
        let weights = loop {
            let weight =
                |function: &Function| libm::exp((power - self.power) * (function.fit - best));
            let weights = Vec::from_iter(functions.iter().map(weight));
            let average = mean(weights.iter().copied());
            if average * average
                >= EFFECTIVE_SHARE * mean(weights.iter().map(|weight| weight * weight))
            {
                break Vec::from_iter(weights.iter().map(|weight| weight / average));
            }
            power -= 0.2 * (power - self.power);
        };
        self.power = power;
        let (mut copies, mut due) = (Vec::new(), self.random.random::<f64>());
        for (function, weight) in functions.iter().zip(weights) {
            due += weight;
            copies.resize(copies.len().max(due as usize), function.clone());
        }
        copies
    }

    fn walk(&mut self, function: &mut Function, steps: usize) {
        for _ in 0..steps {
            let measure = self.random.random_range(0..self.features.len());
            let other = self.random.random_range(0..self.features.len());
            match (function.parts[measure], self.random.random_range(0..4)) {
                (Some((feature, old)), 0 | 1) => {
                    let new = old + 0.4 * WEIGHT_SCALE * self.logistic();
                    let new =
                        if self.features[measure][feature].is_band() { new.abs() } else { new };
                    self.propose(
                        function,
                        &[(measure, Some((feature, new)))],
                        log_prior(new) - log_prior(old),
                    );
                }
                // This lets a term pass to a measure that goes with its own.
                (Some(_), 2) if function.parts[other].is_none() => {
                    let part = self.draw_term(other);
                    self.propose(function, &[(measure, None), (other, part)], 0.0);
                }
                (_, 3) => {
                    let part = self.draw_part(measure);
                    self.propose(function, &[(measure, part)], 0.0);
                }
                _ => {}
            }
        }
    }

    fn draw_part(&mut self, measure: usize) -> Part {
        let chance = (EXPECTED_TERMS / self.features.len() as f64).min(0.6);
        self.draw_term(measure).filter(|_| self.random.random_bool(chance))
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

    /// Takes some new parts, with the chance that their likelihood and `log_odds` give them.
    fn propose(&mut self, function: &mut Function, changes: &[(usize, Part)], log_odds: f64) {
        if changes.iter().all(|&(measure, part)| function.parts[measure] == part) {
            return;
        }
        let new = self.changed(function, changes);
        if self.random.random::<f64>() < libm::exp(self.power * (new.fit - function.fit) + log_odds)
        {
            *function = new;
        }
    }

    fn changed(&self, function: &Function, changes: &[(usize, Part)]) -> Function {
        let Function { mut parts, mut leads, .. } = function.clone();
        for &(measure, new) in changes {
            let old = std::mem::replace(&mut parts[measure], new)
                .map(|(feature, weight)| (feature, -weight));
            for (feature, weight) in old.into_iter().chain(new) {
                let values = &self.features[measure][feature].values;
                for (lead, choice) in leads.iter_mut().zip(self.choices) {
                    *lead += weight * (values[choice.left] - values[choice.right]);
                }
            }
        }
        Function { fit: log_likelihood(self.choices, &leads), parts, leads }
    }
}

fn log_prior(weight: f64) -> f64 {
    -2.0 * libm::log(libm::cosh(weight / (2.0 * WEIGHT_SCALE)))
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
