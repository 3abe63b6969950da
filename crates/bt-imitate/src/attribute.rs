//! Attributes: the numbers that describe a situation, and how each counts in distances.

use bt_chromosome::Diagnostic;
use serde::{Deserialize, Serialize};

const MAX_WEIGHT: f64 = 1e6;

/// One of the numbers that describe a situation, such as the NPC's energy. It is a *feature* in the terms of
/// machine learning. [`CaseBase`](crate::CaseBase) has an example.
///
/// The distance between two situations is Euclidean. Each difference is divided by the attribute's range, and its
/// square is multiplied by the weight. A value outside the range counts as the nearer end of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    pub(crate) name: String,
    pub(crate) range: [f64; 2],
    pub(crate) weight: f64,
}

impl Attribute {
    /// Creates an attribute of weight 1, whose range runs from the first value to the second.
    pub fn new(name: &str, range: [f64; 2]) -> Self {
        Self { name: name.to_owned(), range, weight: 1.0 }
    }

    /// Sets the weight, which may be from 0 to a million. At 0 the attribute is ignored.
    #[must_use]
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// The name, which is also that of its column in a table.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The lowest and the highest value.
    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    /// How much it counts in distances, relative to the other attributes.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        let (name, [low, high]) = (&self.name, self.range);
        let problem = if !(low.is_finite() && high.is_finite() && low <= high) {
            format!("the range of `{name}` must be finite and in order, not {low} to {high}")
        } else if !(0.0..=MAX_WEIGHT).contains(&self.weight) {
            format!("the weight of `{name}` must be from 0 to {MAX_WEIGHT}, not {}", self.weight)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(problem))
    }

    /// Scales a value by the range and the weight, so that plain Euclidean distance applies.
    #[inline]
    pub(crate) fn coordinate(&self, value: f64) -> f64 {
        // Everything is halved, so that the width of the range cannot overflow.
        let [low, high] = self.range.map(|end| end / 2.0);
        let share = if low < high { (value / 2.0 - low) / (high - low) } else { 0.0 };
        // Adding zero turns -0.0 into 0.0.
        share.clamp(0.0, 1.0) * self.weight.sqrt() + 0.0
    }
}
