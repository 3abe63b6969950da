//! Seeded random numbers.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A PCG stream that gives the same numbers on every platform. It is our own type so that a game's
/// version of `rand` does not matter.
#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// The stream of a seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A stream of its own for each `path` under a seed, such as `[purpose, generation]`. What one
    /// stream is used for cannot shift another, and nothing needs saving in a checkpoint.
    pub fn stream(seed: u64, path: &[u64]) -> Self {
        path.iter().fold(Self::new(seed), |mut parent, step| Self::new(parent.bits() ^ step))
    }

    /// 64 uniform bits.
    pub fn bits(&mut self) -> u64 {
        self.0.random()
    }

    /// Uniform from 0 up to but without 1.
    pub fn unit(&mut self) -> f64 {
        self.0.random()
    }

    /// True with a probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Uniform between two whole numbers, both included.
    pub fn between(&mut self, one: i64, other: i64) -> i64 {
        self.0.random_range(one.min(other)..=one.max(other))
    }

    /// A uniform index into `len` items, if there are any.
    pub fn index(&mut self, len: usize) -> Option<usize> {
        (len > 0).then(|| self.0.random_range(0..len as u64) as usize)
    }

    /// One of the items, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.index(items.len()).map(|index| &items[index])
    }

    /// The index of one of some weights, with a chance in proportion to it. `None` if all are zero.
    pub fn weighted(&mut self, mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
        let mut left = weights.clone().sum::<f64>() * self.unit();
        weights.position(|weight| {
            left -= weight;
            left < 0.0
        })
    }

    /// Puts the items in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }

    /// Normal, with mean 0 and deviation 1.
    pub fn gaussian(&mut self) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(1.0 - self.unit()));
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }
}
