//! A game's node as a file has it.

use alloc::{string::String, vec::Vec};

use super::BindError;
use crate::NodeRole;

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
    pub(super) role: NodeRole,
    pub(super) values: Vec<(String, Literal)>,
}

impl Named {
    /// A node without values.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), role: NodeRole::Action, values: Vec::new() }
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

    /// How the tree that is being loaded uses it, and so which of the game's methods will get it.
    pub fn role(&self) -> NodeRole {
        self.role
    }

    /// All the values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, &Literal)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// A value that must be true or false.
    pub fn boolean(&self, name: &str) -> Result<bool, BindError> {
        match self.value(name) {
            Some(Literal::Boolean(value)) => Ok(*value),
            _ => Err(needs(name, "true or false")),
        }
    }

    /// A value that must be a whole number.
    pub fn integer(&self, name: &str) -> Result<i64, BindError> {
        match self.value(name) {
            Some(Literal::Integer(value)) => Ok(*value),
            _ => Err(needs(name, "a whole number")),
        }
    }

    /// A value that must be a number.
    pub fn float(&self, name: &str) -> Result<f64, BindError> {
        match self.value(name) {
            Some(Literal::Float(value)) => Ok(*value),
            Some(Literal::Integer(value)) => Ok(*value as f64),
            _ => Err(needs(name, "a number")),
        }
    }

    /// A value that must be text.
    pub fn text(&self, name: &str) -> Result<&str, BindError> {
        match self.value(name) {
            Some(Literal::Text(text)) => Ok(text),
            _ => Err(needs(name, "text")),
        }
    }

    fn value(&self, name: &str) -> Option<&Literal> {
        self.values().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

fn needs(name: &str, what: &str) -> BindError {
    BindError::Unfit(alloc::format!("`{name}` must be {what}"))
}
