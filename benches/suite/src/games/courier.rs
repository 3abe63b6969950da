//! A blackboard: two robots on a street look places up, drive there, and deliver parcels on a battery. Driving takes
//! many ticks, and a dog steals the parcel of a robot that does not stop to hide.

use bt_evolve::chromosome::runtime::Status;
use bt_evolve::operators::Random;

use super::{Op, Rules};

/// The street's length. A robot drives one unit in a tick, or a third of that on an empty battery.
const STREET: f64 = 24.0;
const CHARGE_PER_TICK_OF_DRIVING: f64 = 1.2;
const DOG_TICKS: u32 = 4;
const PICKUP_POINTS: f64 = 4.0;
const DELIVERY_POINTS: f64 = 6.0;

#[derive(Default)]
struct Robot {
    place: f64,
    battery: f64,
    /// The address on the parcel that it carries.
    load: Option<f64>,
    /// The blackboard.
    parcel: Option<f64>,
    address: Option<f64>,
    charger: Option<f64>,
    /// The ticks until a dog that is near gives up.
    dog: u32,
    has_moved: bool,
    is_hiding: bool,
    points: f64,
}

impl Robot {
    fn drive_to(&mut self, goal: Option<f64>) -> Status {
        let Some(goal) = goal else { return Status::Failure };
        if goal == self.place {
            return Status::Success;
        }
        if !std::mem::replace(&mut self.has_moved, true) {
            let speed = if self.battery > 0.0 { 1.0 } else { 1.0 / 3.0 };
            self.place = goal.clamp(self.place - speed, self.place + speed);
            self.battery = (self.battery - CHARGE_PER_TICK_OF_DRIVING).max(0.0);
        }
        Status::Running
    }
}

pub(crate) struct Courier {
    random: Random,
    robots: [Robot; 2],
    charger: f64,
}

impl Rules for Courier {
    const NAME: &str = "courier";
    const TICKS: u64 = 250;
    const AGENTS: usize = 2;
    const NODE_COST: f64 = 0.1;
    const NODES: &str = "
        key parcel; key address; key charger
        condition carrying; condition dog_near
        condition battery_below { float value positional=#true }
        action find_parcel { writes parcel }
        action read_label { writes address }
        action find_charger { writes charger }
        action go_to { key target parcel address charger; reads target }
        action collect { reads parcel }
        action hand_over { reads address }
        action recharge; action hide; action honk
        mapped {
            selector; sequence
            guard carrying; guard carrying not=#true; guard dog_near abort=both
            find_parcel; read_label; find_charger; collect; hand_over; recharge; hide; honk
            go_to target=parcel; go_to target=address; go_to target=charger
        }
        generated {
            guard battery_below { float value min=0 max=100 }
            wait { float seconds min=0.1 max=2 }
        }";
    const HAND_MADE: &str = "
        selector {
            guard dog_near abort=both { hide }
            guard battery_below 20 { sequence { find_charger; go_to target=charger; recharge } }
            guard carrying { sequence { read_label; hand_over } }
            sequence { find_parcel; collect }
        }";

    fn new(mut random: Random) -> Self {
        let charger = STREET * random.unit();
        let robot =
            |()| Robot { place: STREET * random.unit(), battery: 100.0, ..Robot::default() };
        Self { robots: [(); 2].map(robot), random, charger }
    }

    fn check(&self, agent: usize, condition: &Op) -> bool {
        let robot = &self.robots[agent];
        match condition.name.as_str() {
            "carrying" => robot.load.is_some(),
            "dog_near" => robot.dog > 0,
            _ => robot.battery < condition.value,
        }
    }

    fn act(&mut self, agent: usize, action: &Op) -> Status {
        let robot = &mut self.robots[agent];
        match (action.name.as_str(), action.target.as_str()) {
            ("find_parcel", _) => _ = robot.parcel.get_or_insert(STREET * self.random.unit()),
            ("read_label", _) if robot.load.is_some() => robot.address = robot.load,
            ("find_charger", _) => robot.charger = Some(self.charger),
            ("go_to", "parcel") => return robot.drive_to(robot.parcel),
            ("go_to", "address") => return robot.drive_to(robot.address),
            ("go_to", _) => return robot.drive_to(robot.charger),
            ("collect", _) if robot.load.is_none() => {
                let status = robot.drive_to(robot.parcel);
                if status == Status::Success {
                    (robot.load, robot.parcel) = (Some(STREET * self.random.unit()), None);
                    robot.points += PICKUP_POINTS;
                }
                return status;
            }
            ("hand_over", _) if robot.load.is_some() => {
                let status = robot.drive_to(robot.address);
                if status == Status::Success
                    && robot.load.take_if(|to| *to == robot.place).is_some()
                {
                    robot.points += DELIVERY_POINTS;
                }
                return status;
            }
            ("recharge", _) if robot.place == self.charger => robot.battery = 100.0,
            ("hide", _) => robot.is_hiding = true,
            ("honk", _) => {}
            _ => return Status::Failure,
        }
        Status::Success
    }

    fn step(&mut self) -> bool {
        for robot in &mut self.robots {
            let is_safe = robot.is_hiding && !robot.has_moved;
            if robot.dog == 1 && !is_safe && robot.load.take().is_some() {
                robot.points -= PICKUP_POINTS;
            }
            robot.dog = match robot.dog {
                0 if self.random.chance(0.03) => DOG_TICKS,
                ticks => ticks.saturating_sub(1),
            };
            (robot.has_moved, robot.is_hiding) = (false, false);
        }
        true
    }

    fn points(&self, agent: usize) -> f64 {
        self.robots[agent].points
    }
}
