//! Applies operators by their probabilities, and keeps only what passes the gate.

use std::fmt;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Library, Node, Template, Tree, Value};

use crate::operator::{Observed, primitives};
use crate::{Context, Limits, Operator, Part, Random};

/// How many times an operator is tried before it is skipped.
const ATTEMPTS: usize = 8;

const MAX_WEIGHT: f64 = 1e9;

/// Makes children from parents by applying genetic operators, each with its own probability. Every
/// child is valid for the library and within the size limits. The [crate's front page](crate) has
/// an example.
#[derive(Clone)]
pub struct Variation {
    library: Arc<Library>,
    weights: Option<Arc<[f64]>>,
    observed: Vec<Observed>,
    limits: Limits,
    operators: Vec<(Arc<dyn Operator>, f64)>,
}

impl Variation {
    /// Creates a variation with no operators. A library that lists no primitives [offers all its
    /// nodes](Library::with_default_primitives). Fails if the primitive set has no action or condition.
    pub fn new(library: Library, limits: Limits) -> Result<Self, Diagnostic> {
        let (weights, observed, operators) = Default::default();
        Self {
            library: Arc::new(library.with_default_primitives()),
            weights,
            observed,
            limits,
            operators,
        }
        .checked()
    }

    /// Multiplies each node's chance of being added by a weight. `weight` is called with each
    /// mapped node and with the fixed part of each template. Fails if a weight is negative or not
    /// finite, or if every action and condition has a weight of zero.
    pub fn with_node_weights(self, weight: impl Fn(&Node) -> f64) -> Result<Self, Diagnostic> {
        let weights = Arc::<[f64]>::from_iter(primitives(&self.library).map(weight));
        for (node, weight) in primitives(&self.library).zip(weights.iter()) {
            if !(0.0..=MAX_WEIGHT).contains(weight) {
                let message = format!("`{node}` must weigh from 0 to {MAX_WEIGHT}, not {weight}");
                return Err(Diagnostic::error(message));
            }
        }
        let weights = Some(weights).filter(|weights| weights.iter().any(|&weight| weight != 1.0));
        Self { weights, ..self }.checked()
    }

    /// Lists values that a parameter of one of the game's nodes was seen to have, such as the distances that a
    /// condition was compared with. New nodes then mostly take one of these, and not any value from their range.
    #[must_use]
    pub fn with_observed_values(mut self, node: &str, param: &str, values: Vec<Value>) -> Self {
        self.observed.push(Observed { node: node.to_owned(), param: param.to_owned(), values });
        self
    }

    fn checked(self) -> Result<Self, Diagnostic> {
        let is_leaf = |node: &Node| Part::of(&self.library, node) == Some(Part::Action);
        if !self.offers().any(|template| is_leaf(template.node())) {
            return Err(Diagnostic::error(
                "the library has no action or condition for evolution to use",
            )
            .with_help("list at least one under `mapped` or `generated`"));
        }
        Ok(self)
    }

    /// Multiplies the probability of each operator added so far by `weight` of the operator's name.
    #[must_use]
    pub fn with_operator_weights(mut self, weight: impl Fn(&str) -> f64) -> Self {
        for (operator, probability) in &mut self.operators {
            *probability *= weight(&operator.name());
        }
        self
    }

    /// Adds an operator. Operators are applied in the order in which they were added.
    #[must_use]
    pub fn with(self, operator: impl Operator + 'static, probability: f64) -> Self {
        self.with_shared(Arc::new(operator), probability)
    }

    /// Adds an operator that is shared with other variations.
    #[must_use]
    pub fn with_shared(mut self, operator: Arc<dyn Operator>, probability: f64) -> Self {
        self.operators.push((operator, probability));
        self
    }

    /// Adds several operators, each with the same probability.
    #[must_use]
    pub fn with_each<O: Operator + 'static>(
        self,
        operators: impl IntoIterator<Item = O>,
        probability: f64,
    ) -> Self {
        operators.into_iter().fold(self, |all, operator| all.with(operator, probability))
    }

    /// Makes a child of `parent`. Each operator is applied with its own probability, so none or
    /// several may act. `mate` is the second parent for crossover.
    ///
    /// If `parent` is valid and within the limits, so is the child, and it has the same locks.
    pub fn vary(&self, parent: &Tree, mate: &Tree, random: &mut Random) -> Tree {
        let mut child = parent.clone();
        for (operator, probability) in &self.operators {
            if random.chance(*probability) {
                child = self.apply(&**operator, &child, mate, random).unwrap_or(child);
            }
        }
        child
    }

    /// Makes a child that exactly one operator has changed. The operator is drawn with the
    /// probabilities as weights. Returns `None` if several draws in a row changed nothing.
    pub fn vary_once(&self, parent: &Tree, mate: &Tree, random: &mut Random) -> Option<Tree> {
        (0..ATTEMPTS).find_map(|_| {
            let weights = self.operators.iter().map(|(_, weight)| *weight);
            let (operator, _) = &self.operators[random.weighted(weights)?];
            self.apply(&**operator, parent, mate, random).filter(|child| child != parent)
        })
    }

    /// Returns the library of the game's nodes.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Lists the primitive set: every node that operators may add. A mapped node is returned as a
    /// template without ranges. Nodes with a weight of zero are left out.
    pub fn offers(&self) -> impl Iterator<Item = Template> {
        let mapped = self.library.mapped().iter().cloned().map(Template::new);
        let all = mapped.chain(self.library.generated().iter().cloned()).enumerate();
        all.filter(|(index, _)| self.weights.as_ref().is_none_or(|weights| weights[*index] > 0.0))
            .map(|(_, template)| template)
    }

    /// Applies one operator, and checks the result with the gate. Returns `None` if the operator
    /// found nothing to work on, or if every attempt made the tree invalid, exceeded the limits or
    /// broke one of `parent`'s [locks](bt_chromosome::Lock).
    pub fn apply(
        &self,
        operator: &dyn Operator,
        parent: &Tree,
        mate: &Tree,
        random: &mut Random,
    ) -> Option<Tree> {
        let (library, weights) = (&*self.library, self.weights.as_deref());
        let mut context = Context { library, weights, observed: &self.observed, mate, random };
        let attempt = || {
            let mut child = parent.clone();
            operator.apply(&mut child, &mut context).then_some(child)
        };
        std::iter::from_fn(attempt).take(ATTEMPTS).find_map(|child| self.admit(parent, child))
    }

    /// The gate. Returns `None` if a child is invalid, exceeds the limits or breaks one of its parent's locks. The
    /// child gets exactly its parent's locks, so a copy of a locked branch, such as crossover makes, is not locked.
    pub fn admit(&self, parent: &Tree, child: Tree) -> Option<Tree> {
        crate::admit(&self.library, self.limits, parent, child).ok()
    }
}

impl fmt::Debug for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operators = self.operators.iter().map(|(operator, chance)| (operator.name(), chance));
        f.debug_map().entries(operators).finish()
    }
}
