//! Saves and restores the state of an agent.

use alloc::vec::{self, Vec};
use core::fmt::{self, Debug};
use core::{hash::Hasher, iter::Peekable};

use crate::kind::Kind;
use crate::layout::{Layout, Move, Node, Step};
use crate::state::State;
use crate::{Agent, Tree};

const VERSION: u32 = 1;

/// An agent's state between two ticks, for a saved game. The `serde` feature makes it serializable.
///
/// A snapshot refers to nodes, not to the engine's memory layout, so later versions can read it.
/// Its deadlines are in game time, so save and restore the game's clock along with it.
///
/// ```
/// use bt_runtime::{Agent, Tree, build};
///
/// let tree = Tree::with_identity(build::action("patrol"), "guard, version 1")?;
/// let agent: Agent<&str> = Agent::new(&tree);
/// let restored = Agent::restore(&tree, agent.snapshot())?;
/// assert_eq!(restored.active_nodes(), agent.active_nodes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Snapshot<M = ()> {
    version: u32,
    /// The tree's fingerprint. It is split in two because many JSON readers round 64-bit numbers.
    tree: [u32; 2],
    /// The running nodes, in depth-first order.
    active: Vec<Active<M>>,
    /// What nodes keep while they are not active, by node index: the time at which a cooldown ends or a service is next
    /// due, the runs that a limit has counted, the result of a `once` as in a lane, or a memory sequence's place.
    timers: Vec<(u32, u64)>,
    /// The lower guards whose condition was true when last evaluated.
    spent: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Active<M> {
    node: u32,
    /// A deadline, the passes left, a switch's choice, or a bit for each child already tried. A
    /// parallel or reactive node has a number for each child: 1 if it failed, 2 if it succeeded,
    /// and otherwise 0.
    numbers: Vec<u64>,
    /// One item for an action or a game's decorator, and none for other nodes. This is not an
    /// `Option`, because JSON cannot tell `Some(())` from `None`.
    memory: Vec<M>,
}

/// Why a snapshot cannot be restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The snapshot was taken on a different tree.
    OtherTree,
    /// The snapshot has this format version, which is newer than this crate can read.
    Newer(u32),
    /// The snapshot does not describe a state that an agent can be in.
    Damaged,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherTree => f.write_str("the snapshot was taken on another tree"),
            Self::Newer(version) => write!(
                f,
                "the snapshot has version {version}, and this program reads up to {VERSION}"
            ),
            Self::Damaged => f.write_str("the snapshot is damaged"),
        }
    }
}

impl core::error::Error for SnapshotError {}

fn fingerprint<N: Debug>(tree: &Tree<N>) -> [u32; 2] {
    let hash = tree.0.identity.unwrap_or_else(|| hash_by_debug_text(tree));
    [(hash >> 32) as u32, hash as u32]
}

fn hash_by_debug_text<N: Debug>(tree: &Tree<N>) -> u64 {
    let mut hash = fnv::FnvHasher::default();
    for (index, shape) in (0..).zip(tree.0.layout.shapes()) {
        hash.write(&shape.to_bytes());
        if let Some(call) = tree.0.call(index) {
            hash.write(alloc::format!("{call:?}").as_bytes());
        }
        hash.write(tree.0.layout.access(index).map_or("", |access| access.key().name()).as_bytes());
    }
    hash.finish()
}

impl<N: Debug, M: Default + Clone> Agent<N, M> {
    /// Saves the agent's state.
    ///
    /// The snapshot identifies the tree by its [identity](Tree::with_identity), which every tree
    /// loaded from a file has. Without one, it uses the tree's shape and the `Debug` text of the
    /// game's nodes. That is slower, and the snapshot stops fitting if the text changes.
    pub fn snapshot(&self) -> Snapshot<M> {
        let (layout, state) = (&self.tree.0.layout, &self.state);
        let nodes = || (0..).zip(&layout.nodes);
        let timers = nodes().filter(|(_, node)| node.has_lasting_word());
        let spent = nodes()
            .filter(|(_, node)| node.kind.is_lower_guard() && state.is_spent(node.guards.start));
        Snapshot {
            version: VERSION,
            tree: fingerprint(&self.tree),
            active: self.active_nodes().iter().map(|id| save(layout, state, id.0)).collect(),
            timers: timers.map(|(index, node)| (index, state.read_word(node.word))).collect(),
            spent: spent.map(|(index, _)| index).collect(),
        }
    }

    /// Creates an agent that continues from a snapshot. [`Game::enter`](crate::Game::enter) is not
    /// called again for the actions that were running.
    pub fn restore(tree: &Tree<N>, snapshot: Snapshot<M>) -> Result<Self, SnapshotError> {
        if snapshot.version > VERSION {
            return Err(SnapshotError::Newer(snapshot.version));
        }
        if snapshot.tree != fingerprint(tree) {
            return Err(SnapshotError::OtherTree);
        }
        let mut agent = Self::new(tree);
        load(&tree.0.layout, &mut agent.state, snapshot).ok_or(SnapshotError::Damaged)?;
        Ok(agent)
    }
}

fn save<M: Default + Clone>(layout: &Layout, state: &State<M>, index: u32) -> Active<M> {
    let node = layout.node(index);
    let words = (0..node.words_while_active()).map(|word| state.read_word(node.word + word));
    let result = |lane: u64| match Step(lane as u32).unpack() {
        Move::Done(succeeded) => 1 + u64::from(succeeded),
        _ => 0,
    };
    let numbers = if node.kind.has_lanes() { words.map(result).collect() } else { words.collect() };
    let memory = node.has_memory().then(|| state.read_memory(node.memory).clone());
    Active { node: index, numbers, memory: Vec::from_iter(memory) }
}

fn load<M: Default>(layout: &Layout, state: &mut State<M>, snapshot: Snapshot<M>) -> Option<()> {
    for (index, time) in snapshot.timers {
        let node = layout.nodes.get(index as usize).filter(|node| node.has_lasting_word())?;
        *state.word(node.word) = time;
    }
    for index in snapshot.spent {
        let node = layout.nodes.get(index as usize).filter(|node| node.kind.is_lower_guard())?;
        state.set_spent(node.guards.start, true);
    }
    let mut loader = Loader { layout, state, active: snapshot.active.into_iter().peekable() };
    loader.state.root = loader.lane(0)?;
    if loader.active.next().is_none() { Some(()) } else { None }
}

struct Loader<'a, M> {
    layout: &'a Layout,
    state: &'a mut State<M>,
    active: Peekable<vec::IntoIter<Active<M>>>,
}

impl<M: Default> Loader<'_, M> {
    /// Loads the branch at `index` if it is the next active node, and returns where its lane rests.
    fn lane(&mut self, index: u32) -> Option<Step> {
        let Some(Active { numbers, mut memory, .. }) =
            self.active.next_if(|next| next.node == index)
        else {
            return Some(Step::IDLE);
        };
        let node = self.layout.node(index);
        if numbers.len() != node.words_while_active() as usize
            || memory.len() != usize::from(node.has_memory())
        {
            return None;
        }
        if let Some(memory) = memory.pop() {
            *self.state.memory(node.memory) = memory;
        }
        if node.kind.has_lanes() {
            return self.lanes(index, node, &numbers);
        }
        (node.word..).zip(numbers).for_each(|(slot, number)| *self.state.word(slot) = number);
        let is_child = |next: &u32| {
            self.layout.nodes.get(*next as usize).is_some_and(|next| next.parent == index)
        };
        match (self.active.peek().map(|next| next.node).filter(is_child), node.kind) {
            (Some(child), _) => self.lane(child),
            (None, Kind::Action | Kind::Wait(_) | Kind::RandomWait(..) | Kind::Delay(_))
            | (None, Kind::YieldingRepeat(_) | Kind::MemorySequence { .. })
            | (None, Kind::Repeat(_) | Kind::Retry(_) | Kind::UntilFailure) => {
                Some(Move::Rest(index).into())
            }
            _ => None,
        }
    }

    fn lanes(&mut self, index: u32, node: &Node, results: &[u64]) -> Option<Step> {
        let mut any_runs = false;
        for ((slot, child), &result) in (node.word..).zip(self.layout.children(index)).zip(results)
        {
            let lane = if result == 0 { self.lane(child)? } else { Move::Done(result > 1).into() };
            any_runs |= lane.active().is_some();
            *self.state.word(slot) = lane.0.into();
        }
        let repeats = matches!(node.kind, Kind::FullParallel { repeats: true, .. });
        (any_runs || repeats).then(|| Move::Rest(index).into())
    }
}
