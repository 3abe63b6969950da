//! `btlab check`

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document};
use bt_evolve::{Error, Experiment, Loadable};
use serde_json::json;

use crate::output::{Output, counted, note};
use crate::project::Choice;
use crate::trees::{self, Libraries, NodeFlags};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Tree files, and experiments (a .toml file or its folder)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    nodes: NodeFlags,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

/// What a file holds, and its errors and warnings.
type Findings = (String, Vec<Diagnostic>);

impl Check {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let (given, mut loaded) = (self.nodes.library.load()?, HashMap::new());
        let (mut text, mut files, mut ok) = (String::new(), Vec::new(), true);
        for path in &self.files {
            let is_experiment = path.is_dir()
                || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            let libraries = match &given {
                _ if is_experiment => None,
                Some(given) => Some(Ok(given)),
                None => Some(self.libraries_for::<W>(path, &mut loaded)),
            };
            let checked = match &libraries {
                Some(Ok(libraries)) => check_trees(path, libraries),
                Some(Err(errors)) => Err(errors.clone()),
                None => check_experiment::<W>(path),
            };
            let (what, found) = checked.unwrap_or_else(|errors| (String::new(), errors.to_vec()));
            found.iter().for_each(|diagnostic| note(&format!("{diagnostic}\n")));
            libraries.iter().flatten().for_each(|libraries| libraries.hint(&found));
            let (errors, warnings): (Vec<_>, Vec<_>) =
                found.iter().partition(|found| found.is_error());
            if errors.is_empty() {
                let verdict = if warnings.is_empty() {
                    "ok".to_owned()
                } else {
                    counted(warnings.len(), "warning")
                };
                text += &format!("{}: {verdict}, {what}\n", path.display());
            }
            ok &= errors.is_empty() && (warnings.is_empty() || !self.strict);
            let [errors, warnings] =
                [errors, warnings].map(|list| Vec::from_iter(list.into_iter().map(to_json)));
            files.push(json!({ "file": path.display().to_string(), "errors": errors, "warnings": warnings }));
        }
        Ok(Output { text, json: json!({ "files": files }), ok })
    }

    /// Each tree goes by its own experiment, and each experiment is loaded once.
    fn libraries_for<'a, W: Loadable>(
        &self,
        tree: &Path,
        loaded: &'a mut HashMap<Option<PathBuf>, Libraries>,
    ) -> Result<&'a Libraries, Diagnostics> {
        let choice = Choice::find(self.nodes.experiment.as_deref(), Some(tree));
        Ok(match loaded.entry(choice.file.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Libraries::of_experiment::<W>(&choice.announced(), &[])?)
            }
        })
    }
}

fn check_experiment<W: Loadable>(path: &Path) -> Result<Findings, Diagnostics> {
    Experiment::load::<W>(Some(path), &[]).map(|_| ("a sound experiment".to_owned(), Vec::new()))
}

fn check_trees(path: &Path, libraries: &Libraries) -> Result<Findings, Diagnostics> {
    let document = Document::read(path)?;
    let found = trees::findings(&document, &libraries.of(&document));
    let what = match document.link() {
        Ok(main) if document.main().is_some_and(|main| main.root().is_some()) => {
            counted(main.size(), "node")
        }
        Ok(_) if document.trees().is_empty() && document.is_foreign() => "no tree".to_owned(),
        Ok(_) => "the empty tree".to_owned(),
        Err(_) => counted(document.trees().len(), "tree"),
    };
    Ok((what, found))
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
