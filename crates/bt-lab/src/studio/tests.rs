//! Holds the studio's model of the files to a plain one, through seeded mixes of edits, changes on disk, saves and restarts.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use bt_evolve::operators::Random;
use serde_json::{Value, json};

use super::Project;
use crate::project::trees::Libraries;

const NAMES: [&str; 3] = ["a.kdl", "b.kdl", "c.kdl"];
const TEXTS: [&str; 6] = [
    "wait 1\n",
    "wait 2\n",
    "wait 3\n",
    "wiat 1\n",
    "sequence {\n",
    "sequence { wait 1; }\nwait 1\n",
];
const VALID_TEXTS: usize = 3;

/// For each edited file, its text and the text on disk that it was made from.
type Edits = BTreeMap<String, (String, Option<String>)>;

struct Model<'a> {
    dir: &'a Path,
    project: Option<Project>,
    edits: Edits,
}

impl Model<'_> {
    fn restart(&mut self) {
        self.project = None;
        self.project = Some(Project::open(self.dir, Libraries::default(), None, 1).unwrap());
    }

    fn send(&mut self, command: Value) -> Option<Value> {
        self.project.as_mut().unwrap().apply(serde_json::from_value(command).unwrap()).ok()
    }

    fn disk(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.dir.join(name)).ok()
    }

    fn text(&self, name: &str) -> Option<String> {
        self.edits.get(name).map(|(text, _)| text.clone()).or(self.disk(name))
    }

    fn edit(&mut self, name: &str, text: &str) {
        let base = self.edits.get(name).map_or(self.disk(name), |(_, base)| base.clone());
        self.edits.insert(name.to_owned(), (text.to_owned(), base));
    }

    /// An edit that changes nothing, or that the disk has too, is none.
    fn settle(&mut self) {
        let is_edit = |(name, (text, base)): &(String, (String, Option<String>))| {
            ![base.clone(), self.disk(name)].contains(&Some(text.clone()))
        };
        self.edits = self.edits.clone().into_iter().filter(is_edit).collect();
    }

    fn save(&mut self, may_replace: bool) {
        let before = NAMES.map(|name| self.disk(name));
        let conflicts = Vec::from_iter(
            self.edits
                .iter()
                .filter(|(name, (_, base))| self.disk(name) != *base)
                .map(|(name, _)| name.clone()),
        );
        let replace = if may_replace { conflicts.clone() } else { Vec::new() };
        let saved = self.send(json!({ "do": "save", "replace": replace })).unwrap()["saved"].take();
        let written =
            if replace == conflicts { std::mem::take(&mut self.edits) } else { Edits::new() };
        assert_eq!(saved["written"], json!(Vec::from_iter(written.keys())));
        assert_eq!(saved["conflicts"].as_array().unwrap().len(), conflicts.len() - replace.len());
        for (name, before) in NAMES.into_iter().zip(before) {
            assert_eq!(self.disk(name), written.get(name).map(|(text, _)| text.clone()).or(before));
        }
    }

    fn step(&mut self, random: &mut Random) {
        let (name, text) = (*random.pick(&NAMES).unwrap(), *random.pick(&TEXTS).unwrap());
        let exists = self.text(name).is_some();
        match random.index(12).unwrap() {
            0..4 => {
                assert_eq!(
                    self.send(json!({ "do": "type", "file": name, "text": text })).is_some(),
                    exists
                );
                exists.then(|| self.edit(name, text));
            }
            4 => {
                assert_eq!(
                    self.send(json!({ "do": "new", "file": name, "is_copy": false })).is_some(),
                    !exists
                );
                (!exists).then(|| self.edit(name, "version 1\nselector\n"));
            }
            5 => {
                self.send(json!({ "do": "revert", "files": [name] }));
                let reverted = self.edits.remove(name);
                if reverted.is_some() && random.chance(0.5) {
                    self.send(json!({ "do": "undo" }));
                    self.edits.extend(reverted.map(|edit| (name.to_owned(), edit)));
                }
            }
            6 | 7 => fs::write(self.dir.join(name), text).unwrap(),
            8 => _ = fs::remove_file(self.dir.join(name)),
            9 | 10 => self.save(random.chance(0.5)),
            _ => self.restart(),
        }
        self.settle();
        self.send(json!({ "do": "refresh" }));
    }

    /// Every file is listed with its own text, and is marked if that is broken or unsaved.
    fn check(&mut self) {
        for name in NAMES {
            let expected = self.text(name);
            assert_eq!(
                self.send(json!({ "do": "open", "file": name })).is_some(),
                expected.is_some(),
                "{name}"
            );
            let Some(text) = expected else { continue };
            let view = self.project.as_mut().unwrap().view();
            let listed =
                view["files"].as_array().unwrap().iter().find(|file| file["name"] == name).unwrap();
            assert_eq!(view["editor"]["text"], text);
            assert_eq!(
                listed["error"].is_string(),
                TEXTS[VALID_TEXTS..].contains(&&*text),
                "{text}"
            );
            let unsaved =
                view["unsaved"].as_array().unwrap().iter().map(|file| file[0].as_str().unwrap());
            assert!(unsaved.eq(self.edits.keys()));
        }
    }
}

#[test]
fn the_files_follow_a_plain_model_through_edits_changes_on_disk_saves_and_restarts() {
    for seed in 0..8 {
        let (dir, mut random) = (tempfile::tempdir().unwrap(), Random::new(seed));
        let mut model = Model { dir: dir.path(), project: None, edits: Edits::new() };
        model.restart();
        for _ in 0..100 {
            model.step(&mut random);
            model.check();
        }
    }
}

#[test]
fn undoing_an_edit_of_a_file_that_has_changed_on_disk_shows_the_disk_and_a_redo_conflicts() {
    let dir = tempfile::tempdir().unwrap();
    let mut model = Model { dir: dir.path(), project: None, edits: Edits::new() };
    fs::write(dir.path().join(NAMES[0]), TEXTS[0]).unwrap();
    model.restart();
    model.send(json!({ "do": "type", "file": NAMES[0], "text": TEXTS[1] }));
    fs::write(dir.path().join(NAMES[0]), TEXTS[2]).unwrap();
    ["refresh", "undo"].into_iter().for_each(|action| _ = model.send(json!({ "do": action })));
    model.check();
    model.save(false);
    model.send(json!({ "do": "redo" }));
    model.edits.insert(NAMES[0].to_owned(), (TEXTS[1].to_owned(), Some(TEXTS[0].to_owned())));
    model.save(false);
    model.check();
}

#[test]
fn a_new_tree_gets_no_name_that_another_system_could_not_hold() {
    let dir = tempfile::tempdir().unwrap();
    let mut model = Model { dir: dir.path(), project: None, edits: Edits::new() };
    model.restart();
    let is_made =
        |file| model.send(json!({ "do": "new", "file": file, "is_copy": false })).is_some();
    assert_eq!(["orc", "Orc", "aux", "auxiliary"].map(is_made), [true, false, false, true]);
}
