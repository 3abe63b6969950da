//! Reads XML into plain nodes, as leniently as BehaviorTree.CPP does.

use bt_files::Locator;
use bt_files::typos::NO_BREAK_SPACES;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::census::Census;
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

/// The root element, and warnings.
pub(super) fn parse(source: &Source) -> Result<(Node, Vec<Diagnostic>), Diagnostic> {
    let count = |pattern| source.text().matches(pattern).count();
    let (values, comments) = (count("=\"") + count("='"), count("<!--"));
    Census { values, comments, ..Census::default() }.check("the file has")?;
    let mut reader = Reader::from_str(source.text());
    reader.config_mut().allow_dangling_amp = true;
    let open = vec![(Node::new("file"), String::new())];
    let mut builder = Builder {
        source,
        locator: source.locator(),
        open,
        comments: Vec::new(),
        warnings: Vec::new(),
        elements: 0,
    };
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|cause| {
            Diagnostic::error(format!("this is not valid XML: {cause}"))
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
                return Err(
                    Diagnostic::error("XML entities are not supported").at(source.location(start))
                );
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
        // The file, `root` and `BehaviorTree` lie round a tree.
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
                return Err(
                    node.error("a no-break space stands by an attribute's name; type a plain one")
                );
            }
            let (value, is_sound) = unescape(&attribute.value.replace(['\n', '\t'], " "));
            if !is_sound {
                let warning =
                    node.error(format!("`{name}` has a raw `&`, which is taken as it stands"));
                self.warnings.push(warning.with_help("write `&amp;`").into_warning());
            }
            node.properties.add(name, value.into()).map_err(|message| node.error(message))?;
        }
        node.set_comments(Comments {
            above: std::mem::take(&mut self.comments),
            ..Comments::default()
        });
        self.open.push((node, String::new()));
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
        node.set_comments(Comments {
            below: std::mem::take(&mut self.comments),
            ..node.comments().clone()
        });
        node.arguments.extend(Some(text.trim()).filter(|text| !text.is_empty()).map(Into::into));
        if let Some((parent, _)) = self.open.last_mut() {
            parent.children_mut().push(node);
        }
    }

    fn finish(mut self) -> Result<(Node, Vec<Diagnostic>), Diagnostic> {
        let mut file = match &mut self.open[..] {
            [(file, _)] => std::mem::take(file.children_mut()).into_iter(),
            [.., (unclosed, _)] => {
                return Err(unclosed.error(format!("`<{}>` is never closed", unclosed.name())));
            }
            [] => Vec::new().into_iter(),
        };
        let mut root = file
            .next()
            .ok_or_else(|| Diagnostic::error("the file holds no tree, nor any XML element"))?;
        if let Some(second) = file.next() {
            return Err(second.error("an XML file has one root element"));
        }
        let mut comments = root.comments().clone();
        comments.below.append(&mut self.comments);
        root.set_comments(comments);
        Ok((root, self.warnings))
    }
}

/// Replaces references to characters. Also says whether every `&` began one.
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
