//! The file formats, and the choice among them.
//!
//! This file and `stored.rs` are the only ones outside a foreign format's folder that name it.

mod diagram;
mod dialect;
mod godot;
#[cfg(feature = "json")]
mod json;
mod kdl;
mod read;
mod stored;
mod xml;

use std::path::Path;

pub(crate) use dialect::{Dialect, Imported, is_label, refuse_scripts};
#[cfg(feature = "kdl")]
use kdl::parse as parse_kdl;
pub(crate) use stored::Stored;

use crate::document::check_version;
use crate::library::count_entries;
use crate::{Diagnostic, Document, Library, Location, Node, Source};

/// The foreign formats whose documents can be saved as KDL or JSON.
const DIALECTS: &[&dyn Dialect] = &[&xml::Xml, &godot::Godot];

/// A format of tree and library files. JSON, XML, Godot's files and the reading of KDL each need a cargo feature.
///
/// ```
/// use bt_chromosome::{Document, Format};
///
/// let document: Document = "sequence { look; run }".parse()?;
/// assert!(document.to_text(Format::of("guard.mmd")?)?.starts_with("flowchart"));
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// KDL, which is meant to be written by hand: `.kdl`.
    Kdl,
    /// JSON, which is meant to be written by programs: `.json`.
    Json,
    /// BehaviorTree.CPP, for trees only: `.xml` or `.btproj`. Versions 3 and 4 are read, and 4 is written.
    Xml,
    /// A LimboAI resource (`.tres`) or a scene with Beehave trees (`.tscn`), from Godot 4. They are only read.
    Godot,
    /// A diagram for Graphviz, which is only written: `.dot` or `.gv`.
    Dot,
    /// A Mermaid flowchart, which is only written: `.mmd` or `.mermaid`.
    Mermaid,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match &*extension {
            "kdl" => Ok(Self::Kdl),
            "json" => Ok(Self::Json),
            "xml" | "btproj" => Ok(Self::Xml),
            "tres" | "tscn" => Ok(Self::Godot),
            "dot" | "gv" => Ok(Self::Dot),
            "mmd" | "mermaid" => Ok(Self::Mermaid),
            "btree" => Err(Diagnostic::error("a compiled tree is only for bt-runtime to load")
                .at(Location::of_path(path))
                .with_help("use the file that it was compiled from")),
            _ => Err(Diagnostic::error("the file's extension is not that of a known format")
                .at(Location::of_path(path))
                .with_help("use .kdl, .json or .xml, Godot's .tres or .tscn, or .dot or .mmd for a diagram")),
        }
    }

    /// Reads the text of a file in this format. An XML file may also be in the encoding that it declares.
    pub fn read(self, path: impl AsRef<Path>) -> Result<Source, Diagnostic> {
        let (name, bytes) = (path.as_ref().to_string_lossy(), bt_files::read_bytes(path.as_ref())?);
        #[cfg(feature = "xml")]
        if self == Self::Xml {
            return xml::decode(&name, &bytes);
        }
        Source::decode(&name, &bytes)
    }

    /// Whether a file holds trees in this format, and not a node library or anything else. Check this before
    /// you overwrite a file with a tree.
    pub fn holds_trees(self, path: impl AsRef<Path>) -> bool {
        self.read(path).is_ok_and(|source| match self {
            Self::Dot => source.text().contains("subgraph cluster_0 {"),
            Self::Mermaid => source.text().contains("subgraph t0["),
            // A library of one node reads as a tree too.
            _ => {
                Document::parse(&source, self).is_ok_and(|document| !document.trees().is_empty())
                    && (self == Self::Xml || Library::parse(&source, self).is_err())
            }
        })
    }

    fn not_compiled_in(self) -> Diagnostic {
        let name = format!("{self:?}").to_lowercase();
        Diagnostic::error(format!("bt-chromosome was built without its `{name}` feature"))
    }
}

#[allow(unreachable_patterns, reason = "which arms remain depends on the features")]
impl Document {
    /// Parses a text. Nodes are not looked up, so no library is needed, and no include is followed.
    pub fn parse(source: &Source, format: Format) -> Result<Self, Diagnostic> {
        let document = match format {
            Format::Kdl => parse_kdl(source, &mut |_, _| Ok(())).and_then(kdl::document),
            #[cfg(feature = "json")]
            Format::Json => json::document(source),
            #[cfg(feature = "xml")]
            Format::Xml => xml::read(source),
            #[cfg(feature = "godot")]
            Format::Godot => godot::read(source, None),
            Format::Dot | Format::Mermaid => {
                Err(Diagnostic::error("a diagram cannot be read as a tree"))
            }
            _ => Err(format.not_compiled_in()),
        };
        document
            .and_then(|document| document.check().map(|()| document))
            .map_err(|error| error.at(Location::whole(source.name())))
    }

    /// Writes the document as the text of a file in a format.
    pub fn to_text(&self, format: Format) -> Result<String, Diagnostic> {
        match format {
            Format::Kdl => Ok(self.to_string()),
            #[cfg(feature = "json")]
            Format::Json => json::document_text(self),
            #[cfg(feature = "xml")]
            Format::Xml => self.to_xml(&Library::new()),
            Format::Godot => Err(Diagnostic::error("Godot's files are only read")
                .with_help("write .kdl, .json or .xml")),
            Format::Dot => Ok(diagram::dot(self)),
            Format::Mermaid => Ok(diagram::mermaid(self)),
            _ => Err(format.not_compiled_in()),
        }
    }
}

#[allow(unreachable_patterns, reason = "which arms remain depends on the features")]
impl Library {
    /// Reads a file in the format that its extension names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        match Format::of(path) {
            Ok(Format::Godot) => Ok(Document::read(path)?.infer_library(|_| None)),
            format => Self::parse(&format.clone().unwrap_or(Format::Kdl).read(path)?, format?),
        }
    }

    /// Parses the text of a library file. That is KDL or JSON, or a file of another tool that declares nodes, such as a
    /// palette of Groot.
    pub fn parse(source: &Source, format: Format) -> Result<Self, Diagnostic> {
        match format {
            Format::Kdl => Self::from_nodes(&parse_kdl(source, &mut count_entries())?.0),
            #[cfg(feature = "json")]
            Format::Json => source.parse_json(),
            Format::Json => Err(format.not_compiled_in()),
            Format::Xml => Ok(Document::parse(source, format)?.declared_library()),
            Format::Godot => Ok(Document::parse(source, format)?.infer_library(|_| None)),
            _ => Err(Diagnostic::error("a diagram is no node library")
                .at(Location::whole(source.name()))),
        }
    }
}

impl Node {
    /// Parses any KDL text into its top-level nodes, for a game's own data files.
    pub fn parse_all(source: &Source) -> Result<Vec<Self>, Diagnostic> {
        Ok(parse_kdl(source, &mut |_, _| Ok(()))?.0)
    }
}

#[cfg(not(feature = "kdl"))]
fn parse_kdl(
    source: &Source,
    _: crate::limits::Admit<'_>,
) -> Result<(Vec<Node>, Vec<String>), Diagnostic> {
    Err(Format::Kdl.not_compiled_in().at(Location::whole(source.name())))
}

/// Reads the node `version N`.
pub(crate) fn read_version(node: &Node) -> Result<u32, Diagnostic> {
    let version = match (node.arguments(), node.properties().next(), node.children()) {
        ([version], None, []) => version.as_integer(),
        _ => None,
    };
    let version = version.ok_or_else(|| node.error("`version` takes one whole number"))?;
    check_version(Some(version)).map_err(node.locate())?;
    Ok(version as u32)
}

#[cfg(feature = "kdl")]
mod from_str {
    use std::str::FromStr;

    use crate::{Diagnostic, Document, Format, Library, Source, Tree};

    const NAME: &str = "<text>";

    impl FromStr for Document {
        type Err = Diagnostic;

        fn from_str(kdl: &str) -> Result<Self, Diagnostic> {
            Self::parse(&Source::new(NAME, kdl), Format::Kdl)
        }
    }

    impl FromStr for Tree {
        type Err = Diagnostic;

        fn from_str(kdl: &str) -> Result<Self, Diagnostic> {
            kdl.parse::<Document>()?.link()
        }
    }

    impl FromStr for Library {
        type Err = Diagnostic;

        fn from_str(kdl: &str) -> Result<Self, Diagnostic> {
            Self::parse(&Source::new(NAME, kdl), Format::Kdl)
        }
    }
}
