//! The game as btlab sees it.

use std::f32::consts::FRAC_PI_2;

use bt_lab::evolve::chromosome::{Call, Diagnostic, Diagnostics, Library};
use bt_lab::evolve::replay::{Color, Recorder, Shape};
use bt_lab::evolve::{
    Description, Ending, Failure, Loadable, Outcome, Role, Starter, Stepped, Trial, World,
    WorldTable,
};

use crate::ant::{Ant, Op};
use crate::trail::Trail;

/// A tree that has not acted for so many ticks is taken never to act again.
const MOST_IDLE_TICKS: u32 = 8;
const MAX_STEPS: u32 = 100_000;

/// Each frame of a replay goes over the whole grid, so a larger one gets none.
const MOST_FILMED_CELLS: usize = 100 * 100;

/// A trail, and the steps that an ant has to eat it.
#[derive(Clone, Debug)]
pub struct Meadow {
    library: Library,
    pub(crate) trail: Trail,
    steps: u32,
}

impl Stepped for Meadow {
    type Episode = Ant;

    fn library(&self) -> &Library {
        &self.library
    }

    fn bind(&self, call: Call<'_>) -> Result<Op, Diagnostic> {
        Ok(match call.name() {
            "move" => Op::Move,
            "right" => Op::Turn(1),
            "left" => Op::Turn(3),
            _ => Op::FoodAhead,
        })
    }

    fn begin(&self, _case: &str, _seed: u64) -> Result<Ant, Failure> {
        Ok(Ant::new(self.trail.clone()))
    }

    fn step(&self, ant: &mut Ant) -> Result<Option<Ending>, Failure> {
        ant.idle += 1;
        Ok(match ant.trail.pellets {
            0 => Some(Ending::Won),
            _ => (ant.steps >= self.steps || ant.idle > MOST_IDLE_TICKS).then_some(Ending::Lost),
        })
    }

    fn record(&self, ant: &Ant) -> impl AsRef<[f64]> {
        [(self.trail.pellets - ant.trail.pellets) as f64, f64::from(ant.steps)]
    }

    fn scenery(&self, _: &Ant) -> Option<Recorder> {
        let [width, height] = self.trail.size;
        (width * height <= MOST_FILMED_CELLS)
            .then(|| Recorder::new([width as f32, height as f32], 0.1))
    }

    fn draw(&self, ant: &Ant, recorder: &mut Recorder) {
        let middle = |cell: [usize; 2]| cell.map(|at| at as f32 + 0.5);
        let [width, height] = self.trail.size;
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        for cell in cells.filter(|&cell| ant.trail.has_food(cell)) {
            let pellet = Shape::disc(0.25).colored(Color::Green);
            recorder
                .actor(&format!("pellet {cell:?}"))
                .pose(middle(cell), 0.0)
                .show("pellet", pellet);
        }
        let mut actor = recorder.actor("ant");
        actor.pose(middle(ant.place), ant.heading as f32 * FRAC_PI_2).note("steps", ant.steps);
        actor.show("ant", Shape::dart(0.35).colored(Color::Red));
    }
}

impl World for Meadow {
    fn describe(&self) -> Description {
        let ants =
            Role::new("ant", 1, self.library.clone(), ["food", "steps"].into_iter().collect());
        Description::new(ants).deterministic().stepped(self.clone())
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        self.play_episodes(trial)
    }
}

impl Loadable for Meadow {
    fn starter() -> Starter {
        Starter::new(include_str!("../data/experiment.toml"))
            .with_file("meadow.trl", include_str!("../data/meadow.trl"))
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let path: String = table.take("trail")?.unwrap_or_default();
        let steps = table.take("steps")?;
        Ok(Self {
            library: include_str!("../data/nodes.kdl").parse()?,
            trail: Trail::parse(&table.read_file("trail", &path)?)?,
            steps: table.within("steps", steps, 1..=MAX_STEPS)?,
        })
    }
}
