//! Geometry: navigation, line of sight and neighbor queries.

pub(crate) mod fan;
mod funnel;
mod grid;
mod mesh;
mod partition;
mod path;
mod rect;
mod sight;
mod signposts;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use mesh::{Mesh, Place, Walls};
pub(crate) use path::Pathfinder;
pub(crate) use rect::Rect;
pub(crate) use sight::Sight;
pub(crate) use signposts::Signposts;
pub(crate) use sweep::{Pair, Sweep};

use glam::Vec2;

/// How far a line may cut into a grown obstacle. This lets a body that touches an obstacle walk
/// along it.
pub(crate) const WALL_TOLERANCE_M: f32 = 0.002;

/// Returns whether the angle between two vectors is at most the angle with this cosine. It is
/// `true` if either vector is zero.
#[inline]
pub(crate) fn within_angle(one: Vec2, other: Vec2, cos: f32) -> bool {
    one.dot(other) >= cos * (one.length_squared() * other.length_squared()).sqrt()
}

#[inline]
pub(crate) fn within_range(offset: Vec2, range: f32) -> bool {
    offset.length_squared() <= range * range
}
