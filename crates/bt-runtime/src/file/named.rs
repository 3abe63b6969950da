//! A game's node as a file has it.

use alloc::{string::String, vec::Vec};

/// A value in a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// True or false.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// A key, a choice or free text.
    Text(String),
}

/// One of the game's nodes, by name, with all its values. Defaults have been filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub(super) name: String,
    pub(super) values: Vec<(String, Literal)>,
}

impl Named {
    /// A node without values.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), values: Vec::new() }
    }

    /// Adds a value.
    #[must_use]
    pub fn with_value(mut self, name: &str, value: Literal) -> Self {
        self.values.push((name.into(), value));
        self
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All the values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, &Literal)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The value of a name, if it is true or false.
    pub fn boolean(&self, name: &str) -> Option<bool> {
        if let Literal::Boolean(value) = self.value(name)? { Some(*value) } else { None }
    }

    /// The value of a name, if it is a whole number.
    pub fn integer(&self, name: &str) -> Option<i64> {
        if let Literal::Integer(value) = self.value(name)? { Some(*value) } else { None }
    }

    /// The value of a name, if it is a number.
    pub fn float(&self, name: &str) -> Option<f64> {
        if let Literal::Float(value) = self.value(name)? {
            Some(*value)
        } else {
            Some(self.integer(name)? as f64)
        }
    }

    /// The value of a name, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Literal::Text(text) = self.value(name)? { Some(text) } else { None }
    }

    fn value(&self, name: &str) -> Option<&Literal> {
        self.values().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}
