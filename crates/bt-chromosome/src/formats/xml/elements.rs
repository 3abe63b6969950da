//! Reads XML into plain nodes, as leniently as BehaviorTree.CPP does.

use std::mem::take;

use bt_files::Locator;
use bt_files::typos::NO_BREAK_SPACES;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::limits::Size;
use crate::{Comments, Diagnostic, MAX_DEPTH, MAX_NODES, Node, Source};

/// Decodes a file like any other text, as BehaviorTree.CPP ignores the declaration. Only a file that cannot
/// be read that way is read in the encoding that it declares.
pub(in crate::formats) fn decode(name: &str, bytes: &[u8]) -> Result<Source, Diagnostic> {
    Source::decode(name, bytes).or_else(|error| {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        if let Ok(Event::Decl(declaration)) = Reader::from_str(head.trim_start()).read_event()
            && let Some(Ok(encoding)) = declaration.encoding()
        {
            return Source::decode_as(name, bytes, &encoding);
        }
        Err(error)
    })
}

/// Returns the root element, and any warnings.
pub(super) fn parse(source: &Source) -> Result<(Node, Vec<Diagnostic>), Diagnostic> {
    let count = |pattern| source.text().matches(pattern).count();
    let (values, comments) = (count("=\"") + count("='"), count("<!--"));
    Size { values, comments, ..Size::default() }.check("the file has")?;
    let mut reader = Reader::from_str(source.text());
    reader.config_mut().allow_dangling_amp = true;
    let (open, locator) = (vec![(Node::new("file"), String::new())], source.locator());
    let (comments, warnings, elements) = Default::default();
    let mut builder = Builder { source, locator, open, comments, warnings, elements };
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|cause| {
            let open = builder.open.last().filter(|_| builder.open.len() > 1);
            let within = open.map(|(element, _)| format!(", within `<{}>`", element.name()));
            Diagnostic::error(format!(
                "this is not valid XML{}: {cause}",
                within.unwrap_or_default()
            ))
            .at(source.location(reader.error_position() as usize))
        })?;
        let raw = source.text().get(start..reader.buffer_position() as usize).unwrap_or_default();
        match event {
            Event::Start(tag) => builder.start(&tag, start)?,
            Event::Empty(tag) => builder.start(&tag, start).map(|()| builder.end())?,
            Event::End(_) => builder.end(),
            Event::Text(_) | Event::GeneralRef(_) => builder.add_text(&unescape(raw).0),
            Event::CData(text) => builder.add_text(&text),
            Event::Comment(text) => builder.comments.extend(comment_lines(&text)),
            Event::DocType(_) if raw.contains("<!ENTITY") => {
                let error = Diagnostic::error("XML entities are not supported");
                return Err(error.at(source.location(start)));
            }
            Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            Event::Eof => return builder.finish(),
        }
    }
}

pub(super) fn comment_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| format!("// {line}"))
}

struct Builder<'a> {
    source: &'a Source,
    locator: Locator<'a>,
    /// The unfinished elements with their text, under one that stands for the file.
    open: Vec<(Node, String)>,
    comments: Vec<String>,
    warnings: Vec<Diagnostic>,
    elements: usize,
}

impl Builder<'_> {
    fn start(&mut self, tag: &BytesStart<'_>, offset: usize) -> Result<(), Diagnostic> {
        let mut node = Node::new(tag.name().as_ref());
        node.location = Some(self.locator.locate(offset));
        if node.name().contains(NO_BREAK_SPACES) {
            return Err(node.error("a no-break space follows the element's name; type a plain one"));
        }
        self.elements += 1;
        // The file, `root` and `BehaviorTree` surround a tree.
        if self.open.len() > MAX_DEPTH + 2 || self.elements > 2 * MAX_NODES {
            return Err(node.error(format!(
                "the file is more than {MAX_DEPTH} nodes deep, or has more than {MAX_NODES}"
            )));
        }
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| {
                let message = format!("`{}` has a broken attribute: {cause}", node.name());
                self.source.blame_look_alikes(node.error(message))
            })?;
            let name: &str = attribute.key.as_ref();
            if name.contains(NO_BREAK_SPACES) {
                let message =
                    "an attribute's name has a no-break space next to it; type a plain one";
                return Err(node.error(message));
            }
            let (value, is_sound) = unescape(&attribute.value.replace(['\n', '\t'], " "));
            if !is_sound {
                let message = format!("`{name}` has a raw `&`, which is read as plain text");
                self.warnings.push(node.warning(message).with_help("write `&amp;`"));
            }
            node.properties.add(name, value.into()).map_err(|message| node.error(message))?;
        }
        let comments = Comments { above: take(&mut self.comments), ..Comments::default() };
        self.open.push((node.with_comments(comments), String::new()));
        Ok(())
    }

    fn add_text(&mut self, more: &str) {
        if let Some((_, text)) = self.open.last_mut() {
            text.push_str(more);
        }
    }

    fn end(&mut self) {
        // The reader has checked that an end tag has its start tag.
        let Some((mut node, text)) = self.open.pop() else { return };
        node.set_comments(Comments { below: take(&mut self.comments), ..node.comments().clone() });
        node.arguments.extend(Some(text.trim()).filter(|text| !text.is_empty()).map(Into::into));
        if let Some((parent, _)) = self.open.last_mut() {
            parent.children_mut().push(node);
        }
    }

    fn finish(mut self) -> Result<(Node, Vec<Diagnostic>), Diagnostic> {
        let (mut file, _) = self.open.pop().unwrap_or((Node::new("file"), String::new()));
        if !self.open.is_empty() {
            return Err(file.error(format!("`<{}>` is never closed", file.name())));
        }
        let mut file = take(file.children_mut()).into_iter();
        let empty = || Diagnostic::error("the file holds no tree, nor any XML element");
        let root = file.next().ok_or_else(empty)?;
        if let Some(second) = file.next() {
            return Err(second.error("an XML file has one root element"));
        }
        let mut comments = root.comments().clone();
        comments.below.append(&mut self.comments);
        Ok((root.with_comments(comments), self.warnings))
    }
}

/// Replaces character references such as `&amp;`. Also returns whether every `&` began one.
fn unescape(raw: &str) -> (String, bool) {
    let mut parts = raw.split('&');
    let (mut text, mut is_sound) = (parts.next().unwrap_or_default().to_owned(), true);
    for part in parts {
        let known = part.split_once(';').and_then(|(name, rest)| {
            Some(quick_xml::escape::unescape(&format!("&{name};")).ok()?.into_owned() + rest)
        });
        is_sound &= known.is_some();
        text += &known.unwrap_or_else(|| format!("&{part}"));
    }
    (text, is_sound)
}
