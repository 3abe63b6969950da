//! `measure ant-parts`: an ablation of `explore` on the ant's built-in trail, which has no noise.

use ant::Meadow;
use bt_evolve::{Error, Evolution, Experiment, Preset, Technique};
use rayon::prelude::*;

use crate::Result;
use crate::common::{evolve, mean};
use crate::figure::Figure;

const SEEDS: std::ops::Range<u64> = 10_000..10_100;

/// The parts that can matter here. The others need blackboard keys, numeric values or noise.
const PARTS: [(&str, Technique); 6] = [
    ("no_branch_mutators", Technique::BranchMutators),
    ("no_rule_mutators", Technique::RuleMutators),
    ("no_traces", Technique::Traces),
    ("no_cuts", Technique::Cuts),
    ("no_simplifying", Technique::Simplifying),
    ("no_restarts", Technique::Restarts),
];

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let mut figures = variant("all", |_| ())?;
    for (name, part) in PARTS {
        figures.extend(variant(name, |evolution| evolution.without.push(part))?);
    }
    Ok(figures)
}

/// The winners' mean score with its standard error, and their mean size.
fn variant(name: &str, change: impl Fn(&mut Evolution)) -> Result<Vec<Figure>> {
    let (mut experiment, world) = Experiment::load::<Meadow>(None, &[])?;
    *experiment.evolution_mut() = Evolution::new(Preset::Explore);
    change(experiment.evolution_mut());
    let run = |seed| {
        let mut experiment = experiment.clone();
        experiment.evolution_mut().seed = seed;
        let summary = evolve(experiment, &world, 1)?;
        Ok([summary.best().mean(), summary.best().tree().size() as f64])
    };
    let winners = SEEDS.into_par_iter().map(run).collect::<Result<Vec<_>, Error>>()?;
    let [score, nodes] = [0, 1].map(|at| mean(winners.iter().map(|winner| winner[at])));
    let spread = mean(winners.iter().map(|[winner, _]| (winner - score).powi(2)));
    let error = (spread / (winners.len() - 1) as f64).sqrt();
    eprintln!("{name}: {score:.1} ± {error:.1}");
    Ok(Figure::group(name, [("score", score), ("error", error), ("nodes", nodes)]))
}
