//! A* over the rooms of a mesh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::funnel::pull_tight;
use super::mesh::Door;
use super::{Mesh, Place};

/// Overrating the distance left makes a search's cost follow the length of the path instead of the
/// area round it, for paths that are on average a fraction of a percent longer.
const GREED: f32 = 1.2;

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
    /// An estimate's bits above a room's number. The bits of positive floats sort as they do.
    open: BinaryHeap<Reverse<u64>>,
    stamp: u64,
}

impl Pathfinder {
    pub(crate) fn new(mesh: &Mesh) -> Self {
        let visits = vec![Visit::default(); mesh.rooms.len()];
        Self { visits, open: BinaryHeap::with_capacity(mesh.doors.len() + 1), stamp: 0 }
    }

    /// Writes the first corners of a path between two connected places, and returns their number.
    pub(crate) fn corners(
        &mut self,
        mesh: &Mesh,
        from: Place,
        to: Place,
        out: &mut [Vec2],
    ) -> usize {
        // Backwards, so that the links that it leaves lead forwards.
        self.search(mesh, to, from);
        let next_door = |room: u32| {
            let visit = self.visits[room as usize];
            (room != to.room).then(|| {
                let back = mesh.doors_of(visit.from)[visit.door as usize];
                Door { to: visit.from, rising: !back.rising, ..back }
            })
        };
        pull_tight(from, to.at, next_door, out)
    }

    fn search(&mut self, mesh: &Mesh, start: Place, goal: Place) {
        let (open, closed) = (self.stamp + 1, self.stamp + 2);
        self.stamp = closed;
        self.visits[start.room as usize] = Visit { stamp: open, at: start.at, ..Visit::default() };
        self.open.clear();
        self.open.push(Reverse(start.room.into()));
        while let Some(Reverse(key)) = self.open.pop() {
            let room = key as u32;
            let here = self.visits[room as usize];
            if room == goal.room {
                return;
            }
            if here.stamp == closed {
                continue;
            }
            self.visits[room as usize].stamp = closed;
            for (door, through) in (0..).zip(mesh.doors_of(room)) {
                let next = &mut self.visits[through.to as usize];
                if next.stamp == closed {
                    continue;
                }
                let at = crossing(through, here.at, goal.at);
                let travelled = here.travelled + here.at.distance(at);
                let estimate = travelled + GREED * at.distance(goal.at);
                if next.stamp != open || estimate < next.estimate {
                    *next = Visit { stamp: open, travelled, estimate, at, from: room, door };
                    let key = u64::from(estimate.to_bits()) << 32 | u64::from(through.to);
                    self.open.push(Reverse(key));
                }
            }
        }
    }
}

/// The point of a door that makes the way between two points shortest.
#[inline]
fn crossing(door: &Door, from: Vec2, to: Vec2) -> Vec2 {
    let before = (door.gap.min - from).abs()[door.axis];
    let after = (door.gap.min - to).abs()[door.axis];
    door.gap.clamp(from.lerp(to, before / (before + after + f32::MIN_POSITIVE)))
}
