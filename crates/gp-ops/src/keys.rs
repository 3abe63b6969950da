//! Mutators that use the blackboard keys that nodes declare.

use bt_chromosome::{Access, Flow, Node, Tree, Value};

use crate::wiring::keys;
use crate::{Context, Operator, Part, graft};

/// The maximum number of actions drawn while looking for one that reads a suitable key.
const DRAWS: usize = 32;

/// The maximum number of writers added for one reader. It bounds chains of keys that depend on each
/// other.
const MAX_WRITERS: usize = 4;

/// The probability that the new branch becomes a child of a selector.
const ALTERNATIVE_SHARE: f64 = 0.5;

/// A mutator that adds an action that reads a blackboard key, together with a node that writes or
/// tests the key. Neither node is useful alone, so point mutations rarely produce the pair.
///
/// The new branch fails while its key is not set, so half the time it is added to a selector. A
/// tree without a selector gets one as its new root. Otherwise the branch is inserted
/// [anywhere](crate::BranchMutator) or replaces a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyMutator {
    /// Adds a sequence of an action that writes the key, followed by the reader. If the writer
    /// reads another key, it gets a writer too.
    WithWriter,
    /// Adds the reader under a guard that tests the key, or in a sequence after a condition that
    /// does.
    WithGuard,
}

impl KeyMutator {
    /// Lists every key mutator.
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
    let is_selector = |node: &Node| matches!(node.flow(), Flow::Selector(_));
    let found = Vec::from_iter(tree.walk().filter(|v| is_selector(v.node)).map(|v| v.index));
    context.random.pick(&found).copied().or_else(|| {
        graft::put_over(tree.root_mut(), context.new_node_where(is_selector)?);
        Some(0)
    })
}

/// Builds a sequence of writers that ends in `reader`. Returns `None` if the reader needs no key
/// that the primitive set can write.
pub(crate) fn with_writers(reader: Node, context: &mut Context<'_>) -> Option<Node> {
    let library = context.library;
    let (mut chain, mut served) = (vec![reader], 0);
    while let Some(node) = chain.get(served).cloned() {
        for key in keys(library, &node, Access::Reads) {
            let writes = |node: &Node| keys(library, node, Access::Writes).any(|name| name == key);
            if chain.len() <= MAX_WRITERS && !chain.iter().any(writes) {
                let is_action = |node: &Node| Part::of(library, node) == Some(Part::Action);
                chain.extend(context.new_node_where(|node| is_action(node) && writes(node)));
            }
        }
        served += 1;
    }
    chain.reverse();
    if chain.len() > 1 { sequence(chain, context) } else { None }
}

/// Puts `reader` behind a test of a key that it reads. Returns `None` if the primitive set has no
/// such test.
fn with_guard(reader: Node, context: &mut Context<'_>) -> Option<Node> {
    let library = context.library;
    let key = *context.random.pick(&Vec::from_iter(keys(library, &reader, Access::Reads)))?;
    let test = context.new_node_where(|node| {
        keys(library, node, Access::Tests).any(|tested| tested == key)
            && library.value(node, "not") != Some(&Value::Boolean(true))
    })?;
    match Part::of(library, &test)? {
        Part::Action => sequence(vec![test, reader], context),
        _ => Some(test.with_children([reader])),
    }
}

pub(crate) fn sequence(children: Vec<Node>, context: &mut Context<'_>) -> Option<Node> {
    let is_sequence = |node: &Node| node.flow().continues_on_success() == Some(true);
    Some(context.new_node_where(is_sequence)?.with_children(children))
}
