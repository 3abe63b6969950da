//! A whole tree, whose nodes are addressed by number.

use serde::{Deserialize, Serialize};

use crate::{Comments, Node};

/// An editable tree, with its subtrees already expanded. It parses from KDL and displays as KDL.
///
/// A node's *index* is the number of nodes before it, depth first. It equals the node's
/// [`NodeId`](bt_runtime::NodeId) in the compiled tree. The default is the empty tree: a selector
/// without children.
///
/// ```
/// use bt_chromosome::{Node, Tree};
///
/// let mut tree: Tree = "sequence { look; run }".parse()?;
/// tree.splice(2, [Node::new("hide")]);
/// assert_eq!(tree, "sequence { look; hide }".parse()?);
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tree {
    root: Node,
}

/// A node with its place in a tree, as [`Tree::walk`] yields it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit<'a> {
    /// The node, with everything under it.
    pub node: &'a Node,
    /// Its index in depth-first order.
    pub index: usize,
    /// The index of its parent. The root has none.
    pub parent: Option<usize>,
    /// The number of its ancestors.
    pub depth: usize,
}

impl Tree {
    /// Creates a tree from its root node.
    pub fn new(root: Node) -> Self {
        Self { root }
    }

    /// The root node, which has index 0.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The root, to edit.
    pub fn root_mut(&mut self) -> &mut Node {
        &mut self.root
    }

    /// The number of nodes, decorators included.
    pub fn size(&self) -> usize {
        self.root.size()
    }

    /// The most nodes on the way from the root to a leaf, both counted.
    pub fn depth(&self) -> usize {
        self.walk().map(|visit| visit.depth + 1).max().unwrap_or(0)
    }

    /// Every node, in the order of their indices.
    pub fn walk(&self) -> impl Iterator<Item = Visit<'_>> {
        self.root.walk()
    }

    /// The node at an index.
    pub fn node(&self, index: usize) -> Option<&Node> {
        self.walk().nth(index).map(|visit| visit.node)
    }

    /// The node at an index, to edit.
    pub fn node_mut(&mut self, index: usize) -> Option<&mut Node> {
        fn find<'a>(node: &'a mut Node, to_skip: &mut usize) -> Option<&'a mut Node> {
            if *to_skip == 0 {
                return Some(node);
            }
            *to_skip -= 1;
            node.children_mut().iter_mut().find_map(|child| find(child, to_skip))
        }
        find(&mut self.root, &mut { index })
    }

    /// Replaces the branch at an index with any number of others, and returns it. For the root, or an index
    /// past the end, it does nothing and returns `None`.
    pub fn splice(&mut self, index: usize, others: impl IntoIterator<Item = Node>) -> Option<Node> {
        let parent = self.walk().nth(index)?.parent?;
        let place = self.walk().take(index).filter(|visit| visit.parent == Some(parent)).count();
        self.node_mut(parent)?.children_mut().splice(place..=place, others).next()
    }

    /// Removes all comments and locations, which mislead once nodes have moved.
    #[must_use]
    pub fn bare(mut self) -> Self {
        self.root.for_each_mut(&mut |node| {
            node.set_comments(Comments::default());
            node.location = None;
        });
        self
    }
}

impl Node {
    /// Every node of this branch, depth first, numbered as if this node were the root.
    pub(crate) fn walk(&self) -> impl Iterator<Item = Visit<'_>> {
        let mut ahead = vec![(self, None, 0)];
        (0..).map_while(move |index| {
            let (node, parent, depth) = ahead.pop()?;
            ahead.extend(node.children().iter().rev().map(|child| (child, Some(index), depth + 1)));
            Some(Visit { node, index, parent, depth })
        })
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tree({self})")
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self::new(Node::new("selector"))
    }
}

impl From<Node> for Tree {
    fn from(root: Node) -> Self {
        Self::new(root)
    }
}

impl From<Tree> for Node {
    fn from(tree: Tree) -> Self {
        tree.root
    }
}
