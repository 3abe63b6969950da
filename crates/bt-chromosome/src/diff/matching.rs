//! Pairs the nodes of two trees.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::{Node, Value, Visit};

/// For each node of either tree, the index of its partner in the other.
#[derive(Clone, Debug)]
pub(super) struct Matching {
    pub of_old: Vec<Option<usize>>,
    pub of_new: Vec<Option<usize>>,
}

/// Numbers things so that equal ones get the same number.
fn number<T: Eq + Hash>(numbers: &mut HashMap<T, usize>, thing: T) -> usize {
    let next = numbers.len();
    *numbers.entry(thing).or_insert(next)
}

impl Matching {
    /// Pairs nodes in passes, from the surest evidence to the weakest: whole branches, runs of equal nodes, nodes of one
    /// kind in one place, equal nodes anywhere, and nodes of one kind anywhere.
    pub(super) fn new(old: &[Visit<'_>], new: &[Visit<'_>]) -> Self {
        let mut matching = Self { of_old: vec![None; old.len()], of_new: vec![None; new.len()] };
        let (mut heads, mut kinds, mut shapes) = (HashMap::new(), HashMap::new(), HashMap::new());
        let heads = [old, new]
            .map(|visits| Vec::from_iter(visits.iter().map(|v| number(&mut heads, v.node.head()))));
        let kinds = [old, new]
            .map(|visits| Vec::from_iter(visits.iter().map(|v| number(&mut kinds, kind(v.node)))));
        let branches = [(old, &heads[0]), (new, &heads[1])]
            .map(|(visits, heads)| number_branches(visits, heads, &mut shapes));

        matching.pair_branches(&branches);
        let gaps = matching.pair_in_order(&heads);
        matching.pair_alike(&heads, (0..old.len(), 0..new.len()));
        for gap in gaps.into_iter().chain([(0..old.len(), 0..new.len())]) {
            matching.pair_alike(&kinds, gap);
        }
        matching
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.of_old[old], self.of_new[new]) = (Some(new), Some(old));
    }

    /// Pairs the branches of several nodes that each tree has exactly once.
    fn pair_branches(&mut self, [old, new]: &[Vec<(usize, usize)>; 2]) {
        let mut places: HashMap<usize, [Vec<usize>; 2]> = HashMap::new();
        for (side, branches) in [old, new].into_iter().enumerate() {
            for (index, (shape, _)) in branches.iter().enumerate() {
                places.entry(*shape).or_default()[side].push(index);
            }
        }
        for &(shape, size) in old.iter().filter(|(_, size)| *size > 1) {
            if let [&[old], &[new]] = places[&shape].each_ref().map(Vec::as_slice)
                && self.of_old[old].is_none()
            {
                (0..size).for_each(|offset| self.pair(old + offset, new + offset));
            }
        }
    }

    /// Pairs the most equal nodes that keep their order, and returns the stretches between them.
    fn pair_in_order(&mut self, [old, new]: &[Vec<usize>; 2]) -> Vec<Gap> {
        // A node that already has a partner compares equal only to that partner.
        let old = (0..old.len()).map(|i| self.of_old[i].ok_or(old[i])).collect::<Vec<_>>();
        let new =
            (0..new.len()).map(|i| self.of_new[i].map(|_| i).ok_or(new[i])).collect::<Vec<_>>();
        let mut gaps = Vec::new();
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if let DiffOp::Equal { .. } = step {
                step.old_range().zip(step.new_range()).for_each(|(old, new)| self.pair(old, new));
            } else {
                gaps.push((step.old_range(), step.new_range()));
            }
        }
        gaps
    }

    /// Pairs free nodes that have the same number, first with first.
    fn pair_alike(&mut self, [old, new]: &[Vec<usize>; 2], gap: Gap) {
        let mut free: HashMap<usize, VecDeque<usize>> = HashMap::new();
        for index in gap.0.filter(|&index| self.of_old[index].is_none()) {
            free.entry(old[index]).or_default().push_back(index);
        }
        for index in gap.1 {
            if self.of_new[index].is_none()
                && let Some(partner) = free.get_mut(&new[index]).and_then(VecDeque::pop_front)
            {
                self.pair(partner, index);
            }
        }
    }
}

type Gap = (std::ops::Range<usize>, std::ops::Range<usize>);

/// The part of a node that stays the same when its values are edited: its name, and any word after the name,
/// as in `guard has_enemy`.
fn kind(node: &Node) -> (&str, Option<&str>) {
    (node.name(), node.arguments().first().and_then(Value::as_text))
}

/// For each node, a number for its whole branch, and that branch's size.
fn number_branches(
    visits: &[Visit<'_>],
    heads: &[usize],
    shapes: &mut HashMap<(usize, Vec<usize>), usize>,
) -> Vec<(usize, usize)> {
    let mut branches = vec![(0, 1); visits.len()];
    let mut children = vec![Vec::new(); visits.len()];
    for &Visit { index, parent, .. } in visits.iter().rev() {
        branches[index].0 = number(shapes, (heads[index], std::mem::take(&mut children[index])));
        if let Some(parent) = parent {
            children[parent].push(branches[index].0);
            branches[parent].1 += branches[index].1;
        }
    }
    branches
}
