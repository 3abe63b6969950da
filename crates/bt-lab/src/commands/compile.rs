//! `btlab compile`

use std::path::PathBuf;

use bt_chromosome::{Diagnostic, Format};
use bt_evolve::{Error, Loadable};
use serde_json::json;

use crate::output::{Output, counted};
use crate::trees::LibraryFlag;
use crate::{files, trees};

#[derive(clap::Args)]
pub(crate) struct Compile {
    /// The tree file
    tree: PathBuf,
    /// The file to write [default: the tree's name, ending in .btree]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    library: LibraryFlag,
}

impl Compile {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let document = trees::read(&self.tree)?;
        let tree = document.link()?;
        let libraries = self.library.load::<W>()?;
        let bytes = bt_chromosome::compile_to_bytes(&tree, &libraries.of(&document))
            .inspect_err(|errors| libraries.hint(errors))?;
        let out = self.out.unwrap_or_else(|| self.tree.with_extension("btree"));
        if Format::of(&out).is_ok() {
            let error =
                Diagnostic::error(format!("`{}` is the name of a text file", out.display()));
            return Err(error.with_help("end a compiled tree's name in .btree").into());
        }
        files::write_result(&out, &bytes, &self.tree)?;
        let (name, nodes) = (out.display().to_string(), tree.size());
        let text = format!("wrote {name}: {} in {} bytes\n", counted(nodes, "node"), bytes.len());
        Ok(Output::new(text, json!({ "file": name, "nodes": nodes, "bytes": bytes.len() })))
    }
}
