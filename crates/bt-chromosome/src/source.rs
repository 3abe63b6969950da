//! Text that came from a file, and places in it.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use crate::Diagnostic;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;

pub(crate) const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

pub(crate) const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

/// The start of a file, from which UTF-16 without a mark is told.
const SAMPLE_BYTES: usize = 4096;

/// A file, or a line and column in one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    file: Arc<str>,
    /// Both from 1, or both 0 for the whole file.
    line: u32,
    column: u32,
}

impl Location {
    /// A whole file, or anything else with a name, such as a command-line flag.
    pub fn whole(name: &str) -> Self {
        Self { file: name.into(), line: 0, column: 0 }
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line and the column in characters, both from 1.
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

/// A text, and the name that errors call it by. Its lines end in `\n`, however they were saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: String,
}

impl Source {
    /// A text that is already in memory.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Reads and [decodes](Self::decode) a file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (name, bytes) = read_bytes(path)?;
        Self::decode(&name, &bytes)
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        // In UTF-16, one half of each ASCII character is zero.
        let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
        let zeros = |half| sample.iter().skip(half).step_by(2).filter(|&&byte| byte == 0).count();
        let is_zero_in = |half: usize| zeros(half) > zeros(1 - half) + sample.len() / 16;
        let decoded = match bytes {
            [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes),
            [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes),
            _ if is_zero_in(1) => utf16(bytes, u16::from_le_bytes),
            _ if is_zero_in(0) => utf16(bytes, u16::from_be_bytes),
            _ => str::from_utf8(bytes)
                .map(str::to_owned)
                .map_err(|error| String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into()),
        };
        decoded.map(|text| Self::new(name, &text)).map_err(|good_part| {
            let good_part = Self::new(name, &good_part);
            Diagnostic::error("the file is neither UTF-8 nor UTF-16 text")
                .at(good_part.location(good_part.text.len()))
                .with_help("save it as UTF-8")
        })
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of a byte offset into the text.
    pub fn location(&self, offset: usize) -> Location {
        self.locator().locate(offset)
    }

    /// Gives a syntax error other help if its line has a character that a word processor puts for a plain one.
    #[doc(hidden)]
    pub fn with_look_alike(&self, error: Diagnostic) -> Diagnostic {
        let place = error.location().and_then(Location::line_and_column);
        let line = place.and_then(|(line, _)| self.text.lines().nth(line as usize - 1));
        match line.unwrap_or_default() {
            line if line.contains(CURLY_QUOTES) => {
                error.with_help("the line has curly quotation marks; type straight ones")
            }
            line if line.contains(NO_BREAK_SPACES) => {
                error.with_help("the line has a no-break space; type a plain one")
            }
            _ => error,
        }
    }

    pub(crate) fn locator(&self) -> Locator<'_> {
        Locator { source: self, offset: 0, line: 1, column: 1 }
    }
}

/// A file's name for messages, and its bytes.
pub(crate) fn read_bytes(path: &Path) -> Result<(String, Vec<u8>), Diagnostic> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Diagnostic::error(format!("cannot read `{name}`: {cause}")))?;
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error(message).at(Location::whole(&name)));
    }
    Ok((name, bytes))
}

/// On failure, returns the text before the fault.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if rest.is_empty() { Ok(text) } else { Err(text) }
}

/// Finds the places of rising offsets in one pass over the text.
pub(crate) struct Locator<'a> {
    source: &'a Source,
    offset: usize,
    line: u32,
    column: u32,
}

impl Locator<'_> {
    pub(crate) fn locate(&mut self, offset: usize) -> Location {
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
