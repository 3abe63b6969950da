//! A diver gathers pearls, and must come up for air. btlab starts this program, and has it play trials.

use bt_world::chromosome::runtime::{Agent, Game, Status};
use bt_world::chromosome::{Call, Diagnostic, Library, compile};
use bt_world::replay::{Color, Recorder, Shape};
use bt_world::{Description, Failure, Outcome, Role, Trial, Watch, World};

const WIDTH_M: f32 = 16.0;
const DEPTH_M: f32 = 10.0;
const FRAMES: u64 = 300;
const FRAME_SECONDS: f64 = 0.2;
const STROKE_M: f32 = 0.3;

/// The share of the air that a frame takes under water, and gives at the surface.
const AIR_USED: f32 = 0.01;
const AIR_GAINED: f32 = 0.05;

/// The nodes of nodes.kdl.
enum Node {
    AirBelow(f32),
    Gather,
    Breathe,
}

fn bind(call: Call<'_>) -> Result<Node, Diagnostic> {
    match call.name() {
        "air_below" => Ok(Node::AirBelow(call.float("share")? as f32)),
        "gather" => Ok(Node::Gather),
        "breathe" => Ok(Node::Breathe),
        other => Err(Diagnostic::error(format!("the game has no code for `{other}`"))),
    }
}

/// The state of the game.
struct Diver {
    random: fastrand::Rng,
    frame: u64,
    place: [f32; 2],
    air: f32,
    pearl: [f32; 2],
    pearls: u32,
}

impl Game for Diver {
    type Node = Node;
    type Memory = ();

    /// The game time in microseconds.
    fn now(&self) -> u64 {
        self.frame * (1e6 * FRAME_SECONDS) as u64
    }

    fn random(&mut self) -> u32 {
        self.random.u32(..)
    }

    fn check(&mut self, condition: &Node) -> bool {
        matches!(condition, Node::AirBelow(share) if self.air < *share)
    }

    fn tick(&mut self, action: &Node, (): &mut ()) -> Status {
        let is_done = match action {
            Node::Gather => self.gather(),
            Node::Breathe => self.swim_to([self.place[0], 0.0]) && self.air >= 1.0,
            Node::AirBelow(_) => unreachable!("a condition is checked, and never ticked"),
        };
        if is_done { Status::Success } else { Status::Running }
    }
}

fn anywhere(random: &mut fastrand::Rng) -> [f32; 2] {
    [WIDTH_M * random.f32(), DEPTH_M * (1.0 + 2.0 * random.f32()) / 3.0]
}

impl Diver {
    /// All chance comes from the trial's seed.
    fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let pearl = anywhere(&mut random);
        Self { random, frame: 0, place: [WIDTH_M / 2.0, 0.0], air: 1.0, pearl, pearls: 0 }
    }

    fn gather(&mut self) -> bool {
        let has_arrived = self.swim_to(self.pearl);
        if has_arrived {
            (self.pearls, self.pearl) = (self.pearls + 1, anywhere(&mut self.random));
        }
        has_arrived
    }

    /// Makes one stroke, and returns whether the diver has arrived.
    fn swim_to(&mut self, goal: [f32; 2]) -> bool {
        let way = [goal[0] - self.place[0], goal[1] - self.place[1]];
        let distance = (way[0] * way[0] + way[1] * way[1]).sqrt();
        let share = STROKE_M / distance.max(STROKE_M);
        self.place = [self.place[0] + share * way[0], self.place[1] + share * way[1]];
        distance <= STROKE_M
    }

    /// Describes one frame of the replay.
    fn draw(&self, recorder: &mut Recorder) {
        let mut diver = recorder.actor("diver");
        diver.plays("diver", 0).pose(self.place, 0.0);
        diver.show("diver", Shape::disc(0.35).colored(Color::Blue));
        diver.note("air", format!("{:.0}%", 100.0 * self.air));
        let pearl = Shape::disc(0.15).at(self.pearl).colored(Color::Orange);
        recorder.actor("pearl").show("pearl", pearl);
    }
}

struct Sea(Library);

impl World for Sea {
    fn describe(&self) -> Description {
        let measures = ["pearls", "drowned"].into_iter().collect();
        Description::new(Role::new("diver", 1, self.0.clone(), measures))
    }

    /// Plays one game from start to end, and reports the measures in that order.
    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let cast = trial.cast("diver").ok_or(Failure::new("the trial has no diver"))?;
        let trees = cast.compile(|tree| compile(tree, &self.0, bind))?;
        let (mut agent, mut diver) = (Agent::new(&trees[0]), Diver::new(trial.seed()));
        let mut watch =
            Watch::new(trial, || Some(Recorder::new([WIDTH_M, DEPTH_M], FRAME_SECONDS)));
        while diver.frame < FRAMES && diver.air > 0.0 {
            watch.tick(("diver", 0), &mut agent, &mut diver);
            let change = if diver.place[1] <= 0.0 { AIR_GAINED } else { -AIR_USED };
            (diver.air, diver.frame) = ((diver.air + change).min(1.0), diver.frame + 1);
            watch.frame(|recorder| diver.draw(recorder));
        }
        let record = [f64::from(diver.pearls), f64::from(diver.air <= 0.0)];
        Ok(watch.finish(Outcome::new(diver.frame).with_records("diver", [record])))
    }
}

fn main() -> Result<(), Failure> {
    bt_world::serve(&Sea(include_str!("../nodes.kdl").parse()?))
}
