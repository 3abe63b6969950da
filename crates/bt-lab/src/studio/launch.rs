//! Starting an evolution as the page asks.

use bt_evolve::{Axis, Error, Preset, Search};
use serde::Deserialize;
use serde_json::json;

use super::Project;
use super::evolution::Evolution;
use super::setup::Setup;
use crate::support::error;
use crate::support::folders::{RUNS, Series};

/// What a run has of its own. All else is the experiment's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plan {
    preset: Preset,
    trials: Option<u64>,
    axes: Option<Vec<Axis>>,
    from_favourites: bool,
}

impl Project {
    pub(super) fn evolve(&mut self, plan: Plan) -> Result<(), Error> {
        if self.evolution.as_ref().is_some_and(|own| !own.is_over()) {
            return Err(error("an evolution is under way, so stop that first"));
        }
        self.collect();
        let favourites =
            self.known.iter().filter(|known| self.shortlist.favourites.contains(&known.id));
        let mut starts = match plan.from_favourites {
            true => Vec::from_iter(favourites.map(|known| known.tree.clone())),
            false => Vec::from_iter(self.open_tree().cloned()),
        };
        let first = starts.drain(..starts.len().min(1)).next();
        let first = first.ok_or_else(|| error("there is no valid tree to start from"))?;

        let mut settings = vec![format!("evolution.preset={}", json!(plan.preset))];
        settings.extend(plan.trials.map(|trials| format!("evolution.trials={trials}")));
        let axes = plan.axes.or((plan.preset != Preset::MapElites).then(Vec::new));
        settings.extend(axes.map(|axes| {
            format!("evolution.axes=[{}]", Vec::from_iter(axes.iter().map(toml)).join(","))
        }));
        let game = self.game.as_ref().ok_or_else(|| error("the project has no experiment"))?;
        let setup = Setup::load(*game, &self.buffers, &settings)?;

        let mut experiment = setup.experiment.clone();
        experiment.set_start(first);
        starts.into_iter().for_each(|tree| experiment.add_start(tree));
        // A search that cannot start must not leave an empty folder.
        Search::new(experiment.clone())?;
        let folder = Series::numbered(self.buffers.folder.resolve(RUNS)?).claim()?;
        let name = self.buffers.folder.name(&folder)?;
        // Each run is to find something else.
        let number =
            name.rsplit('/').next().and_then(|number| number.parse::<u64>().ok()).unwrap_or(1);
        experiment.evolution_mut().seed =
            (experiment.evolution().seed + number - 1) % i64::MAX as u64;
        self.evolution = Some(Evolution::start(setup, experiment, (folder, name))?);
        Ok(())
    }
}

fn toml(axis: &Axis) -> String {
    let [low, high] = axis.range();
    format!(
        "{{ measure = {}, range = [{low:?}, {high:?}], cells = {} }}",
        json!(axis.measure()),
        axis.cells()
    )
}
