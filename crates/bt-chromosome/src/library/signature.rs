//! What a library says about one kind of node.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Param;

/// The part that a node plays in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeRole {
    /// A leaf that does something, and may take many ticks.
    Action,
    /// A test of the game's state. It stands as a leaf, or is named by a `guard`.
    Condition,
    /// A node with one child. Guards are decorators too.
    Decorator,
    /// A recurring call, named by a `service` node, which has one child.
    Service,
    /// A node with any number of children. Only built-in nodes can run in this role.
    Composite,
    /// Picks the child of the `switch` that names it.
    Chooser,
    /// Rates the children of the `utility_selector` that names it.
    Scorer,
}

impl From<bt_runtime::NodeRole> for NodeRole {
    fn from(role: bt_runtime::NodeRole) -> Self {
        Self::ALL.into_iter().find(|known| known.in_runtime() == Some(role)).unwrap_or(Self::Action)
    }
}

impl NodeRole {
    /// The same role as the tick engine names it. A composite has none, since no game provides one.
    pub fn in_runtime(self) -> Option<bt_runtime::NodeRole> {
        Some(match self {
            Self::Action => bt_runtime::NodeRole::Action,
            Self::Condition => bt_runtime::NodeRole::Condition,
            Self::Decorator => bt_runtime::NodeRole::Decorator,
            Self::Service => bt_runtime::NodeRole::Service,
            Self::Chooser => bt_runtime::NodeRole::Chooser,
            Self::Scorer => bt_runtime::NodeRole::Scorer,
            Self::Composite => return None,
        })
    }

    pub(crate) const ALL: [Self; 7] = [
        Self::Action,
        Self::Condition,
        Self::Decorator,
        Self::Service,
        Self::Composite,
        Self::Chooser,
        Self::Scorer,
    ];

    /// Whether a node in this role has no children.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Action | Self::Condition)
    }

    /// Whether a node in this role has exactly one child.
    pub fn wraps(self) -> bool {
        matches!(self, Self::Decorator | Self::Service)
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Condition => "condition",
            Self::Decorator => "decorator",
            Self::Service => "service",
            Self::Composite => "composite",
            Self::Chooser => "chooser",
            Self::Scorer => "scorer",
        }
    }
}

impl fmt::Display for NodeRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

/// How a node uses a blackboard key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Access {
    /// It needs the key to be set.
    Reads,
    /// It sets the key.
    Writes,
    /// It unsets the key.
    Clears,
    /// It is a condition that holds when the key is set.
    Tests,
}

impl Access {
    pub(crate) const ALL: [Self; 4] = [Self::Reads, Self::Writes, Self::Clears, Self::Tests];

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Reads => "reads",
            Self::Writes => "writes",
            Self::Clears => "clears",
            Self::Tests => "tests",
        }
    }
}

/// Declares one kind of node: its name, role and parameters, and the keys that it uses.
///
/// ```
/// use bt_chromosome::{Library, NodeRole, Param, Range, Signature};
///
/// let height = Param::new("height", Range::Float(0.0, 3.0)).with_default(1);
/// let mut library = Library::new();
/// library.declare(Signature::new(NodeRole::Action, "jump").with_param(height))?;
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    name: String,
    role: NodeRole,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    about: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    params: Vec<Param>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) keys: Vec<(Access, String)>,
    /// Whether it stands for a node that only another engine can run. Only an inferred library has such nodes.
    #[serde(skip)]
    pub(crate) is_foreign: bool,
}

impl Signature {
    /// Creates the signature of a node without parameters.
    pub fn new(role: NodeRole, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            role,
            about: String::new(),
            params: vec![],
            keys: vec![],
            is_foreign: false,
        }
    }

    /// Sets the one-line description that editors show.
    #[must_use]
    pub fn with_about(mut self, about: &str) -> Self {
        about.clone_into(&mut self.about);
        self
    }

    /// Adds a parameter.
    #[must_use]
    pub fn with_param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Says how the node uses a key. `key` may also be the name of a parameter whose value is a key.
    #[must_use]
    pub fn with_access(mut self, access: Access, key: &str) -> Self {
        self.keys.push((access, key.to_owned()));
        self
    }

    /// The name by which trees use the node.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The role, which decides where the node may stand and how many children it has.
    pub fn role(&self) -> NodeRole {
        self.role
    }

    /// A one-line description of the node, which may be empty.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// The parameters, in the order in which they were declared.
    pub fn params(&self) -> &[Param] {
        &self.params
    }
}
