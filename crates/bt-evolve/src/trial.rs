//! What a game is asked to play.

use std::collections::BTreeMap;
use std::fmt;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use crate::{Case, Role};

/// The number of a trial within its search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TrialId(pub(crate) u64);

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
    pub(crate) id: TrialId,
    pub(crate) seed: u64,
    pub(crate) case: String,
    pub(crate) casts: Vec<Cast>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) coverage: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) replay: bool,
}

impl Trial {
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

    /// The same trial, asking for a replay.
    #[must_use]
    pub fn with_replay(self) -> Self {
        Self { replay: true, ..self }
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
    /// Takes the index of each agent's tree among `all`, and keeps the trees in the order of their
    /// first seats.
    pub(crate) fn new(role: &str, all: &[Tree], agents: impl Iterator<Item = usize>) -> Self {
        let (mut trees, mut places) = (Vec::new(), BTreeMap::new());
        let seat = |index: usize| {
            *places.entry(index).or_insert_with(|| {
                trees.push(all[index].clone());
                trees.len() - 1
            })
        };
        let seats = agents.map(seat).collect();
        Self { role: role.to_owned(), trees, seats }
    }

    /// Every agent of a role runs the same tree.
    pub(crate) fn alike(role: &Role, case: &Case, tree: &Tree) -> Self {
        let seats = vec![0; case.agents(role)];
        Self { role: role.name().to_owned(), trees: vec![tree.clone()], seats }
    }

    /// As many agents with each half of the trees, if there are several.
    #[cfg(feature = "rayon")]
    pub(crate) fn halves(&self) -> Option<[Self; 2]> {
        let (first, second) = self.trees.split_at(self.trees.len() / 2);
        let cast = |trees: &[Tree]| {
            Self::new(&self.role, trees, self.seats.iter().map(|seat| seat % trees.len()))
        };
        (!first.is_empty()).then(|| [first, second].map(cast))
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
