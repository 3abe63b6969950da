//! Starts a run with the settings that the page has chosen.

use bt_evolve::{Axis, Driver, Error, Objectives, Preset, Run, Search, Want};
use serde::Deserialize;
use serde_json::json;

use super::Project;
use super::evolution::Evolution;
use super::project::{Kind, KnownTree};
use super::setup::Setup;
use crate::support::error;
use crate::support::folders::{RUNS, Series};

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
        if self.evolution.as_ref().is_some_and(|run| !run.is_over()) {
            return Err(error("an evolution is under way, so stop that first"));
        }
        self.playable_setup()?;
        self.collect_suggestions();
        let is_start = |known: &&KnownTree| match plan.from_favourites {
            true => self.shortlist.favourites.contains(&known.id),
            false => known.kind == Kind::Open,
        };
        let mut starts = self.known.iter().filter(is_start).map(|known| known.tree.clone());
        let first = starts.next().ok_or_else(|| error("there is no valid tree to start from"))?;
        let game = self.game.ok_or_else(|| error("the project has no experiment"))?;
        let setup = Setup::load(game, &self.host, &self.buffers, &plan.settings())?;
        let mut experiment = setup.experiment.clone();
        experiment.set_start(first);
        starts.for_each(|tree| experiment.add_start(tree));

        // A search that cannot start must not leave an empty folder.
        Search::new(experiment.clone())?;
        let folder = Series::numbered(self.buffers.folder.resolve(RUNS)?).claim()?;
        let name = self.buffers.folder.name(&folder)?;
        // The folder's number changes the seed, so that each run finds something new.
        let number: u64 = name.rsplit('/').next().and_then(|last| last.parse().ok()).unwrap_or(1);
        let seed = &mut experiment.evolution_mut().seed;
        *seed = (*seed + number - 1) % i64::MAX as u64;
        let run = Run::start(&folder, experiment)?;
        setup.log.iter().try_for_each(|log| log.write_into(&folder))?;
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
