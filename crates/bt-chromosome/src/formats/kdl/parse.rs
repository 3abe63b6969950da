//! Builds nodes from KDL text, with their comments and locations.
//!
//! The `kdl` crate is handed one node at a time, without its children and comments. Given a whole
//! file it recurses without bound on braces and comments, takes exponential time on nested
//! slashdashes, and drops a comment that follows a closing brace.

use std::ops::Range;

use super::head::Head;
use super::scan::{Kind, Scanner, Token};
use crate::limits::{Admit, Size};
use crate::{Comments, Diagnostic, MAX_DEPTH, Node, Source};
use bt_files::Locator;
use bt_files::typos::BACKSLASH_HELP;

pub(in crate::formats) fn parse(
    source: &Source,
    admit: Admit<'_>,
) -> Result<(Vec<Node>, Vec<String>), Diagnostic> {
    check_size(source, admit)?;
    let mut parser = Parser::new(source);
    let parsed = parser.nodes(0)?;
    match parser.scanner.next() {
        Some(stray) => Err(parser.error(&stray, "this `}` closes nothing")),
        None => Ok(parsed),
    }
}

/// Whether a text is exactly one node behind a `/-`, which can be read at that depth.
pub(super) fn is_commented_out_node(text: &str, depth: usize) -> bool {
    // The extra line shows that the text does not end in something that would swallow the next line.
    let source = Source::new("", &format!("{text}\n//"));
    Parser::new(&source).nodes(depth).is_ok_and(|(_, comments)| comments == [text, "//"])
}

/// Checks the size limits from the tokens alone, which is many times faster than parsing. Whatever a `/-`
/// comments out counts too.
fn check_size(source: &Source, admit: Admit<'_>) -> Result<(), Diagnostic> {
    let (mut size, mut depth) = (Size::default(), 0usize);
    // A line end does not end a node if it follows a `\` or a `/-`, comments aside.
    let (mut last, mut is_in_node) = (Kind::Newline, false);
    for Token { kind, span } in Scanner::new(source.text()) {
        match kind {
            Kind::Comment | Kind::Slashdash => size.comments += 1,
            Kind::Word if is_in_node => size.values += 1,
            Kind::Word => {
                is_in_node = true;
                let name = &source.text()[span.clone()];
                admit(name, depth).map_err(|error| error.at(source.location(span.start)))?;
                match (name, depth) {
                    ("tree", 0) => size.trees += 1,
                    ("version" | "main", 0) => size.values += 1,
                    _ => size.nodes += 1,
                }
            }
            Kind::Newline => is_in_node &= matches!(last, Kind::Backslash | Kind::Slashdash),
            Kind::Open => (depth, is_in_node) = (depth + 1, false),
            Kind::Close => (depth, is_in_node) = (depth.saturating_sub(1), false),
            Kind::Semicolon => is_in_node = false,
            Kind::Backslash | Kind::Unclosed => {}
        }
        last = match (last, kind) {
            (_, Kind::Comment) | (Kind::Slashdash, Kind::Newline | Kind::Backslash) => last,
            _ => kind,
        };
        size.check("the file has").map_err(|error| error.at(source.location(span.start)))?;
    }
    Ok(())
}

struct Parser<'a> {
    source: &'a Source,
    scanner: Scanner<'a>,
    locator: Locator<'a>,
    /// Inside a part that a `/-` comments out, only the syntax counts and nothing is kept.
    is_commented_out: bool,
}

/// What stands between a node's name and its end or its first `{`.
#[derive(Default)]
struct Line {
    words: Vec<Range<usize>>,
    /// Each comment with its span. The span of an entry behind a `/-` covers any comments inside it.
    comments: Vec<(Range<usize>, String)>,
    /// Each `/-` before an entry, and where that starts.
    slashdashes: Vec<(Token, usize)>,
    /// A `/-` before the first block.
    before_block: Option<Token>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source) -> Self {
        let (scanner, locator) = (Scanner::new(source.text()), source.locator());
        Self { source, scanner, locator, is_commented_out: false }
    }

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
                Kind::Word => {
                    let node = self.node(token, std::mem::take(&mut above), depth)?;
                    nodes.push(self.finish(node));
                }
                Kind::Comment => above.push(self.text(token.span)),
                Kind::Backslash => above.extend(self.continuation(&token)?),
                Kind::Slashdash => above.push(self.commented_out_node(&token, depth)?),
                _ => return Err(self.unexpected(&token)),
            }
        }
        Ok((nodes, above))
    }

    /// Reads from a node's name up to what ends it.
    fn node(&mut self, name: Token, above: Vec<String>, depth: usize) -> Result<Node, Diagnostic> {
        // One more level than a tree has, for the `tree NAME { … }` around it.
        if depth > MAX_DEPTH {
            let error = self.error(&name, format!("the file is more than {MAX_DEPTH} nodes deep"));
            let help = "the parts that a `/-` comments out count too";
            return Err(if self.is_commented_out { error.with_help(help) } else { error });
        }
        let location = self.locator.locate(name.span.start);
        let mut line = self.line(vec![name.span])?;
        let before_block = line.before_block.take();
        let (mut node, beside) = self.head(line)?;
        node.location = Some(location);
        let mut comments = Comments { above, beside, below: Vec::new() };
        self.blocks(&mut node, &mut comments, before_block, depth)?;
        Ok(node.with_comments(comments))
    }

    /// Skips a `;` after a node, and gives the node the comments that follow it.
    fn finish(&mut self, mut node: Node) -> Node {
        if self.scanner.next_if(|kind| kind == Kind::Semicolon).is_some() {
            let mut comments = node.comments().clone();
            comments.beside.extend(self.comments_on_line());
            node.set_comments(comments);
        }
        node
    }

    /// Adds to `words` up to the end of a node or its next `{`.
    fn line(&mut self, words: Vec<Range<usize>>) -> Result<Line, Diagnostic> {
        let mut line = Line { words, ..Line::default() };
        let ends =
            |kind| matches!(kind, Kind::Newline | Kind::Semicolon | Kind::Open | Kind::Close);
        while let Some(token) = self.scanner.next_if(|kind| !ends(kind)) {
            let offset = token.span.start;
            let comments = match token.kind {
                Kind::Word => {
                    line.words.push(token.span);
                    continue;
                }
                Kind::Comment => vec![self.text(token.span)],
                Kind::Backslash => self.continuation(&token)?,
                Kind::Slashdash => {
                    match self.after_slashdash(&token)? {
                        Token { kind: Kind::Open, .. } => line.before_block = Some(token),
                        word => line.slashdashes.push((token, word.span.start)),
                    }
                    continue;
                }
                _ => return Err(self.unexpected(&token)),
            };
            line.comments.extend(comments.into_iter().map(|comment| (offset..offset, comment)));
        }
        Ok(line)
    }

    /// Parses a line into a node and its comments. An entry behind a `/-` becomes a comment.
    fn head(&self, line: Line) -> Result<(Node, Vec<String>), Diagnostic> {
        let (mut head, mut comments) = (Head::parse(self.source, line.words)?, line.comments);
        for (slashdash, entry) in line.slashdashes {
            let end = head.remove_entry(entry).ok_or_else(|| {
                self.error(&slashdash, "this `/-` stands within a property or a value")
                    .with_help("put it before the whole of it, as in `/-name=value`")
            })?;
            let span = slashdash.span.start..end;
            comments.push((span.clone(), format!("// {}", self.text(span))));
        }
        comments.sort_by_key(|(span, _)| span.start);
        comments.dedup_by(|(later, _), (earlier, _)| earlier.contains(&later.start));
        let node = if self.is_commented_out { Node::new("/-") } else { head.into_node()? };
        Ok((node, comments.into_iter().map(|(_, comment)| comment).collect()))
    }

    /// Reads a node's blocks, of which all but one must have a `/-` in front.
    fn blocks(
        &mut self,
        node: &mut Node,
        comments: &mut Comments,
        mut slashdash: Option<Token>,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        const UNENDED: &str = "a new line or a `;` must follow a `}`";
        let mut has_block = false;
        while let Some(open) = self.scanner.next_if(|kind| kind == Kind::Open) {
            if let Some(slashdash) = slashdash {
                let text =
                    self.commented_out(&slashdash, |parser| parser.block(&open, node, depth))?;
                comments.beside.push(format!("// {text}"));
            } else if has_block {
                return Err(self.error(&open, UNENDED));
            } else {
                has_block = true;
                comments.beside.extend(self.comments_on_line());
                (*node.children_mut(), comments.below) = self.block(&open, node, depth)?;
            }
            let line = self.line(Vec::new())?;
            if let Some(stray) = line.words.first() {
                return Err(Diagnostic::error(UNENDED).at(self.source.location(stray.start)));
            }
            comments.beside.extend(line.comments.into_iter().map(|(_, comment)| comment));
            slashdash = line.before_block;
        }
        Ok(())
    }

    /// Reads from after the `{` of `parent` to after its `}`.
    fn block(
        &mut self,
        open: &Token,
        parent: &Node,
        depth: usize,
    ) -> Result<(Vec<Node>, Vec<String>), Diagnostic> {
        let content = self.nodes(depth + 1)?;
        let unclosed = || format!("the `{{` of `{}` is never closed", parent.name());
        self.scanner.next().ok_or_else(|| self.error(open, unclosed()))?;
        Ok(content)
    }

    /// Returns the node's text, with the comments on its last line.
    fn commented_out_node(
        &mut self,
        slashdash: &Token,
        depth: usize,
    ) -> Result<String, Diagnostic> {
        let name = self.after_slashdash(slashdash)?;
        if name.kind != Kind::Word {
            return Err(self.unexpected(&name));
        }
        self.scanner.next();
        self.commented_out(slashdash, |parser| parser.node(name, Vec::new(), depth))
    }

    /// Checks the syntax of what a `/-` comments out with `read`, and returns its text.
    fn commented_out<T>(
        &mut self,
        slashdash: &Token,
        read: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<String, Diagnostic> {
        let was_commented_out = std::mem::replace(&mut self.is_commented_out, true);
        read(self)?;
        self.is_commented_out = was_commented_out;
        Ok(self.text(slashdash.span.start..self.scanner.offset()))
    }

    /// Skips the space and comments after a `/-`. Returns the word or the `{` that comes next.
    fn after_slashdash(&mut self, slashdash: &Token) -> Result<Token, Diagnostic> {
        let is_space = |kind| matches!(kind, Kind::Newline | Kind::Comment | Kind::Backslash);
        while let Some(token) = self.scanner.next_if(is_space) {
            if token.kind == Kind::Backslash {
                self.continuation(&token)?;
            }
        }
        let next = self.scanner.peek().filter(|next| matches!(next.kind, Kind::Word | Kind::Open));
        next.ok_or_else(|| {
            self.error(slashdash, "this `/-` must be followed by a node, a value or a block")
        })
    }

    /// Skips the rest of the line that a `\` continues. Returns the comments there.
    fn continuation(&mut self, backslash: &Token) -> Result<Vec<String>, Diagnostic> {
        let comments = self.comments_on_line();
        if self.scanner.next().is_some_and(|next| next.kind != Kind::Newline) {
            let error = self.error(backslash, "a `\\` outside a string must end its line");
            return Err(error.with_help(BACKSLASH_HELP));
        }
        Ok(comments)
    }

    fn comments_on_line(&mut self) -> Vec<String> {
        let mut comments = Vec::new();
        while let Some(comment) = self.scanner.next_if(|kind| kind == Kind::Comment) {
            comments.push(self.text(comment.span));
        }
        comments
    }

    /// The text of a comment. One within another is not copied, as nesting would multiply the work.
    fn text(&self, span: Range<usize>) -> String {
        if self.is_commented_out { "" } else { self.source.text()[span].trim_end() }.to_owned()
    }

    fn unexpected(&self, token: &Token) -> Diagnostic {
        match token.kind {
            Kind::Unclosed => {
                let error = self.error(token, "a string or a comment starts here and never ends");
                let line = self.source.text()[token.span.clone()].lines().next();
                if line.is_some_and(|line| line.contains("\\\"")) {
                    return error
                        .with_help(format!("`\\\"` does not end a string: {BACKSLASH_HELP}"));
                }
                error
            }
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
