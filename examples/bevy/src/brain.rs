//! Glue: an agent as a component, and the parallel system that ticks it.

use bevy_ecs::prelude::*;
use bt_runtime::file::{BindError, LoadError, Named};
use bt_runtime::{Agent, Game, NodeId, Observer, Status, Transition, Tree};

use crate::game::{Body, FRAME_US, Level};

/// The game's own type for its nodes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "data/nodes.kdl describes them")]
pub enum Op {
    WolfWithin(f32),
    IsCarrying,
    Gather,
    Deliver,
    Flee,
}

/// Binds a compiled tree, whether it comes from a file or from a trial.
pub fn load(bytes: &[u8]) -> Result<Tree<Op>, LoadError> {
    Tree::from_bytes(bytes, |node: &Named| match node.name() {
        "wolf_within" => Ok(Op::WolfWithin(node.float("metres")? as f32)),
        "is_carrying" => Ok(Op::IsCarrying),
        "gather" => Ok(Op::Gather),
        "deliver" => Ok(Op::Deliver),
        "flee" => Ok(Op::Flee),
        _ => Err(BindError::Unknown),
    })
}

/// An NPC's place in its tree.
#[derive(Component, Debug)]
pub struct Brain {
    agent: Agent<Op, u32>,
    /// What the tree has done in this frame, for a replay or a debugger.
    pub log: Log,
}

/// Nodes that have started or ended.
#[derive(Debug, Default)]
pub struct Log(pub Vec<(NodeId, Transition)>);

impl Observer for Log {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self.0.push((node, transition));
    }
}

impl Brain {
    /// One that will start at the root.
    pub fn new(tree: &Tree<Op>) -> Self {
        Self { agent: Agent::new(tree), log: Log::default() }
    }

    /// Aborts what runs. Call it before the NPC is despawned, or its brain replaced.
    pub fn stop(&mut self, body: &mut Body, level: &Level) {
        self.agent.interrupt(&mut Turn { body, level, log: &mut self.log });
    }
}

/// A tree changes only its own NPC, and reads the rest. So all are ticked at once, and in any order alike.
pub fn think(mut npcs: Query<(&mut Brain, &mut Body)>, level: Res<Level>) {
    npcs.par_iter_mut().for_each(|(mut brain, mut body)| {
        let Brain { agent, log } = &mut *brain;
        log.0.clear();
        agent.tick(&mut Turn { body: &mut body, level: &level, log });
    });
}

/// One NPC's view of the game, for one tick.
struct Turn<'a> {
    body: &'a mut Body,
    level: &'a Level,
    log: &'a mut Log,
}

impl Game for Turn<'_> {
    type Node = Op;
    /// The frames that it has picked.
    type Memory = u32;

    fn now(&self) -> u64 {
        u64::from(self.level.frame) * FRAME_US
    }

    fn random(&mut self) -> u32 {
        self.body.random()
    }

    fn check(&mut self, condition: &Op) -> bool {
        match *condition {
            Op::WolfWithin(metres) => self.body.place.distance(self.level.wolf) < metres,
            _ => self.body.is_carrying,
        }
    }

    fn tick(&mut self, action: &Op, picked: &mut u32) -> Status {
        match action {
            Op::Gather => self.body.gather(self.level, picked),
            Op::Deliver => self.body.deliver(),
            _ => self.body.flee(self.level),
        }
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self.log)
    }
}
