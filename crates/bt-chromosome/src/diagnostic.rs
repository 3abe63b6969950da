//! Errors and warnings that name the place, the cause and the way out.

use std::fmt;

use crate::Location;
use crate::slips::number_help;
use crate::spelling::is_same_name;

/// One error or warning. With `{:#}` it displays without the word `error` or `warning` in front.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    is_error: bool,
    is_unsupported: bool,
    message: String,
    location: Option<Location>,
    help: Option<String>,
}

impl Diagnostic {
    /// Something that stops the work.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            is_unsupported: false,
            message: message.into(),
            location: None,
            help: None,
        }
    }

    /// Something that is allowed, but is probably not what was meant.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    /// The error for a name that is none of the `known` ones. `what` is a noun, such as "node".
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::error(format!("unknown {what} `{}`", shorten(name))).suggest(name, known)
    }

    /// The error that a serde deserializer's message stands for, with a suggestion if it is about
    /// an unknown field or variant.
    #[doc(hidden)]
    pub fn from_serde(message: &str) -> Self {
        let mut quoted = message.split('`').skip(1).step_by(2);
        match (message.split(" `").next(), quoted.next()) {
            (Some("unknown field"), Some(name)) => Self::unknown("key", name, quoted),
            (Some("unknown variant"), Some(name)) => Self::unknown("value", name, quoted),
            // It may quote a text that is as long as its file.
            _ => {
                let error = Self::error(message[..message.floor_char_boundary(1000)].trim());
                let text = message.strip_prefix("invalid type: string \"");
                let help = text.and_then(|text| number_help(text.split('"').next()?));
                help.into_iter().fold(error, Self::with_help)
            }
        }
    }

    /// Refuses a stored `what`, such as "report", whose format is newer than this program's.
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

    /// Gives it a place, unless it has one.
    #[must_use]
    pub fn at(mut self, location: impl Into<Option<Location>>) -> Self {
        self.location = self.location.or(location.into());
        self
    }

    /// Adds the way out.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds as help the `known` name that is closest to `name`, or else a list of them.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 40;
        let known: Vec<&str> = known.into_iter().collect();
        if known.iter().any(|other| *other != name && is_same_name(other, name)) {
            return self.with_help(
                "its accents are made of other characters than where it is declared; copy it from there",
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

    /// Whether the fault is only that the tree needs something of another engine's to run.
    #[doc(hidden)]
    pub fn is_unsupported(&self) -> bool {
        self.is_unsupported
    }

    pub(crate) fn unsupported(self) -> Self {
        Self { is_unsupported: true, ..self }
    }

    /// The same as a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { is_error: false, ..self }
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The place.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The way out.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// The start of a name, which may be as long as its file.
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

/// Lets a binder use `?` on the look-up of a blackboard key.
impl From<bt_runtime::blackboard::KeyError> for Diagnostic {
    fn from(error: bt_runtime::blackboard::KeyError) -> Self {
        Self::error(error.to_string())
    }
}

/// One or more errors. It derefs to a slice of them.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// The most errors that are worth reading at once.
    const MOST: usize = 20;

    /// Fails with the first of `errors`, if there are any.
    pub fn check(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let errors: Vec<_> = errors.into_iter().take(Self::MOST).collect();
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// Gives a place to those that have none.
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
