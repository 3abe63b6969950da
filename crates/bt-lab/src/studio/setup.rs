//! Loads the project's experiment and its world from the files as they are being edited.

use std::path::Path;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Diagnostics, Tree};
use bt_evolve::{Ask, AskTell, Error, Evaluation, Experiment, GameLog, Run, Trial};
use toml_edit::DocumentMut;

use super::EXPERIMENT;
use super::files::Files;
use super::folder::Folder;
use super::host::Host;
use crate::project::{AnyWorld, Game, LoadedWorld, StartedWorld, WorldKeys};
use crate::support::error;

/// The studio keeps every outcome behind a score, so it plays at most this many trials of each case.
const MAX_TRIALS: usize = 1000;

pub(super) struct Setup {
    pub experiment: Experiment,
    pub world: Arc<AnyWorld>,
    /// The output of a game in another process.
    pub log: Option<GameLog>,
    /// Whether the game is another program, and the experiment does not say how to start it.
    pub lacks_command: bool,
    /// The experiment file with every default filled in.
    pub resolved: DocumentMut,
}

impl Setup {
    /// Leaves out the start trees and the references, which the studio chooses itself. A tree that is being edited may be
    /// invalid, and that must not take the whole experiment away.
    pub(super) fn load(
        game: Game,
        host: &Host,
        files: &Files,
        settings: &[String],
    ) -> Result<Arc<Self>, Diagnostics> {
        let (file, read) = (files.folder.root.join(EXPERIMENT), |path: &Path| files.source(path));
        // A command that is half typed must not be run.
        let edited = WorldKeys::parse(&files.text(EXPERIMENT).unwrap_or_default());
        if edited.have_command() && !edited.start_same_program(&WorldKeys::of(Some(&file))) {
            return Err(Diagnostic::error("`world.command` or `world.folder` has been edited, so save the experiment to start that game").into());
        }
        let without = |keys: &[&str]| {
            let emptied = keys.iter().map(|key| format!("evolution.{key}=[]"));
            game.load_through(
                Some(&file),
                &Vec::from_iter(emptied.chain(settings.to_vec())),
                &host.launcher,
                &read,
            )
        };
        let (mut experiment, world) =
            without(&["references"]).or_else(|_| without(&["references", "start"]))?;
        let trials = &mut experiment.evolution_mut().final_trials;
        *trials = MAX_TRIALS.min(*trials);
        Ok(Self::new(experiment, world, host))
    }

    /// Loads the experiment of a run as it is on disk.
    pub(super) fn of_run(
        game: Game,
        host: &Host,
        folder: &Folder,
        run: &Path,
    ) -> Result<Arc<Self>, Diagnostics> {
        let read = |path: &Path| Experiment::read_file(&folder.resolve(path)?);
        let (experiment, world) =
            game.load_through(Some(&Run::experiment_file(run)), &[], &host.launcher, &read)?;
        Ok(Self::new(experiment, world, host))
    }

    fn new(experiment: Experiment, world: LoadedWorld, host: &Host) -> Arc<Self> {
        let files = experiment.to_starter();
        let resolved = files.files().find(|(name, _)| *name == EXPERIMENT);
        let resolved = resolved.and_then(|(_, text)| text.parse().ok()).unwrap_or_default();
        let lacks_command =
            matches!(&world, LoadedWorld::External(world, _) if world.launch().is_none());
        let StartedWorld { world, log } = host.open(world);
        Arc::new(Self { experiment, world, log, lacks_command, resolved })
    }

    /// Whether its trials have the same outcomes. A game that has been started anew may have changed.
    pub(super) fn has_same_trials(&self, other: &Self) -> bool {
        self.experiment.has_same_trials(&other.experiment)
            && (self.log.is_none() || Arc::ptr_eq(&self.world, &other.world))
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
