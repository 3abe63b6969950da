//! The Rust types of parameters and keys.

use alloc::string::String;

use bt_runtime::blackboard::{Type, Value};

use crate::declared::KeySpec;

/// The values that a Rust type stands for in a node library.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// True and false.
    Boolean,
    /// Whole numbers from the first to the second.
    Integer(i64, i64),
    /// Numbers from the first to the second.
    Float(f64, f64),
    /// These words.
    Choice(&'static [&'static str]),
    /// Any text. Only a parameter can have it.
    Text,
    /// A position or a direction. Only a key can have it.
    Vector,
    /// The game's handle to something. Only a key can have it.
    Handle,
}

impl Kind {
    /// Any number.
    pub const NUMBER: Self = Self::Float(f64::MIN, f64::MAX);

    pub(crate) fn stored_as(self) -> Type {
        match self {
            Self::Boolean => Type::Boolean,
            Self::Integer(..) | Self::Choice(_) | Self::Text => Type::Integer,
            Self::Float(..) => Type::Float,
            Self::Vector => Type::Vector,
            Self::Handle => Type::Handle,
        }
    }
}

/// A value as a tree states it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    /// True or false.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// A word, or free text.
    Text(&'a str),
}

impl Literal<'_> {
    /// The value, if it is a number.
    pub const fn as_float(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            Self::Boolean(_) | Self::Text(_) => None,
        }
    }
}

/// A type that a node's parameter can have. Numbers, `bool` and `String` are, and [`derive(Choice)`](macro@crate::Choice) makes an
/// enum one. A type of your own can do some work once, when a tree is loaded:
///
/// ```
/// use bt_derive::{Kind, Literal, Parameter};
///
/// /// An angle that a tree gives in degrees.
/// #[derive(Clone, Debug)]
/// struct Cosine(f64);
///
/// impl Parameter for Cosine {
///     const KIND: Kind = Kind::Float(0.0, 180.0);
///
///     fn from_literal(degrees: Literal<'_>) -> Option<Self> {
///         Some(Self(degrees.as_float()?.to_radians().cos()))
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node's parameter cannot have the type `{Self}`",
    note = "use a number, `bool`, `&str` or an enum with `#[derive(Choice)]`, or implement `bt_derive::Parameter`"
)]
pub trait Parameter: Sized {
    /// The values that a tree may give.
    const KIND: Kind;

    /// Converts a value, or returns `None` if it does not fit.
    fn from_literal(literal: Literal<'_>) -> Option<Self>;
}

/// A type that a typed key can have: a number, `bool`, an enum with [`derive(Choice)`](macro@crate::Choice), an array of two or three
/// `f32`, a `u64` as a handle, or an `Option` of one of those. Only an `Option` can be unset. Clearing any other gives it zero,
/// false or its first variant.
#[diagnostic::on_unimplemented(
    message = "a key cannot have the type `{Self}`",
    note = "use a number, `bool`, an enum with `#[derive(Choice)]` or an `Option` of one, or implement `bt_derive::Stored`"
)]
pub trait Stored: Sized {
    /// The values that it holds.
    const KIND: Kind;

    /// Converts it to the runtime's form. `None` stands for a key that is not set.
    fn to_value(&self) -> Option<Value>;

    /// Converts a value of its kind back.
    fn from_value(value: Option<Value>) -> Self;
}

/// An enum whose variants are words in a tree. [`derive(Choice)`](macro@crate::Choice) implements it.
pub trait Choice {
    /// The words, in the order of the variants.
    const WORDS: &'static [&'static str];

    /// The word for this variant.
    fn word(&self) -> &'static str;
}

/// A struct whose fields are typed keys. [`derive(Keys)`](macro@crate::Keys) implements it.
pub trait Keys {
    /// The keys, in the order of their slots.
    const KEYS: &'static [KeySpec];

    /// Reads the key with this index.
    fn read_key(&self, index: usize) -> Option<Value>;

    /// Sets or clears the key with this index.
    fn write_key(&mut self, index: usize, value: Option<Value>);
}

macro_rules! numbers {
    ($variant:ident as $wide:ty: $($rust:ty = $kind:expr, $parse:expr;)*) => {$(
        impl Parameter for $rust {
            const KIND: Kind = $kind;

            fn from_literal(literal: Literal<'_>) -> Option<Self> {
                $parse(literal)
            }
        }

        impl Stored for $rust {
            const KIND: Kind = $kind;

            #[inline]
            fn to_value(&self) -> Option<Value> {
                Some(Value::$variant(*self as $wide))
            }

            #[inline]
            fn from_value(value: Option<Value>) -> Self {
                value.and_then(Value::as_number).unwrap_or(0.0) as Self
            }
        }
    )*};
}

numbers! { Float as f64:
    f32 = Kind::NUMBER, |literal: Literal<'_>| literal.as_float().map(|number| number as f32);
    f64 = Kind::NUMBER, Literal::as_float;
}

numbers! { Integer as i64:
    i8 = Kind::Integer(i8::MIN as i64, i8::MAX as i64), whole;
    u8 = Kind::Integer(0, u8::MAX as i64), whole;
    i16 = Kind::Integer(i16::MIN as i64, i16::MAX as i64), whole;
    u16 = Kind::Integer(0, u16::MAX as i64), whole;
    // These count as having no limits, so that evolution draws nothing from billions of values.
    i32 = Kind::Integer(i64::MIN, i64::MAX), whole;
    u32 = Kind::Integer(0, i64::MAX), whole;
    i64 = Kind::Integer(i64::MIN, i64::MAX), whole;
    usize = Kind::Integer(0, i64::MAX), whole;
}

fn whole<T: TryFrom<i64>>(literal: Literal<'_>) -> Option<T> {
    match literal {
        Literal::Integer(number) => number.try_into().ok(),
        Literal::Float(number) if number as i64 as f64 == number => (number as i64).try_into().ok(),
        _ => None,
    }
}

impl Parameter for bool {
    const KIND: Kind = Kind::Boolean;

    fn from_literal(literal: Literal<'_>) -> Option<Self> {
        if let Literal::Boolean(value) = literal { Some(value) } else { None }
    }
}

impl Parameter for String {
    const KIND: Kind = Kind::Text;

    fn from_literal(literal: Literal<'_>) -> Option<Self> {
        if let Literal::Text(text) = literal { Some(text.into()) } else { None }
    }
}

macro_rules! data {
    ($($rust:ty = $kind:ident;)*) => {$(
        impl Stored for $rust {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn to_value(&self) -> Option<Value> {
                Some(bt_runtime::blackboard::Datum::into_value(*self))
            }

            #[inline]
            fn from_value(value: Option<Value>) -> Self {
                value.and_then(bt_runtime::blackboard::Datum::from_value).unwrap_or_default()
            }
        }
    )*};
}

data! {
    bool = Boolean;
    u64 = Handle;
    [f32; 2] = Vector;
    [f32; 3] = Vector;
}

impl<T: Stored> Stored for Option<T> {
    const KIND: Kind = T::KIND;

    #[inline]
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    #[inline]
    fn from_value(value: Option<Value>) -> Self {
        value.map(|value| T::from_value(Some(value)))
    }
}
