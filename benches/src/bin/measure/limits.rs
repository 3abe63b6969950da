//! `measure limits`: a limit against a sweep of weights on the same budget, and a Pareto front.

use bt_chromosome::Tree;
use bt_evolve::fitness::{Fitness, Term};
use bt_evolve::{Error, Experiment, Score};
use btlab_suite::Task;
use rayon::prelude::*;
use survival_sim::Survival;

use crate::Result;
use crate::common::{self, mean};
use crate::figure::Figure;

/// The search was tuned on seeds below 10,000.
const RUN_SEEDS: std::ops::Range<u64> = 10_000..10_010;
const TRIALS: u64 = 3500;
const FRONTS: usize = 5;

/// A game, with a limit that its best trees break.
struct Wish {
    task: fn() -> Task,
    measure: &'static str,
    at_most: f64,
    /// The weights of the sweep. They run from one that changes nothing to one that outweighs the points.
    weights: [f64; 5],
    /// The fresh trials that judge a winner.
    judging_trials: usize,
}

const WISHES: [Wish; 4] = [
    Wish {
        task: btlab_suite::TUNED[0],
        measure: "spent",
        at_most: 1.0,
        weights: [0.0, -10.0, -30.0, -100.0, -300.0],
        judging_trials: 2000,
    },
    Wish {
        task: btlab_suite::TUNED[1],
        measure: "spent",
        at_most: 25.0,
        weights: [0.0, -0.3, -1.0, -3.0, -10.0],
        judging_trials: 2000,
    },
    Wish {
        task: btlab_suite::TUNED[3],
        measure: "spent",
        at_most: 1.0,
        weights: [0.0, -10.0, -30.0, -100.0, -300.0],
        judging_trials: 2000,
    },
    Wish {
        task: zombies,
        measure: "kills",
        at_most: 0.1,
        weights: [0.0, -300.0, -1000.0, -3000.0, -10_000.0],
        judging_trials: 100,
    },
];

fn zombies() -> Task {
    let (experiment, world) = Experiment::load::<Survival>(None, &[]).expect("the game is valid");
    Task { name: "zombies", world: Box::new(world), experiment, hand_made: Tree::default() }
}

impl Wish {
    /// Evolves a tree with one more term, and scores it without that.
    fn winner(&self, seed: u64, term: Term, trials: u64) -> Result<Score, Error> {
        let Task { world, mut experiment, .. } = (self.task)();
        let evolution = experiment.evolution_mut();
        (evolution.seed, evolution.trials, evolution.final_trials) =
            (seed, Some(trials), self.judging_trials);
        let mut steered = experiment.clone();
        steered.set_fitness(Fitness::clone(experiment.fitness()).with_term("wish", term));
        common::score(&experiment, &*world, common::winner(steered, &*world)?)
    }

    fn spent(&self, score: &Score) -> f64 {
        score.measure(self.measure).unwrap_or(f64::NAN)
    }

    fn compare(&self, seed: u64) -> Result<Comparison, Error> {
        let limit = Term::at_most(self.measure, self.at_most).expect("the limit is finite");
        let limited = self.winner(seed, limit, TRIALS)?;
        let weighed = |weight| self.winner(seed, Term::new(self.measure, weight), TRIALS / 5);
        let sweep = self.weights.map(weighed).into_iter().collect::<Result<Vec<_>, _>>()?;
        let within = sweep.iter().filter(|score| self.spent(score) <= self.at_most);
        let swept = within.max_by(|a, b| a.mean().total_cmp(&b.mean()));
        Ok(Comparison {
            is_kept: self.spent(&limited) <= self.at_most,
            limited: limited.mean(),
            swept: swept.map(Score::mean),
            unweighed: self.spent(&sweep[0]),
        })
    }

    fn figures(&self) -> Result<Vec<Figure>> {
        let runs = RUN_SEEDS.into_par_iter().map(|seed| self.compare(seed));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let figure =
            |what: &str, value: f64| Figure::new(format!("{}_{what}", (self.task)().name), value);
        let count =
            |counts: fn(&Comparison) -> bool| runs.iter().filter(|run| counts(run)).count() as f64;
        // A seed on which the sweep has found nothing within the limit is left out of both means.
        let both = || runs.iter().filter_map(|run| Some((run.limited, run.swept?)));
        let swept = mean(both().map(|(_, swept)| swept));
        Ok(vec![
            figure("limit", self.at_most),
            figure("without_limit", mean(runs.iter().map(|run| run.unweighed)))
                .at_least(self.at_most),
            figure("kept", count(|run| run.is_kept)).at_least(9.0),
            figure("sweeps_within", count(|run| run.swept.is_some())),
            figure("sweep_score", swept),
            figure("score", mean(both().map(|(limited, _)| limited))).at_least(swept.round()),
            figure(
                "wins",
                count(|run| run.is_kept && run.swept.is_none_or(|swept| run.limited >= swept)),
            ),
        ])
    }
}

struct Comparison {
    is_kept: bool,
    /// The score of the winner with the limit, and the best one of the sweep within the limit.
    limited: f64,
    swept: Option<f64>,
    /// The limited measure of the winner without any weight on it.
    unweighed: f64,
}

/// The trees of a front of zombies of which none beats another, on seeds that neither the search nor its final scoring used.
fn front_size(seed: u64) -> Result<usize> {
    let objectives = r#"evolution.objectives={ chasing = "more", damage = "less" }"#;
    let settings = ["evolution.preset=pareto", objectives, &format!("evolution.seed={seed}")];
    let (mut experiment, world) = Experiment::load::<Survival>(None, &settings.map(str::to_owned))?;
    let summary = common::evolve(experiment.clone(), &world, 0)?;
    experiment.evolution_mut().seed += 1000;
    let point = |point: &bt_evolve::FrontPoint| {
        let score = common::score(&experiment, &world, point.score().tree().clone())?;
        Ok(["chasing", "damage"].map(|name| score.measure(name).unwrap_or(f64::NAN)))
    };
    let points = summary.front().par_iter().map(point).collect::<Result<Vec<_>, Error>>()?;
    eprintln!("chasing and damage with the seed {seed}: {points:.1?}");
    let is_beaten = |one: &[f64; 2]| {
        points.iter().any(|other| other != one && other[0] >= one[0] && other[1] <= one[1])
    };
    Ok(points.iter().filter(|point| !is_beaten(point)).count())
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for wish in WISHES {
        figures.extend(wish.figures()?);
    }
    let sizes = RUN_SEEDS.take(FRONTS).map(front_size).collect::<Result<Vec<_>>>()?;
    let smallest = sizes.into_iter().min().map(|size| size as f64);
    figures.push(Figure::new("smallest_front", smallest).at_least(5.0));
    Ok(figures)
}
