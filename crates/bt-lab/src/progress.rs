//! Progress on stderr: a bar on a terminal, and otherwise a plain line for every tenth of the work.

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::note;

const STYLE: &str = "{prefix} {pos}/{len} {wide_bar} {msg}  {eta} left";
const PLAIN_LINES: usize = 10;

pub(crate) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    total: usize,
    /// How many of the plain lines are behind.
    lines: usize,
}

impl Progress {
    /// For `total` of some unit, of which `done` were done before.
    pub(crate) fn new(unit: &'static str, done: usize, total: usize) -> Self {
        let style = ProgressStyle::with_template(STYLE).expect("the template is valid");
        let bar = ProgressBar::new(total as u64)
            .with_style(style)
            .with_prefix(unit)
            .with_position(done as u64);
        bar.reset_eta();
        Self { bar, unit, total, lines: done * PLAIN_LINES / total.max(1) }
    }

    pub(crate) fn show(&mut self, done: usize, detail: &str) {
        let lines = done * PLAIN_LINES / self.total.max(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(detail.to_owned());
            self.bar.set_position(done as u64);
        } else if lines > self.lines {
            note(&format!("{} {done}/{}  {detail}", self.unit, self.total).trim_end());
        }
        self.lines = lines;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
