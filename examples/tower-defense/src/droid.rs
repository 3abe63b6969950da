//! The enemies, and the guns that shoot them.

use bt_lab::evolve::operators::Random;
use glam::Vec2;

use crate::field::{FRAME_S, WAVE_S, WAVES};

pub(crate) const SPEED: f32 = 2.5;
pub(crate) const REACH: f32 = 2.5;
pub(crate) const DAMAGE_A_SECOND: f32 = 6.0;
const LIFE: f32 = 60.0;

/// A droid jams the station for this long, and then heads for the ship.
const JAM_S: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Ship,
    Tower,
    Station { seconds_left: f32 },
}

#[derive(Clone, Debug)]
pub(crate) struct Droid {
    pub number: usize,
    pub due_s: f32,
    pub place: Vec2,
    pub life: f32,
    pub target: Target,
}

/// Creates every droid of a game, sorted so that the next to appear is last.
pub(crate) fn schedule(random: &mut Random) -> Vec<Droid> {
    const TARGETS: [Target; 3] =
        [Target::Ship, Target::Tower, Target::Station { seconds_left: JAM_S }];
    const CHANCES: [f64; 3] = [0.5, 0.3, 0.2];
    let mut droids = Vec::new();
    for wave in &WAVES {
        let interval = WAVE_S / wave.droids as f32;
        for (turn, &generator) in (0..wave.droids).zip(wave.generators.iter().cycle()) {
            let [delay, x, y] = [interval, 4.0, 4.0].map(|most| most * random.unit() as f32);
            droids.push(Droid {
                number: droids.len() + 1,
                due_s: wave.start_s + turn as f32 * interval + delay,
                place: generator + Vec2::new(x, y) - 2.0,
                life: LIFE,
                target: TARGETS[random.weighted(CHANCES.into_iter()).unwrap_or(0)],
            });
        }
    }
    droids.sort_by(|one, other| other.due_s.total_cmp(&one.due_s));
    droids
}

#[derive(Clone, Debug)]
pub(crate) struct Gun {
    pub range: f32,
    damage: f32,
    reload_s: f32,
    ready_in_s: f32,
    /// Where its last shot hit, for as long as the shot is drawn.
    pub flash: Option<Vec2>,
}

impl Gun {
    const FLASH_S: f32 = 0.15;

    pub(crate) const fn new(range: f32, damage: f32, reload_s: f32) -> Self {
        Self { range, damage, reload_s, ready_in_s: 0.0, flash: None }
    }

    /// Advances the gun by one frame, and shoots at the nearest droid if it can. Returns whether it
    /// fired.
    pub(crate) fn update(&mut self, from: Vec2, droids: &mut [Droid], has_power: bool) -> bool {
        self.ready_in_s -= FRAME_S;
        self.flash.take_if(|_| self.reload_s - self.ready_in_s > Self::FLASH_S);
        if !has_power || self.ready_in_s > 0.0 {
            return false;
        }
        let distance = |droid: &Droid| droid.place.distance(from);
        let in_range =
            droids.iter_mut().filter(|droid| droid.life > 0.0 && distance(droid) <= self.range);
        let Some(droid) = in_range.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return false;
        };
        droid.life -= self.damage;
        (self.ready_in_s, self.flash) = (self.reload_s, Some(droid.place));
        true
    }
}
