//! Hashes that can be stored. Those of the standard library cannot, because they may change between
//! releases.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

/// The 128-bit FNV-1a hash of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Fingerprint(u128);

impl Fingerprint {
    pub(crate) const EMPTY: Self = Self(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d);
    const PRIME: u128 = 1 << 88 | 0x13b;

    pub(crate) fn of_text(text: &str) -> Self {
        let mut print = Self::EMPTY;
        print.add(text);
        print
    }

    pub(crate) fn add(&mut self, text: impl fmt::Display) {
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
