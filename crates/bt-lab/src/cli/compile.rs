//! `btlab compile`

use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Format};
use bt_evolve::Error;
use serde_json::json;

use crate::project::Game;
use crate::project::trees::{self, NodeFlags};
use crate::support::destination::{Destination, ForceFlag, Kind, Writer};
use crate::support::output::Output;
use crate::support::text::counted;
use crate::support::{path_error, paths};

#[derive(clap::Args)]
pub(crate) struct Compile {
    /// The tree file
    tree: PathBuf,
    /// The file to write [default: the tree's name, ending in .btree]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    nodes: NodeFlags,
}

impl Compile {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let mut writer = Writer::new(std::slice::from_ref(&self.tree), self.force);
        let document = trees::read_input(&self.tree, &mut writer)?;
        let libraries = self.nodes.load(game, &self.tree)?;
        let library = libraries.of(&document);
        let tree = document.link_for(&library)?;
        let bytes = bt_chromosome::compile_to_bytes(&tree, &library)
            .inspect_err(|errors| libraries.hint(errors))?;
        let out = self.out.unwrap_or_else(|| self.tree.with_extension("btree"));
        if Format::of(&out).is_ok() {
            let help = "end a compiled tree's name in .btree";
            return Err(path_error(&out, "is the name of a text file", help));
        }
        let file =
            Destination::new(&out, Kind::Compiled).recognized(is_default_output(&out, &self.tree));
        writer.protect(&libraries.files);
        writer.write(&[(file, &bytes)])?;
        let (name, nodes) = (out.display().to_string(), tree.size());
        let text = format!("wrote {name}: {} in {} bytes\n", counted(nodes, "node"), bytes.len());
        Ok(Output::new(text, json!({ "file": name, "nodes": nodes, "bytes": bytes.len() })))
    }
}

/// Whether `out` is the default output of this tree, and of no other tree file beside it.
fn is_default_output(out: &Path, tree: &Path) -> bool {
    let mut siblings = ["kdl", "json", "xml", "btproj", "tres", "tscn"]
        .map(|end| tree.with_extension(end))
        .into_iter();
    Document::split_path(tree).1.is_none()
        && paths::is_same_file(out, &tree.with_extension("btree"))
        && siblings.all(|sibling| !sibling.exists() || paths::is_same_file(&sibling, tree))
}
