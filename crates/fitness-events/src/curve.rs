//! Piecewise-linear curves.

use crate::Error;

/// Straight lines between points, and level before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<[f64; 2]>"))]
pub struct Curve(Vec<[f64; 2]>);

impl Curve {
    /// A curve through two or more `[input, output]` points, whose inputs rise.
    pub fn new(points: impl Into<Vec<[f64; 2]>>) -> Result<Self, Error> {
        let points = points.into();
        let sound = points.len() >= 2
            && points.as_flattened().iter().all(|number| number.is_finite())
            && points.is_sorted_by(|a, b| a[0] < b[0]);
        if sound { Ok(Self(points)) } else { Err(Error::BadCurve) }
    }

    /// Counts the input from zero up to `most`, and no further.
    pub fn cap(most: f64) -> Result<Self, Error> {
        Self::new([[0.0, 0.0], [most, most]])
    }

    /// The points.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// The output for an input. One that is not finite is passed on, so that a cap cannot hide it.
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
