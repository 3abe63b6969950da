//! `btlab report`

use std::path::PathBuf;

use bt_chromosome::Source;
use bt_evolve::{Error, Run};
use serde_json::json;

use crate::report::page;
use crate::support::output::Output;
use crate::support::{error, error_with_help};

#[derive(clap::Args)]
pub(crate) struct Report {
    /// The folder of a finished run, of any game
    dir: PathBuf,
}

impl Report {
    pub(super) fn run(self) -> Result<Output, Error> {
        let (file, folder) = (Run::report_file(&self.dir), self.dir.display());
        if !file.exists() && !Run::exists(&self.dir) {
            return Err(error(format!("`{folder}` holds no run")));
        } else if !file.exists() {
            let help = format!(
                "finish it with `evolve --out {folder} --resume`, or in the game that began it"
            );
            return Err(error_with_help(format!("the run in `{folder}` is not over"), &help));
        }
        let bytes = std::fs::read(&file).map_err(|cause| Error::Io(file.clone(), cause))?;
        let source = Source::decode(&file.display().to_string(), &bytes)?;
        let report = bt_evolve::Report::from_json(&source)?;
        let path = page::write_for_run(&self.dir, &report)?.display().to_string();
        Ok(Output::new(format!("wrote {path}\n"), json!({ "file": path })))
    }
}
