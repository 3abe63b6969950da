//! A k-d tree of distinct points, in which every cell has a tight bounding box around its points.
//!
//! Three levels of halving are kept as one fork of eight boxes, and the boxes of a fork and the points of a
//! leaf lie side by side for each dimension, so that the compiler can measure them all at once.
//!
//! Cells are split by count and not by value, so no layout of points can make it deep. The distance to a
//! box is summed in the same order as that to a point, so rounding never makes it the larger, and a search
//! finds exactly what a scan would.

use std::array::from_fn;

const LEAF_POINTS: usize = 16;
const FORK_CELLS: usize = 8;
const PLACE_BITS: u64 = FORK_CELLS as u64 - 1;

/// Fills the empty places of a leaf or a fork. A distance to it is NaN, and so is never within reach.
const NOWHERE: f64 = f64::NAN;

#[derive(Clone, Debug)]
pub(crate) struct Index {
    dimensions: usize,
    root: Cell,
    forks: Vec<[Cell; FORK_CELLS]>,
    /// For each fork and dimension, the lowest and the highest coordinate of each cell.
    boxes: Vec<[[f64; FORK_CELLS]; 2]>,
    /// For each leaf, the index that each point was given at.
    leaves: Vec<[usize; LEAF_POINTS]>,
    /// For each leaf and dimension.
    coordinates: Vec<[f64; LEAF_POINTS]>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Cell {
    #[default]
    Empty,
    Leaf(usize),
    Fork(usize),
}

pub(crate) fn squared_distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| (one - other) * (one - other)).sum()
}

impl Index {
    pub(crate) fn new(dimensions: usize, points: &[&[f64]]) -> Self {
        let (root, forks, boxes, leaves, coordinates) = Default::default();
        let mut index = Self { dimensions, root, forks, boxes, leaves, coordinates };
        index.root = index.add_cell(points, &mut Vec::from_iter(0..points.len()));
        index
    }

    fn add_cell(&mut self, points: &[&[f64]], ids: &mut [usize]) -> Cell {
        if ids.is_empty() {
            return Cell::Empty;
        }
        if ids.len() <= LEAF_POINTS {
            let coordinate =
                |place, axis: usize| ids.get(place).map_or(NOWHERE, |&id: &usize| points[id][axis]);
            self.coordinates
                .extend((0..self.dimensions).map(|axis| from_fn(|place| coordinate(place, axis))));
            self.leaves.push(from_fn(|place| ids.get(place).copied().unwrap_or(0)));
            return Cell::Leaf(self.leaves.len() - 1);
        }
        let mut parts = vec![ids];
        for _ in 0..FORK_CELLS.ilog2() {
            parts = parts.into_iter().flat_map(|part| halves(points, part)).collect();
        }
        let cells = from_fn(|part| self.add_cell(points, parts[part]));
        for axis in 0..self.dimensions {
            let extents: [_; FORK_CELLS] = from_fn(|part| extent(points, parts[part], axis));
            self.boxes.push([0, 1].map(|end| extents.map(|extent| extent[end])));
        }
        self.forks.push(cells);
        Cell::Fork(self.forks.len() - 1)
    }

    /// Calls `visit` with the id and the squared distance of each point within a squared distance, `reach`,
    /// roughly from the nearest on. `visit` returns the reach for the rest of the search.
    pub(crate) fn search(
        &self,
        at: &[f64],
        mut reach: f64,
        mut visit: impl FnMut(usize, f64) -> f64,
    ) {
        self.search_cell(self.root, at, &mut reach, &mut visit);
    }

    fn search_cell(
        &self,
        cell: Cell,
        at: &[f64],
        reach: &mut f64,
        visit: &mut impl FnMut(usize, f64) -> f64,
    ) {
        match cell {
            Cell::Empty => {}
            Cell::Leaf(leaf) => {
                let distances = distances(at, &self.coordinates[leaf * self.dimensions..]);
                for place in within(&distances, *reach) {
                    if distances[place] <= *reach {
                        *reach = visit(self.leaves[leaf][place], distances[place]);
                    }
                }
            }
            Cell::Fork(fork) => {
                let gaps = gaps(at, &self.boxes[fork * self.dimensions..]);
                // Positive floats sort as their bits do, and the last bits can carry the place: that
                // only makes a gap smaller. So the nearest is found without a branch.
                let mut keys: [u64; FORK_CELLS] =
                    from_fn(|place| gaps[place].to_bits() & !PLACE_BITS | place as u64);
                let is_near = |key: &u64, reach| f64::from_bits(key & !PLACE_BITS) <= reach;
                while let Some(key) =
                    keys.into_iter().reduce(u64::min).filter(|key| is_near(key, *reach))
                {
                    let place = (key & PLACE_BITS) as usize;
                    keys[place] = u64::MAX;
                    self.search_cell(self.forks[fork][place], at, reach, visit);
                }
            }
        }
    }
}

fn extent(points: &[&[f64]], ids: &[usize], axis: usize) -> [f64; 2] {
    let values = ids.iter().map(|&id| points[id][axis]);
    values.fold([NOWHERE; 2], |[low, high], value| [low.min(value), high.max(value)])
}

/// Splits points across their widest side, so that the leaves come out full. Points that fit into one leaf
/// are not split.
fn halves<'a>(points: &[&[f64]], ids: &'a mut [usize]) -> [&'a mut [usize]; 2] {
    if ids.len() <= LEAF_POINTS {
        return [ids, &mut []];
    }
    let widths =
        (0..points[0].len()).map(|axis| extent(points, ids, axis)).map(|[low, high]| high - low);
    let axis = widths.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(axis, _)| axis);
    let half = ids.len().div_ceil(LEAF_POINTS) / 2 * LEAF_POINTS;
    ids.select_nth_unstable_by(half, |&a, &b| points[a][axis].total_cmp(&points[b][axis]));
    ids.split_at_mut(half).into()
}

/// The squared distance to each point of a leaf.
#[inline]
fn distances(at: &[f64], coordinates: &[[f64; LEAF_POINTS]]) -> [f64; LEAF_POINTS] {
    let mut sums = [0.0; LEAF_POINTS];
    for (at, coordinates) in at.iter().zip(coordinates) {
        for (sum, point) in sums.iter_mut().zip(coordinates) {
            *sum += (at - point) * (at - point);
        }
    }
    sums
}

/// The squared distance to each box of a fork.
#[inline]
fn gaps(at: &[f64], boxes: &[[[f64; FORK_CELLS]; 2]]) -> [f64; FORK_CELLS] {
    let mut sums = [0.0; FORK_CELLS];
    for (&at, [lows, highs]) in at.iter().zip(boxes) {
        for ((sum, &low), &high) in sums.iter_mut().zip(lows).zip(highs) {
            // Unlike `max` and `min`, each of these is one instruction, and keeps a NaN.
            let inside = if at > low { at } else { low };
            let inside = if inside < high { inside } else { high };
            *sum += (at - inside) * (at - inside);
        }
    }
    sums
}

/// The places of the distances within reach, found without a branch for each.
#[inline]
fn within<const N: usize>(
    distances: &[f64; N],
    reach: f64,
) -> impl Iterator<Item = usize> + use<N> {
    let mut bits =
        (0..N).fold(0, |bits, place| bits | u32::from(distances[place] <= reach) << place);
    std::iter::from_fn(move || {
        let place = bits.trailing_zeros() as usize;
        bits &= bits.checked_sub(1)?;
        Some(place)
    })
}
