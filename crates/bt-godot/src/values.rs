//! The types that a parameter or a key can have in a script, and their values on both sides.

use bt_chromosome::{KeyType, Range};
use bt_runtime::blackboard::Value;
use bt_runtime::file::Literal;
use godot::prelude::*;

/// The type of a parameter or a variable.
#[derive(Clone)]
pub(crate) enum Kind {
    Boolean,
    Integer(i64, i64),
    Float(f64, f64),
    /// An enum, or a string with a list of words. Each word comes with its value in the script.
    Choice(Vec<(String, Variant)>),
    Text,
    Vector2,
    Vector3,
    Object,
}

impl Kind {
    pub(crate) fn of(kind: VariantType) -> Option<Self> {
        Some(match kind {
            VariantType::BOOL => Self::Boolean,
            VariantType::INT => Self::Integer(i64::MIN, i64::MAX),
            VariantType::FLOAT => Self::Float(f64::MIN, f64::MAX),
            VariantType::STRING | VariantType::STRING_NAME => Self::Text,
            VariantType::VECTOR2 => Self::Vector2,
            VariantType::VECTOR3 => Self::Vector3,
            VariantType::OBJECT => Self::Object,
            _ => return None,
        })
    }

    pub(crate) fn of_enum(members: &AnyDictionary) -> Self {
        Self::Choice(
            members
                .iter_shared()
                .map(|(name, value)| (name.to_string().to_lowercase(), value))
                .collect(),
        )
    }

    /// Narrows it to an entry of `BT_RANGES`: two numbers for a number, or the words for a string.
    pub(crate) fn limited(self, limits: &[Variant]) -> Option<Self> {
        let numbers: Option<Vec<f64>> = limits.iter().map(number).collect();
        match (self, numbers.as_deref()) {
            (Self::Integer(..), Some(&[min, max])) if min <= max => {
                Some(Self::Integer(min.ceil() as i64, max.floor() as i64))
            }
            (Self::Float(..), Some(&[min, max])) if min <= max => Some(Self::Float(min, max)),
            (Self::Text, None) => Some(Self::Choice(
                limits
                    .iter()
                    .map(|word| (word.to_string(), word.to_string().to_variant()))
                    .collect(),
            )),
            _ => None,
        }
    }

    /// Its values as a parameter, if it can be one.
    pub(crate) fn range(&self) -> Option<Range> {
        Some(match *self {
            Self::Boolean => Range::Boolean,
            Self::Integer(min, max) => Range::Integer(min, max),
            Self::Float(min, max) => Range::Float(min, max),
            Self::Choice(ref words) => {
                Range::Choice(words.iter().map(|(word, _)| word.clone()).collect())
            }
            Self::Text => Range::Text,
            Self::Vector2 | Self::Vector3 | Self::Object => return None,
        })
    }

    /// Its type as a key, if it can be one.
    pub(crate) fn key_type(&self) -> Option<KeyType> {
        match self {
            Self::Vector2 | Self::Vector3 => Some(KeyType::Vector),
            Self::Object => Some(KeyType::Handle),
            Self::Text => None,
            other => other.range().map(KeyType::Value),
        }
    }

    /// Converts the default of a parameter. Godot gives `null` for one that is not a constant.
    pub(crate) fn default(&self, given: &Variant) -> Option<bt_chromosome::Value> {
        Some(match (self, self.read(given)) {
            (Self::Text, _) if !given.is_nil() => given.to_string().into(),
            (Self::Choice(words), Some(Value::Integer(index))) => {
                words[index as usize].0.clone().into()
            }
            (_, Some(Value::Boolean(value))) => value.into(),
            (_, Some(Value::Integer(number))) => number.into(),
            (_, Some(Value::Float(number))) => number.into(),
            _ => return None,
        })
    }

    /// Converts the value that a tree gives a parameter.
    pub(crate) fn argument(&self, given: &Literal) -> Option<Variant> {
        Some(match (self, given) {
            (Self::Boolean, Literal::Boolean(value)) => value.to_variant(),
            (Self::Integer(..), Literal::Integer(number)) => number.to_variant(),
            (Self::Float(..), Literal::Integer(number)) => (*number as f64).to_variant(),
            (Self::Float(..), Literal::Float(number)) => number.to_variant(),
            (Self::Text, Literal::Text(text)) => GString::from(&**text).to_variant(),
            (Self::Choice(words), Literal::Text(text)) => {
                words.iter().find(|(word, _)| **word == **text)?.1.clone()
            }
            _ => return None,
        })
    }

    /// Converts what a key holds. It is not set if that is `null`, a freed object or a value of another type.
    pub(crate) fn read(&self, held: &Variant) -> Option<Value> {
        Some(match self {
            Self::Boolean => Value::Boolean(held.try_to().ok()?),
            Self::Integer(..) if held.get_type() == VariantType::INT => Value::Integer(held.to()),
            Self::Integer(..) | Self::Float(..) => Value::Float(number(held)?),
            Self::Choice(words) => {
                let is_held = |(word, value): &(String, Variant)| match held.get_type() {
                    VariantType::STRING_NAME => held.to_string() == *word,
                    _ => value == held,
                };
                Value::Integer(words.iter().position(is_held)? as i64)
            }
            Self::Vector2 => {
                held.try_to().ok().map(|Vector2 { x, y }| Value::Vector([x, y, 0.0]))?
            }
            Self::Vector3 => Value::Vector(held.try_to::<Vector3>().ok()?.to_array()),
            Self::Object => {
                Value::Handle(held.try_to::<Gd<Object>>().ok()?.instance_id().to_i64() as u64)
            }
            Self::Text => return None,
        })
    }

    /// Words what a key holds, for a person.
    pub(crate) fn shown(&self, held: &Variant) -> String {
        match (self, self.read(held)) {
            (_, None) => "not set".to_owned(),
            (Self::Choice(words), Some(Value::Integer(index))) => words[index as usize].0.clone(),
            (_, Some(Value::Float(number))) => format!("{number:.2}"),
            _ => held.to_string(),
        }
    }

    /// Converts what a tree writes to a key.
    pub(crate) fn written(&self, value: Value) -> Option<Variant> {
        Some(match (self, value) {
            (Self::Choice(words), Value::Integer(index)) => words.get(index as usize)?.1.clone(),
            (Self::Vector2, Value::Vector([x, y, _])) => Vector2::new(x, y).to_variant(),
            (_, Value::Vector(parts)) => Vector3::from_array(parts).to_variant(),
            (_, Value::Handle(id)) => {
                Gd::<Object>::try_from_instance_id(InstanceId::try_from_i64(id as i64)?)
                    .ok()?
                    .to_variant()
            }
            (_, Value::Boolean(value)) => value.to_variant(),
            (_, Value::Integer(number)) => number.to_variant(),
            (_, other) => other.as_number()?.to_variant(),
        })
    }

    /// What `clear` writes to a variable, which cannot be `null` unless it holds an object.
    pub(crate) fn zero(&self) -> Option<Value> {
        match self {
            Self::Boolean => Some(Value::Boolean(false)),
            Self::Vector2 | Self::Vector3 => Some(Value::Vector([0.0; 3])),
            Self::Object | Self::Text => None,
            Self::Integer(..) | Self::Float(..) | Self::Choice(_) => Some(Value::Integer(0)),
        }
    }
}

fn number(value: &Variant) -> Option<f64> {
    match value.get_type() {
        VariantType::FLOAT => Some(value.to()),
        VariantType::INT => Some(value.to::<i64>() as f64),
        _ => None,
    }
}
