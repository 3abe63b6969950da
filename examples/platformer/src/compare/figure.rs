//! Plots the mean reward against frames, with one panel for each round.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Comparison, Contender, Round};

const SIZE: (u32, u32) = (1080, 680);
const LEGEND_HEIGHT: u32 = 36;
const FONT: (&str, u32) = ("sans-serif", 16);
const GRID: RGBColor = RGBColor(230, 230, 230);

/// The fraction of the budget at which a panel's x axis starts.
const FIRST_SHARE: f64 = 0.002;
const POINTS: i32 = 120;
const TOP_REWARD: f64 = 155.0;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// From Okabe and Ito's colors, which stay apart for colorblind readers.
fn style(contender: Contender) -> ShapeStyle {
    let color = match contender {
        Contender::GpBt => RGBColor(0, 114, 178),
        Contender::PlainGp => RGBColor(213, 94, 0),
        Contender::Explore => RGBColor(0, 158, 115),
        Contender::StateMachine => RGBColor(204, 121, 167),
        Contender::RunAndJump => RGBColor(90, 90, 90),
    };
    color.stroke_width(2)
}

impl Comparison {
    /// Plots each contender's mean reward against frames, as SVG.
    pub fn figure(&self) -> Result<String, Box<dyn Error>> {
        let mut text = String::new();
        let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let (legend, panels) = area.split_vertically(LEGEND_HEIGHT);
        for (x, (contender, _)) in (70..).step_by(170).zip(&self.rounds[0].runs) {
            legend.draw(&PathElement::new([(x, 20), (x + 24, 20)], style(*contender)))?;
            legend.draw(&Text::new(contender.name(), (x + 30, 14), FONT))?;
        }
        for (round, area) in self.rounds.iter().zip(&panels.split_evenly((2, 3))) {
            panel(round, area)?;
        }
        area.present()?;
        drop((area, legend, panels));
        Ok(text)
    }
}

fn panel(round: &Round, area: &Area<'_>) -> Result<(), Box<dyn Error>> {
    let budget = round.frames as f64;
    let mut chart = ChartBuilder::on(area)
        .caption(round.title(), ("sans-serif", 19))
        .margin(10)
        .x_label_area_size(44)
        .y_label_area_size(54)
        .build_cartesian_2d((FIRST_SHARE * budget..budget).log_scale(), 0.0..TOP_REWARD)?;
    let count = |frames: &f64| {
        if *frames < 1e6 { format!("{}k", frames / 1e3) } else { format!("{}M", frames / 1e6) }
    };
    let mut mesh = chart.configure_mesh();
    mesh.x_desc("frames").x_labels(4).x_label_formatter(&count);
    mesh.y_desc("mean reward").y_labels(4).y_label_formatter(&|reward| format!("{reward:.0}"));
    mesh.label_style(FONT).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
    for &(contender, _) in round.runs.iter().rev() {
        let share = |point| FIRST_SHARE.powf(f64::from(point) / f64::from(POINTS));
        let reward = |frames: f64| (frames, round.mean(contender, |run| run.reward(frames as u64)));
        let curve = (0..=POINTS).rev().map(|point| reward(budget * share(point)));
        chart.draw_series(LineSeries::new(curve, style(contender)))?;
    }
    Ok(())
}
