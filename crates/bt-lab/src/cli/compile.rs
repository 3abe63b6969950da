//! `btlab compile`

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Document, Format};
use bt_evolve::{Error, Loadable};
use serde_json::json;

use crate::destination::{Destination, ForceFlag, Kind, Writer};
use crate::output::{Output, counted};
use crate::paths;
use crate::trees::{self, NodeFlags};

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
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let (document, includes) = trees::read_with_includes(&self.tree)?;
        let tree = document.link()?;
        let libraries = self.nodes.load::<W>(&self.tree)?;
        let bytes = bt_chromosome::compile_to_bytes(&tree, &libraries.of(&document))
            .inspect_err(|errors| libraries.hint(errors))?;
        let out = self.out.unwrap_or_else(|| self.tree.with_extension("btree"));
        if Format::of(&out).is_ok() {
            let error =
                Diagnostic::error(format!("`{}` is the name of a text file", out.display()));
            return Err(error.with_help("end a compiled tree's name in .btree").into());
        }
        let file =
            Destination::new(&out, Kind::Compiled).evidently_own(is_namesake(&out, &self.tree));
        let mut writer = Writer::new(&[self.tree], self.force);
        writer.protect(&[includes, libraries.files].concat());
        writer.write(&[(&file, &bytes)])?;
        let (name, nodes) = (out.display().to_string(), tree.size());
        let text = format!("wrote {name}: {} in {} bytes\n", counted(nodes, "node"), bytes.len());
        Ok(Output::new(text, json!({ "file": name, "nodes": nodes, "bytes": bytes.len() })))
    }
}

/// Whether a file has the name that this tree gets by default, and no other tree would.
fn is_namesake(out: &Path, tree: &Path) -> bool {
    let mut siblings =
        ["kdl", "json", "xml", "btproj"].map(|end| tree.with_extension(end)).into_iter();
    Document::split_path(tree).1.is_none()
        && paths::is_same_file(out, &tree.with_extension("btree"))
        && siblings.all(|sibling| !sibling.exists() || paths::is_same_file(&sibling, tree))
}
