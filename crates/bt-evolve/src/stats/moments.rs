//! A running mean and spread.

use serde::{Deserialize, Serialize};

/// The mean and the spread of weighted values, by West's form of Welford's method. A value of weight
/// `n` stands for the mean of `n` samples.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Moments {
    count: f64,
    weight: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub(crate) fn add(&mut self, value: f64) {
        self.add_weighted(value, 1.0);
    }

    pub(crate) fn add_weighted(&mut self, value: f64, weight: f64) {
        let before = value - self.mean().unwrap_or(value);
        self.count += 1.0;
        (self.weight, self.sum) = (self.weight + weight, self.sum + weight * value);
        self.squares += (weight * before * (value - self.sum / self.weight)).abs();
    }

    /// Returns the moments of both sets of values together.
    pub(crate) fn with(self, other: Self) -> Self {
        let gap = self.mean().zip(other.mean()).map_or(0.0, |(one, other)| one - other);
        let weight = self.weight + other.weight;
        let between =
            if gap == 0.0 { 0.0 } else { gap * gap * self.weight * other.weight / weight };
        Self {
            count: self.count + other.count,
            weight,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares + between,
        }
    }

    pub(crate) fn count(self) -> usize {
        self.count as usize
    }

    pub(crate) fn weight(self) -> f64 {
        self.weight
    }

    /// The weighted sum of the squared distances from the mean.
    pub(crate) fn squares(self) -> f64 {
        self.squares
    }

    /// Whether all its sums are finite, which JSON needs in order to store them.
    pub(crate) fn is_finite(self) -> bool {
        self.sum.is_finite() && self.squares.is_finite()
    }

    /// The moments of the same values, each raised by `amount`.
    pub(crate) fn shifted(self, amount: f64) -> Self {
        Self { sum: self.sum + amount * self.weight, ..self }
    }

    /// The moments of the same values, each multiplied by `factor`.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self { sum: self.sum * factor, squares: self.squares * factor * factor, ..self }
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.weight)
    }

    /// The standard deviation of one sample.
    pub(crate) fn deviation(self) -> Option<f64> {
        (self.count > 1.0).then(|| (self.squares / (self.count - 1.0)).sqrt())
    }

    pub(crate) fn standard_error(self) -> Option<f64> {
        Some(self.deviation()? / self.weight.sqrt())
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

/// The mean, which is NaN for no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), x| (sum + x, n + 1.0));
    sum / count
}

/// Whether two means differ by no more than rounding. All that are not finite count as the same.
pub(crate) fn is_same(one: f64, other: f64) -> bool {
    const ROUNDING: f64 = 1e-9;
    if one.is_finite() && other.is_finite() {
        (one - other).abs() <= ROUNDING * one.abs().max(other.abs())
    } else {
        one.is_finite() == other.is_finite()
    }
}
