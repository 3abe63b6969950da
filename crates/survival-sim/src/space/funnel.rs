//! The funnel algorithm (string pulling), which finds the shortest path through a sequence of
//! doors.

use glam::Vec2;

use super::Place;
use super::mesh::Door;

/// How far a path stays from a door's ends, so that rounding does not catch it on a corner.
const CLEARANCE_M: f32 = 0.05;

/// One side of the funnel: a door's end, and the room behind that door.
#[derive(Clone, Copy)]
struct Side {
    end: Vec2,
    room: Option<u32>,
}

/// Writes as many corners of the path from `from` to `to` as fit in `out`, and returns their
/// number. `next_door` gives the door that leads on from each room, and `None` for the last room.
pub(super) fn pull_tight(
    from: Place,
    to: Vec2,
    next_door: impl Fn(u32) -> Option<Door>,
    out: &mut [Vec2],
) -> usize {
    let mut apex = Side { end: from.at, room: Some(from.room) };
    for (count, corner) in out.iter_mut().enumerate() {
        apex = next_corner(apex, to, &next_door);
        if apex.room.is_none() {
            return count;
        }
        *corner = apex.end;
    }
    out.len()
}

/// Narrows the funnel door by door until one side would cross the other, and returns that corner.
/// The goal is returned with no room.
fn next_corner(apex: Side, goal: Vec2, next_door: impl Fn(u32) -> Option<Door>) -> Side {
    let turn = |one: Vec2, other: Vec2| (one - apex.end).perp_dot(other - apex.end);
    let (mut left, mut right, mut room) = (apex, apex, apex.room);
    while let Some(here) = room {
        let door = next_door(here);
        let (new_left, new_right) = door.map_or((goal, goal), ends);
        room = door.map(|door| door.to);
        if turn(right.end, new_right) >= 0.0 {
            if turn(left.end, new_right) > 0.0 {
                return left;
            }
            right = Side { end: new_right, room };
        }
        if turn(left.end, new_left) <= 0.0 {
            if turn(right.end, new_left) < 0.0 {
                return right;
            }
            left = Side { end: new_left, room };
        }
    }
    Side { end: goal, room: None }
}

/// Returns the left and the right end of a door, as seen when walking through it.
fn ends(door: Door) -> (Vec2, Vec2) {
    let inset = (door.gap.size() * 0.5).min(Vec2::splat(CLEARANCE_M));
    let (low, high) = (door.gap.min + inset, door.gap.max - inset);
    if (door.axis == 0) == door.rising { (high, low) } else { (low, high) }
}
