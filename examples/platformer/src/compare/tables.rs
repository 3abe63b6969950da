//! A comparison as Markdown tables.

use std::fmt;

use super::{Comparison, Contender, Entry, Round};

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seeds = self.plan.seeds;
        self.table(f, &format!("Runs that finish all their levels, of {seeds}"), |round, own| {
            Some(round.runs(own).iter().filter(|run| run.finished == 1.0).count().to_string())
        })?;
        self.table(f, "Mean share of their levels that they finish", |round, own| {
            (round.levels > 1).then(|| format!("{:.2}", round.mean(own, |run| run.finished)))
        })?;
        self.table(
            f,
            "Mean share of unseen levels that they finish, and its range",
            |round, own| {
                let shares =
                    round.runs(own).iter().map(|run| run.unseen).collect::<Option<Vec<_>>>()?;
                let (low, high) = shares
                    .iter()
                    .fold((1.0, 0.0), |(low, high), own| (own.min(low), own.max(high)));
                Some(format!(
                    "{:.2} ({low:.2} to {high:.2})",
                    round.mean(own, |run| run.unseen.unwrap_or(0.0))
                ))
            },
        )?;
        self.table(f, "Median frames to finish them, in thousands", |round, own| {
            let frames = |run: &Entry| {
                run.curve.last().filter(|_| run.finished == 1.0).map_or(u64::MAX, |last| last.0)
            };
            Some(match median(round.runs(own), frames) {
                u64::MAX => "–".to_owned(),
                frames => thousands(frames),
            })
        })?;
        self.table(
            f,
            "Median nodes (the state machine: rules) before and after pruning",
            |round, own| {
                let [before, after] =
                    [0, 1].map(|at| median(round.runs(own), |run| run.sizes[at] as u64));
                Some(format!("{before} → {after}"))
            },
        )?;
        self.table(f, "Median frames for pruning, in thousands", |round, own| {
            Some(thousands(median(round.runs(own), |run| run.pruning_frames)))
        })
    }
}

impl Comparison {
    /// A round without cells has no row.
    fn table(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        cell: impl Fn(&Round, Contender) -> Option<String>,
    ) -> fmt::Result {
        let contenders = Vec::from_iter(self.rounds[0].runs.iter().map(|(own, _)| *own));
        let line = |first: &str, cells: Vec<String>| {
            cells
                .iter()
                .fold(format!("| {first:<21} |"), |line, cell| format!("{line} {cell:>13} |"))
        };
        writeln!(f, "{title}:\n")?;
        writeln!(f, "{}", line("", contenders.iter().map(|own| own.name().to_owned()).collect()))?;
        writeln!(
            f,
            "{}",
            line(&"-".repeat(21), vec!["------------:".to_owned(); contenders.len()])
        )?;
        for round in &self.rounds {
            if let Some(cells) = contenders.iter().map(|&own| cell(round, own)).collect() {
                writeln!(f, "{}", line(&round.title(), cells))?;
            }
        }
        writeln!(f)
    }
}

/// Of an even number, the higher of the middle two.
fn median(runs: &[Entry], figure: impl Fn(&Entry) -> u64) -> u64 {
    let mut figures = Vec::from_iter(runs.iter().map(figure));
    figures.sort_unstable();
    figures[figures.len() / 2]
}

fn thousands(frames: u64) -> String {
    frames.div_ceil(1000).to_string()
}
