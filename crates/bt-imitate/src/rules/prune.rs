//! Finds the best part of a decision tree that fits a number of nodes.

use super::decision::Decision;

/// By default, a guard must correct one case in this many.
const CASES_FOR_EACH: usize = 400;

/// Limits on the size of the tree that [`Rules`](super::Rules) learns. The default allows 25 nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleLimits {
    /// The largest number of nodes in the tree. A tree always has at least one.
    pub max_nodes: usize,
    /// How many cases a guard must correct to be kept. The default is one in 400.
    pub min_cases: Option<usize>,
}

impl Default for RuleLimits {
    fn default() -> Self {
        Self::new(25)
    }
}

impl RuleLimits {
    /// Allows at most `max_nodes` nodes.
    pub fn new(max_nodes: usize) -> Self {
        Self { max_nodes, min_cases: None }
    }

    pub(super) fn least_gain(self, cases: usize) -> usize {
        self.min_cases.unwrap_or(cases.div_ceil(CASES_FOR_EACH)).max(1)
    }
}

/// The ways to prune a branch that are each better than all smaller ones. The first makes it a leaf.
struct Ways {
    ways: Vec<Way>,
    sides: Option<Box<[Ways; 2]>>,
}

#[derive(Clone, Copy)]
struct Way {
    /// Its size as a behavior tree.
    nodes: usize,
    /// The cases that are right, less the price of the guards.
    score: i64,
    /// The index of the way that each side takes.
    picks: [usize; 2],
}

pub(super) fn prune(root: &mut Decision, max_nodes: usize, least_gain: usize) {
    let ways = Ways::of(root, max_nodes, least_gain as i64 - 1);
    ways.apply(ways.ways.len() - 1, root);
}

impl Ways {
    fn of(branch: &Decision, max_nodes: usize, price: i64) -> Self {
        let mut ways = vec![Way { nodes: 1, score: branch.right as i64, picks: [0; 2] }];
        let Some((_, sides)) = &branch.split else { return Self { ways, sides: None } };
        let sides = sides.each_ref().map(|side| Self::of(side, max_nodes, price));
        for (first, one) in sides[0].ways.iter().enumerate() {
            for (second, other) in sides[1].ways.iter().enumerate() {
                // A split is a guard, and the last of a chain also brings the chain's selector.
                let nodes = 1 + one.nodes + other.nodes + usize::from(first + second == 0);
                let way =
                    Way { nodes, score: one.score + other.score - price, picks: [first, second] };
                if nodes <= max_nodes {
                    ways.push(way);
                }
            }
        }
        ways.sort_by_key(|way| (way.nodes, -way.score));
        ways.dedup_by(|next, kept| next.score <= kept.score);
        ways.shrink_to_fit();
        Self { ways, sides: Some(Box::new(sides)) }
    }

    fn apply(&self, way: usize, branch: &mut Decision) {
        match (&self.sides, &mut branch.split) {
            (Some(ways), Some((_, sides))) if way > 0 => {
                (0..2).for_each(|side| {
                    ways[side].apply(self.ways[way].picks[side], &mut sides[side])
                });
            }
            _ => branch.split = None,
        }
    }
}
