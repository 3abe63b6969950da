//! A zombie's state, and the operations that a brain can perform on it.

mod attribute;
mod brain;
mod movement;
mod node;
mod route;

use bt_runtime::Status;
use glam::Vec2;

pub(crate) use attribute::Attribute;
pub use brain::{Brain, TreeBrain};
pub use movement::Memory;
pub use node::{Key, ZombieNode, compile};

use crate::Arena;
use crate::body::Body;
use crate::chance::Chance;
use crate::space::{Pathfinder, Place};
use crate::tally::Tally;
use crate::tuning::ZombieTuning;

/// A zombie's state other than its body and its brain: its blackboard, route and counters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mind {
    pub facing: Vec2,
    /// The direction that it wants to face. It turns that way after each tick.
    looking: Option<Vec2>,
    pub enemy: Option<usize>,
    pub waypoint: Option<Place>,
    pub patrol_point: Option<Place>,
    pub last_known: Option<Place>,
    /// The step in which it last sensed a human.
    pub sensed_at: u32,
    pub next_blow: u32,
    /// The index in the sweep at which its last search for humans began.
    pub bookmark: usize,
    pub tally: Tally,
    route: route::Route,
    cruise: movement::Cruise,
}

impl Mind {
    pub(crate) fn new(arena: &Arena, chance: &mut Chance) -> Self {
        Self { facing: chance.direction(), tally: Tally::new(arena), ..Self::default() }
    }

    pub(crate) fn sense(&mut self, human: usize, place: Place, step: u32) {
        (self.enemy, self.last_known, self.sensed_at) = (Some(human), Some(place), step);
        self.cruise.until = 0;
    }

    /// Drops the target if it has not been sensed for too long. This runs at the end of each step with a target.
    #[inline]
    pub(crate) fn fade(&mut self, memory_steps: u32, step: u32) {
        if step + 1 - self.sensed_at >= memory_steps {
            self.enemy = None;
            self.tally.losses += 1;
        }
    }

    /// Turns toward `looking` by at most one step's angle, and then clears it.
    #[inline]
    pub(crate) fn turn(&mut self, rules: &ZombieTuning) {
        let Some(wanted) = self.looking else { return };
        self.looking = None;
        let most = rules.turn;
        if self.facing.dot(wanted) >= most.x {
            self.facing = wanted;
        } else {
            let side = self.facing.perp_dot(wanted);
            self.facing = Vec2::new(most.x, most.y.copysign(side)).rotate(self.facing);
            self.cruise.until = 0;
        }
    }
}

/// What all zombies share in one step.
#[derive(Debug)]
pub(crate) struct Scene<'a> {
    pub arena: &'a Arena,
    pub humans: &'a [Body],
    pub step: u32,
}

/// The interface through which a [`Brain`] controls one zombie during one step. It implements
/// [`Game`](bt_runtime::Game) for trees. Its methods are the ones behind the nodes, so a brain in
/// plain Rust can do the same things.
#[derive(Debug)]
pub struct Zombie<'a> {
    pub(crate) scene: Scene<'a>,
    pub(crate) mind: &'a mut Mind,
    pub(crate) body: &'a mut Body,
    pub(crate) chance: &'a mut Chance,
    pub(crate) pathfinder: &'a mut Pathfinder,
}

impl Zombie<'_> {
    /// Returns whether a blackboard key is set.
    #[inline]
    pub fn has(&self, key: Key) -> bool {
        match key {
            Key::Enemy => self.mind.enemy.is_some(),
            _ => self.place(key).is_some(),
        }
    }

    /// Sets the key `waypoint` to a random waypoint of the map. Fails if the map has none.
    #[inline(never)]
    pub fn pick_waypoint(&mut self) -> Status {
        let waypoints = &self.scene.arena.waypoints;
        let pick = self.chance.below(waypoints.len().max(1) as u32);
        self.mind.waypoint = waypoints.get(pick as usize).copied();
        self.mind.cruise.until = 0;
        self.mind.waypoint.is_some().into()
    }

    /// Sets the key `patrol_point` to a random place near the key `near`. Fails if `near` is not
    /// set.
    #[inline(never)]
    pub fn pick_patrol_point(&mut self, near: Key) -> Status {
        let Some(centre) = self.place(near) else { return Status::Failure };
        let arena = self.scene.arena;
        let place =
            arena.mesh.random_place_near(centre, arena.tuning.zombie.patrol_radius, self.chance);
        self.mind.patrol_point = Some(place);
        self.mind.cruise.until = 0;
        Status::Success
    }

    #[inline(always)]
    fn place(&self, key: Key) -> Option<Place> {
        match key {
            Key::Myself => Some(self.body.place),
            Key::Enemy => self.mind.enemy.map(|human| self.scene.humans[human].place),
            Key::Waypoint => self.mind.waypoint,
            Key::PatrolPoint => self.mind.patrol_point,
            Key::LastKnown => self.mind.last_known,
        }
    }

    /// Returns the vector from one key's position to another's, if both are set.
    fn offset(&self, from: Key, to: Key) -> Option<Vec2> {
        Some(self.place(to)?.at - self.place(from)?.at)
    }
}
