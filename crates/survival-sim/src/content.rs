//! The paper's node library, trees and fitness function.

use bt_chromosome::{Library, Tree};
use bt_derive::Nodes;
use fitness_events::{Curve, Fitness, TREE_SIZE, Term};

use crate::{HumanNode, ZombieNode};

pub(crate) const START: &str = include_str!("../data/start.kdl");

pub(crate) const HAND_MADE: [(&str, &str); 3] = [
    ("r1", include_str!("../data/manual/r1.kdl")),
    ("r2", include_str!("../data/manual/r2.kdl")),
    ("r3", include_str!("../data/manual/r3.kdl")),
];

const TESTED: &str = "the crate's own data is valid";

/// Returns the library of the zombies' nodes. Its primitive set, which evolution draws from, is the
/// paper's.
pub fn library() -> &'static Library {
    ZombieNode::library()
}

/// Returns the library of nodes for humans that run trees.
pub fn human_library() -> &'static Library {
    HumanNode::library()
}

/// Returns the paper's start tree for evolution. A zombie that runs it never moves.
pub fn start_tree() -> Tree {
    START.parse().expect(TESTED)
}

/// Returns the three trees that the paper's authors made by hand, with their names: `r1`, `r2` and
/// `r3`.
pub fn hand_made_trees() -> [(&'static str, Tree); 3] {
    HAND_MADE.map(|(name, text)| (name, text.parse().expect(TESTED)))
}

/// Returns the paper's fitness function, which scores the game's [measures](crate::measures).
pub fn fitness() -> Fitness {
    let curve = |points: [[f64; 2]; 2]| Curve::new(points).expect(TESTED);
    let plain = |name, weight| (name, Term::new(name, weight));
    let terms = [
        plain("alive", 10.0),
        plain("never_moved", -500.0),
        plain(TREE_SIZE, -20.0),
        ("too_small", Term::new(TREE_SIZE, -100.0).with_curve(curve([[0.0, 6.0], [6.0, 0.0]]))),
        ("distance", Term::new("distance", 3.0).with_curve(curve([[0.0, 0.0], [50.0, 50.0]]))),
        plain("standing_still", -20.0),
        plain("chasing", 100.0),
        plain("damage", 2.5),
        plain("searching", 25.0),
        plain("chasing_again", -50.0),
    ];
    terms.into_iter().fold(Fitness::new(), |fitness, (name, term)| fitness.with_term(name, term))
}
