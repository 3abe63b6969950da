//! `measure ant-parts`: an ablation of `explore` on the ant's built-in trail, which has no noise.

use ant::Meadow;
use bt_evolve::{Evolution, Experiment, Preset, Technique};
use rayon::prelude::*;

use crate::common::{evolve, mean};
use crate::{Figures, Result};

const SEEDS: std::ops::Range<u64> = 10_000..10_100;

/// The parts that can matter here. The others need blackboard keys, numeric values or noise.
const PARTS: [(&str, Technique); 6] = [
    ("no_branch_mutators", Technique::BranchMutators),
    ("no_local_search", Technique::LocalSearch),
    ("no_breeding", Technique::Breeding),
    ("no_cuts", Technique::Cuts),
    ("no_simplifying", Technique::Simplifying),
    ("no_restarts", Technique::Restarts),
];

pub(crate) fn measure(figures: &mut Figures) -> Result {
    variant(figures, "all", |_| ())?;
    variant(figures, "no_crossover", |evolution| evolution.crossover_rate = 0.0)?;
    for (name, part) in PARTS {
        variant(figures, name, |evolution| evolution.without.push(part))?;
    }
    Ok(())
}

/// Adds the winners' mean score with its standard error, and their mean size.
fn variant(figures: &mut Figures, name: &str, change: impl Fn(&mut Evolution)) -> Result {
    let (mut experiment, world) = Experiment::load::<Meadow>(None, &[])?;
    *experiment.evolution_mut() = Evolution::new(Preset::Explore);
    change(experiment.evolution_mut());
    let run = |seed| {
        let mut experiment = experiment.clone();
        experiment.evolution_mut().seed = seed;
        let summary = evolve(experiment, &world, 1)?;
        Ok([summary.best().mean(), summary.best().tree().size() as f64])
    };
    let winners = SEEDS.into_par_iter().map(run).collect::<Result<Vec<_>>>()?;
    let [score, nodes] = [0, 1].map(|at| mean(winners.iter().map(|winner| winner[at])));
    let spread = mean(winners.iter().map(|[winner, _]| (winner - score).powi(2)));
    let error = (spread / (winners.len() - 1) as f64).sqrt();
    eprintln!("{name}: {score:.1} ± {error:.1}");
    figures.add(format!("{name}_score"), score);
    figures.add(format!("{name}_error"), error);
    figures.add(format!("{name}_nodes"), nodes);
    Ok(())
}
