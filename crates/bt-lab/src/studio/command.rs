//! What the page can ask the project to do.

use std::path::Path;
use std::time::Duration;

use bt_chromosome::{Document, Format, MAX_FILE_BYTES, Source, Tree};
use bt_evolve::{Axis, Error, Preset};
use serde::Deserialize;
use serde_json::{Value, json};

use super::evolution::{Evolution, Wish};
use super::lesson::{Lesson, Teaching};
use super::outline::{self, Edit};
use super::settings::Change;
use super::stage::{Keys, Stage};
use super::{EXPERIMENT, Project, graft, refusal};
use crate::files;

/// How much of a lesson a server that is killed can lose.
const KEEP_LESSON_EVERY: Duration = Duration::from_secs(2);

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
        wish: Wish,
    },
    /// Turns the lesson into a suggestion.
    Conclude,
}

/// What a run has of its own. All else is the experiment's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plan {
    preset: Preset,
    trials: Option<u64>,
    axes: Option<Vec<Axis>>,
    from_favourites: bool,
}

/// What the page can ask of a game in real time.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum LiveCommand {
    /// Begins a game against a known tree.
    Host {
        id: String,
        game: usize,
    },
    Play {
        keys: Keys,
    },
    Learn {
        keys: Keys,
    },
    Teach {
        teaching: Teaching,
    },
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
        self.derive();
        self.keep_draft();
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
            Command::Refresh => self.look_at_disk(),
            Command::Open { file } => {
                self.tree_file(&Document::split_path(Path::new(&file)).0.to_string_lossy())?;
                self.open = Some(file);
            }
            Command::New { file, is_copy } => self.create(&file, is_copy)?,
            Command::Type { file, text } => self.typed(&file, &text)?,
            Command::Edit { revision, .. } if revision != self.revision => {
                return Err(refusal("the tree has changed meanwhile, so try again"));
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
                _ = self.shelf.favourites.insert(self.find(&id)?.id.clone())
            }
            Command::Favour { id, .. } => _ = self.shelf.favourites.remove(&id),
            Command::Clear => self.shelf.keep_favourites(),
            Command::Evolve { plan } => self.evolve(plan)?,
            Command::Steer { wish } => self.evolution.iter().for_each(|own| own.wish(wish)),
            Command::Conclude => {
                let (tree, agreement) = self.lesson()?.tree()?;
                self.libraries.known.validate(&tree)?;
                return Ok(
                    json!({ "id": self.shelf.add("taught".to_owned(), tree), "agreement": agreement }),
                );
            }
        }
        Ok(json!({}))
    }

    fn tree_file(&self, file: &str) -> Result<(), Error> {
        let name = self.buffers.name(file)?;
        let is_known = name == file && self.tree_files.contains(&name);
        is_known
            .then_some(())
            .ok_or_else(|| refusal(format!("`{file}` is no tree of this project")))
    }

    fn start(&mut self) -> Result<(), Error> {
        let Some(game) = &self.game else { return self.create("tree.kdl", false) };
        for (name, text) in game.starter.files() {
            let path = self.buffers.folder.resolve(name)?;
            if !path.exists() {
                files::put(&path, text)?;
            }
        }
        self.open = None;
        self.look_at_disk();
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
            return Err(refusal(format!("`{name}` already exists")));
        }
        let document = match is_copy {
            true => self.editor()?.rewrite(|document| Ok(document.clone()))?.1,
            false => Document::from(Tree::default()),
        };
        self.buffers.put(&name, document.to_text(Format::of(&name)?)?);
        self.open = Some(name);
        self.look_at_disk();
        Ok(())
    }

    fn typed(&mut self, file: &str, text: &str) -> Result<(), Error> {
        if file != EXPERIMENT || self.setup.is_none() {
            self.tree_file(file)?;
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(refusal(format!("a file can have at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        self.buffers.edit(file, Source::new(file, text).text().to_owned(), true);
        Ok(())
    }

    /// Returns the number of the branch in the open file.
    fn take(&mut self, id: &str, node: usize) -> Result<usize, Error> {
        let editor = self.editor()?;
        let (tree, index) =
            graft::take(&editor.library, &editor.linked()?, &self.find(id)?.tree, node)?;
        let (text, before) = editor.rewrite(|document| {
            *document.trees_mut()[editor.main()].root_mut() = Some(tree.into());
            Ok(outline::trees(document)[..editor.main()].iter().map(Tree::size).sum::<usize>())
        })?;
        self.buffers.edit(&editor.file.clone(), text, false);
        Ok(before + index)
    }

    /// A change that would leave the experiment unfit is refused.
    fn change(&mut self, change: Change) -> Result<(), Error> {
        let (setup, before) = (self.setup()?, self.buffers.text(EXPERIMENT).unwrap_or_default());
        let text = change.apply(before, setup, self.own_tree())?;
        let before = self.buffers.put(EXPERIMENT, text);
        let loaded = self.game.as_ref().map(|game| game.load(&self.buffers, &[])).transpose();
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
            self.look_at_disk();
        }
    }

    fn revert(&mut self, files: &[String]) -> Result<(), Error> {
        for file in files {
            self.buffers.revert(&self.buffers.name(file)?)?;
            self.lesson.take_if(|lesson| lesson.file == *file);
        }
        self.look_at_disk();
        Ok(())
    }

    fn evolve(&mut self, plan: Plan) -> Result<(), Error> {
        if self.evolution.as_ref().is_some_and(|own| !own.is_over()) {
            return Err(refusal("an evolution is under way, so stop that first"));
        }
        self.collect();
        let favourites =
            self.known.iter().filter(|known| self.shelf.favourites.contains(&known.id));
        let mut starts = match plan.from_favourites {
            true => Vec::from_iter(favourites.map(|known| known.tree.clone())),
            false => Vec::from_iter(self.own_tree().cloned()),
        };
        let first = starts.drain(..starts.len().min(1)).next();
        let first = first.ok_or_else(|| refusal("there is no valid tree to start from"))?;

        let folder =
            self.buffers.folder.resolve(files::numbered_run(&self.buffers.folder.root, false))?;
        let name = self.buffers.folder.name(&folder)?;
        let mut settings = vec![format!("evolution.preset={}", json!(plan.preset))];
        settings.extend(plan.trials.map(|trials| format!("evolution.trials={trials}")));
        let axes = plan.axes.or((plan.preset != Preset::MapElites).then(Vec::new));
        settings.extend(axes.map(|axes| {
            format!("evolution.axes=[{}]", Vec::from_iter(axes.iter().map(toml)).join(","))
        }));
        let game = self.game.as_ref().ok_or_else(|| refusal("the project has no experiment"))?;
        let setup = game.load(&self.buffers, &settings)?;

        let mut experiment = setup.experiment.clone();
        // Each run is to find something else.
        let number =
            name.rsplit('/').next().and_then(|number| number.parse::<u64>().ok()).unwrap_or(1);
        experiment.evolution_mut().seed =
            (experiment.evolution().seed + number - 1) % i64::MAX as u64;
        experiment.set_start(first);
        starts.into_iter().for_each(|tree| experiment.add_start(tree));
        self.evolution = Some(Evolution::start(setup, experiment, (folder, name))?);
        Ok(())
    }

    fn lesson(&mut self) -> Result<&mut Lesson, Error> {
        if self.lesson.is_none() {
            let setup = self.setup()?.clone();
            let key = setup.experiment.world().query().and_then(|query| query.cases_key());
            let named = key.and_then(|key| self.setting("world", key));
            self.lesson = Some(Lesson::new(&setup, &mut self.buffers, named)?);
        }
        Ok(self.lesson.as_mut().expect("it has just been made"))
    }

    /// Returns the frame after it, or null where no game has begun.
    pub(super) fn apply_live(&mut self, command: LiveCommand) -> Result<Value, Error> {
        match command {
            LiveCommand::Host { id, game } => {
                let (setup, known) = (self.setup()?, self.find(&id)?);
                let trial = setup.trial(&known.tree, game)?;
                let stage =
                    Stage::new(setup.clone(), known.name.clone(), trial, |world, trial| {
                        world.host(trial)
                    })?;
                self.hunt.insert(stage).view()
            }
            LiveCommand::Play { keys } => self.hunt.as_mut().map_or(Ok(Value::Null), |stage| {
                stage.advance(keys, |_| Ok(None)).and_then(|()| stage.view())
            }),
            LiveCommand::Learn { keys } => {
                self.lesson()?.advance(keys)?;
                self.after_teaching(self.kept_at.elapsed() > KEEP_LESSON_EVERY)
            }
            LiveCommand::Teach { teaching } => {
                let setup = self.setup()?.clone();
                self.lesson()?.apply(teaching, &setup)?;
                self.after_teaching(true)
            }
        }
    }

    fn after_teaching(&mut self, keeps: bool) -> Result<Value, Error> {
        if keeps && self.lesson.as_mut().is_some_and(|lesson| lesson.write(&mut self.buffers)) {
            self.keep_draft();
        }
        self.lesson()?.view()
    }
}

fn toml(axis: &Axis) -> String {
    let [low, high] = axis.range();
    format!(
        "{{ measure = {}, range = [{low:?}, {high:?}], cells = {} }}",
        json!(axis.measure()),
        axis.cells()
    )
}
