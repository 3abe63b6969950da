//! Sight and hearing.

use glam::Vec2;

use crate::guard::Guard;
use crate::map::Map;
use crate::scene::FRAMES_A_SECOND;

pub(crate) const SIGHT_RANGE_M: f32 = 8.0;
/// Half the angle of a guard's field of view.
pub(crate) const SIGHT_ANGLE: f32 = 55_f32.to_radians();
const MEMORY_FRAMES: u32 = 3 * FRAMES_A_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Noise {
    Running,
    Shot,
}

impl Noise {
    /// Returns how far the noise can be heard. Walls do not block it.
    pub(crate) fn range_m(self) -> f32 {
        match self {
            Self::Running => 5.0,
            Self::Shot => 12.0,
        }
    }
}

impl Guard {
    /// Updates what the guard sees and hears. If `walls` is `None`, nothing blocks its sight.
    pub(crate) fn sense(&mut self, intruder: Vec2, noise: Option<Noise>, walls: Option<&Map>) {
        let (offset, distance) = (intruder - self.place, intruder.distance(self.place));
        let is_seen = distance <= SIGHT_RANGE_M
            && (distance == 0.0 || self.facing.angle_to(offset).abs() <= SIGHT_ANGLE)
            && walls.is_none_or(|map| map.is_clear(self.place, intruder));
        if is_seen {
            (self.intruder, self.noise) = (Some((intruder, MEMORY_FRAMES)), None);
            return;
        }
        self.intruder =
            self.intruder.and_then(|(place, frames)| Some((place, frames.checked_sub(1)?)));
        if noise.is_some_and(|noise| distance <= noise.range_m()) {
            self.noise = Some(intruder);
        }
    }
}
