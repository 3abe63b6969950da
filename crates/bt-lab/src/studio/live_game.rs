//! A game that runs in real time, for as long as the page asks for frames.

use std::sync::{Arc, mpsc};

use bt_evolve::live::{Input, Live};
use bt_evolve::{Ending, Error, Failure, Recording, Trial, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::Setup;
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

pub(super) type Begin =
    for<'a> fn(&'a (dyn World + Send), &Trial) -> Result<Box<dyn Live + 'a>, Failure>;
type Job = Box<dyn FnOnce(Result<&mut dyn Live, &Failure>) + Send>;

/// The game borrows from its world and need not be `Send`, so it stays on a thread that is sent jobs.
pub(super) struct LiveGame {
    setup: Arc<Setup>,
    name: String,
    trial: Trial,
    jobs: mpsc::Sender<Job>,
    step_seconds: f64,
    steps: u64,
    /// The time that has been asked for and not yet played.
    owed: f64,
    ending: Option<Ending>,
}

impl LiveGame {
    pub(super) fn new(
        setup: Arc<Setup>,
        name: String,
        trial: Trial,
        begin: Begin,
    ) -> Result<Self, Error> {
        let ((jobs, queue), own) = (mpsc::channel::<Job>(), (setup.clone(), trial.clone()));
        std::thread::spawn(move || {
            let mut live = begin(&*own.0.world, &own.1);
            for job in queue {
                job(live.as_mut().map(|live| &mut **live as &mut dyn Live).map_err(|own| &*own));
            }
        });
        let mut game =
            Self { setup, name, trial, jobs, step_seconds: 1.0, steps: 0, owed: 0.0, ending: None };
        game.step_seconds = game.with(|live| live.scenery().finish().frame_seconds())?;
        Ok(game)
    }

    fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut dyn Live) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (answer, answered) = mpsc::channel();
        _ = self
            .jobs
            .send(Box::new(move |live| _ = answer.send(live.map(job).map_err(Failure::clone))));
        let result =
            answered.recv().map_err(|_| error("the game has panicked; the terminal says where"))?;
        result.map_err(|failure| error(failure.to_string()))
    }

    pub(super) fn situation(&self) -> Result<Vec<f64>, Error> {
        self.with(|live| live.situation())
    }

    /// Lets time pass. Before each step `choose` gives a lesson's action.
    pub(super) fn advance(
        &mut self,
        keys: Keys,
        mut choose: impl FnMut(&Self) -> Result<Option<usize>, Error>,
    ) -> Result<(), Error> {
        let [x, y] = keys.direction.map(|own| f32::from(own.signum()));
        let mut input = Input::default();
        input.direction = [x, y].map(|own| own / (x * x + y * y).sqrt().max(1.0));
        input.is_shift_held = keys.is_hurrying;
        self.owed += keys.seconds.clamp(0.0, MAX_SECONDS);
        let due = (self.owed / self.step_seconds + 1e-6).floor();
        self.owed -= due * self.step_seconds;
        for _ in 0..(due as usize).min(MAX_STEPS) {
            if self.ending.is_some() {
                break;
            }
            input.action = choose(self)?;
            self.ending = self
                .with(move |live| live.step(input))?
                .map_err(|failure| error(failure.to_string()))?;
            self.steps += 1;
        }
        Ok(())
    }

    /// The game now, as a recording of one frame.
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
