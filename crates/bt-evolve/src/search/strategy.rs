//! The ways to search, behind one face.

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use super::explore::Explorer;
use super::growth::Growth;
use super::paper::Paper;
use super::seating::Lineup;
use super::setup::Setup;
use super::sheet::Sheet;
use super::{Generation, Stage};
use crate::seeds::{self, Purpose};
use crate::{Error, Preset};

/// A strategy names the trees of a generation, takes their scores, and always has a best tree so far.
/// It never learns the budget. So a longer run goes the same way as a shorter one, and then on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Strategy {
    Paper(Paper),
    Explore(Box<Explorer>),
    Map(Archive),
    Growth(Box<Growth>),
}

impl Strategy {
    pub(super) fn new(setup: &Setup) -> Self {
        let random = &mut stream(setup, 0);
        match (&setup.frame, setup.evolution().preset) {
            (Some(frame), _) => Self::Growth(Growth::new(setup, frame).into()),
            (_, Preset::Paper | Preset::Random) => Self::Paper(Paper::new(setup, random)),
            (_, Preset::MapElites) => Self::Map(Archive::new(setup, random)),
            _ => Self::Explore(Explorer::new(setup, random).into()),
        }
    }

    pub(super) fn lineup(&self, setup: &Setup) -> Lineup {
        match self {
            Self::Paper(paper) => paper.lineup(setup),
            Self::Explore(explorer) => explorer.lineup(setup),
            Self::Map(archive) => archive.lineup(setup),
            Self::Growth(growth) => growth.lineup(setup),
        }
    }

    pub(super) fn stage(&self) -> Stage {
        match self {
            Self::Paper(_) => Stage::Breeding,
            Self::Explore(explorer) => explorer.stage(),
            Self::Map(_) => Stage::Mapping,
            Self::Growth(_) => Stage::Growing,
        }
    }

    /// The agent-steps that it has played by itself to find the [lineup](Self::lineup).
    pub(super) fn other_steps(&self) -> u64 {
        if let Self::Growth(growth) = self { growth.lesson_steps } else { 0 }
    }

    /// Whether there is nothing left to find.
    pub(super) fn is_over(&self) -> bool {
        matches!(self, Self::Growth(growth) if growth.is_over)
    }

    /// Takes the scores of the [lineup](Self::lineup). After an error nothing has changed.
    pub(super) fn advance(
        &mut self,
        setup: &Setup,
        sheet: &Sheet,
        generation: &Generation,
    ) -> Result<(), Error> {
        let random = &mut stream(setup, generation.number);
        match self {
            Self::Paper(paper) => paper.advance(setup, sheet, generation, random),
            Self::Explore(explorer) => explorer.advance(setup, sheet, random),
            Self::Map(archive) => archive.advance(setup, sheet, random),
            Self::Growth(growth) => {
                if let Some(frame) = &setup.frame {
                    **growth = growth.next(setup, frame, sheet, random)?;
                }
            }
        }
        Ok(())
    }

    /// Is told that old scores cannot be compared with new ones: the opponents have changed, or the world
    /// has turned out not to be deterministic.
    pub(super) fn forget_scores(&mut self, setup: &Setup) {
        match self {
            Self::Paper(paper) => paper.forget_scores(),
            Self::Explore(explorer) => explorer.forget_scores(setup),
            Self::Map(archive) => archive.forget_scores(),
            Self::Growth(growth) => growth.forget_scores(),
        }
    }

    /// The best tree so far, and then other good ones.
    pub(super) fn top(&self, setup: &Setup) -> Vec<&Tree> {
        match self {
            Self::Paper(paper) => paper.top(),
            Self::Explore(explorer) => explorer.top(setup),
            Self::Growth(growth) => growth.top(),
            Self::Map(archive) => archive.top(),
        }
    }

    /// The trees that may be the best of all, the likeliest first.
    pub(super) fn candidates(&self, setup: &Setup) -> Vec<&Tree> {
        if let Self::Map(archive) = self { archive.candidates() } else { self.top(setup) }
    }

    /// Many trees that may be good, the likeliest first.
    pub(super) fn notable(&self) -> Vec<&Tree> {
        match self {
            Self::Paper(paper) => paper.trees(),
            Self::Explore(explorer) => explorer.notable(),
            Self::Growth(_) => Vec::new(),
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
            (Self::Growth(own), _) => {
                (setup.frame.as_ref().is_some_and(|frame| own.is_sound(setup, frame)), own.trees())
            }
            _ => return false,
        };
        fits && trees.into_iter().all(|tree| setup.gate.library().validate(tree).is_ok())
    }
}

fn stream(setup: &Setup, generation: usize) -> Random {
    seeds::stream(setup.evolution().seed, Purpose::Breeding, generation as u64)
}
