//! Takes a suggestion, or one branch of it, into the designer's tree.

use bt_chromosome::{Definition, Diff, Document, Library, Lock, Node, Tree};
use bt_evolve::Error;

use super::outline::{Outline, Place};
use crate::support::error;

/// Returns the tree, and the index of the branch in it. A branch takes the place of the one that it came
/// from. A new one goes beside its neighbour, or else where it stood in rank.
pub(super) fn take(
    library: &Library,
    own: &Tree,
    other: &Tree,
    index: usize,
) -> Result<(Tree, usize), Error> {
    let diff = Diff::new(own, other);
    let mut commented = other.clone();
    let (ours, theirs) = (Vec::from_iter(own.walk()), Vec::from_iter(other.walk()));
    for (new, old) in (0..theirs.len()).filter_map(|new| Some((new, diff.origin(new)?))) {
        let mut comments = ours[old].node.comments().clone();
        // Those stay at the top, whatever becomes of the root.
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
    let mut outline = Outline { trees: vec![own.clone()], library };

    let replaced = match diff.origin(index) {
        _ if index == 0 => Some(0),
        // A new decorator round a branch that is there already.
        None if branch.children().len() == 1 => diff.origin(index + 1),
        origin => origin,
    };
    let at = match replaced {
        Some(old) => outline.replace(old, vec![branch]).map(|_| old)?,
        None => {
            let parent = theirs[index].parent;
            let kin = theirs.iter().filter(|visit| visit.parent == parent).map(|visit| visit.index);
            let (before, after): (Vec<_>, Vec<_>) =
                kin.filter(|&own| own != index).partition(|&own| own < index);
            let found = |all: Vec<usize>, place| {
                Some((all.into_iter().find_map(|own| diff.origin(own))?, place))
            };
            let is_first = before.is_empty();
            let home = parent.and_then(|parent| diff.origin(parent)).unwrap_or(0);
            let by_rank = match ours[home].node.children() {
                [_, ..] if is_first => (home + 1, Place::Before),
                _ if library.role(ours[home].node).is_some_and(|role| role.is_leaf()) => {
                    (home, Place::Before)
                }
                _ => (home, Place::Inside),
            };
            let neighbour = found(before.into_iter().rev().collect(), Place::After)
                .or(found(after, Place::Before));
            let (target, place) =
                neighbour.filter(|&(old, _)| ours[old].parent == Some(home)).unwrap_or(by_rank);
            outline.insert(branch, target, place)?
        }
    };
    Ok((outline.trees.remove(0), at))
}

/// Puts back each `subtree` node of a tree as it is `written`, wherever `taken` still has what that stood for.
/// Returns the tree, and what has become of an index in it.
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
        taken.node_mut(at).into_iter().for_each(|own| *own = node.clone());
        index -= index.saturating_sub(at).min(meant.size() - 1);
    }
    (taken, index)
}

#[cfg(test)]
mod tests {
    use bt_chromosome::Tree;

    #[track_caller]
    fn check(own: &str, other: &str, index: usize, taken: &str) {
        let library = "action a; action b; action c; action d".parse().unwrap();
        let [own, other, taken] = [own, other, taken].map(|text| text.parse::<Tree>().unwrap());
        let (tree, at) = super::take(&library, &own, &other, index).unwrap();
        assert_eq!(tree.to_string(), taken.to_string());
        assert_eq!(tree.node(at), other.node(index));
    }

    #[test]
    fn a_whole_tree_keeps_the_comments_of_the_nodes_that_stay() {
        let own = "// Top.\nselector {\na // first\nb // gone\n}";
        check(
            own,
            "invert { selector { c; a } }",
            0,
            "// Top.\ninvert { selector { c\na // first\n} }",
        );
    }

    #[test]
    fn a_branch_replaces_the_one_that_it_came_from_and_leaves_the_rest() {
        let other = "selector { d; sequence { a; wait 2; c } }";
        check(
            "selector { b; sequence { a; wait 1 } }",
            other,
            2,
            "selector { b; sequence { a; wait 2; c } }",
        );
        check(
            "selector { a; b }",
            "selector { c; invert { b } }",
            2,
            "selector { a; invert { b } }",
        );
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
        assert_eq!(
            folded.to_string(),
            "selector {\n    // First.\n    subtree t\n    invert {\n        d\n    }\n}"
        );
        assert_eq!(folded.node(index).unwrap().name(), "d");
    }

    #[test]
    fn a_new_branch_keeps_its_priority() {
        check(
            "selector { a; b }",
            "selector { a; invert { c }; b; d }",
            2,
            "selector { a; invert { c }; b }",
        );
        check(
            "selector { a; b }",
            "selector { invert { c }; d }",
            1,
            "selector { invert { c }; a; b }",
        );
    }
}
