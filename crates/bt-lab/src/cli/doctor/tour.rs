//! Trees that run every node that evolution may add, and whose coverage shows which of those nodes fail.

use bt_chromosome::{Library, Node, NodeRole, Template, Tree};
use bt_evolve::operators::{Random, draw_value};

/// With more actions than this, some come first in no tour.
const MAX_TOURS: usize = 12;
const LEAST_TOURS: usize = 4;

/// A tour has at most this many conditions, and as many actions.
const MAX_STOPS: usize = 200;

/// A sequence that evaluates each condition, runs each action whatever the one before it has returned, and ends with the
/// start tree. It has only nodes that every game can run.
pub(super) struct Tour {
    pub tree: Tree,
    /// The name of each node that it tries, with the indices of the nodes that are entered before it and after it has
    /// failed.
    pub stops: Vec<(String, [usize; 2])>,
}

/// An action may never end, so each tour begins with another. Each also has other values.
pub(super) fn tours(primitives: &Library, start: &Tree, random: &mut Random) -> Vec<Tour> {
    let mapped = primitives.mapped().iter().cloned().map(Template::new);
    let offers = Vec::from_iter(mapped.chain(primitives.generated().iter().cloned()));
    let is_action = |node: &Node| primitives.role(node) == Some(NodeRole::Action);
    let count =
        offers.iter().filter(|offer| is_action(offer.node())).count().clamp(LEAST_TOURS, MAX_TOURS);
    let tour = |number: usize| {
        let drawn = offers
            .iter()
            .map(|offer| offer.generate(primitives, |range| draw_value(range, random)));
        let (mut actions, others): (Vec<_>, Vec<_>) = drawn.partition(is_action);
        let first = number * actions.len() / count;
        actions.rotate_left(first);
        let conditions =
            others.into_iter().filter_map(|node| as_condition(primitives, node)).take(MAX_STOPS);
        let actions =
            actions.into_iter().map(|node| (node.name().to_owned(), node)).take(MAX_STOPS);
        Tour::new(conditions.chain(actions), start)
    };
    (0..count).map(tour).collect()
}

/// Returns the name of the condition that a node tests, and a node that fails if and only if that does.
fn as_condition(library: &Library, mut node: Node) -> Option<(String, Node)> {
    if library.role(&node) == Some(NodeRole::Condition) {
        return Some((node.subject().to_owned(), node));
    }
    node.callee().filter(|(role, _)| *role == NodeRole::Condition)?;
    let name = node.subject().to_owned();
    ["not", "abort"].iter().for_each(|property| _ = node.remove_property(property));
    Some((name, node.with_children([Node::new("sequence")])))
}

impl Tour {
    /// Returns a tour for each of its nodes alone.
    pub(super) fn split(&self, start: &Tree) -> Vec<Self> {
        let nodes = self.tree.root().children().iter().filter_map(|stop| stop.children().first());
        let mut stops =
            Vec::from_iter(self.stops.iter().map(|(name, _)| name.clone()).zip(nodes.cloned()));
        stops.sort_by(|a, b| a.0.cmp(&b.0));
        stops.dedup_by(|a, b| a.0 == b.0);
        stops.into_iter().map(|stop| Self::new([stop].into_iter(), start)).collect()
    }

    fn new(nodes: impl Iterator<Item = (String, Node)>, start: &Tree) -> Self {
        let (mut children, mut stops, mut index) = (Vec::new(), Vec::new(), 1);
        for (name, node) in nodes {
            let stop = Node::new("selector").with_children([node, Node::new("sequence")]);
            stops.push((name, [index, index + stop.size() - 1]));
            index += stop.size();
            children.push(stop);
        }
        children.push(start.root().clone());
        Self { tree: Tree::new(Node::new("sequence").with_children(children)), stops }
    }
}
