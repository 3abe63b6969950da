//! A k-d tree of distinct points, in which every cell has a tight box round its own.
//!
//! Cells are split by count and not by value, so no layout of points can make it deep. The distance to a
//! box is summed in the same order as that to a point, so rounding never makes it the larger, and a search
//! finds exactly what a scan would.

use std::ops::Range;

const LEAF_POINTS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Index {
    dimensions: usize,
    /// Depth first, so a cell's first child follows it.
    cells: Vec<Cell>,
    /// For each cell and dimension, the lowest and the highest coordinate.
    boxes: Vec<[f64; 2]>,
    /// In the order of the leaves.
    coordinates: Vec<f64>,
    /// In that order, the index that each point was given at.
    ids: Vec<usize>,
}

#[derive(Clone, Debug)]
enum Cell {
    Leaf(Range<usize>),
    Split { second: usize },
}

pub(crate) fn squared_distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| (one - other) * (one - other)).sum()
}

impl Index {
    pub(crate) fn new(dimensions: usize, points: &[&[f64]]) -> Self {
        let (cells, boxes, coordinates, ids) = Default::default();
        let mut index = Self { dimensions, cells, boxes, coordinates, ids };
        index.add_cell(points, &mut Vec::from_iter(0..points.len()));
        index
    }

    fn add_cell(&mut self, points: &[&[f64]], ids: &mut [usize]) {
        let extent = |dimension: usize| {
            let values = ids.iter().map(|&id| points[id][dimension]);
            values.fold([f64::MAX, f64::MIN], |[low, high], own| [low.min(own), high.max(own)])
        };
        let (cell, bounds) = (self.cells.len(), Vec::from_iter((0..self.dimensions).map(extent)));
        self.boxes.extend(&bounds);
        self.cells.push(Cell::Leaf(self.ids.len()..self.ids.len() + ids.len()));
        if ids.len() <= LEAF_POINTS {
            self.coordinates.extend(ids.iter().flat_map(|&id| points[id]));
            return self.ids.extend(&*ids);
        }
        let width = |dimension: &usize| bounds[*dimension][1] - bounds[*dimension][0];
        let widest = (0..self.dimensions).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
        let half = ids.len() / 2;
        ids.select_nth_unstable_by(half, |&a, &b| points[a][widest].total_cmp(&points[b][widest]));
        self.add_cell(points, &mut ids[..half]);
        self.cells[cell] = Cell::Split { second: self.cells.len() };
        self.add_cell(points, &mut ids[half..]);
    }

    /// Calls `visit` with the id and the squared distance of each point within a squared distance, `reach`,
    /// roughly from the nearest on. It answers with the reach from then on.
    pub(crate) fn search(
        &self,
        at: &[f64],
        mut reach: f64,
        mut visit: impl FnMut(usize, f64) -> f64,
    ) {
        self.search_cell(0, at, &mut reach, &mut visit);
    }

    fn search_cell(
        &self,
        cell: usize,
        at: &[f64],
        reach: &mut f64,
        visit: &mut impl FnMut(usize, f64) -> f64,
    ) {
        match self.cells[cell] {
            Cell::Leaf(ref points) => {
                let all = self.coordinates[points.start * self.dimensions..]
                    .chunks_exact(self.dimensions);
                for (&id, point) in self.ids[points.clone()].iter().zip(all) {
                    let distance = squared_distance(at, point);
                    if distance <= *reach {
                        *reach = visit(id, distance);
                    }
                }
            }
            Cell::Split { second } => {
                let [one, other] = [cell + 1, second].map(|child| (self.gap(child, at), child));
                for (gap, child) in if one.0 <= other.0 { [one, other] } else { [other, one] } {
                    if gap <= *reach {
                        self.search_cell(child, at, reach, visit);
                    }
                }
            }
        }
    }

    /// The squared distance to a cell's box.
    fn gap(&self, cell: usize, at: &[f64]) -> f64 {
        let gaps = at.iter().zip(&self.boxes[cell * self.dimensions..]);
        gaps.map(|(at, [low, high])| at - at.max(*low).min(*high)).map(|gap| gap * gap).sum()
    }
}
