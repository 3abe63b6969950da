//! Limits on the mean of a measure.

/// Where a [`Limit`] lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// At a value, in the measure's own unit.
    Value(f64),
    /// At the mean of the tree that a search starts from.
    Start,
}

impl From<f64> for Bound {
    fn from(value: f64) -> Self {
        Self::Value(value)
    }
}

/// A limit on the mean of a measure over many trials. One record cannot keep or break it, so it gives no
/// points. Whoever ranks trees puts those that keep all limits above those that do not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Limit {
    /// The mean must not fall below the bound.
    AtLeast(Bound),
    /// The mean must not exceed the bound.
    AtMost(Bound),
}

impl Limit {
    /// Returns where the limit lies.
    pub fn bound(self) -> Bound {
        let (Self::AtLeast(bound) | Self::AtMost(bound)) = self;
        bound
    }

    /// Returns 1 if higher values are the ones that break the limit, and otherwise -1.
    pub fn sign(self) -> f64 {
        if matches!(self, Self::AtMost(_)) { 1.0 } else { -1.0 }
    }
}

#[cfg(feature = "serde")]
mod stored {
    use serde::de::{Error, Unexpected, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Bound;

    const START: &str = "start";

    impl Serialize for Bound {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match self {
                Self::Value(value) => serializer.serialize_f64(*value),
                Self::Start => serializer.serialize_str(START),
            }
        }
    }

    impl<'de> Deserialize<'de> for Bound {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(BoundVisitor)
        }
    }

    struct BoundVisitor;

    impl Visitor<'_> for BoundVisitor {
        type Value = Bound;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(f, "a number, or \"{START}\" for the start tree's mean")
        }

        fn visit_f64<E: Error>(self, value: f64) -> Result<Bound, E> {
            Ok(Bound::Value(value))
        }

        fn visit_i64<E: Error>(self, value: i64) -> Result<Bound, E> {
            self.visit_f64(value as f64)
        }

        fn visit_u64<E: Error>(self, value: u64) -> Result<Bound, E> {
            self.visit_f64(value as f64)
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<Bound, E> {
            match text {
                START => Ok(Bound::Start),
                _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
            }
        }
    }
}
