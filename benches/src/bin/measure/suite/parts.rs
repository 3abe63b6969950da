//! `measure suite-parts`: the mean share in the suite's tuned games, with each part of `explore` turned off in turn.

use bt_evolve::{Error, Evolution, Technique};
use btlab_suite::{RUN_SEEDS, Scale, TUNED};
use rayon::prelude::*;

use super::SMALL_BUDGET;
use crate::Result;
use crate::common::mean;
use crate::figure::Figure;

/// The runs of a variant in each game. Some parts add so little that it takes more runs to tell.
const RUNS: u64 = 20;
const MANY_RUNS: u64 = 120;
const SMALL_PARTS: [Technique; 2] = [Technique::Veto, Technique::ObservedThresholds];

const PARTS: [(&str, Technique); 8] = [
    ("no_racing", Technique::Racing),
    ("no_traces", Technique::Traces),
    ("no_probes", Technique::Probes),
    ("no_veto", Technique::Veto),
    ("no_observed_thresholds", Technique::ObservedThresholds),
    ("no_rule_mutators", Technique::RuleMutators),
    ("no_branch_mutators", Technique::BranchMutators),
    ("no_cuts", Technique::Cuts),
];

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let scales = TUNED.into_iter().map(Scale::new).collect::<Result<Vec<_>, _>>()?;
    let mut figures = variant("all", MANY_RUNS, &scales, |_| ())?;
    for (name, part) in PARTS {
        let runs = if SMALL_PARTS.contains(&part) { MANY_RUNS } else { RUNS };
        figures.extend(variant(name, runs, &scales, |evolution| evolution.without.push(part))?);
    }
    for trials in [1, 32] {
        let name = format!("parallel_trials_{trials}");
        figures
            .extend(variant(&name, RUNS, &scales, |evolution| evolution.parallel_trials = trials)?);
    }
    Ok(figures)
}

/// The winners' mean share with its standard error, and their mean size.
fn variant(
    name: &str,
    runs: u64,
    scales: &[Scale],
    change: impl Fn(&mut Evolution) + Sync,
) -> Result<Vec<Figure>> {
    let (mut shares, mut variances, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for (make_task, scale) in TUNED.into_iter().zip(scales) {
        let run = |seed| -> Result<_, Error> {
            let mut task = make_task();
            change(task.experiment.evolution_mut());
            let winner = task.winners(seed, &[SMALL_BUDGET])?.remove(0);
            Ok((scale.share(&winner)?, winner.size() as f64))
        };
        let runs = (RUN_SEEDS.start..RUN_SEEDS.start + runs)
            .into_par_iter()
            .map(run)
            .collect::<Result<Vec<_>, _>>()?;
        let share = mean(runs.iter().map(|run| run.0));
        variances
            .push(mean(runs.iter().map(|run| (run.0 - share).powi(2))) / (runs.len() - 1) as f64);
        sizes.extend(runs.iter().map(|run| run.1));
        shares.push(share);
    }
    let error = (mean(variances) / TUNED.len() as f64).sqrt();
    Ok(Figure::group(name, [("share", mean(shares)), ("error", error), ("nodes", mean(sizes))]))
}
