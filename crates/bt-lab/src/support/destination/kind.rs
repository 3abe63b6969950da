//! Recognizes the kinds of files that commands write.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bt_chromosome::runtime::Tree;
use bt_chromosome::runtime::file::LoadError;
use bt_chromosome::{Format, Library};
use bt_evolve::Run;

/// A report and a compiled tree have their signatures within this many bytes.
const START_BYTES: u64 = 512;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A tree file, or a diagram of one.
    Tree(Format),
    Compiled,
    /// A library exactly as `learn` or `convert` writes it. One with comments or another layout was written by hand.
    Library,
    Report,
    /// A table or a figure in the folder of a sweep or a study.
    Results,
}

impl Kind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Tree(Format::Dot | Format::Mermaid) => "diagram of a tree",
            Self::Tree(_) => "tree file",
            Self::Compiled => "compiled tree",
            Self::Library => "library that btlab wrote",
            Self::Report => "report",
            Self::Results => "file of results",
        }
    }

    /// Whether a file's content is of this kind.
    pub(super) fn fits(self, file: &Path) -> bool {
        let mut start = Vec::new();
        if File::open(file).and_then(|open| open.take(START_BYTES).read_to_end(&mut start)).is_err()
        {
            return false;
        }
        match self {
            Self::Tree(format) => format.holds_trees(file),
            Self::Compiled => {
                !matches!(Tree::from_bytes(&start, |_| Ok(())), Err(LoadError::NotATree))
            }
            Self::Library => Format::Kdl.read(file).is_ok_and(|source| {
                Library::parse(&source, Format::Kdl)
                    .is_ok_and(|library| library.to_string() == source.text())
            }),
            Self::Report => String::from_utf8_lossy(&start).contains(Run::PAGE_SIGNATURE),
            // Only its record identifies such a file, and there is no `--force` to override that.
            Self::Results => true,
        }
    }
}
