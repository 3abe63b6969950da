//! The trait that controls a zombie, and its implementation for behavior trees.

use bt_runtime::{Agent, Directive, Game, Status};

use super::node::Op;
use super::{Memory, Zombie, ZombieNode};
use crate::space::within_angle;

/// Controls one zombie. [`TreeBrain`] does this with a behavior tree, and you can also write a
/// brain in plain Rust:
///
/// ```
/// use survival_sim::{Brain, Key, Memory, Zombie};
///
/// struct Chaser(Memory);
///
/// impl Brain for Chaser {
///     fn think(&mut self, zombie: &mut Zombie<'_>) {
///         if zombie.has(Key::Enemy) {
///             zombie.move_to(Key::Enemy, 0.5, &mut self.0);
///         } else {
///             self.0 = Memory::default();
///         }
///     }
/// }
/// ```
pub trait Brain {
    /// Called once in every step. The zombie stands still unless this moves it.
    fn think(&mut self, zombie: &mut Zombie<'_>);
}

/// A brain that runs a [compiled](crate::compile) behavior tree.
pub type TreeBrain = Agent<ZombieNode, Memory>;

impl Brain for TreeBrain {
    #[inline]
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        self.tick(zombie);
    }
}

impl Game for Zombie<'_> {
    type Node = ZombieNode;
    type Memory = Memory;

    #[inline]
    fn now(&self) -> u64 {
        u64::from(self.scene.step) * self.scene.arena.tuning.step_micros
    }

    fn random(&mut self) -> u32 {
        self.chance.bits()
    }

    #[inline]
    fn check(&mut self, condition: &ZombieNode) -> bool {
        match condition.0 {
            Op::HasEnemy => self.mind.enemy.is_some(),
            ref other => self.check_rarer(other).unwrap_or(false),
        }
    }

    #[inline(always)]
    fn tick(&mut self, action: &ZombieNode, memory: &mut Memory) -> Status {
        match action.0 {
            Op::MoveTo(target, radius) => self.move_to(target, radius, memory),
            ref other => self.perform(other, memory),
        }
    }

    fn supervise(&mut self, decorator: &ZombieNode, memory: &mut Memory) -> Directive {
        let Op::KeepInCone { target, origin, cos } = decorator.0 else {
            return Directive::Continue;
        };
        let Some(offset) = self.offset(origin, target) else { return Directive::Fail };
        if memory.deadline == 0 {
            (memory.mark, memory.deadline) = (offset, u32::MAX);
        }
        if within_angle(memory.mark, offset, cos) { Directive::Continue } else { Directive::Fail }
    }
}

impl Zombie<'_> {
    /// Evaluates the less common conditions. Returns `None` if a key that they need is not set.
    #[inline(never)]
    fn check_rarer(&self, condition: &Op) -> Option<bool> {
        Some(match *condition {
            Op::Has(key) => self.has(key),
            Op::Compare { attribute, value, is_below } => {
                (attribute.of(self.mind, self.body, &self.scene) < value) == is_below
            }
            Op::PathExists(target) => {
                self.scene.arena.mesh.connected(self.body.place, self.place(target)?)
            }
            Op::InCone { target, origin, toward, cos } => {
                let axis =
                    if toward == origin { self.mind.facing } else { self.offset(origin, toward)? };
                within_angle(axis, self.offset(origin, target)?, cos)
            }
            _ => false,
        })
    }

    #[inline(never)]
    fn perform(&mut self, action: &Op, memory: &mut Memory) -> Status {
        match *action {
            Op::MoveToward(target, radius) => self.move_toward(target, radius, memory),
            Op::Face(target, cos) => self.face(target, cos),
            Op::Wander => self.wander(memory),
            Op::PickWaypoint => self.pick_waypoint(),
            Op::PickPatrolPoint(near) => self.pick_patrol_point(near),
            Op::ForgetLastKnown => {
                self.mind.last_known = None;
                self.mind.cruise.until = 0;
                Status::Success
            }
            Op::MeleeAnimation => {
                if memory.deadline == 0 {
                    memory.deadline = self.scene.step + self.scene.arena.tuning.zombie.melee_steps;
                }
                if self.scene.step < memory.deadline { Status::Running } else { Status::Success }
            }
            _ => Status::Success,
        }
    }
}
