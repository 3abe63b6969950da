//! Groups nodes into the classes that operators can exchange.

use bt_chromosome::{Library, Node, NodeRole, Tree};

/// A class of nodes that can replace each other in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// A leaf: an action, or a condition that is not part of a guard.
    Action,
    /// A node with any number of children.
    Composite,
    /// A guard or any other decorator.
    Decorator,
    /// A service, which runs at intervals while its child is active.
    Service,
}

impl Part {
    /// Returns the part that a node belongs to, or `None` if the library does not know the node.
    pub fn of(library: &Library, node: &Node) -> Option<Self> {
        match library.role(node)? {
            NodeRole::Action | NodeRole::Condition => Some(Self::Action),
            NodeRole::Composite => Some(Self::Composite),
            NodeRole::Decorator => Some(Self::Decorator),
            NodeRole::Service => Some(Self::Service),
            _ => None,
        }
    }

    pub(crate) fn wraps(self) -> bool {
        matches!(self, Self::Decorator | Self::Service)
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Composite => "composite",
            Self::Decorator => "decorator",
            Self::Service => "service",
        }
    }
}

/// A node's position in a tree, where a node and its decorators count as one level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub index: usize,
    pub part: Option<Part>,
    /// The number of composites above it. The root and its decorators are at 0.
    pub level: usize,
    /// The index of its outermost decorator, or its own index if it has none.
    pub top: usize,
    pub is_leaf: bool,
}

impl Site {
    /// Whether this is a direct child of a composite, so that its branch includes all its
    /// decorators.
    pub(crate) fn is_guarded_branch(&self) -> bool {
        self.level > 0 && self.top == self.index
    }
}

pub(crate) fn sites(library: &Library, tree: &Tree) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    for visit in tree.walk() {
        let (level, top) = match visit.parent.map(|parent| sites[parent]) {
            Some(parent) if parent.part.is_some_and(Part::wraps) => (parent.level, parent.top),
            Some(parent) => (parent.level + 1, visit.index),
            None => (0, 0),
        };
        let (part, is_leaf) = (Part::of(library, visit.node), visit.node.children().is_empty());
        sites.push(Site { index: visit.index, part, level, top, is_leaf });
    }
    sites
}
