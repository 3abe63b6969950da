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
    /// mapped and generated, where there are both.
    pub fn new_node(&mut self, part: Part) -> Option<Node> {
        let library = self.library;
        let fits = |node: &Node| Part::of(library, node) == Some(part);
        let mapped: Vec<&Node> = library.mapped().iter().filter(|node| fits(node)).collect();
        let generated: Vec<&Template> =
            library.generated().iter().filter(|t| fits(t.node())).collect();
        if generated.is_empty() || (!mapped.is_empty() && self.random.chance(0.5)) {
            return self.random.pick(&mapped).map(|node| node.head());
        }
        let template = self.random.pick(&generated)?;
        Some(template.generate(library, |range| values::draw(range, self.random)))
    }

    /// A new node without children that `fits`. Each mapped node has one chance, and so has one draw
    /// from each template.
    pub fn new_node_where(&mut self, fits: impl Fn(&Node) -> bool) -> Option<Node> {
        let library = self.library;
        let draw = |template: &Template| {
            template.generate(library, |range| values::draw(range, self.random))
        };
        let drawn = Vec::from_iter(library.generated().iter().map(draw));
        let fitting = Vec::from_iter(library.mapped().iter().chain(&drawn).filter(|n| fits(n)));
        self.random.pick(&fitting).map(|node| node.head())
    }

    /// The index of a random node of a tree that plays that part.
    pub fn pick_node(&mut self, tree: &Tree, part: Part) -> Option<usize> {
        let sites = tree.walk().filter(|visit| Part::of(self.library, visit.node) == Some(part));
        self.random.pick(&sites.map(|visit| visit.index).collect::<Vec<_>>()).copied()
    }
}
