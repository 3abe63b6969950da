//! `measure ant`: Koza's effort on the Santa Fe trail.

use ant::Meadow;
use ant::effort::{Effort, Runs};
use bt_evolve::{Evolution, Experiment, Preset};

use crate::{Figures, Result};

const USUAL_TRAIL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/ant/santafe.trl");

/// Random trees succeed so rarely that they need longer runs to give any estimate.
const RANDOM_CUT_OFF: usize = 5000;

pub(crate) fn measure(figures: &mut Figures) -> Result {
    let trail = std::env::var("SANTA_FE_TRAIL").unwrap_or(USUAL_TRAIL.to_owned());
    if !std::fs::exists(&trail)? {
        return Err("the Santa Fe trail is not part of this project\n\
            help: set SANTA_FE_TRAIL to the path of ECJ's `santafe.trl`"
            .into());
    }
    let setting = format!("world.trail={}", serde_json::Value::from(trail));
    let (mut experiment, world) = Experiment::load::<Meadow>(None, &[setting])?;
    let mut add = |prefix: &str, effort: Effort| {
        figures.add(format!("{prefix}effort"), effort.individuals);
        figures.add(format!("{prefix}successes"), effort.successes.len() as f64);
    };
    let runs = Runs::default();
    add("", runs.of_search(&experiment, &world)?);
    add("random_", Runs { cut_off: RANDOM_CUT_OFF, ..runs }.of_chance(&experiment, &world)?);
    experiment.evolution_mut().mutators.insert("decide".to_owned(), 0.0);
    add("no_decide_", runs.of_search(&experiment, &world)?);
    *experiment.evolution_mut() = Evolution::new(Preset::Explore);
    add("usual_settings_", runs.of_search(&experiment, &world)?);
    Ok(())
}
