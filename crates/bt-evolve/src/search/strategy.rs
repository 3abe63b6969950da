//! The ways to search, behind one face.

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::explore::Explorer;
use super::paper::Paper;
use super::seating::Lineup;
use super::setup::Setup;
use super::sheet::Sheet;
use super::{Generation, Stage};
use crate::seeds::{self, Purpose};

/// A strategy names the trees of a generation, takes their scores, and always has a best tree so far.
/// It never learns the budget. So a longer run goes the same way as a shorter one, and then on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Strategy {
    Paper(Paper),
    Explore(Box<Explorer>),
}

impl Strategy {
    pub(super) fn new(setup: &Setup) -> Self {
        let random = &mut stream(setup, 0);
        if setup.evolution().preset.is_papers() {
            Self::Paper(Paper::new(setup, random))
        } else {
            Self::Explore(Box::new(Explorer::new(setup, random)))
        }
    }

    pub(super) fn lineup(&self, setup: &Setup) -> Lineup {
        match self {
            Self::Paper(paper) => paper.lineup(setup),
            Self::Explore(explorer) => explorer.lineup(setup),
        }
    }

    pub(super) fn stage(&self) -> Stage {
        match self {
            Self::Paper(_) => Stage::Breeding,
            Self::Explore(explorer) => explorer.stage(),
        }
    }

    /// Takes the scores of the [lineup](Self::lineup).
    pub(super) fn advance(&mut self, setup: &Setup, sheet: &Sheet, generation: &Generation) {
        let random = &mut stream(setup, generation.number);
        match self {
            Self::Paper(paper) => paper.advance(setup, sheet, generation, random),
            Self::Explore(explorer) => explorer.advance(setup, sheet, random),
        }
    }

    /// The best tree so far, and then other good ones.
    pub(super) fn top(&self, setup: &Setup) -> Vec<&Tree> {
        match self {
            Self::Paper(paper) => paper.top(),
            Self::Explore(explorer) => explorer.top(setup),
        }
    }

    /// A few trees that are smaller than the best, and the best that is known for their size.
    pub(super) fn smaller(&self, setup: &Setup) -> Vec<&Tree> {
        match self {
            Self::Paper(_) => Vec::new(),
            Self::Explore(explorer) => explorer.smaller(setup),
        }
    }

    /// Whether one that was read from a file can go on.
    pub(super) fn is_sound(&self, setup: &Setup) -> bool {
        let is_papers = setup.evolution().preset.is_papers();
        let (fits, trees) = match self {
            Self::Paper(paper) => (is_papers && paper.is_sound(setup), paper.trees()),
            Self::Explore(explorer) => (!is_papers && explorer.is_sound(setup), explorer.trees()),
        };
        fits && trees.into_iter().all(|tree| setup.gate.library().validate(tree).is_ok())
    }
}

fn stream(setup: &Setup, generation: usize) -> Random {
    seeds::stream(setup.evolution().seed, Purpose::Breeding, generation as u64)
}
