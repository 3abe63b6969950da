//! Recognizes common typing mistakes behind a syntax error, which a parser alone would describe badly.

use crate::{Diagnostic, Location, Source, excerpt};

/// The help for a backslash that was meant as part of a Windows path.
pub const BACKSLASH_HELP: &str = "write a path with `/`, which works on every system, or put each backslash twice in double quotes";

/// The quotation marks that word processors put in the place of straight ones.
pub const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// The spaces that word processors put in the place of plain ones.
pub const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

impl Source {
    /// Replaces the help of a syntax error if its line has [curly quotes](CURLY_QUOTES) or a
    /// [no-break space](NO_BREAK_SPACES), since those are then the likely cause.
    pub fn blame_look_alikes(&self, error: Diagnostic) -> Diagnostic {
        let place = error.location().and_then(Location::line_and_column);
        let line = place.and_then(|(line, _)| self.text().lines().nth(line as usize - 1));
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

    /// Creates the error for JSON or TOML that a parser has refused at a byte `offset` with `message`. It
    /// names the cause if that is a badly written number, a backslash, or a character from a word processor.
    pub fn syntax_error(&self, offset: usize, message: &str) -> Diagnostic {
        let (text, offset) = (self.text(), self.text().floor_char_boundary(offset));
        let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let error = |message: &str| Diagnostic::error(message).at(self.location(offset));
        if let Some(value) = value_at(line, offset - line_start)
            && let Some(help) = number_help(value)
        {
            return error(&format!("`{}` cannot be read as a number", excerpt(value)))
                .with_help(help);
        }
        let as_parsed = self.blame_look_alikes(error(message));
        if as_parsed.help().is_none() && has_backslash(line, offset - line_start) {
            return error(
                "a backslash here begins an escape, and is not read as a plain character",
            )
            .with_help(BACKSLASH_HELP);
        }
        as_parsed
    }
}

/// Says how to correct a word that begins like a number but is not a valid one, such as `1,5` or `3s`.
pub fn number_help(word: &str) -> Option<&'static str> {
    let unsigned = word.trim_start_matches(['+', '-']);
    let has_mark = |marks: &[char]| unsigned.contains(marks);
    if !unsigned.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
        None
    } else if has_mark(&[',']) {
        Some(
            "write the number with no comma: use a decimal point, and no separators between thousands",
        )
    } else if has_mark(&THOUSANDS_MARKS) || unsigned.matches('.').count() > 1 {
        Some("write the number with no marks between thousands")
    } else if unsigned.starts_with('.') || unsigned.ends_with('.') {
        Some("a number is written with a digit on both sides of its point, like `0.5`")
    } else if unsigned.replace('_', "").parse::<f64>().is_err() {
        Some("a number is written like `2`, `0.5` or `-1.5e3`, without a unit; text needs quotes")
    } else {
        None
    }
}

/// The thousands separators of various countries, besides the comma and the point.
pub(crate) const THOUSANDS_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Finds the value that the byte offset `column` lies in, or directly follows.
fn value_at(line: &str, column: usize) -> Option<&str> {
    let before = line.get(..column)?;
    let opener = before.rfind(['=', ':', '['])?;
    let is_in_list = before[opener..].starts_with('[');
    let last_comma = before.rfind(',').filter(|&comma| is_in_list && comma > opener);
    let rest = line[last_comma.unwrap_or(opener) + 1..].trim_start();
    let ends_value = |&(at, character): &(usize, char)| {
        if character == ',' || character.is_whitespace() {
            let after = &rest[at + character.len_utf8()..];
            is_in_list || !after.starts_with(|c: char| c.is_ascii_digit())
        } else {
            "]}#\"".contains(character)
        }
    };
    let length = rest.char_indices().find(ends_value).map_or(rest.len(), |(at, _)| at);
    let next_token = line.len() - rest[length..].trim_start().len();
    (column <= next_token).then_some(&rest[..length])
}

/// Whether the line has a backslash before the end of the word at `column`. One between single quotes is
/// harmless, and does not count.
fn has_backslash(line: &str, column: usize) -> bool {
    let rest = line.get(column..).unwrap_or_default();
    let word_end = line.len() - rest.trim_start_matches(|c: char| !c.is_whitespace()).len();
    line[..word_end].split('\'').step_by(2).any(|part| part.contains('\\'))
}
