//! The text of a file, and places in it.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use encoding_rs::{Encoding, UTF_8};

use crate::Diagnostic;

/// The size of the largest file that [`Source::read`] and [`read_bytes`] accept.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The place that an error points to: a whole file, or a line and column in one. It displays as
/// `start.kdl:4:9`, and comes from [`Source::location`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    file: Arc<str>,
    /// The line and the column count from 1. Both are 0 for a whole file.
    line: u32,
    column: u32,
}

impl Location {
    /// Points to a whole file, or to anything else with a name, such as a command-line flag.
    pub fn whole(name: &str) -> Self {
        Self { file: name.into(), line: 0, column: 0 }
    }

    /// Points to the whole file at a path.
    pub fn of_path(path: &Path) -> Self {
        Self::whole(&path.to_string_lossy())
    }

    /// The name of the file, as messages show it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line and the column in characters, both counted from 1. A whole file has neither.
    pub fn line_and_column(&self) -> Option<(u32, u32)> {
        (self.line > 0).then_some((self.line, self.column))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line_and_column().iter().try_for_each(|(line, column)| write!(f, ":{line}:{column}"))
    }
}

/// A text to be parsed, with the name that errors show for it. Its lines end in `\n`, however they were
/// saved.
///
/// ```
/// let source = bt_files::Source::new("level.txt", "..#\r\n.?.");
/// assert_eq!(source.text(), "..#\n.?.");
/// assert_eq!(source.location(5).to_string(), "level.txt:2:2");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: String,
}

impl Source {
    /// Wraps a text that is already in memory.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Reads and [decodes](Self::decode) a file of at most [`MAX_FILE_BYTES`].
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::decode(&path.to_string_lossy(), &read_bytes(path)?)
    }

    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark. Invalid bytes and NUL characters are
    /// refused with their location.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::decode_as(name, bytes, "UTF-8")
    }

    /// Like [`decode`](Self::decode), for a format in which a file declares its own encoding, such as
    /// `ISO-8859-1`. An unknown encoding counts as UTF-8.
    pub fn decode_as(name: &str, bytes: &[u8], encoding: &str) -> Result<Self, Diagnostic> {
        let encoding = Encoding::for_label(encoding.as_bytes()).unwrap_or(UTF_8).output_encoding();
        let (text, _, has_invalid_bytes) = encoding.decode(bytes);
        let source = Self::new(name, &text);
        let fault = if has_invalid_bytes { char::REPLACEMENT_CHARACTER } else { '\0' };
        match source.text.find(fault) {
            Some(offset) => Err(Diagnostic::error("the file is not UTF-8 text")
                .at(source.location(offset))
                .with_help("save it as UTF-8")),
            None => Ok(source),
        }
    }

    /// The name that errors show, which is usually the file's path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The decoded text, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Finds the line and column of a byte offset into the text.
    pub fn location(&self, offset: usize) -> Location {
        self.locator().locate(offset)
    }

    /// Starts a [`Locator`] at the top of the text.
    pub fn locator(&self) -> Locator<'_> {
        Locator { source: self, offset: 0, line: 1, column: 1 }
    }
}

/// Reads a file of at most [`MAX_FILE_BYTES`] without decoding it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Diagnostic::error(format!("cannot read `{}`: {cause}", path.display())))?;
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error(message).at(Location::of_path(path)));
    }
    Ok(bytes)
}

/// Finds the locations of many offsets in one pass over a text, for a parser that locates all that it reads.
#[derive(Debug)]
pub struct Locator<'a> {
    source: &'a Source,
    offset: usize,
    line: u32,
    column: u32,
}

impl Locator<'_> {
    /// Finds the line and column of a byte offset. An offset before the previous one starts a new pass.
    pub fn locate(&mut self, offset: usize) -> Location {
        let offset = self.source.text.floor_char_boundary(offset);
        if offset < self.offset {
            *self = self.source.locator();
        }
        for character in self.source.text[self.offset..offset].chars() {
            (self.line, self.column) =
                if character == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        Location { file: self.source.name.clone(), line: self.line, column: self.column }
    }
}
