//! Shows progress on stderr: as a bar on a terminal, and otherwise as a line for every tenth of the work, or with
//! `--piped` for every hundredth.

use indicatif::{ProgressBar, ProgressStyle};

use super::output::note;

const STYLE: &str = "{prefix} {wide_bar} {msg}  {eta} left";

/// The unit of a bar that shows only a percentage.
pub(crate) const PERCENT: &str = "%";

pub(crate) struct Progress {
    bar: ProgressBar,
    pub unit: &'static str,
    /// How many of those lines are due so far.
    lines: usize,
}

fn plain_lines() -> usize {
    if super::interrupt::is_piped() { 100 } else { 10 }
}

impl Progress {
    /// Starts a bar for `total` units of work, of which `done` were done earlier.
    pub(crate) fn new(unit: &'static str, done: usize, total: usize) -> Self {
        let style = ProgressStyle::with_template(STYLE).expect("the template is valid");
        let bar = ProgressBar::new(total as u64).with_style(style).with_position(done as u64);
        bar.reset_eta();
        Self { bar, unit, lines: done * plain_lines() / total.max(1) }
    }

    /// Updates the bar. The total may have changed since it started.
    pub(crate) fn show(&mut self, done: usize, total: usize, detail: &str) {
        let lines = done * plain_lines() / total.max(1);
        let count = match self.unit {
            PERCENT => format!("{done:>3}%"),
            unit => format!("{unit} {done}/{total}"),
        };
        if !self.bar.is_hidden() {
            self.bar.set_length(total as u64);
            self.bar.set_prefix(count);
            self.bar.set_message(detail.to_owned());
            self.bar.set_position(done as u64);
        } else if lines > self.lines {
            note(format!("{count}  {detail}").trim_end());
        }
        self.lines = lines;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
