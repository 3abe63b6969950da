//! Draws the paper's figures 3 and 4.

use bt_evolve::Error;
use plotters::prelude::{Circle, Color, LineSeries, PathElement, Rectangle};

use crate::batch::plot::{COLORS, Figure, XAxis, legend_key};
use crate::stats::Scores;

/// Draws figure 3: the mean score of each generation, for every run of two algorithms.
pub(super) fn curves(algorithms: [(&str, Vec<&[f64]>); 2]) -> Result<String, Error> {
    let runs = || algorithms.iter().flat_map(|(_, runs)| runs.iter().copied());
    let figure = Figure {
        title: "Mean fitness by generation, on the medium map with 6 humans",
        x_name: "generation",
        x_axis: XAxis::Count(runs().map(<[f64]>::len).max().unwrap_or(1)),
        y_name: "mean fitness",
        y_values: runs().flatten().copied().chain([0.0]).collect(),
        legend_lines: algorithms.len(),
    };
    figure.svg(|chart| {
        for ((name, runs), color) in algorithms.iter().zip(COLORS) {
            for (number, run) in runs.iter().enumerate() {
                let points = (1..).map(f64::from).zip(run.iter().copied());
                let series = chart.draw_series(LineSeries::new(points, color.mix(0.55)))?;
                if number == 0 {
                    series.label(format!("{name} (each line is a run)")).legend(legend_key(color));
                }
            }
        }
        Ok(())
    })
}

/// Draws figure 4: for each algorithm, a box plot of its scores in the conditions.
pub(super) fn boxes(Scores { algorithms, rows }: &Scores) -> Result<String, Error> {
    let figure = Figure {
        title: "Mean score in the nine conditions: quartiles, range and each score",
        x_name: "algorithm",
        x_axis: XAxis::Categories(algorithms),
        y_name: "score",
        y_values: [rows.concat(), vec![0.0]].concat(),
        legend_lines: 0,
    };
    figure.svg(|chart| {
        for index in 0..algorithms.len() {
            let mut scores = Vec::from_iter(rows.iter().map(|row| row[index]));
            scores.sort_by(f64::total_cmp);
            // With nine scores, every quartile is one of the scores.
            let [low, lower, median, upper, high] =
                [0, 1, 2, 3, 4].map(|quartile| scores[quartile * (scores.len() - 1) / 4]);
            let (x, color) = (index as f64, COLORS[usize::from(index + 1 == algorithms.len())]);
            let body = |style| Rectangle::new([(x - 0.25, lower), (x + 0.25, upper)], style);
            chart.draw_series([body(color.mix(0.2).filled()), body(color.into())])?;
            let line = |from, to, width| PathElement::new([from, to], color.stroke_width(width));
            chart.draw_series([line((x, low), (x, lower), 1), line((x, upper), (x, high), 1)])?;
            chart.draw_series([line((x - 0.25, median), (x + 0.25, median), 3)])?;
            chart.draw_series(scores.iter().map(|&y| Circle::new((x, y), 3, color.filled())))?;
        }
        Ok(())
    })
}
