//! The physical bodies of zombies and humans, and their collisions with each other and with walls.

use glam::Vec2;

use crate::Arena;
use crate::space::{Mesh, Pair, Place, Sweep, Walls};

/// There is room for this many collisions, which is more than a tight crowd has.
const PAIRS_PER_BODY: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub place: Place,
    walls: Walls,
    /// The position that it wants to reach in this step, before collisions are resolved.
    pub aim: Vec2,
    /// The total distance by which other bodies have pushed its aim in this step.
    pushed: f32,
    /// Its actual movement in the last step.
    pub moved: Vec2,
    /// Whether it is trying to move in this step. A body that stands still cannot be pushed.
    pub moving: bool,
    /// Whether a wall blocked it in the last step.
    pub bumped: bool,
    /// Whether a wall or another body changed its course in the last step.
    pub diverted: bool,
    pub alive: bool,
}

impl Body {
    pub(crate) fn new(mesh: &Mesh, place: Place) -> Self {
        Self { place, walls: mesh.walls(place), aim: place.at, alive: true, ..Self::default() }
    }

    /// Moves to an aim outside the current room, or as close as the walls allow. Returns the
    /// distance by which it falls short.
    #[inline(never)]
    fn leave_room(&mut self, mesh: &Mesh) -> f32 {
        (self.place, self.bumped) = mesh.slide(self.place, self.aim);
        self.diverted |= self.bumped;
        self.walls = mesh.walls(self.place);
        std::mem::replace(&mut self.aim, self.place.at).distance(self.place.at)
    }

    /// Aims at most one stride toward `goal`, and points `heading` at it. Returns the distance to
    /// the goal.
    #[inline(always)]
    pub(crate) fn step_toward(&mut self, goal: Vec2, stride: f32, heading: &mut Vec2) -> f32 {
        let offset = goal - self.place.at;
        let distance = offset.length();
        if distance > 1e-6 {
            *heading = offset / distance;
            self.aim = self.place.at + *heading * if distance < stride { distance } else { stride };
            self.moving = true;
        }
        distance
    }
}

/// All bodies of a trial: first the zombies, and then the humans.
#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    pub bodies: Vec<Body>,
    pub zombies: usize,
    sweep: Sweep,
    pairs: Vec<Pair>,
    /// An upper bound on the distance between a body and its position in the sweep.
    drift: f32,
}

impl Crowd {
    pub(crate) fn new(arena: &Arena, bodies: Vec<Body>, zombies: usize) -> Self {
        let sweep = Sweep::new(arena.bounds.size(), bodies.iter().map(|body| body.place.at));
        Self {
            pairs: Vec::with_capacity(PAIRS_PER_BODY * bodies.len()),
            bodies,
            zombies,
            sweep,
            drift: 0.0,
        }
    }

    pub(crate) fn humans(&self) -> &[Body] {
        &self.bodies[self.zombies..]
    }

    /// Visits each zombie within a distance of a point, with its offset from that point.
    #[inline]
    pub(crate) fn zombies_near(
        &self,
        at: Vec2,
        distance: f32,
        bookmark: &mut usize,
        mut visit: impl FnMut(usize, Vec2),
    ) {
        let zombies = &self.bodies[..self.zombies];
        self.sweep.near(at, distance + self.drift, bookmark, |index| {
            if let Some(offset) = zombies.get(index).map(|body| body.place.at - at)
                && offset.length_squared() <= distance * distance
            {
                visit(index, offset);
            }
        });
    }

    /// Pushes apart the aims of bodies that would overlap, in one pass.
    pub(crate) fn separate(&mut self, arena: &Arena) {
        let diameter = 2.0 * arena.tuning.body_radius;
        let mut drift = 0.0;
        self.sweep.update(&self.bodies, |body| body.aim);
        self.sweep.pairs(diameter, &mut self.pairs);
        for pair in &self.pairs {
            push_apart(
                &mut self.bodies,
                pair.bodies.map(|body| body as usize),
                diameter,
                &mut drift,
            );
        }
        self.drift = drift;
    }

    /// Moves each body toward its aim, as far as the walls allow.
    pub(crate) fn advance(&mut self, arena: &Arena) {
        let mut longest_stop = 0.0f32;
        for body in &mut self.bodies {
            let from = body.place.at;
            body.diverted = body.pushed > 0.0;
            (body.pushed, body.moving, body.bumped) = (0.0, false, false);
            if body.walls.enclose(body.aim) {
                body.place.at = body.aim;
            } else {
                longest_stop = longest_stop.max(body.leave_room(&arena.mesh));
            }
            body.moved = body.aim - from;
        }
        self.drift += longest_stop;
    }
}

/// Separates two overlapping bodies, and raises `drift` to the furthest that either has been pushed
/// in this step.
#[inline(always)]
fn push_apart(bodies: &mut [Body], pair: [usize; 2], diameter: f32, drift: &mut f32) {
    let Ok([one, other]) = bodies.get_disjoint_mut(pair) else { return };
    let offset = one.aim - other.aim;
    let distance = offset.length();
    if distance >= diameter || !(one.alive && other.alive) {
        return;
    }
    let away = if distance > 1e-6 { offset / distance } else { Vec2::X };
    let push = (diameter - distance) * if one.moving && other.moving { 0.5 } else { 1.0 };
    for (body, away) in [(one, away), (other, -away)] {
        if body.moving {
            body.aim += away * push;
            body.pushed += push;
            *drift = if body.pushed > *drift { body.pushed } else { *drift };
        }
    }
}
