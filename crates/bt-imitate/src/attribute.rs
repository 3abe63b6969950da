//! One of the numbers that describe a situation.

use bt_chromosome::Diagnostic;
use serde::{Deserialize, Serialize};

const MAX_WEIGHT: f64 = 1e6;

/// One of the numbers that describe a situation.
///
/// The distance of two situations is Euclidean. Each difference is taken as a share of its range, and its
/// square is multiplied by the weight. A value outside the range counts as the nearer end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    pub(crate) name: String,
    pub(crate) range: [f64; 2],
    pub(crate) weight: f64,
}

impl Attribute {
    /// An attribute of weight 1, whose range runs from the first value to the second.
    pub fn new(name: &str, range: [f64; 2]) -> Self {
        Self { name: name.to_owned(), range, weight: 1.0 }
    }

    /// Gives it a weight from 0, at which it plays no part, to a million.
    #[must_use]
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The lowest and the highest value.
    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    /// The weight.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        let (name, [low, high]) = (&self.name, self.range);
        let problem = if !(low.is_finite() && high.is_finite() && low <= high) {
            format!(
                "the range of `{name}` must run from a number up to another, not {low} to {high}"
            )
        } else if !(0.0..=MAX_WEIGHT).contains(&self.weight) {
            format!("the weight of `{name}` must be from 0 to {MAX_WEIGHT}, not {}", self.weight)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(problem))
    }

    /// Where a value lies in the space in which distances are plain.
    #[inline]
    pub(crate) fn coordinate(&self, value: f64) -> f64 {
        // In halves, so that no width overflows.
        let [low, high] = self.range.map(|end| end / 2.0);
        let share = if low < high { (value / 2.0 - low) / (high - low) } else { 0.0 };
        // Adding zero leaves one zero where there were two.
        share.clamp(0.0, 1.0) * self.weight.sqrt() + 0.0
    }
}
