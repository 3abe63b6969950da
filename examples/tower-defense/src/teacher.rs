//! Scripts that give the robot orders, as the paper asked its designers to.
//!
//! Like a person, a script knows more than the attributes say: whether a wave is on, which one, and what it
//! has just ordered.

use bt_lab::evolve::operators::Random;
use serde::{Deserialize, Serialize};

use crate::battle::{Battle, FULL_ENERGY, SHOT_ENERGY};
use crate::field::{SHIP, TOWER, WAVES};
use crate::situation::Behavior;

/// An order comes 0.3 to 0.9 seconds after its cause.
const REACTION_FRAMES: [i64; 2] = [6, 18];

/// A robot that ran out of energy during a wave returns to the fight with this much.
const ENOUGH_ENERGY: f32 = 40.0;

/// One of the paper's two strategies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// The robot holds the ship and the hero the tower. It recharges between waves
    #[default]
    Defensive,
    /// Both wait at the generator, and split up for the last wave
    Aggressive,
}

pub(crate) struct Teacher {
    style: Style,
    random: Random,
    order: Behavior,
    /// The frame at which it will react to a change that it has noticed.
    acts_at: Option<u32>,
}

impl Teacher {
    pub(crate) fn new(battle: &Battle, seed: u64) -> Self {
        let (style, random) = (battle.hero.style, Random::stream(seed, &[1]));
        let mut teacher = Self { style, random, order: Behavior::ProtectShip, acts_at: None };
        teacher.order = teacher.wish(battle);
        teacher
    }

    /// Returns the order that is in effect in this frame.
    pub(crate) fn order(&mut self, battle: &Battle) -> Behavior {
        let (wish, [least, most]) = (self.wish(battle), REACTION_FRAMES);
        if wish != self.order && self.acts_at.is_none() {
            self.acts_at = Some(battle.frame + self.random.between(least, most) as u32);
        }
        if self.acts_at.take_if(|frame| *frame <= battle.frame).is_some() {
            self.order = wish;
        }
        self.order
    }

    fn wish(&self, battle: &Battle) -> Behavior {
        let wanted_energy = match (battle.is_wave_on(), self.order) {
            (false, _) => FULL_ENERGY,
            (true, Behavior::Recharge) => ENOUGH_ENERGY,
            (true, _) => SHOT_ENERGY,
        };
        // The robot leaves the hero once he can spare it, and then stays until the droids are gone.
        let is_last_wave = battle.waves_begun() == WAVES.len() && battle.is_wave_on();
        let is_spare = is_last_wave || battle.risk(battle.hero.place) == 0;
        let calls =
            |place, behavior| battle.risk(place) > 0 && (is_spare || self.order == behavior);
        if battle.robot.energy < wanted_energy {
            Behavior::Recharge
        } else if self.style == Style::Defensive || calls(SHIP, Behavior::ProtectShip) {
            Behavior::ProtectShip
        } else if calls(TOWER, Behavior::ProtectTower) {
            Behavior::ProtectTower
        } else if is_last_wave {
            Behavior::ProtectShip
        } else {
            Behavior::ProtectHero
        }
    }
}
