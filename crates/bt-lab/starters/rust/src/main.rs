//! A diver gathers pearls, and must come up for air. btlab starts this program, and has it play trials.

use bt_derive::runtime::{Game, Status};
use bt_derive::{Record, nodes, stepped};
use bt_world::replay::{Color, Recorder, Shape};
use bt_world::{Ending, Failure, Stepped};

const WIDTH_M: f32 = 16.0;
const DEPTH_M: f32 = 10.0;
const FRAMES: u64 = 300;
const FRAME_SECONDS: f64 = 0.2;
const STROKE_M: f32 = 0.3;

/// The share of the air that a frame takes under water, and gives at the surface.
const AIR_USED: f32 = 0.01;
const AIR_GAINED: f32 = 0.05;

/// The state of one game.
#[derive(Clone)]
struct Diver {
    random: fastrand::Rng,
    frame: u64,
    place: [f32; 2],
    air: f32,
    pearl: [f32; 2],
    pearls: u32,
}

/// Each marked method is a node, which evolution may add to a tree with values from its ranges.
#[nodes(Node)]
impl Game for Diver {
    /// The game time in microseconds.
    fn now(&self) -> u64 {
        self.frame * (1e6 * FRAME_SECONDS) as u64
    }

    fn random(&mut self) -> u32 {
        self.random.u32(..)
    }

    /// Is less than this share of the air left?
    #[condition]
    fn air_below(&self, #[param(0.0..=1.0, default = 0.5, positional)] share: f32) -> bool {
        self.air < share
    }

    /// Swims to the pearl, and picks it up.
    #[action]
    fn gather(&mut self) -> Status {
        if !self.swim_to(self.pearl) {
            return Status::Running;
        }
        (self.pearls, self.pearl) = (self.pearls + 1, anywhere(&mut self.random));
        Status::Success
    }

    /// Swims up, and stays until the lungs are full.
    #[action]
    fn breathe(&mut self) -> Status {
        let is_done = self.swim_to([self.place[0], 0.0]) && self.air >= 1.0;
        if is_done { Status::Success } else { Status::Running }
    }
}

fn anywhere(random: &mut fastrand::Rng) -> [f32; 2] {
    [WIDTH_M * random.f32(), DEPTH_M * (1.0 + 2.0 * random.f32()) / 3.0]
}

impl Diver {
    /// Makes one stroke, and returns whether the diver has arrived.
    fn swim_to(&mut self, goal: [f32; 2]) -> bool {
        let way = [goal[0] - self.place[0], goal[1] - self.place[1]];
        let distance = (way[0] * way[0] + way[1] * way[1]).sqrt();
        let share = STROKE_M / distance.max(STROKE_M);
        self.place = [self.place[0] + share * way[0], self.place[1] + share * way[1]];
        distance <= STROKE_M
    }
}

/// The measures of one game, which `[fitness]` in experiment.toml gives points for.
#[derive(Record)]
struct Haul {
    pearls: u32,
    drowned: bool,
}

#[derive(Clone)]
struct Sea;

#[stepped(role = "diver")]
impl Stepped for Sea {
    type Episode = Diver;

    /// All chance comes from the trial's seed.
    fn begin(&self, _case: &str, seed: u64) -> Result<Diver, Failure> {
        let mut random = fastrand::Rng::with_seed(seed);
        let pearl = anywhere(&mut random);
        Ok(Diver { random, frame: 0, place: [WIDTH_M / 2.0, 0.0], air: 1.0, pearl, pearls: 0 })
    }

    /// Plays the rest of a frame after the tree's tick, and says whether the game is over.
    fn step(&self, diver: &mut Diver) -> Result<Option<Ending>, Failure> {
        let change = if diver.place[1] <= 0.0 { AIR_GAINED } else { -AIR_USED };
        (diver.air, diver.frame) = ((diver.air + change).min(1.0), diver.frame + 1);
        let ending = if diver.air > 0.0 { Ending::Won } else { Ending::Lost };
        Ok((diver.frame == FRAMES || ending == Ending::Lost).then_some(ending))
    }

    fn measure(&self, diver: &Diver) -> Haul {
        Haul { pearls: diver.pearls, drowned: diver.air <= 0.0 }
    }

    fn scenery(&self, _: &Diver) -> Option<Recorder> {
        Some(Recorder::new([WIDTH_M, DEPTH_M], FRAME_SECONDS))
    }

    /// Describes one frame of the replay.
    fn draw(&self, diver: &Diver, recorder: &mut Recorder) {
        let mut actor = recorder.actor("diver");
        actor.pose(diver.place, 0.0).show("diver", Shape::disc(0.35).colored(Color::Blue));
        actor.note("air", format!("{:.0}%", 100.0 * diver.air));
        let pearl = Shape::disc(0.15).at(diver.pearl).colored(Color::Orange);
        recorder.actor("pearl").show("pearl", pearl);
    }
}

fn main() -> Result<(), Failure> {
    bt_world::serve(&Sea)
}
