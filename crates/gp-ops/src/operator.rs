//! The trait for genetic operators, and the context that they work in.

use bt_chromosome::{Library, Node, Template, Tree, Value};

use crate::{Part, Random, values};

/// The probability that a parameter gets one of its observed values, if it has any.
const OBSERVED_SHARE: f64 = 0.9;

/// Values that a parameter of one of the game's nodes was seen to have.
#[derive(Clone, Debug)]
pub(crate) struct Observed {
    pub node: String,
    pub param: String,
    pub values: Vec<Value>,
}

/// A genetic operator: one way to change a tree. The [crate's front page](crate) implements one.
///
/// An operator does not have to keep the tree valid or within the limits. A
/// [`Variation`](crate::Variation) discards such results and calls the operator again.
pub trait Operator: Send + Sync {
    /// Returns the name that users see and set weights by, such as `add_action`.
    fn name(&self) -> String;

    /// Changes the tree in place. Returns `false` if the tree has nothing that this operator can
    /// work on. All randomness must come from `context`, or runs will not be reproducible.
    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool;
}

/// What an [`Operator`] can use while it changes a tree: the node library, the second parent and a
/// random number generator.
#[derive(Debug)]
pub struct Context<'a> {
    pub(crate) library: &'a Library,
    /// The weight of each mapped node and then of each template, or `None` if all are 1.
    pub(crate) weights: Option<&'a [f64]>,
    pub(crate) observed: &'a [Observed],
    pub(crate) mate: &'a Tree,
    pub(crate) random: &'a mut Random,
}

impl<'a> Context<'a> {
    /// Returns the library of the game's nodes.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// Returns the second parent, for crossover.
    pub fn mate(&self) -> &'a Tree {
        self.mate
    }

    /// Returns the random number generator that the operator must use.
    pub fn random(&mut self) -> &mut Random {
        self.random
    }

    /// Draws a new node of this part, without children. Returns `None` if the primitive set has
    /// none.
    ///
    /// If there are both mapped and generated nodes, each group is equally likely. A node's weight
    /// multiplies its chance.
    pub fn new_node(&mut self, part: Part) -> Option<Node> {
        let (library, first_template) = (self.library, self.library.mapped().len());
        let fitting = (0..)
            .zip(primitives(library))
            .filter(|(_, node)| Part::of(library, node) == Some(part));
        let fitting = Vec::from_iter(fitting.map(|(index, _)| index));
        let (mapped, generated) =
            fitting.split_at(fitting.partition_point(|&i| i < first_template));
        let index = match self.weights {
            Some(weights) => {
                let kind = |index| if index < first_template { mapped } else { generated };
                let chances = fitting.iter().map(|&i| weights[i] / kind(i).len() as f64);
                fitting[self.random.weighted(chances)?]
            }
            None if generated.is_empty() || (!mapped.is_empty() && self.random.chance(0.5)) => {
                *self.random.pick(mapped)?
            }
            None => *self.random.pick(generated)?,
        };
        Some(self.primitive(index))
    }

    /// Like [`new_node_where`](Self::new_node_where), but quicker, because `fits` sees only the fixed part of a
    /// template.
    pub(crate) fn new_node_like(&mut self, fits: impl Fn(&Node) -> bool) -> Option<Node> {
        let fitting = primitives(self.library).enumerate().filter(|(_, node)| fits(node));
        let fitting = Vec::from_iter(fitting.map(|(index, _)| index));
        let weights = fitting.iter().map(|&index| self.weights.map_or(1.0, |all| all[index]));
        let index = fitting[self.random.weighted(weights)?];
        Some(self.primitive(index))
    }

    fn primitive(&mut self, index: usize) -> Node {
        let (mapped, generated) = (self.library.mapped(), self.library.generated());
        mapped
            .get(index)
            .map_or_else(|| self.generate(&generated[index - mapped.len()]), Node::head)
    }

    /// Draws a new node for which `fits` returns `true`, without children. The candidates are every
    /// mapped node and one sample from each template. A node's weight multiplies its chance.
    pub fn new_node_where(&mut self, fits: impl Fn(&Node) -> bool) -> Option<Node> {
        let library = self.library;
        let drawn = Vec::from_iter(library.generated().iter().map(|t| self.generate(t)));
        let all = library.mapped().iter().chain(&drawn).enumerate();
        let fitting = Vec::from_iter(all.filter(|(_, node)| fits(node)));
        let place = match self.weights {
            Some(weights) => self.random.weighted(fitting.iter().map(|(i, _)| weights[*i]))?,
            None => self.random.index(fitting.len())?,
        };
        Some(fitting[place].1.head())
    }

    fn generate(&mut self, template: &Template) -> Node {
        let mut node = template.generate(self.library, |range| values::draw(range, self.random));
        for Observed { param, values, .. } in
            self.observed.iter().filter(|observed| template.node().goes_by(&observed.node))
        {
            let varied = template.varied().iter().find(|varied| varied.name() == param);
            let fits = |value: &&Value| varied.is_some_and(|varied| varied.range().contains(value));
            if let Some(value) = self.random.pick(values).filter(fits)
                && self.random.chance(OBSERVED_SHARE)
            {
                self.library.set_value(&mut node, param, value.clone());
            }
        }
        node
    }

    /// Picks a random node of this part in `tree`, and returns its depth-first index.
    pub fn pick_node(&mut self, tree: &Tree, part: Part) -> Option<usize> {
        let sites = tree.walk().filter(|visit| Part::of(self.library, visit.node) == Some(part));
        self.random.pick(&sites.map(|visit| visit.index).collect::<Vec<_>>()).copied()
    }
}

/// Lists the primitive set: the mapped nodes, and then the fixed part of each template.
pub(crate) fn primitives(library: &Library) -> impl Iterator<Item = &Node> {
    library.mapped().iter().chain(library.generated().iter().map(Template::node))
}
