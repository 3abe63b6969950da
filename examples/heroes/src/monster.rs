//! Monsters, which stay near their lairs and attack heroes who come close.

use bt_lab::evolve::operators::Random;
use glam::{Vec2, vec2};

use crate::hero::{Hero, REACH_M};
use crate::land::{FRAME_S, around};

const SPEED: f32 = 2.4;
const ROAMING_M: f32 = 4.0;
const NOTICES_WITHIN_M: f32 = 5.0;
const LEASH_M: f32 = 10.0;
const RETURNS_S: f32 = 20.0;

#[derive(Debug)]
pub(crate) struct Breed {
    pub name: &'static str,
    pub life: f32,
    pub damage_a_second: f32,
    pub bounty: u32,
}

const RAT: Breed = Breed { name: "rat", life: 20.0, damage_a_second: 4.0, bounty: 10 };
const WOLF: Breed = Breed { name: "wolf", life: 50.0, damage_a_second: 9.0, bounty: 30 };
const TROLL: Breed = Breed { name: "troll", life: 120.0, damage_a_second: 16.0, bounty: 90 };

const LAIRS: [(&Breed, Vec2); 8] = [
    (&RAT, vec2(20.0, 14.0)),
    (&RAT, vec2(44.0, 30.0)),
    (&RAT, vec2(20.0, 31.0)),
    (&RAT, vec2(44.0, 13.0)),
    (&WOLF, vec2(32.0, 6.0)),
    (&WOLF, vec2(32.0, 38.0)),
    (&TROLL, vec2(7.0, 7.0)),
    (&TROLL, vec2(57.0, 37.0)),
];

#[derive(Debug)]
pub(crate) struct Monster {
    pub breed: &'static Breed,
    pub place: Vec2,
    pub life: f32,
    lair: Vec2,
    stroll: Vec2,
    dead_s: f32,
}

pub(crate) fn all() -> Vec<Monster> {
    LAIRS.map(|(breed, lair)| Monster::new(breed, lair)).into()
}

impl Monster {
    fn new(breed: &'static Breed, lair: Vec2) -> Self {
        Self { breed, place: lair, life: breed.life, lair, stroll: lair, dead_s: 0.0 }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.life > 0.0
    }

    pub(crate) fn act(&mut self, heroes: &mut [Hero], random: &mut Random) {
        if !self.is_alive() {
            self.dead_s += FRAME_S;
            if self.dead_s >= RETURNS_S {
                *self = Self::new(self.breed, self.lair);
            }
            return;
        }
        let distance = |hero: &Hero| hero.place.distance(self.place);
        let is_prey = |hero: &&mut Hero| {
            !hero.is_inside
                && distance(hero) <= NOTICES_WITHIN_M
                && hero.place.distance(self.lair) <= LEASH_M
        };
        match heroes.iter_mut().filter(is_prey).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(hero) if distance(hero) <= REACH_M => {
                hero.life -= self.breed.damage_a_second * FRAME_S
            }
            Some(hero) => self.place = self.place.move_towards(hero.place, SPEED * FRAME_S),
            None if self.place == self.stroll => self.stroll = around(self.lair, ROAMING_M, random),
            None => self.place = self.place.move_towards(self.stroll, SPEED / 3.0 * FRAME_S),
        }
    }
}
