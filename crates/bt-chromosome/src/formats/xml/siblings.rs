//! Finds the subtrees that a file uses but does not include, in the files beside it. A program often registers all files
//! of a folder with BehaviorTree.CPP, and Groot lists them in a project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::dialect::MODEL;
use crate::formats::read::Reader;
use crate::link::SUBTREE;
use crate::{Definition, Diagnostic, Document, Format, Node};

pub(super) fn add_missing_trees(path: &Path, document: &mut Document, reader: &mut Reader) {
    let mut known = BTreeSet::from_iter(document.trees.iter().map(|tree| tree.name.clone()));
    let mut wanted = Vec::from_iter(document.trees.iter().flat_map(used_trees));
    if wanted.iter().all(|name| known.contains(name)) {
        return;
    }
    let mut siblings =
        Vec::from_iter(files_beside(path).filter_map(|file| Some((reader.peek(&file)?, file))));
    let main = document.main().map(|main| main.name.clone());
    while let Some(name) = wanted.pop() {
        let has_tree = |(sibling, _): &&mut (Document, PathBuf)| {
            sibling.trees.iter().any(|tree| tree.name == name)
        };
        let mut holders = Vec::from_iter(siblings.iter_mut().filter(has_tree));
        let tree_of =
            |holder: &Document| holder.trees.iter().find(|tree| tree.name == name).cloned();
        let Some(tree) = holders
            .first()
            .and_then(|(holder, _)| tree_of(holder))
            .filter(|_| known.insert(name.clone()))
        else {
            continue;
        };
        if let Some((_, other)) = holders
            .iter()
            .find(|(holder, _)| tree_of(holder).as_ref() != Some(&tree))
            .map(|pair| &**pair)
        {
            let message = format!(
                "`{}` has another tree called `{name}`, so neither is taken",
                other.display()
            );
            document.warnings.push(
                Diagnostic::warning(message)
                    .with_help("include one of the files")
                    .at(tree.location),
            );
            continue;
        }
        let (holder, file) = &mut *holders[0];
        if let (Some(ours), Some(theirs)) = (&mut document.imported, holder.imported.take()) {
            let models = theirs.extras.children().iter().filter(|element| element.name() == MODEL);
            ours.extras.children_mut().extend(models.cloned());
        }
        reader.note_included(file);
        wanted.extend(used_trees(&tree));
        document.trees.push(tree);
        document.main = document.main.take().or(main.clone());
    }
}

fn used_trees(tree: &Definition) -> Vec<String> {
    let subtrees =
        tree.root().into_iter().flat_map(Node::walk).filter(|visit| visit.node.name() == SUBTREE);
    subtrees.filter_map(|visit| Some(visit.node.arguments().first()?.plain_text())).collect()
}

fn files_beside(path: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let names = BTreeSet::from_iter(entries.map(|entry| entry.file_name()));
    let is_xml = move |file: &PathBuf| file != path && Format::of(file) == Ok(Format::Xml);
    names.into_iter().map(|name| path.with_file_name(name)).filter(is_xml)
}
