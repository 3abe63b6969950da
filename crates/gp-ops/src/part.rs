//! The parts that nodes play, as operators see them.

use bt_chromosome::{Library, Node, NodeRole, Tree};

/// Nodes of one part can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// A leaf: an action, or a condition that stands alone.
    Action,
    /// A node with any number of children.
    Composite,
    /// A guard or any other decorator.
    Decorator,
    /// A service.
    Service,
}

impl Part {
    /// The part that a node plays, if the library knows the node.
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

/// Where a node stands, when it and its decorators count as one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub index: usize,
    pub part: Option<Part>,
    /// The number of composites above it. The root and its decorators are at 0.
    pub level: usize,
    /// The outermost of its decorators, or else itself.
    pub top: usize,
    pub is_leaf: bool,
}

impl Site {
    /// Whether it is the child of a composite, and so stands for a node with all its decorators.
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
