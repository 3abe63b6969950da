//! `btlab stats`

use std::path::PathBuf;

use bt_chromosome::Source;
use bt_evolve::Error;
use serde_json::json;

use crate::stats::{Analysis, Scores};
use crate::support::output::{Output, note};

#[derive(clap::Args)]
pub(crate) struct Stats {
    /// A CSV file with a row for each condition. The first column names it, and each other column has
    /// the scores of one algorithm
    #[arg(value_name = "SCORES.csv")]
    scores: PathBuf,
}

impl Stats {
    pub(super) fn run(self) -> Result<Output, Error> {
        let (scores, warnings) = Scores::parse(&Source::read(&self.scores)?)?;
        warnings.iter().for_each(|warning| note(format!("{warning}\n")));
        let analysis = Analysis::of(&scores);
        Ok(Output::new(analysis.to_string(), json!(analysis)))
    }
}
