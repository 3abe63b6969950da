#![allow(dead_code, reason = "each test file uses a part")]

use std::collections::HashMap;

use bt_chromosome::{Library, Tree};
use gp_ops::{Limits, Operator, Random, Variation};

pub(crate) const DRAWS: usize = 4000;

pub(crate) fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

/// The share of draws in which each child comes up.
pub(crate) fn children(
    library: Library,
    operator: impl Operator,
    parent: &str,
    mate: &str,
) -> HashMap<Tree, f64> {
    let variation = Variation::new(library, Limits::new(50, 10)).unwrap();
    let (parent, mate, mut random) = (tree(parent), tree(mate), Random::new(1));
    let mut shares = HashMap::new();
    for child in (0..DRAWS).filter_map(|_| variation.apply(&operator, &parent, &mate, &mut random))
    {
        *shares.entry(child).or_default() += 1.0 / DRAWS as f64;
    }
    shares
}
