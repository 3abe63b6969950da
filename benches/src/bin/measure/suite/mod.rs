//! `measure suite`: the default search in eight small games, against release 0.1 and against plain GP.

mod parts;
mod picture;
mod plain_gp;

use std::collections::BTreeMap;

use bt_evolve::Error;
use btlab_suite::{BUDGETS, Curve, HELD_BACK, RUN_SEEDS, Scale, TUNED, Task};
use rayon::prelude::*;

use crate::Result;
use crate::common::{mean, median};
use crate::figure::Figure;
pub(crate) use {parts::measure as parts, plain_gp::record as record_plain_gp};

const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/suite.svg");

const SMALL_BUDGET: u64 = 700;
const FULL_BUDGET: u64 = BUDGETS[BUDGETS.len() - 1];

/// All that has been measured in one game.
struct Row {
    name: &'static str,
    ours: Curve,
    release: Curve,
    /// At the population size that reaches the release's score soonest.
    plain_gp: Curve,
    hand_made_size: usize,
    /// The share of runs from the hand-made tree whose winner is worse than that.
    worse: f64,
}

impl Row {
    fn new(make_task: fn() -> Task) -> Result<Self> {
        let Task { name, hand_made, .. } = make_task();
        eprintln!("{name}");
        let mut release: BTreeMap<String, Curve> =
            serde_json::from_str(include_str!("../../../../suite/release.json"))?;
        let release = release.remove(name).ok_or("the release's curve has not been recorded")?;
        let (scale, goal) = (Scale::new(make_task)?, release.at(FULL_BUDGET).share);
        let merit = |curve: &Curve| (-curve.trials_to_reach(goal), curve.at(FULL_BUDGET).share);
        let plain_gp = plain_gp::recorded(name)?
            .into_iter()
            .reduce(|best, next| if merit(&next) > merit(&best) { next } else { best });
        let ends_worse = |seed| -> Result<f64, Error> {
            let mut task = make_task();
            task.experiment.set_start(hand_made.clone());
            Ok(f64::from(scale.share(&task.winners(seed, &[SMALL_BUDGET])?[0])? < 1.0))
        };
        Ok(Self {
            name,
            ours: Curve::of_default_search(&scale, RUN_SEEDS)?,
            release,
            plain_gp: plain_gp.ok_or("plain GP has not been recorded")?,
            hand_made_size: hand_made.size(),
            worse: mean(RUN_SEEDS.into_par_iter().map(ends_worse).collect::<Result<Vec<_>, _>>()?),
        })
    }

    /// The trials that a search needs for the score that the release has at the full budget.
    fn trials(&self, search: &Curve) -> f64 {
        search.trials_to_reach(self.release.at(FULL_BUDGET).share)
    }

    fn sizes_vs_hand(&self) -> impl Iterator<Item = f64> {
        self.ours.at(FULL_BUDGET).sizes.iter().map(|&size| size as f64 / self.hand_made_size as f64)
    }
}

/// The figures of some games together.
fn summary(rows: &[Row]) -> [(&'static str, f64); 8] {
    let average = |figure: &dyn Fn(&Row) -> f64| mean(rows.iter().map(figure));
    let geometric = |figure: &dyn Fn(&Row) -> f64| average(&|row| figure(row).ln()).exp();
    [
        ("over_release", geometric(&|row| FULL_BUDGET as f64 / row.trials(&row.ours))),
        ("over_plain_gp", geometric(&|row| row.trials(&row.plain_gp) / row.trials(&row.ours))),
        ("share_700", average(&|row| row.ours.at(SMALL_BUDGET).share)),
        ("share_3500", average(&|row| row.ours.at(FULL_BUDGET).share)),
        ("size_vs_hand", median(rows.iter().flat_map(Row::sizes_vs_hand)).unwrap_or(f64::NAN)),
        ("worse_than_start", average(&|row| row.worse)),
        ("release_3500", average(&|row| row.release.at(FULL_BUDGET).share)),
        ("plain_gp_3500", average(&|row| row.plain_gp.at(FULL_BUDGET).share)),
    ]
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let rows = TUNED.into_iter().chain(HELD_BACK).map(Row::new).collect::<Result<Vec<_>>>()?;
    std::fs::write(PICTURE, picture::draw(&rows)?)?;
    eprintln!("The curves are in target/suite.svg.");
    let with_target = |(name, value)| {
        let figure = Figure::new(name, value);
        match name {
            "over_release" => figure.at_least(8.0),
            "over_plain_gp" => figure.at_least(4.0),
            "share_700" => figure.at_least(0.6),
            "share_3500" => figure.at_least(0.88),
            "size_vs_hand" => figure.at_most(1.5),
            "worse_than_start" => figure.at_most(0.05),
            _ => figure,
        }
    };
    let mut figures = Vec::from(summary(&rows).map(with_target));
    let (tuned, held_back) = rows.split_at(TUNED.len());
    let games = rows.iter().map(|row| (row.name, std::slice::from_ref(row)));
    for (name, rows) in [("tuned", tuned), ("held_back", held_back)].into_iter().chain(games) {
        figures.extend(Figure::group(name, summary(rows)));
    }
    Ok(figures)
}
