//! `measure steering`: the design tasks in `docs/tasks`.

use std::collections::BTreeSet;
use std::path::Path;

use bt_chromosome::Tree;
use bt_evolve::{Cell, Experiment, Summary};
use rayon::prelude::*;
use survival_sim::{Arena, Map, Rules, Simulation, Survival, TreeBrain};

use crate::common::{self, mean};
use crate::{Figures, Result};

/// The times at which a zombie is observed, in seconds after it has lost its target.
const LOOKS: [usize; 5] = [2, 4, 6, 10, 15];
const STEPS_A_SECOND: usize = 10;
const TRIALS: u64 = 100;

fn evolve(task: &str) -> Result<Summary> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/tasks").join(task);
    let (experiment, world) = Experiment::load::<Survival>(Some(&folder), &[])?;
    let summary = common::evolve(experiment, &world, 0)?;
    eprintln!("{task}:\n{}", summary.best().tree());
    Ok(summary)
}

pub(crate) fn measure(figures: &mut Figures) -> Result {
    let (linger, fair, variety) = (evolve("linger")?, evolve("fair")?, evolve("variety")?);
    let arena = Arena::new(&Map::builtin("medium").ok_or("no map")?, &Rules::default())?;
    for (name, score) in [("linger", linger.best()), ("r3", linger.start())] {
        for what in ["searching", "loitering", "losses", "chasing", "standing_still"] {
            figures.add(format!("{name}_{what}"), score.measure(what));
        }
        for (seconds, [near, gone]) in LOOKS.into_iter().zip(after_losses(&arena, score.tree())?) {
            figures.add(format!("{name}_near_at_{seconds}_s"), near);
            figures.add(format!("{name}_metres_at_{seconds}_s"), gone);
        }
    }
    for what in ["near_misses", "escaped"] {
        figures.add(format!("r3_{what}"), fair.start().measure(what));
        figures.add(format!("fair_{what}"), fair.best().measure(what));
    }
    let outside_band = |escaped: f64| (escaped - escaped.clamp(0.75, 0.85)).abs();
    figures.add("fair_escaped_outside_band", fair.best().measure("escaped").map(outside_band));
    let cells = BTreeSet::from_iter(variety.cells().iter().filter_map(Cell::fresh_place));
    figures.add("map_filled", variety.cells().len() as f64);
    figures.add("map_fresh_cells", cells.len() as f64);
    Ok(())
}

/// Returns two figures for each of `LOOKS`, over the zombies that have had no target since. The
/// first is the fraction that are near where the human was last sensed. The second is their mean
/// distance in metres from where they lost the target.
fn after_losses(arena: &Arena, tree: &Tree) -> Result<[[f64; 2]; LOOKS.len()]> {
    let brain = TreeBrain::new(&survival_sim::compile(tree)?);
    // No search uses an odd seed.
    let trials =
        (0..TRIALS).into_par_iter().flat_map_iter(|trial| follow(arena, &brain, 2 * trial + 1));
    let sightings: Vec<(usize, [f64; 2])> = trials.collect();
    let at = |look, figure: usize| {
        mean(sightings.iter().filter(|seen| seen.0 == look).map(|seen| seen.1[figure]))
    };
    Ok(LOOKS.map(|look| [at(look, 0), at(look, 1)]))
}

fn follow(arena: &Arena, brain: &TreeBrain, seed: u64) -> Vec<(usize, [f64; 2])> {
    let mut measures = survival_sim::measures();
    let [losses, searching, loitering] =
        ["losses", "searching", "loitering"].map(|name| measures.register(name));
    let mut trial = Simulation::new(arena, vec![brain.clone(); arena.zombies()], seed);
    let (mut before, mut lost, mut sightings) =
        (trial.ledger(), vec![None; arena.zombies()], Vec::new());
    while trial.step() {
        let now = trial.ledger();
        for (zombie, (figure, lost)) in trial.zombies().zip(&mut lost).enumerate() {
            let has_grown = |key| now.get(zombie, key) > before.get(zombie, key);
            let older = lost.filter(|_| !figure.alert).map(|(steps, place)| (steps + 1, place));
            *lost = if has_grown(losses) { Some((0, figure.position)) } else { older };
            if let Some((steps, [x, y])) = *lost
                && let Some(&look) = LOOKS.iter().find(|&look| look * STEPS_A_SECOND == steps)
            {
                let metres = (figure.position[0] - x).hypot(figure.position[1] - y);
                let is_near = has_grown(searching) || has_grown(loitering);
                sightings.push((look, [is_near.into(), metres.into()]));
            }
        }
        before = now;
    }
    sightings
}
