//! Chooses where a human goes next.

use glam::{Vec2, Vec4};

use crate::Arena;
use crate::body::Crowd;
use crate::chance::Chance;
use crate::space::fan::{Lanes, Ring, bits, spread};
use crate::space::{Rect, WALL_TOLERANCE_M};
use crate::tuning::HumanTuning;

/// The weights in a place's score: for being far from zombies, for lying ahead, and for being
/// hidden.
#[derive(Clone, Copy)]
pub(crate) struct Weights {
    pub far: f32,
    pub ahead: f32,
    pub hidden: f32,
}

impl Weights {
    pub(crate) fn scripted(rules: &HumanTuning) -> Self {
        Self { far: rules.far_weight, ahead: rules.heading_weight, hidden: rules.hidden_weight }
    }
}

/// The candidate places on a ring around a human, and the zombies that it can see.
pub(crate) struct Flight<'a> {
    arena: &'a Arena,
    at: Vec2,
    places: Ring,
    area: Rect,
    /// The nearest zombie in sight.
    nearest: Option<Vec2>,
    /// For each place, the squared distance to the closest zombie in sight.
    closest: Lanes,
}

impl<'a> Flight<'a> {
    /// Finds the zombies that are visible from `at`.
    #[inline(always)]
    pub(crate) fn new(
        arena: &'a Arena,
        crowd: &Crowd,
        at: Vec2,
        radius: f32,
        mut bookmark: usize,
    ) -> Self {
        let places = arena.tuning.human.directions.placed(at, radius);
        let (mut nearest, mut least, mut closest) = (None, f32::INFINITY, [Vec4::MAX; 4]);
        crowd.zombies_near(at, arena.tuning.human.sight_range, &mut bookmark, |_, offset| {
            let zombie = at + offset;
            if arena.sight.is_clear(at, zombie) {
                if offset.length_squared() < least {
                    (least, nearest) = (offset.length_squared(), Some(zombie));
                }
                let Ring { x, y } = places.placed(-zombie, 1.0);
                closest = std::array::from_fn(|i| closest[i].min(x[i] * x[i] + y[i] * y[i]));
            }
        });
        Self { arena, at, places, area: Rect::around(at, radius), nearest, closest }
    }

    /// Returns the distance to the nearest visible zombie.
    pub(crate) fn threat(&self) -> Option<f32> {
        self.nearest.map(|zombie| zombie.distance(self.at))
    }

    /// Picks at random among the high-scoring places that can be reached in a straight line.
    pub(crate) fn choose(
        &self,
        heading: Vec2,
        weights: Weights,
        chance: &mut Chance,
    ) -> Option<Vec2> {
        let (tuning, obstacles) = (&self.arena.tuning, self.arena.surroundings.of(self.at));
        let margin = tuning.body_radius - WALL_TOLERANCE_M;
        let open = self.places.inside(self.arena.bounds.grown(-tuning.body_radius))
            & !self.places.blocked(self.at, self.area, obstacles, margin);
        let is_open = spread(open, 1.0);
        let scores = self.scores(heading, weights, &is_open, obstacles);
        let enough = Vec4::splat(tuning.human.good_share * highest(&scores, &is_open));
        let mut good = open & bits(|i| scores[i].cmpge(enough));
        for _ in 0..chance.below(good.count_ones().max(1)) {
            good &= good - 1;
        }
        (good != 0).then(|| self.places.point(good.trailing_zeros() as usize))
    }

    /// Scores each place. Each criterion adds from zero up to its weight.
    fn scores(
        &self,
        heading: Vec2,
        weights: Weights,
        is_open: &Lanes,
        obstacles: &[Rect],
    ) -> Lanes {
        let rules = &self.arena.tuning.human;
        let Ring { x, y } = &rules.directions;
        let ahead =
            |i: usize| (x[i] * heading.x + y[i] * heading.y + 1.0).abs() * (0.5 * weights.ahead);
        let Some(zombie) = self.nearest else { return std::array::from_fn(ahead) };

        let distances = self.closest.map(Vec4::sqrt);
        let per_metre = weights.far / highest(&distances, is_open).max(1e-3);
        let area = Rect { min: self.area.min.min(zombie), max: self.area.max.max(zombie) };
        let hidden = spread(self.places.blocked(zombie, area, obstacles, 0.0), weights.hidden);
        std::array::from_fn(|i| ahead(i) + distances[i] * per_metre + hidden[i])
    }
}

/// The highest value at an open place, or zero.
fn highest(values: &Lanes, is_open: &Lanes) -> f32 {
    values
        .iter()
        .zip(is_open)
        .fold(Vec4::ZERO, |most, (&v, &open)| most.max(v * open))
        .max_element()
}
