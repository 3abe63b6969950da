//! `measure scale`: how the search's own time and memory grow with tree size, population and
//! generations.

use std::env;

use bt_chromosome::{Library, Node, Tree};
use bt_evolve::fitness::{Fitness, Term};
use bt_evolve::{
    Description, Driver, Evolution, Experiment, Failure, Outcome, Preset, Role, Run, Trial, World,
};
use gp_ops::Random;
use serde_json::{Value, json};

use crate::Result;
use crate::common::{median, until_scoring};
use crate::figure::Figure;
use crate::timing::{ORDER, apart, peak_megabytes, seconds};

const DIMENSIONS: [&str; 3] = ["nodes", "population", "generations"];

/// The default of `max_nodes`, a population for `paper`, and a number of generations.
const USUAL: [usize; 3] = [100, 100, 100];

const ROUNDS: usize = 3;

/// A game that takes almost no time, so that only the search is measured. Every `dig` earns gold,
/// so trees stay large.
struct Mine(Library);

impl World for Mine {
    fn describe(&self) -> Description {
        Description::new(Role::new("miner", 50, self.0.clone(), ["gold"].into_iter().collect()))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let cast = trial.cast("miner").ok_or(Failure::new("there are no miners"))?;
        let gold = cast.compile(|tree| {
            let depths = tree.walk().filter_map(|visit| visit.node.property("depth")?.as_float());
            Ok::<f64, Failure>(depths.sum())
        })?;
        let mut random = Random::new(trial.seed());
        let records = gold.iter().map(|gold| [gold + random.gaussian()]);
        Ok(Outcome::new(1).with_records("miner", records))
    }
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for preset in ["explore", "paper"] {
        let applies = |(_, dimension): &(_, &str)| preset == "paper" || *dimension != "population";
        for (index, dimension) in DIMENSIONS.into_iter().enumerate().filter(applies) {
            let mut tenfold = USUAL;
            tenfold[index] *= 10;
            let cost = |sizes| apart("scaled-run", &json!([preset, sizes]));
            let round = |_| Ok([cost(USUAL)?, cost(tenfold)?]);
            let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
            for key in ["work", "trials", "seconds", "megabytes"] {
                let ratio =
                    |[usual, more]: &[Value; 2]| Some(more[key].as_f64()? / usual[key].as_f64()?);
                let median = median(rounds.iter().filter_map(ratio));
                figures.push(Figure::new(format!("{preset}_{dimension}_{key}"), median));
            }
        }
    }
    Ok(figures)
}

/// Runs a search with a run folder, up to the final scoring. `work` is the total number of nodes in
/// the trees that were played.
pub(crate) fn run() -> Result<Vec<Figure>> {
    let (preset, [nodes, population, generations]): (Preset, [usize; 3]) =
        serde_json::from_str(&env::var(ORDER)?)?;
    let library = "action dig { float depth min=0 max=1 }
        mapped { sequence; selector }
        generated { dig { float depth min=0 max=1 } }";
    let mine = Mine(library.parse()?);
    let dig = Node::new("dig").with_property("depth", 0.5);
    let shift = Node::new("sequence").with_children(vec![dig; 9]);
    let start = Tree::from(Node::new("sequence").with_children(vec![shift; nodes * 8 / 100]));
    let fitness = Fitness::new().with_term("gold", Term::new("gold", 1.0));
    let mut experiment = Experiment::new(mine.describe(), start, fitness);
    let evolution = experiment.evolution_mut();
    *evolution = Evolution::new(preset);
    evolution.max_nodes = nodes;
    if preset == Preset::Paper {
        evolution.population = Some(population);
    }
    (evolution.generations, evolution.trials) = (Some(generations), None);

    let (folder, driver) = (tempfile::tempdir()?, Driver::new(1)?);
    let (mut run, mut played) = (Run::start(&folder, experiment)?, Ok(()));
    let seconds =
        seconds(|| played = driver.run_with(&mine, &mut run, |run| until_scoring(run.search())));
    played?;
    let work = run.search().history().iter().map(|row| row.trees as f64 * row.mean_nodes);
    Ok(vec![
        Figure::new("work", work.sum::<f64>()),
        Figure::new("trials", run.search().history().last().map(|row| row.trials as f64)),
        Figure::new("seconds", seconds),
        Figure::new("megabytes", peak_megabytes()),
    ])
}
