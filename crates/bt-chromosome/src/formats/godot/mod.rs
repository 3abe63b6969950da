//! Godot 4's text files: LimboAI's resources and scenes with Beehave's nodes.
//!
//! Both become trees of built-in nodes that follow the same rules, and of the game's own tasks. The library of those tasks
//! and of the blackboard's variables is kept as the document's extras.

#[cfg(feature = "godot")]
mod beehave;
#[cfg(feature = "godot")]
mod expression;
#[cfg(feature = "godot")]
mod limbo;
#[cfg(feature = "godot")]
mod output;
#[cfg(feature = "godot")]
mod project;
#[cfg(feature = "godot")]
mod scene;
#[cfg(feature = "godot")]
mod text;

use super::Dialect;
use crate::{Library, Node};

#[derive(Debug)]
pub(super) struct Godot;

impl Dialect for Godot {
    fn name(&self) -> &'static str {
        "godot"
    }

    fn keeps_extras_when_linked(&self) -> bool {
        true
    }

    /// An entry that an edit has broken is left out, so that its node is inferred from its use.
    fn library(&self, extras: &Node) -> Library {
        let mut library = Library::new();
        extras.children().iter().for_each(|entry| _ = library.read_entry(entry));
        library
    }
}

/// With the file's path and a reader, it also reads the files that this one refers to.
#[cfg(feature = "godot")]
pub(super) fn read(
    source: &crate::Source,
    disk: Option<(&std::path::Path, &mut super::read::Reader)>,
) -> Result<crate::Document, crate::Diagnostic> {
    let (file, mut project) = (text::File::parse(source)?, project::Project::new(disk));
    let mut output = output::Output::default();
    let import = if file.is_scene() { beehave::import } else { limbo::import };
    import(&file, &mut project, &mut output)?;
    let document = output.finish(project.warnings);
    document.check().map(|()| document)
}
