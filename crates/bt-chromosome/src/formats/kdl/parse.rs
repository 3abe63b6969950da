//! Builds nodes from KDL text, with their comments and locations.
//!
//! The `kdl` crate is handed one node at a time, without its children and comments. Given a whole
//! file it recurses without bound on braces and comments, takes exponential time on nested
//! slashdashes, and drops a comment that follows a closing brace.

use std::ops::Range;

use super::head::parse_head;
use super::scan::{Kind, Scanner, Token};
use crate::census::{Admit, Census};
use crate::source::Locator;
use crate::{Comments, Diagnostic, MAX_DEPTH, Node, Source};

pub(in crate::formats) fn parse(
    source: &Source,
    admit: Admit<'_>,
) -> Result<(Vec<Node>, Vec<String>), Diagnostic> {
    check_size(source, admit)?;
    let scanner = Scanner::new(source.text());
    let mut parser = Parser { source, scanner, locator: source.locator() };
    let parsed = parser.nodes(0)?;
    match parser.scanner.next() {
        Some(stray) => Err(parser.error(&stray, "this `}` closes nothing")),
        None => Ok(parsed),
    }
}

/// Counts by tokens alone, which is many times faster than parsing. What a `/-` takes out counts too.
fn check_size(source: &Source, admit: Admit<'_>) -> Result<(), Diagnostic> {
    let (mut census, mut depth, mut last) = (Census::default(), 0usize, Kind::Newline);
    for Token { kind, span } in Scanner::new(source.text()) {
        match (kind, last) {
            (Kind::Comment | Kind::Slashdash, _) => census.comments += 1,
            (Kind::Newline, Kind::Backslash) => last = Kind::Word,
            (Kind::Word, Kind::Word) => census.values += 1,
            (Kind::Word, _) => {
                last = kind;
                let name = &source.text()[span.clone()];
                admit(name, depth).map_err(|error| error.at(source.location(span.start)))?;
                match (name, depth) {
                    ("tree", 0) => census.trees += 1,
                    ("version" | "main", 0) => census.values += 1,
                    _ => census.nodes += 1,
                }
            }
            (Kind::Open, _) => (depth, last) = (depth + 1, kind),
            (Kind::Close, _) => (depth, last) = (depth.saturating_sub(1), kind),
            _ => last = kind,
        }
        census.check("the file has").map_err(|error| error.at(source.location(span.start)))?;
    }
    Ok(())
}

struct Parser<'a> {
    source: &'a Source,
    scanner: Scanner<'a>,
    locator: Locator<'a>,
}

impl Parser<'_> {
    /// Reads up to a `}` or the end. Returns the nodes, and the comments after the last.
    fn nodes(&mut self, depth: usize) -> Result<(Vec<Node>, Vec<String>), Diagnostic> {
        let (mut nodes, mut above) = (Vec::new(), Vec::<String>::new());
        let mut newlines = 0;
        while let Some(token) = self.scanner.next_if(|kind| kind != Kind::Close) {
            if let Kind::Newline | Kind::Semicolon = token.kind {
                newlines += usize::from(token.kind == Kind::Newline);
                continue;
            }
            if newlines > 1 && !(nodes.is_empty() && above.is_empty()) {
                above.push(String::new());
            }
            newlines = 0;
            match token.kind {
                Kind::Word => nodes.push(self.node(token, std::mem::take(&mut above), depth)?),
                Kind::Comment => above.push(self.text(token.span)),
                Kind::Slashdash => {
                    let end = self.scanner.skip_node();
                    above.push(self.commented_out(&token, end)?);
                }
                _ => return Err(self.unexpected(&token)),
            }
        }
        Ok((nodes, above))
    }

    fn node(&mut self, name: Token, above: Vec<String>, depth: usize) -> Result<Node, Diagnostic> {
        // One more level than a tree has, for the `tree NAME { … }` round it.
        if depth > MAX_DEPTH {
            return Err(self.error(&name, format!("the file is more than {MAX_DEPTH} nodes deep")));
        }
        let location = self.locator.locate(name.span.start);
        let mut comments = Comments { above, ..Comments::default() };
        let words = self.line(vec![name.span], &mut comments.beside)?;
        let mut node = parse_head(self.source, &words)?;
        node.location = Some(location);
        if let Some(open) = self.scanner.next_if(|kind| kind == Kind::Open) {
            self.comments_on_line(&mut comments.beside);
            (*node.children_mut(), comments.below) = self.nodes(depth + 1)?;
            if self.scanner.next().is_none() {
                return Err(
                    self.error(&open, format!("the `{{` of `{}` is never closed", node.name()))
                );
            }
            self.after_block(&mut comments)?;
        }
        if self.scanner.next_if(|kind| kind == Kind::Semicolon).is_some() {
            self.comments_on_line(&mut comments.beside);
        }
        node.set_comments(comments);
        Ok(node)
    }

    fn after_block(&mut self, comments: &mut Comments) -> Result<(), Diagnostic> {
        let stray = self.line(Vec::new(), &mut comments.beside)?.first().cloned();
        match stray.or(self.scanner.next_if(|kind| kind == Kind::Open).map(|open| open.span)) {
            Some(span) => Err(Diagnostic::error("a new line or a `;` must follow a `}`")
                .at(self.source.location(span.start))),
            None => Ok(()),
        }
    }

    /// Adds to `words` up to the end of a node or the start of its children.
    fn line(
        &mut self,
        mut words: Vec<Range<usize>>,
        comments: &mut Vec<String>,
    ) -> Result<Vec<Range<usize>>, Diagnostic> {
        let ends =
            |kind| matches!(kind, Kind::Newline | Kind::Semicolon | Kind::Open | Kind::Close);
        while let Some(token) = self.scanner.next_if(|kind| !ends(kind)) {
            match token.kind {
                Kind::Word => words.push(token.span),
                Kind::Comment => comments.push(self.text(token.span)),
                Kind::Slashdash => {
                    let end = self.skip_entry();
                    comments.push(format!("// {}", self.commented_out(&token, end)?));
                }
                Kind::Backslash => {
                    self.comments_on_line(comments);
                    if self.scanner.next().is_some_and(|next| next.kind != Kind::Newline) {
                        return Err(self.error(&token, "a `\\` outside a string must end its line"));
                    }
                }
                _ => return Err(self.unexpected(&token)),
            }
        }
        Ok(words)
    }

    /// Passes over an argument, a property or a block of children. Returns where it ends.
    fn skip_entry(&mut self) -> Option<usize> {
        while self.scanner.next_if(|kind| matches!(kind, Kind::Newline | Kind::Comment)).is_some() {
        }
        if self.scanner.peek()?.kind == Kind::Open {
            return self.scanner.skip_block();
        }
        let text = self.source.text();
        let mut end = self.scanner.next_if(|kind| kind == Kind::Word)?.span.end;
        // The `=` of a property may have spaces round it.
        while let Some(next) = self.scanner.peek().filter(|next| next.kind == Kind::Word)
            && (text[..end].ends_with('=') || text[next.span.start..].starts_with('='))
        {
            end = self.scanner.next()?.span.end;
        }
        Some(end)
    }

    fn comments_on_line(&mut self, comments: &mut Vec<String>) {
        while let Some(comment) = self.scanner.next_if(|kind| kind == Kind::Comment) {
            comments.push(self.text(comment.span));
        }
    }

    fn commented_out(&self, slashdash: &Token, end: Option<usize>) -> Result<String, Diagnostic> {
        let end = end.ok_or_else(|| self.error(slashdash, "nothing whole follows this `/-`"))?;
        Ok(self.text(slashdash.span.start..end))
    }

    fn text(&self, span: Range<usize>) -> String {
        self.source.text()[span].trim_end().to_owned()
    }

    fn unexpected(&self, token: &Token) -> Diagnostic {
        match token.kind {
            Kind::Unclosed => self.error(token, "a string or a comment starts here and never ends"),
            Kind::Open => self
                .error(token, "this `{` belongs to no node")
                .with_help("put it on the same line as its node"),
            _ => self.error(token, "expected the name of a node"),
        }
    }

    fn error(&self, token: &Token, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.location(token.span.start))
    }
}
