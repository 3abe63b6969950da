//! `btlab convert`

use std::path::PathBuf;

use bt_chromosome::{Diagnostic, Format};
use bt_evolve::{Error, Loadable};
use serde_json::json;

use crate::output::Output;
use crate::trees::LibraryFlag;
use crate::{files, trees};

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// A .kdl, .json or .xml file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: one of those, or .dot or .mmd
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    library: LibraryFlag,
}

impl Convert {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let (format, document) = (Format::of(&self.output)?, trees::read(&self.input)?);
        if document.trees().is_empty() {
            return Err(
                Diagnostic::error(format!("`{}` holds no tree", self.input.display())).into()
            );
        }
        let text = match format {
            Format::Xml => document.to_xml(&self.library.load::<W>()?.of(&document))?,
            _ => document.to_text(format)?,
        };
        files::write_result(&self.output, text.as_bytes(), &self.input)?;
        let name = self.output.display().to_string();
        Ok(Output::new(
            format!("wrote {name}\n"),
            json!({ "file": name, "trees": document.trees().len() }),
        ))
    }
}
