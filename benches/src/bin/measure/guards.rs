//! `measure guards`: what `fine-tune` gains in 200 trials of four guards.

use bt_evolve::{Experiment, Score, Summary};
use guards::Castle;

use crate::Result;
use crate::common::{evolve, mean};
use crate::figure::Figure;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let runs = (10_000..10_050).map(run).collect::<Result<Vec<_>>>()?;
    let error = |score: &Score| score.stderr().unwrap_or(f64::NAN);
    let is_improved = |run: &Summary| {
        run.best().mean() - run.start().mean() > 2.0 * error(run.best()).hypot(error(run.start()))
    };
    let references = runs.iter().flat_map(Summary::references);
    Ok(vec![
        Figure::new("improved", mean(runs.iter().map(|run| f64::from(is_improved(run)))))
            .at_least(0.8),
        Figure::new("flawed_score", mean(runs.iter().map(|run| run.start().mean()))),
        Figure::new("tuned_score", mean(runs.iter().map(|run| run.best().mean()))),
        Figure::new("hand_made_score", mean(references.map(|(_, score)| score.mean()))),
    ])
}

fn run(seed: u64) -> Result<Summary> {
    let (experiment, world) =
        Experiment::load::<Castle>(None, &[format!("evolution.seed={seed}")])?;
    Ok(evolve(experiment, &world, 0)?)
}
