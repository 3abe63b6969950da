//! Rank tests that compare algorithms over several conditions.

mod aggregates;
mod pairs;
mod scores;

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

pub(crate) use scores::Scores;

use crate::support::text;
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
    /// The lowest score in a condition has rank 1.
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
        let mut pairs = Vec::new();
        for (a, b) in (0..k).flat_map(|a| (a + 1..k).map(move |b| (a, b))) {
            let p = gaps.p((sums[a] - sums[b]).abs());
            pairs.push(Pair { a: names[a].clone(), b: names[b].clone(), p, p_adjusted: p });
        }
        let adjusted = hommel(&Vec::from_iter(pairs.iter().map(|pair| pair.p)));
        pairs.iter_mut().zip(adjusted).for_each(|(pair, p)| pair.p_adjusted = p);
        let ranked = |i: usize| Ranked { name: names[i].clone(), mean_rank: sums[i] / n as f64 };
        Self {
            conditions: n,
            friedman: Friedman::new(&ranks, &sums),
            algorithms: (0..k).map(ranked).collect(),
            exact: matches!(gaps, Gaps::Exact(_)),
            pairs,
        }
    }
}

/// Ranks the scores. Equal scores share the mean of their ranks.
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
    /// Dividing by the observed variance of the ranks corrects for ties.
    fn new(ranks: &[Vec<f64>], sums: &[f64]) -> Self {
        let (n, df) = (ranks.len() as f64, sums.len() - 1);
        let middle = (sums.len() + 1) as f64 / 2.0;
        let between: f64 = sums.iter().map(|sum| (sum - n * middle).powi(2)).sum();
        let within: f64 = ranks.iter().flatten().map(|rank| (rank - middle).powi(2)).sum();
        let statistic = if within > 0.0 { df as f64 * between / within } else { 0.0 };
        let p = ChiSquared::new(df as f64).map_or(f64::NAN, |law| law.sf(statistic));
        Self { statistic, df, p, kendall_w: statistic / (n * df as f64) }
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Friedman { statistic, df, p, kendall_w } = self.friedman;
        let (n, p) = (self.conditions, format_p(p));
        writeln!(f, "Friedman's test on {n} conditions: {statistic:.2}, df = {df}, p = {p}")?;
        writeln!(f, "Kendall's W: {kendall_w:.3}\n")?;

        let mut rows = vec![text::row("(the lowest score ranks 1)", ["mean rank"])];
        for Ranked { name, mean_rank } in &self.algorithms {
            rows.push(text::row(name, [format!("{mean_rank:.2}")]));
        }
        writeln!(f, "{}", text::align(&rows))?;

        let method = if self.exact { "exact p" } else { "normal p" };
        let mut rows = vec![text::row("", [method, "Hommel"])];
        for Pair { a, b, p, p_adjusted } in &self.pairs {
            rows.push(text::row(&format!("{a} against {b}"), [*p, *p_adjusted].map(format_p)));
        }
        f.write_str(&text::align(&rows))
    }
}

fn format_p(p: f64) -> String {
    if p < 1e-4 { format!("{p:.1e}") } else { format!("{p:.4}") }
}
