//! `btlab fmt`

use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Format, Source};
use bt_evolve::Error;
use serde_json::json;

use crate::files;
use crate::output::{Report, note};

#[derive(clap::Args)]
pub(crate) struct Fmt {
    /// The tree files, which are rewritten in place
    #[arg(required = true, value_name = "TREE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(super) fn run(self) -> Report {
        let (mut changed, mut ok) = (Vec::new(), true);
        for path in &self.files {
            match self.format(path) {
                Ok(true) => changed.push(path.display().to_string()),
                Ok(false) => {}
                Err(error) => {
                    note(&error);
                    ok = false;
                }
            }
        }
        let verb = if self.check { "would format" } else { "formatted" };
        let text = changed.iter().map(|name| format!("{verb} {name}\n")).collect();
        Report {
            text,
            ok: ok && (changed.is_empty() || !self.check),
            json: json!({ "changed": changed }),
        }
    }

    /// Returns whether the file was not yet laid out. Its line ends alone are no reason to change it.
    fn format(&self, path: &Path) -> Result<bool, Error> {
        let (source, format) = (Source::read(path)?, Format::of(path)?);
        let text = Document::parse(&source, format)?.to_text(format)?;
        let differs = text != source.text();
        if differs && !self.check {
            files::replace(path, &text)?;
        }
        Ok(differs)
    }
}
