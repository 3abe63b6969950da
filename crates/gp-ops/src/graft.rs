//! Putting branches into a tree, and taking them out.

use std::mem;

use bt_chromosome::{Node, Tree};

use crate::part::{Site, sites};
use crate::{Context, Part};

/// How often a branch gets a new composite to share with a neighbour, where it could join an old one.
const NEW_COMPOSITE_SHARE: f64 = 0.5;

pub(crate) fn put_over(node: &mut Node, parent: Node) {
    let child = mem::replace(node, parent);
    node.children_mut().push(child);
}

/// Puts a branch at any place among the children of any composite, or before or after any node
/// under a new composite.
pub(crate) fn insert(tree: &mut Tree, branch: Node, context: &mut Context<'_>) -> Option<()> {
    let composite = context.pick_node(tree, Part::Composite);
    let wants_new = composite.is_none() || context.random.chance(NEW_COMPOSITE_SHARE);
    let parent = match wants_new.then(|| context.new_node(Part::Composite)).flatten() {
        Some(new) => {
            let neighbour = context.random.index(tree.size())?;
            put_over(tree.node_mut(neighbour)?, new);
            neighbour
        }
        None => composite?,
    };
    insert_under(tree, parent, branch, context)
}

/// Puts a branch at any place among the children of one composite.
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

/// Takes a random child out of a composite.
pub(crate) fn take(tree: &mut Tree, context: &mut Context<'_>) -> Option<Node> {
    let mut sites = sites(context.library, tree);
    sites.retain(Site::is_guarded_branch);
    tree.splice(context.random.pick(&sites)?.index, [])
}
