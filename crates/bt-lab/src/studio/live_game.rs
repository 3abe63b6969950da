//! Runs a game in real time, for as long as the page asks for frames.

use std::sync::{Arc, mpsc};

use bt_evolve::live::{Input, Live};
use bt_evolve::{Ending, Error, Failure, Recording, Trial};
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::Setup;
use crate::project::AnyWorld;
use crate::support::error;

/// The most game time that one request can ask for.
const MAX_SECONDS: f64 = 2.0;
const MAX_STEPS: usize = 2000;

/// The keys that are held, and how much game time is to pass.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Keys {
    direction: [i8; 2],
    is_hurrying: bool,
    seconds: f64,
}

type Begin = for<'a> fn(&'a AnyWorld, &Trial) -> Result<Box<dyn Live + 'a>, Failure>;
type Job = Box<dyn FnOnce(&mut Result<Box<dyn Live + '_>, Failure>) + Send>;

/// A handle to a running game. The game borrows its world and need not be `Send`, so it stays on its own thread,
/// which is sent jobs.
pub(super) struct LiveGame {
    setup: Arc<Setup>,
    name: String,
    trial: Trial,
    jobs: mpsc::Sender<Job>,
    step_seconds: f64,
    steps: u64,
    /// The game time, in seconds, that has been asked for and not played yet.
    backlog: f64,
    ending: Option<Ending>,
}

impl LiveGame {
    pub(super) fn new(
        setup: Arc<Setup>,
        name: String,
        trial: Trial,
        begin: Begin,
    ) -> Result<Self, Error> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (thread_setup, thread_trial) = (setup.clone(), trial.clone());
        std::thread::spawn(move || {
            let mut live = begin(&*thread_setup.world, &thread_trial);
            queue.into_iter().for_each(|job| job(&mut live));
        });
        let mut game = Self {
            setup,
            name,
            trial,
            jobs,
            step_seconds: 1.0,
            steps: 0,
            backlog: 0.0,
            ending: None,
        };
        game.step_seconds = game.with(|live| live.scenery().finish().frame_seconds())?;
        Ok(game)
    }

    fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut dyn Live) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (answer, answered) = mpsc::channel();
        _ = self.jobs.send(Box::new(move |live| {
            let live = live.as_mut().map_err(|failure| error(failure.to_string()));
            _ = answer.send(live.map(|live| job(&mut **live)));
        }));
        answered.recv().map_err(|_| error("the game has panicked; the terminal says where"))?
    }

    pub(super) fn situation(&self) -> Result<Vec<f64>, Error> {
        self.with(|live| live.situation())
    }

    /// Lets time pass. In a lesson, `choose` gives the action before each step.
    pub(super) fn advance(
        &mut self,
        keys: Keys,
        mut choose: impl FnMut(&Self) -> Result<Option<usize>, Error>,
    ) -> Result<(), Error> {
        let [x, y] = keys.direction.map(|part| f32::from(part.signum()));
        let mut input = Input::default();
        input.direction = [x, y].map(|part| part / (x * x + y * y).sqrt().max(1.0));
        input.is_shift_held = keys.is_hurrying;
        self.backlog += keys.seconds.clamp(0.0, MAX_SECONDS);
        let due = (self.backlog / self.step_seconds + 1e-6).floor();
        self.backlog -= due * self.step_seconds;
        for _ in 0..(due as usize).min(MAX_STEPS) {
            if self.ending.is_some() {
                break;
            }
            input.action = choose(self)?;
            let stepped = self.with(move |live| live.step(input))?;
            self.ending = stepped.map_err(|failure| error(failure.to_string()))?;
            self.steps += 1;
        }
        Ok(())
    }

    /// Returns the current state of the game, as a recording of one frame.
    pub(super) fn view(&self) -> Result<Value, Error> {
        let (replay, focus) = self.with(|live| {
            let mut recorder = live.scenery();
            live.draw(&mut recorder);
            recorder.end_frame();
            (recorder.finish(), live.focus().to_owned())
        })?;
        Ok(json!({
            "recording": Recording::new(&self.setup.experiment, &self.name, &self.trial, &replay),
            "focus": focus,
            "seconds": self.steps as f64 * self.step_seconds,
            "ending": self.ending.map(|ending| if ending == Ending::Won { "won" } else { "lost" }),
        }))
    }
}
