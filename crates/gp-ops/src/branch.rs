//! Mutators that change a tree's shape.

use bt_chromosome::{Node, NodeRole, Tree};

use crate::{Context, Operator, Part, graft};

/// The maximum number of nested composites in a grown branch.
const GROWN_LEVELS: usize = 2;
const GROWN_CHILDREN: (i64, i64) = (2, 3);
const GROWN_COMPOSITE_SHARE: f64 = 0.25;
const GROWN_DECORATOR_SHARE: f64 = 0.25;

/// A mutator that adds, moves or removes a branch.
///
/// Below, *anywhere* means at any position among the children of any composite, or before or after
/// any node under a new composite that holds the two. Add these mutators to a
/// [`Variation`](crate::Variation) to use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BranchMutator {
    /// Inserts a new action or condition anywhere.
    Insert,
    /// Removes a child of a composite, with its decorators, and inserts it anywhere.
    Reorder,
    /// Replaces a node with one of its descendants.
    Hoist,
    /// Grows a small random branch, and either inserts it anywhere or replaces another branch with
    /// it.
    Grow,
    /// Deletes a child of a composite, with its decorators and descendants.
    Delete,
    /// Inserts a new composite anywhere, with a new condition and a new action as its children.
    /// Under a sequence the action runs only if the condition is true, and under a selector only if
    /// it is false. The primitive set must have conditions as leaves.
    Decide,
}

impl BranchMutator {
    /// Lists every branch mutator.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Insert, Self::Reorder, Self::Hoist, Self::Grow, Self::Delete, Self::Decide]
            .into_iter()
    }

    fn mutate(self, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
        match self {
            Self::Insert => graft::insert(tree, context.new_node(Part::Action)?, context),
            Self::Reorder => {
                let branch = graft::take(tree, context)?;
                graft::insert(tree, branch, context)
            }
            Self::Hoist => hoist(tree, context),
            Self::Grow => {
                let branch = grow(GROWN_LEVELS, context)?;
                if context.random.chance(0.5) {
                    return graft::insert(tree, branch, context);
                }
                *tree.node_mut(context.random.index(tree.size())?)? = branch;
                Some(())
            }
            Self::Delete => graft::take(tree, context).map(drop),
            Self::Decide => graft::insert(tree, decision(context)?, context),
        }
    }
}

impl Operator for BranchMutator {
    fn name(&self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        self.mutate(tree, context).is_some()
    }
}

fn hoist(tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let inner = Vec::from_iter(tree.walk().filter(|visit| !visit.node.children().is_empty()));
    let ancestor = context.random.pick(&inner)?;
    let (index, below) = (ancestor.index, ancestor.node.size() - 1);
    let hoisted = tree.node(index + 1 + context.random.index(below)?)?.clone();
    *tree.node_mut(index)? = hoisted;
    Some(())
}

fn decision(context: &mut Context<'_>) -> Option<Node> {
    let library = context.library;
    let mut leaf = |role| context.new_node_where(|node| library.role(node) == Some(role));
    let leaves = [leaf(NodeRole::Condition)?, leaf(NodeRole::Action)?];
    Some(context.new_node(Part::Composite)?.with_children(leaves))
}

fn grow(levels: usize, context: &mut Context<'_>) -> Option<Node> {
    let wants_composite =
        levels == GROWN_LEVELS || levels > 0 && context.random.chance(GROWN_COMPOSITE_SHARE);
    let composite = if wants_composite { context.new_node(Part::Composite) } else { None };
    let mut branch = match composite {
        Some(composite) => {
            let count = context.random.between(GROWN_CHILDREN.0, GROWN_CHILDREN.1);
            let children = (0..count).map(|_| grow(levels - 1, context));
            composite.with_children(children.collect::<Option<Vec<_>>>()?)
        }
        None => context.new_node(Part::Action)?,
    };
    if context.random.chance(GROWN_DECORATOR_SHARE)
        && let Some(decorator) = context.new_node(Part::Decorator)
    {
        graft::put_over(&mut branch, decorator);
    }
    Some(branch)
}
