//! The query node, which maps the actions of a case base to the children of a `switch`.

use bt_chromosome::{Call, Diagnostic, Node};

/// Maps the actions of a case base to the children of a `switch`. A game keeps it in its own node type, as in the
/// example on the [crate's page](crate).
///
/// Children are matched to actions in three steps:
/// 1. A child that has an action's name, apart from any decorators, stands for that action and for no other.
/// 2. A branch that contains exactly one of the remaining actions stands for that one.
/// 3. The remaining children stand for the remaining actions, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryNode {
    /// For each action, the index of its child.
    children: Vec<Option<usize>>,
}

impl QueryNode {
    /// Creates the mapping, in a binder. It fails unless the node has one child for each action.
    pub fn bind(call: Call<'_>, actions: &[String]) -> Result<Self, Diagnostic> {
        let (query, children) = (Self::bind_loosely(call, actions), call.node().children().len());
        let problem = match query.children.iter().position(Option::is_none) {
            Some(action) => format!("has no child for the action `{}`", actions[action]),
            None if children > actions.len() => {
                format!("has {children} children for {} actions", actions.len())
            }
            None => return Ok(query),
        };
        let error = call.node().error(format!("the query node `{}` {problem}", call.name()));
        Err(error.with_help(format!("give it a child for each of: {}", actions.join(", "))))
    }

    /// Like [`bind`](Self::bind), for trees that evolution changes. The node fails while an action without a child is chosen,
    /// and a child without an action never runs.
    pub fn bind_loosely(call: Call<'_>, actions: &[String]) -> Self {
        let (nodes, mut children) = (call.node().children(), vec![None; actions.len()]);
        let mut unnamed = Vec::new();
        for (child, node) in nodes.iter().enumerate() {
            match actions.iter().position(|action| goes_by(node, action)) {
                Some(action) => _ = children[action].get_or_insert(child),
                None => unnamed.push(child),
            }
        }
        let left = Vec::from_iter((0..actions.len()).filter(|&action| children[action].is_none()));
        unnamed.retain(|&child| {
            let held = left.iter().filter(|&&action| holds(&nodes[child], &actions[action]));
            match Vec::from_iter(held)[..] {
                [&action] => *children[action].get_or_insert(child) != child,
                _ => true,
            }
        });
        for (place, child) in children.iter_mut().filter(|place| place.is_none()).zip(unnamed) {
            *place = Some(child);
        }
        Self { children }
    }

    /// The index of the child for an action, which is what `Game::choose` must return.
    pub fn child(&self, action: usize) -> Option<usize> {
        *self.children.get(action)?
    }
}

fn goes_by(node: &Node, name: &str) -> bool {
    node.goes_by(name) || matches!(node.children(), [only] if goes_by(only, name))
}

fn holds(node: &Node, name: &str) -> bool {
    node.goes_by(name) || node.children().iter().any(|child| holds(child, name))
}
