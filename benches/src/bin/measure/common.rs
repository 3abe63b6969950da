//! The statistics and the ways to run a search that several measurements share.

use std::ops::ControlFlow;

use bt_chromosome::Tree;
use bt_evolve::{Driver, Error, Evaluation, Experiment, Score, Search, Summary, World};

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the median, which is the higher middle value of an even count, or `None` for no values.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// Runs a whole search. With 0 `threads` it uses every core.
pub(crate) fn evolve(
    experiment: Experiment,
    world: &impl World,
    threads: usize,
) -> Result<Summary, Error> {
    let mut search = Search::new(experiment)?;
    Driver::new(threads)?.run(world, &mut search)?;
    Ok(search.summary().expect("the driver has played every trial"))
}

/// Runs a search on one thread until it has its winner.
pub(crate) fn winner(experiment: Experiment, world: &dyn World) -> Result<Tree, Error> {
    let mut search = Search::new(experiment)?;
    Driver::new(1)?.run_with(world, &mut search, until_scoring)?;
    Ok(search.top().remove(0))
}

/// Scores a tree on seeds that no search uses. Every tree gets the same seeds.
pub(crate) fn score(
    experiment: &Experiment,
    world: &dyn World,
    tree: Tree,
) -> Result<Score, Error> {
    let mut evaluation = Evaluation::new(experiment, vec![tree])?;
    Driver::new(1)?.run(world, &mut evaluation)?;
    Ok(evaluation.scores()[0].clone())
}

/// Stops a driver when the search reaches its final scoring.
pub(crate) fn until_scoring(search: &Search) -> ControlFlow<()> {
    if search.scoring().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
