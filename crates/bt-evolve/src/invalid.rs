//! What a score counts as if it is NaN or infinite.
//!
//! Leaving such scores out would reward a tree for breaking the game whenever it is about to lose. Ranking
//! the tree last for a single one would let a rare fault of the game decide a search. So a rare invalid
//! score counts as far worse than any other of that tree, and a tree with many has no score.

/// The largest share of a tree's scores that may be invalid. A single one is always allowed.
const MAX_INVALID_SHARE: f64 = 0.2;

/// An invalid score counts as the tree's lowest, less this many times its largest in magnitude.
const PENALTY: f64 = 2.0;

/// Whether so many invalid scores among `all` are few enough for the tree to have a score.
pub(crate) fn is_rare(invalid: f64, all: f64) -> bool {
    invalid <= (MAX_INVALID_SHARE * all).max(1.0)
}

/// Some scores of one tree, with the invalid ones counted apart.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plays {
    sum: f64,
    /// The lowest and the highest finite score.
    range: Option<(f64, f64)>,
    pub finite: usize,
    pub invalid: usize,
}

impl Plays {
    pub(crate) fn add(&mut self, score: f64) {
        let play = if score.is_finite() {
            Self { sum: score, range: Some((score, score)), finite: 1, invalid: 0 }
        } else {
            Self { invalid: 1, ..Self::default() }
        };
        *self = self.with(play);
    }

    pub(crate) fn with(self, other: Self) -> Self {
        let range = match (self.range, other.range) {
            (Some(one), Some(other)) => Some((one.0.min(other.0), one.1.max(other.1))),
            (one, other) => one.or(other),
        };
        Self {
            sum: self.sum + other.sum,
            range,
            finite: self.finite + other.finite,
            invalid: self.invalid + other.invalid,
        }
    }

    pub(crate) fn count(self) -> usize {
        self.finite + self.invalid
    }

    /// Whether the invalid scores are few enough for the tree to have a score.
    pub(crate) fn is_sound(self) -> bool {
        is_rare(self.invalid as f64, self.count() as f64)
    }

    /// What an invalid score counts as, if these are all scores of its tree. It is NaN if none is finite.
    pub(crate) fn stand_in(self) -> f64 {
        self.range.map_or(f64::NAN, |(lowest, highest)| {
            let magnitude = lowest.abs().max(highest.abs());
            lowest - PENALTY * if magnitude > 0.0 { magnitude } else { 1.0 }
        })
    }

    /// The mean, with `stand_in` for each invalid score.
    pub(crate) fn mean(self, stand_in: f64) -> f64 {
        let invalid = if self.invalid == 0 { 0.0 } else { self.invalid as f64 * stand_in };
        (self.sum + invalid) / self.count() as f64
    }
}

impl FromIterator<Self> for Plays {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::with)
    }
}
