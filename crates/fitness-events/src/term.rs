//! A fitness term, which turns one measure into points.

use crate::{Bound, Curve, Error, Limit};

/// The default penalty for missing a band by the band's own width.
const DEFAULT_PENALTY: f64 = 1000.0;

/// Turns one measure into points. A term either multiplies the measure by a weight, or penalizes it
/// for lying outside a target range, which is called a *band*. A third kind of term gives no points, and
/// puts a [`Limit`] on the measure's mean.
///
/// ```
/// use fitness_events::Term;
///
/// assert_eq!(Term::new("damage", 2.5).points(10.0), 25.0);
/// let goal = Term::within("win_rate", [0.5, 0.75])?;
/// assert_eq!([goal.points(0.6), goal.points(1.0)], [0.0, -1000.0]);
/// assert_eq!(Term::at_most("deaths", 0.1)?.points(1.0), 0.0);
/// # Ok::<(), fitness_events::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Stored", into = "stored::Stored"))]
pub struct Term {
    weight: f64,
    measure: String,
    curve: Option<Curve>,
    band: Option<[f64; 2]>,
    /// The lower and the upper limit.
    bounds: [Option<Bound>; 2],
}

impl Term {
    /// Creates a term that gives `weight` points for each unit of a measure.
    pub fn new(measure: &str, weight: f64) -> Self {
        Self { measure: measure.to_owned(), weight, curve: None, band: None, bounds: [None; 2] }
    }

    /// Creates a term that gives zero points while the measure is between `low` and `high`. Outside
    /// that band it subtracts 1,000 points for each band width of distance.
    pub fn within(measure: &str, [low, high]: [f64; 2]) -> Result<Self, Error> {
        if !(low < high && (high - low).is_finite()) {
            return Err(Error::BadBand);
        }
        Ok(Self { band: Some([low, high]), ..Self::new(measure, -DEFAULT_PENALTY) })
    }

    /// Creates a term that limits the measure's mean from above, to a number or to [`Bound::Start`].
    pub fn at_most(measure: &str, bound: impl Into<Bound>) -> Result<Self, Error> {
        Self::limited(measure, [None, Some(bound.into())])
    }

    /// Creates a term that limits the measure's mean from below.
    pub fn at_least(measure: &str, bound: impl Into<Bound>) -> Result<Self, Error> {
        Self::limited(measure, [Some(bound.into()), None])
    }

    /// Creates a term that limits the measure's mean from both sides.
    pub fn between(
        measure: &str,
        low: impl Into<Bound>,
        high: impl Into<Bound>,
    ) -> Result<Self, Error> {
        Self::limited(measure, [Some(low.into()), Some(high.into())])
    }

    fn limited(measure: &str, bounds: [Option<Bound>; 2]) -> Result<Self, Error> {
        let values = bounds.iter().filter_map(|bound| match bound {
            Some(Bound::Value(value)) => Some(*value),
            _ => None,
        });
        if !(values.clone().all(f64::is_finite) && values.is_sorted()) {
            return Err(Error::BadLimit);
        }
        Ok(Self { bounds, ..Self::new(measure, 0.0) })
    }

    /// Sets how many points are subtracted for each band width of distance. The sign of `penalty`
    /// is ignored. This has no effect on a term without a band.
    #[must_use]
    pub fn with_penalty(self, penalty: f64) -> Self {
        Self { weight: self.band.map_or(self.weight, |_| -penalty.abs()), ..self }
    }

    /// Passes the measure through a curve before the weight or the band is applied. This has no
    /// effect on a limit.
    #[must_use]
    pub fn with_curve(self, curve: Curve) -> Self {
        if self.is_limit() { self } else { Self { curve: Some(curve), ..self } }
    }

    /// Returns the name of the measure that this term scores.
    pub fn measure(&self) -> &str {
        &self.measure
    }

    /// Returns the weight. For a term with a band, this is the penalty as a negative number.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// Returns the curve that the measure passes through, if there is one.
    pub fn curve(&self) -> Option<&Curve> {
        self.curve.as_ref()
    }

    /// Returns the band as `[low, high]`, if the term has one.
    pub fn band(&self) -> Option<[f64; 2]> {
        self.band
    }

    /// Lists its limits, the lower one first.
    pub fn limits(&self) -> impl Iterator<Item = Limit> + use<> {
        let [low, high] = self.bounds;
        low.map(Limit::AtLeast).into_iter().chain(high.map(Limit::AtMost))
    }

    /// Returns `true` if it has a limit, and so neither a weight nor a band.
    pub fn is_limit(&self) -> bool {
        self.bounds != [None; 2]
    }

    /// Returns `false` if it has a weight of zero. Such a term always gives zero points, even for NaN.
    pub fn is_on(&self) -> bool {
        self.weight != 0.0 || self.is_limit()
    }

    /// Returns the points for a value of the measure. A limit gives 0, or NaN for a value that is not finite.
    pub fn points(&self, value: f64) -> f64 {
        if !self.is_on() {
            return 0.0;
        }
        let value = self.curve.as_ref().map_or(value, |curve| curve.at(value));
        let miss = |[low, high]: [f64; 2]| (value - value.clamp(low, high)).abs() / (high - low);
        // Inside a band the product is -0, and adding zero turns that into 0.
        self.weight * self.band.map_or(value, miss) + 0.0
    }
}

#[cfg(feature = "serde")]
mod stored {
    use super::{Bound, Curve, Term};

    const NEGATIVE: &str = "a `penalty` is subtracted, so write it without a minus sign";
    const MIXED: &str = "a term has either a `weight`, or a `band` with an optional `penalty`";
    const MIXED_LIMIT: &str = "a term with `at_least` or `at_most` has no `weight`, `band`, `penalty` or \
        `curve`; to score the measure too, add a term with another name and the same `measure`";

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
        #[serde(skip_serializing_if = "Option::is_none")]
        at_least: Option<Bound>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at_most: Option<Bound>,
    }

    impl From<Term> for Stored {
        fn from(term: Term) -> Self {
            let is_limit = term.is_limit();
            let Term { weight, measure, curve, band, bounds: [at_least, at_most] } = term;
            let (weight, penalty) = match band {
                Some(_) => (None, Some(-weight)),
                None if is_limit => (None, None),
                None => (Some(weight), None),
            };
            Self { weight, measure, curve, band: band.map(Vec::from), penalty, at_least, at_most }
        }
    }

    impl TryFrom<Stored> for Term {
        type Error = String;

        fn try_from(stored: Stored) -> Result<Self, String> {
            let Stored { weight, measure, curve, band, penalty, at_least, at_most } = stored;
            let is_limit = at_least.or(at_most).is_some();
            let term = match (weight, band, penalty) {
                (None, None, None) if is_limit && curve.is_none() => {
                    Self::limited(&measure, [at_least, at_most])
                        .map_err(|error| error.to_string())?
                }
                _ if is_limit => return Err(MIXED_LIMIT.into()),
                (Some(weight), None, None) => Self::new(&measure, weight),
                (None, Some(_), Some(penalty)) if penalty < 0.0 => return Err(NEGATIVE.into()),
                (None, Some(band), _) => {
                    let band = band.try_into().unwrap_or_default();
                    let term = Self::within(&measure, band).map_err(|error| error.to_string())?;
                    penalty.into_iter().fold(term, Self::with_penalty)
                }
                _ => return Err(MIXED.into()),
            };
            Ok(Self { curve, ..term })
        }
    }
}
