//! Mutators that go by the blackboard keys that nodes declare.

use bt_chromosome::{Access, Node, Tree, Value};

use crate::wiring::keys;
use crate::{Context, Operator, Part, graft};

/// How many new actions are drawn in search of one that reads a fitting key.
const DRAWS: usize = 32;

/// The most writers before one reader. It ends a chain of keys that need each other.
const MAX_WRITERS: usize = 4;

/// How often the new branch becomes one more choice of a selector.
const ALTERNATIVE_SHARE: f64 = 0.5;

/// A mutator that adds an action that reads a key, together with what makes that work. Either half
/// alone is useless, so point mutations seldom get there.
///
/// The new branch fails where its key is not set, so it most often becomes one more choice of a
/// selector, which a tree without one gets as its root. Otherwise it is inserted
/// [anywhere](crate::BranchMutator), or takes the place of a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyMutator {
    /// A sequence of an action that writes the key and then the reader. A writer that reads a key
    /// gets its own writer.
    WithWriter,
    /// The reader under a guard that tests the key, or after such a condition in a sequence.
    WithGuard,
}

impl KeyMutator {
    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::WithWriter, Self::WithGuard].into_iter()
    }

    fn mutate(self, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
        let branch = (0..DRAWS).find_map(|_| {
            let reader = context.new_node(Part::Action)?;
            match self {
                Self::WithWriter => with_writers(reader, context),
                Self::WithGuard => with_guard(reader, context),
            }
        })?;
        if context.random.chance(ALTERNATIVE_SHARE)
            && let Some(selector) = pick_selector(tree, context)
        {
            return graft::insert_under(tree, selector, branch, context);
        }
        match context.pick_node(tree, Part::Action).filter(|_| context.random.chance(0.5)) {
            Some(leaf) => tree.node_mut(leaf).map(|leaf| *leaf = branch),
            None => graft::insert(tree, branch, context),
        }
    }
}

impl Operator for KeyMutator {
    fn name(&self) -> String {
        match self {
            Self::WithWriter => "insert_with_writer".to_owned(),
            Self::WithGuard => "insert_with_guard".to_owned(),
        }
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        self.mutate(tree, context).is_some()
    }
}

fn pick_selector(tree: &mut Tree, context: &mut Context<'_>) -> Option<usize> {
    let is_selector = |node: &Node| node.name().ends_with("selector");
    let found = Vec::from_iter(tree.walk().filter(|v| is_selector(v.node)).map(|v| v.index));
    context.random.pick(&found).copied().or_else(|| {
        graft::put_over(tree.root_mut(), context.new_node_where(is_selector)?);
        Some(0)
    })
}

/// `None` if it needs no writer that the library offers.
fn with_writers(reader: Node, context: &mut Context<'_>) -> Option<Node> {
    let library = context.library;
    let (mut chain, mut served) = (vec![reader], 0);
    while let Some(node) = chain.get(served).cloned() {
        for key in keys(library, &node, Access::Reads) {
            let writes = |node: &Node| keys(library, node, Access::Writes).any(|own| own == key);
            if chain.len() <= MAX_WRITERS && !chain.iter().any(writes) {
                let is_action = |node: &Node| Part::of(library, node) == Some(Part::Action);
                chain.extend(context.new_node_where(|node| is_action(node) && writes(node)));
            }
        }
        served += 1;
    }
    chain.reverse();
    (chain.len() > 1).then(|| sequence(chain, context)).flatten()
}

/// `None` if the library offers no test of a key that it reads.
fn with_guard(reader: Node, context: &mut Context<'_>) -> Option<Node> {
    let library = context.library;
    let key = *context.random.pick(&Vec::from_iter(keys(library, &reader, Access::Reads)))?;
    let test = context.new_node_where(|node| {
        keys(library, node, Access::Tests).any(|own| own == key)
            && library.value(node, "not") != Some(&Value::Boolean(true))
    })?;
    match Part::of(library, &test)? {
        Part::Action => sequence(vec![test, reader], context),
        _ => Some(test.with_children([reader])),
    }
}

fn sequence(children: Vec<Node>, context: &mut Context<'_>) -> Option<Node> {
    let is_sequence = |node: &Node| ["sequence", "reactive_sequence"].contains(&node.name());
    Some(context.new_node_where(is_sequence)?.with_children(children))
}
