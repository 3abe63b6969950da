//! `btlab fmt`

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Document, Format, Location};
use bt_evolve::Error;
use serde_json::json;

use crate::support::files;
use crate::support::output::{Output, note};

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
    pub(super) fn run(self) -> Output {
        let (mut changed, mut failed) = (Vec::new(), Vec::new());
        for path in &self.files {
            match self.format(path) {
                Ok(true) => changed.push(path.display().to_string()),
                Ok(false) => {}
                Err(error) => {
                    note(&error);
                    failed.push(path.display().to_string());
                }
            }
        }
        let verb = if self.check { "would format" } else { "formatted" };
        let text = changed.iter().map(|name| format!("{verb} {name}\n")).collect();
        let ok = failed.is_empty() && (changed.is_empty() || !self.check);
        Output { text, ok, json: json!({ "changed": changed, "failed": failed }) }
    }

    /// Formats one file, and returns whether that changes it. The file keeps its line endings.
    fn format(&self, path: &Path) -> Result<bool, Error> {
        let format = Format::of(path)?;
        if format == Format::Xml {
            let message = "XML cannot be formatted in place, as more than its layout would change";
            let error = Diagnostic::error(message).at(Location::of_path(path));
            return Err(error.with_help("`btlab convert` writes a new file").into());
        }
        let source = format.read(path)?;
        let document = Document::parse(&source, format)?;
        document.warnings().iter().for_each(note);
        let text = document.to_text(format)?;
        let differs = text != source.text();
        if differs && !self.check {
            files::rewrite(path, &text)?;
        }
        Ok(differs)
    }
}
