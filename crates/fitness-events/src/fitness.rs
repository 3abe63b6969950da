//! A designer's statement of what good behavior is.

use std::fmt;
use std::sync::Arc;

use crate::{Error, Measures, Scorer, Term};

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
