//! A tree as a report draws it.

use bt_chromosome::{Change, Diff, Library, Lock, Node, Tree};
use serde::{Deserialize, Serialize};

use super::report::Estimate;
use crate::experiment::{Experiment, start_name};
use crate::prune::Padding;

/// A tree as a report draws it: the label, the role and the marks of each node. Serialize it to
/// pass it to a page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
    /// The tree as KDL.
    text: String,
    /// The nodes in depth-first order.
    pub(super) nodes: Vec<Drawn>,
    origin: Option<Origin>,
    /// The number of seeds behind the nodes' figures.
    pub(super) trials: Option<usize>,
}

/// The start tree that changes are marked from.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Origin {
    name: String,
    /// The labels of its nodes that are gone.
    removed: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Drawn {
    label: String,
    parent: Option<usize>,
    /// The node's role, such as `action` or `composite`.
    role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lock: Option<Lock>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<Mark>,
    /// Its label before it was edited.
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<String>,
    /// How often one agent enters it in a trial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<f64>,
    /// How much the score drops without the node.
    #[serde(rename = "worth", skip_serializing_if = "Option::is_none")]
    pub ablation: Option<Estimate>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Added,
    Moved,
    Edited,
    Padding,
}

fn label(node: &Node) -> String {
    Tree::new(node.head()).unlocked().to_string()
}

impl Drawing {
    /// Draws a tree, which need not be valid.
    pub fn new(library: &Library, tree: &Tree) -> Self {
        let nodes = Vec::from_iter(tree.walk().map(|visit| Drawn {
            label: label(visit.node),
            parent: visit.parent,
            role: library.role(visit.node).map(|role| role.to_string()).unwrap_or_default(),
            lock: visit.node.lock(),
            ..Drawn::default()
        }));
        Self { text: tree.to_string(), nodes, origin: None, trials: None }
    }

    /// Draws one of the main role's trees, with its padding marked.
    pub(super) fn with_padding(experiment: &Experiment, tree: &Tree) -> Self {
        let library = experiment.description().role().library();
        let mut drawing = Self::new(library, tree);
        for index in Padding::new(experiment).find(library, tree) {
            drawing.nodes[index].marks.push(Mark::Padding);
        }
        drawing
    }

    /// Draws a tree, and marks its changes from an older tree.
    pub fn of_changes(library: &Library, old: &Tree, tree: &Tree) -> Self {
        let mut drawing = Self::new(library, tree);
        drawing.mark_changes(std::slice::from_ref(old), tree);
        drawing
    }

    /// Marks the changes from the nearest of the start trees.
    pub(super) fn mark_changes(&mut self, starts: &[Tree], tree: &Tree) {
        let changes = |start| Vec::from_iter(Diff::new(start, tree).changes());
        let all = (1..).zip(starts).map(|(number, start)| (number, start, changes(start)));
        let Some((number, start, changes)) = all.min_by_key(|(.., all)| all.len()) else { return };
        let (before, mut removed) = (Vec::from_iter(start.walk()), Vec::new());
        for change in changes {
            match change {
                Change::Removed { old, .. } => removed.push(label(before[old].node)),
                Change::Added { new, .. } => self.nodes[new].marks.push(Mark::Added),
                Change::Moved { new, .. } => self.nodes[new].marks.push(Mark::Moved),
                Change::Edited { old, new, .. } => {
                    self.nodes[new].marks.push(Mark::Edited);
                    self.nodes[new].was = Some(label(before[old].node));
                }
                _ => {}
            }
        }
        self.origin = Some(Origin { name: start_name(number), removed });
    }
}
