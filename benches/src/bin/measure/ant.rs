//! `measure ant`: Koza's effort on the Santa Fe trail.

use ant::Meadow;
use ant::effort::Runs;
use bt_evolve::{Evolution, Experiment, Preset, Technique};

use crate::Result;
use crate::figure::Figure;

const USUAL_TRAIL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data/ant/santafe.trl");

/// Random trees succeed so rarely that they need longer runs to give any estimate.
const RANDOM_CUT_OFF: usize = 5000;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let trail = std::env::var("SANTA_FE_TRAIL").unwrap_or(USUAL_TRAIL.to_owned());
    if !std::fs::exists(&trail)? {
        return Err("the Santa Fe trail is not part of this project\n\
            help: set SANTA_FE_TRAIL to the path of ECJ's `santafe.trl`"
            .into());
    }
    let setting = format!("world.trail={}", serde_json::Value::from(trail));
    let (mut experiment, world) = Experiment::load::<Meadow>(None, &[setting])?;
    let runs = Runs::default();
    let search = runs.of_search(&experiment, &world)?;
    let random = Runs { cut_off: RANDOM_CUT_OFF, ..runs }.of_chance(&experiment, &world)?;
    let mut lasting = experiment.clone();
    lasting.evolution_mut().without.push(Technique::Restarts);
    let lasting = runs.of_search(&lasting, &world)?;
    experiment.evolution_mut().mutators.insert("decide".to_owned(), 0.0);
    let undecided = runs.of_search(&experiment, &world)?;
    *experiment.evolution_mut() = Evolution::new(Preset::Explore);
    let usual = runs.of_search(&experiment, &world)?;
    let mut figures = vec![
        Figure::new("effort", search.individuals).at_most(45_000.0),
        Figure::new("successes", search.successes.len() as f64).at_least(30.0),
    ];
    for (name, effort) in [
        ("random", random),
        ("no_restarts", lasting),
        ("no_decide", undecided),
        ("usual_settings", usual),
    ] {
        figures.push(Figure::new(format!("{name}_effort"), effort.individuals));
        figures.push(Figure::new(format!("{name}_successes"), effort.successes.len() as f64));
    }
    Ok(figures)
}
