//! Every random stream of a run, derived from its one seed.

use gp_ops::Random;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Breeding = 1,
    Seating = 2,
    Searching = 3,
    Scoring = 4,
    Opposing = 5,
}

pub(crate) fn stream(seed: u64, purpose: Purpose, number: u64) -> Random {
    Random::stream(seed, &[purpose as u64, number])
}

/// The seed of a trial of the search. It is even.
pub(crate) fn searching(seed: u64, number: u64) -> u64 {
    stream(seed, Purpose::Searching, number).bits() >> 11 & !1
}

/// The seed of a trial that gives a reported score. It is odd, so no search has ever seen it.
pub(crate) fn fresh(seed: u64, number: u64) -> u64 {
    stream(seed, Purpose::Scoring, number).bits() >> 11 | 1
}
