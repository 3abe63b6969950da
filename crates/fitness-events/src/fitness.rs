//! A designer's statement of what good behavior is.

use std::fmt;
use std::sync::Arc;

use crate::{Curve, Error, Measures, Scorer};

/// One part of a score: a measure, put through a curve if there is one, times a weight.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Term {
    weight: f64,
    measure: String,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    curve: Option<Curve>,
}

impl Term {
    /// `weight` points for each unit of a measure.
    pub fn new(measure: &str, weight: f64) -> Self {
        Self { measure: measure.to_owned(), weight, curve: None }
    }

    /// Puts the measure through a curve first.
    #[must_use]
    pub fn with_curve(mut self, curve: Curve) -> Self {
        self.curve = Some(curve);
        self
    }

    /// The name of the measure.
    pub fn measure(&self) -> &str {
        &self.measure
    }

    /// The weight.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The curve.
    pub fn curve(&self) -> Option<&Curve> {
        self.curve.as_ref()
    }

    /// The points for a value of the measure. A weight of zero turns the term off altogether.
    pub fn points(&self, value: f64) -> f64 {
        if self.weight == 0.0 {
            return 0.0;
        }
        // Adding zero turns the -0 of a penalty that did not apply into 0.
        self.weight * self.curve.as_ref().map_or(value, |curve| curve.at(value)) + 0.0
    }
}

/// Turns the points of the terms, in their order, into one score. Higher is better.
pub trait Combiner: Send + Sync {
    /// The score.
    fn combine(&self, points: &[f64]) -> f64;
}

impl<F: Fn(&[f64]) -> f64 + Send + Sync> Combiner for F {
    fn combine(&self, points: &[f64]) -> f64 {
        self(points)
    }
}

/// Named terms, and the way to combine them.
#[derive(Clone, Default)]
pub struct Fitness {
    terms: Vec<(String, Term)>,
    pub(crate) combiner: Option<Arc<dyn Combiner>>,
}

impl Fitness {
    /// No terms yet. Their points will be summed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a term, or replaces the one of that name.
    #[must_use]
    pub fn with_term(mut self, name: &str, term: Term) -> Self {
        match self.terms.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = term,
            None => self.terms.push((name.to_owned(), term)),
        }
        self
    }

    /// Combines the terms' points in another way than by their sum.
    #[must_use]
    pub fn with_combiner(mut self, combiner: impl Combiner + 'static) -> Self {
        self.combiner = Some(Arc::new(combiner));
        self
    }

    /// The terms and their names, in order.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&str, &Term)> {
        self.terms.iter().map(|(name, term)| (name.as_str(), term))
    }

    /// Checks the terms against what a game measures, and makes them ready for its records.
    pub fn scorer(&self, measures: &Measures) -> Result<Scorer, Error> {
        Scorer::new(self.clone(), measures)
    }
}

impl fmt::Debug for Fitness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.terms()).finish()
    }
}
