//! Control by thresholds: a craft must come down softly on a pad, in gusts, with one engine at a time.

use bt_evolve::chromosome::runtime::Status;
use bt_evolve::operators::Random;

use super::{Op, Rules, uniform};

/// Accelerations, in metres per tick squared.
const GRAVITY: f64 = 0.08;
const MAIN_THRUST: f64 = 0.3;
const SIDE_THRUST: f64 = 0.12;
const GUSTS: f64 = 0.03;

pub(crate) struct Lander {
    random: Random,
    /// The offset from the pad and the height, and their speeds.
    place: [f64; 2],
    velocity: [f64; 2],
    /// The engine's acceleration in this tick. The last action counts.
    push: [f64; 2],
    burns: f64,
}

impl Rules for Lander {
    const NAME: &str = "lander";
    const TICKS: u64 = 150;
    const NODE_COST: f64 = 0.1;
    const NODES: &str = "
        condition height_below { float value positional=#true }
        condition fall_above { float value positional=#true }
        condition offset_above { float value positional=#true }
        condition offset_below { float value positional=#true }
        condition drift_above { float value positional=#true }
        condition drift_below { float value positional=#true }
        action lift; action left; action right; action coast
        mapped { selector; sequence; lift; left; right; coast }
        generated {
            guard height_below { float value min=0 max=100 }
            guard fall_above { float value min=-2 max=5 }
            guard offset_above { float value min=-60 max=60 }
            guard offset_below { float value min=-60 max=60 }
            guard drift_above { float value min=-3 max=3 }
            guard drift_below { float value min=-3 max=3 }
        }";
    const HAND_MADE: &str = "
        selector {
            guard height_below 10 { guard fall_above 0.5 { lift } }
            guard fall_above 1.5 { lift }
            guard drift_above 0.6 { left }
            guard drift_below -0.6 { right }
            guard offset_above 4 { left }
            guard offset_below -4 { right }
        }";

    fn new(mut random: Random) -> Self {
        let place = [uniform(&mut random, -35.0, 35.0), uniform(&mut random, 80.0, 100.0)];
        let velocity = [uniform(&mut random, -1.0, 1.0), 0.0];
        Self { random, place, velocity, push: [0.0; 2], burns: 0.0 }
    }

    fn check(&self, _: usize, condition: &Op) -> bool {
        match condition.name.as_str() {
            "height_below" => self.place[1] < condition.value,
            "fall_above" => -self.velocity[1] > condition.value,
            "offset_above" => self.place[0] > condition.value,
            "offset_below" => self.place[0] < condition.value,
            "drift_above" => self.velocity[0] > condition.value,
            _ => self.velocity[0] < condition.value,
        }
    }

    fn act(&mut self, _: usize, action: &Op) -> Status {
        self.push = match action.name.as_str() {
            "lift" => [0.0, MAIN_THRUST],
            "left" => [-SIDE_THRUST, 0.0],
            "right" => [SIDE_THRUST, 0.0],
            _ => [0.0; 2],
        };
        Status::Success
    }

    fn step(&mut self) -> bool {
        let push = std::mem::take(&mut self.push);
        self.burns += f64::from(push != [0.0; 2]);
        self.velocity[0] += push[0] + uniform(&mut self.random, -GUSTS, GUSTS);
        self.velocity[1] += push[1] - GRAVITY;
        self.place = [0, 1].map(|axis| self.place[axis] + self.velocity[axis]);
        self.place[1] > 0.0
    }

    fn points(&self, _: usize) -> f64 {
        let impact = self.velocity[0].hypot(self.velocity[1]);
        let softness = if self.place[1] > 0.0 { 0.0 } else { 1.0 / (1.0 + impact * impact) };
        let accuracy = 1.0 / (1.0 + (self.place[0] / 15.0).powi(2));
        40.0 * softness + 30.0 * accuracy + 80.0 * softness * accuracy - 0.05 * self.burns
    }

    /// The ticks in which an engine has burned.
    fn spent(&self) -> f64 {
        self.burns
    }
}
