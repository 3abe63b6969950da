//! Applies operators by their probabilities, and keeps only what passes the gate.

use std::fmt;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Library, Template, Tree};

use crate::{Context, Limits, Operator, Part, Random};

/// How often an operator may try before its turn is skipped.
const ATTEMPTS: usize = 8;

/// A library, limits, and operators that each have their own probability.
#[derive(Clone)]
pub struct Variation {
    library: Arc<Library>,
    limits: Limits,
    operators: Vec<(Arc<dyn Operator>, f64)>,
}

impl Variation {
    /// A variation without operators yet. It fails if the library offers no leaf to build with.
    pub fn new(library: Library, limits: Limits) -> Result<Self, Diagnostic> {
        let offered = library.mapped().iter().chain(library.generated().iter().map(Template::node));
        if !offered.into_iter().any(|node| Part::of(&library, node) == Some(Part::Action)) {
            return Err(Diagnostic::error("the library offers evolution no action or condition")
                .with_help("list at least one among its mapped or generated nodes"));
        }
        Ok(Self { library: Arc::new(library), limits, operators: Vec::new() })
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
    /// `parent` is valid and within the limits, so is the child.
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
        let total: f64 = self.operators.iter().map(|(_, weight)| weight).sum();
        (0..ATTEMPTS).find_map(|_| {
            let mut left = total * random.unit();
            let (operator, _) = self.operators.iter().find(|(_, weight)| {
                left -= weight;
                left < 0.0
            })?;
            self.apply(&**operator, parent, mate, random).filter(|child| child != parent)
        })
    }

    /// The game's nodes, with those that operators may add.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Applies one operator through the gate. `None` if it found nothing to work on, or if each of
    /// several attempts left the tree invalid or past the limits.
    pub fn apply(
        &self,
        operator: &dyn Operator,
        parent: &Tree,
        mate: &Tree,
        random: &mut Random,
    ) -> Option<Tree> {
        let mut context = Context { library: &self.library, limits: self.limits, mate, random };
        let attempt = || {
            let mut child = parent.clone();
            operator.apply(&mut child, &mut context).then_some(child)
        };
        std::iter::from_fn(attempt).take(ATTEMPTS).find(|child| self.admits(child))
    }

    fn admits(&self, tree: &Tree) -> bool {
        self.limits.check(tree).is_ok() && self.library.validate(tree).is_ok()
    }
}

impl fmt::Debug for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operators = self.operators.iter().map(|(operator, chance)| (operator.name(), chance));
        f.debug_map().entries(operators).finish()
    }
}
