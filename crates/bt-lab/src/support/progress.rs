//! Progress on stderr: a bar on a terminal, and otherwise a plain line for every tenth of the work.

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::note;

const STYLE: &str = "{prefix} {wide_bar} {msg}  {eta} left";
const PLAIN_LINES: usize = 10;

pub(crate) struct Progress {
    bar: ProgressBar,
    /// `None` for per cent.
    unit: Option<&'static str>,
    total: usize,
    /// How many of the plain lines are behind.
    lines: usize,
}

impl Progress {
    /// For `total` of some unit, of which `done` were done before.
    pub(crate) fn new(unit: &'static str, done: usize, total: usize) -> Self {
        Self::of(Some(unit), done, total)
    }

    /// For a hundred per cent, of which `done` were done before.
    pub(crate) fn percent(done: usize) -> Self {
        Self::of(None, done, 100)
    }

    fn of(unit: Option<&'static str>, done: usize, total: usize) -> Self {
        let style = ProgressStyle::with_template(STYLE).expect("the template is valid");
        let bar = ProgressBar::new(total as u64).with_style(style).with_position(done as u64);
        bar.reset_eta();
        Self { bar, unit, total, lines: done * PLAIN_LINES / total.max(1) }
    }

    /// For work that has turned out to be more or less.
    pub(crate) fn set_total(&mut self, total: usize) {
        self.total = total;
        self.bar.set_length(total as u64);
    }

    pub(crate) fn show(&mut self, done: usize, detail: &str) {
        let lines = done * PLAIN_LINES / self.total.max(1);
        let count =
            self.unit.map_or(format!("{done:>3}%"), |unit| format!("{unit} {done}/{}", self.total));
        if !self.bar.is_hidden() {
            self.bar.set_prefix(count);
            self.bar.set_message(detail.to_owned());
            self.bar.set_position(done as u64);
        } else if lines > self.lines {
            note(&format!("{count}  {detail}").trim_end());
        }
        self.lines = lines;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
