//! `btlab convert`

use std::path::PathBuf;

use bt_chromosome::{Format, Library};
use bt_evolve::Error;
use serde_json::json;

use crate::project::Game;
use crate::project::trees::{self, NodeFlags};
use crate::support::destination::{Destination, ForceFlag, Kind, Writer};
use crate::support::error;
use crate::support::output::Output;

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// A .kdl, .json or .xml file, a LimboAI tree (.tres) or a scene with Beehave trees (.tscn)
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: one of the first three, or .dot or .mmd
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Also write the trees' node library as KDL, for an experiment's `world.nodes`
    #[arg(long, value_name = "FILE")]
    library_out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    nodes: NodeFlags,
}

impl Convert {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let format = Format::of(&self.output)?;
        trees::check_library_out(self.library_out.as_deref())?;
        let mut writer = Writer::new(std::slice::from_ref(&self.input), self.force);
        writer.protect(self.nodes.library.library.as_slice());
        let document = trees::read_input(&self.input, &mut writer)?;
        if document.trees().is_empty() {
            return Err(error(format!("`{}` holds no tree", self.input.display())));
        }
        let NodeFlags { library: flag, experiment } = &self.nodes;
        let is_self_contained =
            document.is_foreign() && flag.library.is_none() && experiment.is_none();
        let library = if format == Format::Xml || self.library_out.is_some() && !is_self_contained {
            let libraries = self.nodes.load(game, &self.input)?;
            writer.protect(&libraries.files);
            libraries.of(&document)
        } else if self.library_out.is_some() {
            document.infer_library(|_| None)
        } else {
            Library::new()
        };
        let text = trees::text(&document, format, &library)?;
        if self.library_out.is_some() && !document.is_foreign() {
            library.validate(&document.link_for(&library)?)?;
        }
        let library = self.library_out.map(|path| (path, library.to_string()));
        let mut files = vec![(Destination::new(&self.output, Kind::Tree(format)), text.as_bytes())];
        files.extend(
            library
                .iter()
                .map(|(path, text)| (Destination::new(path, Kind::Library), text.as_bytes())),
        );
        writer.write(&files)?;
        let written = String::from_iter(
            files.iter().map(|(file, _)| format!("wrote {}\n", file.path.display())),
        );
        Ok(Output::new(
            written,
            json!({ "file": self.output.display().to_string(), "trees": document.trees().len() }),
        ))
    }
}
