//! Parses Godot's text format: sections in square brackets, each with attributes and then properties.

use std::collections::BTreeMap;

use crate::limits::Size;
use crate::{Diagnostic, Location, MAX_NODES, Source, Value};

/// How deep lists, dictionaries and constructors may be nested.
const MAX_NESTING: usize = 64;

/// The longest constructor, such as `Color(1, 0, 0, 1)`, whose text is kept. Longer ones hold meshes and the like.
const MAX_SPELLING: usize = 1000;

/// A value in Godot.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Variant {
    Null,
    /// A boolean, a finite number, a string, a `StringName` or a `NodePath`.
    Plain(Value),
    List(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    /// The id of a resource in this file, and of one in another file.
    Inner(String),
    Outer(String),
    /// Anything else, as it is spelled.
    Other(String),
}

impl Variant {
    pub(super) fn plain(&self) -> Option<&Value> {
        if let Self::Plain(value) = self { Some(value) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.plain()?.as_text()
    }
}

/// Named values, in the order of the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(pub Vec<(String, Variant)>);

impl Fields {
    /// A later value overrides an earlier one.
    pub(super) fn get(&self, name: &str) -> Option<&Variant> {
        self.0.iter().rfind(|(known, _)| known == name).map(|(_, value)| value)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    pub(super) fn number(&self, name: &str, default: f64) -> f64 {
        self.get(name).and_then(Variant::plain).and_then(Value::as_float).unwrap_or(default)
    }

    pub(super) fn integer(&self, name: &str, default: i64) -> i64 {
        self.get(name).and_then(Variant::plain).and_then(Value::as_integer).unwrap_or(default)
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some(&Variant::Plain(true.into()))
    }
}

#[derive(Debug)]
pub(super) struct Section {
    pub kind: String,
    pub attributes: Fields,
    pub properties: Fields,
    pub location: Location,
}

impl Section {
    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location.clone())
    }
}

#[derive(Debug)]
pub(super) struct File {
    /// The first one is the file's header.
    pub sections: Vec<Section>,
    /// The index of each resource's section, by the value that refers to it.
    inner: BTreeMap<String, usize>,
    outer: BTreeMap<String, usize>,
}

impl File {
    pub(super) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let mut parser = Parser { source, rest: source.text(), size: Size::default() };
        let (mut sections, mut locator) = (Vec::<Section>::new(), source.locator());
        while parser.skip_blanks() {
            let offset = parser.offset();
            if parser.eat('[') {
                if sections.len() == 2 * MAX_NODES {
                    return Err(
                        parser.error(&format!("the file has more than {} sections", 2 * MAX_NODES))
                    );
                }
                let (kind, attributes) = (parser.word().to_owned(), parser.attributes()?);
                sections.push(Section {
                    kind,
                    attributes,
                    properties: Fields::default(),
                    location: locator.locate(offset),
                });
            } else {
                let section = sections
                    .last_mut()
                    .ok_or_else(|| parser.error("this is not a text file of Godot"))?;
                section.properties.0.push(parser.field()?);
            }
        }
        check_header(source, sections.first())?;
        let ids = |kind| {
            let of_kind = (0..).zip(&sections).filter(|(_, section)| section.kind == kind);
            of_kind
                .filter_map(|(index, section)| {
                    Some((section.attributes.get("id")?.plain()?.plain_text(), index))
                })
                .collect()
        };
        Ok(Self { inner: ids("sub_resource"), outer: ids("ext_resource"), sections })
    }

    pub(super) fn is_scene(&self) -> bool {
        self.sections[0].kind == "gd_scene"
    }

    /// The resource within this file that a value refers to.
    pub(super) fn inner(&self, reference: &Variant) -> Option<&Section> {
        let Variant::Inner(id) = reference else { return None };
        Some(&self.sections[*self.inner.get(id)?])
    }

    /// The path of the file that a value refers to, such as `res://ai/chase.gd`.
    pub(super) fn outer(&self, reference: &Variant) -> Option<&str> {
        let Variant::Outer(id) = reference else { return None };
        self.sections[*self.outer.get(id)?].attributes.text("path")
    }

    /// A value as the parameter of a task. One that has no type here becomes text in Godot's spelling, and a file its path.
    pub(super) fn spell(&self, value: &Variant) -> Option<Value> {
        let item = |item: &Variant| match self.spell(item) {
            Some(Value::Text(text)) if item.text().is_some() => format!("{text:?}"),
            other => other.map_or("null".to_owned(), |value| value.plain_text()),
        };
        Some(match value {
            Variant::Null | Variant::Inner(_) => return None,
            Variant::Plain(value) => value.clone(),
            Variant::Outer(_) => self.outer(value)?.into(),
            Variant::Other(text) => text.as_str().into(),
            Variant::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(item)).join(", ")).into()
            }
            Variant::Dictionary(pairs) => {
                let pairs =
                    pairs.iter().map(|(key, value)| format!("{}: {}", item(key), item(value)));
                format!("{{ {} }}", Vec::from_iter(pairs).join(", ")).into()
            }
        })
    }
}

fn check_header(source: &Source, header: Option<&Section>) -> Result<(), Diagnostic> {
    match header.filter(|header| ["gd_scene", "gd_resource"].contains(&&*header.kind)) {
        None => Err(Diagnostic::error("this is not a text file of Godot")
            .at(Location::whole(source.name()))),
        Some(header) if header.attributes.integer("format", 0) < 3 => Err(header
            .error("this file is from Godot 3")
            .with_help("open the project in Godot 4, and save the file there")),
        Some(_) => Ok(()),
    }
}

struct Parser<'a> {
    source: &'a Source,
    rest: &'a str,
    size: Size,
}

impl<'a> Parser<'a> {
    fn offset(&self) -> usize {
        self.source.text().len() - self.rest.len()
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(message).at(self.source.location(self.offset()))
    }

    /// Skips white space and comments, and returns whether anything follows.
    fn skip_blanks(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        !self.rest.is_empty()
    }

    fn eat(&mut self, token: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: char) -> Result<(), Diagnostic> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.error(&format!("`{token}` is expected here")))
        }
    }

    fn word(&mut self) -> &'a str {
        self.skip_blanks();
        let end = self.rest.find(|c: char| c.is_whitespace() || "=[](){},:\"".contains(c));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    fn attributes(&mut self) -> Result<Fields, Diagnostic> {
        let mut fields = Vec::new();
        while !self.eat(']') {
            fields.push(self.field()?);
        }
        Ok(Fields(fields))
    }

    /// The name of a property may hold anything but a space, such as `0:0/0` in a tile set.
    fn field(&mut self) -> Result<(String, Variant), Diagnostic> {
        let name = if self.eat('"') {
            self.string()?
        } else {
            let name;
            let end = self.rest.find(|c: char| c.is_whitespace() || c == '=');
            (name, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            name.to_owned()
        };
        self.expect('=')?;
        Ok((name, self.variant(0)?))
    }

    /// Reads the rest of a string after its opening quotation mark.
    fn string(&mut self) -> Result<String, Diagnostic> {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        loop {
            let escaped = match chars.next() {
                None => return Err(self.error("this string is never closed")),
                Some('"') => break,
                Some('\\') => chars.next(),
                Some(plain) => {
                    text.push(plain);
                    continue;
                }
            };
            let mut code = |digits| {
                u32::from_str_radix(&String::from_iter(chars.by_ref().take(digits)), 16).ok()
            };
            text.extend(match escaped {
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                Some('r') => Some('\r'),
                Some('u') => code(4).and_then(char::from_u32),
                Some('U') => code(6).and_then(char::from_u32),
                other => other,
            });
        }
        self.rest = chars.as_str();
        Ok(text)
    }

    fn variant(&mut self, depth: usize) -> Result<Variant, Diagnostic> {
        self.size.values += 1;
        self.size
            .check("the file has")
            .map_err(|error| error.at(self.source.location(self.offset())))?;
        if depth > MAX_NESTING {
            return Err(self.error(&format!("values are nested more than {MAX_NESTING} deep")));
        }
        _ = self.eat('&') || self.eat('^');
        if self.eat('"') {
            return Ok(Variant::Plain(self.string()?.into()));
        } else if self.eat('[') {
            return self.items(']', depth).map(Variant::List);
        } else if self.eat('{') {
            let mut items = self.items('}', depth)?.into_iter();
            return Ok(Variant::Dictionary(
                std::iter::from_fn(|| items.next().zip(items.next())).collect(),
            ));
        }
        let (start, word) = (self.offset(), self.word());
        Ok(match (word, word.parse::<i64>(), word.parse::<f64>()) {
            ("", ..) => return Err(self.error("a value is expected here")),
            ("null" | "nil", ..) => Variant::Null,
            ("true" | "false", ..) => Variant::Plain((word == "true").into()),
            (_, Ok(number), _) => Variant::Plain(number.into()),
            (_, _, Ok(number)) if number.is_finite() => Variant::Plain(number.into()),
            _ if self.rest.starts_with(['(', '[']) => self.constructor(word, start, depth)?,
            _ => Variant::Other(word.to_owned()),
        })
    }

    /// Reads what follows a name in `Vector2(1, 2)` or `Array[int]([1, 2])`.
    fn constructor(
        &mut self,
        name: &str,
        start: usize,
        depth: usize,
    ) -> Result<Variant, Diagnostic> {
        if self.eat('[') {
            self.items(']', depth)?;
        }
        self.expect('(')?;
        // The numbers of a mesh or a tile map would count toward the limit for nothing.
        if name.starts_with("Packed") && name != "PackedStringArray" {
            self.rest = &self.rest[self.rest.find(')').unwrap_or(0)..];
        }
        let first = self.items(')', depth)?.into_iter().next().unwrap_or(Variant::Null);
        let id = || first.plain().map(Value::plain_text).unwrap_or_default();
        let spelling = &self.source.text()[start..self.offset()];
        Ok(match name {
            "SubResource" => Variant::Inner(id()),
            "ExtResource" => Variant::Outer(id()),
            "NodePath" | "StringName" | "Array" | "Dictionary" => first,
            _ if spelling.len() > MAX_SPELLING => Variant::Other(format!("{name}(…)")),
            _ => Variant::Other(spelling.to_owned()),
        })
    }

    /// Reads values up to a closing bracket. Commas and colons separate them.
    fn items(&mut self, close: char, depth: usize) -> Result<Vec<Variant>, Diagnostic> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.variant(depth + 1)?);
            if !(self.eat(',') || self.eat(':') || self.rest.starts_with(close)) {
                return Err(self.error(&format!("`,` or `{close}` is expected here")));
            }
        }
        Ok(items)
    }
}
