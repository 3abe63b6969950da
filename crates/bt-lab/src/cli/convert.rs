//! `btlab convert`

use std::path::PathBuf;

use bt_chromosome::Format;
use bt_evolve::Error;
use serde_json::json;

use crate::project::Game;
use crate::project::trees::{self, NodeFlags};
use crate::support::destination::{Destination, ForceFlag, Kind, Writer};
use crate::support::error;
use crate::support::output::Output;

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// A .kdl, .json or .xml file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: one of those, or .dot or .mmd
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    nodes: NodeFlags,
}

impl Convert {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let format = Format::of(&self.output)?;
        let mut writer = Writer::new(std::slice::from_ref(&self.input), self.force);
        writer.protect(self.nodes.library.library.as_slice());
        let document = trees::read_input(&self.input, &mut writer)?;
        if document.trees().is_empty() {
            return Err(error(format!("`{}` holds no tree", self.input.display())));
        }
        let text = match format {
            Format::Xml => {
                let libraries = self.nodes.load(game, &self.input)?;
                writer.protect(&libraries.files);
                document.to_xml(&libraries.of(&document))?
            }
            _ => document.to_text(format)?,
        };
        writer.write(&[(Destination::new(&self.output, Kind::Tree(format)), text.as_bytes())])?;
        let (name, trees) = (self.output.display().to_string(), document.trees().len());
        Ok(Output::new(format!("wrote {name}\n"), json!({ "file": name, "trees": trees })))
    }
}
