//! Turns records into scores.

use crate::{Error, Fitness, MeasureKey, Measures, TREE_SIZE};

/// Scores records with a [`Fitness`]. Create it with [`Fitness::scorer`]. If a record is too short,
/// its missing measures count as NaN.
#[derive(Clone, Debug)]
pub struct Scorer {
    fitness: Fitness,
    /// The key of each term's measure, or `None` for the size of the tree.
    keys: Vec<Option<MeasureKey>>,
}

impl Fitness {
    /// Looks up each term's measure, and returns a scorer for the game's records. Fails if a
    /// measure is unknown or a weight is not finite.
    pub fn scorer(&self, measures: &Measures) -> Result<Scorer, Error> {
        let keys = self.terms().map(|(name, term)| match measures.key(term.measure()) {
            _ if !term.weight().is_finite() => Err(Error::BadWeight(name.to_owned())),
            None if term.measure() != TREE_SIZE => {
                Err(Error::UnknownMeasure { term: name.into(), measure: term.measure().into() })
            }
            key => Ok(key),
        });
        Ok(Scorer { fitness: self.clone(), keys: keys.collect::<Result<_, _>>()? })
    }
}

impl Scorer {
    /// Lists the names of the terms, in order.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fitness.terms().map(|(name, _)| name)
    }

    /// Returns the fitness function that it applies.
    pub fn fitness(&self) -> &Fitness {
        &self.fitness
    }

    /// Returns the value of each term's measure for an agent with this record and a tree of `tree_size` nodes.
    pub fn values(&self, record: &[f64], tree_size: usize) -> impl ExactSizeIterator<Item = f64> {
        let measured = |key: MeasureKey| record.get(key.0).copied().unwrap_or(f64::NAN);
        self.keys.iter().map(move |key| key.map_or(tree_size as f64, measured))
    }

    /// Returns each term's points for such an agent.
    pub fn points(&self, record: &[f64], tree_size: usize) -> impl ExactSizeIterator<Item = f64> {
        let terms = self.fitness.terms().zip(self.values(record, tree_size));
        terms.map(|((_, term), value)| term.points(value))
    }

    /// Returns the total score of an agent with this record and a tree of `tree_size` nodes.
    pub fn score(&self, record: &[f64], tree_size: usize) -> f64 {
        let points = self.points(record, tree_size);
        match &self.fitness.combiner {
            Some(combiner) => combiner.combine(&points.collect::<Vec<_>>()),
            None => points.fold(0.0, |sum, points| sum + points),
        }
    }
}
