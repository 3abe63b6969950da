//! The navigation mesh: the space in which a body's centre can be, as rectangular *rooms* joined by
//! *doors* (portals).
//!
//! Obstacles are grown by the body's radius, with square corners. A body is always in a room and
//! leaves it only through a door, so it cannot end up inside an obstacle however fast it moves or
//! is pushed.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::partition::Partition;
use super::{Rect, Sight, WALL_TOLERANCE_M};
use crate::chance::Chance;

/// A point where a body can stand, and its room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub at: Vec2,
    pub room: u32,
}

/// A room's rectangle, stored so that one SIMD comparison tests whether it contains a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walls(Vec4);

impl Walls {
    #[inline]
    pub(crate) fn enclose(self, at: Vec2) -> bool {
        (Vec4::new(at.x, at.y, at.x, at.y) * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmpge(self.0).all()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Room {
    pub rect: Rect,
    pub doors: Range<u32>,
    /// Rooms with the same number are connected.
    region: u32,
}

/// A stretch of a room's side that it shares with another room.
#[derive(Clone, Copy, Debug)]
pub(super) struct Door {
    /// The stretch, as a rectangle without width.
    pub gap: Rect,
    /// The axis along which one passes through, and whether that is toward greater values.
    pub axis: u8,
    pub rising: bool,
    pub to: u32,
}

#[derive(Debug)]
pub(crate) struct Mesh {
    pub(super) rooms: Vec<Room>,
    pub(super) doors: Vec<Door>,
    partition: Partition,
    lanes: Sight,
    /// The cumulative area of the rooms, for sampling a uniform point.
    area_so_far: Vec<f64>,
}

impl Mesh {
    /// Builds the mesh, or returns `None` if the obstacles leave no free space.
    pub(crate) fn new(field: Rect, blocked: &[Rect]) -> Option<Self> {
        if field.size().min_element() <= 0.0 {
            return None;
        }
        let (partition, rects) = Partition::new(field, blocked);
        let (mut rooms, mut doors, mut area_so_far) = (Vec::new(), Vec::new(), Vec::new());
        for &rect in &rects {
            let first = doors.len() as u32;
            partition.touching(rect, &mut |to| doors.extend(door(rect, rects[to as usize], to)));
            rooms.push(Room { rect, doors: first..doors.len() as u32, region: u32::MAX });
            area_so_far.push(area_so_far.last().unwrap_or(&0.0) + f64::from(rect.area()));
        }
        let solid: Vec<Rect> = blocked.iter().map(|rect| rect.grown(-WALL_TOLERANCE_M)).collect();
        let lanes = Sight::new(Rect { min: Vec2::ZERO, ..field }, &solid);
        let mut mesh = Self { rooms, doors, partition, lanes, area_so_far };
        mesh.find_regions();
        if rects.is_empty() { None } else { Some(mesh) }
    }

    fn find_regions(&mut self) {
        for seed in 0..self.rooms.len() as u32 {
            let mut ahead = vec![seed];
            while let Some(room) = ahead.pop() {
                if self.rooms[room as usize].region == u32::MAX {
                    self.rooms[room as usize].region = seed;
                    ahead.extend(self.doors_of(room).iter().map(|door| door.to));
                }
            }
        }
    }

    #[inline]
    pub(super) fn doors_of(&self, room: u32) -> &[Door] {
        let Range { start, end } = self.rooms[room as usize].doors;
        &self.doors[start as usize..end as usize]
    }

    /// The place at a point, if a body can stand there.
    pub(crate) fn locate(&self, at: Vec2) -> Option<Place> {
        let mut place = None;
        self.partition.touching(Rect::around(at, 0.0), &mut |room| {
            if self.rooms[room as usize].rect.contains(at) {
                place = Some(Place { at, room });
            }
        });
        place
    }

    pub(crate) fn connected(&self, one: Place, other: Place) -> bool {
        self.rooms[one.room as usize].region == self.rooms[other.room as usize].region
    }

    /// Draws a place uniformly from all the free space.
    pub(crate) fn random_place(&self, chance: &mut Chance) -> Place {
        let last = self.rooms.len() - 1;
        let area = self.area_so_far[last] * f64::from(chance.unit());
        let room = self.area_so_far[..last].partition_point(|&so_far| so_far <= area);
        let rect = self.rooms[room].rect;
        let at = rect.clamp(rect.min + rect.size() * Vec2::new(chance.unit(), chance.unit()));
        Place { at, room: room as u32 }
    }

    /// Draws a place uniformly from those within `radius` that can be reached from the centre.
    /// Returns the centre if no attempt hits such a place.
    pub(crate) fn random_place_near(
        &self,
        centre: Place,
        radius: f32,
        chance: &mut Chance,
    ) -> Place {
        const ATTEMPTS: usize = 64;
        (0..ATTEMPTS)
            .filter_map(|_| self.locate(centre.at + chance.in_disc() * radius))
            .find(|&place| self.connected(centre, place))
            .unwrap_or(centre)
    }

    /// The walls of a place's room. A move that ends within them needs no [`slide`](Self::slide).
    pub(crate) fn walls(&self, place: Place) -> Walls {
        let Rect { min, max } = self.rooms[place.room as usize].rect;
        Walls(Vec4::new(min.x, min.y, -max.x, -max.y))
    }

    /// Moves toward a point, sliding along any wall. Also returns whether it hit one.
    pub(crate) fn slide(&self, mut from: Place, mut to: Vec2) -> (Place, bool) {
        let mut bumped = false;
        // Each wall ends the motion along one axis, so there are at most two.
        loop {
            match self.walk(from, to) {
                Ok(place) => return (place, bumped),
                Err((stop, axis)) => match self.graze(stop, axis, to[axis]) {
                    Some(place) => return (place, bumped),
                    None => (from, to[axis], bumped) = (stop, stop.at[axis], true),
                },
            }
        }
    }

    /// Continues along an axis if a corner only just stopped the move. Paths run along the edges of
    /// obstacles, and rounding errors must not catch a body on them.
    fn graze(&self, stop: Place, axis: usize, until: f32) -> Option<Place> {
        let is_at_hand = |door: &&Door| door.gap.grown(2.0 * WALL_TOLERANCE_M).contains(stop.at);
        self.doors_of(stop.room).iter().filter(is_at_hand).find_map(|door| {
            let from = Place { at: door.gap.clamp(stop.at), room: door.to };
            let mut to = from.at;
            to[axis] = until;
            self.walk(from, to).ok()
        })
    }

    /// Whether a body can go in a straight line between two points of the field.
    #[inline(always)]
    pub(crate) fn is_walkable(&self, from: Vec2, to: Vec2) -> bool {
        self.lanes.is_clear(from, to)
    }

    /// Walks in a straight line from room to room. At a wall, it returns the place and the blocked
    /// axis as the error.
    #[inline(always)]
    fn walk(&self, from: Place, to: Vec2) -> Result<Place, (Place, usize)> {
        let along = to - from.at;
        let mut room = from.room;
        loop {
            let rect = self.rooms[room as usize].rect;
            let nearest = rect.clamp(to);
            // The share of the way at which each axis leaves the room, if it does.
            let leaves =
                Vec2::select(nearest.cmpeq(to), Vec2::INFINITY, (nearest - from.at) / along);
            let (axis, at) = if nearest == to {
                return Ok(Place { at: to, room });
            } else if leaves.x <= leaves.y {
                (0, Vec2::new(nearest.x, from.at.y + along.y * leaves.x))
            } else {
                (1, Vec2::new(from.at.x + along.x * leaves.y, nearest.y))
            };
            let at = rect.clamp(at);
            let opens = |door: &&Door| (usize::from(door.axis) == axis) & door.gap.contains(at);
            room = self.doors_of(room).iter().find(opens).ok_or((Place { at, room }, axis))?.to;
        }
    }
}

fn door(from: Rect, other: Rect, to: u32) -> Option<Door> {
    let gap = Rect { min: from.min.max(other.min), max: from.max.min(other.max) };
    let axis = (0..2).find(|&axis| gap.size()[axis] == 0.0 && gap.size()[1 - axis] > 0.0)?;
    Some(Door { gap, axis: axis as u8, rising: gap.min[axis] == from.max[axis], to })
}
