//! Finding the bodies near a point.

use glam::Vec2;

use super::Rect;
use super::grid::Grid;

const CELLS_FOR_EACH_BODY: usize = 64;

/// A grid whose cells hold linked lists of bodies.
///
/// A link is a body's number plus `base`. Anything lower ends a list, so raising `base` empties
/// every cell without touching one.
#[derive(Clone, Debug)]
pub(crate) struct Buckets {
    grid: Grid,
    reach: Vec2,
    base: u32,
    heads: Vec<u32>,
    /// For each body, the link to the next in its cell.
    next: Vec<u32>,
}

impl Buckets {
    /// `reach` is the distance at which [`neighbours`](Self::neighbours) looks.
    pub(crate) fn new(size: Vec2, bodies: usize, reach: f32) -> Self {
        // A little over twice the reach, so that rounding cannot hide a neighbour.
        let grid = Grid::new(size, 2.0 * reach + 0.01, CELLS_FOR_EACH_BODY * bodies.max(1));
        let (heads, next) = (vec![0; grid.cells()], vec![0; bodies]);
        Self { grid, reach: Vec2::splat(reach), base: 1, heads, next }
    }

    pub(crate) fn clear(&mut self) {
        self.base += self.next.len() as u32;
        if self.base > u32::MAX / 2 {
            self.heads.fill(0);
            self.base = 1;
        }
    }

    /// Adds a body at a point of the field.
    #[inline]
    pub(crate) fn insert(&mut self, body: usize, at: Vec2) {
        let head = &mut self.heads[self.grid.cell(at)];
        self.next[body] = std::mem::replace(head, self.base + body as u32);
    }

    /// Visits at least the bodies within the reach of a point of the field. Four cells hold them all.
    #[inline(always)]
    pub(crate) fn neighbours(&self, at: Vec2, mut visit: impl FnMut(usize)) {
        let first = self.grid.cell(at - self.reach);
        let below = first + self.grid.columns as usize;
        let (lower, upper) = (&self.heads[below..below + 2], &self.heads[first..first + 2]);
        self.follow(upper[0], &mut visit);
        self.follow(upper[1], &mut visit);
        self.follow(lower[0], &mut visit);
        self.follow(lower[1], &mut visit);
    }

    /// Visits at least the bodies within any distance.
    #[inline]
    pub(crate) fn within(&self, at: Vec2, distance: f32, mut visit: impl FnMut(usize)) {
        for row in self.grid.rows(Rect::around(at, distance)) {
            for &head in &self.heads[row] {
                self.follow(head, &mut visit);
            }
        }
    }

    #[inline(always)]
    fn follow(&self, mut link: u32, visit: &mut impl FnMut(usize)) {
        while let Some(body) = link.checked_sub(self.base) {
            link = self.next[body as usize];
            visit(body as usize);
        }
    }
}
