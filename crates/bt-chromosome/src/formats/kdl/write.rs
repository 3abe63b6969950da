//! Writes values, nodes and comments as KDL.

use std::fmt::{self, Formatter, Write};

#[cfg(feature = "kdl")]
use super::parse::is_commented_out_node;
use super::scan::{Kind, Scanner, is_newline};
use crate::{Node, Tree, Value};

const INDENT: usize = 4;

impl fmt::Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(value) => write!(f, "#{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            // The shortest digits that read back as the same bits, with a point or an exponent.
            Self::Float(value) if value.is_finite() => write!(f, "{value:?}"),
            Self::Float(value) => write!(f, "#{}", value.to_string().to_lowercase()),
            Self::Text(text) => string(f, text),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        node(f, self, 0)
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.root().fmt(f)
    }
}

fn node(f: &mut Formatter<'_>, this: &Node, indent: usize) -> fmt::Result {
    let comments = this.comments();
    comment_lines(f, &comments.above, indent)?;
    // Only the last can stay on the node's line, as a line comment would swallow the others.
    let (beside, moved_up) = match comments.beside.split_last() {
        Some((last, others)) if is_comment(last) => (Some(last), others),
        _ => (None, &comments.beside[..]),
    };
    comment_lines(f, moved_up, indent)?;

    write!(f, "{:indent$}", "")?;
    string(f, this.name())?;
    this.arguments().iter().try_for_each(|value| write!(f, " {value}"))?;
    for (name, value) in this.properties() {
        f.write_char(' ')?;
        string(f, name)?;
        write!(f, "={value}")?;
    }
    let has_block = !(this.children().is_empty() && comments.below.is_empty());
    f.write_str(if has_block { " {" } else { "" })?;
    beside.iter().try_for_each(|comment| write!(f, " {comment}"))?;
    if has_block {
        f.write_char('\n')?;
        for child in this.children() {
            node(f, child, indent + INDENT)?;
            f.write_char('\n')?;
        }
        comment_lines(f, &comments.below, indent + INDENT)?;
        write!(f, "{:indent$}}}", "")?;
    }
    Ok(())
}

pub(super) fn comment_lines(
    f: &mut Formatter<'_>,
    comments: &[String],
    indent: usize,
) -> fmt::Result {
    for comment in comments {
        if comment.is_empty() {
            f.write_char('\n')?;
        } else if is_comment(comment) || is_commented_out_node(comment, indent / INDENT) {
            writeln!(f, "{:indent$}{comment}", "")?;
        } else {
            for line in comment.strip_prefix("// ").unwrap_or(comment).split(is_newline) {
                writeln!(f, "{:indent$}{}", "", format!("// {line}").trim_end())?;
            }
        }
    }
    Ok(())
}

/// Whether a text is exactly one comment, so that no part of it would be read as a node.
fn is_comment(text: &str) -> bool {
    let first = Scanner::new(text).next();
    first.is_some_and(|token| token.kind == Kind::Comment && token.span.end == text.len())
}

/// Without a parser to check it, a node behind a `/-` is written as a line comment.
#[cfg(not(feature = "kdl"))]
fn is_commented_out_node(_: &str, _: usize) -> bool {
    false
}

fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let is_word = text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
        && text.chars().all(|c| c.is_alphanumeric() || "_-.$".contains(c))
        && !["true", "false", "null", "inf", "nan"].contains(&text);
    if is_word {
        return f.write_str(text);
    }
    f.write_char('"')?;
    for character in text.chars() {
        // KDL forbids these in a file, since they can make text look different from how it is parsed.
        let hidden = matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
            || matches!(character, '\u{2066}'..='\u{2069}' | '\u{feff}');
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ if hidden || character.is_control() => write!(f, "{}", character.escape_unicode())?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}
