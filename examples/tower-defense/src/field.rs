//! The level's layout and the timing of its waves. Lengths are in metres.

use glam::{Vec2, vec2};

pub(crate) const FRAMES_A_SECOND: u32 = 20;
pub(crate) const FRAME_S: f32 = 1.0 / FRAMES_A_SECOND as f32;
pub(crate) const GAME_S: u32 = 300;

pub(crate) const SIZE: Vec2 = vec2(60.0, 44.0);
pub(crate) const SHIP: Vec2 = vec2(30.0, 40.0);
pub(crate) const TOWER: Vec2 = vec2(30.0, 21.0);
pub(crate) const STATION: Vec2 = vec2(21.0, 31.0);

pub(crate) const UPPER_LEFT: Vec2 = vec2(3.0, 3.0);
pub(crate) const LOWER_LEFT: Vec2 = vec2(3.0, 41.0);
pub(crate) const UPPER_RIGHT: Vec2 = vec2(57.0, 3.0);
pub(crate) const LOWER_RIGHT: Vec2 = vec2(57.0, 41.0);

pub(crate) const SHIP_LIFE: f32 = 1000.0;
pub(crate) const TOWER_LIFE: f32 = 500.0;
pub(crate) const HERO_LIFE: f32 = 500.0;

pub(crate) struct Wave {
    pub start_s: f32,
    pub droids: u32,
    /// The spawn points, which are used in rotation.
    pub generators: &'static [Vec2],
}

/// A wave's droids spawn over this time. Each has an equal slot, and appears at a random moment in
/// it.
pub(crate) const WAVE_S: f32 = 25.0;

pub(crate) const WAVES: [Wave; 3] = [
    Wave { start_s: 20.0, droids: 24, generators: &[UPPER_LEFT] },
    Wave { start_s: 115.0, droids: 26, generators: &[LOWER_LEFT] },
    Wave { start_s: 210.0, droids: 30, generators: &[UPPER_LEFT, UPPER_RIGHT, LOWER_RIGHT] },
];

/// Moves toward `goal` for one frame, unless it is already within `near`. Returns whether it was.
pub(crate) fn approach(place: &mut Vec2, goal: Vec2, speed: f32, near: f32) -> bool {
    let is_there = place.distance(goal) <= near;
    if !is_there {
        *place = place.move_towards(goal, speed * FRAME_S);
    }
    is_there
}
