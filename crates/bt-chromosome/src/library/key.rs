//! Blackboard keys, and their place on the runtime's blackboard.

use bt_runtime::blackboard::{self, BoundKey, Schema, Scope, Slot, Type};
use serde::{Deserialize, Serialize};

use super::{Library, Param, Range};
use crate::{Diagnostic, Value};

/// Declares a blackboard key. The game's own nodes can use any key, and built-in nodes such as `compare` one that has a
/// type.
///
/// ```
/// use bt_chromosome::{Key, KeyType, Library, Range};
///
/// let mut library = Library::new();
/// library.declare_key(Key::new("health").with_type(KeyType::Value(Range::Float(0.0, 100.0))).sensed())?;
/// assert!(library.validate(&"compare health below 30".parse()?).is_ok());
/// assert!(library.schema().key::<f32>("health").is_ok());
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    name: String,
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<KeyType>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sensed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
}

/// What a typed key holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KeyType {
    /// A position or a direction.
    Vector,
    /// The game's handle to something, such as an entity.
    Handle,
    /// A number, a boolean or a choice. Evolution draws the values to compare it with from this range.
    #[serde(untagged)]
    Value(Range),
}

impl Key {
    /// Creates a key without a type, which only nodes write.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), kind: None, default: None, sensed: false, shared: false }
    }

    /// Gives it a type.
    #[must_use]
    pub fn with_type(self, kind: KeyType) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Gives it the value that built-in nodes assume while it is not set.
    #[must_use]
    pub fn with_default(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    /// Declares that the game also writes it, outside the tree.
    #[must_use]
    pub fn sensed(self) -> Self {
        Self { sensed: true, ..self }
    }

    /// Declares that all agents of a squad share its value.
    #[must_use]
    pub fn shared(self) -> Self {
        Self { shared: true, ..self }
    }

    /// The name by which nodes refer to the key.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds, if it has a type.
    pub fn kind(&self) -> Option<&KeyType> {
        self.kind.as_ref()
    }

    /// The values that it can have, if it holds a number, a boolean or a choice.
    pub fn range(&self) -> Option<&Range> {
        if let Some(KeyType::Value(range)) = &self.kind { Some(range) } else { None }
    }

    /// The value that built-in nodes assume while it is not set.
    pub fn default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// Whether the game writes it outside the tree.
    pub fn is_sensed(&self) -> bool {
        self.sensed
    }

    /// Whether all agents of a squad share its value.
    pub fn is_shared(&self) -> bool {
        self.shared
    }

    /// Whether it can have a value though no node of a tree writes it.
    pub fn needs_no_writer(&self) -> bool {
        self.sensed || self.shared || self.default.is_some()
    }

    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        if let Some(Range::Key(_) | Range::Text | Range::Any) = self.range() {
            return Err(Diagnostic::error(format!(
                "the key `{}` cannot have this type",
                self.name
            ))
            .with_help("use boolean, integer, float, choice, vector or handle"));
        }
        self.range()
            .iter()
            .try_for_each(|&range| Param::new("value", range.clone()).check(&self.name))?;
        self.default.iter().try_for_each(|default| self.check_value(default))
    }

    pub(crate) fn check_value(&self, value: &Value) -> Result<(), Diagnostic> {
        match self.range() {
            Some(range @ (Range::Integer(..) | Range::Float(..))) if !range.contains(value) => {
                Err(self.misfit(value))
            }
            _ => self.encode(value).map(drop),
        }
    }

    /// Converts a value of the key's type to the runtime's form. A number may lie outside the range.
    pub fn encode(&self, value: &Value) -> Result<blackboard::Value, Diagnostic> {
        use blackboard::Value::{Boolean, Float, Integer};
        let encoded = match self.range() {
            Some(Range::Boolean) => value.as_boolean().map(Boolean),
            Some(Range::Integer(..)) => {
                value.as_integer().map(Integer).or(value.as_float().map(Float))
            }
            Some(Range::Float(..)) => value.as_float().map(Float),
            Some(Range::Choice(words)) => {
                let word = value.plain_text();
                (0..).zip(words).find(|(_, known)| **known == word).map(|(index, _)| Integer(index))
            }
            _ => None,
        };
        encoded.ok_or_else(|| self.misfit(value))
    }

    fn misfit(&self, value: &Value) -> Diagnostic {
        let holds =
            self.range().map_or("nothing that a file can state".to_owned(), Range::to_string);
        Diagnostic::error(format!("the key `{}` holds {holds}, not {value}", self.name))
    }

    fn storage(&self) -> Option<(Type, Scope)> {
        let kind = match self.kind.as_ref()? {
            KeyType::Value(Range::Boolean) => Type::Boolean,
            KeyType::Value(Range::Float(..)) => Type::Float,
            KeyType::Value(_) => Type::Integer,
            KeyType::Vector => Type::Vector,
            KeyType::Handle => Type::Handle,
        };
        Some((kind, if self.shared { Scope::Squad } else { Scope::Agent }))
    }
}

impl Library {
    /// Returns the schema of the typed keys, which makes the boards for trees that are compiled with this library. A choice
    /// is stored as the index of its word.
    pub fn schema(&self) -> Schema {
        let mut schema = Schema::new();
        for (key, (kind, scope)) in self.keys.iter().filter_map(|key| Some((key, key.storage()?))) {
            schema
                .declare_slot(&key.name, kind, scope)
                .expect("a library's keys have different names");
        }
        schema
    }

    /// Describes one of its typed keys to the runtime.
    pub fn bind_key(&self, key: &Key) -> BoundKey {
        let (kind, scope) = key.storage().expect("the key has a type");
        let earlier =
            self.keys.iter().take_while(|other| other.name != key.name).filter_map(Key::storage);
        let slot = Slot::new(scope, earlier.filter(|(_, other)| *other == scope).count() as u32);
        let words =
            if let Some(Range::Choice(words)) = key.range() { words.clone() } else { Vec::new() };
        let default = key.default.as_ref().and_then(|default| key.encode(default).ok());
        BoundKey::new(&key.name, kind, slot).with_words(words).with_default(default)
    }
}
