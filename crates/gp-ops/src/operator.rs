//! What an operator is, and what it has to work with.

use bt_chromosome::{Library, Node, Template, Tree};

use crate::{Limits, Part, Random, values};

/// One way to change a tree. It need not keep the tree valid or small: a
/// [`Variation`](crate::Variation) throws such a result away and lets it try again.
pub trait Operator: Send + Sync {
    /// A name for people, such as `add_action`.
    fn name(&self) -> String;

    /// Changes the tree, or returns `false` if there is nothing in it that it could work on. All
    /// randomness must come from the context, or runs will not repeat.
    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool;
}

/// The library, the second parent and the random numbers for one operator's turn.
#[derive(Debug)]
pub struct Context<'a> {
    pub(crate) library: &'a Library,
    /// For each mapped node and then each template, unless all are 1.
    pub(crate) weights: Option<&'a [f64]>,
    pub(crate) limits: Limits,
    pub(crate) mate: &'a Tree,
    pub(crate) random: &'a mut Random,
}

impl<'a> Context<'a> {
    /// The game's nodes.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// The limits that the result must keep to.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The second parent.
    pub fn mate(&self) -> &'a Tree {
        self.mate
    }

    /// The random numbers.
    pub fn random(&mut self) -> &mut Random {
        self.random
    }

    /// A new node without children, if the library offers any for that part. A coin picks between
    /// mapped and generated, where there are both, and a node's weight scales its chance.
    pub fn new_node(&mut self, part: Part) -> Option<Node> {
        let (library, first_template) = (self.library, self.library.mapped().len());
        let fitting =
            (0..).zip(offered(library)).filter(|(_, node)| Part::of(library, node) == Some(part));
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
        Some(match library.mapped().get(index) {
            Some(node) => node.head(),
            None => self.generate(&library.generated()[index - first_template]),
        })
    }

    /// A new node without children that `fits`. Each mapped node has one chance, and so has one draw
    /// from each template. A node's weight scales its chance.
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
        template.generate(self.library, |range| values::draw(range, self.random))
    }

    /// The index of a random node of a tree that plays that part.
    pub fn pick_node(&mut self, tree: &Tree, part: Part) -> Option<usize> {
        let sites = tree.walk().filter(|visit| Part::of(self.library, visit.node) == Some(part));
        self.random.pick(&sites.map(|visit| visit.index).collect::<Vec<_>>()).copied()
    }
}

/// The mapped nodes, and then the fixed part of each template.
pub(crate) fn offered(library: &Library) -> impl Iterator<Item = &Node> {
    library.mapped().iter().chain(library.generated().iter().map(Template::node))
}
