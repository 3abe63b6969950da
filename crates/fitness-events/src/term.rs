//! One part of a score.

use crate::{Curve, Error};

/// What a band's term takes off for each band's width by which it is missed, unless it is told.
const USUAL_PENALTY: f64 = 1000.0;

/// One part of a score: a measure times a weight, or the cost of its lying outside a band.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Stored", into = "stored::Stored"))]
pub struct Term {
    weight: f64,
    measure: String,
    curve: Option<Curve>,
    band: Option<[f64; 2]>,
}

impl Term {
    /// `weight` points for each unit of a measure.
    pub fn new(measure: &str, weight: f64) -> Self {
        Self { measure: measure.to_owned(), weight, curve: None, band: None }
    }

    /// A goal: no points while the measure lies from `low` to `high`, and 1,000 off for each width of
    /// that band by which it lies outside.
    pub fn within(measure: &str, [low, high]: [f64; 2]) -> Result<Self, Error> {
        if !(low < high && (high - low).is_finite()) {
            return Err(Error::BadBand);
        }
        Ok(Self { band: Some([low, high]), ..Self::new(measure, -USUAL_PENALTY) })
    }

    /// Takes this much off for each width of its band instead, whatever the sign. A term without a band
    /// stays as it is.
    #[must_use]
    pub fn with_penalty(self, penalty: f64) -> Self {
        Self { weight: self.band.map_or(self.weight, |_| -penalty.abs()), ..self }
    }

    /// Puts the measure through a curve first.
    #[must_use]
    pub fn with_curve(self, curve: Curve) -> Self {
        Self { curve: Some(curve), ..self }
    }

    /// The name of the measure.
    pub fn measure(&self) -> &str {
        &self.measure
    }

    /// The weight. With a band, that is the negative of the penalty.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The curve.
    pub fn curve(&self) -> Option<&Curve> {
        self.curve.as_ref()
    }

    /// The ends of the band.
    pub fn band(&self) -> Option<[f64; 2]> {
        self.band
    }

    /// Whether it counts at all. A weight of zero turns it off, whatever the measure is.
    pub fn is_on(&self) -> bool {
        self.weight != 0.0
    }

    /// The points for a value of the measure.
    pub fn points(&self, value: f64) -> f64 {
        if !self.is_on() {
            return 0.0;
        }
        let value = self.curve.as_ref().map_or(value, |curve| curve.at(value));
        let miss = |[low, high]: [f64; 2]| (value - value.clamp(low, high)).abs() / (high - low);
        // Adding zero turns the -0 of a penalty that did not apply into 0.
        self.weight * self.band.map_or(value, miss) + 0.0
    }
}

#[cfg(feature = "serde")]
mod stored {
    use super::{Curve, Term};

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(super) struct Stored {
        #[serde(skip_serializing_if = "Option::is_none")]
        weight: Option<f64>,
        measure: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        curve: Option<Curve>,
        #[serde(skip_serializing_if = "Option::is_none")]
        band: Option<Vec<f64>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        penalty: Option<f64>,
    }

    impl From<Term> for Stored {
        fn from(Term { weight, measure, curve, band }: Term) -> Self {
            let (weight, penalty) = (band.is_none().then_some(weight), band.map(|_| -weight));
            Self { weight, measure, curve, band: band.map(Vec::from), penalty }
        }
    }

    impl TryFrom<Stored> for Term {
        type Error = String;

        fn try_from(stored: Stored) -> Result<Self, String> {
            let Stored { weight, measure, curve, band, penalty } = stored;
            let term = match (weight, band, penalty) {
                (Some(weight), None, None) => Self::new(&measure, weight),
                (None, Some(_), Some(penalty)) if penalty < 0.0 => {
                    return Err("a `penalty` is taken off, so it is written without a minus".into());
                }
                (None, Some(band), _) => {
                    let band = band.try_into().unwrap_or_default();
                    let term = Self::within(&measure, band).map_err(|error| error.to_string())?;
                    penalty.into_iter().fold(term, Self::with_penalty)
                }
                _ => {
                    return Err(
                        "a term has either a `weight`, or a `band` and maybe a `penalty`".into()
                    );
                }
            };
            Ok(Self { curve, ..term })
        }
    }
}
