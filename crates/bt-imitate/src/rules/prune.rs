//! Finds the best part of a decision tree that fits a number of nodes.

use super::decision::Decision;

/// Unless it is told otherwise, a guard must set one case in so many right.
const CASES_FOR_EACH: usize = 400;

/// How small and how sure [`Rules`](super::Rules) must be. The default allows 25 nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleLimits {
    /// The most nodes of the tree. It always has one.
    pub max_nodes: usize,
    /// The cases that a guard must set right to be worth its place. Without it, one in 400.
    pub min_cases: Option<usize>,
}

impl Default for RuleLimits {
    fn default() -> Self {
        Self::new(25)
    }
}

impl RuleLimits {
    /// At most so many nodes.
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
    /// As a behavior tree.
    nodes: usize,
    /// The cases that are right, less the price of the guards.
    worth: i64,
    /// The way of each side.
    picks: [usize; 2],
}

pub(super) fn prune(root: &mut Decision, max_nodes: usize, least_gain: usize) {
    let ways = Ways::of(root, max_nodes, least_gain as i64 - 1);
    ways.apply(ways.ways.len() - 1, root);
}

impl Ways {
    fn of(branch: &Decision, max_nodes: usize, price: i64) -> Self {
        let mut ways = vec![Way { nodes: 1, worth: branch.right as i64, picks: [0; 2] }];
        let Some((_, sides)) = &branch.split else { return Self { ways, sides: None } };
        let sides = sides.each_ref().map(|side| Self::of(side, max_nodes, price));
        for (first, one) in sides[0].ways.iter().enumerate() {
            for (second, other) in sides[1].ways.iter().enumerate() {
                // A split is a guard, and the last of a chain also brings the chain's selector.
                let nodes = 1 + one.nodes + other.nodes + usize::from(first + second == 0);
                let way =
                    Way { nodes, worth: one.worth + other.worth - price, picks: [first, second] };
                ways.extend((nodes <= max_nodes).then_some(way));
            }
        }
        ways.sort_by_key(|way| (way.nodes, -way.worth));
        ways.dedup_by(|next, kept| next.worth <= kept.worth);
        ways.shrink_to_fit();
        Self { ways, sides: Some(Box::new(sides)) }
    }

    fn apply(&self, way: usize, branch: &mut Decision) {
        match (&self.sides, &mut branch.split) {
            (Some(ways), Some((_, sides))) if way > 0 => {
                (0..2).for_each(|own| ways[own].apply(self.ways[way].picks[own], &mut sides[own]));
            }
            _ => branch.split = None,
        }
    }
}
