//! Cutting a field into square cells.

use glam::Vec2;

use super::Rect;

/// Adding this leaves the nearest whole number in a float's low bits. That takes one instruction
/// where `as` takes eight, for every line of sight.
const SHIFT: f32 = (1 << 23) as f32;

/// Numbers the cells row by row, with a border of one cell round the field.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    size: Vec2,
    per_metre: Vec2,
    pub columns: u32,
    /// What [`SHIFT`] adds to a cell's number.
    bias: u32,
}

impl Grid {
    /// Cells are `side` wide, or wider where that would make more than about `most` of them.
    pub(super) fn new(size: Vec2, side: f32, most: usize) -> Self {
        let most = most as f32;
        let side = side.max((size.element_product() / most).sqrt()).max(size.max_element() / most);
        let columns = (size.x / side) as u32 + 4;
        let bias = SHIFT.to_bits().wrapping_mul(columns + 1);
        Self { size, per_metre: Vec2::splat(side.recip()), columns, bias }
    }

    pub(super) fn cells(&self) -> usize {
        self.columns as usize * ((self.size.y * self.per_metre.y) as usize + 4)
    }

    /// For a point beyond the border this is some other cell, or a number past the last.
    #[inline]
    pub(super) fn cell(&self, point: Vec2) -> usize {
        let shifted = point * self.per_metre + (SHIFT + 1.0);
        let row = shifted.y.to_bits().wrapping_mul(self.columns);
        row.wrapping_add(shifted.x.to_bits()).wrapping_sub(self.bias) as usize
    }

    /// For each cell, the obstacles within `reach` of it along both axes.
    pub(super) fn bin(&self, obstacles: &[Rect], reach: f32) -> Vec<Vec<Rect>> {
        let mut cells = vec![Vec::new(); self.cells()];
        let field = Rect { min: Vec2::ZERO, max: self.size };
        for &obstacle in obstacles {
            let Rect { min, max } = obstacle.grown(reach + 0.01);
            let (min, max) = (field.clamp(min), field.clamp(max));
            let width = self.cell(min.with_x(max.x)) - self.cell(min);
            for row in (self.cell(min)..=self.cell(max)).step_by(self.columns as usize) {
                cells[row..=row + width].iter_mut().for_each(|cell| cell.push(obstacle));
            }
        }
        cells
    }
}
