//! Compares two trees, and shows what changed.

mod matching;

use std::fmt;

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::{Node, Tree, Visit};
use matching::Matching;

/// What happened to one node. `old` and `new` are its [indices](Tree::node) in the two trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained above")]
pub enum Change {
    /// Only the new tree has the node.
    #[non_exhaustive]
    Added { new: usize },
    /// Only the old tree has the node.
    #[non_exhaustive]
    Removed { old: usize },
    /// The node's values differ.
    #[non_exhaustive]
    Edited { old: usize, new: usize },
    /// The node has another parent, or another place among its siblings. Its children moved with it.
    #[non_exhaustive]
    Moved { old: usize, new: usize },
}

/// The changes from one tree to another. They are few, but not always the fewest possible.
///
/// It displays as an outline of both trees in one, with a mark before each node that was added (`+`),
/// removed (`-`), edited (`~`) or moved (`>`). Comments and labels do not count.
///
/// ```
/// use bt_chromosome::{Diff, Tree};
///
/// let old: Tree = "sequence { look; wait 1 }".parse()?;
/// let new: Tree = "sequence { wait 2; run }".parse()?;
/// assert_eq!(Diff::new(&old, &new).to_string(), "  sequence
/// -     look
/// ~     wait 2  // was: wait 1
/// +     run
/// ");
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    old: Vec<Visit<'a>>,
    new: Vec<Visit<'a>>,
    matching: Matching,
    /// For each node of the new tree, whether it has moved.
    is_moved: Vec<bool>,
}

impl<'a> Diff<'a> {
    /// Compares two trees.
    pub fn new(old: &'a Tree, new: &'a Tree) -> Self {
        let (old, new) = (Vec::from_iter(old.walk()), Vec::from_iter(new.walk()));
        let matching = Matching::new(&old, &new);
        let is_moved = find_moves(&old, &new, &matching);
        Self { old, new, matching, is_moved }
    }

    /// The removed nodes, then the changes to the new tree's. A node may be both moved and edited.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        let removed = (0..self.old.len()).filter(|&old| self.matching.of_old[old].is_none());
        let others = (0..self.new.len()).flat_map(|new| self.changes_to(new));
        removed.map(|old| Change::Removed { old }).chain(others)
    }

    /// The index in the old tree of a node of the new one, unless it was added.
    pub fn origin(&self, new: usize) -> Option<usize> {
        *self.matching.of_new.get(new)?
    }

    fn changes_to(&self, new: usize) -> impl Iterator<Item = Change> + use<> {
        let changes = match self.matching.of_new[new] {
            None => [Some(Change::Added { new }), None],
            Some(old) => [
                self.is_moved[new].then_some(Change::Moved { old, new }),
                (!self.old[old].node.same_head(self.new[new].node))
                    .then_some(Change::Edited { old, new }),
            ],
        };
        changes.into_iter().flatten()
    }

    /// Writes the run of removed nodes that starts at an index of the old tree. Each is indented relative to
    /// the new depth of its nearest kept ancestor.
    fn write_removed(&self, f: &mut fmt::Formatter<'_>, from: usize) -> fmt::Result {
        let is_removed = |visit: &&Visit<'_>| self.matching.of_old[visit.index].is_none();
        self.old[from..].iter().take_while(is_removed).try_for_each(|visit| {
            let mut ancestors =
                std::iter::successors(visit.parent, |&above| self.old[above].parent);
            let kept = ancestors.find_map(|old| Some((old, self.matching.of_old[old]?)));
            let shifted = |(old, new): (usize, usize)| {
                self.new[new].depth + visit.depth - self.old[old].depth
            };
            writeln!(f, "- {}", indented(visit.node, kept.map_or(visit.depth, shifted)))
        })
    }
}

impl fmt::Display for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_removed(f, 0)?;
        for visit in &self.new {
            let (mut mark, mut note) = (' ', String::new());
            for change in self.changes_to(visit.index) {
                match change {
                    Change::Moved { .. } => mark = '>',
                    Change::Edited { old, .. } => {
                        mark = if mark == ' ' { '~' } else { mark };
                        note = format!("  // was: {}", self.old[old].node.head());
                    }
                    _ => mark = '+',
                }
            }
            writeln!(f, "{mark} {}{note}", indented(visit.node, visit.depth))?;
            if let Some(old) = self.matching.of_new[visit.index] {
                self.write_removed(f, old + 1)?;
            }
        }
        Ok(())
    }
}

fn indented(node: &Node, depth: usize) -> String {
    format!("{}{}", "    ".repeat(depth), node.head())
}

/// A node has stayed if it keeps its place among the paired nodes under its nearest paired ancestor.
fn find_moves(old: &[Visit<'_>], new: &[Visit<'_>], matching: &Matching) -> Vec<bool> {
    let (before, after) = (families(old, &matching.of_old), families(new, &matching.of_new));
    let mut is_moved = Vec::from_iter(matching.of_new.iter().map(Option::is_some));
    let heads = matching.of_new.iter().copied().chain([Some(old.len())]);
    for (after, old_head) in after.iter().zip(heads) {
        let Some(old_head) = old_head.filter(|_| !after.is_empty()) else { continue };
        let before = Vec::from_iter(before[old_head].iter().filter_map(|&i| matching.of_old[i]));
        for step in capture_diff_slices(Algorithm::Myers, &before, after) {
            if let DiffOp::Equal { .. } = step {
                after[step.new_range()].iter().for_each(|&index| is_moved[index] = false);
            }
        }
    }
    is_moved
}

/// For each node, the paired nodes whose nearest paired ancestor it is; then those that have none.
fn families(visits: &[Visit<'_>], partners: &[Option<usize>]) -> Vec<Vec<usize>> {
    let (mut families, mut heads) = (vec![Vec::new(); visits.len() + 1], Vec::new());
    for visit in visits {
        let head = match visit.parent {
            Some(parent) if partners[parent].is_some() => parent,
            Some(parent) => heads[parent],
            None => visits.len(),
        };
        heads.push(head);
        if partners[visit.index].is_some() {
            families[head].push(visit.index);
        }
    }
    families
}
