//! Carries out the actions that the page sends.

use std::path::Path;

use bt_chromosome::{Document, Format, Tree};
use bt_evolve::{Choices, Error};
use bt_files::{MAX_FILE_BYTES, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use super::choosing::Step;
use super::evolution::Control;
use super::launch::Plan;
use super::outline::{self, Edit};
use super::settings::Change;
use super::setup::Setup;
use super::{EXPERIMENT, Project, graft};
use crate::support::error;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Writes the files of the starter project that are missing.
    Start,
    /// Lists the project's files again, and reloads those that have no edits.
    Refresh,
    /// Opens a tree file. Its name can end in `#` and the name of the tree to run.
    Open { file: String },
    /// Creates a tree file that is empty, or is a copy of the open one.
    New { file: String, is_copy: bool },
    /// Replaces a file's text with what the designer has typed.
    Type { file: String, text: String },
    /// Edits the open file, unless its nodes have been renumbered since the page saw `revision`.
    Edit { revision: u64, edit: Edit },
    /// Takes the branch at an index of a known tree into the open tree.
    Take { id: String, node: usize },
    /// Changes a setting of the experiment.
    Change { change: Change },
    /// Undoes the last step, whichever file it is in.
    Undo,
    /// Repeats the last step that was undone.
    Redo,
    /// Writes every edited file. One that has also changed on disk must be listed in `replace`.
    Save { replace: Vec<String> },
    /// Replaces the edits of these files with their text on disk.
    Revert { files: Vec<String> },
    /// Adds a known tree to the favourites, or removes it from them.
    Favour { id: String, is_favourite: bool },
    /// Drops the suggestions that are not favourites.
    Clear,
    /// Starts a run.
    Evolve { plan: Plan },
    /// Pauses, continues or stops the run.
    Steer { control: Control },
    /// Takes a step in learning a fitness function from choices.
    Choosing { step: Step },
    /// Starts a game in another process anew, because its code may have changed.
    RestartGame,
    /// Turns the lesson into a suggestion.
    LessonToTree,
}

impl Project {
    /// Carries out an action, and returns what the page needs besides the new view.
    pub(super) fn apply(&mut self, action: Action) -> Result<Value, Error> {
        let is_stale = self.lesson.as_mut().is_some_and(|lesson| lesson.write(&mut self.buffers));
        let (experiment, shown) = (self.buffers.text(EXPERIMENT).map(str::to_owned), self.shown());
        let keeps_numbers = matches!(&action, Action::Edit { edit, .. } if !edit.renumbers());
        let answer = self.carry_out(action);
        if is_stale || self.buffers.text(EXPERIMENT) != experiment.as_deref() {
            self.load_setup();
        }
        self.revision += u64::from(!keeps_numbers && self.shown() != shown);
        self.recompute();
        self.save_draft();
        answer
    }

    /// Returns the text and the name of the open file.
    fn shown(&self) -> Option<(Option<String>, String)> {
        let (file, _) = self.open_parts()?;
        Some((self.buffers.text(&file).map(str::to_owned), file))
    }

    fn carry_out(&mut self, action: Action) -> Result<Value, Error> {
        match action {
            Action::Start => self.start()?,
            Action::Refresh => self.rescan(),
            Action::Open { file } => {
                self.check_tree_file(&Document::split_path(Path::new(&file)).0.to_string_lossy())?;
                self.open = Some(file);
            }
            Action::New { file, is_copy } => self.create(&file, is_copy)?,
            Action::Type { file, text } => self.set_typed_text(&file, &text)?,
            Action::Edit { revision, .. } if revision != self.revision => {
                return Err(error("the tree has changed meanwhile, so try again"));
            }
            Action::Edit { edit, .. } => {
                let editor = self.editor()?;
                let (text, selected) =
                    editor.rewrite(|document| edit.apply(document, &editor.library))?;
                self.buffers.edit(&editor.file.clone(), text, false);
                return Ok(json!({ "selected": selected }));
            }
            Action::Take { id, node } => return Ok(json!({ "selected": self.take(&id, node)? })),
            Action::Change { change } => self.change(change)?,
            Action::Undo => self.undo_or_redo(true),
            Action::Redo => self.undo_or_redo(false),
            Action::Save { replace } => {
                let conflicts = self.buffers.save(&replace)?;
                if matches!(self.setup, Some(Err(_))) {
                    self.load_setup();
                }
                return Ok(json!({ "conflicts": conflicts }));
            }
            Action::Revert { files } => self.revert(&files)?,
            Action::Favour { id, is_favourite: false } => _ = self.shortlist.favourites.remove(&id),
            Action::Favour { id, .. } => {
                _ = self.shortlist.favourites.insert(self.find(&id)?.id.clone())
            }
            Action::Clear => self.shortlist.keep_favourites(),
            Action::Evolve { plan } => self.evolve(plan)?,
            Action::Steer { control } => self.evolution.iter().for_each(|run| run.control(control)),
            Action::Choosing { step } => self.choose(step)?,
            Action::RestartGame => {
                self.host.restart();
                self.rescan();
            }
            Action::LessonToTree => {
                let (tree, agreement) = self.lesson()?.tree()?;
                self.libraries.main.validate(&tree)?;
                let id = self.shortlist.add("taught".to_owned(), tree);
                return Ok(json!({ "id": id, "agreement": agreement }));
            }
        }
        Ok(json!({}))
    }

    fn check_tree_file(&self, file: &str) -> Result<(), Error> {
        if self.buffers.name(file)? != file || !self.tree_files.iter().any(|name| name == file) {
            return Err(error(format!("`{file}` is not a tree of this project")));
        }
        Ok(())
    }

    fn start(&mut self) -> Result<(), Error> {
        let Some(game) = self.game.filter(|_| !self.world_keys().are_external()) else {
            return self.create("tree.kdl", false);
        };
        for (name, text) in (game.starter)().files() {
            if !self.buffers.folder.resolve(name)?.exists() {
                self.buffers.folder.write(name, text)?;
            }
        }
        self.open = None;
        self.rescan();
        if self.open.is_none() { self.create("start.kdl", false) } else { Ok(()) }
    }

    fn create(&mut self, file: &str, is_copy: bool) -> Result<(), Error> {
        let has_extension = matches!(Format::of(file), Ok(Format::Kdl | Format::Json));
        let file = if has_extension { file } else { &format!("{}.kdl", file.trim()) };
        let name = self.buffers.name(file)?;
        if self.buffers.text(&name).is_some() || self.buffers.folder.resolve(&name)?.exists() {
            return Err(error(format!("`{name}` already exists")));
        }
        let empty = Document::from(Tree::default());
        let document = if is_copy { self.editor()?.document()? } else { &empty };
        self.buffers.put(&name, document.to_text(Format::of(&name)?)?);
        self.open = Some(name);
        self.rescan();
        Ok(())
    }

    fn set_typed_text(&mut self, file: &str, text: &str) -> Result<(), Error> {
        if file != EXPERIMENT || self.setup.is_none() {
            self.check_tree_file(file)?;
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(error(format!("a file can have at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        self.buffers.edit(file, Source::new(file, text).text().to_owned(), true);
        Ok(())
    }

    /// Returns the number that the branch has in the open file.
    fn take(&mut self, id: &str, node: usize) -> Result<usize, Error> {
        let editor = self.editor()?;
        let (tree, index) =
            graft::take(&editor.library, &editor.linked()?, &self.find(id)?.tree, node)?;
        let (text, number) = editor.rewrite(|document| {
            let written = outline::trees(document);
            let (tree, index) = graft::fold(document, &written[editor.main], tree, index);
            *document.trees_mut()[editor.main].root_mut() = Some(tree.into());
            Ok(written[..editor.main].iter().map(Tree::size).sum::<usize>() + index)
        })?;
        self.buffers.edit(&editor.file.clone(), text, false);
        Ok(number)
    }

    /// Changes the experiment, unless that would make it invalid.
    fn change(&mut self, change: Change) -> Result<(), Error> {
        let text = change.apply(self)?;
        let before = self.buffers.put(EXPERIMENT, text);
        let loaded =
            self.game.map(|game| Setup::load(game, &self.host, &self.buffers, &[])).transpose();
        let text = self.buffers.put(EXPERIMENT, before);
        Ok(loaded.map(|_| self.buffers.edit(EXPERIMENT, text, false))?)
    }

    /// If the step is in another tree file, that file is opened, so that nothing changes out of sight.
    fn undo_or_redo(&mut self, is_undo: bool) {
        let Some(file) = self.buffers.undo_or_redo(is_undo) else { return };
        if self.lesson.take_if(|lesson| lesson.file == file).is_none()
            && ![EXPERIMENT, Choices::FILE_NAME].contains(&&*file)
            && self.open_parts().is_none_or(|(open, _)| open != file)
        {
            self.open = Some(file);
            self.rescan();
        }
    }

    fn revert(&mut self, files: &[String]) -> Result<(), Error> {
        for file in files {
            self.buffers.revert(&self.buffers.name(file)?)?;
            self.lesson.take_if(|lesson| lesson.file == *file);
        }
        self.rescan();
        Ok(())
    }
}
