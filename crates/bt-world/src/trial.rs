//! What a game is asked to play.

use std::collections::HashMap;
use std::fmt;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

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

/// One game to play. It is plain data, and can be sent to another process in a format that describes
/// itself, such as JSON, CBOR or MessagePack with names. So can an [`Outcome`](crate::Outcome).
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

    /// The id to tell its outcome by.
    pub fn id(&self) -> TrialId {
        self.id
    }

    /// The seed of all chance in it. It has 53 bits, so that any JSON reader keeps it exact.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The name of its case.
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

    /// The same trial under another id, for a caller that merges the trials of several sources.
    #[must_use]
    pub fn with_id(self, id: TrialId) -> Self {
        Self { id, ..self }
    }

    /// The same trial, asking for coverage.
    #[must_use]
    pub fn with_coverage(self) -> Self {
        Self { coverage: true, ..self }
    }

    /// The same trial, asking for a replay.
    #[must_use]
    pub fn with_replay(self) -> Self {
        Self { replay: true, ..self }
    }

    /// The cast of each role that runs trees, the main role first.
    pub fn casts(&self) -> &[Cast] {
        &self.casts
    }

    /// The same trial with another cast for that cast's role.
    #[must_use]
    pub fn with_cast(mut self, cast: Cast) -> Self {
        match self.casts.iter_mut().find(|old| old.role == cast.role) {
            Some(old) => *old = cast,
            None => self.casts.push(cast),
        }
        self
    }

    /// The trees for the agents of a role. The main role always has them.
    pub fn cast(&self, role: &str) -> Option<&Cast> {
        self.casts.iter().find(|cast| cast.role == role)
    }
}

/// Which tree each agent of one role runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Cast {
    role: String,
    trees: Vec<Tree>,
    /// For each agent, the index of its tree.
    seats: Vec<usize>,
}

#[derive(Deserialize)]
struct Unchecked {
    role: String,
    trees: Vec<Tree>,
    seats: Vec<usize>,
}

impl TryFrom<Unchecked> for Cast {
    type Error = &'static str;

    fn try_from(Unchecked { role, trees, seats }: Unchecked) -> Result<Self, Self::Error> {
        let is_sound = seats.iter().all(|&seat| seat < trees.len());
        is_sound.then_some(Self { role, trees, seats }).ok_or("a seat refers to no tree")
    }
}

impl Cast {
    /// Gives each agent of a role its tree, in order. Equal trees are stored once.
    pub fn new<'a>(role: &str, agents: impl IntoIterator<Item = &'a Tree>) -> Self {
        let (mut trees, mut indices) = (Vec::new(), HashMap::new());
        let index_of = |tree: &'a Tree| {
            *indices.entry(tree).or_insert_with(|| {
                trees.push(tree.clone());
                trees.len() - 1
            })
        };
        let seats = agents.into_iter().map(index_of).collect();
        Self { role: role.to_owned(), trees, seats }
    }

    /// Gives the same tree to every agent that a role has in a case.
    pub fn uniform(role: &Role, case: &Case, tree: &Tree) -> Self {
        let seats = vec![0; case.agents(role)];
        Self { role: role.name().to_owned(), trees: vec![tree.clone()], seats }
    }

    /// The name of the role.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// The tree of each agent. Records must be told in this order.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Tree> {
        self.seats.iter().map(|&seat| &self.trees[seat])
    }

    /// For each agent, the index of its tree among [`trees`](Self::trees).
    pub fn seats(&self) -> &[usize] {
        &self.seats
    }

    /// The trees, each once.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Calls `compile` once for each tree, and gives each agent a clone of the result for its tree.
    pub fn compile<T: Clone, E>(
        &self,
        compile: impl FnMut(&Tree) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let compiled = self.trees.iter().map(compile).collect::<Result<Vec<T>, E>>()?;
        Ok(self.seats.iter().map(|&seat| compiled[seat].clone()).collect())
    }
}
