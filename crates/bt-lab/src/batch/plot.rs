//! What all our SVG figures have in common.

use std::ops::Range;

use bt_chromosome::Diagnostic;
use plotters::coord::Shift;
use plotters::prelude::*;

const SIZE: (u32, u32) = (860, 500);
const TITLE: (&str, u32) = ("sans-serif", 22);
pub(crate) const LABEL: (&str, u32) = ("sans-serif", 17);

/// Okabe and Ito's colors, which stay apart for colorblind readers.
pub(crate) const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
pub(crate) const GRID: RGBColor = RGBColor(230, 230, 230);

pub(crate) type Drawn = Result<(), Box<dyn std::error::Error>>;

pub(crate) fn svg(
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

pub(crate) fn frame<'a, 'b>(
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
pub(crate) fn span<'a>(values: impl Iterator<Item = &'a f64>) -> Range<f64> {
    let (low, high) = values
        .map(|&value| (value, value))
        .reduce(|(low, high), (value, _)| (value.min(low), value.max(high)))
        .unwrap_or_default();
    // Ticks cannot be found for a range that overflows.
    let (low, high) = (low.clamp(-1e300, 1e300), high.clamp(-1e300, 1e300));
    let room = if high > low { 0.05 * (high - low) } else { 0.05 * high.abs().max(1.0) };
    low - room..high + room
}
