//! Finds the files of a Godot project that a file refers to.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::text::File;
use crate::formats::read::Reader;
use crate::{Diagnostic, Source};

/// How many scripts are followed from one to its base.
const MAX_BASES: usize = 16;

pub(super) struct Project<'a> {
    /// The folders that `res://` may stand for. It is empty if no other file may be read.
    roots: Vec<PathBuf>,
    reader: Option<&'a mut Reader>,
    /// Each file that has been looked for, or `None` if it is not there.
    files: BTreeMap<String, Option<Rc<File>>>,
    base_classes: BTreeMap<String, Option<String>>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Project<'a> {
    /// The project's folder is the one with `project.godot`. Without that, it may be any above the first file.
    pub(super) fn new(disk: Option<(&Path, &'a mut Reader)>) -> Self {
        let (path, reader) = disk
            .map(|(path, reader)| (bt_files::canonicalize(path).unwrap_or_default(), reader))
            .unzip();
        let above = || path.iter().flat_map(|path| path.ancestors().skip(1)).map(Path::to_owned);
        let marked = above().find(|folder| folder.join("project.godot").is_file());
        let (files, base_classes, warnings) = Default::default();
        Self {
            roots: marked.map_or_else(|| above().collect(), |root| vec![root]),
            reader,
            files,
            base_classes,
            warnings,
        }
    }

    /// Reads a text scene or resource, unless it is not there.
    pub(super) fn file(&mut self, path: &str) -> Result<Option<Rc<File>>, Diagnostic> {
        if !self.files.contains_key(path) {
            let is_text = path.ends_with(".tscn") || path.ends_with(".tres");
            let source = if is_text { self.read(path)? } else { None };
            self.files.insert(
                path.to_owned(),
                source.as_ref().map(File::parse).transpose()?.map(Rc::new),
            );
        }
        Ok(self.files[path].clone())
    }

    /// Whether a script extends Beehave's `ConditionLeaf`, directly or through scripts that it names by their paths.
    pub(super) fn is_condition(&mut self, script: &str) -> Result<bool, Diagnostic> {
        let mut script = script.to_owned();
        for _ in 0..MAX_BASES {
            let Some(base) = self.base_class(&script)? else { break };
            if base == "ConditionLeaf" || base.ends_with("beehave/nodes/leaves/condition.gd") {
                return Ok(true);
            }
            script = base.to_owned();
        }
        Ok(false)
    }

    /// The class or the path that a GDScript file extends, if the file is there.
    fn base_class(&mut self, script: &str) -> Result<Option<&str>, Diagnostic> {
        if !self.base_classes.contains_key(script) {
            let source = if script.ends_with(".gd") { self.read(script)? } else { None };
            let lines = source.iter().flat_map(|source| source.text().lines());
            let mut words = lines
                .flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
            let base = words.find(|&word| word == "extends").and_then(|_| words.next());
            let base = base.map(|base| base.trim_matches(['"', '\'']).to_owned());
            self.base_classes.insert(script.to_owned(), base);
        }
        Ok(self.base_classes[script].as_deref())
    }

    fn read(&mut self, path: &str) -> Result<Option<Source>, Diagnostic> {
        let stays_inside =
            |path: &&Path| path.components().all(|part| matches!(part, Component::Normal(_)));
        let relative = path.strip_prefix("res://").map(Path::new).filter(stays_inside);
        let found = self
            .roots
            .iter()
            .filter_map(|root| Some(root.join(relative?)))
            .find(|file| file.is_file());
        let (Some(file), Some(reader)) = (found, &mut self.reader) else { return Ok(None) };
        reader.note_included(&file);
        reader.read_text(&file).map(Some)
    }
}

/// The name of a file without its folder and its extension.
pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
