//! One node of an editable tree.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::properties::Properties;
use crate::{Diagnostic, Location, Value};
use bt_files::is_same_name;

/// A node with everything under it: a name, arguments, properties and children. It displays as KDL.
///
/// It is plain data, and only a [`Library`](crate::Library) gives it a meaning. A *label* is a property whose
/// name starts with `_`, such as a [`Lock`](crate::Lock). Labels, comments and locations do not count when
/// nodes are compared.
///
/// ```
/// use bt_chromosome::Node;
///
/// let chase = Node::new("move_to").with_property("target", "enemy");
/// let guard = Node::new("guard").with_argument("has_enemy").with_children([chase]);
/// assert_eq!(guard.to_string(), "guard has_enemy {\n    move_to target=enemy\n}");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a node")]
pub struct Node {
    name: Arc<str>,
    #[serde(default, skip_serializing_if = "SmallVec::is_empty")]
    pub(crate) arguments: SmallVec<[Value; 1]>,
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub(crate) properties: Properties,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    comments: Option<Box<Comments>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<Node>,
    #[serde(skip)]
    pub(crate) location: Option<Location>,
}

/// The comments around a node, each as it was written, with its `//`, `/*` or `/-`. Any other text is
/// written as a line comment, and an empty string as a blank line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Comments {
    /// On the lines above the node.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub above: Vec<String>,
    /// At the end of the node's first line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<String>,
    /// After the node's last child.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub below: Vec<String>,
}

impl Comments {
    /// Whether the node has no comment in any of the three places.
    pub fn is_empty(&self) -> bool {
        self.above.is_empty() && self.beside.is_empty() && self.below.is_empty()
    }
}

impl Node {
    /// Creates a node without values or children.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            arguments: SmallVec::new(),
            properties: Properties::default(),
            comments: None,
            children: Vec::new(),
            location: None,
        }
    }

    pub(crate) fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Appends an argument.
    #[must_use]
    pub fn with_argument(mut self, value: impl Into<Value>) -> Self {
        self.arguments.push(value.into());
        self
    }

    /// Sets a property.
    #[must_use]
    pub fn with_property(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set_property(name, value);
        self
    }

    /// Appends children.
    #[must_use]
    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Replaces the comments.
    #[must_use]
    pub fn with_comments(mut self, comments: Comments) -> Self {
        self.set_comments(comments);
        self
    }

    /// The name, such as `selector` or `move_to`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether `name` is this node's name or that of its [callee](Self::callee) or its [key](Self::key).
    /// `guard has_enemy` goes by both words.
    pub fn goes_by(&self, name: &str) -> bool {
        is_same_name(&self.name, name)
            || self.callee().is_some_and(|(_, callee)| is_same_name(callee, name))
            || self.key() == Some(name)
    }

    /// The values that are given by position.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// The values that are given by name, in the order in which they were set.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.properties.iter()
    }

    /// One property, as written. [`Library::value`](crate::Library::value) also knows defaults.
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.properties.get(name)
    }

    /// Adds or replaces a property.
    pub fn set_property(&mut self, name: &str, value: impl Into<Value>) {
        self.properties.set(name, value.into());
    }

    /// Removes a property, and returns its value.
    pub fn remove_property(&mut self, name: &str) -> Option<Value> {
        self.properties.remove(name)
    }

    /// The children, from first to last.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// The children, to edit.
    pub fn children_mut(&mut self) -> &mut Vec<Self> {
        &mut self.children
    }

    /// The comments around the node.
    pub fn comments(&self) -> &Comments {
        static NONE: Comments = Comments { above: vec![], beside: vec![], below: vec![] };
        self.comments.as_deref().unwrap_or(&NONE)
    }

    /// Replaces the comments.
    pub fn set_comments(&mut self, comments: Comments) {
        self.comments = (!comments.is_empty()).then(|| Box::new(comments));
    }

    /// Where the node stood in the file that it was read from.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Creates an error that points to this node.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location.clone())
    }

    pub(crate) fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.error(message).into_warning()
    }

    /// Like [`Diagnostic::unknown`], pointing to this node.
    pub(crate) fn unknown<'a>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        Diagnostic::unknown(what, name, known).at(self.location.clone())
    }

    /// For `map_err`: makes an error that has no location point to this node.
    pub(crate) fn locate(&self) -> impl Fn(Diagnostic) -> Diagnostic {
        |error| error.at(self.location.clone())
    }

    /// The number of nodes in this branch, this one included.
    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }

    /// A copy of this node alone, without children or comments.
    #[must_use]
    pub fn head(&self) -> Self {
        Self {
            name: self.name.clone(),
            arguments: self.arguments.clone(),
            properties: self.properties.clone(),
            comments: None,
            children: Vec::new(),
            location: self.location.clone(),
        }
    }

    /// Whether the two are equal apart from their children.
    pub(crate) fn same_head(&self, other: &Self) -> bool {
        self.name == other.name
            && self.arguments == other.arguments
            && self.properties == other.properties
    }

    /// Calls `visit` on this node and all under it, depth first.
    pub(crate) fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for child in &mut self.children {
            child.for_each_mut(visit);
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.same_head(other) && self.children == other.children
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.arguments, &self.properties, &self.children).hash(state);
    }
}
