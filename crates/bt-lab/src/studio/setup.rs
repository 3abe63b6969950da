//! Loads the project's experiment and its world from the files as they are being edited.

use std::path::Path;
use std::sync::Arc;

use bt_chromosome::{Diagnostics, Tree};
use bt_evolve::{Ask, AskTell, Error, Evaluation, Experiment, Trial};
use toml_edit::DocumentMut;

use super::EXPERIMENT;
use super::buffers::Buffers;
use crate::project::{AnyWorld, Game};
use crate::support::error;

/// The studio keeps every outcome behind a score, so it plays at most this many trials of each case.
const MAX_TRIALS: usize = 1000;

pub(super) struct Setup {
    pub experiment: Experiment,
    pub world: Box<AnyWorld>,
    /// The experiment file with every default filled in.
    pub resolved: DocumentMut,
}

impl Setup {
    /// Leaves out the reference trees, and the start trees if they do not load. A tree that is being edited may
    /// be invalid, which must not take the whole experiment away.
    pub(super) fn load(
        game: Game,
        buffers: &Buffers,
        settings: &[String],
    ) -> Result<Arc<Self>, Diagnostics> {
        let (file, read) =
            (buffers.folder.root.join(EXPERIMENT), |path: &Path| buffers.source(path));
        let without = |keys: &[&str]| {
            let emptied = keys.iter().map(|key| format!("evolution.{key}=[]"));
            (game.load_through)(&file, &Vec::from_iter(emptied.chain(settings.to_vec())), &read)
        };
        let (mut experiment, world) =
            without(&["references"]).or_else(|_| without(&["references", "start"]))?;
        let trials = &mut experiment.evolution_mut().final_trials;
        *trials = MAX_TRIALS.min(*trials);

        let files = experiment.to_starter();
        let resolved = files.files().find(|(name, _)| *name == EXPERIMENT);
        let resolved = resolved.and_then(|(_, text)| text.parse().ok()).unwrap_or_default();
        Ok(Arc::new(Self { experiment, world, resolved }))
    }

    /// Returns one of the trials behind a tree's score. Numbers past the last trial wrap around.
    pub(super) fn trial(&self, tree: &Tree, number: usize) -> Result<Trial, Error> {
        let mut evaluation = Evaluation::new(&self.experiment, vec![tree.clone()])?;
        let number = number % evaluation.trials_done().1.max(1);
        match (0..=number).map(|_| evaluation.ask()).last() {
            Some(Ask::Trial(trial)) => Ok(trial),
            _ => Err(error("the experiment has no trial")),
        }
    }
}
