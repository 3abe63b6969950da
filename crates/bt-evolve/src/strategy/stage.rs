//! What a generation is for.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a generation's trials were for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Scoring a population, from which the next is bred.
    Breeding,
    /// Racing the best tree so far against its neighbours, and against the best of a population.
    Polishing,
    /// Filling the cells of a map, and testing their elites again.
    Mapping,
    /// Playing a tree, and the ways in which it could take in a new rule.
    Growing,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
