//! The game, and the project's experiment as it is being edited.

use std::hash::{DefaultHasher, Hash, Hasher};

use std::sync::Arc;

use bt_chromosome::{Diagnostics, Tree};
use bt_evolve::{
    Ask, AskTell, Driver, Error, Evaluation, Experiment, Failure, Outcome, Recording, Trial,
    TrialId,
};
use toml_edit::DocumentMut;

use super::EXPERIMENT;
use super::buffers::Buffers;
use crate::project::{AnyWorld, Game};
use crate::support::error;

/// Every outcome behind a score is kept, so the studio plays no more than this of each case.
const MAX_TRIALS: usize = 1000;

pub(super) struct Setup {
    pub experiment: Experiment,
    pub world: Box<AnyWorld>,
    /// With every default filled in.
    pub resolved: DocumentMut,
    /// It is the same for as long as a tree's trials have the same outcomes.
    pub world_key: u64,
}

impl Setup {
    /// Trees that are being edited may be unfit, which must not take the game away.
    pub(super) fn load(
        game: Game,
        buffers: &Buffers,
        settings: &[String],
    ) -> Result<Arc<Setup>, Diagnostics> {
        let without = |keys: &[&str]| {
            let emptied = keys.iter().map(|key| format!("evolution.{key}=[]"));
            let settings = Vec::from_iter(emptied.chain(settings.iter().cloned()));
            game.load_through(&buffers.folder.root.join(EXPERIMENT), &settings, &|path| {
                buffers.source(path)
            })
        };
        let (mut experiment, world) =
            without(&["references"]).or_else(|_| without(&["references", "start"]))?;
        let evolution = experiment.evolution_mut();
        evolution.final_trials = evolution.final_trials.min(MAX_TRIALS);

        let (mut hasher, mut resolved) = (DefaultHasher::new(), DocumentMut::new());
        (evolution.seed, evolution.final_trials).hash(&mut hasher);
        for (name, text) in experiment.to_starter().files() {
            if name == EXPERIMENT {
                resolved = text.parse().expect("a resolved experiment is TOML");
            } else if name.contains('/') {
                (name, text).hash(&mut hasher);
            }
        }
        let mut rules = resolved.clone();
        rules.retain(|table, _| ["world", "roles"].contains(&table));
        rules.to_string().hash(&mut hasher);
        Ok(Arc::new(Setup { experiment, world, resolved, world_key: hasher.finish() }))
    }

    pub(super) fn evaluation(&self, tree: &Tree) -> Result<Evaluation, Error> {
        Evaluation::new(&self.experiment, vec![tree.clone()])
    }

    /// One of the trials behind a tree's score. The numbers go round.
    pub(super) fn trial(&self, tree: &Tree, number: usize) -> Result<Trial, Error> {
        let mut evaluation = self.evaluation(tree)?;
        let number = number % evaluation.trials_done().1.max(1);
        trials(&mut evaluation).nth(number).ok_or_else(|| error("the experiment has no trial"))
    }

    /// `None` if the game records no replays.
    pub(super) fn replay(
        &self,
        name: &str,
        tree: &Tree,
        number: usize,
    ) -> Result<Option<Recording>, Error> {
        let trial = self.trial(tree, number)?.with_replay();
        let outcome = self.play(&Driver::new(1)?, vec![trial.clone()])?.remove(0);
        let outcome = outcome.map_err(|failure| error(format!("the trial failed: {failure}")))?;
        let replay = outcome.replay().filter(|replay| replay.frames() > 0);
        Ok(replay.map(|replay| Recording::new(&self.experiment, name, &trial, replay)))
    }

    /// The outcomes of some trials, in their order.
    pub(super) fn play(&self, driver: &Driver, trials: Vec<Trial>) -> Result<Vec<Played>, Error> {
        let mut errand = Errand { trials: trials.into_iter(), outcomes: Vec::new() };
        driver.run(&*self.world, &mut errand)?;
        errand.outcomes.sort_by_key(|(id, _)| *id);
        Ok(errand.outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }
}

pub(super) type Played = Result<Outcome, Failure>;

/// Those that it has yet to ask for.
pub(super) fn trials(evaluation: &mut Evaluation) -> impl Iterator<Item = Trial> {
    std::iter::from_fn(|| if let Ask::Trial(trial) = evaluation.ask() { Some(trial) } else { None })
}

struct Errand {
    trials: std::vec::IntoIter<Trial>,
    outcomes: Vec<(TrialId, Played)>,
}

impl AskTell for Errand {
    fn ask(&mut self) -> Ask {
        self.trials.next().map_or(Ask::Done, Ask::Trial)
    }

    fn tell(&mut self, id: TrialId, outcome: Played) -> Result<(), Error> {
        self.outcomes.push((id, outcome));
        Ok(())
    }
}
