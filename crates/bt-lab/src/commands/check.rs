//! `btlab check`

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document, Library};
use bt_evolve::{Error, Experiment, Loadable};
use serde_json::json;

use crate::output::{Report, counted, note};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Tree files, and experiment files (.toml)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The node library of another game, to check trees against
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

impl Check {
    pub(super) fn run<W: Loadable>(self) -> Result<Report, Error> {
        let library = match &self.library {
            Some(path) => Library::read(path)?,
            None => Experiment::load::<W>(None, &[])?.0.world().role().library().clone(),
        };
        let (mut text, mut files, mut ok) = (String::new(), Vec::new(), true);
        for path in &self.files {
            let checked = if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
                Experiment::load::<W>(Some(path), &[]).map(|_| "a sound experiment".to_owned())
            } else {
                check_tree(path, &library)
            };
            match &checked {
                Ok(what) => text += &format!("{}: ok, {what}\n", path.display()),
                Err(errors) => note(&format!("{errors}\n")),
            }
            ok &= checked.is_ok();
            let errors: Vec<_> =
                checked.err().into_iter().flatten().map(|error| to_json(&error)).collect();
            files.push(json!({ "file": path.display().to_string(), "errors": errors }));
        }
        Ok(Report { text, json: json!({ "files": files }), ok })
    }
}

/// Checks every tree of a file, used or not, and describes the main one.
fn check_tree(path: &Path, library: &Library) -> Result<String, Diagnostics> {
    let document = Document::read(path)?;
    let main = document.link()?;
    let mut errors: Vec<Diagnostic> = Vec::new();
    for definition in document.trees() {
        let checked = document
            .link_tree(definition)
            .map_err(Diagnostics::from)
            .and_then(|tree| library.validate(&tree));
        for error in checked.err().into_iter().flatten() {
            // A subtree's fault shows in every tree that uses it.
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
    }
    Diagnostics::check(errors)?;
    let is_empty = document.main().is_none_or(|main| main.root().is_none());
    Ok(if is_empty { "the empty tree".to_owned() } else { counted(main.size(), "node") })
}

fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let location = diagnostic.location();
    let place = location.and_then(|location| location.line_and_column());
    json!({
        "message": diagnostic.message(),
        "file": location.map(|location| location.file()),
        "line": place.map(|(line, _)| line),
        "column": place.map(|(_, column)| column),
        "help": diagnostic.help(),
    })
}
