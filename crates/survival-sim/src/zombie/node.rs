//! The zombies' nodes. Lengths are in metres and angles in degrees.

use bt_chromosome::Diagnostics;
use bt_derive::{Choice, Kind, Literal, Nodes, Parameter, nodes};
use bt_runtime::{Directive, Game, Status};

use super::{Attribute, Memory, Zombie};
use crate::space::within_angle;
use crate::tuning::cos;

/// A key of a zombie's blackboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Key {
    /// `self`: the zombie itself.
    #[choice(name = "self")]
    Myself,
    /// `enemy`: the nearest human that the zombie has sensed recently.
    Enemy,
    /// `waypoint`: the waypoint that the zombie last picked.
    Waypoint,
    /// `patrol_point`: the patrol point that the zombie last picked.
    PatrolPoint,
    /// `last_known`: the place where the zombie last sensed a human.
    LastKnown,
}

/// An angle, which is kept as its cosine.
#[derive(Clone, Copy, Debug)]
pub struct Cosine(f32);

impl Parameter for Cosine {
    const KIND: Kind = Kind::Float(0.0, 180.0);

    fn from_literal(degrees: Literal<'_>) -> Option<Self> {
        degrees.as_float().map(cos).map(Self)
    }
}

/// The cosine of 0.1 degrees, which is the finest precision of `face`. Rounding errors can be this large even when the
/// zombie faces its target.
const FINEST_PRECISION: f32 = 0.999_998_45;

/// Checks a tree against the game's [library](crate::library), and compiles it.
pub fn compile(tree: &bt_chromosome::Tree) -> Result<bt_runtime::Tree<ZombieNode>, Diagnostics> {
    ZombieNode::compile(tree)
}

/// The rare nodes are kept out of line, so that the tick of a walking zombie stays small.
#[nodes(
    pub ZombieNode,
    derive(Copy),
    keys(self, enemy, waypoint, patrol_point, last_known),
    primitives = include_str!("../../data/primitives.kdl")
)]
impl Game for Zombie<'_> {
    type Memory = Memory;

    #[inline]
    fn now(&self) -> u64 {
        u64::from(self.scene.step) * self.scene.arena.tuning.step_micros
    }

    fn random(&mut self) -> u32 {
        self.chance.bits()
    }

    /// Is a human being sensed?
    #[condition(tests(enemy))]
    #[inline(always)]
    fn has_enemy(&self) -> bool {
        self.mind.enemy.is_some()
    }

    /// Has a waypoint been picked?
    #[condition(tests(waypoint))]
    fn has_waypoint(&self) -> bool {
        self.mind.waypoint.is_some()
    }

    /// Is there a place where a human was last sensed?
    #[condition(tests(last_known))]
    fn has_last_known(&self) -> bool {
        self.mind.last_known.is_some()
    }

    /// Is this a passive zombie? None is.
    #[condition]
    fn is_passive(&self) -> bool {
        false
    }

    /// Can the target be reached on foot?
    #[condition(reads(target))]
    #[inline(never)]
    fn path_exists(&self, #[param(key)] target: Key) -> Option<bool> {
        Some(self.scene.arena.mesh.connected(self.body.place, self.place(target)?))
    }

    /// Is the target in the cone from origin to toward? If those are the same, the cone points where the zombie faces.
    #[condition(reads(target, origin, toward))]
    #[inline(never)]
    fn in_cone(
        &self,
        #[param(key)] target: Key,
        #[param(key, default = Key::Myself)] origin: Key,
        #[param(key, default = Key::Myself)] toward: Key,
        #[param(default = 45.0)] half_angle: Cosine,
    ) -> Option<bool> {
        let axis = if toward == origin { self.mind.facing } else { self.offset(origin, toward)? };
        Some(within_angle(axis, self.offset(origin, target)?, half_angle.0))
    }

    /// Is the enemy nearer than this? Without one, the distance is 15.
    #[condition]
    fn enemy_distance_below(&self, #[param(positional, default = 5.0)] value: f32) -> bool {
        self.attribute(Attribute::EnemyDistance) < value
    }

    /// Is the enemy this far or further? Without one, the distance is 15.
    #[condition]
    fn enemy_distance_at_least(&self, #[param(positional, default = 5.0)] value: f32) -> bool {
        self.attribute(Attribute::EnemyDistance) >= value
    }

    /// Was a human sensed within so many seconds? It counts up to 30.
    #[condition]
    fn since_sensed_below(&self, #[param(positional, default = 5.0)] value: f32) -> bool {
        self.attribute(Attribute::SinceSensed) < value
    }

    /// Has no human been sensed for so many seconds? It counts up to 30.
    #[condition]
    fn since_sensed_at_least(&self, #[param(positional, default = 5.0)] value: f32) -> bool {
        self.attribute(Attribute::SinceSensed) >= value
    }

    /// Fails once the target, seen from origin, has left the cone that it began in.
    #[decorator(reads(target, origin))]
    fn keep_in_cone(
        &self,
        #[param(key)] target: Key,
        #[param(key, default = Key::Myself)] origin: Key,
        #[param(default = 45.0)] half_angle: Cosine,
        memory: &mut Memory,
    ) -> Directive {
        let Some(offset) = self.offset(origin, target) else { return Directive::Fail };
        if memory.deadline == 0 {
            (memory.mark, memory.deadline) = (offset, u32::MAX);
        }
        if within_angle(memory.mark, offset, half_angle.0) {
            Directive::Continue
        } else {
            Directive::Fail
        }
    }

    /// Follows a path round obstacles to the target.
    #[action(reads(target))]
    #[inline(always)]
    fn move_to(
        &mut self,
        #[param(key)] target: Key,
        #[param(0.0..=1000.0, default = 0.05)] radius: f32,
        memory: &mut Memory,
    ) -> Status;

    /// Goes straight for the target, and can get stuck.
    #[action(reads(target))]
    fn move_toward(
        &mut self,
        #[param(key)] target: Key,
        #[param(0.0..=1000.0, default = 0.05)] radius: f32,
        memory: &mut Memory,
    ) -> Status;

    /// Turns to face the target.
    #[action(reads(target))]
    #[inline(never)]
    fn face(
        &mut self,
        #[param(key)] target: Key,
        #[param(default = 10.0)] precision: Cosine,
    ) -> Option<Status> {
        let offset = self.offset(Key::Myself, target)?;
        if within_angle(self.mind.facing, offset, precision.0.min(FINEST_PRECISION)) {
            return Some(Status::Success);
        }
        (self.mind.looking, self.mind.cruise.until) = (offset.try_normalize(), 0);
        Some(Status::Running)
    }

    /// Walks to a random place nearby.
    #[action]
    fn wander(&mut self, memory: &mut Memory) -> Status;

    /// Picks one of the map's waypoints at random.
    #[action(writes(waypoint))]
    fn pick_waypoint(&mut self) -> Status;

    /// Picks a patrol point near the waypoint.
    #[action(name = "pick_patrol_point", reads(waypoint), writes(patrol_point))]
    fn pick_point_near_waypoint(&mut self) -> Status {
        self.pick_patrol_point(Key::Waypoint)
    }

    /// Picks a patrol point near where a human was last sensed.
    #[action(reads(last_known), writes(patrol_point))]
    fn pick_search_point(&mut self) -> Status {
        self.pick_patrol_point(Key::LastKnown)
    }

    /// Forgets where a human was last sensed.
    #[action(clears(last_known))]
    fn forget_last_known(&mut self) {
        (self.mind.last_known, self.mind.cruise.until) = (None, 0);
    }

    /// Swings at the air. Real blows need no node.
    #[action]
    #[inline(never)]
    fn melee_animation(&self, memory: &mut Memory) -> Status {
        if memory.deadline == 0 {
            memory.deadline = self.scene.step + self.scene.arena.tuning.zombie.melee_steps;
        }
        if self.scene.step < memory.deadline { Status::Running } else { Status::Success }
    }

    /// Groans. No one listens.
    #[action]
    fn make_noise(&self) {}
}

impl Zombie<'_> {
    #[inline(never)]
    fn attribute(&self, attribute: Attribute) -> f32 {
        attribute.of(self.mind, self.body, &self.scene)
    }
}
