//! One agent with its clock and its chance, and its place in a trial.

use std::cell::RefCell;
use std::rc::Rc;

use bt_runtime::{Agent, Snapshot, Status};
use bt_world::Tally;
use bt_world::trace::Tracer;
use serde::{Deserialize, Serialize};

use crate::leaves::{Announcer, Leaf, Leaves};

/// The trial that is being played. It is `None` once its outcome has been told.
pub(crate) type Playing = Rc<RefCell<Option<Tally>>>;

/// An agent's place in a trial.
#[derive(Clone)]
pub(crate) struct Seat {
    pub playing: Playing,
    pub role: String,
    pub index: usize,
}

impl Seat {
    /// Returns `None` if the trial is over.
    pub(crate) fn with_tally<T>(
        &self,
        work: impl FnOnce(&mut Tally, (&str, usize)) -> T,
    ) -> Option<T> {
        Some(work(self.playing.borrow_mut().as_mut()?, (&self.role, self.index)))
    }
}

pub(crate) struct Brain {
    pub agent: Agent<Leaf>,
    pub leaves: Leaves,
    pub finished: Announcer,
    seat: Option<Seat>,
    tracer: Option<Tracer>,
}

/// What a saved game holds of a player, besides its blackboard.
#[derive(Serialize, Deserialize)]
struct Saved {
    agent: Snapshot,
    seconds: f64,
    random: u64,
}

impl Brain {
    pub(crate) fn new(
        agent: Agent<Leaf>,
        mut leaves: Leaves,
        finished: Announcer,
        seat: Option<Seat>,
    ) -> Self {
        let start = |tally: &mut Tally, agent: (&str, usize)| {
            let is_watched = tally.trial().wants_coverage() || tally.trial().wants_replay();
            leaves.log = is_watched.then(Vec::new);
            tally.watch().tracer(agent)
        };
        let tracer = seat.as_ref().and_then(|seat| seat.with_tally(start)).flatten();
        Self { agent, leaves, finished, seat, tracer }
    }

    pub(crate) fn tick(&mut self, delta: f64) -> Status {
        let status = match &mut self.tracer {
            Some(tracer) => tracer.tick(&mut self.agent, &mut self.leaves),
            None => self.agent.tick(&mut self.leaves),
        };
        self.leaves.seconds += delta;
        self.report(1);
        status
    }

    pub(crate) fn interrupt(&mut self) {
        match &mut self.tracer {
            Some(tracer) => tracer.interrupt(&mut self.agent, &mut self.leaves),
            None => self.agent.interrupt(&mut self.leaves),
        }
        self.report(0);
    }

    pub(crate) fn reset(&mut self) {
        match &mut self.tracer {
            Some(tracer) => tracer.reset(&mut self.agent, &mut self.leaves),
            None => self.agent.reset(&mut self.leaves),
        }
        self.report(0);
    }

    /// Tells the trial what the tree has done. A leaf may use the trial too, so this waits for the end of the tick.
    fn report(&mut self, steps: u64) {
        let Some(seat) = &self.seat else { return };
        seat.with_tally(|tally, agent| {
            tally.count_steps(steps);
            self.tracer.iter_mut().for_each(|tracer| tally.watch().collect(tracer));
            self.leaves.log.iter_mut().for_each(|log| tally.watch().observe(agent, log.drain(..)));
        });
    }

    pub(crate) fn save(&self) -> String {
        let saved = Saved {
            agent: self.agent.snapshot(),
            seconds: self.leaves.seconds,
            random: self.leaves.random.get_seed(),
        };
        serde_json::to_string(&saved).expect("it holds only numbers and lists")
    }

    /// Aborts what is running, unless the text does not fit the tree.
    pub(crate) fn restore(&mut self, text: &str) -> Result<(), String> {
        let Saved { agent, seconds, random } =
            serde_json::from_str(text).map_err(|cause| format!("the state is damaged: {cause}"))?;
        let agent = Agent::restore(self.agent.tree(), agent).map_err(|error| error.to_string())?;
        self.reset();
        (self.agent, self.leaves.seconds, self.leaves.random) =
            (agent, seconds, fastrand::Rng::with_seed(random));
        Ok(())
    }
}
