//! Reads version 1 of the checkpoint, which had no neutral part.
//!
//! The structs here describe the stored files, with the names that those use. They must not change
//! when a strategy does.

use std::collections::BTreeMap;

use bt_chromosome::Tree;
use bt_files::{Diagnostic, Source};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Checkpoint, Private, VERSION};
use crate::eval::FitnessCache;
use crate::search::Generation;
use crate::search::progress::{Progress, RoleProgress, SampledTree};
use crate::strategy::TOP_TREES;

/// The file is read twice: with each strategy's state as raw text, and for the trees in that state.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<S> {
    #[serde(rename = "version")]
    _version: u32,
    experiment: BTreeMap<String, String>,
    state: State<S>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct State<S> {
    history: Vec<Generation>,
    sides: Vec<Side<S>>,
    era: (usize, u64),
    memory: FitnessCache,
    best_generation: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Side<S> {
    strategy: S,
    hall: Vec<Tree>,
}

/// The parts of each strategy's state that hold its best trees.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Trees {
    Paper { top: Vec<Tree> },
    Explore { population: Option<Population>, polish: Polish },
    Map { cells: Vec<Cell>, playing: Vec<Tree> },
    Growth { holder: Member, best: Option<(Tree, f64)> },
}

#[derive(Deserialize)]
struct Population {
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Polish {
    race: Race,
    former: Vec<Tree>,
    turn: usize,
}

#[derive(Deserialize)]
struct Race {
    holder: Tree,
}

#[derive(Deserialize)]
struct Cell {
    holder: Member,
}

#[derive(Deserialize)]
struct Member {
    tree: Tree,
}

impl Trees {
    /// Returns the stored trees, the best one first.
    fn ranked(self) -> Vec<Tree> {
        match self {
            Self::Paper { top } => top,
            Self::Explore { population, polish } => {
                let incumbent = Some(polish.race.holder).filter(|_| polish.turn > 0);
                let bred = population.into_iter().flat_map(|bred| bred.members).take(TOP_TREES);
                incumbent
                    .into_iter()
                    .chain(polish.former)
                    .chain(bred.map(|bred| bred.tree))
                    .collect()
            }
            Self::Map { cells, playing } if cells.is_empty() => playing,
            Self::Map { cells, .. } => cells.into_iter().map(|cell| cell.holder.tree).collect(),
            Self::Growth { holder, best } => vec![best.map_or(holder.tree, |(tree, _)| tree)],
        }
    }
}

pub(super) fn migrate(source: &Source) -> Result<Checkpoint, Diagnostic> {
    let File::<Trees> { experiment, state, .. } = source.parse_stored("checkpoint", 1)?;
    let raw: File<BTreeMap<String, Box<RawValue>>> = source.parse_stored("checkpoint", 1)?;
    let private = raw.state.sides.into_iter().flat_map(|side| side.strategy);
    let State { history, sides, era, memory, best_generation } = state;
    // A single role that trusted its world had cached scores after its first generation.
    let is_noisy = sides.len() == 1 && !history.is_empty() && memory.is_empty();
    let role = |(index, Side { strategy, hall }): (usize, Side<Trees>)| {
        let has_played = history.iter().any(|row| row.role == index);
        let best = strategy.ranked().into_iter().filter(|_| has_played);
        let best = best.map(|tree| SampledTree { tree, samples: Vec::new() }).collect();
        RoleProgress { best, hall_of_fame: hall, inherited: None }
    };
    let roles = sides.into_iter().enumerate().map(role).collect();
    Ok(Checkpoint {
        version: VERSION,
        experiment,
        state: Progress {
            history,
            best_generation,
            roles,
            era,
            is_noisy,
            fitness_cache: memory,
            target_test: None,
            failed_trials: 0,
            milestones: Vec::new(),
        },
        private: private.map(|(strategy, state)| Private { strategy, version: 1, state }).collect(),
        file: None,
    })
}
