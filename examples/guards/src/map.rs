//! The level's walls on a grid of one-metre cells, with line of sight and pathfinding.

use std::sync::OnceLock;

use glam::{IVec2, Vec2, ivec2};
use pathfinding::prelude::dijkstra_all;

/// The maximum width and height. The path cache can grow to one entry for each pair of cells.
pub(crate) const MAX_SIDE: usize = 64;

/// Line of sight is sampled at points this far apart.
const SIGHT_STEP_M: f32 = 0.1;

#[derive(Debug)]
pub(crate) struct Map {
    pub size: IVec2,
    is_floor: Vec<bool>,
    /// A path cache that is filled on demand. For each goal cell, it holds the next cell to go to
    /// from every other.
    ways: Vec<OnceLock<Vec<Option<IVec2>>>>,
}

pub(crate) fn middle(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

fn cell_of(place: Vec2) -> IVec2 {
    // Truncation is much faster than `floor`, and gives the same on the map.
    if place.min_element() >= 0.0 { place } else { place.floor() }.as_ivec2()
}

impl Map {
    /// Parses a map in which `#` is a wall and `.` is floor. An error message is worded to follow
    /// the name of the key.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let rows = Vec::from_iter(text.trim().lines().map(str::trim));
        let width = rows.first().map_or(0, |row| row.len());
        for (y, row) in rows.iter().enumerate() {
            if let Some(sign) = row.chars().find(|sign| !"#.".contains(*sign)) {
                return Err(format!("has `{sign}` in row {y}, where only `#` and `.` are allowed"));
            } else if row.len() != width {
                return Err(format!("has {} cells in row {y}, and {width} in row 0", row.len()));
            }
        }
        let is_floor = Vec::from_iter(rows.concat().chars().map(|sign| sign == '.'));
        if width.max(rows.len()) > MAX_SIDE || !is_floor.contains(&true) {
            return Err(format!("needs some floor, and at most {MAX_SIDE} cells on a side"));
        }
        let ways = vec![OnceLock::new(); is_floor.len()];
        Ok(Self { size: ivec2(width as i32, rows.len() as i32), is_floor, ways })
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    pub(crate) fn is_floor(&self, cell: IVec2) -> bool {
        self.index(cell).is_some_and(|index| self.is_floor[index])
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| ivec2(x, y)))
    }

    pub(crate) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let steps = (from.distance(to) / SIGHT_STEP_M).ceil();
        // The game spends most of its time here, and a debug build runs this faster than a range.
        let mut step = 1.0;
        while step < steps && self.is_floor(cell_of(from.lerp(to, step / steps))) {
            step += 1.0;
        }
        step >= steps
    }

    /// Returns the cell after `from` on a shortest path to `goal`. Returns `None` if there is no
    /// path, or if `from` is the goal.
    pub(crate) fn next_cell(&self, from: IVec2, goal: IVec2) -> Option<IVec2> {
        let ways = self.ways[self.index(goal)?].get_or_init(|| {
            let parents = dijkstra_all(&goal, |&cell| self.neighbours(cell));
            self.cells().map(|cell| parents.get(&cell).map(|(parent, _)| *parent)).collect()
        });
        ways[self.index(from)?]
    }

    /// Lists a cell's neighbors, with their distances in tenths of a metre. Diagonal steps may not
    /// cut a corner.
    fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, u32)> + use<'_> {
        let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| ivec2(x, y)));
        let is_open = move |step: &IVec2| {
            [*step, step.with_x(0), step.with_y(0)].iter().all(|&part| self.is_floor(cell + part))
        };
        let length = |step: IVec2| if step.x * step.y == 0 { 10 } else { 14 };
        steps.filter(is_open).map(move |step| (cell + step, length(step)))
    }

    /// Returns a step of at most `stride` along the path to a goal.
    pub(crate) fn step_toward(&self, from: Vec2, goal: Vec2, stride: f32) -> Vec2 {
        let mut target = goal;
        if !self.is_clear(from, goal) {
            target = self.next_cell(cell_of(from), cell_of(goal)).map_or(goal, middle);
        }
        (target - from).clamp_length_max(stride)
    }

    /// Moves `place` by as much of a short step as the walls allow.
    pub(crate) fn slide(&self, place: &mut Vec2, step: Vec2) {
        for part in [step.with_y(0.0), step.with_x(0.0)] {
            if self.is_floor(cell_of(*place + part)) {
                *place += part;
            }
        }
    }
}
