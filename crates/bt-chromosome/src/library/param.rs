//! A node's parameters, and the values that they can take.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Value};

/// A set of values. In a [`Signature`](crate::Signature) it is what a tree may say; in a
/// [`Template`](crate::Template) it is what evolution draws from. Both ends are included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Range {
    /// Whole numbers from the first to the second.
    Integer(i64, i64),
    /// Numbers from the first to the second.
    Float(f64, f64),
    /// True and false.
    Boolean,
    /// These blackboard keys.
    Key(Vec<String>),
    /// These words.
    Choice(Vec<String>),
    /// Any text. A template cannot draw from it.
    Text,
    /// Any value, where nothing is known. A template cannot draw from it.
    Any,
}

impl Range {
    /// Whether a value lies in the range.
    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Self::Integer(min, max) => value.as_integer().is_some_and(|n| *min <= n && n <= *max),
            Self::Float(min, max) => value.as_float().is_some_and(|x| *min <= x && x <= *max),
            Self::Boolean => value.as_boolean().is_some(),
            Self::Key(words) | Self::Choice(words) => {
                value.as_text().is_some_and(|text| words.iter().any(|word| word == text))
            }
            Self::Text => value.as_text().is_some(),
            Self::Any => true,
        }
    }

    /// The values at its ends. If another range contains these, it contains all the others too.
    pub(crate) fn extremes(&self) -> Vec<Value> {
        match self {
            Self::Integer(min, max) => vec![(*min).into(), (*max).into()],
            Self::Float(min, max) => vec![(*min).into(), (*max).into()],
            Self::Boolean => vec![false.into(), true.into()],
            Self::Key(words) | Self::Choice(words) => words.iter().map(|w| (**w).into()).collect(),
            Self::Text | Self::Any => Vec::new(),
        }
    }

    /// Whether evolution can draw values from it: it is no text, and a number has both its limits.
    pub(crate) fn can_be_drawn(&self) -> bool {
        match *self {
            Self::Integer(min, max) => min != i64::MIN && max != i64::MAX,
            Self::Float(min, max) => min != f64::MIN && max != f64::MAX,
            Self::Boolean | Self::Key(_) | Self::Choice(_) => true,
            Self::Text | Self::Any => false,
        }
    }

    fn is_sound(&self) -> bool {
        match self {
            Self::Integer(min, max) => min <= max,
            Self::Float(min, max) => min.is_finite() && max.is_finite() && min <= max,
            Self::Key(words) | Self::Choice(words) => !words.is_empty(),
            Self::Boolean | Self::Text | Self::Any => true,
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(i64::MIN, i64::MAX) => f.write_str("a whole number"),
            Self::Integer(min, i64::MAX) => write!(f, "a whole number of at least {min}"),
            Self::Integer(i64::MIN, max) => write!(f, "a whole number of at most {max}"),
            Self::Integer(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Float(f64::MIN, f64::MAX) => f.write_str("a number"),
            Self::Float(min, f64::MAX) => write!(f, "a number of at least {min}"),
            Self::Float(f64::MIN, max) => write!(f, "a number of at most {max}"),
            Self::Float(min, max) => write!(f, "a number from {min} to {max}"),
            Self::Boolean => f.write_str("#true or #false"),
            Self::Key(keys) => write!(f, "one of the keys {}", keys.join(", ")),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::Text => f.write_str("text"),
            Self::Any => f.write_str("any value"),
        }
    }
}

/// A parameter of a node: a named value with a range. [`Signature`](crate::Signature) has an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    name: String,
    range: Range,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    positional: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    optional: bool,
}

impl Param {
    /// Creates a required parameter that is given by name.
    pub fn new(name: &str, range: Range) -> Self {
        Self { name: name.to_owned(), range, default: None, positional: false, optional: false }
    }

    /// Gives it a default, so that a tree may leave it out.
    #[must_use]
    pub fn with_default(mut self, value: impl Into<Value>) -> Self {
        self.default = Some(value.into());
        self
    }

    /// Lets a tree give it without its name, as in `wait 0.5`.
    #[must_use]
    pub fn positional(mut self) -> Self {
        self.positional = true;
        self
    }

    /// Lets a tree leave it out though it has no default. The game then gets no value for it.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// Whether it can be left out though it has no default.
    pub fn is_optional(&self) -> bool {
        self.optional
    }

    /// The name under which a tree gives it, such as `radius`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values that it can take.
    pub fn range(&self) -> &Range {
        &self.range
    }

    /// The value that it has when it is left out.
    pub fn default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// Whether it can be given without its name.
    pub fn is_positional(&self) -> bool {
        self.positional
    }

    pub(crate) fn check_value(&self, owner: &str, value: &Value) -> Result<(), Diagnostic> {
        if self.range.contains(value) {
            return Ok(());
        }
        let message = format!("`{}` of `{owner}` must be {}, not {value}", self.name, self.range);
        Err(Diagnostic::error(message))
    }

    /// Checks the declaration itself.
    pub(crate) fn check(&self, owner: &str) -> Result<(), Diagnostic> {
        if !self.range.is_sound() {
            let message =
                format!("the range of `{}` of `{owner}` is empty or not finite", self.name);
            return Err(Diagnostic::error(message));
        }
        self.default.iter().try_for_each(|default| self.check_value(owner, default))
    }
}
