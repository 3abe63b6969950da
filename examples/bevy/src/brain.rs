//! Runs behavior trees in Bevy: a component that holds an agent, and a parallel system that ticks
//! it.

use bevy_ecs::prelude::*;
use bt_runtime::file::{BindError, LoadError, Named};
use bt_runtime::{Agent, Game, NodeId, Observer, Status, Transition, Tree};

use crate::game::{Body, FRAME_US, Level};

/// The foragers' conditions and actions.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "data/nodes.kdl describes them")]
pub enum Op {
    WolfWithin(f32),
    IsCarrying,
    Gather,
    Deliver,
    Flee,
}

/// Loads a compiled tree and converts its nodes to [`Op`]s. The bytes can come from a file or from
/// a trial.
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

/// The component that runs an NPC's behavior tree.
#[derive(Component, Debug)]
pub struct Brain {
    agent: Agent<Op, u32>,
    /// What the tree has done in this frame, for a replay or a debugger.
    pub log: Vec<(NodeId, Transition)>,
}

impl Brain {
    /// Creates a brain that starts at the root of `tree`.
    pub fn new(tree: &Tree<Op>) -> Self {
        Self { agent: Agent::new(tree), log: Vec::new() }
    }

    /// Aborts the running actions. Call this before you despawn the NPC or replace its brain.
    pub fn stop(&mut self, body: &mut Body, level: &Level) {
        self.agent.interrupt(&mut Turn { body, level, log: &mut self.log });
    }
}

/// Ticks every NPC's tree in parallel. A tree changes only its own NPC, so the order does not
/// affect the result.
pub fn think(mut npcs: Query<(&mut Brain, &mut Body)>, level: Res<Level>) {
    npcs.par_iter_mut().for_each(|(mut brain, mut body)| {
        let Brain { agent, log } = &mut *brain;
        log.clear();
        agent.tick(&mut Turn { body: &mut body, level: &level, log });
    });
}

/// The part of the game that one NPC's tree can use during one tick.
struct Turn<'a> {
    body: &'a mut Body,
    level: &'a Level,
    log: &'a mut dyn Observer,
}

impl Game for Turn<'_> {
    type Node = Op;
    /// The number of frames that `gather` has spent picking berries.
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
