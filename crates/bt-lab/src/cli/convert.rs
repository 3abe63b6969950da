//! `btlab convert`

use std::path::PathBuf;

use bt_chromosome::{Diagnostic, Format};
use bt_evolve::{Error, Loadable};
use serde_json::json;

use crate::destination::{Destination, ForceFlag, Kind, Writer};
use crate::output::Output;
use crate::trees::{self, NodeFlags};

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
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let format = Format::of(&self.output)?;
        let (document, includes) = trees::read_with_includes(&self.input)?;
        if document.trees().is_empty() {
            return Err(
                Diagnostic::error(format!("`{}` holds no tree", self.input.display())).into()
            );
        }
        let mut writer = Writer::new(std::slice::from_ref(&self.input), self.force);
        writer.protect(&[&includes, self.nodes.library.library.as_slice()].concat());
        let text = match format {
            Format::Xml => {
                let libraries = self.nodes.load::<W>(&self.input)?;
                writer.protect(&libraries.files);
                document.to_xml(&libraries.of(&document))?
            }
            _ => document.to_text(format)?,
        };
        writer.write(&[(&Destination::new(&self.output, Kind::Tree(format)), text.as_bytes())])?;
        let name = self.output.display().to_string();
        Ok(Output::new(
            format!("wrote {name}\n"),
            json!({ "file": name, "trees": document.trees().len() }),
        ))
    }
}
