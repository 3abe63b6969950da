//! Draws the SVG figures of sweeps and studies.

use std::ops::Range;

use bt_evolve::Error;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use statrs::statistics::Statistics;

use crate::support::{error, text};

const SIZE: (u32, u32) = (860, 500);
const TITLE: (&str, u32) = ("sans-serif", 22);
const LABEL: (&str, u32) = ("sans-serif", 17);
const GRID: RGBColor = RGBColor(230, 230, 230);

/// Okabe and Ito's colors, which colorblind readers can tell apart.
pub(super) const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// The room above the data for each line of a legend, as a share of the data's height.
const LEGEND_LINE: f64 = 0.1;

/// How far the lines of a sweep are shifted apart, as a share of the distance between two values.
const SPREAD: f64 = 0.2;

type Drawn = Result<(), Box<dyn std::error::Error>>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The frame of a figure. Its vertical axis shows scores.
pub(super) struct Figure<'a> {
    pub title: &'a str,
    pub x_name: &'a str,
    pub x_axis: XAxis<'a>,
    pub y_name: &'a str,
    /// The values that the vertical axis must include.
    pub y_values: Vec<f64>,
    pub legend_lines: usize,
}

pub(super) enum XAxis<'a> {
    /// Names at the positions 0, 1 and so on.
    Categories(&'a [String]),
    /// Whole numbers from 0 to this.
    #[cfg_attr(not(feature = "survival"), allow(dead_code, reason = "only the study has it"))]
    Count(usize),
}

impl Figure<'_> {
    /// Returns the figure as SVG, after `draw` has added the data.
    pub(super) fn svg(&self, draw: impl FnOnce(&mut Chart) -> Drawn) -> Result<String, Error> {
        let mut svg = String::new();
        let drawn = self.paint(&mut svg, draw);
        drawn.map(|()| svg).map_err(|cause| error(format!("cannot draw a figure: {cause}")))
    }

    fn paint(&self, svg: &mut String, draw: impl FnOnce(&mut Chart) -> Drawn) -> Drawn {
        let Range { start, end } = padded_range(&self.y_values);
        let top = end + self.legend_lines as f64 * LEGEND_LINE * (end - start);
        let (x_range, names) = match self.x_axis {
            XAxis::Categories(names) => (-0.5..names.len() as f64 - 0.5, Some(names)),
            XAxis::Count(last) => (0.0..last as f64, None),
        };
        let x_label = |x: &f64| match names {
            _ if x.fract() != 0.0 => String::new(),
            Some(names) => names.get(*x as usize).cloned().unwrap_or_default(),
            None => x.to_string(),
        };
        let y_label = |y: &f64| text::number(*y, text::decimals([end - start]));

        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let mut builder = ChartBuilder::on(&area);
        builder.caption(self.title, TITLE).margin(14).margin_right(30);
        builder.x_label_area_size(50).y_label_area_size(76);
        let mut chart = builder.build_cartesian_2d(x_range, start..top)?;
        let mut mesh = chart.configure_mesh();
        if let Some(names) = names {
            mesh.x_labels(names.len().clamp(2, 12)).disable_x_mesh();
        }
        mesh.x_desc(self.x_name).x_label_formatter(&x_label);
        mesh.y_desc(self.y_name).y_label_formatter(&y_label);
        mesh.label_style(LABEL).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
        draw(&mut chart)?;
        if self.legend_lines > 0 {
            let mut legend = chart.configure_series_labels();
            legend.position(SeriesLabelPosition::UpperLeft).label_font(LABEL);
            legend.background_style(WHITE.mix(0.9)).border_style(GRID).draw()?;
        }
        Ok(area.present()?)
    }
}

/// Returns the function that draws a line's sample in the legend.
pub(super) fn legend_key(color: RGBColor) -> impl Fn((i32, i32)) -> PathElement<(i32, i32)> {
    move |(x, y)| PathElement::new([(x, y), (x + 20, y)], color.stroke_width(3))
}

/// Plots a sweep's scores against the `values` of its first key, with a line for each of the `lines`, which
/// name the combinations of the other keys. `scores` is in the order of the sweep's runs.
pub(super) fn sweep(
    key: &str,
    values: &[String],
    lines: &[String],
    scores: &[f64],
) -> Result<String, Error> {
    let repeats = scores.len() / values.len() / lines.len();
    // A legend cannot tell more lines apart than there are colors.
    let has_legend = (2..=COLORS.len()).contains(&lines.len());
    let figure = Figure {
        title: "The winner's score in each run, and the means",
        x_name: key,
        x_axis: XAxis::Categories(values),
        y_name: "score",
        y_values: scores.to_vec(),
        legend_lines: if has_legend { lines.len() } else { 0 },
    };
    figure.svg(|chart| {
        for (line, (name, &color)) in lines.iter().zip(COLORS.iter().cycle()).enumerate() {
            let shift = SPREAD * ((line as f64 + 0.5) / lines.len() as f64 - 0.5);
            let points = (0..).zip(scores.chunks(repeats).skip(line).step_by(lines.len()));
            let points = points.map(|(x, runs)| (f64::from(x) + shift, runs));
            let dots = points.clone().flat_map(|(x, runs)| runs.iter().map(move |&y| (x, y)));
            let dot = |at| Circle::new(at, 4, color.mix(0.6).filled());
            chart.draw_series(dots.filter(|(_, y)| y.is_finite()).map(dot))?;
            let means = points.map(|(x, runs)| (x, runs.mean())).filter(|(_, y)| y.is_finite());
            let series = chart.draw_series(LineSeries::new(means, color.stroke_width(2)))?;
            series.label(name).legend(legend_key(color));
        }
        Ok(())
    })
}

/// Returns a range from a little below the lowest finite value to a little above the highest.
fn padded_range(values: &[f64]) -> Range<f64> {
    // Ticks cannot be found for a range whose width overflows.
    let finite =
        values.iter().filter(|value| value.is_finite()).map(|value| value.clamp(-1e300, 1e300));
    let [low, high] = [f64::min, f64::max].map(|pick| finite.clone().reduce(pick).unwrap_or(0.0));
    let room = if high > low { 0.05 * (high - low) } else { 0.05 * high.abs().max(1.0) };
    low - room..high + room
}
