//! Connects the game to btlab. `Stepped` says how one game starts, advances and is measured, and `Loadable` builds
//! the world from an experiment file.

use std::f32::consts::FRAC_PI_2;

use bt_derive::{Record, stepped};
use bt_lab::evolve::chromosome::Diagnostics;
use bt_lab::evolve::replay::{Color, Recorder, Shape};
use bt_lab::evolve::{Description, Ending, Failure, Loadable, Starter, Stepped, WorldTable};

use crate::ant::Ant;
use crate::trail::Trail;

/// The ant loses after this many ticks without a step. Otherwise a tree that never acts would never
/// finish.
const MAX_IDLE_TICKS: u32 = 8;
/// The largest step budget that an experiment may set.
const MAX_STEPS: u32 = 100_000;

/// Each frame of a replay scans the whole grid, so a larger grid gets no replay.
const MAX_REPLAY_CELLS: usize = 100 * 100;

/// The ant's world: a trail of pellets, and the number of steps in which the ant must eat them. It
/// never changes, and each game starts from a copy of the trail.
#[derive(Clone, Debug)]
pub struct Meadow {
    pub(crate) trail: Trail,
    steps: u32,
}

/// The measures of one game.
#[derive(Record)]
struct Meal {
    food: usize,
    steps: u32,
}

#[stepped(role = "ant")]
impl Stepped for Meadow {
    type Episode = Ant;

    fn describe(&self, game: Description) -> Description {
        game.deterministic()
    }

    fn begin(&self, _case: &str, _seed: u64) -> Result<Ant, Failure> {
        Ok(Ant::new(self.trail.clone()))
    }

    /// Finishes a frame after the tree has been ticked, and returns the ending if the game is over.
    fn step(&self, ant: &mut Ant) -> Result<Option<Ending>, Failure> {
        ant.idle += 1;
        if ant.trail.pellets == 0 {
            Ok(Some(Ending::Won))
        } else if ant.steps >= self.steps || ant.idle > MAX_IDLE_TICKS {
            Ok(Some(Ending::Lost))
        } else {
            Ok(None)
        }
    }

    fn measure(&self, ant: &Ant) -> Meal {
        Meal { food: self.trail.pellets - ant.trail.pellets, steps: ant.steps }
    }

    /// Starts a replay. This method and `draw` are optional.
    fn scenery(&self, _: &Ant) -> Option<Recorder> {
        let [width, height] = self.trail.size;
        if width * height > MAX_REPLAY_CELLS {
            return None;
        }
        Some(Recorder::new([width as f32, height as f32], 0.1))
    }

    fn draw(&self, ant: &Ant, recorder: &mut Recorder) {
        let middle = |cell: [usize; 2]| cell.map(|at| at as f32 + 0.5);
        let [width, height] = self.trail.size;
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        for cell in cells.filter(|&cell| ant.trail.has_food(cell)) {
            let pellet = Shape::disc(0.25).colored(Color::Green);
            let mut actor = recorder.actor(&format!("pellet {cell:?}"));
            actor.pose(middle(cell), 0.0).show("pellet", pellet);
        }
        let mut actor = recorder.actor("ant");
        actor.pose(middle(ant.place), ant.heading as f32 * FRAC_PI_2).note("steps", ant.steps);
        actor.show("ant", Shape::dart(0.35).colored(Color::Red));
    }
}

impl Loadable for Meadow {
    /// Returns the files of the default experiment, which the command `new` also writes.
    fn starter() -> Starter {
        Starter::new(include_str!("../data/experiment.toml"))
            .with_file("meadow.trl", include_str!("../data/meadow.trl"))
    }

    /// Reads the experiment's `[world]` table.
    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let path: String = table.take("trail")?.unwrap_or_default();
        let steps = table.take("steps")?;
        Ok(Self {
            trail: Trail::parse(&table.read_file("trail", &path)?)?,
            steps: table.within("steps", steps, 1..=MAX_STEPS)?,
        })
    }
}
