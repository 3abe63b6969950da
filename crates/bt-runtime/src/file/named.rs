//! One of the game's nodes as it is stored in a file: a name and its values.

use alloc::{string::String, vec::Vec};

use super::BindError;
use crate::NodeRole;

/// The value of a node's parameter in a file.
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

/// One of the game's nodes as a name and its parameter values, with defaults already filled in.
/// [`Tree::from_bytes`](crate::Tree::from_bytes) passes each one to the game, which converts it to
/// its own node type. The [module's documentation](super) has an example.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub(super) name: String,
    pub(super) role: NodeRole,
    pub(super) values: Vec<(String, Literal)>,
}

impl Named {
    /// Creates a node with no values.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), role: NodeRole::Action, values: Vec::new() }
    }

    /// Adds the value of the parameter `name`.
    #[must_use]
    pub fn with_value(mut self, name: &str, value: Literal) -> Self {
        self.values.push((name.into(), value));
        self
    }

    /// Returns the node's name, such as `walk`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns how the tree being loaded uses this node. That decides which methods of
    /// [`Game`](crate::Game) receive it.
    pub fn role(&self) -> NodeRole {
        self.role
    }

    /// Lists each parameter's name and value.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, &Literal)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Returns a parameter's value, or an error if it is missing or is not true or false.
    pub fn boolean(&self, name: &str) -> Result<bool, BindError> {
        match self.value(name) {
            Some(Literal::Boolean(value)) => Ok(*value),
            _ => Err(needs(name, "true or false")),
        }
    }

    /// Returns a parameter's value, or an error if it is missing or is not a whole number.
    pub fn integer(&self, name: &str) -> Result<i64, BindError> {
        match self.value(name) {
            Some(Literal::Integer(value)) => Ok(*value),
            _ => Err(needs(name, "a whole number")),
        }
    }

    /// Returns a parameter's value, or an error if it is missing or is not a number.
    pub fn float(&self, name: &str) -> Result<f64, BindError> {
        match self.value(name) {
            Some(Literal::Float(value)) => Ok(*value),
            Some(Literal::Integer(value)) => Ok(*value as f64),
            _ => Err(needs(name, "a number")),
        }
    }

    /// Returns a parameter's value, or an error if it is missing or is not text.
    pub fn text(&self, name: &str) -> Result<&str, BindError> {
        match self.value(name) {
            Some(Literal::Text(text)) => Ok(text),
            _ => Err(needs(name, "text")),
        }
    }

    fn value(&self, name: &str) -> Option<&Literal> {
        self.values().find(|(parameter, _)| *parameter == name).map(|(_, value)| value)
    }
}

fn needs(name: &str, what: &str) -> BindError {
    BindError::Unfit(alloc::format!("`{name}` must be {what}"))
}
