//! `measure platformer`: GP-BT on fresh levels. `platformer compare` has the other learners too.

use bt_evolve::{Experiment, Loadable};
use platformer::Platformer;
use platformer::compare::Contender::GpBt;
use platformer::compare::{Comparison, Entry, Plan};

use crate::Result;
use crate::common::score;
use crate::figure::Figure;

const MOST_NODES: usize = 60;
const LEAST_UNSEEN: f64 = 0.7;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let announce = |next: &str| eprintln!("{next}");
    let comparison = Comparison::new(&Platformer::starter(), Plan::default(), &[GpBt], announce)?;
    let (several, singles) = comparison.rounds.split_last().ok_or("there are no rounds")?;
    let mut figures = Vec::new();
    for (scenario, round) in (1..).zip(singles) {
        let finished =
            Figure::new(format!("finished_{scenario}"), round.mean(GpBt, |run| run.finished));
        let runner = Figure::new(format!("run_and_jump_{scenario}"), run_and_jump(scenario)?);
        figures.push(finished.at_least(if scenario <= 3 { 0.9 } else { 0.7 }));
        figures.push(if scenario >= 3 { runner.at_most(0.099) } else { runner });
    }
    let unseen = |run: &Entry| run.unseen.unwrap_or(0.0);
    let meets_both =
        |run: &Entry| f64::from(unseen(run) >= LEAST_UNSEEN && run.sizes[1] <= MOST_NODES);
    figures.extend([
        Figure::new("unseen_share", several.mean(GpBt, unseen)).at_least(LEAST_UNSEEN),
        Figure::new("unseen_nodes", several.mean(GpBt, |run| run.sizes[1] as f64))
            .at_most(MOST_NODES as f64),
        Figure::new("runs_that_meet_both", several.mean(GpBt, meets_both)),
    ]);
    Ok(figures)
}

/// Returns the fraction of a thousand levels that running and jumping finishes. The first twenty
/// are the comparison's.
fn run_and_jump(scenario: u8) -> Result<Option<f64>> {
    let first = Plan::default().first_seed;
    let settings = [("scenario", scenario.into()), ("levels", 1000), ("first_level", first)];
    let settings = settings.map(|(key, value)| format!("world.{key}={value}"));
    let (experiment, world) = Experiment::load::<Platformer>(None, &settings)?;
    let (_, tree) = experiment.references().next().ok_or("the experiment has no reference tree")?;
    Ok(score(&experiment, &world, tree.clone())?.measure("finished"))
}
