//! `measure demonstration`: what the robot learns from one game, and how fast it answers.

use std::hint::black_box;

use bt_imitate::Policy;
use btlab_benches::query::{Scan, Workload};
use rayon::prelude::*;
use tower_defense::Style;
use tower_defense::demonstration::{Exam, MAX_NODES, record};

use crate::Result;
use crate::common::mean;
use crate::figure::Figure;
use crate::timing::{Rounds, seconds};

/// Each robot is trained on the game of one seed, and tested on those of the next twenty.
const ROBOTS: u64 = 20;
const TESTS: u64 = 20;
const FIRST_SEED: u64 = 10_000;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (mut figures, mut agreement, mut nodes) = (Vec::new(), f64::INFINITY, 0);
    for (name, style, least) in
        [("defensive", Style::Defensive, 0.86), ("aggressive", Style::Aggressive, 0.71)]
    {
        let seeds = (0..ROBOTS).into_par_iter().map(|robot| FIRST_SEED + robot * (TESTS + 1));
        let exams =
            seeds.map(|seed| Exam::new(&record(style, seed), style, seed + 1..seed + 1 + TESTS));
        let exams = exams.collect::<Result<Vec<_>, _>>()?;
        let average = |figure: &dyn Fn(&Exam) -> f64| mean(exams.iter().map(figure));
        let worst = |figure: fn(&Exam) -> f64| exams.iter().map(figure).reduce(f64::min);
        let figure = |what: &str, value: f64| Figure::new(format!("{what}_{name}"), value);
        figures.extend([
            figure("similarity", average(&|exam| exam.similarity)).at_least(least),
            Figure::new(format!("worst_similarity_{name}"), worst(|exam| exam.similarity)),
            figure("baseline", average(&|exam| exam.baseline)),
            figure("margin", average(&|exam| exam.similarity - exam.baseline)).at_least(0.15),
            figure("agreement", average(&|exam| exam.agreement)),
            Figure::new(format!("worst_agreement_{name}"), worst(|exam| exam.agreement)),
            figure("nodes", average(&|exam| exam.nodes as f64)),
        ]);
        for (index, action) in tower_defense::no_cases().actions().iter().enumerate() {
            figures.push(figure(action, average(&|exam| exam.shares[index])));
        }
        agreement = agreement.min(average(&|exam| exam.agreement));
        nodes = exams.iter().map(|exam| exam.nodes).fold(nodes, usize::max);
    }
    let [shown, scattered] = [Workload::demonstration(), Workload::scattered()].map(time);
    let speedup = |rounds: &Rounds<2>| rounds.median(|[index, scan]| scan / index);
    figures.extend([
        Figure::new("tree_agreement", agreement).at_least(0.9),
        Figure::new("tree_nodes", nodes as f64).at_most(MAX_NODES as f64),
        Figure::new("query_speedup", speedup(&shown)).at_least(5.0),
        Figure::new("query_microseconds", shown.median(|[index, _]| index * 1e6)),
        Figure::new("scattered_speedup", speedup(&scattered)),
    ]);
    Ok(figures)
}

/// Times one query with the index and with the scan, in seconds.
fn time(Workload { cases, queries, .. }: Workload) -> Rounds<2> {
    let (index, mut scan) = (Policy::new(&cases), Scan::new(&cases));
    Rounds::new(41, |_| {
        let by_index = seconds(|| queries.iter().for_each(|at| _ = black_box(index.choose(at))));
        let by_scan = seconds(|| queries.iter().for_each(|at| _ = black_box(scan.choose(at))));
        [by_index, by_scan].map(|all| all / queries.len() as f64)
    })
}
