//! Cuts KDL text into tokens, just finely enough to find nodes, braces and comments.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, a value or a `name=value`, as far as it runs without a space.
    Word,
    Open,
    Close,
    Semicolon,
    Newline,
    /// The `\` that carries a node over to the next line.
    Backslash,
    Comment,
    /// The `/-` that comments out what follows.
    Slashdash,
    /// A string or a comment that never ends.
    Unclosed,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

pub(super) fn is_newline(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }
}

#[cfg(feature = "kdl")]
impl Scanner<'_> {
    /// Where the last token that was taken ends.
    pub(super) fn offset(&self) -> usize {
        self.at
    }

    pub(super) fn peek(&self) -> Option<Token> {
        self.clone().next()
    }

    pub(super) fn next_if(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<Token> {
        let token = self.peek().filter(|token| wanted(token.kind))?;
        self.at = token.span.end;
        Some(token)
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let rest =
            self.text[self.at..].trim_start_matches(|c: char| c.is_whitespace() && !is_newline(c));
        let first = rest.chars().next()?;
        let (kind, length) = match first {
            '{' => (Kind::Open, Some(1)),
            '}' => (Kind::Close, Some(1)),
            ';' => (Kind::Semicolon, Some(1)),
            '\\' => (Kind::Backslash, Some(1)),
            _ if is_newline(first) => (Kind::Newline, Some(first.len_utf8())),
            _ if rest.starts_with("/-") => (Kind::Slashdash, Some(2)),
            _ if rest.starts_with("//") => {
                (Kind::Comment, rest.find(is_newline).or(Some(rest.len())))
            }
            _ if rest.starts_with("/*") => (Kind::Comment, block_comment(rest.as_bytes())),
            _ => (Kind::Word, word(rest)),
        };
        let start = self.text.len() - rest.len();
        self.at = start + length.unwrap_or(rest.len());
        Some(Token { kind: length.map_or(Kind::Unclosed, |_| kind), span: start..self.at })
    }
}

/// The length of the comment that `text` starts with. Such comments nest.
fn block_comment(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        let change = match text.get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    Some(at)
}

/// The length of the word that `text` starts with.
fn word(text: &str) -> Option<usize> {
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_plain = |byte: &u8| {
            byte.is_ascii_graphic()
                && !matches!(byte, b'{' | b'}' | b';' | b'\\' | b'/' | b'#' | b'"')
        };
        if let plain @ 1.. = rest.bytes().take_while(is_plain).count() {
            at += plain;
            continue;
        }
        let comment = || ["//", "/*", "/-"].iter().any(|start| rest.starts_with(start));
        if character.is_whitespace() || "{};\\".contains(character) || comment() {
            break;
        }
        let hashes = rest.len() - rest.trim_start_matches('#').len();
        at += if rest[hashes..].starts_with('"') {
            string(rest, hashes)?
        } else {
            hashes.max(character.len_utf8())
        };
    }
    Some(at)
}

/// The length of the string that `text` starts with. After any `hashes` it is raw.
fn string(text: &str, hashes: usize) -> Option<usize> {
    let quotes = if text[hashes..].starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    let closer = [quotes, &text[..hashes]].concat();
    let mut at = closer.len();
    loop {
        let rest = &text[at..];
        if rest.starts_with(&closer) {
            return Some(at + closer.len());
        }
        let mut characters = rest.chars();
        match characters.next()? {
            '\\' if hashes == 0 => {
                // An escaped space takes all that follow with it, line ends too.
                let is_space = characters.next()?.is_whitespace();
                let is_skipped = |c: char| is_space && c.is_whitespace();
                characters = characters.as_str().trim_start_matches(is_skipped).chars();
            }
            character if is_newline(character) && quotes.len() == 1 => return None,
            _ => {}
        }
        at = text.len() - characters.as_str().len();
    }
}
