//! Tests of the genetic operators, the gate and selection.

mod branches;
mod gate;
mod points;
mod rig;
mod rules;
mod selection;

use std::collections::{HashMap, HashSet};

use bt_chromosome::{Library, Tree};
use gp_ops::{Limits, Operator, Random, Variation};

const DRAWS: usize = 4000;

fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

/// Applies an operator many times, and returns the fraction of draws that gave each child.
fn children(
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

/// Checks that the operator makes exactly the `expected` children of a parent and its mate.
#[track_caller]
fn check_children(library: Library, operator: impl Operator, pair: [&str; 2], expected: &[&str]) {
    let made: HashSet<Tree> = children(library, operator, pair[0], pair[1]).into_keys().collect();
    assert_eq!(made, expected.iter().map(|text| tree(text)).collect());
}
