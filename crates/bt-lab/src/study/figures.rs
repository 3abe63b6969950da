//! The paper's figures 3 and 4, as SVG.

use std::ops::Range;

use bt_chromosome::Diagnostic;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::stats::Scores;

const SIZE: (u32, u32) = (860, 500);
const TITLE: (&str, u32) = ("sans-serif", 22);
const LABEL: (&str, u32) = ("sans-serif", 17);

/// Two of Okabe and Ito's colors, which stay apart for colorblind readers.
const COLORS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const GRID: RGBColor = RGBColor(230, 230, 230);

/// The room above the curves.
const LEGEND_SHARE: f64 = 0.18;

type Drawn = Result<(), Box<dyn std::error::Error>>;

fn svg(
    draw: impl FnOnce(&DrawingArea<SVGBackend<'_>, Shift>) -> Drawn,
) -> Result<String, Diagnostic> {
    let mut text = String::new();
    let paint = |text: &mut String| -> Drawn {
        let area = SVGBackend::with_string(text, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        draw(&area)?;
        Ok(area.present()?)
    };
    paint(&mut text)
        .map_err(|cause| Diagnostic::error(format!("cannot draw a figure: {cause}")))?;
    Ok(text)
}

fn frame<'a, 'b>(
    area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    title: &str,
) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut frame = ChartBuilder::on(area);
    frame
        .caption(title, TITLE)
        .margin(14)
        .margin_right(30)
        .x_label_area_size(50)
        .y_label_area_size(76);
    frame
}

/// From a little below the lowest value to a little above the highest.
fn span<'a>(values: impl Iterator<Item = &'a f64>) -> Range<f64> {
    let (low, high) =
        values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
    // Ticks cannot be found for a range that overflows.
    let (low, high) = (low.max(-1e300), high.min(1e300));
    let room = (0.05 * (high - low)).max(1.0);
    low - room..high + room
}

/// Figure 3: the mean score of each generation, for every run of two algorithms.
pub(super) fn curves(algorithms: [(&str, Vec<&[f64]>); 2]) -> Result<String, Diagnostic> {
    svg(|area| {
        let runs = || algorithms.iter().flat_map(|(_, runs)| runs.iter().copied());
        let Range { start, end } = span(runs().flatten());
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
                    span(scores.rows.iter().flatten()),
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
