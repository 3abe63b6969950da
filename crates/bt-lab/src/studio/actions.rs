//! What the page can ask the project to do.

use std::path::Path;

use bt_chromosome::{Document, Format, MAX_FILE_BYTES, Source, Tree};
use bt_evolve::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use super::evolution::Control;
use super::launch::Plan;
use super::outline::{self, Edit};
use super::settings::Change;
use super::setup::Setup;
use super::{EXPERIMENT, Project, graft};
use crate::support::error;
use crate::support::files;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Command {
    /// Writes those of the starter's files that are missing.
    Start,
    Refresh,
    Open {
        file: String,
    },
    /// As a copy of the open tree, or empty.
    New {
        file: String,
        is_copy: bool,
    },
    Type {
        file: String,
        text: String,
    },
    Edit {
        revision: u64,
        edit: Edit,
    },
    /// The branch at an index of a known tree.
    Take {
        id: String,
        node: usize,
    },
    Change {
        change: Change,
    },
    Undo,
    Redo,
    Save {
        replace: Vec<String>,
    },
    Revert {
        files: Vec<String>,
    },
    Favour {
        id: String,
        is_favourite: bool,
    },
    Clear,
    Evolve {
        plan: Plan,
    },
    Steer {
        control: Control,
    },
    /// Turns the lesson into a suggestion.
    Conclude,
}

impl Project {
    /// Returns what the page needs besides the new view.
    pub(super) fn apply(&mut self, command: Command) -> Result<Value, Error> {
        let is_stale = self.lesson.as_mut().is_some_and(|lesson| lesson.write(&mut self.buffers));
        let (experiment, shown) = (self.buffers.text(EXPERIMENT).map(str::to_owned), self.shown());
        let keeps_numbers = matches!(&command, Command::Edit { edit, .. } if !edit.renumbers());
        let answer = self.carry_out(command);
        if is_stale || self.buffers.text(EXPERIMENT) != experiment.as_deref() {
            self.load_setup();
        }
        self.revision += u64::from(!keeps_numbers && self.shown() != shown);
        self.recompute();
        self.save_draft();
        answer
    }

    /// The name and the text of the open file.
    fn shown(&self) -> Option<(String, Option<String>)> {
        self.open_parts()
            .map(|(file, _)| (file.clone(), self.buffers.text(&file).map(str::to_owned)))
    }

    fn carry_out(&mut self, command: Command) -> Result<Value, Error> {
        match command {
            Command::Start => self.start()?,
            Command::Refresh => self.rescan(),
            Command::Open { file } => {
                self.tree_file(&Document::split_path(Path::new(&file)).0.to_string_lossy())?;
                self.open = Some(file);
            }
            Command::New { file, is_copy } => self.create(&file, is_copy)?,
            Command::Type { file, text } => self.typed(&file, &text)?,
            Command::Edit { revision, .. } if revision != self.revision => {
                return Err(error("the tree has changed meanwhile, so try again"));
            }
            Command::Edit { edit, .. } => {
                let editor = self.editor()?;
                let (text, selected) =
                    editor.rewrite(|document| edit.apply(document, &editor.library))?;
                self.buffers.edit(&editor.file.clone(), text, false);
                return Ok(json!({ "selected": selected }));
            }
            Command::Take { id, node } => return Ok(json!({ "selected": self.take(&id, node)? })),
            Command::Change { change } => self.change(change)?,
            Command::Undo => self.travel(true),
            Command::Redo => self.travel(false),
            Command::Save { replace } => {
                return Ok(json!({ "conflicts": self.buffers.save(&replace)? }));
            }
            Command::Revert { files } => self.revert(&files)?,
            Command::Favour { id, is_favourite: true } => {
                _ = self.shortlist.favourites.insert(self.find(&id)?.id.clone())
            }
            Command::Favour { id, .. } => _ = self.shortlist.favourites.remove(&id),
            Command::Clear => self.shortlist.keep_favourites(),
            Command::Evolve { plan } => self.evolve(plan)?,
            Command::Steer { control } => {
                self.evolution.iter().for_each(|own| own.control(control))
            }
            Command::Conclude => {
                let (tree, agreement) = self.lesson()?.tree()?;
                self.libraries.main.validate(&tree)?;
                return Ok(
                    json!({ "id": self.shortlist.add("taught".to_owned(), tree), "agreement": agreement }),
                );
            }
        }
        Ok(json!({}))
    }

    fn tree_file(&self, file: &str) -> Result<(), Error> {
        let name = self.buffers.name(file)?;
        let is_known = name == file && self.tree_files.contains(&name);
        is_known.then_some(()).ok_or_else(|| error(format!("`{file}` is no tree of this project")))
    }

    fn start(&mut self) -> Result<(), Error> {
        let Some(game) = &self.game else { return self.create("tree.kdl", false) };
        for (name, text) in (game.starter)().files() {
            let path = self.buffers.folder.resolve(name)?;
            if !path.exists() {
                files::Draft::creating(&path, text.as_bytes())?.commit()?;
            }
        }
        self.open = None;
        self.rescan();
        if self.open.is_none() { self.create("start.kdl", false) } else { Ok(()) }
    }

    fn create(&mut self, file: &str, is_copy: bool) -> Result<(), Error> {
        let is_named = matches!(Format::of(file), Ok(Format::Kdl | Format::Json));
        let name = self.buffers.name(&if is_named {
            file.to_owned()
        } else {
            format!("{}.kdl", file.trim())
        })?;
        if self.buffers.text(&name).is_some() || self.buffers.folder.resolve(&name)?.exists() {
            return Err(error(format!("`{name}` already exists")));
        }
        let document = match is_copy {
            true => self.editor()?.rewrite(|document| Ok(document.clone()))?.1,
            false => Document::from(Tree::default()),
        };
        self.buffers.put(&name, document.to_text(Format::of(&name)?)?);
        self.open = Some(name);
        self.rescan();
        Ok(())
    }

    fn typed(&mut self, file: &str, text: &str) -> Result<(), Error> {
        if file != EXPERIMENT || self.setup.is_none() {
            self.tree_file(file)?;
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(error(format!("a file can have at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        self.buffers.edit(file, Source::new(file, text).text().to_owned(), true);
        Ok(())
    }

    /// Returns the number of the branch in the open file.
    fn take(&mut self, id: &str, node: usize) -> Result<usize, Error> {
        let editor = self.editor()?;
        let (tree, index) =
            graft::take(&editor.library, &editor.linked()?, &self.find(id)?.tree, node)?;
        let (text, number) = editor.rewrite(|document| {
            let written = outline::trees(document);
            let (tree, index) = graft::fold(document, &written[editor.main()], tree, index);
            *document.trees_mut()[editor.main()].root_mut() = Some(tree.into());
            Ok(written[..editor.main()].iter().map(Tree::size).sum::<usize>() + index)
        })?;
        self.buffers.edit(&editor.file.clone(), text, false);
        Ok(number)
    }

    /// A change that would leave the experiment unfit is refused.
    fn change(&mut self, change: Change) -> Result<(), Error> {
        let (setup, before) = (self.setup()?, self.buffers.text(EXPERIMENT).unwrap_or_default());
        let text = change.apply(before, setup, self.open_tree())?;
        let before = self.buffers.put(EXPERIMENT, text);
        let loaded =
            self.game.as_ref().map(|game| Setup::load(*game, &self.buffers, &[])).transpose();
        let text = self.buffers.put(EXPERIMENT, before);
        loaded.map(|_| self.buffers.edit(EXPERIMENT, text, false))
    }

    /// A step in another tree opens that, so that nothing changes out of sight.
    fn travel(&mut self, is_back: bool) {
        let Some(file) = self.buffers.travel(is_back) else { return };
        if self.lesson.take_if(|lesson| lesson.file == file).is_none()
            && file != EXPERIMENT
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
