//! Seeded random numbers.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A seeded PCG generator that gives the same numbers on every platform. It wraps `rand`, so that
/// your game can use any version of that crate.
///
/// ```
/// use gp_ops::Random;
///
/// let roll = |generation| Random::stream(7, &[generation]).between(1, 6);
/// assert_eq!(roll(3), roll(3));
/// ```
#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// Creates a generator from a seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Creates an independent generator for each `path` under a seed, such as `[purpose,
    /// generation]`. Drawing from one stream does not affect another, and a checkpoint does not
    /// need to store any generator.
    pub fn stream(seed: u64, path: &[u64]) -> Self {
        path.iter().fold(Self::new(seed), |mut parent, step| Self::new(parent.bits() ^ step))
    }

    /// Returns 64 uniformly random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.random()
    }

    /// Returns a uniform number that is at least 0 and less than 1.
    pub fn unit(&mut self) -> f64 {
        self.0.random()
    }

    /// Returns `true` with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Returns a uniform integer between the two bounds, including both. Their order does not
    /// matter.
    pub fn between(&mut self, one: i64, other: i64) -> i64 {
        self.0.random_range(one.min(other)..=one.max(other))
    }

    /// Returns a uniform index below `len`, or `None` if `len` is zero.
    pub fn index(&mut self, len: usize) -> Option<usize> {
        (len > 0).then(|| self.0.random_range(0..len as u64) as usize)
    }

    /// Picks one of the items uniformly, or returns `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.index(items.len()).map(|index| &items[index])
    }

    /// Picks an index with a probability proportional to its weight. Returns `None` if all weights
    /// are zero.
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

    /// Returns a normally distributed number with mean 0 and standard deviation 1.
    pub fn gaussian(&mut self) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(1.0 - self.unit()));
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }
}
