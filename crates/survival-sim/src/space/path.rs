//! A* over the rooms of a mesh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::funnel::pull_tight;
use super::mesh::Door;
use super::{Mesh, Place};

/// The weight of the heuristic (weighted A*). It makes a search's cost depend on the length of the
/// path instead of the area around it. Paths are on average two percent longer than the shortest.
const GREED: f32 = 1.5;

const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The search that wrote this entry: odd while the room is open, even once it is closed.
    stamp: u64,
    travelled: f32,
    estimate: f32,
    /// Where the search came into the room, and from which room through which of its doors.
    at: Vec2,
    from: u32,
    door: u32,
}

/// The working memory of a search, sized once for a mesh.
#[derive(Clone, Debug)]
pub(crate) struct Pathfinder {
    visits: Vec<Visit>,
    open: OpenList,
    stamp: u64,
}

impl Pathfinder {
    pub(crate) fn new(mesh: &Mesh) -> Self {
        let visits = vec![Visit::default(); mesh.rooms.len()];
        let room = mesh.doors.len() + 1;
        let open = OpenList {
            heap: BinaryHeap::with_capacity(room),
            unsorted: Vec::with_capacity(room),
            least: u64::MAX,
        };
        Self { visits, open, stamp: 0 }
    }

    /// Writes the first corners of a path between two connected places, and returns their number.
    pub(crate) fn corners(
        &mut self,
        mesh: &Mesh,
        from: Place,
        to: Place,
        out: &mut [Vec2],
    ) -> usize {
        // Search from the goal, so that the parent links point toward it.
        self.search(mesh, to, from, GREED);
        let next_door = |room: u32| {
            let visit = self.visits[room as usize];
            (room != to.room).then(|| {
                let back = mesh.doors_of(visit.from)[visit.door as usize];
                Door { to: visit.from, rising: !back.rising, ..back }
            })
        };
        pull_tight(from, to.at, next_door, out)
    }

    /// Returns, for each room, the index of the door that leads toward `place`, or `NOWHERE` if
    /// none does.
    pub(super) fn doors_toward(&mut self, mesh: &Mesh, place: Place) -> Vec<u32> {
        self.search(mesh, place, Place { room: NOWHERE, ..place }, 0.0);
        let toward = |(room, visit): (u32, &Visit)| {
            let leads_on = visit.stamp == self.stamp && room != place.room;
            let mut doors = mesh.rooms[room as usize].doors.clone();
            let door = doors.find(|&door| mesh.doors[door as usize].to == visit.from);
            door.filter(|_| leads_on).unwrap_or(NOWHERE)
        };
        (0..).zip(&self.visits).map(toward).collect()
    }

    /// Searches until it reaches the goal's room, or has been everywhere.
    fn search(&mut self, mesh: &Mesh, start: Place, goal: Place, greed: f32) {
        let (open, closed) = (self.stamp + 1, self.stamp + 2);
        self.stamp = closed;
        let visits = &mut self.visits[..];
        visits[start.room as usize] = Visit { stamp: open, at: start.at, ..Visit::default() };
        self.open.clear();
        let mut room = start.room;
        while room != goal.room && room != NOWHERE {
            visits[room as usize].stamp = closed;
            let here = visits[room as usize];
            // The distances to the previous point and to the goal are computed in one SIMD
            // operation.
            let ends = Vec4::new(here.at.x, goal.at.x, here.at.y, goal.at.y);
            // The best neighbor is usually expanded next, so it bypasses the heap.
            let mut best = u64::MAX;
            for (door, through) in (0..).zip(mesh.doors_of(room)) {
                let next = &mut visits[through.to as usize];
                if next.stamp == closed {
                    continue;
                }
                let at = crossing(through, here.at, goal.at);
                let legs = Vec4::new(at.x, at.x, at.y, at.y) - ends;
                let legs = (legs * legs + (legs * legs).zwzw()).sqrt();
                let travelled = here.travelled + legs.x;
                let estimate = travelled + greed * legs.y;
                if next.stamp != open || estimate < next.estimate {
                    *next = Visit { stamp: open, travelled, estimate, at, from: room, door };
                    let key = u64::from(estimate.to_bits()) << 32 | u64::from(through.to);
                    if best != u64::MAX {
                        self.open.push(key.max(best));
                    }
                    best = best.min(key);
                }
            }
            room = self.open.take_best(best, |room| visits[room as usize].stamp == open);
        }
    }
}

/// The open rooms. Each key holds an estimate's bits above a room's number, which works because positive floats sort like their
/// bits. Most searches never come back to a room that they have passed by, so keys enter the heap only once one is needed.
#[derive(Clone, Debug)]
struct OpenList {
    heap: BinaryHeap<Reverse<u64>>,
    unsorted: Vec<u64>,
    /// The lowest key of both.
    least: u64,
}

impl OpenList {
    fn clear(&mut self) {
        self.heap.clear();
        self.unsorted.clear();
        self.least = u64::MAX;
    }

    #[inline]
    fn push(&mut self, key: u64) {
        self.unsorted.push(key);
        self.least = self.least.min(key);
    }

    /// Returns the open room with the lowest key, from the list or `best`.
    #[inline]
    fn take_best(&mut self, best: u64, is_open: impl Fn(u32) -> bool) -> u32 {
        if best < self.least {
            return best as u32;
        }
        for key in self.unsorted.drain(..).chain([best]).filter(|&key| key != u64::MAX) {
            self.heap.push(Reverse(key));
        }
        let room = std::iter::from_fn(|| self.heap.pop())
            .map(|key| key.0 as u32)
            .find(|&room| is_open(room));
        self.least = self.heap.peek().map_or(u64::MAX, |key| key.0);
        room.unwrap_or(NOWHERE)
    }
}

/// Returns the point on a door that gives the shortest way between two points.
#[inline]
fn crossing(door: &Door, from: Vec2, to: Vec2) -> Vec2 {
    let (before, after) = ((door.gap.min - from).abs(), (door.gap.min - to).abs());
    // Each axis uses the fraction computed from the other axis. That is wrong for the axis across
    // the door, but the door has no width, so the clamp corrects it.
    let share = before / (before + after + f32::MIN_POSITIVE);
    door.gap.clamp(from + (to - from) * Vec2::new(share.y, share.x))
}
