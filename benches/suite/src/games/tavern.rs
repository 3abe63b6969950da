//! A game whose seed does not repeat its trial: an innkeeper cooks, serves and keeps order. The points are the
//! coins earned.

use bt_evolve::chromosome::runtime::Status;
use bt_evolve::operators::Random;

use super::{Op, Rules};

const SEATS: u32 = 5;
const MEAL_PRICE: f64 = 3.0;

pub(crate) struct Tavern {
    random: Random,
    guests: u32,
    meals: u32,
    /// From 0 to 100. Dirt keeps guests away.
    dirt: f64,
    has_brawl: bool,
    has_fire: bool,
    fires: u32,
    has_bard: bool,
    coins: f64,
}

impl Rules for Tavern {
    const NAME: &str = "tavern";
    const TICKS: u64 = 150;
    const NODE_COST: f64 = 0.2;
    const HAS_TURNS: bool = true;
    const REPEATS: bool = false;
    const NODES: &str = "
        condition guest_waiting; condition has_meal; condition no_meal; condition brawl; condition fire
        condition bard_playing
        condition dirt_above { float value positional=#true }
        action serve; action cook; action mop; action calm; action douse; action sing; action nap
        mapped {
            selector; sequence
            guest_waiting; has_meal; no_meal; brawl; fire; bard_playing
            serve; cook; mop; calm; douse; sing; nap
        }
        generated { dirt_above { float value min=0 max=100 } }";
    const HAND_MADE: &str = "
        selector {
            sequence { fire; douse }
            sequence { brawl; calm }
            sequence { dirt_above 30; mop }
            sequence { no_meal; cook }
            serve
        }";

    fn new(random: Random) -> Self {
        let (guests, dirt, has_brawl, has_fire, has_bard, coins) = Default::default();
        Self { random, guests, meals: 2, dirt, has_brawl, has_fire, fires: 0, has_bard, coins }
    }

    fn check(&self, _: usize, condition: &Op) -> bool {
        match condition.name.as_str() {
            "guest_waiting" => self.guests > 0,
            "has_meal" => self.meals > 0,
            "no_meal" => self.meals == 0,
            "brawl" => self.has_brawl,
            "fire" => self.has_fire,
            "dirt_above" => self.dirt > condition.value,
            _ => self.has_bard,
        }
    }

    fn act(&mut self, _: usize, action: &Op) -> Status {
        match action.name.as_str() {
            "serve" if self.guests == 0 || self.meals == 0 => return Status::Failure,
            "serve" => {
                (self.guests, self.meals) = (self.guests - 1, self.meals - 1);
                (self.coins, self.dirt) = (self.coins + MEAL_PRICE, self.dirt + 3.0);
            }
            "cook" if self.has_fire => return Status::Failure,
            "cook" => {
                self.meals = 4;
                self.has_fire = self.random.chance(0.12);
                self.fires += u32::from(self.has_fire);
            }
            "mop" => self.dirt = (self.dirt - 40.0).max(0.0),
            "calm" => self.has_brawl = false,
            "douse" => self.has_fire = false,
            _ => {}
        }
        Status::Success
    }

    fn step(&mut self) -> bool {
        let appeal = if self.has_brawl { 0.15 } else { 0.75 } * (1.0 - self.dirt / 130.0);
        self.guests = (self.guests + u32::from(self.random.chance(appeal))).min(SEATS);
        self.has_brawl ^= self.random.chance(0.04);
        self.has_fire &= self.random.chance(0.94);
        self.has_bard ^= self.random.chance(0.1);
        self.dirt = self.dirt.min(100.0);
        true
    }

    fn points(&self, _: usize) -> f64 {
        self.coins
    }

    /// The fires that its cooking has started.
    fn spent(&self) -> f64 {
        f64::from(self.fires)
    }
}
