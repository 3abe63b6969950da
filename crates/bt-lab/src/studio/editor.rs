//! The file that is open: its trees as they are written, and what is wrong with each node.

use bt_chromosome::{
    Definition, Diagnostic, Document, Format, Library, Node, NodeRole, Source, Tree,
};
use bt_evolve::{Drawing, Error};
use serde_json::{Value, json};

use super::{outline, palette};
use crate::project::trees::{self, Libraries};
use crate::support::error;

pub(super) struct Editor {
    pub file: String,
    pub library: Library,
    /// `None` while the text cannot be read.
    document: Option<Document>,
    /// The tree that runs, if it is valid.
    pub tree: Option<Tree>,
    pub view: Value,
}

/// A file without a tree holds the empty one.
pub(super) fn parse(name: &str, text: &str) -> Result<Document, Diagnostic> {
    let mut document = Document::parse(&Source::new(name, text), Format::of(name)?)?;
    if document.trees().is_empty() {
        document.trees_mut().push(Definition::new("main", Tree::default()));
    }
    Ok(document)
}

impl Editor {
    /// `main` names the tree that runs, if that is not the file's own choice.
    pub(super) fn new(file: &str, main: Option<&str>, text: &str, libraries: &Libraries) -> Self {
        let parsed = parse(file, text);
        let mut chosen = parsed.clone().ok();
        chosen.iter_mut().zip(main).for_each(|(document, main)| _ = document.set_main(main));
        let library =
            chosen.as_ref().map_or_else(|| libraries.main.clone(), |own| libraries.of(own));
        let found = match &chosen {
            Some(document) => trees::findings(document, &library),
            None => Vec::from_iter(parsed.clone().err()),
        };
        let written = chosen.as_ref().map(outline::trees).unwrap_or_default();
        let nodes = Vec::from_iter(written.iter().flat_map(Tree::walk).map(|visit| visit.node));
        let names = chosen.iter().flat_map(Document::trees).map(Definition::name);
        let drawn = |(name, tree)| json!({ "name": name, "drawing": Drawing::new(&library, tree) });
        let view = json!({
            "file": file,
            "text": text,
            "main": chosen.as_ref().and_then(Document::main).map(Definition::name),
            "trees": Vec::from_iter(names.zip(&written).map(drawn)),
            "nodes": Vec::from_iter(nodes.iter().map(|node| describe(&library, node))),
            "problems": Vec::from_iter(found.iter().map(|found| problem(found, &nodes))),
            "palette": palette::view(&library, chosen.as_ref()),
        });
        let tree =
            chosen.and_then(|own| own.link().ok()).filter(|own| library.validate(own).is_ok());
        Self { file: file.to_owned(), library, document: parsed.ok(), tree, view }
    }

    /// The file's text once `change` has had its way. It is refused if it could not be read again.
    pub(super) fn rewrite<T>(
        &self,
        change: impl FnOnce(&mut Document) -> Result<T, Error>,
    ) -> Result<(String, T), Error> {
        let unreadable = || error("the text has an error, so mend or undo that first");
        let mut document = self.document.clone().ok_or_else(unreadable)?;
        let result = change(&mut document)?;
        let text = document.to_text(Format::of(&self.file)?)?;
        parse(&self.file, &text)?;
        Ok((text, result))
    }

    /// The place among the file's trees of the one that runs.
    pub(super) fn main(&self) -> usize {
        let mut trees = self.document.iter().flat_map(Document::trees);
        trees.position(|own| self.view["main"] == own.name()).unwrap_or(0)
    }

    /// That tree with its subtrees in place, valid or not.
    pub(super) fn linked(&self) -> Result<Tree, Error> {
        self.rewrite(|document| Ok(document.link_tree(&document.trees()[self.main()])?))
            .map(|own| own.1)
    }
}

fn describe(library: &Library, node: &Node) -> Value {
    let (call, role) = (library.resolve(node).ok(), library.role(node));
    let params = call.iter().flat_map(|call| {
        call.params().map(|own| json!({ "name": own.name(), "range": own.range(), "value": call.value(own.name()) }))
    });
    json!({
        "about": call.map(|call| call.signature().about()),
        "params": Vec::from_iter(params),
        "is_leaf": role.is_none_or(NodeRole::is_leaf),
        "line": node.location().and_then(|own| own.line_and_column()).map(|(line, _)| line),
    })
}

fn problem(found: &Diagnostic, nodes: &[&Node]) -> Value {
    let place = found.location();
    json!({
        "node": nodes.iter().position(|node| place.is_some() && node.location() == place),
        "line": place.and_then(|own| own.line_and_column()).map(|(line, _)| line),
        "is_error": found.is_error(),
        "message": found.message(),
        "help": found.help(),
    })
}
