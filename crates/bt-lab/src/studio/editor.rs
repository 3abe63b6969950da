//! Parses the open file, and describes its trees and their problems for the page.

use std::collections::BTreeSet;
use std::sync::Arc;

use bt_chromosome::{
    Definition, Diagnostic, Diff, Document, Format, Library, Node, NodeRole, Source, Tree,
};
use bt_evolve::{Drawing, Error};
use serde_json::{Value, json};

use super::{outline, palette};
use crate::project::trees::{self, Libraries};
use crate::support::error;

pub(super) struct Editor {
    pub file: String,
    pub library: Library,
    /// `None` while the text has a syntax error.
    document: Option<Document>,
    /// The index of the main tree among the file's trees.
    pub main: usize,
    /// The main tree with its subtrees expanded, if it is valid.
    pub tree: Option<Tree>,
    pub view: Value,
}

/// Parses a tree file. A file without a tree gets the empty tree.
pub(super) fn parse(name: &str, text: &str) -> Result<Document, Diagnostic> {
    let mut document = Document::parse(&Source::new(name, text), Format::of(name)?)?;
    if document.trees().is_empty() {
        document.trees_mut().push(Definition::new("main", Tree::default()));
    }
    Ok(document)
}

impl Editor {
    /// `main` names the tree to run, in place of the one that the file chooses.
    pub(super) fn new(
        file: &str,
        main: Option<&str>,
        read: Result<Option<Arc<str>>, Diagnostic>,
        libraries: &Libraries,
    ) -> Self {
        let text = read.clone().ok().flatten().unwrap_or_default();
        let parsed = read.and_then(|_| parse(file, &text));
        let mut chosen = parsed.clone().ok();
        chosen.iter_mut().zip(main).for_each(|(document, main)| _ = document.set_main(main));
        let library = chosen.as_ref().map_or(libraries.main.clone(), |file| libraries.of(file));
        let found = match &chosen {
            Some(document) => trees::findings(document, &library),
            None => Vec::from_iter(parsed.clone().err()),
        };
        let written = chosen.as_ref().map(outline::trees).unwrap_or_default();
        let nodes = Vec::from_iter(written.iter().flat_map(Tree::walk).map(|visit| visit.node));
        let mut names = chosen.iter().flat_map(Document::trees).map(Definition::name);
        let main = chosen.as_ref().and_then(Document::main).map(Definition::name);
        let drawn = |(name, tree)| json!({ "name": name, "drawing": Drawing::new(&library, tree) });
        let view = json!({
            "file": file,
            "text": *text,
            "main": main,
            "trees": Vec::from_iter(names.clone().zip(&written).map(drawn)),
            "nodes": Vec::from_iter(nodes.iter().map(|node| describe(&library, node))),
            "problems": Vec::from_iter(found.iter().map(|found| problem(found, &nodes))),
            "palette": palette::view(&library, chosen.as_ref()),
        });
        let main = names.position(|name| Some(name) == main).unwrap_or(0);
        let tree = chosen.and_then(|document| document.link_for(&library).ok());
        let tree = tree.filter(|tree| library.validate(tree).is_ok());
        Self { file: file.to_owned(), library, document: parsed.ok(), main, tree, view }
    }

    pub(super) fn document(&self) -> Result<&Document, Error> {
        self.document.as_ref().ok_or_else(|| error("the text has an error, so fix or undo it"))
    }

    /// Applies `change` to a copy of the document, and returns the new text. It fails if that text would not
    /// parse.
    pub(super) fn rewrite<T>(
        &self,
        change: impl FnOnce(&mut Document) -> Result<T, Error>,
    ) -> Result<(String, T), Error> {
        let mut document = self.document()?.clone();
        let result = change(&mut document)?;
        let text = document.to_text(Format::of(&self.file)?)?;
        parse(&self.file, &text)?;
        Ok((text, result))
    }

    /// The file, with the name and the parent of each of its nodes. Their numbers stay valid while this stays the same.
    pub(super) fn shape(&self) -> (&str, Vec<(String, Option<usize>)>) {
        let trees = self.document.as_ref().map(outline::trees).unwrap_or_default();
        (
            &self.file,
            trees
                .iter()
                .flat_map(Tree::walk)
                .map(|visit| (visit.node.subject().to_owned(), visit.parent))
                .collect(),
        )
    }

    /// Returns the numbers that some nodes of an earlier state of the file have now. Those that are gone are left out.
    pub(super) fn follow(&self, earlier: &Self, numbers: &BTreeSet<usize>) -> BTreeSet<usize> {
        let [old, new] = [earlier, self]
            .map(|editor| editor.document.as_ref().map(outline::trees).unwrap_or_default());
        let (mut followed, mut firsts) = (BTreeSet::new(), [0, 0]);
        for (old, new) in
            old.iter().zip(&new).filter(|_| earlier.file == self.file && !numbers.is_empty())
        {
            let diff = Diff::new(old, new);
            let is_wanted = |&node: &usize| {
                diff.origin(node).is_some_and(|origin| numbers.contains(&(firsts[0] + origin)))
            };
            followed.extend((0..new.size()).filter(is_wanted).map(|node| firsts[1] + node));
            firsts = [firsts[0] + old.size(), firsts[1] + new.size()];
        }
        followed
    }

    /// Returns the main tree without the branches at some numbers, unless there are none.
    pub(super) fn without(&self, numbers: &BTreeSet<usize>) -> Option<Tree> {
        let mut document = self.document.clone().filter(|_| !numbers.is_empty())?;
        outline::change(&mut document, &self.library, |outline| outline.cut_all(numbers)).ok()?;
        self.link(&document).ok()
    }

    /// Returns the main tree with its subtrees expanded, whether or not it is valid.
    pub(super) fn linked(&self) -> Result<Tree, Error> {
        self.link(self.document()?)
    }

    /// Does the same for a changed copy of the document.
    pub(super) fn link(&self, document: &Document) -> Result<Tree, Error> {
        Ok(document.link_tree_for(&document.trees()[self.main], &self.library)?)
    }
}

fn describe(library: &Library, node: &Node) -> Value {
    let (call, role) = (library.resolve(node).ok(), library.role(node));
    let params = call.iter().flat_map(|call| {
        call.params().map(|param| json!({ "name": param.name(), "range": palette::range(*call, param), "value": call.value(param.name()) }))
    });
    json!({
        "about": call.map(|call| call.signature().about()),
        "params": Vec::from_iter(params),
        "is_leaf": role.is_none_or(NodeRole::is_leaf),
        "line": trees::line(node.location()),
    })
}

/// Describes an error or warning, and finds the node among `nodes` that it is about.
pub(super) fn problem(found: &Diagnostic, nodes: &[&Node]) -> Value {
    let place = found.location();
    json!({
        "node": nodes.iter().position(|node| place.is_some() && node.location() == place),
        "line": trees::line(place),
        "is_error": found.is_error(),
        "message": found.message(),
        "help": found.help(),
    })
}
