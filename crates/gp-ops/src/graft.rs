//! Inserts branches into a tree and removes them.

use std::mem;

use bt_chromosome::{Node, Tree};

use crate::part::{Site, sites};
use crate::{Context, Part};

/// The probability that a branch is paired with a neighbor under a new composite, instead of
/// joining an existing composite.
const NEW_COMPOSITE_SHARE: f64 = 0.5;

/// Replaces `node` with `parent`, and makes the old node its last child.
pub(crate) fn put_over(node: &mut Node, parent: Node) {
    let child = mem::replace(node, parent);
    node.children_mut().push(child);
}

/// Inserts a branch at a random position in a random composite, or pairs it with a random node
/// under a new composite.
pub(crate) fn insert(tree: &mut Tree, branch: Node, context: &mut Context<'_>) -> Option<()> {
    let composite = context.pick_node(tree, Part::Composite);
    let wants_new = composite.is_none() || context.random.chance(NEW_COMPOSITE_SHARE);
    let new_composite = if wants_new { context.new_node(Part::Composite) } else { None };
    let parent = match new_composite {
        Some(new) => {
            let neighbour = context.random.index(tree.size())?;
            put_over(tree.node_mut(neighbour)?, new);
            neighbour
        }
        None => composite?,
    };
    insert_under(tree, parent, branch, context)
}

/// Inserts a branch at a random position among the children of `parent`.
pub(crate) fn insert_under(
    tree: &mut Tree,
    parent: usize,
    branch: Node,
    context: &mut Context<'_>,
) -> Option<()> {
    let children = tree.node_mut(parent)?.children_mut();
    children.insert(context.random.index(children.len() + 1)?, branch);
    Some(())
}

/// Removes a random child of a composite, and returns it.
pub(crate) fn take(tree: &mut Tree, context: &mut Context<'_>) -> Option<Node> {
    let mut sites = sites(context.library, tree);
    sites.retain(Site::is_guarded_branch);
    tree.splice(context.random.pick(&sites)?.index, [])
}
