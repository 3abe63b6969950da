//! The values of arguments and properties.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer};

/// The value of an argument or a property. A blackboard key is text.
///
/// Numbers are compared numerically, so `1` equals `1.0`.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number. Only finite ones are valid.
    Float(f64),
    /// A name, or free text.
    Text(Arc<str>),
}

/// A value in the form in which it is compared.
#[derive(PartialEq, Eq, Hash)]
enum Normalized<'a> {
    Boolean(bool),
    Whole(i64),
    Bits(u64),
    Text(&'a str),
}

impl Value {
    /// The value, if it is true or false.
    pub fn as_boolean(&self) -> Option<bool> {
        if let Self::Boolean(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a number without a fraction.
    pub fn as_integer(&self) -> Option<i64> {
        const LIMIT: f64 = -(i64::MIN as f64);
        match *self {
            Self::Integer(value) => Some(value),
            Self::Float(value) if value.fract() == 0.0 && value.abs() < LIMIT => Some(value as i64),
            _ => None,
        }
    }

    /// The value, if it is a number.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The value as other formats spell it: text without quotes, and a boolean without its `#`.
    pub(crate) fn plain_text(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::Boolean(value) => value.to_string(),
            number => number.to_string(),
        }
    }

    fn normalized(&self) -> Normalized<'_> {
        match self {
            Self::Boolean(value) => Normalized::Boolean(*value),
            Self::Integer(value) => Normalized::Whole(*value),
            Self::Float(value) => {
                self.as_integer().map_or(Normalized::Bits(value.to_bits()), Normalized::Whole)
            }
            Self::Text(text) => Normalized::Text(text),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.normalized() == other.normalized()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.normalized().hash(state);
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Boolean, i32 => Integer, i64 => Integer, f64 => Float, &str => Text, String => Text);

// The derived form would buffer each value, and read a whole number that is too large as a float.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

impl de::Visitor<'_> for Visitor {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a boolean, a number or a string")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        i64::try_from(value).map(Value::from).map_err(|_| E::custom("the number is too large"))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }
}
