//! What a game is asked to play.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use crate::trace::Probes;
use crate::{Case, Role};

/// The number of a trial within its search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TrialId(u64);

impl From<TrialId> for u64 {
    fn from(id: TrialId) -> Self {
        id.0
    }
}

impl From<u64> for TrialId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl fmt::Display for TrialId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One game to play: a seed, a case, and the tree of each agent. The [crate's example](crate) makes
/// and plays one.
///
/// A trial is plain data, and so is an [`Outcome`](crate::Outcome). Both can be sent to another
/// process in any self-describing format, such as JSON, CBOR or MessagePack with field names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    id: TrialId,
    seed: u64,
    case: String,
    pub(crate) casts: Vec<Cast>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    coverage: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    replay: bool,
}

impl Trial {
    /// Makes a trial that asks for neither coverage nor a replay. The first cast is that of the main role.
    pub fn new(id: TrialId, seed: u64, case: &str, casts: impl IntoIterator<Item = Cast>) -> Self {
        let (case, casts) = (case.to_owned(), Vec::from_iter(casts));
        Self { id, seed, case, casts, coverage: false, replay: false }
    }

    /// The id under which its outcome must be told.
    pub fn id(&self) -> TrialId {
        self.id
    }

    /// The seed that all randomness in the trial must come from. It has 53 bits, so that any JSON
    /// reader keeps it exact.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The seed's lowest 31 bits, for a generator that takes a signed or an unsigned integer of 32 bits, as those of
    /// Unity, Unreal and numpy do.
    pub fn seed32(&self) -> u32 {
        self.seed as u32 & i32::MAX as u32
    }

    /// The name of the [case](Case) to play.
    pub fn case(&self) -> &str {
        &self.case
    }

    /// Whether the outcome should say [how often each node ran](crate::Outcome::with_coverage). A
    /// game may ignore this.
    pub fn wants_coverage(&self) -> bool {
        self.coverage
    }

    /// Whether the outcome should have a [replay](crate::Outcome::with_replay). A game may ignore this.
    pub fn wants_replay(&self) -> bool {
        self.replay
    }

    /// Gives the trial another id, for a caller that merges the trials of several sources.
    #[must_use]
    pub fn with_id(self, id: TrialId) -> Self {
        Self { id, ..self }
    }

    /// Gives the trial another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes the trial ask for coverage.
    #[must_use]
    pub fn with_coverage(self) -> Self {
        Self { coverage: true, ..self }
    }

    /// Makes the trial ask for a replay.
    #[must_use]
    pub fn with_replay(self) -> Self {
        Self { replay: true, ..self }
    }

    /// The cast of each role that runs trees, the main role first.
    pub fn casts(&self) -> &[Cast] {
        &self.casts
    }

    /// Replaces the cast of one role, or adds it if that role has none.
    #[must_use]
    pub fn with_cast(mut self, cast: Cast) -> Self {
        match self.casts.iter_mut().find(|old| old.role == cast.role) {
            Some(old) => *old = cast,
            None => self.casts.push(cast),
        }
        self
    }

    /// Returns the cast of a role, or `None` if that role runs no trees. The main role always has a
    /// cast.
    pub fn cast(&self, role: &str) -> Option<&Cast> {
        self.casts.iter().find(|cast| cast.role == role)
    }
}

/// The part of a trial that says which tree each agent of one role runs. Several agents can share a
/// tree.
///
/// ```
/// # use bt_world::{Cast, chromosome::Tree};
/// let (chase, lurk): (Tree, Tree) = ("chase".parse()?, "lurk".parse()?);
/// let wolves = Cast::new("wolf", [&chase, &lurk, &chase]);
/// assert_eq!((wolves.trees().len(), wolves.tree_indices()), (2, &[0, 1, 0][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Cast {
    role: String,
    trees: Vec<Tree>,
    /// For each agent, the index of its tree.
    #[serde(rename = "seats")]
    tree_indices: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) probes: Option<Arc<Probes>>,
}

#[derive(Deserialize)]
struct Unchecked {
    role: String,
    trees: Vec<Tree>,
    seats: Vec<usize>,
    probes: Option<Arc<Probes>>,
}

impl TryFrom<Unchecked> for Cast {
    type Error = &'static str;

    fn try_from(Unchecked { role, trees, seats, probes }: Unchecked) -> Result<Self, Self::Error> {
        if seats.iter().any(|&index| index >= trees.len()) {
            return Err("an index in `seats` refers to no tree");
        }
        if probes.is_some() && trees.len() != 1 {
            return Err("a cast with `probes` must have exactly one tree");
        }
        Ok(Self { role, trees, tree_indices: seats, probes })
    }
}

impl Cast {
    /// Gives each agent of a role its tree, in order. Equal trees are stored once.
    pub fn new<'a>(role: &str, agents: impl IntoIterator<Item = &'a Tree>) -> Self {
        let (mut trees, mut indices) = (Vec::new(), HashMap::new());
        let (mut tree_indices, mut previous, mut index) = (Vec::new(), None, 0);
        for tree in agents {
            // Hashing a tree is slow, and agents often share one.
            if previous.replace(tree).is_none_or(|previous| !std::ptr::eq(previous, tree)) {
                index = *indices.entry(tree).or_insert_with(|| {
                    trees.push(tree.clone());
                    trees.len() - 1
                });
            }
            tree_indices.push(index);
        }
        Self { role: role.to_owned(), trees, tree_indices, probes: None }
    }

    /// Gives the same tree to every agent that a role has in a case.
    pub fn uniform(role: &Role, case: &Case, tree: &Tree) -> Self {
        let tree_indices = vec![0; case.agents(role)];
        Self { role: role.name().to_owned(), trees: vec![tree.clone()], tree_indices, probes: None }
    }

    /// Asks for a [trace](crate::trace) of the agents, unless they run several trees. A game may ignore this.
    #[must_use]
    pub fn with_probes(self, probes: Arc<Probes>) -> Self {
        Self { probes: Some(probes).filter(|_| self.trees.len() == 1), ..self }
    }

    /// Whether a [trace](crate::trace) of the agents is wanted.
    pub fn wants_trace(&self) -> bool {
        self.probes.is_some()
    }

    /// The name of the role that this cast is for.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// The tree of each agent. An outcome must list its records in this order.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Tree> {
        self.tree_indices.iter().map(|&index| &self.trees[index])
    }

    /// For each agent, the index of its tree among [`trees`](Self::trees).
    pub fn tree_indices(&self) -> &[usize] {
        &self.tree_indices
    }

    /// The distinct trees, each listed once.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Calls `compile` once for each tree, and gives each agent a clone of the result for its tree. If a
    /// [trace](crate::trace) is wanted, the tree may have one more branch, which never runs.
    pub fn compile<T: Clone, E>(
        &self,
        compile: impl FnMut(&Tree) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let compiled =
            self.trees_to_compile().iter().map(compile).collect::<Result<Vec<T>, E>>()?;
        Ok(self.tree_indices.iter().map(|&index| compiled[index].clone()).collect())
    }

    pub(crate) fn trees_to_compile(&self) -> &[Tree] {
        self.probes.as_ref().map_or(&self.trees, |probes| std::slice::from_ref(&probes.tree))
    }
}
