//! `btlab check`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document, Library};
use bt_evolve::{Error, Experiment, Loadable};
use serde_json::json;

use crate::output::{Output, counted, note};
use crate::trees::{Libraries, LibraryFlag};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Tree files, and experiments (a .toml file or its folder)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    library: LibraryFlag,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

/// What a file holds, and its errors and warnings.
type Findings = (String, Vec<Diagnostic>);

impl Check {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let libraries = self.library.load::<W>()?;
        let (mut text, mut files, mut ok) = (String::new(), Vec::new(), true);
        for path in &self.files {
            let is_experiment = path.is_dir()
                || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            let checked = if is_experiment {
                check_experiment::<W>(path)
            } else {
                check_trees(path, &libraries)
            };
            let (what, found) = checked.unwrap_or_else(|errors| (String::new(), errors.to_vec()));
            found.iter().for_each(|diagnostic| note(&format!("{diagnostic}\n")));
            libraries.hint(if is_experiment { &[] } else { &found });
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
}

fn check_experiment<W: Loadable>(path: &Path) -> Result<Findings, Diagnostics> {
    Experiment::load::<W>(Some(path), &[]).map(|_| ("a sound experiment".to_owned(), Vec::new()))
}

/// Checks every tree of a file, used or not. Traps depend on what is round a subtree, so only the main
/// tree is searched for them.
fn check_trees(path: &Path, libraries: &Libraries) -> Result<Findings, Diagnostics> {
    let document = Document::read(path)?;
    let library = libraries.of(&document);
    let main = document.link();
    let mut found = document.warnings().to_vec();
    found.extend(main.as_ref().map_or_else(|error| vec![error.clone()], |main| library.lint(main)));
    found.extend(faults(&document, &library));
    // What belongs to another engine is no mistake in its files.
    let excuse = |found: Diagnostic| {
        if found.is_unsupported() && document.is_foreign() { found.into_warning() } else { found }
    };
    // A subtree's fault shows in every tree that uses it.
    let mut seen = HashSet::new();
    let found =
        found.into_iter().map(excuse).filter(|found| seen.insert(found.to_string())).collect();
    let what = match main {
        Ok(main) if document.main().is_some_and(|main| main.root().is_some()) => {
            counted(main.size(), "node")
        }
        Ok(_) if document.trees().is_empty() && document.is_foreign() => "no tree".to_owned(),
        Ok(_) => "the empty tree".to_owned(),
        Err(_) => counted(document.trees().len(), "tree"),
    };
    Ok((what, found))
}

fn faults(document: &Document, library: &Library) -> impl Iterator<Item = Diagnostic> {
    let check = |tree| library.validate(&document.link_tree(tree)?);
    document.trees().iter().filter_map(move |tree| check(tree).err()).flatten()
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
