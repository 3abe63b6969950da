//! A sweep's plot: the score against the first key, with a line for each combination of the others.

use std::ops::Range;

use bt_chromosome::Diagnostic;
use plotters::prelude::*;
use statrs::statistics::Statistics;

use super::Plan;
use super::results::Finding;
use crate::plot::{COLORS, GRID, LABEL, frame, span, svg};
use crate::table;

/// The room above the data that each line of the legend takes, as a share of their height.
const LEGEND_LINE: f64 = 0.1;

/// How far apart the lines' points stand, as a share of the way to the next value.
const SPREAD: f64 = 0.2;

pub(super) fn draw(plan: &Plan, findings: &[Finding]) -> Result<String, Diagnostic> {
    let ((key, values), repeats) = (&plan.keys[0], usize::from(plan.repeats));
    let scores = Vec::from_iter(findings.iter().map(Finding::score));
    let lines = scores.len() / repeats / values.len();
    // More lines than colors could not be told apart by a legend.
    let named = if (2..=COLORS.len()).contains(&lines) { lines } else { 0 };
    svg(|area| {
        let Range { start, end } = span(scores.iter().filter(|score| score.is_finite()));
        let decimals = table::decimals([end - start].into_iter());
        let mut chart = frame(area, "The winner's score in each run, and the means")
            .build_cartesian_2d(
                -0.5..values.len() as f64 - 0.5,
                start..end + named as f64 * LEGEND_LINE * (end - start),
            )?;
        let value = |x: &f64| {
            values.get(x.round() as usize).filter(|_| x.fract() == 0.0).cloned().unwrap_or_default()
        };
        let score = |y: &f64| table::number(*y, decimals);
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(values.len().clamp(2, 12))
            .x_label_formatter(&value)
            .x_desc(key)
            .disable_x_mesh();
        mesh.y_desc("score").y_label_formatter(&score);
        mesh.label_style(LABEL).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
        for (line, &color) in (0..lines).zip(COLORS.iter().cycle()) {
            let shift = SPREAD * ((line as f64 + 0.5) / lines as f64 - 0.5);
            let points = (0..).zip(scores.chunks(repeats).skip(line).step_by(lines));
            let points = points.map(|(x, runs)| (f64::from(x) + shift, runs));
            let each = points.clone().flat_map(|(x, runs)| runs.iter().map(move |&y| (x, y)));
            let dot = |at| Circle::new(at, 4, color.mix(0.6).filled());
            chart.draw_series(each.filter(|(_, y)| y.is_finite()).map(dot))?;
            let means = points.map(|(x, runs)| (x, runs.mean())).filter(|(_, y)| y.is_finite());
            let series = chart.draw_series(LineSeries::new(means, color.stroke_width(2)))?;
            if named > 0 {
                let key =
                    move |(x, y)| PathElement::new([(x, y), (x + 20, y)], color.stroke_width(3));
                series.label(plan.settings(line * repeats)[1..].join(", ")).legend(key);
            }
        }
        if named > 0 {
            let mut legend = chart.configure_series_labels();
            legend.position(SeriesLabelPosition::UpperLeft).label_font(LABEL);
            legend.background_style(WHITE.mix(0.9)).border_style(GRID).draw()?;
        }
        Ok(())
    })
}
