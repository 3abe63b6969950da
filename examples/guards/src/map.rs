//! Walls on a grid of metres: what can be seen, and how to get there.

use std::sync::OnceLock;

use glam::{IVec2, Vec2, ivec2};
use pathfinding::prelude::dijkstra_all;

/// Each cell may come to hold a way from every other.
pub(crate) const MAX_SIDE: usize = 64;

/// A line is tested at points so far apart.
const SIGHT_STEP_M: f32 = 0.1;

#[derive(Debug)]
pub(crate) struct Map {
    pub size: IVec2,
    is_floor: Vec<bool>,
    /// For each goal, once someone has gone there: from each cell, the next one.
    ways: Vec<OnceLock<Vec<Option<IVec2>>>>,
}

pub(crate) fn middle(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

fn cell_of(place: Vec2) -> IVec2 {
    place.floor().as_ivec2()
}

impl Map {
    /// `#` is a wall and `.` floor. An error finishes a sentence about the map.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let rows = Vec::from_iter(text.trim().lines().map(str::trim));
        let width = rows.first().map_or(0, |row| row.len());
        for (y, row) in rows.iter().enumerate() {
            if let Some(sign) = row.chars().find(|sign| !"#.".contains(*sign)) {
                return Err(format!("has `{sign}` in row {y}, where only `#` and `.` can stand"));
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
        (1..steps as u32).all(|step| self.is_floor(cell_of(from.lerp(to, step as f32 / steps))))
    }

    /// The cell after `from` on a shortest way, unless there is none or it is the goal.
    pub(crate) fn next_cell(&self, from: IVec2, goal: IVec2) -> Option<IVec2> {
        let ways = self.ways[self.index(goal)?].get_or_init(|| {
            let parents = dijkstra_all(&goal, |&cell| self.neighbours(cell));
            self.cells().map(|cell| parents.get(&cell).map(|(parent, _)| *parent)).collect()
        });
        ways[self.index(from)?]
    }

    /// With their distances in tenths. No step cuts a corner.
    fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, u32)> + use<'_> {
        let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| ivec2(x, y)));
        let is_open = move |step: &IVec2| {
            [*step, step.with_x(0), step.with_y(0)].iter().all(|&part| self.is_floor(cell + part))
        };
        steps
            .filter(is_open)
            .map(move |step| (cell + step, if step.x * step.y == 0 { 10 } else { 14 }))
    }

    /// A step of at most `stride` on the way to a goal.
    pub(crate) fn step_toward(&self, from: Vec2, goal: Vec2, stride: f32) -> Vec2 {
        let detour =
            (!self.is_clear(from, goal)).then(|| self.next_cell(cell_of(from), cell_of(goal)));
        (detour.flatten().map_or(goal, middle) - from).clamp_length_max(stride)
    }

    /// Takes as much of a short step as the walls allow.
    pub(crate) fn slide(&self, place: &mut Vec2, step: Vec2) {
        for part in [step.with_y(0.0), step.with_x(0.0)] {
            if self.is_floor(cell_of(*place + part)) {
                *place += part;
            }
        }
    }
}
