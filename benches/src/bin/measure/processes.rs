//! `measure processes`: what it costs to play a trial in another process, and what more workers gain with slow trials.

use std::time::Duration;

use bt_evolve::{
    Description, Driver, Evaluation, Experiment, Failure, GameLog, Launcher, Outcome, Processes,
    Run, Starter, Trial, World,
};
use btlab_suite::{TUNED, Task};
use serde_json::json;

use crate::Result;
use crate::figure::Figure;
use crate::timing::{Rounds, seconds};

const EMPTY_TRIALS: usize = 2000;
const SLEEP: Duration = Duration::from_millis(50);
const WORKERS: usize = 8;

/// The suite's duel, whose trials either are not played at all, or are played and then take [`SLEEP`].
pub(crate) enum Game {
    Empty(Task),
    Sleeping(Task),
}

impl World for Game {
    fn describe(&self) -> Description {
        let (Self::Empty(task) | Self::Sleeping(task)) = self;
        task.world.describe()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        match self {
            Self::Empty(task) => {
                let role = task.experiment.description().role();
                Ok(Outcome::new(0)
                    .with_records(role.name(), [vec![0.0; role.measures().names().len()]]))
            }
            Self::Sleeping(task) => task.world.play(trial).inspect(|_| std::thread::sleep(SLEEP)),
        }
    }
}

pub(crate) fn serve(game: fn(Task) -> Game) -> Result<Vec<Figure>> {
    bt_evolve::serve(&game(TUNED[0]()))?;
    Ok(Vec::new())
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (here, (mut experiment, there)) = (Game::Empty(TUNED[0]()), start("empty-game", 1)?);
    experiment.evolution_mut().final_trials = EMPTY_TRIALS;
    let (driver, evaluation) =
        (Driver::new(1)?, Evaluation::new(&experiment, vec![TUNED[0]().hand_made])?);
    let milliseconds = |world: &dyn World| {
        let play =
            || driver.run(world, &mut evaluation.clone()).expect("an empty trial cannot fail");
        1000.0 * seconds(play) / EMPTY_TRIALS as f64
    };
    let rounds = Rounds::new(9, |_| [milliseconds(&here), milliseconds(&there)]);
    let [one, many] = [search_seconds(1)?, search_seconds(WORKERS)?];
    Ok(vec![
        Figure::new("empty_trial_ms_in_process", rounds.median(|[here, _]| here)),
        Figure::new("overhead_ms", rounds.median(|[here, there]| there - here)).at_most(0.3),
        Figure::new("one_worker_seconds", one),
        Figure::new("eight_workers_speedup", one / many).at_least(6.0),
    ])
}

/// Starts this program as one of the games, and returns the duel's default search with it.
fn start(game: &str, copies: usize) -> Result<(Experiment, Processes)> {
    let (launcher, duel) = (Launcher::new(GameLog::new(|_| ())), TUNED[0]().experiment);
    let command = json!([std::env::current_exe()?, game]);
    let settings = [format!("world.command={command}"), "fitness.size=-1".to_owned()];
    let (_, world) =
        launcher.load_through(Starter::new(""), None, &settings, Experiment::read_file)?;
    Ok((duel, launcher.processes(&world, copies)?))
}

/// Times a whole run, from the start of the game to the report.
fn search_seconds(workers: usize) -> Result<f64> {
    let (folder, mut played) = (tempfile::tempdir()?, Ok(()));
    let run = || -> Result<()> {
        let (experiment, game) = start("sleeping-game", workers)?;
        Ok(Driver::new(workers)?.run(&game, &mut Run::start(&folder, experiment)?)?)
    };
    let time = seconds(|| played = run());
    played.map(|()| time)
}
