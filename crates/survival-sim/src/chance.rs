//! A trial's random numbers.

use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

#[derive(Clone, Debug)]
pub(crate) struct Chance(Pcg64Mcg);

impl Chance {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub(crate) fn bits(&mut self) -> u32 {
        self.0.random()
    }

    /// Returns a uniform number that is at least 0 and less than 1.
    pub(crate) fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// Returns a uniform integer below `count`, which must not be zero.
    pub(crate) fn below(&mut self, count: u32) -> u32 {
        self.0.random_range(0..count)
    }

    /// Returns a uniform point in the disc of radius 1.
    pub(crate) fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.unit(), self.unit()) * 2.0 - 1.0;
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }

    pub(crate) fn direction(&mut self) -> Vec2 {
        self.in_disc().normalize_or(Vec2::X)
    }
}
