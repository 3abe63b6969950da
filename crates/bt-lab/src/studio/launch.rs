//! Starts a run with the settings that the page has chosen, or resumes one.

use std::path::PathBuf;
use std::sync::Arc;

use bt_chromosome::Tree;
use bt_evolve::{Axis, Driver, Error, Objectives, Preset, Run, Search, Want};
use serde::Deserialize;
use serde_json::json;

use super::Project;
use super::evolution::Evolution;
use super::known::{Kind, KnownTree};
use super::setup::Setup;
use crate::support::folders::{RUNS, Series};
use crate::support::{error, error_with_help};

/// The settings that the page chooses for a run. All others come from the experiment.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plan {
    preset: Preset,
    trials: Option<u64>,
    axes: Option<Vec<Axis>>,
    objectives: Option<Vec<(String, Want)>>,
    from_favourites: bool,
}

impl Project {
    pub(super) fn evolve(&mut self, plan: Plan) -> Result<(), Error> {
        self.check_idle()?;
        self.playable_setup()?;
        let (first, others) = self.starts(plan.from_favourites)?;
        let setup = Setup::load(self.game()?, &self.host, &self.files, &plan.settings())?;
        let mut experiment = setup.experiment.clone();
        experiment.set_start(first);
        others.into_iter().for_each(|tree| experiment.add_start(tree));

        // A search that cannot start must not leave an empty folder.
        Search::new(experiment.clone())?;
        let folder = Series::numbered(self.files.folder.resolve(RUNS)?).claim()?;
        // The folder's number changes the seed, so that each run finds something new.
        let number =
            folder.file_name().and_then(|name| name.to_str()?.parse().ok()).unwrap_or(1u64);
        let seed = &mut experiment.evolution_mut().seed;
        *seed = (*seed + number - 1) % i64::MAX as u64;
        self.play(setup, Run::start(&folder, experiment)?, folder)
    }

    /// Goes on with a run that was cut short, by the experiment in its own folder.
    pub(super) fn resume(&mut self, name: &str) -> Result<(), Error> {
        self.check_idle()?;
        let folder = self.files.folder.resolve(name)?;
        let setup = Setup::of_run(self.game()?, &self.host, &self.files.folder, &folder)?;
        self.play(setup.clone(), Run::resume(&folder, setup.experiment.clone())?, folder)
    }

    fn check_idle(&self) -> Result<(), Error> {
        match self.evolution.as_ref().is_none_or(Evolution::is_over) {
            true => Ok(()),
            false => Err(error("an evolution is under way, so stop that first")),
        }
    }

    fn starts(&self, from_favourites: bool) -> Result<(Tree, Vec<Tree>), Error> {
        let is_start = |known: &&KnownTree| match from_favourites {
            true => self.shortlist.favourites.contains(&known.id),
            false => known.kind == Kind::Open,
        };
        let starts = Vec::from_iter(self.known.iter().filter(is_start));
        for (one, other) in
            starts.iter().flat_map(|one| starts.iter().map(move |other| (one, other)))
        {
            if one.tree.pass_locks_to(other.tree.clone()).is_none() {
                let message = format!("`{}` lacks a part that `{}` locks", other.name, one.name);
                return Err(error_with_help(message, "unstar one of the two, or unlock that part"));
            }
        }
        let mut trees = starts.into_iter().map(|known| known.tree.clone());
        Ok((
            trees.next().ok_or_else(|| error("there is no valid tree to start from"))?,
            trees.collect(),
        ))
    }

    fn play(&mut self, setup: Arc<Setup>, mut run: Run, folder: PathBuf) -> Result<(), Error> {
        let name = self.files.folder.name(&folder)?;
        setup.log.iter().try_for_each(|log| log.write_into(&folder))?;
        run.save()?;
        self.shortlist.hidden.remove(&name);
        self.shown_run = Some(name.clone());
        self.evolution =
            Some(Evolution::start(setup, Driver::new(self.host.threads)?, run, folder, name));
        Ok(())
    }
}

impl Plan {
    /// Returns the plan as overrides of the experiment.
    fn settings(&self) -> Vec<String> {
        let mut settings = vec![format!("evolution.preset={}", json!(self.preset))];
        settings.extend(self.trials.map(|trials| format!("evolution.trials={trials}")));
        if self.axes.is_some() || self.preset != Preset::MapElites {
            let axes = toml::Value::try_from(self.axes.as_deref().unwrap_or_default());
            settings.push(format!("evolution.axes={}", axes.expect("axes are plain data")));
        }
        if self.objectives.is_some() || self.preset != Preset::Pareto {
            let objectives =
                self.objectives.iter().flatten().map(|(name, want)| (name.as_str(), *want));
            let objectives = toml::Value::try_from(Objectives::new(objectives));
            settings.push(format!(
                "evolution.objectives={}",
                objectives.expect("objectives are plain data")
            ));
        }
        settings
    }
}
