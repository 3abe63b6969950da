//! A guard's body and memory. Its tree reads and changes them.

use bt_derive::Record;
use bt_lab::evolve::operators::Random;
use glam::Vec2;

use crate::map::Map;
use crate::patrol::Path;
use crate::scene::FRAME_S;

const TURN_A_SECOND: f32 = 6.0;

/// Guards in a fight push each other away within this distance.
pub(crate) const PERSONAL_SPACE_M: f32 = 1.2;
const PUSH_SPEED: f32 = 6.0;

const STAGGER_FRAMES: u32 = 12;
const KNOCKBACK_M: f32 = 0.4;
const HITS_FORGOTTEN_A_SECOND: f32 = 0.25;

/// The names of the numbers in a guard's [record](Guard::record).
/// The measures of one guard.
#[derive(Record)]
pub(crate) struct Shift {
    hits: u32,
    patrol_points: usize,
    times_shot: u32,
    flinches: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Guard {
    pub place: Vec2,
    /// The direction that it faces, as a unit vector.
    pub facing: Vec2,
    /// The number of patrol points that it has passed.
    pub passed: usize,
    /// Where it last saw the intruder, and for how many more frames it remembers that.
    pub intruder: Option<(Vec2, u32)>,
    pub noise: Option<Vec2>,
    /// The goal and the speed that its tree has set for this frame.
    pub errand: Option<(Vec2, f32)>,
    /// The frames left of a flinch. Its tree is not ticked until this is zero.
    pub staggered_frames: u32,
    /// The number of blows that it has landed.
    pub hits: u32,
    pub times_shot: u32,
    /// The number of shots that have made it flinch.
    pub flinches: u32,
    recent_hits: f32,
}

impl Guard {
    pub(crate) fn new(path: &Path) -> Self {
        let facing = (path.place(1) - path.place(0)).normalize_or(Vec2::X);
        Self { place: path.place(0), facing, ..Self::default() }
    }

    pub(crate) fn shift(&self) -> Shift {
        let Self { hits, passed, times_shot, flinches, .. } = *self;
        Shift { hits, patrol_points: passed, times_shot, flinches }
    }

    pub(crate) fn turn_toward(&mut self, way: Vec2) {
        if let Some(way) = way.try_normalize() {
            self.facing = self.facing.rotate_towards(way, TURN_A_SECOND * FRAME_S).normalize();
        }
    }

    /// Returns one frame's push away from another guard. `lean` is the direction to use if both
    /// stand on the same spot.
    pub(crate) fn separation(&self, other: &Self, lean: Vec2) -> Vec2 {
        let apart = self.place - other.place;
        let overlap = (1.0 - apart.length() / PERSONAL_SPACE_M).max(0.0);
        let are_fighting = self.intruder.is_some() && other.intruder.is_some();
        if are_fighting {
            apart.normalize_or(lean) * overlap * PUSH_SPEED * FRAME_S
        } else {
            Vec2::ZERO
        }
    }

    /// Moves the guard and updates its timers for one frame.
    pub(crate) fn advance(&mut self, map: &Map, push: Vec2) {
        let errand = self.errand.take();
        let step = errand
            .map_or(Vec2::ZERO, |(goal, speed)| map.step_toward(self.place, goal, speed * FRAME_S));
        self.turn_toward(step);
        map.slide(&mut self.place, step + push.clamp_length_max(PUSH_SPEED * FRAME_S));
        self.staggered_frames = self.staggered_frames.saturating_sub(1);
        self.recent_hits = (self.recent_hits - HITS_FORGOTTEN_A_SECOND * FRAME_S).max(0.0);
    }

    /// Handles being shot, and returns whether the guard flinches. Each recent hit makes that less
    /// likely, and after `flinches` recent hits it never flinches. That keeps it from being
    /// stun-locked.
    pub(crate) fn take_hit(
        &mut self,
        from: Vec2,
        flinches: f32,
        map: &Map,
        random: &mut Random,
    ) -> bool {
        let does_flinch = random.chance((1.0 - self.recent_hits / flinches).into());
        self.recent_hits = (self.recent_hits + 1.0).min(flinches + 1.0);
        self.times_shot += 1;
        if does_flinch {
            self.flinches += 1;
            let knockback = (self.place - from).normalize_or_zero() * KNOCKBACK_M;
            map.slide(&mut self.place, knockback);
            self.staggered_frames = STAGGER_FRAMES;
        }
        does_flinch
    }
}
