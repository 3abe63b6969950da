//! An evaluation request: the trees that a strategy wants scored in one generation.

use bt_chromosome::Tree;

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub trees: Vec<Tree>,
    /// One group for each seed. Trees in the same group play with common random numbers.
    pub groups: Vec<SeedGroup>,
}

/// The trees that play on one seed.
#[derive(Clone, Debug, Default)]
pub(crate) struct SeedGroup {
    /// Indices into the request's trees. A tree that is listed twice plays twice.
    pub trees: Vec<usize>,
    /// Whether each tree gets a whole trial to itself, even in an experiment that mixes trees.
    pub is_unmixed: bool,
}

impl Request {
    /// Every tree plays once on each of `seeds` seeds.
    pub(crate) fn even(trees: Vec<Tree>, seeds: usize) -> Self {
        let group = SeedGroup { trees: Vec::from_iter(0..trees.len()), is_unmixed: false };
        Self { groups: vec![group; seeds], trees }
    }
}
