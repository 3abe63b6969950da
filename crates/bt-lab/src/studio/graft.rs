//! Takes a suggestion, or one branch of it, into the designer's tree.

use bt_chromosome::{Definition, Diff, Document, Library, Lock, Node, NodeRole, Tree};
use bt_evolve::Error;

use super::outline::{Outline, Place};
use crate::support::error;

/// Grafts the branch at `index` of `other` into `open`, and returns the new tree and the branch's index in it. A
/// branch replaces the one that it descends from. A new branch goes beside a sibling that both trees have, or
/// else first or last, as it was in `other`.
pub(super) fn take(
    library: &Library,
    open: &Tree,
    other: &Tree,
    index: usize,
) -> Result<(Tree, usize), Error> {
    let diff = Diff::new(open, other);
    let mut commented = other.clone();
    let (ours, theirs) = (Vec::from_iter(open.walk()), Vec::from_iter(other.walk()));
    for (new, old) in (0..theirs.len()).filter_map(|new| Some((new, diff.origin(new)?))) {
        let mut comments = ours[old].node.comments().clone();
        // The comments above the root stay at the top of the file, whatever becomes of the root.
        comments.above.retain(|_| old > 0);
        let (was, is) = (ours[old].node, theirs[new].node);
        let holds =
            |lock: &Lock| if *lock == Lock::Branch { was == is } else { was.head() == is.head() };
        if let Some(node) = commented.node_mut(new) {
            node.set_comments(comments);
            node.set_lock(was.lock().filter(holds).or(is.lock()));
        }
    }
    let branch: Node =
        commented.node(index).ok_or_else(|| error("the tree has no such node"))?.clone();
    let mut outline = Outline { trees: vec![open.clone()], library };

    let replaced = match diff.origin(index) {
        _ if index == 0 => Some(0),
        // This is a new decorator around a branch that both trees have.
        None if branch.children().len() == 1 => diff.origin(index + 1),
        origin => origin,
    };
    let at = if let Some(old) = replaced {
        outline.replace(old, vec![branch]).map(|_| old)?
    } else {
        let parent = theirs[index].parent;
        let our_parent = parent.and_then(|parent| diff.origin(parent)).unwrap_or(0);
        let is_sibling = |other: &usize| theirs[*other].parent == parent;
        let origin = |other| diff.origin(other);
        let before = (0..index).rev().filter(is_sibling).find_map(origin);
        let after = (index + 1..theirs.len()).filter(is_sibling).find_map(origin);
        let neighbour = before.zip(Some(Place::After)).or(after.zip(Some(Place::Before)));
        let (node, is_first) = (ours[our_parent].node, parent == Some(index - 1));
        let (target, place) = match neighbour {
            Some((old, place)) if ours[old].parent == Some(our_parent) => (old, place),
            _ if is_first && !node.children().is_empty() => (our_parent + 1, Place::Before),
            _ if library.role(node).is_some_and(NodeRole::is_leaf) => (our_parent, Place::Before),
            _ => (our_parent, Place::Inside),
        };
        outline.insert(branch, target, place)?
    };
    Ok((outline.trees.remove(0), at))
}

/// Restores each `subtree` node of the `written` tree, wherever `taken` still has its expansion unchanged.
/// Returns the tree, and the new value of `index`.
pub(super) fn fold(
    document: &Document,
    written: &Tree,
    mut taken: Tree,
    mut index: usize,
) -> (Tree, usize) {
    for node in written.walk().map(|visit| visit.node).filter(|node| node.name() == "subtree") {
        let Ok(meant) = document.link_tree(&Definition::new("", node.clone().into())) else {
            continue;
        };
        let Some(at) = taken.walk().position(|visit| visit.node == meant.root()) else { continue };
        taken.node_mut(at).into_iter().for_each(|branch| *branch = node.clone());
        index -= index.saturating_sub(at).min(meant.size() - 1);
    }
    (taken, index)
}

#[cfg(test)]
mod tests {
    use bt_chromosome::Tree;

    const TWO_LEAVES: &str = "selector { a; b }";

    #[track_caller]
    fn check(open: &str, other: &str, index: usize, taken: &str) {
        let library = "action a; action b; action c; action d".parse().unwrap();
        let [open, other, taken] = [open, other, taken].map(|text| text.parse::<Tree>().unwrap());
        let (tree, at) = super::take(&library, &open, &other, index).unwrap();
        assert_eq!(tree.to_string(), taken.to_string());
        assert_eq!(tree.node(at), other.node(index));
    }

    #[test]
    fn a_whole_tree_keeps_the_comments_of_the_nodes_that_stay() {
        let open = "// Top.\nselector {\na // first\nb // gone\n}";
        let taken = "// Top.\ninvert { selector { c\na // first\n} }";
        check(open, "invert { selector { c; a } }", 0, taken);
    }

    #[test]
    fn a_branch_replaces_the_one_that_it_came_from_and_leaves_the_rest() {
        let other = "selector { d; sequence { a; wait 2; c } }";
        let taken = "selector { b; sequence { a; wait 2; c } }";
        check("selector { b; sequence { a; wait 1 } }", other, 2, taken);
        check(TWO_LEAVES, "selector { c; invert { b } }", 2, "selector { a; invert { b } }");
    }

    #[test]
    fn a_lock_stays_on_what_has_not_changed() {
        check(
            "selector { invert _lock=branch { a }; sequence _lock=branch { b } }",
            "selector { invert { a }; sequence { b; c } }",
            0,
            "selector { invert _lock=branch { a }; sequence { b; c } }",
        );
    }

    #[test]
    fn a_subtree_that_is_untouched_stays_one() {
        let written = "selector {\n// First.\nsubtree t\nsubtree u\n}";
        let file =
            format!("{written}\ntree t {{ sequence {{ a; b }} }}\ntree u {{ invert {{ c }} }}");
        let document: bt_chromosome::Document = file.parse().unwrap();
        let written = Tree::from(document.trees()[0].root().unwrap().clone());
        let taken = "selector { sequence { a; b }; invert { d } }".parse().unwrap();
        let (folded, index) = super::fold(&document, &written, taken, 5);
        let expected =
            "selector {\n    // First.\n    subtree t\n    invert {\n        d\n    }\n}";
        assert_eq!(folded.to_string(), expected);
        assert_eq!(folded.node(index).unwrap().name(), "d");
    }

    #[test]
    fn a_new_branch_keeps_its_priority() {
        let other = "selector { a; invert { c }; b; d }";
        check(TWO_LEAVES, other, 2, "selector { a; invert { c }; b }");
        check(TWO_LEAVES, "selector { invert { c }; d }", 1, "selector { invert { c }; a; b }");
    }
}
