//! Errors and warnings that name the place, the cause and the way out.

use std::fmt;

use crate::typos::number_help;
use crate::{Location, is_same_name};

/// An error or a warning for the person who wrote a file. It has a message, and may have a location and a
/// line of help. With `{:#}` it displays without the word `error` or `warning` in front.
///
/// ```
/// use bt_files::{Diagnostic, Location};
///
/// let error = Diagnostic::error("the map has no exit").at(Location::whole("cave.txt")).with_help("add an `E`");
/// assert_eq!(error.to_string(), "error: the map has no exit\n  --> cave.txt\nhelp: add an `E`");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    is_error: bool,
    kind: DiagnosticKind,
    message: String,
    location: Option<Location>,
    help: Option<String>,
}

/// The kinds of fault that a program may want to treat specially. Test this rather than the message,
/// whose wording may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A name is not among the known ones. [`Diagnostic::unknown`] gives this kind.
    UnknownName,
    /// A table has text in a cell that must hold a number.
    NotANumber,
    /// The file is valid for the program that wrote it, but uses something that this program cannot run.
    Unsupported,
    /// Any other fault.
    Other,
}

impl Diagnostic {
    /// Creates an error, which stops the work.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            kind: DiagnosticKind::Other,
            message: message.into(),
            location: None,
            help: None,
        }
    }

    /// Creates a warning about something that is allowed, but is probably a mistake.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    /// Creates the error for a name that is not among the `known` ones, with a [suggestion](Self::suggest).
    /// `what` is a noun, such as "node".
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::error(format!("unknown {what} `{}`", shorten(name)))
            .with_kind(DiagnosticKind::UnknownName)
            .suggest(name, known)
    }

    /// Turns a serde deserializer's message into an error. An unknown field or variant gets a suggestion.
    pub fn from_serde(message: &str) -> Self {
        let mut quoted = message.split('`').skip(1).step_by(2);
        match (message.split(" `").next(), quoted.next()) {
            (Some("unknown field"), Some(name)) => Self::unknown("key", name, quoted),
            (Some("unknown variant"), Some(name)) => Self::unknown("value", name, quoted),
            // The message may quote a string that is as long as the file.
            _ => {
                let error = Self::error(message[..message.floor_char_boundary(1000)].trim());
                let text = message.strip_prefix("invalid type: string \"");
                let help = text.and_then(|text| number_help(text.split('"').next()?));
                help.into_iter().fold(error, Self::with_help)
            }
        }
    }

    /// Fails unless a file's format `version` is between 1 and `newest`. `what` names the kind of file, such as
    /// "report".
    pub fn check_version(what: &str, version: u64, newest: u32) -> Result<(), Self> {
        if version == 0 {
            return Err(Self::error("format versions start at 1"));
        }
        if version <= newest.into() {
            return Ok(());
        }
        let message =
            format!("the {what} has version {version}, and this program reads up to {newest}");
        Err(Self::error(message).with_help("upgrade btlab"))
    }

    /// Sets the location, unless there already is one.
    #[must_use]
    pub fn at(mut self, location: impl Into<Option<Location>>) -> Self {
        self.location = self.location.or(location.into());
        self
    }

    /// Sets the kind, which is [`DiagnosticKind::Other`] by default.
    #[must_use]
    pub fn with_kind(self, kind: DiagnosticKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the line of help, which says how to fix the fault.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the help to the `known` name that is closest to `name`. If none is close, it lists them all.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 40;
        let known: Vec<&str> = known.into_iter().collect();
        if known.iter().any(|other| *other != name && is_same_name(other, name)) {
            return self.with_help(
                "its accents are encoded differently from those in its declaration; copy the name from there",
            );
        }
        let name = shorten(name).to_lowercase();
        let likeness = |other: &str| strsim::jaro(&name, &shorten(other).to_lowercase());
        match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(close) if likeness(close) > 0.75 => {
                self.with_help(format!("did you mean `{close}`?"))
            }
            Some(_) if known.len() <= MOST_LISTED => {
                self.with_help(format!("expected one of: {}", known.join(", ")))
            }
            _ => self,
        }
    }

    /// Whether it is an error and not a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// The kind of fault, for programs that react to it.
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    /// Whether its kind is [`DiagnosticKind::Unsupported`].
    pub fn is_unsupported(&self) -> bool {
        self.kind == DiagnosticKind::Unsupported
    }

    /// Turns an error into a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { is_error: false, ..self }
    }

    /// What is wrong, without the location or the help.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where the fault is, if that is known.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// How to fix the fault, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// Returns the first 60 bytes or so of a user's text, to quote in a message. A word in a bad file can be
/// megabytes long.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}

/// A name is cut later than an [`excerpt`], so that long names can still be told apart.
fn shorten(name: &str) -> &str {
    &name[..name.floor_char_boundary(100)]
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            f.write_str(if self.is_error { "error: " } else { "warning: " })?;
        }
        f.write_str(&self.message)?;
        if let Some(location) = &self.location {
            write!(f, "\n  --> {location}")?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

// The same as `Display`, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// One or more errors, for a check that goes on after the first. It derefs to a slice of them.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// More errors than this are not worth reading at once.
    const MOST: usize = 20;

    /// Succeeds if there are no `errors`, and otherwise fails with the first 20.
    pub fn check(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let errors: Vec<_> = errors.into_iter().take(Self::MOST).collect();
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// Sets the location of each error that has none.
    #[must_use]
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        let location = location.into();
        Self(self.0.into_iter().map(|error| error.at(location.clone())).collect())
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, error)| {
            f.write_str(if index > 0 { "\n\n" } else { "" })?;
            fmt::Display::fmt(error, f)
        })
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}
