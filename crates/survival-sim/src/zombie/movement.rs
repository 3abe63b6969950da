//! The actions that move or turn a zombie.

use bt_runtime::Status;
use glam::Vec2;

use super::{Key, Zombie};
use crate::space::{Mesh, Place, within_angle, within_range};

/// A route holds this many corners, and is planned on from the last if the path has more.
const CORNERS: usize = 10;

/// This close to a corner, a zombie heads for the next as soon as it can. Otherwise two that meet
/// at a corner would jostle for it.
const CORNER_M: f32 = 0.5;

/// How close `wander` must come to its goal.
const WANDER_RADIUS_M: f32 = 0.5;

/// What an action or a decorator keeps while it runs. Each starts with the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// Where a move last made progress, or the direction that a cone began in.
    pub(super) mark: Vec2,
    /// The step at which a move gives up or an animation ends. Zero until the first tick.
    pub(super) deadline: u32,
    /// Where `wander` is going.
    goal: Place,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// The point to head for: the next corner, or else the goal.
    aim: Vec2,
    goal: Vec2,
    /// The one step in which it can be picked up, plus one. A zombie that skips one may have strayed.
    resumes: u32,
    replan_from: u32,
    next: usize,
    len: usize,
    corners: [Vec2; CORNERS],
}

impl Route {
    fn corner(&self, index: usize) -> Option<Vec2> {
        self.corners[..self.len].get(index).copied()
    }

    /// Drops each corner past which the way is already straight.
    fn cut_corners(&mut self, mesh: &Mesh, from: Vec2, goal: Vec2) {
        while self.next < self.len
            && mesh.is_walkable(from, self.corner(self.next + 1).unwrap_or(goal))
        {
            self.next += 1;
        }
    }
}

impl Zombie<'_> {
    /// One tick of following a path to a key. It succeeds within `radius` plus the body's own. It
    /// fails if the key is not set, if there is no path, and after too long without progress.
    #[inline(always)]
    pub fn move_to(&mut self, target: Key, radius: f32, memory: &mut Memory) -> Status {
        self.place(target).map_or(Status::Failure, |goal| self.follow_path(goal, radius, memory))
    }

    /// Like [`move_to`](Self::move_to), but straight ahead whatever is in the way.
    pub fn move_toward(&mut self, target: Key, radius: f32, memory: &mut Memory) -> Status {
        let Some(goal) = self.place(target) else { return Status::Failure };
        self.verdict(goal, radius, memory).unwrap_or_else(|| self.head_for(goal.at))
    }

    /// One tick of walking to a random place, which is usually near and sometimes far.
    pub fn wander(&mut self, memory: &mut Memory) -> Status {
        if memory.deadline == 0 {
            let x = 1.0 + 9.0 * self.chance.unit();
            let radius = 5.0 + 0.05 * x * x * x;
            memory.goal =
                self.scene.arena.mesh.random_place_near(self.body.place, radius, self.chance);
        }
        self.follow_path(memory.goal, WANDER_RADIUS_M, memory)
    }

    pub(super) fn face(&mut self, target: Key, cos: f32) -> Status {
        match self.offset(Key::Myself, target) {
            None => Status::Failure,
            Some(offset) if within_angle(self.mind.facing, offset, cos) => Status::Success,
            Some(offset) => {
                self.mind.looking = offset.normalize_or(self.mind.facing);
                Status::Running
            }
        }
    }

    /// The result of a move, if it is over.
    #[inline]
    fn verdict(&self, goal: Place, radius: f32, memory: &mut Memory) -> Option<Status> {
        let (rules, at) = (&self.scene.arena.tuning, self.body.place.at);
        if within_range(goal.at - at, radius + rules.body_radius) {
            return Some(Status::Success);
        }
        if memory.deadline == 0 || !within_range(memory.mark - at, rules.zombie.stuck_distance) {
            (memory.mark, memory.deadline) = (at, self.scene.step + rules.zombie.stuck_steps);
        }
        (self.scene.step >= memory.deadline).then_some(Status::Failure)
    }

    #[inline(always)]
    fn follow_path(&mut self, goal: Place, radius: f32, memory: &mut Memory) -> Status {
        let is_new = memory.deadline == 0;
        if let Some(status) = self.verdict(goal, radius, memory) {
            return status;
        }
        let route = &self.mind.route;
        let is_on_course = !is_new
            && route.resumes == self.scene.step + 1
            && route.goal == goal.at
            && !self.body.bumped
            && !within_range(route.aim - self.body.place.at, CORNER_M);
        if !is_on_course && !self.review_route(goal, is_new) {
            return Status::Failure;
        }
        self.mind.route.resumes = self.scene.step + 2;
        self.head_for(self.mind.route.aim)
    }

    /// Brings the route up to date. Returns whether there is a path.
    #[inline(never)]
    fn review_route(&mut self, goal: Place, is_new: bool) -> bool {
        let (mesh, step, place) = (&self.scene.arena.mesh, self.scene.step, self.body.place);
        let route = &mut self.mind.route;
        let goal_moved = route.goal != goal.at;
        let is_lost = route.resumes != step + 1 || (is_new && goal_moved);
        let is_doubtful = is_lost || goal_moved || self.body.bumped;
        if is_doubtful && mesh.is_walkable(place.at, goal.at) {
            route.next = route.len;
        } else if is_lost
            || (is_doubtful && (route.next == route.len || step >= route.replan_from))
            || route.next + 1 == CORNERS
        {
            if !mesh.connected(place, goal) {
                return false;
            }
            (route.next, route.len) =
                (0, self.pathfinder.corners(mesh, place, goal, &mut route.corners));
            route.replan_from = step + self.scene.arena.tuning.zombie.replan_steps;
            route.cut_corners(mesh, place.at, goal.at);
        } else if route.next < route.len && within_range(route.aim - place.at, CORNER_M) {
            route.next += usize::from(within_range(route.aim - place.at, 1e-3));
            route.cut_corners(mesh, place.at, goal.at);
        }
        (route.aim, route.goal) = (route.corner(route.next).unwrap_or(goal.at), goal.at);
        true
    }

    #[inline]
    fn head_for(&mut self, point: Vec2) -> Status {
        let rules = &self.scene.arena.tuning.zombie;
        let stride =
            if self.mind.enemy.is_some() { rules.sprint_stride } else { rules.walk_stride };
        if let Some(direction) = self.body.step_toward(point, stride) {
            self.mind.looking = direction;
        }
        Status::Running
    }
}
