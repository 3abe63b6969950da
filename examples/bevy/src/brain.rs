//! Runs behavior trees in Bevy: a component that holds an agent, and a parallel system that ticks
//! it.

use bevy_ecs::prelude::*;
use bt_derive::nodes;
use bt_derive::runtime::{Agent, Game, NodeId, Observer, Status, Transition, Tree};

use crate::game::{Body, FRAME_US, Level};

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

const PRIMITIVES: &str = "
    mapped { selector; guard is_carrying; gather; deliver; flee }
    generated { guard wolf_within abort=both { float metres min=1 max=10 } }";

/// The key `wolf` tells the search to try `flee` under a guard on the wolf.
#[nodes(pub Op, keys(wolf), primitives = PRIMITIVES)]
impl Game for Turn<'_> {
    /// The number of frames that `gather` has spent picking berries.
    type Memory = u32;

    fn now(&self) -> u64 {
        u64::from(self.level.frame) * FRAME_US
    }

    fn random(&mut self) -> u32 {
        self.body.random()
    }

    /// Is the wolf nearer than this?
    #[condition(tests(wolf))]
    fn wolf_within(&self, #[param(0.0..=20.0, positional)] metres: f32) -> bool {
        self.body.place.distance(self.level.wolf) < metres
    }

    /// Has it berries?
    #[condition]
    fn is_carrying(&self) -> bool {
        self.body.is_carrying
    }

    /// Walks to the nearest bush, and picks for a second.
    #[action]
    fn gather(&mut self, picked: &mut u32) -> Status {
        self.body.gather(self.level, picked)
    }

    /// Walks to the camp, and leaves its berries there.
    #[action]
    fn deliver(&mut self) -> Status {
        self.body.deliver()
    }

    /// Runs from the wolf, for as long as it is left to.
    #[action(reads(wolf))]
    fn flee(&mut self) -> Status {
        self.body.flee(self.level)
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self.log)
    }
}
