//! A plan of many steps: wood makes a pick, a pick mines ore, ore and wood make ingots, and ingots make swords.
//! The points are the coins earned and a little for what is in stock.

use bt_evolve::chromosome::runtime::Status;
use bt_evolve::operators::Random;

use super::{Op, Rules};

/// The most of one good that counts toward the points.
const SHELF: u32 = 3;
const SWORD_PRICE: f64 = 10.0;

pub(crate) struct Workshop {
    random: Random,
    wood: u32,
    ore: u32,
    ingots: u32,
    swords: u32,
    has_pick: bool,
    has_buyer: bool,
    is_night: bool,
    coins: f64,
}

impl Rules for Workshop {
    const NAME: &str = "workshop";
    const TICKS: u64 = 120;
    const HAS_TURNS: bool = true;
    const NODES: &str = "
        condition has_wood; condition has_pick; condition has_ore; condition has_ingot; condition has_sword
        condition has_buyer; condition is_night
        action chop; action carve_pick; action mine; action smelt; action forge; action sell
        action sweep; action whistle
        mapped {
            selector; sequence
            guard has_wood; guard has_pick; guard has_ore; guard has_ingot; guard has_sword
            guard has_wood not=#true; guard has_pick not=#true; guard has_buyer; guard is_night
            chop; carve_pick; mine; smelt; forge; sell; sweep; whistle
        }";
    const HAND_MADE: &str = "
        selector {
            guard has_sword { guard has_buyer { sell } }
            guard has_ingot { forge }
            guard has_wood not=#true { chop }
            guard has_ore { smelt }
            guard has_pick { mine }
            carve_pick
        }";

    fn new(random: Random) -> Self {
        let (wood, ore, ingots, swords, has_pick, has_buyer, is_night, coins) = Default::default();
        Self { random, wood, ore, ingots, swords, has_pick, has_buyer, is_night, coins }
    }

    fn check(&self, _: usize, condition: &Op) -> bool {
        match condition.name.as_str() {
            "has_wood" => self.wood > 0,
            "has_pick" => self.has_pick,
            "has_ore" => self.ore > 0,
            "has_ingot" => self.ingots > 0,
            "has_sword" => self.swords > 0,
            "has_buyer" => self.has_buyer,
            _ => self.is_night,
        }
    }

    /// An action that lacks its materials fails, and has used the turn all the same.
    fn act(&mut self, _: usize, action: &Op) -> Status {
        match action.name.as_str() {
            "chop" => self.wood += self.random.between(0, 3) as u32,
            "carve_pick" if self.wood > 0 => (self.wood, self.has_pick) = (self.wood - 1, true),
            "mine" if self.has_pick => {
                self.ore += u32::from(self.random.chance(0.7));
                self.has_pick = self.random.chance(0.7);
            }
            "smelt" if self.ore > 0 && self.wood > 0 => {
                (self.ore, self.wood, self.ingots) = (self.ore - 1, self.wood - 1, self.ingots + 1);
            }
            "forge" if self.ingots > 0 => {
                self.ingots -= 1;
                self.swords += u32::from(self.random.chance(0.85));
            }
            "sell" if self.swords > 0 && self.has_buyer => {
                (self.swords, self.coins) = (self.swords - 1, self.coins + SWORD_PRICE);
            }
            "sweep" | "whistle" => {}
            _ => return Status::Failure,
        }
        Status::Success
    }

    fn step(&mut self) -> bool {
        self.has_buyer = self.random.chance(0.4);
        self.is_night ^= self.random.chance(0.1);
        true
    }

    fn points(&self, _: usize) -> f64 {
        let goods = [(self.wood, 0.5), (self.ore, 2.0), (self.ingots, 4.0), (self.swords, 7.0)];
        let stock = goods.map(|(count, worth)| f64::from(count.min(SHELF)) * worth);
        self.coins + stock.iter().sum::<f64>() + 2.0 * f64::from(self.has_pick)
    }
}
