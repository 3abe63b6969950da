//! Line-of-sight tests against the obstacles.

use glam::{Vec2, Vec4};

use super::Rect;
use super::grid::Grid;

/// Each cell lists the obstacles within this distance. A line up to twice as long needs only the
/// cell at its midpoint.
const REACH_M: f32 = 4.5;
const CELL_M: f32 = 2.0;
const CELLS_FOR_EACH_OBSTACLE: usize = 256;

/// Four obstacles, to be tested at once.
#[derive(Clone, Copy, Debug)]
struct Four {
    min: [Vec4; 2],
    max: [Vec4; 2],
}

#[derive(Debug)]
pub(crate) struct Sight {
    grid: Grid,
    /// For each cell, its range of `fours`.
    cells: Vec<[u32; 2]>,
    fours: Vec<Four>,
}

impl Sight {
    pub(crate) fn new(bounds: Rect, obstacles: &[Rect]) -> Self {
        let most = (CELLS_FOR_EACH_OBSTACLE * obstacles.len()).clamp(1, 1 << 20);
        let mut grid = Grid::new(bounds.size(), CELL_M, most);
        let (mut cells, mut fours) = (Vec::<[u32; 2]>::new(), Vec::new());
        let near = grid.bin(obstacles, REACH_M);
        for (cell, list) in near.iter().enumerate() {
            // Neighbours often have the same list. Sharing it keeps a large map in the cache.
            let earlier =
                [1, grid.columns as usize].into_iter().filter_map(|back| cell.checked_sub(back));
            let twin = earlier.into_iter().find(|&other| near[other] == *list);
            cells.push(twin.map(|twin| cells[twin]).unwrap_or_else(|| {
                let start = fours.len() as u32;
                fours.extend(list.chunks(4).map(Four::new));
                [start, fours.len() as u32]
            }));
        }
        Self { grid, cells, fours }
    }

    /// Whether no obstacle lies between two points of the field.
    #[inline(always)]
    pub(crate) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let along = to - from;
        if along.x.abs() > 2.0 * REACH_M || along.y.abs() > 2.0 * REACH_M {
            return self.is_clear_far(from, along);
        }
        !self.is_blocked_near(from + along * 0.5, Line::new(from, along))
    }

    #[inline(never)]
    fn is_clear_far(&self, from: Vec2, along: Vec2) -> bool {
        let line = Line::new(from, along);
        let stretch = REACH_M / along.abs().max_element();
        // Each iteration covers the fraction `stretch` of the line on either side of `middle`.
        let mut middle = stretch.min(0.5);
        while !self.is_blocked_near(from + along * middle, line) {
            if middle + stretch >= 1.0 {
                return true;
            }
            middle = (middle + 2.0 * stretch).min(1.0);
        }
        false
    }

    #[inline(always)]
    fn is_blocked_near(&self, point: Vec2, line: Line) -> bool {
        let [start, end] = self.cells[self.grid.cell(point)];
        self.fours[start as usize..end as usize].iter().any(|four| four.blocks(line))
    }
}

/// A line's start and the inverse of its extent, for each axis.
#[derive(Clone, Copy)]
struct Line {
    from: [Vec4; 2],
    inverse: [Vec4; 2],
}

impl Line {
    #[inline(always)]
    fn new(from: Vec2, along: Vec2) -> Self {
        // The tiny offset avoids 0 / 0 for a line that is parallel to an axis.
        let inverse = (along + 1e-30).recip();
        Self {
            from: from.to_array().map(Vec4::splat),
            inverse: inverse.to_array().map(Vec4::splat),
        }
    }
}

impl Four {
    /// Packs up to four obstacles, and fills any spare lanes with the first.
    fn new(obstacles: &[Rect]) -> Self {
        let lanes = |pick: fn(&Rect) -> Vec2| {
            let corner = |lane: usize| pick(obstacles.get(lane).unwrap_or(&obstacles[0]));
            [0, 1].map(|axis| Vec4::from_array(std::array::from_fn(|lane| corner(lane)[axis])))
        };
        Self { min: lanes(|rect| rect.min), max: lanes(|rect| rect.max) }
    }

    /// Returns whether any of the four obstacles blocks the line, by the slab method.
    #[inline(always)]
    fn blocks(&self, Line { from, inverse }: Line) -> bool {
        let (mut enters, mut leaves) = (Vec4::ZERO, Vec4::ONE);
        for axis in 0..2 {
            let near = (self.min[axis] - from[axis]) * inverse[axis];
            let far = (self.max[axis] - from[axis]) * inverse[axis];
            (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
        }
        enters.cmplt(leaves).any()
    }
}
