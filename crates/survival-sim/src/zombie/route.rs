//! A zombie's path to its goal, and when to plan it again.

use glam::Vec2;

use crate::Arena;
use crate::body::Body;
use crate::space::{Mesh, Pathfinder, Place, within_range};

/// A route holds this many corners, and is planned on from the last if the path has more.
const CORNERS: usize = 10;

/// How many it takes at a time from signposts.
const LED_CORNERS: usize = 6;

/// This close to a corner, a zombie heads for the next as soon as it can. Otherwise two that meet
/// at a corner would jostle for it.
pub(super) const CORNER_M: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    goal: Vec2,
    /// The steps from which a goal that has moved is worth a look, and worth a search.
    look_from: u32,
    search_from: u32,
    /// The corners stop short of the goal.
    is_partial: bool,
    /// It no longer follows signposts. Going back to them could lead round in a circle.
    has_searched: bool,
    next: usize,
    len: usize,
    corners: [Vec2; CORNERS],
}

impl Route {
    /// The point to head for.
    #[inline]
    pub(super) fn aim(&self, goal: Vec2) -> Vec2 {
        self.corner(self.next).unwrap_or(goal)
    }

    pub(super) fn leads_to(&self, goal: Vec2) -> bool {
        self.goal == goal
    }

    /// Whether there may be reason to [`review`](Self::review) it.
    #[inline]
    pub(super) fn is_due(&self, body: &Body, goal: Vec2, step: u32) -> bool {
        body.bumped || (step >= self.look_from && !self.leads_to(goal)) || self.is_at_corner(body)
    }

    #[inline]
    fn is_at_corner(&self, body: &Body) -> bool {
        self.corner(self.next).is_some_and(|corner| within_range(corner - body.place.at, CORNER_M))
    }

    /// Brings it up to date, or starts it anew if it is `lost`. Returns whether there is a path.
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
            self.has_searched = (self.has_searched && !lost)
                || !arena.signposts.lead(
                    mesh,
                    body.place,
                    goal.at,
                    &mut self.corners[..LED_CORNERS],
                );
            self.len = if self.has_searched {
                pathfinder.corners(mesh, body.place, goal, &mut self.corners)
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
        true
    }

    #[inline]
    fn corner(&self, index: usize) -> Option<Vec2> {
        self.corners.get(index).copied().filter(|_| index < self.len)
    }

    /// Drops each corner past which the way is already straight.
    fn cut_corners(&mut self, mesh: &Mesh, from: Vec2) {
        while self.next < self.len
            && mesh.is_walkable(from, self.corner(self.next + 1).unwrap_or(self.goal))
        {
            self.next += 1;
        }
    }
}
