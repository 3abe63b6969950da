//! A fight by turns against one foe after another. The points are the damage dealt.

use bt_evolve::chromosome::runtime::Status;
use bt_evolve::operators::Random;

use super::{Op, Rules, uniform};

const FOE_HEALTH: f64 = 60.0;
const POTIONS: u32 = 3;
const POISON_DAMAGE: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Stance {
    Open,
    WindingUp,
    Guarding,
    Stunned,
}

pub(crate) struct Duel {
    random: Random,
    health: f64,
    stamina: f64,
    potions: u32,
    is_poisoned: bool,
    is_parrying: bool,
    is_raining: bool,
    foe: Stance,
    foe_health: f64,
    dealt: f64,
}

impl Duel {
    /// Spends stamina on a blow, which a guarding foe blocks.
    fn strike(&mut self, cost: f64, damage: f64) -> bool {
        if self.stamina < cost {
            return false;
        }
        self.stamina -= cost;
        let factor = match self.foe {
            Stance::Guarding => 0.0,
            Stance::Stunned => 2.0,
            _ => 1.0,
        };
        let damage = damage * factor * uniform(&mut self.random, 0.7, 1.3);
        (self.foe_health, self.dealt) = (self.foe_health - damage, self.dealt + damage);
        true
    }
}

impl Rules for Duel {
    const NAME: &str = "duel";
    const TICKS: u64 = 100;
    const NODE_COST: f64 = 0.5;
    const HAS_TURNS: bool = true;
    const NODES: &str = "
        condition foe_winding_up; condition foe_guarding; condition foe_stunned
        condition poisoned; condition has_potion; condition raining
        condition health_below { float value positional=#true }
        condition stamina_below { float value positional=#true }
        condition foe_health_below { float value positional=#true }
        action jab; action smash; action kick; action parry; action rest; action drink; action cure; action taunt
        mapped {
            selector; sequence; invert
            foe_winding_up; foe_guarding; foe_stunned; poisoned; has_potion; raining
            jab; smash; kick; parry; rest; drink; cure; taunt
        }
        generated {
            health_below { float value min=0 max=100 }
            stamina_below { float value min=0 max=100 }
            foe_health_below { float value min=0 max=60 }
        }";
    const HAND_MADE: &str = "
        selector {
            sequence { foe_winding_up; parry }
            sequence { health_below 40; has_potion; drink }
            sequence { foe_stunned; smash }
            sequence { poisoned; cure }
            sequence { stamina_below 30; rest }
            sequence { foe_guarding; kick }
            jab
        }";

    fn new(mut random: Random) -> Self {
        Self {
            is_raining: random.chance(0.5),
            random,
            health: 100.0,
            stamina: 100.0,
            potions: POTIONS,
            is_poisoned: false,
            is_parrying: false,
            foe: Stance::Open,
            foe_health: FOE_HEALTH,
            dealt: 0.0,
        }
    }

    fn check(&self, _: usize, condition: &Op) -> bool {
        match condition.name.as_str() {
            "foe_winding_up" => self.foe == Stance::WindingUp,
            "foe_guarding" => self.foe == Stance::Guarding,
            "foe_stunned" => self.foe == Stance::Stunned,
            "poisoned" => self.is_poisoned,
            "has_potion" => self.potions > 0,
            "health_below" => self.health < condition.value,
            "stamina_below" => self.stamina < condition.value,
            "foe_health_below" => self.foe_health < condition.value,
            _ => self.is_raining,
        }
    }

    /// An action that fails has used the turn all the same.
    fn act(&mut self, _: usize, action: &Op) -> Status {
        match action.name.as_str() {
            "jab" => return self.strike(8.0, 6.0).into(),
            "smash" => return self.strike(22.0, 11.0).into(),
            "kick" if self.foe == Stance::Guarding => self.foe = Stance::WindingUp,
            "kick" => return self.strike(8.0, 2.0).into(),
            "parry" => self.is_parrying = true,
            "rest" => self.stamina = (self.stamina + 45.0).min(100.0),
            "drink" if self.potions == 0 => return Status::Failure,
            "drink" => {
                self.potions -= 1;
                self.health = (self.health + 55.0).min(100.0);
            }
            "cure" => self.is_poisoned = false,
            _ => {}
        }
        Status::Success
    }

    fn step(&mut self) -> bool {
        let (roll, is_parrying) = (self.random.unit(), std::mem::take(&mut self.is_parrying));
        self.foe = match self.foe {
            Stance::WindingUp if is_parrying => Stance::Stunned,
            Stance::WindingUp => {
                self.health -= uniform(&mut self.random, 10.0, 22.0);
                Stance::Open
            }
            Stance::Guarding if roll < 0.75 => Stance::Guarding,
            Stance::Open if roll < 0.2 => Stance::WindingUp,
            Stance::Open if roll < 0.35 => Stance::Guarding,
            Stance::Open => {
                self.health -= uniform(&mut self.random, 2.0, 8.0);
                self.is_poisoned |= self.random.chance(0.15);
                Stance::Open
            }
            _ => Stance::Open,
        };
        if self.foe_health <= 0.0 {
            (self.foe, self.foe_health) = (Stance::Open, FOE_HEALTH);
        }
        self.health -= if self.is_poisoned { POISON_DAMAGE } else { 0.0 };
        self.stamina = (self.stamina + 1.0).min(100.0);
        self.health > 0.0
    }

    fn points(&self, _: usize) -> f64 {
        self.dealt
    }

    /// The potions that it has drunk.
    fn spent(&self) -> f64 {
        f64::from(POTIONS - self.potions)
    }
}
