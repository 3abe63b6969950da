//! The place in a tree where the cases choose.

use std::iter::successors;

use bt_chromosome::{Call, Diagnostic, Node};

/// A `switch` whose children are the actions of a case base. A game keeps it in its own node type.
///
/// A child that goes by an action's name, decorators aside, stands for that action wherever it is, and never
/// for another. Next, so does a branch that holds just one of the actions that are left. The other children
/// stand for the other actions in their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryNode {
    /// For each action.
    children: Vec<Option<usize>>,
}

impl QueryNode {
    /// For a binder. It fails unless the node has one child for each action.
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

    /// The same for trees that evolution changes. The node fails while an action without a child is chosen,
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
        for (place, child) in children.iter_mut().filter(|own| own.is_none()).zip(unnamed) {
            *place = Some(child);
        }
        Self { children }
    }

    /// The child for an action, which is what `Game::choose` answers.
    pub fn child(&self, action: usize) -> Option<usize> {
        *self.children.get(action)?
    }
}

fn goes_by(node: &Node, name: &str) -> bool {
    let only_child = |node: &&'_ Node| -> bool { node.children().len() == 1 };
    successors(Some(node), |node| Some(*node).filter(only_child)?.children().first())
        .any(|node| node.goes_by(name))
}

fn holds(node: &Node, name: &str) -> bool {
    node.goes_by(name) || node.children().iter().any(|child| holds(child, name))
}
