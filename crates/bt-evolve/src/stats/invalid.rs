//! What a score counts as if it is NaN or infinite.
//!
//! Leaving such scores out would reward a tree for breaking the game whenever it is about to lose. Ranking
//! the tree last for a single one would let a rare fault of the game decide a search. So a rare invalid
//! score counts as far worse than any score of the trees that are compared. A tree with many has no score.

/// The largest share of a tree's scores that may be invalid. A single one is always allowed.
const MAX_INVALID_SHARE: f64 = 0.2;

/// A tree is not blamed for having more invalid scores than another, as long as the excess is at
/// most this share of all its scores.
const TOLERATED_EXCESS: f64 = 0.03;

/// Returns the evidence that one tree has invalid scores more often than another, where each has
/// `all` scores. It is a sign test in standard deviations, so four invalid scores against none give
/// 2.
pub(crate) fn evidence_of_fault(invalid: f64, others: f64, all: f64) -> f64 {
    let excess = invalid - others;
    if excess > TOLERATED_EXCESS * all { excess / (invalid + others).sqrt() } else { 0.0 }
}

/// The sum and the range of some scores, with the invalid ones counted separately.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScoreTotals {
    sum: f64,
    /// The lowest and the highest finite score.
    range: Option<(f64, f64)>,
    pub finite: usize,
    pub invalid: usize,
}

impl ScoreTotals {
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
        self.finite > 0 && self.invalid as f64 <= (MAX_INVALID_SHARE * self.count() as f64).max(1.0)
    }

    /// The distance from the lowest finite score to the highest.
    pub(crate) fn spread(self) -> f64 {
        self.range.map_or(0.0, |(lowest, highest)| highest - lowest)
    }

    /// Returns what an invalid score counts as, if these are the scores of all trees that are
    /// compared. That value lies as far below the lowest score as the lowest lies below the
    /// highest. It is NaN if no score is finite.
    pub(crate) fn stand_in(self) -> f64 {
        let Some((lowest, _)) = self.range else { return f64::NAN };
        lowest - if self.spread() > 0.0 { self.spread() } else { lowest.abs().max(1.0) }
    }

    /// The mean, with `stand_in` for each invalid score.
    pub(crate) fn mean(self, stand_in: f64) -> f64 {
        let invalid = if self.invalid == 0 { 0.0 } else { self.invalid as f64 * stand_in };
        (self.sum + invalid) / self.count() as f64
    }
}

impl FromIterator<Self> for ScoreTotals {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::with)
    }
}
