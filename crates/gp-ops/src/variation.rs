//! Applies operators by their probabilities, and keeps only what passes the gate.

use std::fmt;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Library, Node, Template, Tree};

use crate::operator::offered;
use crate::{Context, Limits, Operator, Part, Random};

/// How often an operator may try before its turn is skipped.
const ATTEMPTS: usize = 8;

const MAX_WEIGHT: f64 = 1e9;

/// A library, limits, and operators that each have their own probability.
#[derive(Clone)]
pub struct Variation {
    library: Arc<Library>,
    weights: Option<Arc<[f64]>>,
    limits: Limits,
    operators: Vec<(Arc<dyn Operator>, f64)>,
}

impl Variation {
    /// A variation without operators yet. It fails if the library offers no leaf to build with.
    pub fn new(library: Library, limits: Limits) -> Result<Self, Diagnostic> {
        Self { library: Arc::new(library), weights: None, limits, operators: Vec::new() }.checked()
    }

    /// Makes operators add each node that the library offers so many times as often. `weight` sees each
    /// mapped node and the fixed part of each template. It fails if a weight is negative or not finite,
    /// or if no leaf is left to build with.
    pub fn with_node_weights(self, weight: impl Fn(&Node) -> f64) -> Result<Self, Diagnostic> {
        let weights = Arc::<[f64]>::from_iter(offered(&self.library).map(weight));
        let mut all = offered(&self.library).zip(weights.iter());
        if let Some((node, weight)) = all.find(|(_, weight)| !(0.0..=MAX_WEIGHT).contains(*weight))
        {
            let message = format!("`{node}` must weigh from 0 to {MAX_WEIGHT}, not {weight}");
            return Err(Diagnostic::error(message));
        }
        drop(all);
        let weights = Some(weights).filter(|weights| weights.iter().any(|&weight| weight != 1.0));
        Self { weights, ..self }.checked()
    }

    fn checked(self) -> Result<Self, Diagnostic> {
        if !self.offers().any(|own| Part::of(&self.library, own.node()) == Some(Part::Action)) {
            return Err(Diagnostic::error("the library offers evolution no action or condition")
                .with_help("list at least one among its mapped or generated nodes"));
        }
        Ok(self)
    }

    /// Multiplies the probability of each operator so far by a factor, which goes by its name.
    #[must_use]
    pub fn with_operator_weights(mut self, weight: impl Fn(&str) -> f64) -> Self {
        for (operator, probability) in &mut self.operators {
            *probability *= weight(&operator.name());
        }
        self
    }

    /// Adds an operator, which gets its turn after those added before.
    #[must_use]
    pub fn with(self, operator: impl Operator + 'static, probability: f64) -> Self {
        self.with_shared(Arc::new(operator), probability)
    }

    /// Adds an operator that is used elsewhere too.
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

    /// A child of `parent`. Each operator has its own chance, so none or several may act. If
    /// `parent` is valid and within the limits, so is the child, and it has the same locks.
    pub fn vary(&self, parent: &Tree, mate: &Tree, random: &mut Random) -> Tree {
        let mut child = parent.clone();
        for (operator, probability) in &self.operators {
            if random.chance(*probability) {
                child = self.apply(&**operator, &child, mate, random).unwrap_or(child);
            }
        }
        child
    }

    /// A child that exactly one operator has changed. The probabilities count as weights here. `None`
    /// if several picks in a row changed nothing.
    pub fn vary_once(&self, parent: &Tree, mate: &Tree, random: &mut Random) -> Option<Tree> {
        (0..ATTEMPTS).find_map(|_| {
            let weights = self.operators.iter().map(|(_, weight)| *weight);
            let (operator, _) = &self.operators[random.weighted(weights)?];
            self.apply(&**operator, parent, mate, random).filter(|child| child != parent)
        })
    }

    /// The game's nodes, with those that operators may add.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// All that operators may add. A mapped node comes as a template without ranges, and what weighs
    /// nothing is left out.
    pub fn offers(&self) -> impl Iterator<Item = Template> {
        let mapped = self.library.mapped().iter().cloned().map(Template::new);
        let all = mapped.chain(self.library.generated().iter().cloned()).enumerate();
        all.filter(|(index, _)| self.weights.as_ref().is_none_or(|weights| weights[*index] > 0.0))
            .map(|(_, template)| template)
    }

    /// Applies one operator through the gate. `None` if it found nothing to work on, or if each of
    /// several attempts left the tree invalid or past the limits, or broke one of `parent`'s
    /// [locks](bt_chromosome::Lock).
    pub fn apply(
        &self,
        operator: &dyn Operator,
        parent: &Tree,
        mate: &Tree,
        random: &mut Random,
    ) -> Option<Tree> {
        let (library, weights) = (&*self.library, self.weights.as_deref());
        let mut context = Context { library, weights, limits: self.limits, mate, random };
        let attempt = || {
            let mut child = parent.clone();
            operator.apply(&mut child, &mut context).then_some(child)
        };
        std::iter::from_fn(attempt).take(ATTEMPTS).find_map(|child| self.admit(parent, child))
    }

    /// A copy of a locked branch, such as crossover makes, is not locked itself.
    fn admit(&self, parent: &Tree, child: Tree) -> Option<Tree> {
        let is_fit = self.limits.check(&child).is_ok() && self.library.validate(&child).is_ok();
        is_fit.then(|| parent.pass_locks_to(child.unlocked()))?
    }
}

impl fmt::Debug for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operators = self.operators.iter().map(|(operator, chance)| (operator.name(), chance));
        f.debug_map().entries(operators).finish()
    }
}
