//! The stages of a search.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a generation's trials were played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Scoring a population, from which the next is bred.
    Breeding,
    /// Racing children of the best tree against it, in `explore` and `fine-tune`.
    Racing,
    /// The local search of release 0.1, in the histories that it has stored.
    Polishing,
    /// Filling the cells of a map, and testing their elites again.
    Mapping,
    /// GP-BT, which plays the current tree and each way of adding a new rule to it.
    Growing,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
