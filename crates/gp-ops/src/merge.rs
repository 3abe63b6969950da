//! Combines the changes that two children have made to the same parent.

use std::ops::Range;

use bt_chromosome::{Node, Tree};

/// A three-way merge: returns `parent` with the changes of both children, or `None` if they have changed the same
/// part. Where both have inserted a branch at the same place, that of `one` comes first.
///
/// ```
/// use gp_ops::chromosome::Tree;
///
/// let tree = |text: &str| text.parse::<Tree>().unwrap();
/// let (one, other) = (tree("selector { flee; walk }"), tree("selector { walk; rest }"));
/// let merged = gp_ops::merge(&tree("selector { walk }"), &one, &other);
/// assert_eq!(merged, Some(tree("selector { flee; walk; rest }")));
/// ```
pub fn merge(parent: &Tree, one: &Tree, other: &Tree) -> Option<Tree> {
    merge_nodes(parent.root(), [one.root(), other.root()]).map(Tree::new)
}

fn merge_nodes(parent: &Node, [one, other]: [&Node; 2]) -> Option<Node> {
    if one == parent || other == parent {
        return Some(if one == parent { other } else { one }.clone());
    }
    for (wrapper, changed) in [(one, other), (other, one)] {
        // One child has put the whole branch under a new node.
        if let Some(place) = wrapper.children().iter().position(|child| child == parent) {
            let mut merged = wrapper.clone();
            merged.children_mut()[place] = changed.clone();
            return Some(merged);
        }
    }
    let mut merged = match [one, other].map(|child| child.head() == parent.head()) {
        [_, true] => one.clone(),
        [true, false] => other.clone(),
        [false, false] => return None,
    };
    *merged.children_mut() = merge_lists(parent.children(), [one.children(), other.children()])?;
    Some(merged)
}

fn merge_lists(parent: &[Node], children: [&[Node]; 2]) -> Option<Vec<Node>> {
    let mut edits = children.map(|child| edit(parent, child));
    edits.sort_by_key(|(replaced, _)| (replaced.start, replaced.end));
    let [(first, first_nodes), (second, second_nodes)] = edits;
    let (before, after) = (&parent[..first.start], &parent[second.end..]);
    if first.end <= second.start {
        let between = &parent[first.end..second.start];
        return Some([before, first_nodes, between, second_nodes, after].concat());
    }
    let ([old], [one], [other]) =
        (&parent[first.start..first.end.max(second.end)], first_nodes, second_nodes)
    else {
        return None;
    };
    Some([before, &[merge_nodes(old, [one, other])?], after].concat())
}

/// The shortest run of `parent` that `child` has replaced, and what has replaced it.
fn edit<'a>(parent: &[Node], child: &'a [Node]) -> (Range<usize>, &'a [Node]) {
    let is_same = |(old, new): &(&Node, &Node)| old == new;
    let start = parent.iter().zip(child).take_while(is_same).count();
    let kept =
        parent[start..].iter().rev().zip(child[start..].iter().rev()).take_while(is_same).count();
    (start..parent.len() - kept, &child[start..child.len() - kept])
}
