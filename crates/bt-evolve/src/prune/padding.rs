//! Padding: nodes that do nothing, but that a fitness function pays for because it rewards size.

use bt_chromosome::{Change, Diff, Library, Lock, Node, Tree};
use fitness_events::{TREE_SIZE, Term};
use gp_ops::Limits;

use crate::experiment::Experiment;

/// This comment tells people which nodes they can delete. No code reads it back.
const COMMENT: &str = "// padding: it changes no behavior";

/// Any tree can be made larger without changing what it does. So a search need not keep such nodes
/// alive: it scores each tree at the best size that it could be padded to, and pads the winner.
#[derive(Clone, Debug)]
pub(crate) struct Padding {
    /// For each size, the smallest size from there up for which the size terms give the most
    /// points.
    best_sizes: Vec<usize>,
    limits: Limits,
}

impl Padding {
    pub(crate) fn new(experiment: &Experiment) -> Self {
        let terms = Vec::from_iter(size_terms(experiment).map(|(_, term)| term));
        let points = |size: usize| terms.iter().map(|term| term.points(size as f64)).sum::<f64>();
        let limits = experiment.evolution().limits();
        let mut best_sizes = Vec::from_iter(0..=limits.nodes());
        for size in (0..limits.nodes()).rev() {
            if points(best_sizes[size + 1]) > points(size) {
                best_sizes[size] = best_sizes[size + 1];
            }
        }
        Self { best_sizes, limits }
    }

    /// The size at which a tree scores best.
    pub(crate) fn size(&self, tree: &Tree) -> usize {
        let size = tree.size();
        let has_room = || match (takes_filler(tree.root()), tree.root().has_locks()) {
            (takes_filler, true) => takes_filler && tree.root().lock() != Some(Lock::Branch),
            (takes_filler, false) => takes_filler && size > 1 || tree.depth() < self.limits.depth(),
        };
        self.best_sizes.get(size).copied().filter(|&best| best > size && has_room()).unwrap_or(size)
    }

    /// Pads a tree to its best size. The filler nodes are empty composites of the root's kind,
    /// which pass control on.
    pub(crate) fn pad(&self, tree: &Tree) -> Tree {
        let (size, mut root) = (self.size(tree), tree.root().clone());
        if size > root.size() && !takes_filler(&root) {
            root = commented(Node::new("selector")).with_children([root]);
        }
        let filler = vec![commented(Node::new(root.name())); size - root.size()];
        root.with_children(filler).into()
    }

    /// The indices of the nodes that an exact rewrite would remove, if the fitness function pays for them all.
    pub(crate) fn find(&self, library: &Library, tree: &Tree) -> Vec<usize> {
        let core = library.simplify(tree);
        let is_padded = (core.size() + 1..=self.size(&core)).contains(&tree.size());
        if is_padded { added_nodes(&core, tree) } else { Vec::new() }
    }

    /// Returns the tree with a comment on each node that [`find`](Self::find) lists.
    pub(crate) fn annotated(&self, library: &Library, tree: &Tree) -> Tree {
        annotate(tree.clone(), &self.find(library, tree))
    }
}

/// The terms that depend on nothing but a tree's size.
pub(crate) fn size_terms(experiment: &Experiment) -> impl Iterator<Item = (&str, &Term)> {
    let is_own_measure = experiment.description().role().measures().key(TREE_SIZE).is_some();
    experiment.fitness().terms().filter(move |(_, t)| t.measure() == TREE_SIZE && !is_own_measure)
}

/// The indices of the nodes of `padded` that `core` does not have.
pub(super) fn added_nodes(core: &Tree, padded: &Tree) -> Vec<usize> {
    let added = |change| if let Change::Added { new, .. } = change { Some(new) } else { None };
    let mut indices = Vec::from_iter(Diff::new(core, padded).changes().filter_map(added));
    indices.sort_unstable();
    indices
}

pub(super) fn annotate(mut tree: Tree, padding: &[usize]) -> Tree {
    for &index in padding {
        if let Some(node) = tree.node_mut(index) {
            *node = commented(node.clone());
        }
    }
    tree
}

fn commented(mut node: Node) -> Node {
    let mut comments = node.comments().clone();
    comments.beside.retain(|comment| comment != COMMENT);
    comments.beside.push(COMMENT.to_owned());
    node.set_comments(comments);
    node
}

fn takes_filler(root: &Node) -> bool {
    ["selector", "sequence"].contains(&root.name())
}
