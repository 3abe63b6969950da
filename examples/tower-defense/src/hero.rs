//! The player's character. A script plays him unless a person does.

use glam::{Vec2, vec2};

use crate::droid::Gun;
use crate::field::{FRAME_S, HERO_LIFE, SHIP, SIZE, TOWER, WAVES, approach};
use crate::teacher::Style;

const SPEED: f32 = 5.0;

/// The aggressive hero waits at this distance from a generator.
const AMBUSH_M: f32 = 8.0;

#[derive(Clone, Debug)]
pub(crate) struct Hero {
    pub place: Vec2,
    pub life: f32,
    pub gun: Gun,
    pub style: Style,
    /// The direction in which a person steers him (zero to stand still), or `None` while the script
    /// plays him.
    pub steering: Option<Vec2>,
}

impl Hero {
    pub(crate) fn new(style: Style) -> Self {
        let gun = Gun::new(8.0, 10.0, 0.3);
        Self { place: SHIP - vec2(3.0, 3.0), life: HERO_LIFE, gun, style, steering: None }
    }

    pub(crate) fn is_up(&self) -> bool {
        self.life > 0.0
    }

    /// Moves the hero for one frame. `wave` is the index of the current wave, or of the next if
    /// none is in progress.
    pub(crate) fn walk(&mut self, wave: usize) {
        if let Some(way) = self.steering {
            self.place = (self.place + SPEED * FRAME_S * way).clamp(Vec2::ZERO, SIZE);
            return;
        }
        let post = match (self.style, WAVES.get(wave).map(|wave| wave.generators)) {
            (Style::Aggressive, Some([generator])) => generator.move_towards(TOWER, AMBUSH_M),
            _ => TOWER + vec2(0.0, 3.0),
        };
        approach(&mut self.place, post, SPEED, 0.0);
    }
}
