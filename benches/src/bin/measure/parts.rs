//! `measure search-parts`: the mean lead with each part of `explore` turned off in turn.

use bt_evolve::{Error, Score};

use crate::Result;
use crate::common::mean;
use crate::contest::{PAPERS_TRIALS, for_all, for_runs, lead, mean_score};
use crate::figure::Figure;

const RUNS: u32 = 2;

/// The parts that can matter for a crowd in a game of chance.
const PARTS: [&str; 5] =
    ["key-mutators", "rule-mutators", "branch-mutators", "simplifying", "cuts"];

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let hand_made = for_all(|condition| condition.hand_made(&[]))?;
    let mut figures = variant("all", "without=[]", [1, 3], &hand_made)?;
    figures.extend(variant("no_screening", "mixed=false", [1], &hand_made)?);
    for part in PARTS {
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
