//! A zombie: what it knows, and what a brain can have it do.

mod attribute;
mod brain;
mod movement;
mod node;
mod route;
#[cfg(feature = "evolve")]
mod watched;

use bt_runtime::Status;
use glam::Vec2;

pub(crate) use attribute::Attribute;
pub use brain::{Brain, TreeBrain};
pub use movement::Memory;
pub use node::{Key, ZombieNode, compile};
#[cfg(feature = "evolve")]
pub(crate) use watched::WatchedBrain;

use crate::Arena;
use crate::body::Body;
use crate::chance::Chance;
use crate::space::{Pathfinder, Place};
use crate::tally::Tally;
use crate::tuning::ZombieTuning;

/// All of a zombie but its body and its brain.
#[derive(Clone, Debug)]
pub(crate) struct Mind {
    pub facing: Vec2,
    /// Where it wants to face. It turns that way after each tick.
    looking: Option<Vec2>,
    pub enemy: Option<usize>,
    pub waypoint: Option<Place>,
    pub patrol_point: Option<Place>,
    pub last_known: Option<Place>,
    /// The step in which it last sensed a human.
    pub sensed_at: u32,
    pub next_blow: u32,
    /// Where its last search for humans began.
    pub bookmark: usize,
    pub tally: Tally,
    /// Apart, because few steps need it and a large crowd's minds should stay in the cache.
    route: Box<route::Route>,
    cruise: movement::Cruise,
}

impl Mind {
    pub(crate) fn new(arena: &Arena, chance: &mut Chance) -> Self {
        let facing = chance.direction();
        Self {
            facing,
            looking: None,
            enemy: None,
            waypoint: None,
            patrol_point: None,
            last_known: None,
            sensed_at: 0,
            next_blow: 0,
            bookmark: 0,
            tally: Tally::new(arena),
            route: Box::default(),
            cruise: movement::Cruise::default(),
        }
    }

    pub(crate) fn sense(&mut self, human: usize, place: Place, step: u32) {
        (self.enemy, self.last_known, self.sensed_at) = (Some(human), Some(place), step);
        self.cruise.until = 0;
    }

    /// Ends a step by letting go of a target that it has not sensed for too long.
    #[inline]
    pub(crate) fn fade(&mut self, memory_steps: u32, step: u32) {
        if self.enemy.is_some() && step + 1 - self.sensed_at >= memory_steps {
            self.enemy = None;
            self.tally.losses += 1;
        }
    }

    /// Turns as far as it can in a step, and stops unless it is asked again.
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

/// One zombie for the length of its turn. It is the [`Game`](bt_runtime::Game) that its tree acts
/// on, and its methods are what the nodes call, for brains written in plain Rust.
#[derive(Debug)]
pub struct Zombie<'a> {
    pub(crate) scene: Scene<'a>,
    pub(crate) mind: &'a mut Mind,
    pub(crate) body: &'a mut Body,
    pub(crate) chance: &'a mut Chance,
    pub(crate) pathfinder: &'a mut Pathfinder,
}

impl Zombie<'_> {
    /// Whether a key is set.
    #[inline]
    pub fn has(&self, key: Key) -> bool {
        match key {
            Key::Enemy => self.mind.enemy.is_some(),
            _ => self.place(key).is_some(),
        }
    }

    /// Sets `waypoint` to a random one. Fails if the map has none.
    pub fn pick_waypoint(&mut self) -> Status {
        let waypoints = &self.scene.arena.waypoints;
        let pick = self.chance.below(waypoints.len().max(1) as u32);
        self.mind.waypoint = waypoints.get(pick as usize).copied();
        self.mind.cruise.until = 0;
        self.mind.waypoint.is_some().into()
    }

    /// Sets `patrol_point` to a random place near a key. Fails if that key is not set.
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

    /// The way from one key to another, if both are set.
    fn offset(&self, from: Key, to: Key) -> Option<Vec2> {
        Some(self.place(to)?.at - self.place(from)?.at)
    }
}
