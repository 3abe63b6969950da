//! A node's named values.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, MapAccess};
use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use crate::Value;

/// This is far more than any real node has, and keeps a linear search by name cheap.
pub(crate) const MAX_PROPERTIES: usize = 256;

/// Values by name. The order in which they were written is kept, but does not count in comparisons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties(Vec<(Arc<str>, Value)>);

impl Properties {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    fn meaningful(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.iter().filter(|(name, value)| !crate::formats::is_label(name, value))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub(crate) fn set(&mut self, name: &str, value: Value) {
        match self.0.iter_mut().find(|(known, _)| **known == *name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name.into(), value)),
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Value> {
        let place = self.0.iter().position(|(known, _)| **known == *name)?;
        Some(self.0.remove(place).1)
    }

    /// Adds a property that is being read from a file.
    pub(crate) fn add(&mut self, name: &str, value: Value) -> Result<(), String> {
        if self.get(name).is_some() {
            return Err(format!("the property `{name}` is given twice"));
        }
        if self.0.len() == MAX_PROPERTIES {
            return Err(format!("a node can have at most {MAX_PROPERTIES} properties"));
        }
        self.0.push((name.into(), value));
        Ok(())
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.meaningful().count() == other.meaningful().count()
            && self.meaningful().all(|(name, value)| other.get(name) == Some(value))
    }
}

impl Eq for Properties {}

impl Hash for Properties {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut sorted: SmallVec<[_; 8]> = self.meaningful().collect();
        sorted.sort_unstable_by_key(|(name, _)| *name);
        sorted.hash(state);
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Properties {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a map from names to values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            self.add(&name, value).map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}
