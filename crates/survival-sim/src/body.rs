//! The bodies of zombies and humans alike, and how they keep out of each other and of walls.

use glam::Vec2;

use crate::Arena;
use crate::space::{Place, Sweep};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub place: Place,
    /// Where it is headed in this step, before others and walls have had their say.
    pub aim: Vec2,
    /// How far others have pushed its aim in this step, all pushes added up.
    pushed: f32,
    /// How far it really went in the last step.
    pub moved: Vec2,
    /// Whether it tries to move in this step. One that does not cannot be pushed.
    pub moving: bool,
    /// Whether a wall was in its way in the last step.
    pub bumped: bool,
    pub alive: bool,
}

impl Body {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            place,
            aim: place.at,
            pushed: 0.0,
            moved: Vec2::ZERO,
            moving: false,
            bumped: false,
            alive: true,
        }
    }

    /// Heads for a point, by at most one stride. Returns the direction, unless it is there.
    #[inline]
    pub(crate) fn step_toward(&mut self, goal: Vec2, stride: f32) -> Option<Vec2> {
        let offset = goal - self.place.at;
        let distance = offset.length();
        (distance > 1e-6).then(|| {
            let direction = offset / distance;
            self.aim =
                self.place.at + direction * if distance < stride { distance } else { stride };
            self.moving = true;
            direction
        })
    }
}

/// All bodies: first the zombies', then the humans'.
#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    pub bodies: Vec<Body>,
    pub zombies: usize,
    sweep: Sweep,
    /// No body is further than this from where the sweep has it.
    drift: f32,
}

impl Crowd {
    pub(crate) fn new(arena: &Arena, bodies: Vec<Body>, zombies: usize) -> Self {
        let sweep = Sweep::new(arena.bounds.size(), bodies.iter().map(|body| body.place.at));
        Self { bodies, zombies, sweep, drift: 0.0 }
    }

    pub(crate) fn humans(&self) -> &[Body] {
        &self.bodies[self.zombies..]
    }

    /// Visits each zombie within a distance of a point, with its offset from that point.
    #[inline]
    pub(crate) fn zombies_near(&self, at: Vec2, distance: f32, mut visit: impl FnMut(usize, Vec2)) {
        let zombies = &self.bodies[..self.zombies];
        self.sweep.near(at, distance + self.drift, |index| {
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
        let bodies = &mut self.bodies[..];
        self.sweep.update(|body| bodies[body].aim);
        self.drift = 0.0;
        self.sweep.pairs(diameter, |one, other| {
            if let Ok([one, other]) = bodies.get_disjoint_mut([one, other])
                && one.aim.distance_squared(other.aim) < diameter * diameter
                && one.alive
                && other.alive
            {
                self.drift = self.drift.max(push_apart(one, other, diameter));
            }
        });
    }

    /// Moves each body toward its aim, as far as walls let it.
    pub(crate) fn advance(&mut self, arena: &Arena) {
        let mut longest_stop = 0.0f32;
        for body in &mut self.bodies {
            let (place, bumped) = arena.mesh.slide(body.place, body.aim);
            if bumped {
                longest_stop = longest_stop.max(place.at.distance(body.aim));
            }
            *body = Body {
                moved: place.at - body.place.at,
                bumped,
                alive: body.alive,
                ..Body::new(place)
            };
        }
        self.drift += longest_stop;
    }
}

/// Returns the most that either has now been pushed in this step.
#[inline(never)]
fn push_apart(one: &mut Body, other: &mut Body, diameter: f32) -> f32 {
    let offset = one.aim - other.aim;
    let away = offset.normalize_or(Vec2::X);
    let push = (diameter - offset.length()) * if one.moving && other.moving { 0.5 } else { 1.0 };
    let mut furthest = 0.0f32;
    for (body, away) in [(one, away), (other, -away)] {
        if body.moving {
            body.aim += away * push;
            body.pushed += push;
            furthest = furthest.max(body.pushed);
        }
    }
    furthest
}
