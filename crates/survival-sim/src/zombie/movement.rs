//! The actions that move a zombie.

use bt_runtime::Status;
use glam::Vec2;

use super::route::CORNER_M;
use super::{Key, Zombie};
use crate::space::{Place, within_range};

/// How close `wander` must come to its goal.
const WANDER_RADIUS_M: f32 = 0.5;

/// The state that a zombie's action or decorator keeps while it runs. Start each action with
/// `Memory::default()`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// The position at which a move last made progress, or the initial direction of `keep_in_cone`.
    pub(super) mark: Vec2,
    /// The step at which a move gives up or an animation ends. It is zero before the first tick.
    pub(super) deadline: u32,
    /// Where `wander` is going.
    goal: Place,
}

/// A fast path for walking in a straight line. The zombie repeats its last stride without checking
/// its route, until something disturbs it or it nears the next corner.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cruise {
    stride: Vec2,
    /// The first step at which the route must be checked again. A change to the blackboard or an
    /// unfinished turn resets it to zero.
    pub until: u32,
    /// The last step in which the zombie followed its route, plus one.
    followed: u32,
}

impl Zombie<'_> {
    /// Follows a path toward a key for one tick. Succeeds within `radius` plus the zombie's own
    /// radius. Fails if the key is not set, if there is no path, or if the zombie has been stuck
    /// for too long.
    #[inline(always)]
    pub fn move_to(&mut self, target: Key, radius: f32, memory: &mut Memory) -> Status {
        if self.cruise(memory) { Status::Running } else { self.seek(target, radius, memory) }
    }

    /// Like [`move_to`](Self::move_to), but walks in a straight line instead of finding a path.
    #[inline(never)]
    pub fn move_toward(&mut self, target: Key, radius: f32, memory: &mut Memory) -> Status {
        let Some(goal) = self.place(target) else { return Status::Failure };
        if let Err(status) = self.distance_left(goal, radius, memory) {
            return status;
        }
        self.head_for(goal.at);
        Status::Running
    }

    /// Walks toward a random place for one tick. The place is usually near and sometimes far.
    #[inline(never)]
    pub fn wander(&mut self, memory: &mut Memory) -> Status {
        if self.cruise(memory) {
            return Status::Running;
        }
        if memory.deadline == 0 {
            let x = 1.0 + 9.0 * self.chance.unit();
            let radius = 5.0 + 0.05 * x * x * x;
            memory.goal =
                self.scene.arena.mesh.random_place_near(self.body.place, radius, self.chance);
        }
        self.follow_path(memory.goal, WANDER_RADIUS_M, memory)
    }

    /// Repeats the last stride and returns `true`, if the fast path still applies.
    #[inline(always)]
    fn cruise(&mut self, memory: &Memory) -> bool {
        let (cruise, step) = (&mut self.mind.cruise, self.scene.step);
        let applies = step < cruise.until && memory.deadline != 0 && !self.body.diverted;
        if applies {
            cruise.followed = step + 1;
            (self.body.aim, self.body.moving) = (self.body.place.at + cruise.stride, true);
        }
        applies
    }

    #[inline(never)]
    fn seek(&mut self, target: Key, radius: f32, memory: &mut Memory) -> Status {
        let Some(goal) = self.place(target) else { return Status::Failure };
        self.follow_path(goal, radius, memory)
    }

    #[inline(always)]
    fn follow_path(&mut self, goal: Place, radius: f32, memory: &mut Memory) -> Status {
        let (arena, step, is_new) = (self.scene.arena, self.scene.step, memory.deadline == 0);
        let to_goal = match self.distance_left(goal, radius, memory) {
            Ok(distance) => distance,
            Err(status) => return status,
        };
        let (route, followed) = (&mut self.mind.route, self.mind.cruise.followed);
        // A tree that keeps starting the same move keeps its route.
        let lost = is_new && !(step > 0 && followed == step && route.leads_to(goal.at));
        if (lost || route.is_due(self.body, goal.at, step))
            && !route.review(arena, self.pathfinder, self.body, (goal, lost), step)
        {
            return Status::Failure;
        }
        let aim = route.aim(goal.at);
        let to_aim = self.head_for(aim);
        let cruise = &mut self.mind.cruise;
        (cruise.followed, cruise.until) = (step + 1, 0);
        if self.mind.enemy.is_none() {
            let rules = &arena.tuning.zombie;
            let strides = to_goal.min(to_aim - CORNER_M) / rules.walk_stride;
            cruise.until = step + (strides as u32).min(rules.cruise_steps);
            cruise.stride = self.body.aim - self.body.place.at;
        }
        Status::Running
    }

    /// Returns the distance that a move still has to cover, or its final status as the error if it
    /// is over.
    #[inline(always)]
    fn distance_left(&self, goal: Place, radius: f32, memory: &mut Memory) -> Result<f32, Status> {
        let (rules, at) = (&self.scene.arena.tuning, self.body.place.at);
        let left = goal.at.distance(at) - radius - rules.body_radius;
        if left <= 0.0 {
            return Err(Status::Success);
        }
        if memory.deadline == 0 || !within_range(memory.mark - at, rules.zombie.stuck_distance) {
            (memory.mark, memory.deadline) = (at, self.scene.step + rules.zombie.stuck_steps);
        }
        if self.scene.step < memory.deadline { Ok(left) } else { Err(Status::Failure) }
    }

    /// Takes one stride toward a point, and returns the distance that it was away.
    #[inline(always)]
    fn head_for(&mut self, point: Vec2) -> f32 {
        let rules = &self.scene.arena.tuning.zombie;
        let stride =
            if self.mind.enemy.is_some() { rules.sprint_stride } else { rules.walk_stride };
        self.body.step_toward(point, stride, self.mind.looking.insert(self.mind.facing))
    }
}
