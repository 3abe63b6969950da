//! `measure search-parts`: the mean lead with each part of `explore` turned off in turn.

use bt_evolve::{Error, Score};

use crate::Result;
use crate::common::mean;
use crate::contest::{PAPERS_TRIALS, for_all, for_runs, lead, mean_score};
use crate::figure::Figure;

const RUNS: u32 = 2;

/// The parts that can act from the first generations on.
const EARLY: [&str; 9] = [
    "key-mutators",
    "racing",
    "breeding",
    "simplifying",
    "pooling",
    "branch-mutators",
    "cuts",
    "local-search",
    "parsimony",
];

/// These are measured at three times the paper's budget too.
const LATE: [(&str, &str); 5] = [
    ("all", "without=[]"),
    ("no_finals", "without=['finals']"),
    ("no_restarts", "without=['restarts']"),
    ("no_crossover", "crossover_rate=0"),
    ("no_tuning", "tuning_share=0"),
];

/// These parts all protect against noise and can make up for each other, so they are also turned
/// off together.
const TOGETHER: &str = "without=['finals', 'pooling', 'parsimony']";

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let hand_made = for_all(|condition| condition.hand_made(&[]))?;
    let mut figures = variant("no_finals_pooling_parsimony", TOGETHER, [1], &hand_made)?;
    for (name, setting) in LATE {
        figures.extend(variant(name, setting, [1, 3], &hand_made)?);
    }
    for part in EARLY {
        let name = format!("no_{}", part.replace('-', "_"));
        figures.extend(variant(&name, &format!("without=['{part}']"), [1], &hand_made)?);
    }
    Ok(figures)
}

/// The mean lead and its standard error between runs, at some multiples of the paper's budget.
fn variant<const N: usize>(
    name: &str,
    setting: &str,
    budgets: [u64; N],
    hand_made: &[Vec<Score>],
) -> Result<Vec<Figure>, Error> {
    let (setting, trials) = (format!("evolution.{setting}"), budgets.map(|n| n * PAPERS_TRIALS));
    let conditions = for_all(|condition| {
        for_runs(RUNS, |run| {
            let leaders = condition.leaders(run, &[&setting], trials)?;
            leaders.into_iter().map(|tree| condition.score(tree, &[])).collect()
        })
    })?;
    let at_budget = |(place, budget): (usize, u64)| {
        let pick = |runs: &Vec<Vec<Score>>| Vec::from_iter(runs.iter().map(|r| r[place].clone()));
        let scores = Vec::from_iter(conditions.iter().map(pick));
        let leads = scores.iter().zip(hand_made).map(|(runs, hand)| lead(runs, hand, Score::mean));
        let (lead, error) = (mean(leads), error(&scores));
        eprintln!("{name} at {budget}x: {lead:.0} ± {error:.0}");
        [("lead", lead), ("error", error)]
            .map(|(what, value)| Figure::new(format!("{name}_{what}_{budget}x"), value))
    };
    Ok(budgets.into_iter().enumerate().flat_map(at_budget).collect())
}

fn error(conditions: &[Vec<Score>]) -> f64 {
    let variance = |runs: &Vec<Score>| {
        let squares = runs.iter().map(|run| (run.mean() - mean_score(runs)).powi(2));
        squares.sum::<f64>() / (runs.len() - 1) as f64
    };
    (mean(conditions.iter().map(variance)) / conditions.iter().flatten().count() as f64).sqrt()
}
