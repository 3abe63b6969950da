//! The ways to search, behind one face.

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use super::explore::Explorer;
use super::paper::Paper;
use super::seating::Lineup;
use super::setup::Setup;
use super::sheet::Sheet;
use super::{Generation, Stage};
use crate::Preset;
use crate::seeds::{self, Purpose};

/// A strategy names the trees of a generation, takes their scores, and always has a best tree so far.
/// It never learns the budget. So a longer run goes the same way as a shorter one, and then on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Strategy {
    Paper(Paper),
    Explore(Box<Explorer>),
    Map(Archive),
}

impl Strategy {
    pub(super) fn new(setup: &Setup) -> Self {
        let random = &mut stream(setup, 0);
        match setup.evolution().preset {
            Preset::Paper | Preset::Random => Self::Paper(Paper::new(setup, random)),
            Preset::Explore | Preset::FineTune => {
                Self::Explore(Explorer::new(setup, random).into())
            }
            Preset::MapElites => Self::Map(Archive::new(setup, random)),
        }
    }

    pub(super) fn lineup(&self, setup: &Setup) -> Lineup {
        match self {
            Self::Paper(paper) => paper.lineup(setup),
            Self::Explore(explorer) => explorer.lineup(setup),
            Self::Map(archive) => archive.lineup(setup),
        }
    }

    pub(super) fn stage(&self) -> Stage {
        match self {
            Self::Paper(_) => Stage::Breeding,
            Self::Explore(explorer) => explorer.stage(),
            Self::Map(_) => Stage::Mapping,
        }
    }

    /// Takes the scores of the [lineup](Self::lineup).
    pub(super) fn advance(&mut self, setup: &Setup, sheet: &Sheet, generation: &Generation) {
        let random = &mut stream(setup, generation.number);
        match self {
            Self::Paper(paper) => paper.advance(setup, sheet, generation, random),
            Self::Explore(explorer) => explorer.advance(setup, sheet, random),
            Self::Map(archive) => archive.advance(setup, sheet, random),
        }
    }

    /// Is told that the opponents have changed, so that old scores cannot be compared with new ones.
    pub(super) fn forget_scores(&mut self, setup: &Setup) {
        match self {
            Self::Paper(paper) => paper.forget_scores(),
            Self::Explore(explorer) => explorer.forget_scores(setup),
            // Its opponents never do.
            Self::Map(_) => {}
        }
    }

    /// The best tree so far, and then other good ones.
    pub(super) fn top(&self, setup: &Setup) -> Vec<&Tree> {
        match self {
            Self::Paper(paper) => paper.top(),
            Self::Explore(explorer) => explorer.top(setup),
            Self::Map(archive) => archive.top(),
        }
    }

    /// Many trees that may be good, the likeliest first.
    pub(super) fn notable(&self) -> Vec<&Tree> {
        match self {
            Self::Paper(paper) => paper.trees(),
            Self::Explore(explorer) => explorer.notable(),
            Self::Map(archive) => archive.top(),
        }
    }

    /// A few trees that are smaller than the best, and the best that is known for their size.
    pub(super) fn smaller(&self, setup: &Setup) -> Vec<&Tree> {
        if let Self::Explore(explorer) = self { explorer.smaller(setup) } else { Vec::new() }
    }

    /// The filled cells of its map, if it has one.
    pub(super) fn cells(&self) -> Vec<(&[usize], &Tree)> {
        if let Self::Map(archive) = self { archive.holders().collect() } else { Vec::new() }
    }

    /// Whether one that was read from a file can go on.
    pub(super) fn is_sound(&self, setup: &Setup) -> bool {
        use Preset::{Explore, FineTune, MapElites};
        let (fits, trees) = match (self, setup.evolution().preset) {
            (Self::Paper(own), preset) if preset.is_papers() => (own.is_sound(setup), own.trees()),
            (Self::Explore(own), Explore | FineTune) => (own.is_sound(setup), own.trees()),
            (Self::Map(own), MapElites) => (own.is_sound(setup), own.trees()),
            _ => return false,
        };
        fits && trees.into_iter().all(|tree| setup.gate.library().validate(tree).is_ok())
    }
}

fn stream(setup: &Setup, generation: usize) -> Random {
    seeds::stream(setup.evolution().seed, Purpose::Breeding, generation as u64)
}
