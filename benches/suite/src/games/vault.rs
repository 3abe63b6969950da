//! A grid with sparse reward: a thief fetches keys and opens chests with them, and must not step on a trap. There
//! are points for nothing else.

use bt_evolve::chromosome::runtime::Status;
use bt_evolve::operators::Random;

use super::{Op, Rules};

const SIDE: i64 = 4;
const TRAPS: usize = 1;
const KEY_POINTS: f64 = 4.0;
const CHEST_POINTS: f64 = 6.0;
const TRAP_POINTS: f64 = -0.5;

type Cell = [i64; 2];

pub(crate) struct Vault {
    random: Random,
    place: Cell,
    heading: Cell,
    /// Where the key lies, unless the thief has it.
    key: Option<Cell>,
    chest: Cell,
    traps: Vec<Cell>,
    points: f64,
}

fn any_cell(random: &mut Random) -> Cell {
    [(); 2].map(|()| random.between(0, SIDE - 1))
}

impl Vault {
    fn ahead(&self) -> Cell {
        [0, 1].map(|axis| self.place[axis] + self.heading[axis])
    }

    fn faces_wall(&self) -> bool {
        self.ahead().iter().any(|at| !(0..SIDE).contains(at))
    }

    /// Whether a step ahead leads nearer to a cell.
    fn faces(&self, cell: Cell) -> bool {
        (0..2).any(|axis| (cell[axis] - self.place[axis]) * self.heading[axis] > 0)
    }
}

impl Rules for Vault {
    const NAME: &str = "vault";
    const TICKS: u64 = 120;
    const HAS_TURNS: bool = true;
    const NODES: &str = "
        condition wall_ahead; condition trap_ahead; condition key_ahead; condition chest_ahead
        condition has_key; condition at_chest
        action forward; action turn_left; action turn_right; action unlock; action disarm; action listen
        mapped {
            selector; sequence; invert
            wall_ahead; trap_ahead; key_ahead; chest_ahead; has_key; at_chest
            forward; turn_left; turn_right; unlock; disarm; listen
        }";
    const HAND_MADE: &str = "
        selector {
            sequence { trap_ahead; disarm }
            sequence { key_ahead; forward }
            sequence { has_key; at_chest; unlock }
            sequence { has_key; chest_ahead; forward }
            turn_left
        }";

    fn new(mut random: Random) -> Self {
        let traps = (0..TRAPS).map(|_| any_cell(&mut random)).collect();
        let [place, key, chest] = [(); 3].map(|()| any_cell(&mut random));
        Self { random, place, heading: [1, 0], key: Some(key), chest, traps, points: 0.0 }
    }

    fn check(&self, _: usize, condition: &Op) -> bool {
        match condition.name.as_str() {
            "wall_ahead" => self.faces_wall(),
            "trap_ahead" => self.traps.contains(&self.ahead()),
            "key_ahead" => self.key.is_some_and(|key| self.faces(key)),
            "chest_ahead" => self.faces(self.chest),
            "has_key" => self.key.is_none(),
            _ => self.place == self.chest,
        }
    }

    fn act(&mut self, _: usize, action: &Op) -> Status {
        let ([x, y], ahead) = (self.heading, self.ahead());
        match action.name.as_str() {
            "forward" if !self.faces_wall() => {
                self.place = ahead;
                self.points += if self.traps.contains(&ahead) { TRAP_POINTS } else { 0.0 };
            }
            "turn_left" => self.heading = [y, -x],
            "turn_right" => self.heading = [-y, x],
            "unlock" if self.key.is_none() && self.place == self.chest => {
                self.points += CHEST_POINTS;
                self.key = Some(any_cell(&mut self.random));
                self.chest = any_cell(&mut self.random);
            }
            "disarm" => self.traps.retain(|&trap| trap != ahead),
            "listen" => {}
            _ => return Status::Failure,
        }
        Status::Success
    }

    fn step(&mut self) -> bool {
        if self.key.take_if(|key| *key == self.place).is_some() {
            self.points += KEY_POINTS;
        }
        true
    }

    fn points(&self, _: usize) -> f64 {
        self.points
    }
}
