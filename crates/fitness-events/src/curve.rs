//! Piecewise-linear curves.

use crate::Error;

/// A piecewise-linear function that reshapes a measure before it is weighted. It interpolates
/// between its points, and is flat before the first and after the last.
///
/// ```
/// let curve = fitness_events::Curve::new([[0.0, 0.0], [10.0, 1.0]])?;
/// assert_eq!([curve.at(5.0), curve.at(99.0)], [0.5, 1.0]);
/// # Ok::<(), fitness_events::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<[f64; 2]>"))]
pub struct Curve(Vec<[f64; 2]>);

impl Curve {
    /// Creates a curve through two or more finite `[input, output]` points. The inputs must be
    /// strictly increasing.
    pub fn new(points: impl Into<Vec<[f64; 2]>>) -> Result<Self, Error> {
        let points = points.into();
        let is_valid = points.len() >= 2
            && points.as_flattened().iter().all(|number| number.is_finite())
            && points.is_sorted_by(|a, b| a[0] < b[0]);
        if is_valid { Ok(Self(points)) } else { Err(Error::BadCurve) }
    }

    /// Creates a curve that clamps its input to the range from zero to `most`.
    pub fn cap(most: f64) -> Result<Self, Error> {
        Self::new([[0.0, 0.0], [most, most]])
    }

    /// Returns the `[input, output]` points, in order of input.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// Returns the output for an input. An infinite or NaN input is returned unchanged, so that a
    /// cap cannot hide a bug in the game.
    pub fn at(&self, input: f64) -> f64 {
        if !input.is_finite() {
            return input;
        }
        let next = self.0.partition_point(|point| point[0] <= input);
        let [x0, y0] = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some([x1, y1]) if next > 0 => y0 + (y1 - y0) / (x1 - x0) * (input - x0),
            _ => y0,
        }
    }
}

impl TryFrom<Vec<[f64; 2]>> for Curve {
    type Error = Error;

    fn try_from(points: Vec<[f64; 2]>) -> Result<Self, Error> {
        Self::new(points)
    }
}
