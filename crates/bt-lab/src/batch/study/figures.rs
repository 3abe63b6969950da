//! The paper's figures 3 and 4, as SVG.

use std::ops::Range;

use bt_chromosome::Diagnostic;
use plotters::prelude::*;

use crate::plot::{COLORS, GRID, LABEL, frame, span, svg};
use crate::stats::Scores;

/// The room above the curves.
const LEGEND_SHARE: f64 = 0.18;

/// Figure 3: the mean score of each generation, for every run of two algorithms.
pub(super) fn curves(algorithms: [(&str, Vec<&[f64]>); 2]) -> Result<String, Diagnostic> {
    svg(|area| {
        let runs = || algorithms.iter().flat_map(|(_, runs)| runs.iter().copied());
        let Range { start, end } = span(runs().flatten().chain(&[0.0]));
        let generations = runs().map(<[f64]>::len).max().unwrap_or(1);
        let mut chart = frame(area, "Mean fitness by generation, on the medium map with 6 humans")
            .build_cartesian_2d(0..generations, start..end + LEGEND_SHARE * (end - start))?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("generation").y_desc("mean fitness").y_label_formatter(&|y| format!("{y:.0}"));
        mesh.label_style(LABEL).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
        for ((name, runs), color) in algorithms.iter().zip(COLORS) {
            for (number, run) in runs.iter().enumerate() {
                let line = LineSeries::new((1..).zip(run.iter().copied()), color.mix(0.55));
                let series = chart.draw_series(line)?;
                if number == 0 {
                    let key = move |(x, y)| {
                        PathElement::new([(x, y), (x + 20, y)], color.stroke_width(3))
                    };
                    series.label(format!("{name} (each line is a run)")).legend(key);
                }
            }
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperLeft).label_font(LABEL);
        Ok(legend.background_style(WHITE.mix(0.9)).border_style(GRID).draw()?)
    })
}

/// Figure 4: for each algorithm, a box plot of its scores in the conditions.
pub(super) fn boxes(scores: &Scores) -> Result<String, Diagnostic> {
    svg(|area| {
        let names = &scores.algorithms;
        let mut chart =
            frame(area, "Mean score in the nine conditions: quartiles, range and each score")
                .build_cartesian_2d(
                    -0.5..names.len() as f64 - 0.5,
                    span(scores.rows.iter().flatten().chain(&[0.0])),
                )?;
        let name = |x: &f64| names.get(x.round() as usize).cloned().unwrap_or_default();
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(names.len()).x_label_formatter(&name).x_desc("algorithm").disable_x_mesh();
        mesh.y_desc("score").y_label_formatter(&|y| format!("{y:.0}"));
        mesh.label_style(LABEL).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
        for index in 0..names.len() {
            let mut column = Vec::from_iter(scores.rows.iter().map(|row| row[index]));
            column.sort_by(f64::total_cmp);
            // With nine scores the quartiles are scores themselves.
            let [low, lower, median, upper, high] =
                [0, 1, 2, 3, 4].map(|q| column[q * (column.len() - 1) / 4]);
            let (x, color) = (index as f64, COLORS[usize::from(index + 1 == names.len())]);
            let corners = [(x - 0.25, lower), (x + 0.25, upper)];
            chart.draw_series(
                [color.mix(0.2).filled(), color.into()].map(|style| Rectangle::new(corners, style)),
            )?;
            let lines = [
                ([(x, low), (x, lower)], 1),
                ([(x, upper), (x, high)], 1),
                ([(x - 0.25, median), (x + 0.25, median)], 3),
            ];
            chart.draw_series(
                lines.map(|(ends, width)| PathElement::new(ends, color.stroke_width(width))),
            )?;
            chart.draw_series(
                column.iter().map(|&score| Circle::new((x, score), 3, color.filled())),
            )?;
        }
        Ok(())
    })
}
