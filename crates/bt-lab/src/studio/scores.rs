//! Scores the known trees on a background thread.

use std::sync::{Arc, Mutex, mpsc};

use bt_chromosome::Tree;
use bt_evolve::fitness::TREE_SIZE;
use bt_evolve::{Ask, AskTell, Driver, Error, Failure, Outcome, Scoreboard, TrialId};
use serde_json::{Value, json};

use super::lock;
use super::setup::Setup;

pub(super) struct Scores {
    /// `None` until the project has had a valid experiment.
    current: Option<SharedBoard>,
    /// Each board that is sent here is played until it has no more trials to ask for.
    to_play: Option<mpsc::Sender<SharedBoard>>,
    threads: usize,
    /// Increases whenever trials may get other outcomes. Each value has its own scoreboard.
    pub world_key: u64,
}

/// A scoreboard that the server can read and change while its trials are played in the setup's world.
#[derive(Clone)]
struct SharedBoard {
    setup: Arc<Setup>,
    board: Arc<Mutex<Scoreboard>>,
}

impl AskTell for SharedBoard {
    fn ask(&mut self) -> Ask {
        lock(&self.board).ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        lock(&self.board).tell(id, outcome)
    }
}

impl Scores {
    pub(super) fn new(threads: usize) -> Self {
        Self { current: None, to_play: None, threads, world_key: 0 }
    }

    /// Starts threads that play boards until the sender is dropped.
    fn start_playing(threads: usize) -> Option<mpsc::Sender<SharedBoard>> {
        let (driver, (to_play, queue)) =
            (Driver::new(threads).ok()?, mpsc::channel::<SharedBoard>());
        std::thread::spawn(move || {
            for mut shared in queue {
                // The scoreboard keeps each error with its tree, so none is lost here.
                _ = driver.run(&*shared.setup.clone().world, &mut shared);
            }
        });
        Some(to_play)
    }

    /// Sets the trees to score, the most urgent first. Without a setup, scoring stops.
    pub(super) fn set_trees(&mut self, setup: Option<&Arc<Setup>>, trees: Vec<Tree>) {
        if let Some(setup) = setup {
            self.set_setup(setup);
        }
        if let Some(current) = &self.current {
            lock(&current.board).set_trees(trees);
            self.to_play.iter().for_each(|to_play| _ = to_play.send(current.clone()));
        }
    }

    /// Another world gets a new scoreboard and new threads, so that trials that still play in the old world neither reach it
    /// nor hold it up.
    fn set_setup(&mut self, setup: &Arc<Setup>) {
        match &mut self.current {
            Some(current) if Arc::ptr_eq(&current.setup, setup) => {}
            Some(current) if current.setup.has_same_trials(setup) => {
                lock(&current.board).set_experiment(setup.experiment.clone());
                current.setup = setup.clone();
            }
            current => {
                current.iter().for_each(|old| lock(&old.board).set_trees([]));
                let board = Arc::new(Mutex::new(Scoreboard::new(setup.experiment.clone())));
                *current = Some(SharedBoard { setup: setup.clone(), board });
                (self.to_play, self.world_key) =
                    (Self::start_playing(self.threads), self.world_key + 1);
            }
        }
    }

    /// Returns a tree's score so far, and how many of its trials have been played. Limits refer to the tree `start`.
    pub(super) fn view(&self, tree: &Tree, start: Option<&Tree>) -> Value {
        let board = self.current.as_ref().map(|current| lock(&current.board));
        match board.as_ref().and_then(|board| board.get(tree)) {
            Some(Ok(evaluation)) => {
                let (done, all) = evaluation.trials_done();
                let mut view = json!({ "done": done, "all": all });
                if let Some(score) = evaluation.scores().first().filter(|_| done > 0) {
                    view["score"] = json!(score);
                    view["score"]["measures"][TREE_SIZE] = tree.size().into();
                    let start =
                        start.and_then(|start| board.as_ref()?.get(start)?.ok()?.scores().first());
                    view["score"]["limits"] = json!(score.limits(start));
                }
                view
            }
            Some(Err(error)) => json!({ "done": 0, "all": 0, "error": format!("{error:#}") }),
            None => json!({ "done": 0, "all": 0 }),
        }
    }
}
