//! The map, with its buildings and chests, and the update of a frame. Lengths are in metres.

use bt_lab::evolve::operators::Random;
use glam::{Vec2, vec2};

use crate::hero::Hero;
use crate::monster::{self, Monster};

pub(crate) const FRAMES_A_SECOND: u32 = 10;
pub(crate) const FRAME_S: f32 = 1.0 / FRAMES_A_SECOND as f32;

pub(crate) const SIZE: Vec2 = vec2(64.0, 44.0);
pub(crate) const GUILD: Vec2 = vec2(28.0, 22.0);
pub(crate) const MARKET: Vec2 = vec2(37.0, 22.0);
pub(crate) const INNS: [Vec2; 2] = [vec2(10.0, 22.0), vec2(54.0, 22.0)];

const CHESTS: usize = 10;
const CHEST_RETURNS_S: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chest {
    pub place: Vec2,
    /// The seconds until the chest appears. It is present while this is zero.
    pub absent_s: f32,
}

impl Chest {
    /// Removes the chest. A new one appears somewhere else after a while.
    pub(crate) fn take(&mut self, random: &mut Random) {
        *self = Self { place: anywhere(random), absent_s: CHEST_RETURNS_S };
    }
}

#[derive(Debug)]
pub(crate) struct Land {
    pub frame: u32,
    pub heroes: Vec<Hero>,
    pub monsters: Vec<Monster>,
    pub chests: [Chest; CHESTS],
    pub random: Random,
}

pub(crate) fn anywhere(random: &mut Random) -> Vec2 {
    2.0 + (SIZE - 4.0) * vec2(random.unit() as f32, random.unit() as f32)
}

/// Returns a place at `distance` from another, in a random direction.
pub(crate) fn around(place: Vec2, distance: f32, random: &mut Random) -> Vec2 {
    let way = Vec2::from_angle(std::f32::consts::TAU * random.unit() as f32);
    (place + distance * way).clamp(Vec2::splat(2.0), SIZE - 2.0)
}

impl Land {
    pub(crate) fn new(heroes: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let chests = std::array::from_fn(|_| Chest { place: anywhere(&mut random), absent_s: 0.0 });
        let heroes = (0..heroes).map(|_| Hero::new(around(GUILD, 5.0, &mut random))).collect();
        Self { frame: 0, heroes, monsters: monster::all(), chests, random }
    }

    /// Finishes a frame after the heroes have acted.
    pub(crate) fn step(&mut self) {
        for monster in &mut self.monsters {
            monster.act(&mut self.heroes, &mut self.random);
        }
        for chest in &mut self.chests {
            chest.absent_s = (chest.absent_s - FRAME_S).max(0.0);
        }
        self.frame += 1;
    }
}
