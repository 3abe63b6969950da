//! Carries out the actions that the page sends.

use std::path::Path;

use bt_chromosome::{Document, Format, Tree};
use bt_evolve::operators::Limits;
use bt_evolve::{Choices, Error};
use bt_files::{MAX_FILE_BYTES, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use super::choosing::Step;
use super::evolution::Control;
use super::graft::Taken;
use super::launch::Plan;
use super::outline::Edit;
use super::settings::Change;
use super::setup::Setup;
use super::{EXPERIMENT, Project, graft};
use crate::support::error;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Action {
    /// Writes the files of the starter project that are missing.
    Start,
    /// Reads the disk again.
    Refresh,
    /// Opens a tree file. Its name can end in `#` and the name of the tree to run.
    Open { file: String },
    /// Creates a tree file that is empty, or is a copy of the open one.
    New { file: String, is_copy: bool },
    /// Replaces a file's text with what the designer has typed.
    Type { file: String, text: String },
    /// Edits the open file, unless its nodes have been renumbered since the page saw `revision`.
    Edit { revision: u64, edit: Edit },
    /// Turns a branch of the open file off or on. That changes no file.
    Switch { node: usize, is_off: bool },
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
    /// Hides the suggestions that are neither favourites nor taught, or shows them again.
    Hide { is_hidden: bool },
    /// Shows a run, and lists all its trees.
    ShowRun { run: String },
    /// Remembers the state of one of the page's forms.
    Remember { form: String, value: Value },
    /// Starts a run.
    Evolve { plan: Plan },
    /// Goes on with a run that was cut short.
    Resume { run: String },
    /// Pauses, continues or stops the run.
    Steer { control: Control },
    /// Takes a step in learning a fitness function from choices.
    Choosing { step: Step },
    /// Starts a game in another process anew, because its code may have changed.
    RestartGame,
    /// Turns the lesson into a suggestion.
    LessonToTree,
}

/// An action, with the view of the page that it comes from.
#[derive(Deserialize)]
pub(super) struct Command {
    #[serde(default)]
    place: String,
    #[serde(flatten)]
    action: Action,
}

impl Project {
    /// Carries out an action, and returns what the page needs besides the new view.
    pub(super) fn apply(&mut self, Command { place, action }: Command) -> Result<Value, Error> {
        self.lesson.iter_mut().for_each(|lesson| _ = lesson.write(&mut self.files));
        self.files.place = place;
        let answer = self.carry_out(action);
        self.recompute();
        self.save_draft();
        answer
    }

    fn carry_out(&mut self, action: Action) -> Result<Value, Error> {
        match action {
            Action::Start => self.start()?,
            Action::Refresh => self.read_disk(),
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
                self.files.edit(&editor.file.clone(), text);
                return Ok(json!({ "selected": selected }));
            }
            Action::Switch { node, is_off: true } => _ = self.turned_off.insert(node),
            Action::Switch { node, .. } => _ = self.turned_off.remove(&node),
            Action::Take { id, node } => return self.take(&id, node),
            Action::Change { change } => self.change(change)?,
            Action::Undo => return Ok(self.undo_or_redo(true)),
            Action::Redo => return Ok(self.undo_or_redo(false)),
            Action::Save { replace } => {
                self.read_disk();
                let saved = self.files.save(&replace);
                // A command that was edited may be started now.
                self.forget_setup();
                return Ok(json!({ "saved": saved }));
            }
            Action::Revert { files } => {
                self.read_disk();
                files.iter().for_each(|file| self.files.revert(file));
                self.lesson.take_if(|lesson| files.contains(&lesson.file));
            }
            Action::Favour { id, is_favourite } => {
                return Ok(json!({ "id": self.favour(&id, is_favourite)? }));
            }
            Action::Hide { is_hidden: false } => self.shortlist.hidden.clear(),
            Action::Hide { .. } => self
                .shortlist
                .hide(self.runs.latest_first().into_iter().map(|(name, _)| name.clone())),
            Action::ShowRun { run } => {
                self.shortlist.hidden.remove(&run);
                self.shown_run = Some(run);
            }
            Action::Remember { form, value } => _ = self.forms.insert(form, value),
            Action::Evolve { plan } => self.evolve(plan).map(|()| self.read_disk())?,
            Action::Resume { run } => self.resume(&run).map(|()| self.read_disk())?,
            Action::Steer { control } => self.evolution.iter().for_each(|run| run.control(control)),
            Action::Choosing { step } => self.choose(step)?,
            Action::RestartGame => {
                self.host.restart();
                self.read_disk();
                self.forget_setup();
            }
            Action::LessonToTree => {
                let (tree, agreement) = self.lesson()?.tree()?;
                self.libraries.main.validate(&tree)?;
                return Ok(
                    json!({ "id": self.shortlist.keep_taught(tree), "agreement": agreement }),
                );
            }
        }
        Ok(json!({}))
    }

    fn check_tree_file(&self, file: &str) -> Result<(), Error> {
        if self.files.name(file)? != file || !self.catalog.has_tree(file) {
            return Err(error(format!("`{file}` is not a tree of this project")));
        }
        Ok(())
    }

    fn start(&mut self) -> Result<(), Error> {
        let Some(game) = self.game.filter(|_| !self.world_keys().are_external()) else {
            return self.create("tree.kdl", false);
        };
        for (name, text) in (game.starter)().files() {
            if !self.files.folder.resolve(name)?.exists() {
                self.files.folder.write(name, text)?;
            }
        }
        self.open = None;
        self.read_disk();
        self.recompute();
        if self.open.is_none() { self.create("start.kdl", false) } else { Ok(()) }
    }

    fn create(&mut self, file: &str, is_copy: bool) -> Result<(), Error> {
        let has_extension = matches!(Format::of(file), Ok(Format::Kdl | Format::Json));
        let name = self.files.name(&if has_extension {
            file.to_owned()
        } else {
            format!("{}.kdl", file.trim())
        })?;
        self.read_disk();
        if self.files.text(&name).is_some() || self.files.folder.resolve(&name)?.exists() {
            return Err(error(format!("`{name}` already exists")));
        }
        let mut taken = self.catalog.trees().map(|(name, _)| name).chain(self.catalog.others());
        if let Some(twin) = taken.find(|taken| taken.to_lowercase() == name.to_lowercase()) {
            return Err(error(format!(
                "`{twin}` already exists, and some systems do not tell upper from lower case"
            )));
        }
        if let Some(part) = name.split('/').find(|part| bt_files::portable_name(part) != *part) {
            return Err(error(format!("Windows reserves the name `{part}`, so choose another")));
        }
        let empty = Document::from(Tree::default());
        let document = if is_copy { self.editor()?.document()? } else { &empty };
        self.files.edit(&name, document.to_text(Format::of(&name)?)?);
        self.open = Some(name);
        Ok(())
    }

    fn set_typed_text(&mut self, file: &str, text: &str) -> Result<(), Error> {
        if file != EXPERIMENT || self.setup.is_none() {
            self.check_tree_file(file)?;
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(error(format!("a file can have at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        self.files.type_text(file, Source::new(file, text).text().to_owned());
        Ok(())
    }

    fn take(&mut self, id: &str, node: usize) -> Result<Value, Error> {
        let (editor, evolution) = (self.editor()?, self.setup()?.experiment.evolution());
        let limits = Limits::new(evolution.max_nodes, evolution.max_depth);
        let Taken { text, number, words } =
            graft::take(editor, limits, &self.find(id)?.tree, node)?;
        self.files.edit(&editor.file.clone(), text);
        Ok(json!({ "selected": number, "words": words }))
    }

    /// Changes the experiment, unless that would make it invalid.
    fn change(&mut self, change: Change) -> Result<(), Error> {
        let (text, game) = (change.apply(self)?, self.game()?);
        self.files.supposing(EXPERIMENT, text.clone(), |files| {
            Setup::load(game, &self.host, files, &[])
        })?;
        self.files.edit(EXPERIMENT, text);
        Ok(())
    }

    /// Opens the step's file if that is a tree, and returns the view that it was made in. So nothing changes out of sight.
    fn undo_or_redo(&mut self, is_undo: bool) -> Value {
        let Some((file, place)) = self.files.undo_or_redo(is_undo) else { return json!({}) };
        let is_tree = self.lesson.take_if(|lesson| lesson.file == file).is_none()
            && ![EXPERIMENT, Choices::FILE_NAME].contains(&&*file);
        if is_tree && self.open_parts().is_none_or(|(open, _)| open != file) {
            self.open = Some(file);
        }
        json!({ "place": place })
    }
}
