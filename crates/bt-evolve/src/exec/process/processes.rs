//! The copies of a game that play a run's trials.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, Once, PoisonError};

use bt_world::{Description, Failure, Outcome, Trial, World, protocol};

use super::game_process::Trouble;
use super::{GameLog, GameProcess, Launch, lock};

/// The user is told of this many failures. Later ones go only to the log.
const ANNOUNCED_FAILURES: usize = 3;

const CLOSED: &str = "the game has been closed";

/// A game in other processes, as a [`World`]. A [`Launcher`](crate::Launcher) makes one.
///
/// Each call of `play` takes an idle copy of the game, or starts another. A copy that has failed in any way is ended.
/// All end when this is dropped, or when the program that holds it dies.
#[derive(Debug)]
pub struct Processes {
    launch: Launch,
    description: Description,
    welcome: String,
    log: GameLog,
    pool: Mutex<Pool>,
    changed: Condvar,
    is_open: AtomicBool,
    has_compared: Once,
}

#[derive(Debug, Default)]
struct Pool {
    idle: Vec<GameProcess>,
    /// The copies that are idle, playing or being started, and the most that there may be.
    copies: usize,
    most: usize,
    /// Until one copy has started, no second one does. Its command may be building the game.
    has_worked: bool,
    /// Threads are served in the order in which they came: the next one's ticket, and the next one to give out.
    tickets: (u64, u64),
    failures: usize,
}

impl Processes {
    /// `settings` is the table `[world.game]`, and `first` is a copy that has had no welcome yet.
    pub(crate) fn new(
        (launch, description, settings): (Launch, Description, serde_json::Value),
        log: GameLog,
        most: usize,
        first: Option<GameProcess>,
    ) -> Result<Self, Failure> {
        let (welcome, has_worked) =
            (protocol::welcome_line(&description, &settings)?, first.is_some());
        let (idle, copies) = (Vec::from_iter(first), usize::from(has_worked));
        let pool = Pool { idle, copies, most: most.max(1), has_worked, ..Pool::default() }.into();
        Ok(Self {
            launch,
            description,
            welcome,
            log,
            pool,
            changed: Condvar::new(),
            is_open: true.into(),
            has_compared: Once::new(),
        })
    }

    /// Makes sure that a copy is running and fits the experiment, to find out early if the game cannot be started.
    pub fn start(&self) -> Result<(), Failure> {
        self.take().map(|process| self.put_back(Some(process)))
    }

    /// Makes all trials fail from now on, including those that are being played. Their copies are killed.
    pub fn close(&self) {
        self.is_open.store(false, Ordering::Relaxed);
    }

    /// Where the game's output goes.
    pub fn log(&self) -> &GameLog {
        &self.log
    }

    /// Whether it would start the same game, and tell it the same.
    pub fn is_like(&self, other: &Self) -> bool {
        self.launch == other.launch && self.welcome == other.welcome
    }

    /// Returns a copy that is ready for a trial. A failure is fatal.
    fn take(&self) -> Result<GameProcess, Failure> {
        let process = loop {
            let (mut idle, has_worked) = self.wait_for_turn();
            if !self.is_open.load(Ordering::Relaxed) {
                self.put_back(idle);
                return Err(Failure::fatal(CLOSED));
            }
            if let Some(process) = idle.take_if(|process| !process.has_ended()) {
                break process;
            }
            match GameProcess::start(&self.launch, &self.log, has_worked) {
                Ok(process) => break process,
                Err(failure) => self.do_without_copy(failure)?,
            }
        };
        if !process.is_welcomed {
            lock(&self.pool).has_worked = true;
            self.changed.notify_all();
            if let Err(misfit) = process.declaration.check_fit(&self.description) {
                self.put_back(Some(process));
                return Err(Failure::fatal(format!("{misfit:#}")));
            }
            self.has_compared.call_once(|| {
                for difference in process.declaration.differences(&self.description) {
                    self.log.announce(&format!("warning: {difference}"));
                }
            });
        }
        Ok(process)
    }

    /// Returns an idle copy, or none if the caller is to start one, and whether any has started before.
    fn wait_for_turn(&self) -> (Option<GameProcess>, bool) {
        let mut pool = lock(&self.pool);
        let ticket = pool.tickets.1;
        pool.tickets.1 += 1;
        let must_wait = |pool: &mut Pool| {
            let most = if pool.has_worked { pool.most } else { 1 };
            pool.tickets.0 != ticket || pool.idle.is_empty() && pool.copies >= most
        };
        let mut pool =
            self.changed.wait_while(pool, must_wait).unwrap_or_else(PoisonError::into_inner);
        let idle = pool.idle.pop();
        pool.tickets.0 += 1;
        pool.copies += usize::from(idle.is_none());
        self.changed.notify_all();
        (idle, pool.has_worked)
    }

    /// Some games cannot run twice at once. A copy that does not start is therefore fatal only if it is the only one.
    fn do_without_copy(&self, failure: Failure) -> Result<(), Failure> {
        let mut pool = lock(&self.pool);
        pool.copies -= 1;
        self.changed.notify_all();
        if pool.copies == 0 {
            return Err(failure);
        }
        pool.most = pool.copies;
        self.log.announce(&format!("warning: going on with fewer copies of the game; {failure}"));
        Ok(())
    }

    /// Returns a copy that was taken, or with `None` makes room for another in its place.
    fn put_back(&self, process: Option<GameProcess>) {
        let mut pool = lock(&self.pool);
        pool.copies -= usize::from(process.is_none());
        pool.idle.extend(process);
        self.changed.notify_all();
    }

    fn play_on(
        &self,
        process: &mut GameProcess,
        trial: &Trial,
        mut messages: String,
    ) -> Result<Outcome, Trouble> {
        if !std::mem::replace(&mut process.is_welcomed, true) {
            messages.insert_str(0, &self.welcome);
        }
        let answer = process.exchange(&messages, self.launch.timeout, &self.is_open)?;
        Ok(protocol::read_answer(&answer, trial, &self.description, &process.declaration)?)
    }

    fn fail(&self, process: GameProcess, trial: &Trial, trouble: Trouble) -> Failure {
        let (number, cause, output) = process.fail(trouble, self.launch.timeout);
        self.put_back(None);
        let first_line = cause.lines().next().unwrap_or_default().replace(char::is_control, " ");
        let line =
            format!("copy {number} of the game has failed in trial {}: {first_line}", trial.id());
        let mut pool = lock(&self.pool);
        pool.failures += 1;
        match pool.failures {
            ..ANNOUNCED_FAILURES => self.log.announce(&line),
            ANNOUNCED_FAILURES => {
                self.log.announce(&format!("{line}\nFurther failures are not shown here."))
            }
            _ => self.log.record(&line),
        }
        Failure::new(cause + &output)
    }
}

impl World for Processes {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let message = protocol::trial_line(&self.description, trial)?;
        let mut process = self.take()?;
        match self.play_on(&mut process, trial, message) {
            Ok(outcome) => {
                self.put_back(Some(process));
                Ok(outcome)
            }
            Err(Trouble::Unwanted) => {
                self.put_back(None);
                Err(Failure::fatal(CLOSED))
            }
            Err(trouble) => Err(self.fail(process, trial, trouble)),
        }
    }

    fn retries(&self) -> Option<u32> {
        Some(self.launch.retries)
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        GameProcess::end_all(lock(&self.pool).idle.drain(..));
    }
}
