//! A uniform grid of square cells over the field.

use glam::Vec2;

use super::Rect;

/// Adding this to a float leaves the nearest integer in its low bits. That takes one instruction
/// where `as` takes eight, and it happens in every line-of-sight test.
const SHIFT: f32 = (1 << 23) as f32;

/// The maximum total length of all cells' obstacle lists.
const MOST_ENTRIES: usize = 1 << 21;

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

    /// Returns the index of the cell that contains a point. For a point beyond the border, the
    /// result is a wrong cell or is out of range.
    #[inline]
    pub(super) fn cell(&self, point: Vec2) -> usize {
        let shifted = point * self.per_metre + (SHIFT + 1.0);
        let row = shifted.y.to_bits().wrapping_mul(self.columns);
        row.wrapping_add(shifted.x.to_bits()).wrapping_sub(self.bias) as usize
    }

    /// Lists, for each cell, the obstacles within `reach` of it along both axes. If many large
    /// obstacles overlap, the cells are enlarged until the lists are short enough.
    pub(super) fn bin(&mut self, obstacles: &[Rect], reach: f32) -> Vec<Vec<Rect>> {
        let entries = |grid: &Self| {
            let spans = obstacles.iter().map(|rect| grid.span(rect.grown(reach)));
            spans.map(|(rows, width)| rows.len() * width).sum::<usize>()
        };
        while entries(self) > MOST_ENTRIES.max(4 * obstacles.len()) {
            *self = Self::new(self.size, 2.0 / self.per_metre.x, usize::MAX);
        }
        let mut cells = vec![Vec::new(); self.cells()];
        for &obstacle in obstacles {
            let (rows, width) = self.span(obstacle.grown(reach + 0.01));
            for row in rows {
                cells[row..row + width].iter_mut().for_each(|cell| cell.push(obstacle));
            }
        }
        cells
    }

    /// Returns the first cell of each row that a box touches, and the number of cells that it
    /// touches in a row.
    fn span(
        &self,
        Rect { min, max }: Rect,
    ) -> (impl ExactSizeIterator<Item = usize> + use<>, usize) {
        let field = Rect { min: Vec2::ZERO, max: self.size };
        let (min, max) = (field.clamp(min), field.clamp(max));
        let rows = (self.cell(min)..self.cell(max) + 1).step_by(self.columns as usize);
        (rows, self.cell(min.with_x(max.x)) - self.cell(min) + 1)
    }
}
