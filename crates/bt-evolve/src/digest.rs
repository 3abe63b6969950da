//! Hashes that are stored, and so cannot be those of the standard library, which may change.

use std::fmt::{self, Write};

use bt_chromosome::{Tree, Value};
use serde::{Deserialize, Serialize};

/// The 128-bit FNV-1a hash of a text, or of a tree without its comments and labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Fingerprint(u128);

impl Fingerprint {
    const EMPTY: Self = Self(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d);
    const PRIME: u128 = 1 << 88 | 0x13b;

    pub(crate) fn of_text(text: &str) -> Self {
        let mut print = Self::EMPTY;
        print.add(text);
        print
    }

    /// Equal trees get the same, however they are spelt.
    pub(crate) fn of(tree: &Tree) -> Self {
        Self::of_tree(tree, |number| Some(number.as_integer().map_or(number.clone(), Value::from)))
    }

    /// Trees get the same if their numbers have the same orders of magnitude.
    pub(crate) fn roughly(tree: &Tree) -> Self {
        Self::of_tree(tree, |number| Some(libm::log10(number.as_float()?.abs()).floor().into()))
    }

    /// Trees that differ only in numbers get the same.
    pub(crate) fn of_shape(tree: &Tree) -> Self {
        Self::of_tree(tree, |_| None)
    }

    /// `counts_as` says what stands for a number, if anything does.
    fn of_tree(tree: &Tree, counts_as: impl Fn(&Value) -> Option<Value>) -> Self {
        let mut print = Self::EMPTY;
        for node in tree.walk().map(|visit| visit.node) {
            let mut named = Vec::from_iter(node.properties().filter(|p| !p.0.starts_with('_')));
            named.sort_by_key(|(name, _)| *name);
            print.add(format_args!("{:?}{}", node.name(), node.children().len()));
            for (name, value) in node.arguments().iter().map(|value| ("", value)).chain(named) {
                let value =
                    if value.as_float().is_some() { counts_as(value) } else { Some(value.clone()) };
                value.into_iter().for_each(|value| print.add(format_args!(" {name}={value}")));
            }
        }
        print
    }

    fn add(&mut self, text: impl fmt::Display) {
        // Hashing cannot fail.
        let _ = write!(self, "{text}");
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let step = |hash: u128, byte| (hash ^ u128::from(byte)).wrapping_mul(Self::PRIME);
        self.0 = text.bytes().fold(self.0, step);
        Ok(())
    }
}

impl From<Fingerprint> for String {
    fn from(print: Fingerprint) -> Self {
        format!("{:032x}", print.0)
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(Self)
    }
}
