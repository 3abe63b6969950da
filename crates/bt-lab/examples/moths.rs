//! A whole game for btlab in one file: moths that should stay near a lamp, and not get burnt.
//!
//! `cargo run --release -p bt-lab --example moths -- evolve` gives it every command, with reports and replays.

use bt_derive::runtime::{Agent, Game, Status};
use bt_derive::{Nodes, Record, nodes};
use bt_lab::evolve::chromosome::{Diagnostics, Library, Node, compile};
use bt_lab::evolve::operators::Random;
use bt_lab::evolve::replay::{Color, Recorder, Shape};
use bt_lab::evolve::{
    Description, Failure, Loadable, Outcome, Role, Starter, Trial, Watch, World, WorldTable,
    chromosome,
};

const PRIMITIVES: &str = "
    mapped { selector; sequence; approach; circle }
    generated { guard is_near abort=both { float distance min=0.5 max=8; boolean not } }";

const EXPERIMENT: &str = "
    [evolution]
    trials = 600
    [fitness]
    warm = 1
    burnt = -5
    size = -0.5";

const STEPS: u64 = 200;
const STEP_SECONDS: f64 = 0.1;
const STRIDE: f32 = 0.2;
const LAMP: [f32; 2] = [10.0, 10.0];
const BURNS_WITHIN: f32 = 1.5;
const WARMS_WITHIN: f32 = 3.0;

/// The seconds that a moth has spent near the lamp, and too near it.
#[derive(Clone, Default, Record)]
struct Exposure {
    warm: f64,
    burnt: f64,
}

/// A moth's position is given by its distance and angle from the lamp.
struct Moth {
    distance: f32,
    angle: f32,
    step: u64,
}

#[nodes(Op, primitives = PRIMITIVES)]
impl Game for Moth {
    fn now(&self) -> u64 {
        self.step * (1e6 * STEP_SECONDS) as u64
    }

    fn random(&mut self) -> u32 {
        0
    }

    /// Is the lamp nearer than this?
    #[condition]
    fn is_near(&self, #[param(0.0..)] distance: f32) -> bool {
        self.distance < distance
    }

    /// Flies toward the lamp.
    #[action]
    fn approach(&mut self) -> Status {
        self.distance = (self.distance - STRIDE).max(STRIDE);
        Status::Running
    }

    /// Flies around the lamp.
    #[action]
    fn circle(&mut self) -> Status {
        self.angle += STRIDE / self.distance;
        Status::Running
    }

    /// Any action of `world.rests`.
    #[action(rest)]
    fn stay(&self) -> Status {
        Status::Running
    }
}

impl Moth {
    fn describe(&self, index: usize, recorder: &mut Recorder) {
        let (sin, cos) = self.angle.sin_cos();
        let color = if self.distance < BURNS_WITHIN { Color::Red } else { Color::Purple };
        let mut actor = recorder.actor(&format!("moth {}", index + 1));
        let place = [LAMP[0] + self.distance * cos, LAMP[1] + self.distance * sin];
        actor.plays("moth", index).pose(place, 0.0);
        actor.show("moth", Shape::disc(0.2).colored(color)).sense("lamp", Shape::link(LAMP));
        actor.note("distance", format_args!("{:.1}", self.distance));
    }
}

struct Porch(Library);

impl World for Porch {
    fn describe(&self) -> Description {
        Description::new(Role::new("moth", 12, self.0.clone(), Exposure::measures()))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (cast, mut random) =
            (trial.cast("moth").ok_or(Failure::new("no moths"))?, Random::new(trial.seed()));
        let mut agents =
            cast.compile(|tree| compile(tree, &self.0, Op::bind).map(|tree| Agent::new(&tree)))?;
        let mut draw = |most: f32| most * random.unit() as f32;
        let hatch = |_| Moth { distance: 4.0 + draw(5.0), angle: draw(6.0), step: 0 };
        let mut moths = Vec::from_iter(agents.iter().map(hatch));
        let mut records = vec![Exposure::default(); moths.len()];
        let mut watch = Watch::new(trial, || Some(scenery()));
        for step in 0..STEPS {
            for (index, (agent, moth)) in agents.iter_mut().zip(&mut moths).enumerate() {
                moth.step = step;
                watch.tick(("moth", index), agent, moth);
                let seconds_within = |range| STEP_SECONDS * f64::from(moth.distance < range);
                records[index].warm += seconds_within(WARMS_WITHIN);
                records[index].burnt += seconds_within(BURNS_WITHIN);
            }
            watch.frame(|recorder| {
                (0..).zip(&moths).for_each(|(at, moth)| moth.describe(at, recorder))
            });
        }
        let records = records.iter().map(Record::values);
        Ok(watch.finish(Outcome::new(STEPS * moths.len() as u64).with_records("moth", records)))
    }
}

fn scenery() -> Recorder {
    let mut recorder = Recorder::new(LAMP.map(|middle| 2.0 * middle), STEP_SECONDS);
    recorder.add_scenery(Shape::disc(BURNS_WITHIN).at(LAMP).colored(Color::Yellow));
    recorder.add_scenery(Shape::ring(WARMS_WITHIN).at(LAMP).colored(Color::Orange));
    recorder.add_scenery(Shape::text("lamp").at(LAMP));
    recorder
}

impl Loadable for Porch {
    fn starter() -> Starter {
        Starter::new(EXPERIMENT)
    }

    /// `world.rests` can name further actions, which make a moth stay where it is.
    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let mut library = Op::library().clone();
        for name in table.take::<Vec<String>>("rests")?.unwrap_or_default() {
            library.declare(chromosome::Signature::new(chromosome::NodeRole::Action, &name))?;
            library.add_mapped(Node::new(&name))?;
        }
        Ok(Self(library))
    }
}

fn main() -> std::process::ExitCode {
    bt_lab::main::<Porch>()
}
