//! Loads the experiment of a game in another process, and asks the game for what the experiment leaves out.

use std::path::Path;
use std::sync::Mutex;

use bt_files::{Diagnostic, Diagnostics, Source};
use bt_world::protocol::Declaration;
use bt_world::{Failure, Starter, World, WorldTable};

use super::external::{External, NO_COMMAND, read_launch, take_main_role};
use super::load::stack;
use super::world_table::peek_world;
use crate::exec::{GameLog, GameProcess, Launch, Processes, lock};
use crate::experiment::Experiment;

/// Starts the game that an experiment's `world.command` names. That may be any program, so use it only on experiments
/// that you trust.
///
/// ```no_run
/// # use std::path::Path;
/// # use bt_evolve::{Driver, GameLog, Launcher, Run};
/// let launcher = Launcher::new(GameLog::new(|notice| eprintln!("{notice}")));
/// let (experiment, world) = launcher.load(Path::new("wolves"), &[])?;
/// let game = launcher.processes(&world, 4)?;
/// game.start()?;
/// let mut run = Run::start("runs/wolves", experiment)?;
/// game.log().write_into(Path::new("runs/wolves"))?;
/// Driver::new(4)?.run(&game, &mut run)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Launcher {
    log: GameLog,
    asked: Mutex<Option<Asked>>,
}

/// The last game that was started for its declaration.
#[derive(Debug)]
struct Asked {
    launch: Launch,
    answer: Result<Declaration, Failure>,
    /// It is kept for the first trials.
    process: Option<GameProcess>,
}

impl Launcher {
    /// Makes a launcher whose games print to this log.
    pub fn new(log: GameLog) -> Self {
        Self { log, asked: Mutex::new(None) }
    }

    /// Like [`Experiment::load`]. But if the experiment has a command, and lacks its nodes or its measures, this starts
    /// the game. What the game declares then gives the defaults of `[world]`. It asks the same command only once.
    pub fn load(
        &self,
        file: &Path,
        settings: &[String],
    ) -> Result<(Experiment, External), Diagnostics> {
        self.load_through(Starter::new(""), Some(file), settings, Experiment::read_file)
    }

    /// Like [`load`](Self::load), with the further arguments of [`Experiment::load_through`].
    pub fn load_through(
        &self,
        starter: Starter,
        file: Option<&Path>,
        settings: &[String],
        read: impl Fn(&Path) -> Result<Source, Diagnostic>,
    ) -> Result<(Experiment, External), Diagnostics> {
        let layers = stack(starter.clone(), file, settings, &read)?;
        let Some(launch) = peek_world(&layers, launch_if_undeclared)? else {
            return Experiment::load_through(starter, file, settings, &read);
        };
        let declaration =
            self.ask(launch).map_err(|failure| Diagnostic::error(failure.to_string()))?;
        Experiment::load_through(External::starter_of(declaration, &starter), file, settings, &read)
    }

    /// Whether [`load`](Self::load) would start the game.
    pub fn would_start(file: Option<&Path>, settings: &[String]) -> bool {
        let layers = stack(Starter::new(""), file, settings, &Experiment::read_file);
        matches!(layers.map(|layers| peek_world(&layers, launch_if_undeclared)), Ok(Ok(Some(_))))
    }

    /// Returns the game's processes, of which there will be at most `copies`. None is started before it is needed.
    /// This fails if the experiment has no command.
    pub fn processes(&self, world: &External, copies: usize) -> Result<Processes, Failure> {
        let launch = world.launch().ok_or_else(|| Failure::fatal(NO_COMMAND))?;
        let mut asked = lock(&self.asked);
        let first = asked
            .as_mut()
            .filter(|asked| asked.launch == *launch)
            .and_then(|asked| asked.process.take());
        Processes::new(
            (launch.clone(), world.describe(), world.settings()?),
            self.log.clone(),
            copies,
            first,
        )
    }

    /// Forgets what a game has declared, so that it is asked again.
    pub fn forget(&self) {
        *lock(&self.asked) = None;
    }

    fn ask(&self, launch: Launch) -> Result<Declaration, Failure> {
        let mut asked = lock(&self.asked);
        asked.take_if(|asked| asked.launch != launch);
        let start = || {
            let started = GameProcess::start(&launch, &self.log, false);
            let answer =
                started.as_ref().map(|process| process.declaration.clone()).map_err(Failure::clone);
            Asked { launch, answer, process: started.ok() }
        };
        asked.get_or_insert_with(start).answer.clone()
    }
}

impl Drop for Asked {
    fn drop(&mut self) {
        GameProcess::end_all(self.process.take());
    }
}

/// Returns how to start the game, if only the game can tell its nodes or its measures.
fn launch_if_undeclared(table: &mut WorldTable<'_>) -> Result<Option<Launch>, Diagnostic> {
    let role = take_main_role(table)?;
    let is_undeclared = role.nodes.is_none() || role.all_measures().names().len() == 0;
    Ok(read_launch(table)?.filter(|_| is_undeclared))
}
