//! `btlab check`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document};
use bt_evolve::Error;
use serde_json::json;

use crate::project::trees::{self, Libraries, NodeFlags};
use crate::project::{Choice, Game};
use crate::support::output::{Output, note};
use crate::support::text::counted;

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

/// A few words on what a file holds, and its errors and warnings.
type Findings = (String, Vec<Diagnostic>);

/// The libraries of each experiment that has been loaded, by its file.
type Cache = HashMap<Option<PathBuf>, Libraries>;

impl Check {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let (given, mut cache) = (self.nodes.library.load()?, Cache::new());
        let (mut text, mut files, mut ok) = (String::new(), Vec::new(), true);
        for path in &self.files {
            let is_toml = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            let mut libraries = None;
            let checked = if is_toml || path.is_dir() {
                check_experiment(game, path)
            } else {
                let found =
                    given.as_ref().map_or_else(|| self.libraries(game, path, &mut cache), Ok);
                found.and_then(|found| check_trees(path, libraries.insert(found)))
            };
            let (what, found) = checked.unwrap_or_else(|errors| (String::new(), errors.to_vec()));
            found.iter().for_each(|diagnostic| note(format!("{diagnostic}\n")));
            libraries.inspect(|libraries| libraries.hint(&found));

            let [errors, warnings] = [true, false].map(|is_error| {
                Vec::from_iter(found.iter().filter(|one| one.is_error() == is_error).map(to_json))
            });
            let file = path.display().to_string();
            match (errors.len(), warnings.len()) {
                (0, 0) => text += &format!("{file}: ok, {what}\n"),
                (0, count) => text += &format!("{file}: {}, {what}\n", counted(count, "warning")),
                _ => {}
            }
            ok &= errors.is_empty() && (warnings.is_empty() || !self.strict);
            files.push(json!({ "file": file, "errors": errors, "warnings": warnings }));
        }
        Ok(Output { text, json: json!({ "files": files }), ok })
    }

    /// Each tree is checked against its own experiment, and each experiment is loaded once.
    fn libraries<'a>(
        &self,
        game: Game,
        tree: &Path,
        cache: &'a mut Cache,
    ) -> Result<&'a Libraries, Diagnostics> {
        let choice = Choice::find(self.nodes.experiment.as_deref(), Some(tree));
        let file = choice.file.clone();
        if !cache.contains_key(&file) {
            cache.insert(file.clone(), choice.announced().libraries(game, &[])?);
        }
        Ok(&cache[&file])
    }
}

fn check_experiment(game: Game, path: &Path) -> Result<Findings, Diagnostics> {
    if !bt_evolve::Launcher::would_start(Some(path), &[]) {
        return game.check(path).map(|()| ("a valid experiment".to_owned(), Vec::new()));
    }
    let warning = Diagnostic::warning(
        "only the running game knows this experiment's nodes or measures, and `check` starts no game",
    );
    Ok(("valid TOML".to_owned(), vec![warning.with_help("`doctor` checks the rest")]))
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
