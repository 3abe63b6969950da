//! The types of value that a blackboard can hold.

/// The type that a key's value is stored as. Each variant lists the Rust types that map to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `bool`
    Boolean,
    /// `i64`, `i32` or `u32`
    Integer,
    /// `f64` or `f32`
    Float,
    /// `[f32; 3]` or `[f32; 2]`
    Vector,
    /// `u64`: the game's handle to something, such as an entity
    Handle,
}

/// A stored value of any [`Type`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Float(f64),
    /// A position or a direction.
    Vector([f32; 3]),
    /// The game's handle to something.
    Handle(u64),
}

impl Value {
    /// The value as a number, where true is 1 and false is 0. A vector or a handle is none.
    pub fn as_number(self) -> Option<f64> {
        match self {
            Self::Boolean(value) => Some(value.into()),
            Self::Integer(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            Self::Vector(_) | Self::Handle(_) => None,
        }
    }

    /// The value in another type, if it can have that. A number loses its fraction to become an integer.
    pub fn converted(self, to: Type) -> Option<Self> {
        match (self, to) {
            (Self::Integer(_), Type::Integer)
            | (Self::Vector(_), Type::Vector)
            | (Self::Handle(_), Type::Handle) => Some(self),
            (_, Type::Boolean) => self.as_number().map(|number| Self::Boolean(number != 0.0)),
            (_, Type::Integer) => self.as_number().map(|number| Self::Integer(number as i64)),
            (_, Type::Float) => self.as_number().map(Self::Float),
            (_, Type::Vector | Type::Handle) => None,
        }
    }
}

/// A Rust type that can be stored on a blackboard. You can implement it for your own types. A type
/// from another crate, such as an engine's vector, needs a newtype, or can be stored as an array or
/// a `u64`.
pub trait Datum: Sized {
    /// The type that values are stored as.
    const TYPE: Type;

    /// Converts `self` to a value of type [`TYPE`](Self::TYPE).
    fn into_value(self) -> Value;

    /// Converts a stored value back. Returns `None` if the value has another type.
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! datum {
    ($($rust:ty as $variant:ident: $into:expr, $from:expr;)*) => {$(
        impl Datum for $rust {
            const TYPE: Type = Type::$variant;

            #[inline]
            fn into_value(self) -> Value {
                Value::$variant($into(self))
            }

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(value) = value { Some($from(value)) } else { None }
            }
        }
    )*};
}

use core::convert::identity as same;

datum! {
    bool as Boolean: same, same;
    i64 as Integer: same, same;
    i32 as Integer: i64::from, |wide| wide as i32;
    u32 as Integer: i64::from, |wide| wide as u32;
    u64 as Handle: same, same;
    f64 as Float: same, same;
    f32 as Float: f64::from, |wide| wide as f32;
    [f32; 3] as Vector: same, same;
    [f32; 2] as Vector: |[x, y]: [f32; 2]| [x, y, 0.0], |[x, y, _]: [f32; 3]| [x, y];
}
