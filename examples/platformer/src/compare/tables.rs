//! Writes a comparison as Markdown tables.

use std::fmt;

use super::{Comparison, Contender, Entry, Round};

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seeds = self.plan.seeds;
        self.table(f, &format!("Runs that finish all their levels, of {seeds}"), |round, who| {
            Some(round.runs(who).iter().filter(|run| run.finished == 1.0).count().to_string())
        })?;
        self.table(f, "Mean share of their levels that they finish", |round, who| {
            (round.levels > 1).then(|| format!("{:.2}", round.mean(who, |run| run.finished)))
        })?;
        let title = "Mean share of unseen levels that they finish, and its range";
        self.table(f, title, |round, who| {
            let shares = Vec::from_iter(round.runs(who).iter().filter_map(|run| run.unseen));
            let low = shares.iter().copied().reduce(f64::min)?;
            let high = shares.iter().copied().reduce(f64::max)?;
            let mean = round.mean(who, |run| run.unseen.unwrap_or(0.0));
            Some(format!("{mean:.2} ({low:.2} to {high:.2})"))
        })?;
        self.table(f, "Median frames to finish them, in thousands", |round, who| {
            let frames = |run: &Entry| {
                run.curve.last().filter(|_| run.finished == 1.0).map_or(u64::MAX, |last| last.0)
            };
            Some(match median(round.runs(who), frames) {
                u64::MAX => "–".to_owned(),
                frames => thousands(frames),
            })
        })?;
        let title = "Median nodes (the state machine: rules) before and after pruning";
        self.table(f, title, |round, who| {
            let size = |when: usize| median(round.runs(who), |run| run.sizes[when] as u64);
            Some(format!("{} → {}", size(0), size(1)))
        })?;
        self.table(f, "Median frames for pruning, in thousands", |round, who| {
            Some(thousands(median(round.runs(who), |run| run.pruning_frames)))
        })
    }
}

impl Comparison {
    /// Writes one table. A round for which `cell` returns `None` gets no row.
    fn table(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        cell: impl Fn(&Round, Contender) -> Option<String>,
    ) -> fmt::Result {
        let contenders = Vec::from_iter(self.rounds[0].runs.iter().map(|(who, _)| *who));
        let line = |first: &str, cells: Vec<String>| {
            let cells = String::from_iter(cells.iter().map(|cell| format!(" {cell:>13} |")));
            format!("| {first:<21} |{cells}")
        };
        writeln!(f, "{title}:\n")?;
        writeln!(f, "{}", line("", contenders.iter().map(|who| who.name().to_owned()).collect()))?;
        let rules = vec!["------------:".to_owned(); contenders.len()];
        writeln!(f, "{}", line(&"-".repeat(21), rules))?;
        for round in &self.rounds {
            if let Some(cells) = contenders.iter().map(|&who| cell(round, who)).collect() {
                writeln!(f, "{}", line(&round.title(), cells))?;
            }
        }
        writeln!(f)
    }
}

/// Returns the median, which is the higher middle value of an even count.
fn median(runs: &[Entry], figure: impl Fn(&Entry) -> u64) -> u64 {
    let mut figures = Vec::from_iter(runs.iter().map(figure));
    figures.sort_unstable();
    figures[figures.len() / 2]
}

fn thousands(frames: u64) -> String {
    frames.div_ceil(1000).to_string()
}
