//! Draws the suite's curves, with one panel for each game.

use btlab_suite::{BUDGETS, Curve, TUNED};
use plotters::prelude::*;

use super::{FULL_BUDGET, Row};
use crate::Result;

const SIZE: (u32, u32) = (1080, 600);
const LEGEND_HEIGHT: u32 = 36;
const FONT: (&str, u32) = ("sans-serif", 16);
const GRID: RGBColor = RGBColor(230, 230, 230);
const SHARES: std::ops::Range<f64> = -0.05..1.45;

type CurveOf = fn(&Row) -> &Curve;

/// The colors are Okabe and Ito's, which stay apart for colorblind readers.
const SEARCHES: [(&str, RGBColor, CurveOf); 3] = [
    ("explore", RGBColor(0, 114, 178), |row| &row.ours),
    ("explore of release 0.1", RGBColor(213, 94, 0), |row| &row.release),
    ("plain GP", RGBColor(90, 90, 90), |row| &row.plain_gp),
];

pub(super) fn draw(rows: &[Row]) -> Result<String> {
    let mut text = String::new();
    {
        let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let (legend, panels) = area.split_vertically(LEGEND_HEIGHT);
        for (x, (name, color, _)) in (70..).step_by(220).zip(SEARCHES) {
            legend.draw(&PathElement::new([(x, 20), (x + 24, 20)], color.stroke_width(2)))?;
            legend.draw(&Text::new(name, (x + 30, 14), FONT))?;
        }
        for (index, (row, panel)) in rows.iter().zip(&panels.split_evenly((2, 4))).enumerate() {
            let mark = if index < TUNED.len() { "" } else { " (held back)" };
            let trials = (BUDGETS[0] as f64..FULL_BUDGET as f64)
                .log_scale()
                .with_key_points(vec![100.0, 300.0, 1000.0, 3000.0]);
            let mut chart = ChartBuilder::on(panel)
                .caption(format!("{}{mark}", row.name), ("sans-serif", 19))
                .margin(10)
                .x_label_area_size(44)
                .y_label_area_size(54)
                .build_cartesian_2d(trials, SHARES)?;
            let mut mesh = chart.configure_mesh();
            mesh.x_desc("trials").x_label_formatter(&|trials| format!("{trials}"));
            mesh.y_desc("share of the way").y_labels(4);
            mesh.label_style(FONT).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
            for (_, color, curve) in SEARCHES.into_iter().rev() {
                let points = curve(row).0.iter().map(|point| (point.trials as f64, point.share));
                chart.draw_series(LineSeries::new(points, color.stroke_width(2)))?;
            }
        }
        area.present()?;
    }
    Ok(text)
}
