//! A zombie's path to its goal, and when to plan it again.

use glam::Vec2;

use crate::Arena;
use crate::body::Body;
use crate::space::{Mesh, Pathfinder, Place, within_range};

/// The number of corners that a route stores. A longer path is planned again from the last of them.
const CORNERS: usize = 10;

/// The number of corners that a route takes from the signposts at a time.
const LED_CORNERS: usize = 6;

/// Within this distance of a corner, a zombie heads for the next one as soon as the way is clear.
/// Otherwise two zombies that meet at a corner would push each other away from it.
pub(super) const CORNER_M: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    goal: Vec2,
    /// The first step at which a goal that has moved is checked for a straight line.
    look_from: u32,
    /// The first step at which a goal that has moved may cause a new path search.
    search_from: u32,
    /// Whether the stored corners stop short of the goal.
    is_partial: bool,
    /// Whether the route has switched from signposts to a search. It must not switch back, because
    /// that could lead in a circle.
    has_searched: bool,
    /// The corner to head for, which is a copy of the one at `next`.
    corner: Option<Vec2>,
    next: usize,
    len: usize,
    /// This is boxed because few steps need it, and smaller minds keep a large crowd in the CPU cache.
    corners: Box<[Vec2; CORNERS]>,
}

impl Route {
    /// The point to head for.
    #[inline]
    pub(super) fn aim(&self, goal: Vec2) -> Vec2 {
        self.corner.unwrap_or(goal)
    }

    pub(super) fn leads_to(&self, goal: Vec2) -> bool {
        self.goal == goal
    }

    /// Returns whether the route may need a [`review`](Self::review).
    #[inline]
    pub(super) fn is_due(&self, body: &Body, goal: Vec2, step: u32) -> bool {
        body.bumped || (step >= self.look_from && !self.leads_to(goal)) || self.is_at_corner(body)
    }

    #[inline]
    fn is_at_corner(&self, body: &Body) -> bool {
        self.corner.is_some_and(|corner| within_range(corner - body.place.at, CORNER_M))
    }

    /// Updates the route, or plans a new one if `lost` is set. Returns whether there is a path.
    #[inline(never)]
    pub(super) fn review(
        &mut self,
        arena: &Arena,
        pathfinder: &mut Pathfinder,
        body: &Body,
        (goal, lost): (Place, bool),
        step: u32,
    ) -> bool {
        let (mesh, rules, at) = (&arena.mesh, &arena.tuning.zombie, body.place.at);
        let in_doubt = lost || body.bumped || !self.leads_to(goal.at);
        let may_search = lost || self.next == self.len || step >= self.search_from;
        (self.goal, self.look_from) = (goal.at, step + rules.look_steps);
        if in_doubt && mesh.is_walkable(at, goal.at) {
            (self.next, self.is_partial) = (self.len, false);
        } else if (in_doubt && may_search) || (self.is_partial && self.next + 1 >= self.len) {
            if !mesh.connected(body.place, goal) {
                return false;
            }
            let first_corners = &mut self.corners[..LED_CORNERS];
            self.has_searched = (self.has_searched && !lost)
                || !arena.signposts.lead(mesh, body.place, goal.at, first_corners);
            self.len = if self.has_searched {
                pathfinder.corners(mesh, body.place, goal, &mut *self.corners)
            } else {
                LED_CORNERS
            };
            self.is_partial = !self.has_searched || self.len == CORNERS;
            (self.next, self.search_from) = (0, step + rules.search_steps);
            self.cut_corners(mesh, at);
        } else if self.is_at_corner(body) {
            self.next += usize::from(within_range(self.aim(goal.at) - at, 1e-3));
            self.cut_corners(mesh, at);
        }
        self.corner = self.corner(self.next);
        true
    }

    #[inline]
    fn corner(&self, index: usize) -> Option<Vec2> {
        self.corners.get(index).copied().filter(|_| index < self.len)
    }

    /// Skips corners for as long as the point after them can be reached in a straight line.
    fn cut_corners(&mut self, mesh: &Mesh, from: Vec2) {
        while self.next < self.len
            && mesh.is_walkable(from, self.corner(self.next + 1).unwrap_or(self.goal))
        {
            self.next += 1;
        }
    }
}
