//! Picks parents in the way that the experiment asks for.

use gp_ops::{Lexicase, Random};

use crate::experiment::{Evolution, Selection};
use crate::stats::mean;

pub(super) struct Parents {
    /// Each tree's mean over the cases.
    scores: Vec<f64>,
    tournament: usize,
    lexicase: Option<Lexicase>,
}

impl Parents {
    /// `rows` has each tree's score in each case.
    pub(super) fn new(evolution: &Evolution, rows: &[Vec<f64>]) -> Self {
        Self {
            scores: rows.iter().map(|row| mean(row.iter().copied())).collect(),
            tournament: evolution.tournament,
            lexicase: (evolution.selection == Selection::Lexicase).then(|| Lexicase::new(rows)),
        }
    }

    pub(super) fn pick(&self, random: &mut Random) -> usize {
        let picked = match &self.lexicase {
            Some(lexicase) => lexicase.pick(random),
            None => gp_ops::tournament(&self.scores, self.tournament, random),
        };
        picked.unwrap_or(0)
    }

    /// The indices of the trees that are copied as they are, best first.
    pub(super) fn elites(&self, share: f64) -> Vec<usize> {
        let count = (share * self.scores.len() as f64).round() as usize;
        // A small population must not round its elite away.
        gp_ops::elites(&self.scores, count.max(usize::from(share > 0.0 && self.scores.len() > 1)))
    }
}
