//! `measure demonstration`: what the robot learns from one game, and how fast it answers.

use std::hint::black_box;

use bt_imitate::Policy;
use btlab_benches::query::{Scan, Workload};
use rayon::prelude::*;
use tower_defense::Style;
use tower_defense::demonstration::{Exam, record};

use crate::common::mean;
use crate::timing::{Rounds, seconds};
use crate::{Figures, Result};

/// Each robot is trained on the game of one seed, and tested on those of the next twenty.
const ROBOTS: u64 = 20;
const TESTS: u64 = 20;
const FIRST_SEED: u64 = 10_000;

pub(crate) fn measure(figures: &mut Figures) -> Result {
    let (mut agreement, mut nodes) = (f64::INFINITY, 0);
    for (name, style) in [("defensive", Style::Defensive), ("aggressive", Style::Aggressive)] {
        let seeds = (0..ROBOTS).into_par_iter().map(|robot| FIRST_SEED + robot * (TESTS + 1));
        let exams =
            seeds.map(|seed| Exam::new(&record(style, seed), style, seed + 1..seed + 1 + TESTS));
        let exams = exams.collect::<Result<Vec<_>, _>>()?;
        let average = |figure: &dyn Fn(&Exam) -> f64| mean(exams.iter().map(figure));
        let worst = |figure: fn(&Exam) -> f64| exams.iter().map(figure).fold(f64::MAX, f64::min);
        let mut add = |what: &str, value: f64| figures.add(format!("{what}_{name}"), value);
        add("similarity", average(&|exam| exam.similarity));
        add("worst_similarity", worst(|exam| exam.similarity));
        add("baseline", average(&|exam| exam.baseline));
        add("margin", average(&|exam| exam.similarity - exam.baseline));
        add("agreement", average(&|exam| exam.agreement));
        add("worst_agreement", worst(|exam| exam.agreement));
        add("nodes", average(&|exam| exam.nodes as f64));
        for (index, action) in tower_defense::no_cases().actions().iter().enumerate() {
            add(action, average(&|exam| exam.shares[index]));
        }
        agreement = agreement.min(average(&|exam| exam.agreement));
        nodes = exams.iter().map(|exam| exam.nodes).fold(nodes, usize::max);
    }
    let [shown, scattered] = [Workload::demonstration(), Workload::scattered()].map(time);
    let speedup = |rounds: &Rounds<2>| rounds.median(|[index, scan]| scan / index);
    figures.add("tree_agreement", agreement);
    figures.add("tree_nodes", nodes as f64);
    figures.add("query_speedup", speedup(&shown));
    figures.add("query_microseconds", shown.median(|[index, _]| index * 1e6));
    figures.add("scattered_speedup", speedup(&scattered));
    Ok(())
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
