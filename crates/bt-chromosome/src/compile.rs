//! Turns an editable tree into one that runs.

use bt_runtime::build::{self, Branch};
use bt_runtime::file::{Literal, Named};

use crate::builtin::keys;
use crate::{Call, Diagnostic, Diagnostics, Library, Node, NodeRole, Range, Tree, Value};

/// Validates a tree and compiles it for the runtime. The [crate's page](crate) has an example.
///
/// The *binder* `bind` is called once for each of the game's nodes, depth first, and turns it into the game's
/// own type. An error that it returns gets the node's location. A [`NodeId`](bt_runtime::NodeId) of the result
/// is an index for [`Tree::node`]. The keys that built-in nodes use have their slots in [`Library::schema`].
pub fn compile<N>(
    tree: &Tree,
    library: &Library,
    mut bind: impl FnMut(Call<'_>) -> Result<N, Diagnostic>,
) -> Result<bt_runtime::Tree<N>, Diagnostics> {
    library.validate(tree)?;
    let root = build_branch(tree.root(), library)?;
    let root = root.try_map(|call| bind(call).map_err(call.node().locate()))?;
    bt_runtime::Tree::with_identity(root, identity(tree)).map_err(|error| {
        let node = tree.node(error.node().index()).unwrap_or(tree.root());
        node.error(error.flaw().to_string()).into()
    })
}

/// The bytes by which a snapshot recognizes its tree: the names and values of the nodes. The order of
/// properties and the spelling of numbers do not count.
fn identity(tree: &Tree) -> Vec<u8> {
    let mut bytes = Vec::new();
    for node in tree.walk().map(|visit| visit.node) {
        let mut named =
            Vec::from_iter(node.properties().filter(|(name, _)| !name.starts_with('_')));
        named.sort_by_key(|(name, _)| *name);
        bytes.extend(node.name().as_bytes());
        for (name, value) in node.arguments().iter().map(|value| ("", value)).chain(named) {
            bytes.extend(name.as_bytes());
            match value {
                Value::Text(text) => bytes.extend(text.as_bytes()),
                Value::Boolean(value) => bytes.push(u8::from(*value)),
                number => bytes.extend(number.as_float().unwrap_or_default().to_le_bytes()),
            }
        }
    }
    bytes
}

/// Validates a tree and returns the bytes of a [compiled tree file](bt_runtime::file).
pub fn compile_to_bytes(tree: &Tree, library: &Library) -> Result<Vec<u8>, Diagnostics> {
    let named = |call: Call<'_>| {
        let mut named = Named::new(call.name());
        for param in call.signature().params() {
            if let Some(value) = call.value(param.name()) {
                named = named.with_value(param.name(), literal(param.range(), value));
            }
        }
        Ok(named)
    };
    Ok(compile(tree, library, named)?.to_bytes())
}

/// A number gets the type that its parameter has, however it was written.
fn literal(range: &Range, value: &Value) -> Literal {
    match (range, value) {
        (Range::Float(..), Value::Integer(number)) => Literal::Float(*number as f64),
        (Range::Integer(..), Value::Float(number)) => Literal::Integer(*number as i64),
        (_, Value::Boolean(value)) => Literal::Boolean(*value),
        (_, Value::Integer(number)) => Literal::Integer(*number),
        (_, Value::Float(number)) => Literal::Float(*number),
        (_, Value::Text(text)) => Literal::Text(text.to_string()),
    }
}

fn build_branch<'a>(node: &'a Node, library: &'a Library) -> Result<Branch<Call<'a>>, Diagnostic> {
    let call = library.resolve(node)?;
    let mut children = Vec::with_capacity(node.children().len());
    for child in node.children() {
        children.push(build_branch(child, library)?);
    }
    Ok(match (call.builtin, call.role()) {
        (Some(builtin), _) => keys::amount(call)?
            .into_iter()
            .fold((builtin.build)(call, children), Branch::with_amount),
        (None, NodeRole::Condition) => build::condition(call),
        (None, NodeRole::Decorator) => build::decorator(call, children.remove(0)),
        (None, _) => build::action(call),
    })
}
