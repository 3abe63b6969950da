//! Tests the lines from one point to sixteen others against obstacles, with SIMD.

use glam::{Vec2, Vec4};

use super::Rect;
use super::grid::Grid;

/// The number of points in a [`Ring`].
pub(crate) const POINTS: usize = 16;

/// One number for each point of a ring.
pub(crate) type Lanes = [Vec4; POINTS / 4];

/// Sixteen points, stored so that four are worked on at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ring {
    pub x: Lanes,
    pub y: Lanes,
}

/// A grid that lists the obstacles near each part of the field.
#[derive(Debug)]
pub(crate) struct Surroundings {
    grid: Grid,
    cells: Vec<Vec<Rect>>,
}

impl Surroundings {
    pub(crate) fn new(bounds: Rect, obstacles: &[Rect], reach: f32) -> Self {
        let mut grid = Grid::new(bounds.size(), reach / 2.0, 64 * obstacles.len().max(1));
        Self { cells: grid.bin(obstacles, reach), grid }
    }

    /// Returns every obstacle within reach of a point, and possibly some more.
    #[inline]
    pub(crate) fn of(&self, at: Vec2) -> &[Rect] {
        &self.cells[self.grid.cell(at)]
    }
}

impl Ring {
    pub(crate) fn new(point: impl Fn(usize) -> Vec2) -> Self {
        let lanes = |axis: usize| {
            std::array::from_fn(|i| {
                Vec4::from_array(std::array::from_fn(|j| point(4 * i + j)[axis]))
            })
        };
        Self { x: lanes(0), y: lanes(1) }
    }

    #[inline]
    pub(crate) fn placed(&self, centre: Vec2, scale: f32) -> Self {
        Self { x: self.x.map(|x| x * scale + centre.x), y: self.y.map(|y| y * scale + centre.y) }
    }

    pub(crate) fn point(&self, index: usize) -> Vec2 {
        Vec2::new(self.x[index / 4][index % 4], self.y[index / 4][index % 4])
    }

    /// Returns a bit mask of the points that lie in a rectangle.
    #[inline]
    pub(crate) fn inside(&self, rect: Rect) -> u32 {
        let within = |v: Vec4, min, max| v.cmpge(Vec4::splat(min)) & v.cmple(Vec4::splat(max));
        bits(|i| {
            within(self.x[i], rect.min.x, rect.max.x) & within(self.y[i], rect.min.y, rect.max.y)
        })
    }

    /// Returns a bit mask of the points whose line from `from` hits an obstacle grown by `margin`.
    /// All the lines must lie in `area`.
    #[inline]
    pub(crate) fn blocked(&self, from: Vec2, area: Rect, obstacles: &[Rect], margin: f32) -> u32 {
        // The tiny offset avoids 0 / 0 for a line that is parallel to an axis.
        let inverse_x = self.x.map(|x| (x - from.x + 1e-30).recip());
        let inverse_y = self.y.map(|y| (y - from.y + 1e-30).recip());
        let area = area.grown(margin);
        // For each line, the longest share of it that lies in one obstacle.
        let mut inside = [Vec4::ZERO; POINTS / 4];
        for obstacle in obstacles.iter().filter(|obstacle| obstacle.overlaps(area)) {
            let (min, max) = (obstacle.min - from - margin, obstacle.max - from + margin);
            for ((inside, x), y) in inside.iter_mut().zip(inverse_x).zip(inverse_y) {
                let (x, y) = ([x * min.x, x * max.x], [y * min.y, y * max.y]);
                let enters = x[0].min(x[1]).max(y[0].min(y[1])).max(Vec4::ZERO);
                let leaves = x[0].max(x[1]).min(y[0].max(y[1])).min(Vec4::ONE);
                *inside = inside.max(leaves - enters);
            }
        }
        bits(|i| inside[i].cmpgt(Vec4::ZERO))
    }
}

/// Packs four masks of four lanes into a bit for each point.
#[inline]
pub(crate) fn bits(mask: impl Fn(usize) -> glam::BVec4A) -> u32 {
    (0..POINTS / 4).fold(0, |bits, i| bits | mask(i).bitmask() << (4 * i))
}

/// Returns `value` for each point whose bit is set, and zero for the others.
#[inline]
pub(crate) fn spread(bits: u32, value: f32) -> Lanes {
    const LANES: [Vec4; 16] = {
        let (mut table, mut i) = ([Vec4::ZERO; 16], 0);
        while i < 16 {
            let [x, y, z, w] = [i & 1, i >> 1 & 1, i >> 2 & 1, i >> 3];
            table[i] = Vec4::new(x as f32, y as f32, z as f32, w as f32);
            i += 1;
        }
        table
    };
    std::array::from_fn(|i| LANES[bits as usize >> (4 * i) & 15] * value)
}
