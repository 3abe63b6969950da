//! Lists the trees that the studio scores: the open one, those that are kept or suggested, and the other files.

use bt_chromosome::Tree;
use bt_evolve::Error;

use super::Project;
use crate::support::error;

/// The most files that are scored besides the open one, and the most runs whose best trees are.
const MAX_SCORED_FILES: usize = 20;
const MAX_SCORED_RUNS: usize = 40;

/// A valid tree that the studio scores.
#[derive(Clone)]
pub(super) struct KnownTree {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub tree: Tree,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Open,
    /// The open tree without the branches that are turned off.
    Without,
    Suggestion,
    File,
}

impl Project {
    pub(super) fn list_known(&self) -> Vec<KnownTree> {
        let known = |id: &str, name: &str, kind, tree: &Tree| {
            self.libraries.main.validate(tree).ok()?;
            Some(KnownTree { id: id.to_owned(), name: name.to_owned(), kind, tree: tree.clone() })
        };
        let (editor, hidden) = (self.editor.as_ref(), &self.shortlist.hidden);
        let open = || known(&editor?.file, self.open.as_ref()?, Kind::Open, editor?.tree.as_ref()?);
        let without = || {
            known(
                "#without",
                "without what is off",
                Kind::Without,
                &editor?.without(&self.turned_off)?,
            )
        };
        let mut all = Vec::from_iter(open().into_iter().chain(without()));

        let kept = self.shortlist.kept.iter().rev().filter(|kept| !hidden.contains(&kept.id));
        let kept = kept.map(|kept| (&kept.id, &kept.name, &kept.tree));
        // The run that is shown has all its trees listed, and each other one its best.
        let (shown, runs) = (self.shown_run(), self.runs.latest_first());
        let runs = runs.iter().enumerate().filter(|(_, (name, _))| !hidden.contains(*name));
        let suggested = runs.flat_map(|(age, (name, run))| {
            let count = if Some(*name) == shown {
                run.trees.len()
            } else {
                usize::from(run.has_best && age < MAX_SCORED_RUNS)
            };
            run.trees[..count].iter().map(|(id, name, tree)| (id, name, tree))
        });
        for (id, name, tree) in kept.chain(suggested) {
            let is_listed = all.iter().any(|old| old.kind == Kind::Suggestion && old.tree == *tree);
            all.extend(known(id, name, Kind::Suggestion, tree).filter(|_| !is_listed));
        }

        let files =
            self.catalog.trees().filter(|(name, _)| editor.is_none_or(|open| open.file != **name));
        let files = files.filter_map(|(name, tree)| known(name, name, Kind::File, tree.ok()?));
        all.into_iter().chain(files.take(MAX_SCORED_FILES)).collect()
    }

    /// The name of the run that the designer has picked, or else of the latest.
    pub(super) fn shown_run(&self) -> Option<&String> {
        let mut names = self.runs.latest_first().into_iter().map(|(name, _)| name);
        names.clone().find(|name| Some(*name) == self.shown_run.as_ref()).or(names.next())
    }

    pub(super) fn find(&self, id: &str) -> Result<&KnownTree, Error> {
        let missing = || error("that tree is gone, or has an error");
        self.known.iter().find(|known| known.id == id).ok_or_else(missing)
    }

    /// Returns the open tree, if it is valid.
    pub(super) fn open_tree(&self) -> Option<&Tree> {
        self.known.first().filter(|known| known.kind == Kind::Open).map(|known| &known.tree)
    }

    /// Stars a tree or unstars it, and returns its id from now on. A starred suggestion is copied, so that no run can take it away.
    pub(super) fn favour(&mut self, id: &str, is_favourite: bool) -> Result<String, Error> {
        let KnownTree { mut id, name, kind, tree } = self.find(id)?.clone();
        if is_favourite {
            if kind == Kind::Suggestion {
                id = self.shortlist.keep(name, tree);
            }
            self.shortlist.favourites.insert(id.clone());
            return Ok(id);
        }
        self.shortlist.favourites.remove(&id);
        let mut of_runs = self.runs.latest_first().into_iter().flat_map(|(_, run)| &run.trees);
        let Some((original, ..)) = of_runs.find(|own| (&own.1, &own.2) == (&name, &tree)) else {
            return Ok(id);
        };
        self.shortlist.kept.retain(|kept| kept.id != id);
        Ok(original.clone())
    }
}
