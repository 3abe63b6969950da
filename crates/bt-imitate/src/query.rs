//! The place in a tree where the cases choose.

use std::iter::successors;

use bt_chromosome::{Call, Diagnostic, Node};

/// A `switch` whose children are the actions of a case base. A game keeps it in its own node type.
///
/// A child that goes by an action's name, decorators aside, stands for that action wherever it is. The other
/// children, such as subtrees, stand for the other actions in their order.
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
        let nodes = call.node().children();
        let mut free = Vec::from_iter(0..nodes.len());
        let mut take_named = |action: &String| {
            let place = free.iter().position(|&child| goes_by(&nodes[child], action))?;
            Some(free.remove(place))
        };
        let named = Vec::from_iter(actions.iter().map(&mut take_named));
        let mut free = free.into_iter();
        Self { children: named.into_iter().map(|child| child.or_else(|| free.next())).collect() }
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
