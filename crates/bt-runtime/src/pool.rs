//! Many agents behind handles.

use alloc::vec::Vec;
use core::fmt;

use slotmap::{DefaultKey, DenseSlotMap, Key, KeyData};

use crate::{Agent, Game, Status, Tree};

/// A handle to an agent in a [`Pool`]. It is never valid again once the agent is despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(DefaultKey);

impl AgentId {
    /// The handle as a number, to keep in another language.
    pub fn to_bits(self) -> u64 {
        self.0.data().as_ffi()
    }

    /// The handle of a number. A made-up one is safe to use.
    pub fn from_bits(bits: u64) -> Self {
        Self(KeyData::from_ffi(bits).into())
    }
}

/// A handle whose agent has been despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StaleAgent;

impl fmt::Display for StaleAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the agent has been despawned")
    }
}

impl core::error::Error for StaleAgent {}

/// Agents that come and go. They spawn on one tree, and each can [swap](Agent::swap) to another.
///
/// An engine with entities of its own needs no pool: an [`Agent`] makes a good component.
#[derive(Debug)]
pub struct Pool<N, M = ()> {
    tree: Tree<N>,
    agents: DenseSlotMap<DefaultKey, Agent<N, M>>,
    /// Agents that are as good as new. It has room for all, so that despawning allocates nothing.
    spares: Vec<Agent<N, M>>,
}

impl<N, M: Default> Pool<N, M> {
    /// A pool with room for `capacity` agents. It grows if more are spawned.
    pub fn new(tree: &Tree<N>, capacity: usize) -> Self {
        let spares = (0..capacity).map(|_| Agent::new(tree)).collect();
        Self { tree: tree.clone(), agents: DenseSlotMap::with_capacity(capacity), spares }
    }

    /// Adds an agent. While there is room, that allocates nothing.
    pub fn spawn(&mut self) -> AgentId {
        let agent = self.spares.pop().unwrap_or_else(|| {
            self.spares.reserve(self.agents.len() + 1);
            Agent::new(&self.tree)
        });
        AgentId(self.agents.insert(agent))
    }

    /// Adds an agent that was made elsewhere, such as a [restored](Agent::restore) one. Handles do
    /// not outlast their pool, so a saved game must map its old ones to those that this gives.
    pub fn insert(&mut self, agent: Agent<N, M>) -> AgentId {
        let id = self.spawn();
        self.agents[id.0] = agent;
        id
    }

    /// Aborts what an agent runs, and removes it.
    pub fn despawn<G: Game<Node = N, Memory = M>>(
        &mut self,
        id: AgentId,
        game: &mut G,
    ) -> Result<(), StaleAgent> {
        let mut agent = self.agents.remove(id.0).ok_or(StaleAgent)?;
        agent.swap(&self.tree, game);
        self.spares.push(agent);
        Ok(())
    }

    /// [Ticks](Agent::tick) an agent.
    #[inline]
    pub fn tick<G: Game<Node = N, Memory = M>>(
        &mut self,
        id: AgentId,
        game: &mut G,
    ) -> Result<Status, StaleAgent> {
        self.get_mut(id).map(|agent| agent.tick(game))
    }

    /// An agent.
    pub fn get(&self, id: AgentId) -> Result<&Agent<N, M>, StaleAgent> {
        self.agents.get(id.0).ok_or(StaleAgent)
    }

    /// An agent, to interrupt, reset, swap or replace with a restored one.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Agent<N, M>, StaleAgent> {
        self.agents.get_mut(id.0).ok_or(StaleAgent)
    }

    /// Changes the tree that agents spawn on. Those that live keep theirs.
    pub fn set_tree(&mut self, tree: &Tree<N>) {
        self.tree = tree.clone();
        self.spares.fill_with(|| Agent::new(tree));
    }

    /// Every agent.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent<N, M>)> {
        self.agents.iter().map(|(key, agent)| (AgentId(key), agent))
    }

    /// Every agent, to tick. They are independent of each other, so they can be handed to different threads.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (AgentId, &mut Agent<N, M>)> {
        self.agents.iter_mut().map(|(key, agent)| (AgentId(key), agent))
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.agents.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }
}
