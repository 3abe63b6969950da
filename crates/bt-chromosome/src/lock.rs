//! Locks: the parts of a tree that evolution must not change.

use crate::{Diagnostic, Node, Tree, Value};

const LABEL: &str = "_lock";
pub(crate) const HELP: &str =
    "to lock a node, write `_lock=node`; to lock all under it too, write `_lock=branch`";

/// How much of a node is locked. In a file it is the label `_lock=node` or `_lock=branch`.
///
/// A locked part also keeps its place, and with that its priority: the nodes above it stay as they
/// are, and under each of them it has as many branches ahead of it as before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lock {
    /// The node's name and values are locked. Its children may change.
    Node,
    /// The node and everything under it are locked.
    Branch,
}

impl Node {
    /// The lock on this node itself, if it has one.
    pub fn lock(&self) -> Option<Lock> {
        match self.property(LABEL)?.as_text()? {
            "node" => Some(Lock::Node),
            "branch" => Some(Lock::Branch),
            _ => None,
        }
    }

    /// Locks this node, or unlocks it.
    pub fn set_lock(&mut self, lock: Option<Lock>) {
        match lock {
            Some(Lock::Node) => self.set_property(LABEL, "node"),
            Some(Lock::Branch) => self.set_property(LABEL, "branch"),
            None => drop(self.remove_property(LABEL)),
        }
    }

    /// Whether this node or any node under it has a lock.
    pub fn has_locks(&self) -> bool {
        self.lock().is_some() || self.children().iter().any(Self::has_locks)
    }

    /// Refuses a misspelt lock, which would pass as an ordinary label and protect nothing.
    pub(crate) fn check_lock(&self) -> Result<(), Diagnostic> {
        let is_misspelt = |(name, value): &(&str, &Value)| match *name {
            LABEL => self.lock().is_none(),
            _ => {
                name.starts_with('_')
                    && (matches!(value.as_text(), Some("node" | "branch"))
                        || value.as_boolean().is_some())
                    && strsim::osa_distance(&name.to_lowercase(), LABEL) <= 2
            }
        };
        self.properties().find(is_misspelt).map_or(Ok(()), |(name, value)| {
            Err(self.error(format!("`{name}={value}` is not a valid lock")).with_help(HELP))
        })
    }

    /// Adds a lock, unless it has a wider one.
    pub(crate) fn add_lock(&mut self, lock: Option<Lock>) {
        if lock.is_some() && self.lock() != Some(Lock::Branch) {
            self.set_lock(lock);
        }
    }

    fn pass_locks_to(&self, other: &mut Self) -> bool {
        if self.lock() == Some(Lock::Branch) {
            let holds = self == other;
            other.clone_from(self);
            return holds;
        }
        let (holds, own_lock) = (self.same_head(other), other.lock());
        // Equal nodes may still differ in spelling and in labels, and a locked node must keep both.
        (other.arguments, other.properties) = (self.arguments.clone(), self.properties.clone());
        other.add_lock(own_lock);
        let mut others = other.children_mut().iter_mut();
        holds
            && self.children().iter().all(|child| {
                let other = others.next();
                !child.has_locks() || other.is_some_and(|other| child.pass_locks_to(other))
            })
    }
}

impl Tree {
    /// Returns `other` with this tree's locks added, or `None` if it changes or moves a locked part.
    pub fn pass_locks_to(&self, mut other: Self) -> Option<Self> {
        (!self.root().has_locks() || self.root().pass_locks_to(other.root_mut())).then_some(other)
    }

    /// Removes every lock.
    #[must_use]
    pub fn unlocked(mut self) -> Self {
        self.root_mut().for_each_mut(&mut |node| node.set_lock(None));
        self
    }
}
