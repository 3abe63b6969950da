//! Rank tests that compare algorithms over several conditions.

mod aggregates;
mod pairs;
mod scores;

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

pub(crate) use scores::Scores;

use crate::table;
use pairs::{Gaps, hommel};

#[derive(Debug, Serialize)]
pub(crate) struct Analysis {
    conditions: usize,
    friedman: Friedman,
    algorithms: Vec<Ranked>,
    /// Whether the pairs' p-values are exact.
    exact: bool,
    pairs: Vec<Pair>,
}

#[derive(Debug, Serialize)]
struct Friedman {
    statistic: f64,
    df: usize,
    p: f64,
    kendall_w: f64,
}

#[derive(Debug, Serialize)]
struct Ranked {
    name: String,
    /// The lowest score of a condition has the rank 1.
    mean_rank: f64,
}

#[derive(Debug, Serialize)]
struct Pair {
    a: String,
    b: String,
    p: f64,
    p_adjusted: f64,
}

impl Analysis {
    pub(crate) fn of(Scores { algorithms: names, rows }: &Scores) -> Self {
        let (k, n) = (names.len(), rows.len());
        let ranks = Vec::from_iter(rows.iter().map(|row| ranks(row)));
        let sums = Vec::from_iter((0..k).map(|i| ranks.iter().map(|row| row[i]).sum::<f64>()));
        let gaps = Gaps::new(k, n);
        let places = Vec::from_iter((0..k).flat_map(|a| (a + 1..k).map(move |b| (a, b))));
        let p = Vec::from_iter(places.iter().map(|&(a, b)| gaps.p((sums[a] - sums[b]).abs())));
        let pair = |((&(a, b), &p), p_adjusted): ((&(usize, usize), _), _)| Pair {
            a: names[a].clone(),
            b: names[b].clone(),
            p,
            p_adjusted,
        };
        let ranked =
            |(name, sum): (&String, &f64)| Ranked { name: name.clone(), mean_rank: sum / n as f64 };
        Self {
            conditions: n,
            friedman: Friedman::new(&ranks, &sums),
            algorithms: names.iter().zip(&sums).map(ranked).collect(),
            exact: matches!(gaps, Gaps::Exact(_)),
            pairs: places.iter().zip(&p).zip(hommel(&p)).map(pair).collect(),
        }
    }
}

/// Equal scores share the mean of their ranks.
fn ranks(scores: &[f64]) -> Vec<f64> {
    let mut sorted = scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |score: &f64| {
        let below = sorted.partition_point(|other| other < score);
        (below + 1 + sorted.partition_point(|other| other <= score)) as f64 / 2.0
    };
    scores.iter().map(rank).collect()
}

impl Friedman {
    /// Dividing by the spread that the ranks really have corrects for ties.
    fn new(ranks: &[Vec<f64>], sums: &[f64]) -> Self {
        let (n, df) = (ranks.len() as f64, sums.len() - 1);
        let middle = (sums.len() + 1) as f64 / 2.0;
        let between: f64 = sums.iter().map(|sum| (sum - n * middle).powi(2)).sum();
        let within: f64 = ranks.iter().flatten().map(|rank| (rank - middle).powi(2)).sum();
        let statistic = if within > 0.0 { df as f64 * between / within } else { 0.0 };
        let p = ChiSquared::new(df as f64).map_or(f64::NAN, |chance| chance.sf(statistic));
        Self { statistic, df, p, kendall_w: statistic / (n * df as f64) }
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Friedman { statistic, df, p, kendall_w } = self.friedman;
        let (n, p) = (self.conditions, chance(p));
        writeln!(f, "Friedman's test on {n} conditions: {statistic:.2}, df = {df}, p = {p}")?;
        writeln!(f, "Kendall's W: {kendall_w:.3}\n")?;

        let mut rows = vec![vec!["(the lowest score ranks 1)".to_owned(), "mean rank".to_owned()]];
        rows.extend(
            self.algorithms.iter().map(|a| vec![a.name.clone(), format!("{:.2}", a.mean_rank)]),
        );
        writeln!(f, "{}", table::align(&rows))?;

        let method = if self.exact { "exact p" } else { "normal p" };
        let mut rows = vec![["", method, "Hommel"].map(str::to_owned).to_vec()];
        let row = |Pair { a, b, p, p_adjusted }: &Pair| {
            vec![format!("{a} against {b}"), chance(*p), chance(*p_adjusted)]
        };
        rows.extend(self.pairs.iter().map(row));
        f.write_str(&table::align(&rows))
    }
}

fn chance(p: f64) -> String {
    if p < 1e-4 { format!("{p:.1e}") } else { format!("{p:.4}") }
}
