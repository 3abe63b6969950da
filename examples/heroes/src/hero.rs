//! A hero's body and inventory. All heroes start with the same.

use glam::Vec2;

use crate::deeds::Behavior;
use crate::monster::Monster;

pub(crate) const FULL_LIFE: f32 = 100.0;
pub(crate) const REACH_M: f32 = 1.5;

const POTION_PRICE: u32 = 30;
const MOST_POTIONS: u32 = 2;
const WEAPON_PRICE: u32 = 80;

/// A hero fears only the monsters within this distance.
pub(crate) const FEAR_M: f32 = 6.0;

/// The target that a hero has picked. It serves as the hero's blackboard.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Refuge(Vec2),
    Monster(usize),
    Chest(usize),
    Market,
    Spot(Vec2),
}

#[derive(Debug, Default)]
pub(crate) struct Hero {
    pub place: Vec2,
    pub life: f32,
    pub gold: u32,
    pub potions: u32,
    pub weapon: u32,
    pub goal: Option<Goal>,
    pub behavior: Option<Behavior>,
    pub is_inside: bool,
}

impl Hero {
    pub(crate) fn new(place: Vec2) -> Self {
        Self { place, life: FULL_LIFE, potions: 1, ..Self::default() }
    }

    pub(crate) fn damage_a_second(&self) -> f32 {
        12.0 + 4.0 * self.weapon as f32
    }

    /// Returns whether the hero is scared. It adds its wounds to the life that it would lose by
    /// fighting every nearby monster, and compares that with its courage. With full courage it even
    /// faces a fight that it would lose.
    pub(crate) fn is_scared(&self, monsters: &[Monster], courage: f32) -> bool {
        let is_near = |foe: &&Monster| foe.is_alive() && foe.place.distance(self.place) <= FEAR_M;
        let cost = |foe: &Monster| foe.breed.damage_a_second * foe.life / self.damage_a_second();
        let wounds = FULL_LIFE - self.life + monsters.iter().filter(is_near).map(cost).sum::<f32>();
        wounds > 1.8 * courage * courage * FULL_LIFE
    }

    /// Returns the price of the next thing that the hero wants: a potion, or else a better weapon.
    pub(crate) fn price(&self) -> u32 {
        if self.potions < MOST_POTIONS { POTION_PRICE } else { WEAPON_PRICE * (1 + self.weapon) }
    }

    pub(crate) fn buy(&mut self) -> Option<()> {
        self.gold = self.gold.checked_sub(self.price())?;
        *if self.potions < MOST_POTIONS { &mut self.potions } else { &mut self.weapon } += 1;
        Some(())
    }
}
