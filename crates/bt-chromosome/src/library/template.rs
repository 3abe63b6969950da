//! Patterns from which evolution generates nodes.

use serde::{Deserialize, Serialize};

use super::{Library, Param, Range};
use crate::{Diagnostic, Node, Value};

/// A pattern for new nodes: a node with fixed values, and ranges from which its other values are drawn.
///
/// In a library file it is an entry under `generated`, such as `wait { float seconds min=1 max=2 }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    node: Node,
    varied: Vec<Param>,
}

impl Template {
    /// Creates a template for `node`, which holds the values that never vary.
    pub fn new(node: Node) -> Self {
        Self { node, varied: Vec::new() }
    }

    /// Lets one of the node's parameters vary over a range.
    #[must_use]
    pub fn with_range(mut self, param: &str, range: Range) -> Self {
        self.varied.push(Param::new(param, range));
        self
    }

    /// The part that never varies.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The parameters that vary.
    pub fn varied(&self) -> &[Param] {
        &self.varied
    }

    /// Makes a node, with values that `draw` takes from the ranges.
    pub fn generate(&self, library: &Library, mut draw: impl FnMut(&Range) -> Value) -> Node {
        let mut node = self.node.head();
        for param in &self.varied {
            library.set_value(&mut node, param.name(), draw(param.range()));
        }
        node
    }

    /// Whether it could have made `node`. Nodes do not remember where they came from, so that two
    /// equal nodes are always treated alike.
    pub fn matches(&self, library: &Library, node: &Node) -> bool {
        let (Ok(fixed), Ok(other)) = (library.resolve(&self.node), library.resolve(node)) else {
            return false;
        };
        self.node.name() == node.name()
            && fixed.name() == other.name()
            && fixed.params().all(|param| {
                let value = other.value(param.name());
                match self.varied.iter().find(|varied| varied.name() == param.name()) {
                    Some(varied) => value.is_some_and(|value| varied.range().contains(value)),
                    None => value == fixed.value(param.name()),
                }
            })
    }

    /// Checks that every node that it can make is valid.
    pub(crate) fn check(&self, library: &Library) -> Result<(), Diagnostic> {
        let call = library.resolve(&self.node)?;
        let refuse = |message: &str| Err(self.node.error(format!("`{}` {message}", call.name())));
        if self.varied.is_empty() {
            return refuse("has no range, so it belongs among the mapped nodes");
        }
        for varied in &self.varied {
            varied.check(call.name())?;
            let declared = call.param(varied.name())?;
            match (varied.range(), declared.range()) {
                (Range::Text | Range::Any, _) => {
                    return refuse("cannot have its text drawn at random");
                }
                (Range::Float(..), Range::Integer(..)) => return refuse("needs an integer range"),
                _ => {}
            }
            for value in varied.range().extremes() {
                declared.check_value(call.name(), &value)?;
            }
        }
        library.check_head(&self.generate(library, |range| range.extremes().swap_remove(0)))
    }
}
