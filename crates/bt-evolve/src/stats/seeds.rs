//! Every random stream of a run, derived from its one seed.

use gp_ops::Random;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Breeding = 1,
    Assigning = 2,
    Searching = 3,
    Scoring = 4,
    Opposing = 5,
    Confirming = 6,
}

pub(crate) fn random_stream(seed: u64, purpose: Purpose, number: u64) -> Random {
    Random::stream(seed, &[purpose as u64, number])
}

/// The three sets of seeds that trials are played on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seeds {
    /// The even seeds on which a search or a pruning picks its trees.
    Searching,
    /// The even seeds on which the best trees of a search are compared with the start trees.
    Confirming,
    /// The seeds behind a reported score. They are odd, so no tree was ever picked on them.
    Fresh,
}

impl Seeds {
    /// The seed of a trial, from the run's seed and a number.
    pub(crate) fn get(self, seed: u64, number: u64) -> u64 {
        let bits = |purpose| random_stream(seed, purpose, number).bits() >> 11;
        match self {
            Self::Searching => bits(Purpose::Searching) & !1,
            Self::Confirming => bits(Purpose::Confirming) & !1,
            Self::Fresh => bits(Purpose::Scoring) | 1,
        }
    }
}
