//! The fitness function: a list of named terms.

use std::fmt;
use std::sync::Arc;

use crate::{Bound, Term};

/// Combines the points of all terms into one score, where higher is better. Any closure from
/// `&[f64]` to `f64` is a combiner.
pub trait Combiner: Send + Sync {
    /// Returns the score, given each term's points in the order of the terms.
    fn combine(&self, points: &[f64]) -> f64;
}

impl<F: Fn(&[f64]) -> f64 + Send + Sync> Combiner for F {
    fn combine(&self, points: &[f64]) -> f64 {
        self(points)
    }
}

/// A fitness function: named [`Term`]s and the way to combine their points. Call
/// [`scorer`](Self::scorer) to apply it to a game's records. The [crate's front page](crate) has an
/// example.
#[derive(Clone, Default)]
pub struct Fitness {
    terms: Vec<(String, Term)>,
    pub(crate) combiner: Option<Arc<dyn Combiner>>,
}

impl Fitness {
    /// Creates a fitness function with no terms. By default, the terms' points are summed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a term, or replaces the term that already has this name.
    #[must_use]
    pub fn with_term(mut self, name: &str, term: Term) -> Self {
        match self.terms.iter_mut().find(|(existing, _)| existing == name) {
            Some((_, old)) => *old = term,
            None => self.terms.push((name.to_owned(), term)),
        }
        self
    }

    /// Uses `combiner` instead of the sum to combine the terms' points.
    #[must_use]
    pub fn with_combiner(mut self, combiner: impl Combiner + 'static) -> Self {
        self.combiner = Some(Arc::new(combiner));
        self
    }

    /// Lists the terms with their names, in order.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&str, &Term)> {
        self.terms.iter().map(|(name, term)| (name.as_str(), term))
    }

    /// Returns `true` if any term is a limit.
    pub fn has_limits(&self) -> bool {
        self.terms().any(|(_, term)| term.is_limit())
    }

    /// Returns `true` if any limit lies at the start tree's mean, so that this tree must be measured too.
    pub fn refers_to_start(&self) -> bool {
        self.terms().flat_map(|(_, term)| term.limits()).any(|limit| limit.bound() == Bound::Start)
    }
}

impl fmt::Debug for Fitness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.terms()).finish()
    }
}
