//! `measure steering`: the design tasks in `docs/tasks`.

use std::collections::BTreeSet;
use std::path::Path;

use bt_chromosome::Tree;
use bt_evolve::{Cell, Experiment, Score, Summary};
use rayon::prelude::*;
use survival_sim::{Arena, Map, Rules, Simulation, Survival, TreeBrain};

use crate::Result;
use crate::common::{self, mean};
use crate::figure::Figure;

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

fn measured(score: &Score, name: &str) -> f64 {
    score.measure(name).unwrap_or(f64::NAN)
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (linger, fair, variety) = (evolve("linger")?, evolve("fair")?, evolve("variety")?);
    let (mut figures, arena) =
        (Vec::new(), Arena::new(&Map::builtin("medium").ok_or("no map")?, &Rules::default())?);
    for (name, score) in [("linger", linger.best()), ("r3", linger.start())] {
        let measures = ["searching", "loitering", "losses", "chasing", "standing_still"];
        figures.extend(Figure::group(name, measures.map(|what| (what, measured(score, what)))));
        for (seconds, [near, gone]) in LOOKS.into_iter().zip(after_losses(&arena, score.tree())?) {
            figures.push(Figure::new(format!("{name}_near_at_{seconds}_s"), near));
            figures.push(Figure::new(format!("{name}_metres_at_{seconds}_s"), gone));
        }
    }
    let escaped = measured(fair.best(), "escaped");
    let usual = measured(fair.start(), "near_misses");
    let cells = BTreeSet::from_iter(variety.cells().iter().filter_map(Cell::fresh_place));
    figures.extend([
        Figure::new("r3_near_misses", usual),
        Figure::new("fair_near_misses", measured(fair.best(), "near_misses"))
            .at_least(usual.ceil()),
        Figure::new("r3_escaped", measured(fair.start(), "escaped")),
        Figure::new("fair_escaped", escaped),
        Figure::new("fair_escaped_outside_band", (escaped - escaped.clamp(0.75, 0.85)).abs())
            .at_most(0.0),
        Figure::new("map_filled", variety.cells().len() as f64),
        Figure::new("map_fresh_cells", cells.len() as f64).at_least(12.0),
    ]);
    for (rank, point) in (1..).zip(evolve("levels")?.front()) {
        let measures = ["damage", "chasing"].map(|what| (what, measured(point.score(), what)));
        figures.extend(Figure::group(&format!("level_{rank}"), measures));
    }
    Ok(figures)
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
